//! Where the panels are: the layout in use, the named ones, and the file that keeps them.

pub mod commands;
pub mod dock;
pub mod panel;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use glam::{IVec2, Vec2};
use maquette_scene::FileError;
use maquette_ui::{Edge, SideEvent};
use serde::{Deserialize, Serialize};

pub use self::{
    dock::{Dock, Route, Site},
    panel::Panel,
};
use crate::{config_file, files::work::on_disk, registry::Registry, workbench::Workbench};

/// An arrangement of the panels. Each is docked, or in a window of its own, or closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PanelLayout {
    pub dock: Dock,
    #[serde(default)]
    pub windows: BTreeMap<Panel, Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The size of the window, in logical pixels.
    pub size: Vec2,
    /// The window's position on the desktop, once the platform has reported it.
    #[serde(default)]
    pub place: Option<IVec2>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Docking {
    pub current: PanelLayout,
    pub named: BTreeMap<String, PanelLayout>,
    /// The name of the layout that was last saved or chosen.
    pub chosen: String,
    /// The one panel that is open in the touch layout, if any is.
    #[serde(skip)]
    pub drawer: Option<Panel>,
    #[serde(skip)]
    file: Option<PathBuf>,
    #[serde(skip)]
    due: Option<Duration>,
}

const LARGEST_SIZE: f32 = 16_000.0;
const SETTLING: Duration = Duration::from_millis(300);

impl PanelLayout {
    pub fn shows(&self, panel: Panel) -> bool {
        self.windows.contains_key(&panel)
            || self.dock.groups().iter().any(|&(_, shown)| shown == panel)
    }

    pub fn show(&mut self, registry: &Registry, panel: Panel) {
        if !self.windows.contains_key(&panel) && !self.dock.bring_forward(panel) {
            self.put(panel, self.home_of(registry, panel));
        }
    }

    fn dock_back(&mut self, registry: &Registry, panel: Panel) {
        self.put(panel, self.home_of(registry, panel));
    }

    fn put(&mut self, panel: Panel, site: Site) {
        self.windows.remove(&panel);
        self.dock.place(panel, site);
    }

    fn home_of(&self, registry: &Registry, panel: Panel) -> Site {
        match panel {
            Panel::HIERARCHY => Site::Window(Edge::Left),
            Panel::INSPECTOR => Site::Window(Edge::Right),
            _ => {
                let docked =
                    Vec::from_iter(Panel::pages(registry).filter(|&other| self.dock.has(other)));
                let next = (docked.iter().copied())
                    .find(|other| other.number(registry) > panel.number(registry));
                (next
                    .map(Site::Before)
                    .or(docked.last().copied().map(Site::Among)))
                .unwrap_or(Site::Viewport(Edge::Bottom))
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        self.dock.check()?;
        let mut panels = Vec::from_iter(
            self.dock
                .groups()
                .into_iter()
                .flat_map(|(panels, _)| panels)
                .chain(self.windows.keys()),
        );
        panels.sort();
        if let Some(pair) = panels.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("{} is in two places", pair[0].0));
        }
        self.windows
            .values()
            .flat_map(|window| window.size.to_array())
            .try_for_each(check_size)
    }
}

fn check_size(size: f32) -> Result<(), String> {
    (1.0..=LARGEST_SIZE)
        .contains(&size)
        .then_some(())
        .ok_or(format!("{size} is no size for a panel"))
}

impl Docking {
    pub fn usual(registry: &Registry) -> Self {
        let current = PanelLayout {
            dock: Dock::usual(registry),
            windows: BTreeMap::new(),
        };
        Self {
            current,
            ..Self::default()
        }
    }

    /// Reads the layouts. A damaged file gives the defaults and a notice.
    pub fn load(registry: &Registry, file: &Path) -> (Self, Option<String>) {
        let (mut docking, notice) = config_file::load(file, "layouts", |text| {
            let docking: Self = config_file::parse(file, text)?;
            (docking.named.values().chain([&docking.current]))
                .try_for_each(PanelLayout::check)
                .map_err(|cause| FileError::new(file, cause))?;
            Ok(docking)
        });
        if notice.is_some() || !file.exists() {
            docking.current = Self::usual(registry).current;
        }
        (
            Self {
                file: Some(file.to_owned()),
                ..docking
            },
            notice,
        )
    }
}

/// Notes that the window of the panel with this number has moved, been resized or been closed.
pub fn follow_side_window(bench: &mut Workbench, number: u8, event: SideEvent) {
    let (scale, registry) = (bench.style.scale, bench.registry);
    let mut windows = bench.state_mut::<Docking>().current.windows.iter_mut();
    let Some((&panel, kept)) = windows.find(|(panel, _)| panel.number(registry) == number) else {
        return;
    };
    match event {
        SideEvent::Closed => {
            bench
                .state_mut::<Docking>()
                .current
                .dock_back(registry, panel);
            return keep_docking(bench);
        }
        SideEvent::Moved(place) => kept.place = Some(place),
        SideEvent::Resized(size) => {
            kept.size = (size.as_vec2() / scale).clamp(Vec2::ONE, Vec2::splat(LARGEST_SIZE))
        }
    }
    bench.state_mut::<Docking>().due = Some(bench.now + SETTLING);
}

/// Writes the layouts once a window has stopped moving. Returns when to call again.
pub fn keep_settled_docking(bench: &mut Workbench) -> Option<Duration> {
    let now = bench.now;
    if bench
        .state_mut::<Docking>()
        .due
        .take_if(|due| *due <= now)
        .is_some()
    {
        keep_docking(bench);
    }
    bench.state::<Docking>().due
}

fn keep_docking(bench: &mut Workbench) {
    let docking = bench.state::<Docking>().clone();
    if let Some(file) = docking.file.clone() {
        on_disk(bench, move || config_file::save(&file, &docking));
    }
}

/// Brings a panel to the front.
pub fn show_panel(bench: &mut Workbench, panel: Panel) {
    let registry = bench.registry;
    if bench
        .profile()
        .is_none_or(|profile| profile.has_panel(registry, panel))
    {
        let docking = bench.state_mut::<Docking>();
        docking.current.show(registry, panel);
        docking.drawer = Some(panel);
    }
}
