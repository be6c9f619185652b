//! Modules of *Knights of the Old Republic*: editing, checking and building them.

pub mod building;
pub mod catalogue;
pub mod checks;
pub mod commands;
pub mod edits;
pub mod external_edit;
pub mod hooks;
pub mod limits;
pub mod menus;
pub mod panels;
pub mod state;

use crate::{
    features::kotor::{
        building::BuildJob,
        checks::ModuleCheck,
        hooks::{KotorHooks, meaning_in_module},
        state::{Kotor, ModuleState},
    },
    workbench::registry::Registry,
};

/// Everything that KotOR adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<ModuleState>();
    registry.app_state::<Kotor>();
    registry.app_state::<BuildJob>();
    registry.meaning(meaning_in_module);
    registry.tab_hook(&KotorHooks);
    registry.edit_hook(&KotorHooks);
    registry.app_hook(&KotorHooks);
    registry.slow_check::<ModuleCheck>();
    menus::register(registry);
}
