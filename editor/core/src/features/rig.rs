//! Jointed characters: building skeletons, posing them and playing their clips.

pub mod commands;
pub mod edits;
pub mod hooks;
pub mod menus;
pub mod panels;
pub mod preview;
pub mod tools;

use crate::{
    features::rig::{hooks::RigHooks, preview::ChosenClip},
    workbench::registry::Registry,
};

/// Everything that characters add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<ChosenClip>();
    registry.edit_hook(&RigHooks);
    registry.viewport_hook(&RigHooks);
    registry.app_hook(&RigHooks);
    menus::register(registry);
}
