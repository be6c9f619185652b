//! Where the panels are: the layout in use, the named ones, and the file that keeps them.

pub mod dock;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use glam::{IVec2, Vec2};
use maquette_scene::Workspace;
use maquette_ui::{Edge, SideEvent};
use serde::{Deserialize, Serialize};

pub use self::dock::{Dock, Route, Site};
use crate::{
    features::{
        kotor::state::{Kotor, ModuleState},
        level::rooms::room_plan,
    },
    shell::modals::Modal,
    workbench::{
        Workbench,
        commands::{
            Reason,
            feature::{FeatureCommand, Recording},
            require,
        },
        config_file as kept,
        files::on_disk,
        tab::Tab,
    },
};

/// The names are in users' files: add to them, and never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Panel {
    Hierarchy,
    Inspector,
    Problems,
    Assets,
    History,
    #[serde(rename = "Table")]
    ObjectList,
    Statistics,
    Visibility,
    Resources,
    BuildLog,
}

/// Each panel is docked, or in a window of its own, or closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PanelLayout {
    pub dock: Dock,
    #[serde(default)]
    pub windows: BTreeMap<Panel, Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// In logical pixels.
    pub size: Vec2,
    /// On the desktop, once the platform has said.
    #[serde(default)]
    pub place: Option<IVec2>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Docking {
    pub current: PanelLayout,
    pub named: BTreeMap<String, PanelLayout>,
    /// The name of the layout that was last saved or taken up.
    pub chosen: String,
    #[serde(skip)]
    file: Option<PathBuf>,
    #[serde(skip)]
    due: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DockCommand {
    /// Brings a panel to the front of its group, or back if it was closed.
    Show(Panel),
    Move(Panel, Site),
    /// At a size in logical pixels.
    PopOut(Panel, Vec2),
    DockBack(Panel),
    Close(Panel),
    /// The side of a split, and whether the drag has ended.
    Resize(Route, Option<f32>, bool),
    AskForName,
    Save(String),
    Use(String),
    Delete(String),
    Next,
    Reset,
}

/// In logical pixels.
const SMALLEST_WINDOW: Vec2 = Vec2::new(340.0, 320.0);
const LARGEST_SIZE: f32 = 16_000.0;
const SETTLING: Duration = Duration::from_millis(300);

impl Panel {
    /// Those that start out together under the viewport.
    pub const PAGES: [Self; 8] = [
        Self::Problems,
        Self::Assets,
        Self::History,
        Self::ObjectList,
        Self::Statistics,
        Self::Visibility,
        Self::Resources,
        Self::BuildLog,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Hierarchy => "Hierarchy",
            Self::Inspector => "Inspector",
            Self::Problems => "Problems",
            Self::Assets => "Assets",
            Self::History => "History",
            Self::ObjectList => "Table",
            Self::Statistics => "Statistics",
            Self::Visibility => "Visibility",
            Self::Resources => "Resources",
            Self::BuildLog => "Build Log",
        }
    }

    /// Whether it has anything to do with a document. If not, it keeps its place out of sight.
    pub fn suits(self, bench: &Workbench, tab: &Tab) -> bool {
        match self {
            Self::ObjectList | Self::Statistics => tab.tooling.workspace == Workspace::Level,
            Self::Visibility => !room_plan(tab).rooms.is_empty(),
            Self::Resources => tab.state::<ModuleState>().library.is_some(),
            Self::BuildLog => !bench.state::<Kotor>().log.is_empty(),
            _ => true,
        }
    }
}

impl PanelLayout {
    pub fn shows(&self, panel: Panel) -> bool {
        self.windows.contains_key(&panel)
            || self.dock.groups().iter().any(|&(_, shown)| shown == panel)
    }

    pub fn show(&mut self, panel: Panel) {
        if !self.windows.contains_key(&panel) && !self.dock.bring_forward(panel) {
            self.put(panel, self.home_of(panel));
        }
    }

