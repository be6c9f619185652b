//! The editor's support for flat props. It owns the pen and the pencil, text, the editing of shapes
//! and anchors, and the holding preview.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature.

mod checks;
mod commands;
mod edits;
mod hooks;
mod menus;
mod modes;
mod off_origin;
mod page;
mod panels;
mod points;
mod previews;
mod reshaping;
mod state;
mod text;
mod tools;

use maquette_workbench::registry::Registry;

use crate::{
    checks::PropCheck,
    hooks::{PropHooks, meaning_while_drawing},
    modes::{AttachMode, ReshapeMode},
    previews::holding::Holding,
    state::{PropState, SelectedPoints},
};

/// Registers everything that props add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<PropState>();
    registry.elements::<SelectedPoints>();
    registry.app_state::<Holding>();
    registry.mode(&ReshapeMode);
    registry.mode(&AttachMode);
    registry.meaning(meaning_while_drawing);
    registry.tab_hook(&PropHooks);
    registry.app_hook(&PropHooks);
    registry.check::<PropCheck>();
    panels::register(registry);
    registry.edit_hook(&PropHooks);
    registry.edit_hook(&page::PageHooks);
    registry.viewport_hook(&page::PageHooks);
    menus::register(registry);
    text::register(registry);
    registry.tour(include_str!("../tours/drawing.ron"));
    registry.tour(include_str!("../tours/reshaping.ron"));
    registry.tour(include_str!("../tours/holding.ron"));
}
