//! Flat props: drawing and reshaping them, their anchors, and the holding preview.

pub mod checks;
pub mod commands;
pub mod edits;
pub mod hooks;
pub mod menus;
pub mod modes;
pub mod panels;
pub mod points;
pub mod previews;
pub mod state;
pub mod tools;

use crate::{
    features::props::{
        checks::PropCheck,
        hooks::{PropHooks, meaning_while_drawing},
        modes::{AttachMode, ReshapeMode},
        previews::holding::Holding,
        state::PropState,
    },
    workbench::registry::Registry,
};

/// Everything that props add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<PropState>();
    registry.app_state::<Holding>();
    registry.mode(&ReshapeMode);
    registry.mode(&AttachMode);
    registry.meaning(meaning_while_drawing);
    registry.tab_hook(&PropHooks);
    registry.app_hook(&PropHooks);
    registry.check::<PropCheck>();
    menus::register(registry);
}
