//! The editor's support for walkmeshes. It owns the commands and tools that edit and generate them,
//! and the preview that walks on them. The algorithms are in `maquette-nav`.
//!
//! Invariant: it knows the workbench and the level feature, but neither the shell nor any game.

#![allow(
    missing_docs,
    reason = "only the editor's own crates use this, and most names say it all"
)]

mod cache;
mod checks;
mod commands;
pub mod edits;
mod following;
mod ground;
mod hooks;
mod menus;
pub mod mode;
mod operations;
mod panels;
mod picking;
mod preview;
mod sections;
mod state;
mod tools;

use maquette_workbench::registry::Registry;

use crate::{
    cache::WalkmeshCache,
    checks::GroundCheck,
    commands::making::GenerateJob,
    hooks::WalkmeshHooks,
    mode::WalkmeshMode,
    preview::commands::WalkOptions,
    state::{SelectedElements, WalkmeshModeState},
};

/// Registers everything that walkmeshes add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<WalkmeshModeState>();
    registry.tab_state::<WalkmeshCache>();
    registry.tab_state::<following::Following>();
    registry.elements::<SelectedElements>();
    registry.elements::<state::OtherElements>();
    registry.private_fields(following::field::PREFIX);
    registry.app_state::<WalkOptions>();
    registry.app_state::<GenerateJob>();
    registry.mode(&WalkmeshMode);
    registry.tab_hook(&WalkmeshHooks);
    registry.viewport_hook(&WalkmeshHooks);
    registry.app_hook(&WalkmeshHooks);
    registry.slow_check::<GroundCheck>();
    sections::register(registry);
    menus::register(registry);
    registry.tour(include_str!("../tours/walkmesh.ron"));
}
