//! The window's panels. Each reads the workbench and emits commands.

pub mod assets;
pub mod dock;
pub mod hierarchy;
pub mod inspector;
pub mod introduction;
pub mod reports;
pub mod start;
pub mod status_bar;
pub mod toolbar;
pub mod top_bar;
pub mod viewport;

use maquette_draw::SceneView;
use maquette_ui::{Edge, Pane, Split, Style, Tree, Ui};

use crate::{
    features::{
        kotor::panels::module,
        level::panels::{object_list as table, statistics, visibility},
        props::{panels::holding, previews::holding::Holding},
        rig::panels::clips,
    },
    shell::docking::Panel,
    workbench::{Workbench, commands::Command, tab::Tab, viewport::ViewportStyle},
};

pub const MERGE_MENU: &str = "merge";

/// What the panels remember for themselves.
#[derive(Default)]
pub struct Panels {
    hierarchy: hierarchy::HierarchyView,
    inspector: inspector::InspectorView,
    pub dock: dock::DockView,
    assets: assets::AssetView,
    matrix_page: usize,
    table: table::ObjectListView,
    resources: module::ResourceView,
    statistics: statistics::StatisticsView,
    gallery: start::Gallery,
}

impl Panels {
    pub fn paint_thumbnails(&self, tree: &mut Tree) {
        self.gallery.paint(tree);
    }

    pub fn thumbnails(&self, tree: &Tree, style: &ViewportStyle) -> Vec<SceneView<'_>> {
        self.gallery.views(tree, style)
    }
}

pub fn window_ui(ui: &mut Ui, bench: &Workbench, panels: &mut Panels, out: &mut Vec<Command>) {
    top_bar::top_bar_ui(ui, bench, out);
    match bench.tab() {
        Some(tab) => {
            toolbar::toolbar_ui(ui, bench, tab, out);
            divider(ui, "under the toolbar");
            dock::dock_ui(ui, bench, tab, panels, out);
        }
        None => start::start_ui(ui, bench, &panels.gallery, out),
    }
    status_bar::status_bar_ui(ui, bench, out);
}

fn panel_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    panel: Panel,
    views: &mut Panels,
    out: &mut Vec<Command>,
) {
    match panel {
        Panel::Hierarchy => hierarchy::hierarchy_ui(ui, bench, tab, &mut views.hierarchy, out),
        Panel::Inspector if let (Some(game), Some(_)) = (&tab.preview, tab.game()) => {
            game.inspector_ui(ui, bench, tab, out)
        }
        Panel::Inspector => inspector::inspector_ui(ui, bench, tab, &mut views.inspector, out),
        Panel::Problems => reports::problems_ui(ui, tab, out),
        Panel::Assets => assets::assets_ui(ui, bench, &mut views.assets, out),
        Panel::History => reports::history_ui(ui, tab, out),
        Panel::ObjectList => table::object_list_ui(ui, tab, &mut views.table, out),
        Panel::Statistics => statistics::statistics_ui(ui, tab, &mut views.statistics, out),
        Panel::Visibility => visibility::visibility_ui(ui, bench, tab, &mut views.matrix_page, out),
        Panel::Resources => module::resources_ui(ui, bench, tab, &mut views.resources, out),
        Panel::BuildLog => module::log_ui(ui, bench),
    }
}

/// The viewport, with the previews that belong to it.
fn scene_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let mut pane_ui = |ui: &mut Ui, pane| match pane {
        Pane::Side => holding::holding_ui(ui, bench, tab, out),
        Pane::Main => {
            viewport::viewport_ui(ui, bench, tab, out);
            clips::clips_ui(ui, bench, tab, out);
        }
    };
    if !bench.state::<Holding>().is_shown(tab) {
        return pane_ui(ui, Pane::Main);
    }
    let least = ui.theme().fonts.button * 8.5 + 40.0;
    Split::new(
        "Preview width",
        Edge::Right,
        (ui.window_width() * 0.275).max(least),
    )
    .min_sizes(least, 120.0)
    .show(ui, pane_ui);
}

fn divider(ui: &mut Ui, key: &str) {
    let line = Style::row()
        .fill_width()
        .height(1.0)
        .background(ui.theme().colors.divider);
    ui.group(key, line, |_| {});
}
