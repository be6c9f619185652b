//! The editor's support for tile maps and grid puzzles. It owns painting them, wiring plates to
//! doors, and playing them in the viewport. The rules and the solver are in `maquette-puzzle`.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature.

use maquette_workbench::registry::Registry;

use self::palette::TilePalette;
use crate::{
    animation::AnimationHook,
    auto_layers::{RuleHooks, TabRules},
    checks::PuzzleProblems,
    colliders::ColliderMarks,
    formats::PuzzleFormat,
    hooks::PuzzleHooks,
    lifting::LiftedCells,
    mode::TileMode,
    preview::solving::{LastVerdict, SolveJob},
    state::{SelectedCells, TileModeState},
};

mod animation;
mod auto_layers;
mod checks;
mod colliders;
mod commands;
mod edits;
mod formats;
mod ghost;
mod hooks;
mod lifting;
mod menus;
mod mode;
mod palette;
mod panels;
mod preview;
mod stamp;
mod state;
mod tools;

pub use self::preview::playing::current_play;

/// Registers everything that puzzles add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<TileModeState>();
    registry.tab_state::<LiftedCells>();
    registry.tab_state::<LastVerdict>();
    registry.elements::<SelectedCells>();
    registry.app_state::<TilePalette>();
    registry.app_state::<SolveJob>();
    registry.mode(&TileMode);
    registry.tab_hook(&PuzzleHooks);
    registry.viewport_hook(&PuzzleHooks);
    registry.app_hook(&PuzzleHooks);
    registry.app_hook(&AnimationHook);
    registry.viewport_hook(&ColliderMarks);
    registry.tab_state::<TabRules>();
    registry.tab_hook(&RuleHooks);
    registry.edit_hook(&RuleHooks);
    registry.private_fields(maquette_interchange::LDTK_PREFIX);
    registry.private_fields(maquette_scene::Document::LINK_ORIGIN);
    registry.check::<PuzzleProblems>();
    registry.format::<PuzzleFormat>();
    panels::register(registry);
    menus::register(registry);
    registry.tour(include_str!("../tours/puzzle.ron"));
}
