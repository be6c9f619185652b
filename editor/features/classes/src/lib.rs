//! The user's own classes of entity: editing those of a project, keeping its file and its documents
//! in step, and the references and points that entities hold.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature.

mod check;
mod definitions;
mod marks;
mod menus;
mod panel;
mod project_file;
mod references;

use maquette_workbench::{registry::Registry, widgets::values::ItemControl};

use crate::{
    check::ClassCheck,
    panel::ClassesView,
    project_file::{Followed, LastShown, ProjectHooks},
    references::{
        controls::item_ui,
        picking::{Picking, PickingHooks},
    },
};

/// Registers everything that the user's classes add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<Followed>();
    registry.tab_state::<Picking>();

    registry.app_state::<LastShown>();
    registry.view_state::<ClassesView>();
    registry.tab_hook(&ProjectHooks);
    registry.app_hook(&ProjectHooks);
    registry.tab_hook(&PickingHooks);
    registry.viewport_hook(&PickingHooks);
    registry.viewport_hook(&marks::Marks);
    registry.check::<ClassCheck>();
    registry.add(ItemControl(item_ui));
    registry.panel(panel::INFO);
    menus::register(registry);
}