    fn put(&mut self, panel: Panel, site: Site) {
        self.windows.remove(&panel);
        self.dock.place(panel, site);
    }

    fn home_of(&self, panel: Panel) -> Site {
        match panel {
            Panel::Hierarchy => Site::Window(Edge::Left),
            Panel::Inspector => Site::Window(Edge::Right),
            _ => {
                let mut docked = Panel::PAGES
                    .into_iter()
                    .filter(|&other| self.dock.has(other));
                let next = docked
                    .clone()
                    .find(|&other| other > panel)
                    .map(Site::Before);
                next.or(docked.next_back().map(Site::Among))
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
            return Err(format!("{:?} is in two places", pair[0]));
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
    /// A damaged file gives the defaults and a notice.
    pub fn load(file: &Path) -> (Self, Option<String>) {
        let (docking, notice) = kept::load(file, "layouts", |docking: &Self| {
            docking
                .named
                .values()
                .chain([&docking.current])
                .try_for_each(PanelLayout::check)
        });
        (
            Self {
                file: Some(file.to_owned()),
                ..docking
            },
            notice,
        )
    }
}

impl FeatureCommand for DockCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        match self {
            Self::Show(panel) => require(
                bench.tab().is_some_and(|tab| panel.suits(bench, tab)),
                "That panel has nothing to show here",
            ),
            Self::Resize(..) => Ok(()),
            _ if bench.kiosk.is_some() => Err("A kiosk's panels stay where they are"),
            Self::Use(name) | Self::Delete(name) => require(
                bench.state::<Docking>().named.contains_key(name),
                "No layout has that name",
            ),
            Self::Next => require(
                !bench.state::<Docking>().named.is_empty(),
                "No layout has been saved",
            ),
            _ => Ok(()),
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let Docking {
            current,
            named,
            chosen,
            ..
        } = bench.state_mut::<Docking>();
        match self.clone() {
            DockCommand::Show(panel) => current.show(panel),
            DockCommand::Move(panel, site) => current.put(panel, site),
            DockCommand::PopOut(panel, size) => {
                current.dock.remove(panel);
                current.windows.insert(
                    panel,
                    Window {
                        size: size.clamp(SMALLEST_WINDOW, Vec2::splat(LARGEST_SIZE)),
                        place: None,
                    },
                );
            }
            DockCommand::DockBack(panel) => current.put(panel, current.home_of(panel)),
            DockCommand::Close(panel) => {
                current.dock.remove(panel);
                current.windows.remove(&panel);
            }
            DockCommand::Resize(route, size, has_ended) => {
                current.dock.resize(route, size);
                if !has_ended {
                    return Ok(());
                }
            }
            DockCommand::AskForName => {
                let dialog = Modal::SaveLayout(chosen.clone());
                bench.modals.push(dialog);
                return Ok(());
            }
            DockCommand::Save(name) => {
                named.insert(name.clone(), current.clone());
                *chosen = name;
            }
            DockCommand::Use(name) => {
                *current = named.get(&name).unwrap_or(current).clone();
                *chosen = name;
            }
            DockCommand::Delete(name) => _ = named.remove(&name),
            DockCommand::Next => {
                if let Some((name, layout)) = named
                    .iter()
                    .find(|(name, _)| **name > *chosen)
                    .or(named.first_key_value())
                {
                    (*chosen, *current) = (name.clone(), layout.clone());
                }
            }
            DockCommand::Reset => (*chosen, *current) = Default::default(),
        }
        keep_docking(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// A side window's number is its panel's.
pub fn follow_side_window(bench: &mut Workbench, number: u8, event: SideEvent) {
    let scale = bench.style.scale;
    let mut windows = bench.state_mut::<Docking>().current.windows.iter_mut();
    let Some((&panel, kept)) = windows.find(|(panel, _)| **panel as u8 == number) else {
        return;
    };
    match event {
        SideEvent::Closed => {
            _ = DockCommand::DockBack(panel).run(bench);
            return;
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
        on_disk(bench, move || kept::save(&file, &docking));
    }
}
