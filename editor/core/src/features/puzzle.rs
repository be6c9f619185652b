//! Tile maps and grid puzzles: painting them, wiring them, and playing them.

use self::palette::TilePalette;
use crate::{
    features::puzzle::{
        checks::PuzzleProblems, hooks::PuzzleHooks, mode::TileMode, preview::solving::SolveJob,
        state::TileModeState,
    },
    workbench::registry::Registry,
};
pub mod checks;
pub mod commands;
pub mod edits;
pub mod ghost;
pub mod hooks;
pub mod lifting;
pub mod menus;
pub mod mode;
pub mod palette;
pub mod panels;
pub mod preview;
pub mod stamp;
pub mod state;
pub mod tools;

/// Everything that puzzles add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<TileModeState>();
    registry.app_state::<TilePalette>();
    registry.app_state::<SolveJob>();
    registry.mode(&TileMode);
    registry.tab_hook(&PuzzleHooks);
    registry.viewport_hook(&PuzzleHooks);
    registry.app_hook(&PuzzleHooks);
    registry.check::<PuzzleProblems>();
    menus::register(registry);
}
