//! The window's panels. Each reads the workbench and emits commands.

mod controls;
mod hierarchy;
mod inspector;
mod material;
mod menus;
mod reports;
mod start;
mod status_bar;
mod toolbar;
mod top_bar;
mod viewport;

use maquette_draw::{SceneView, ViewId};
use maquette_scene::Address;
use maquette_ui::{Pane, Split, Style, Tree, Ui};

use crate::{commands::Command, tab::Tab, viewport::Look, workbench::Workbench};

pub const VIEWPORT: ViewId = ViewId(0);
pub const VIEWPORT_MENU: &str = "viewport";

/// What the panels remember for themselves.
#[derive(Default)]
pub struct Panels {
    /// The fixed end of a Shift-click range in the hierarchy.
    range_start: Option<Address>,
    property_filter: String,
    report: usize,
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
    let theme = ui.theme();
    let hierarchy =
        Split::left("Hierarchy width", theme.sizes.hierarchy_width).min_sizes(150.0, 460.0);
    hierarchy.show(ui, |ui, pane| match pane {
        Pane::Side => hierarchy::hierarchy_ui(ui, bench, tab, &mut panels.range_start, out),
        Pane::Main => {
            let inspector = Split::right("Inspector width", theme.sizes.inspector_width)
                .min_sizes(260.0, 200.0);
            inspector.show(ui, |ui, pane| match pane {
                Pane::Side => inspector::inspector_ui(ui, tab, &mut panels.property_filter, out),
                Pane::Main => {
                    let reports = Split::bottom("Reports height", theme.row_height() * 5.0)
                        .min_sizes(theme.row_height() + 8.0, 140.0);
                    reports.show(ui, |ui, pane| match pane {
                        Pane::Side => reports::reports_ui(ui, tab, &mut panels.report, out),
                        Pane::Main => viewport::viewport_ui(ui, bench, tab, out),
                    });
                }
            });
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
