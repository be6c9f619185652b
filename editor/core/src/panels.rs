//! The window's panels. Each reads the workbench and emits commands.

mod anchors;
mod assets;
mod blueprint;
mod clips;
mod controls;
mod custom;
mod fields;
mod gradient;
mod groups;
mod hierarchy;
mod holding;
mod inspector;
mod introduction;
mod kit;
mod layout;
mod material;
mod menus;
mod module;
mod objects;
mod picking;
mod play;
mod points;
mod prop;
mod puzzle;
mod reports;
mod rig;
mod start;
mod statistics;
mod status_bar;
mod table;
mod tile_set;
mod toolbar;
mod top_bar;
mod viewport;
mod visibility;
mod walk;
mod walkmesh;

use maquette_draw::SceneView;

use maquette_ui::{Pane, Split, Style, Tree, Ui};

pub use self::controls::labelled;
use crate::{
    commands::Command,
    tab::Tab,
    viewport::Look,
    workbench::{Page, Workbench},
};

pub const VIEWPORT_MENU: &str = "viewport";
pub const MERGE_MENU: &str = "merge";

/// What the panels remember for themselves.
#[derive(Default)]
pub struct Panels {
    hierarchy: hierarchy::HierarchyView,
    inspector: inspector::InspectorView,
    reports: reports::ReportsView,
    gallery: start::Gallery,
}

impl Panels {
    pub fn paint_thumbnails(&self, tree: &mut Tree) {
        self.gallery.paint(tree);
    }

    pub fn thumbnails(&self, tree: &Tree, look: &Look) -> Vec<SceneView<'_>> {
        self.gallery.views(tree, look)
    }
}

pub fn window_ui(ui: &mut Ui, bench: &Workbench, panels: &mut Panels, out: &mut Vec<Command>) {
    top_bar::top_bar_ui(ui, bench, out);
    match bench.tab() {
        Some(tab) => {
            toolbar::toolbar_ui(ui, bench, tab, out);
            divider(ui, "under the toolbar");
            document_ui(ui, bench, tab, panels, out);
        }
        None => start::start_ui(ui, bench, &panels.gallery, out),
    }
    status_bar::status_bar_ui(ui, bench, out);
}

fn document_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    panels: &mut Panels,
    out: &mut Vec<Command>,
) {
    // The side panels start narrower in a small window, as far as their text allows.
    let (theme, window) = (ui.theme(), ui.window_width());
    let width =
        |usual: f32, share: f32, ems: f32| usual.min(window * share).max(theme.fonts.body * ems);
    let hierarchy = match tab.tooling.is_character() {
        // Skeletons are deep, and their rows have suffixes.
        true => Split::left(
            "Skeleton width",
            width(theme.sizes.hierarchy_width * 1.3, 0.23, 7.5),
        ),
        false => Split::left(
            "Hierarchy width",
            width(theme.sizes.hierarchy_width, 0.19, 7.5),
        ),
    };
    let inspector = Split::right(
        "Inspector width",
        width(theme.sizes.inspector_width, 0.33, 11.0),
    );
    hierarchy
        .min_sizes(150.0, 400.0)
        .show(ui, |ui, pane| match pane {
            Pane::Side => hierarchy::hierarchy_ui(ui, bench, tab, &mut panels.hierarchy, out),
            Pane::Main => inspector
                .min_sizes(260.0, 140.0)
                .show(ui, |ui, pane| match pane {
                    Pane::Side if let Some(walk) = tab.walk() => {
                        walk::walk_ui(ui, bench, walk, out)
                    }
                    Pane::Side => match tab.play() {
                        Some(play) => play::play_ui(ui, bench, tab, play, out),
                        None => inspector::inspector_ui(ui, bench, tab, &mut panels.inspector, out),
                    },
                    Pane::Main => middle_ui(ui, bench, tab, &mut panels.reports, out),
                }),
        });
}

fn middle_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut reports::ReportsView,
    out: &mut Vec<Command>,
) {
    if !bench.holding.is_shown(tab) {
        return scene_ui(ui, bench, tab, view, out);
    }
    let least = ui.theme().fonts.button * 8.5 + 40.0;
    Split::right("Preview width", (ui.window_width() * 0.275).max(least))
        .min_sizes(least, 120.0)
        .show(ui, |ui, pane| match pane {
            Pane::Side => holding::holding_ui(ui, bench, tab, out),
            Pane::Main => scene_ui(ui, bench, tab, view, out),
        });
}

fn scene_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut reports::ReportsView,
    out: &mut Vec<Command>,
) {
    let row = ui.theme().row_height();
    view.is_tall |= !matches!(bench.page, Page::Problems | Page::History);
    let reports = match view.is_tall {
        true => Split::bottom(
            "Pages height",
            assets::usual_height(ui)
                .max(row * 10.0)
                .min(ui.window_height() * 0.35),
        ),
        false => Split::bottom("Reports height", (row * 5.0).min(ui.window_height() * 0.15)),
    };
    reports
        .min_sizes(row + 8.0, 140.0)
        .show(ui, |ui, pane| match pane {
            Pane::Side => reports::reports_ui(ui, bench, tab, view, out),
            Pane::Main => {
                viewport::viewport_ui(ui, bench, tab, out);
                clips::clips_ui(ui, bench, tab, out);
            }
        });
}

fn divider(ui: &mut Ui, key: &str) {
    let line = Style::row()
        .fill_width()
        .height(1.0)
        .background(ui.theme().colors.divider);
    ui.group(key, line, |_| {});
}
