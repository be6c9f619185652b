//! The panel on the wrist: a widget tree of its own, with the window's panels in it.

use std::{path::PathBuf, time::Duration};

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use maquette_geom::{Ray, Rect};
use maquette_ui::{Density, Event, Label, PushButton, Style, Tree, Ui};
use maquette_workbench::{
    Workbench,
    assets::drag_drop::CarryAsset,
    command::AnyCommand,
    docking::Panel as DockedPanel,
    settings::load_theme,
    tab::Tab,
    widgets::controls::{action_button, advice, named_icon_well},
};
use maquette_xr::Panel;

pub const PIXELS: UVec2 = UVec2::new(700, 950);
const SCALE: f32 = 1.25;
const METRES: Vec2 = Vec2::new(0.28, 0.38);
/// The panel stands on the controller, and leans away from the user by this angle.
const LEAN: f32 = 0.5;
const PAGES: [DockedPanel; 2] = [DockedPanel("Assets"), DockedPanel::INSPECTOR];
const HINTS: &str = "Trigger: select, or use the tool. Grip: grab, and the other grip too to scale. Stick: teleport and turn. B: cancel or undo.";

pub struct Wrist {
    pub tree: Tree,
    /// Where it is, while it is turned to the head.
    pub panel: Option<Panel>,
    /// Whether the trigger acts as if Shift were down, which adds to the selection.
    pub holds_shift: bool,
    /// The asset whose card is being dragged.
    pub carried: Option<PathBuf>,
    page: usize,
}

impl Wrist {
    pub fn new(bench: &Workbench) -> Self {
        let loaded = load_theme(&bench.settings.look().0, Density::Touch)
            .or_else(|_| load_theme("dark", Density::Touch));
        let mut tree = Tree::new(loaded.map(|(theme, _)| theme).unwrap_or_default());
        tree.handle(
            bench.now,
            &Event::Resized {
                size: PIXELS,
                scale: SCALE,
            },
        );
        Self {
            tree,
            panel: None,
            holds_shift: false,
            carried: None,
            page: 0,
        }
    }

    /// Puts the panel over a hand, if the head can see its face there.
    pub fn wear(&mut self, stage_from_hand: Option<Affine3A>, stage_from_head: Affine3A) {
        let hand_from_panel = Affine3A::from_quat(Quat::from_rotation_x(-LEAN))
            * Affine3A::from_translation(Vec3::Y * (METRES.y * 0.5 + 0.04));
        let faces_head = |pose: &Affine3A| {
            (stage_from_head.translation - pose.translation)
                .normalize_or_zero()
                .dot(pose.z_axis)
                > 0.3
        };
        self.panel = stage_from_hand
            .map(|hand| hand * hand_from_panel)
            .filter(faces_head)
            .map(|stage_from_panel| Panel {
                stage_from_panel,
                metres: METRES,
                pixels: Rect::new(Vec2::ZERO, PIXELS.as_vec2()),
            });
    }

    /// Where a ray on the stage meets the panel's plane, and the pixel there, which may be outside it.
    pub fn meet(&self, ray: Ray) -> Option<(Vec3, Vec2)> {
        let local = ray.transformed(self.panel?.stage_from_panel.inverse());
        let distance = local
            .hit_plane(Vec3::ZERO, Vec3::Z)
            .filter(|_| local.direction.z < 0.0)?;
        let share = local.at(distance).truncate() / METRES * Vec2::new(1.0, -1.0) + 0.5;
        Some((ray.at(distance), share * PIXELS.as_vec2()))
    }

    pub fn send(&mut self, now: Duration, event: Event) {
        self.tree.handle(now, &event);
    }

    /// Declares the widgets once. A dragged card is only noted, since its pixels are not the mirror's.
    pub fn build(&mut self, bench: &Workbench, out: &mut Vec<AnyCommand>) {
        let Self {
            tree,
            holds_shift,
            page,
            ..
        } = self;
        let mut commands = Vec::new();
        tree.build(bench.now, |ui| {
            buttons_ui(ui, bench, holds_shift, &mut commands);
            match bench.tab() {
                _ if !bench.modals.is_empty() => advice(ui, "A dialog is waiting in the window."),
                None => advice(ui, "Open a document in the window."),
                Some(tab) => page_ui(ui, bench, tab, page, &mut commands),
            }
            ui.group(
                "hints",
                Style::row().fill_width().padding(10.0, 6.0),
                |ui| Label::new(HINTS).small().muted().wrap().show(ui),
            );
        });
        for command in commands {
            match command.downcast() {
                Some(CarryAsset(path, _)) => self.carried = Some(path.clone()),
                None => out.push(command),
            }
        }
    }
}

fn buttons_ui(ui: &mut Ui, bench: &Workbench, holds_shift: &mut bool, out: &mut Vec<AnyCommand>) {
    let bar = Style::wrap().fill_width().padding(8.0, 8.0).gap(6.0);
    ui.group("buttons", bar.background(ui.theme().colors.chrome), |ui| {
        named_icon_well(ui, bench, "history", &["edit.undo", "edit.redo"], out);
        named_icon_well(
            ui,
            bench,
            "editing",
            &["edit.duplicate", "edit.delete", "file.save"],
            out,
        );
        for (name, word) in [
            ("vr.toggle_model", "Model"),
            ("vr.toggle", "Leave VR"),
            ("snap.toggle", "Snap"),
        ] {
            action_button(
                ui,
                bench,
                bench.registry.named(name),
                PushButton::new(word),
                out,
            );
        }
        *holds_shift ^= PushButton::new("Shift")
            .selected(*holds_shift)
            .show(ui)
            .clicked();
        if let Some(tab) = bench.tab().filter(|tab| tab.game().is_none()) {
            tab.tooling.mode.toolbar_ui(ui, bench, tab, out);
        }
    });
}

fn page_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, page: &mut usize, out: &mut Vec<AnyCommand>) {
    let titles = PAGES.map(|panel| panel.title(bench.registry));
    *page = ui.panel_tabs(&titles, *page).unwrap_or(*page);
    if let Some(info) = PAGES[*page].info(bench.registry) {
        ui.region(info.title, Style::column().fill().clipped(), |ui| {
            (info.declare)(ui, bench, tab, out)
        });
    }
}
