//! The places of the walkmesh controls in the inspector, the toolbar and the viewport.

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    ground::walkmeshes_of,
    panels::Region,
    registry::Registry,
    tab::Tab,
    widgets::{controls::action_button, menus::item_ui},
};

use crate::{
    commands::editing::MERGE_MENU, mode::WalkmeshMode, panels::walkmesh_ui,
    preview::commands::current_walk,
};

/// Registers the sections for walkmeshes.
pub fn register(registry: &mut Registry) {
    registry.section(Region::InspectorHead, 50, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<WalkmeshMode>() {
            walkmesh_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::ToolbarEnd, 50, walk_button_ui);
    registry.section(Region::UnderViewport, 0, |ui, bench, _, out| {
        ui.context_menu(MERGE_MENU, |ui| {
            for name in [
                "walkmesh.merge_at_centre",
                "walkmesh.merge_at_cursor",
                "walkmesh.merge_by_distance",
            ] {
                item_ui(ui, bench, bench.registry.named(name), out);
            }
        })
    });
}

fn walk_button_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if tab.tooling.mode.is::<WalkmeshMode>()
        || tab.tooling.workspace == Workspace::Level && walkmeshes_of(tab).next().is_some()
    {
        let button = if current_walk(tab).is_some() {
            PushButton::new("Stop").icon(Icon::Square)
        } else {
            PushButton::new("Walk").icon(Icon::Play)
        };
        action_button(ui, bench, bench.registry.named("walk.toggle"), button, out);
    }
}
