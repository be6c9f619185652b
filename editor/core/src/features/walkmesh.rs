//! Walkmeshes: editing and generating them, and walking on them.

pub mod cache;
pub mod checks;
pub mod commands;
pub mod edits;
pub mod hooks;
pub mod menus;
pub mod mode;
pub mod operations;
pub mod panels;
pub mod picking;
pub mod preview;
pub mod state;
pub mod tools;

use crate::{
    features::walkmesh::{
        checks::GroundCheck, commands::GenerateJob, hooks::WalkmeshHooks, mode::WalkmeshMode,
        preview::WalkOptions, state::WalkmeshModeState,
    },
    workbench::registry::Registry,
};

/// Everything that walkmeshes add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<WalkmeshModeState>();
    registry.app_state::<WalkOptions>();
    registry.app_state::<GenerateJob>();
    registry.mode(&WalkmeshMode);
    registry.tab_hook(&WalkmeshHooks);
    registry.app_hook(&WalkmeshHooks);
    registry.slow_check::<GroundCheck>();
    menus::register(registry);
}
