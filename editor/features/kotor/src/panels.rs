//! The panels, pickers and settings for the game's resources.

use maquette_draw::Icon;
use maquette_workbench::{
    docking::panel::Panel,
    modes::arrange::ArrangeMode,
    panels::{PanelInfo, Region, inspector_filter},
    registry::Registry,
};

use crate::{
    catalogue::GameCatalogue,
    panels::{
        blueprint::BlueprintView,
        module::{ResourceView, log_ui, resources_ui},
    },
    state::{Kotor, ModuleState},
};

pub mod blueprint;
pub mod module;
pub mod picker;
pub mod settings;

pub const RESOURCES: Panel = Panel("Resources");
pub const BUILD_LOG: Panel = Panel("BuildLog");

/// Registers the panels, inspector sections and asset catalogue for KotOR.
pub fn register(registry: &mut Registry) {
    registry.view_state::<ResourceView>();
    registry.view_state::<BlueprintView>();
    registry.panel(PanelInfo {
        panel: RESOURCES,
        title: "Resources",
        suits: |_, tab| tab.state::<ModuleState>().library.is_some(),
        declare: |ui, bench, tab, out| resources_ui(ui, bench, tab, &mut bench.view_state(), out),
        command: "view.resources",
        menu_title: "Resources",
        icon: Icon::Archive,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: BUILD_LOG,
        title: "Build Log",
        suits: |bench, _| !bench.state::<Kotor>().log.is_empty(),
        declare: |ui, bench, _, _| log_ui(ui, bench),
        command: "view.build_log",
        menu_title: "Build Log",
        icon: Icon::ScrollText,
        keys: "",
    });
    registry.section(Region::Inspector, 60, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && !tab.selection().is_empty() {
            let filter = inspector_filter(bench, tab);
            blueprint::kotor_ui(ui, bench, tab, &mut bench.view_state(), &filter, out);
        }
    });
    registry.section(Region::Inspector, 70, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && tab.selection().is_empty() {
            let filter = inspector_filter(bench, tab);
            blueprint::kotor_ui(ui, bench, tab, &mut bench.view_state(), &filter, out);
        }
    });
    registry.catalogue(&GameCatalogue);
}
