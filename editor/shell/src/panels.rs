//! The window's panels. Each reads the workbench and emits commands.

pub mod assets;
pub mod attract;
pub mod dock;
pub mod hierarchy;
pub mod history;
pub mod inspector;
pub mod introduction;
pub mod problems;
pub mod start;
pub mod status_bar;
pub mod toolbar;
pub mod top_bar;
pub mod touch;
pub mod viewport;

use maquette_draw::{Icon, SceneView};
use maquette_ui::{Edge, Pane, Split, Style, Tree, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    docking::panel::Panel,
    panels::{Canvas, PanelInfo, Region, main_view, sections_ui},
    registry::Registry,
    tab::Tab,
    widgets::picking::Picking,
};

use self::assets::AssetView;
use crate::tours::card::tour_marks_ui;

/// What the panels remember for themselves.
#[derive(Default)]
pub struct Panels {
    pub dock: dock::DockView,
    gallery: start::Gallery,
}

impl Panels {
    pub fn paint_thumbnails(&self, tree: &mut Tree) {
        self.gallery.paint(tree);
    }

    pub fn thumbnails(&self, tree: &Tree, bench: &Workbench) -> Vec<SceneView<'_>> {
        self.gallery.views(tree, bench)
    }
}

pub fn window_ui(ui: &mut Ui, bench: &Workbench, panels: &mut Panels, out: &mut Vec<AnyCommand>) {
    match bench.tab() {
        None if let Some(profile) = attract::waiting_profile(bench) => {
            attract::attract_ui(ui, bench, profile, out)
        }
        Some(tab) if touch::is_used(ui, bench) => touch::window_ui(ui, bench, tab, out),
        tab => {
            top_bar::top_bar_ui(ui, bench, out);
            match tab {
                Some(tab) => {
                    toolbar::toolbar_ui(ui, bench, tab, out);
                    divider(ui, "under the toolbar");
                    dock::dock_ui(ui, bench, tab, panels, out);
                }
                None => start::start_ui(ui, bench, out),
            }
            status_bar::status_bar_ui(ui, bench, out);
        }
    }
    tour_marks_ui(ui, bench);
}

/// Shows the viewport with any preview pane beside it, or the view that is in their place.
fn scene_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    sections_ui(ui, Region::AboveViewport, bench, tab, out);
    if let Some(view) = main_view(tab) {
        return (view.declare)(ui, bench, tab, out);
    }
    let mut canvases = bench.registry.all::<&dyn Canvas>().iter();
    let side = canvases.find_map(|canvas| canvas.side_pane(bench));
    let mut pane_ui = |ui: &mut Ui, pane| match (pane, side) {
        (Pane::Side, Some(declare)) => declare(ui, bench, tab, out),
        _ => {
            viewport::viewport_ui(ui, bench, tab, out);
            sections_ui(ui, Region::UnderViewport, bench, tab, out);
        }
    };
    if side.is_none() {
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

fn panel_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, panel: Panel, out: &mut Vec<AnyCommand>) {
    if let Some(info) = panel.info(bench.registry) {
        (info.declare)(ui, bench, tab, out);
    }
}

/// Registers the shell's own panels, inspector sections and start cards.
pub fn register(registry: &mut Registry) {
    registry.view_state::<Picking>();
    registry.view_state::<problems::UnfoldedProblems>();
    registry.view_state::<touch::Rail>();
    registry.view_state::<AssetView>();
    registry.panel(PanelInfo {
        panel: Panel::HIERARCHY,
        title: "Hierarchy",
        suits: |_, _| true,
        declare: hierarchy::hierarchy_ui,
        command: "view.hierarchy",
        menu_title: "Hierarchy",
        icon: Icon::ListTree,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: Panel::INSPECTOR,
        title: "Inspector",
        suits: |_, _| true,
        declare: inspector::inspector_ui,
        command: "view.inspector",
        menu_title: "Inspector",
        icon: Icon::SlidersHorizontal,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: Panel::PROBLEMS,
        title: "Problems",
        suits: |_, _| true,
        declare: |ui, bench, tab, out| problems::problems_ui(ui, tab, &mut bench.view_state(), out),
        command: "view.problems",
        menu_title: "Problems",
        icon: Icon::TriangleAlert,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: Panel("Assets"),
        title: "Assets",
        suits: |_, _| true,
        declare: |ui, bench, _, out| assets::assets_ui(ui, bench, &mut bench.view_state(), out),
        command: "view.assets",
        menu_title: "Assets",
        icon: Icon::LayoutGrid,
        keys: "Shift+A",
    });
    registry.panel(PanelInfo {
        panel: Panel::HISTORY,
        title: "History",
        suits: |_, _| true,
        declare: |ui, _, tab, out| history::history_ui(ui, tab, out),
        command: "view.history",
        menu_title: "History",
        icon: Icon::History,
        keys: "",
    });
    inspector::register(registry);
    start::register(registry);
}
