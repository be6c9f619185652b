//! The editor's support for jointed characters. It owns building skeletons, posing them and playing
//! their clips.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature.

mod commands;
mod edits;
mod hooks;
mod menus;
mod motion;
mod panels;
mod preview;
mod sections;
mod state;
mod tools;

use maquette_workbench::registry::Registry;

pub use self::{
    edits::skeleton_top,
    preview::commands::{ChooseClip, SeekClip, StopClip, ToggleClip},
    tools::{Posing, skeleton::paint as paint_skeleton},
};
use crate::{hooks::RigHooks, state::RigState};

/// Registers everything that characters add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<RigState>();
    registry.tab_state::<motion::Loosened>();
    registry.tab_hook(&RigHooks);
    registry.edit_hook(&RigHooks);
    registry.viewport_hook(&RigHooks);
    registry.app_hook(&RigHooks);
    sections::register(registry);
    menus::register(registry);
    registry.tour(include_str!("../tours/character.ron"));
}
