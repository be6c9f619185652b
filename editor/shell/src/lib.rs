//! The user interface around the workbench. It owns the menu bar, the docked panels, the palette,
//! dialogs, the hierarchy, the inspector and scripts. Its [`Editor`] takes events and returns
//! frames.
//!
//! Invariant: it knows features only through the registry, and nothing of native windows or the
//! GPU.

use maquette_workbench::registry::Registry;

use crate::macros::Macros;

mod editor;
mod headless;
mod macros;
mod menus;
mod modals;
mod panels;
mod reference;
mod tours;

pub use self::{
    editor::{Config, Editor},
    headless::{DriverError, HeadlessDriver},
    macros::{script::Macro, steps::HostRequest},
    reference::command_reference,
};

/// Registers everything that the shell adds to the workbench. Call it before the features register.
pub fn register(registry: &mut Registry) {
    registry.app_state::<Macros>();
    registry.app_state::<tours::Touring>();
    registry.app_hook(&tours::TourHook);
    panels::register(registry);
    menus::register(registry);
}
