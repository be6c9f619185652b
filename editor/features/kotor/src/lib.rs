//! The editor's support for modules of *Knights of the Old Republic*. It owns the commands, panels
//! and checks with which they are edited and built. The file formats and the build itself are in
//! `maquette-kotor`.
//!
//! Invariant: it knows the workbench and the level and walkmesh features, but not the shell.

mod building;
mod catalogue;
mod checks;
mod commands;
mod dialogs;
mod editors;
mod edits;
mod external_edit;
mod formats;
mod hooks;
mod limits;
mod menus;
mod panels;
mod settings;
mod state;

use std::sync::Arc;

use maquette_feature_level::rooms::LostRoomName;
use maquette_kotor::{OPAQUE_FORMATS, index_of_absent, is_kotor};
use maquette_workbench::{
    blueprints::BlueprintSource, files::placing::Placer, games::TargetGame, registry::Registry,
};

pub use self::{formats::KotorFormat, settings::KotorSettings};
use crate::{
    building::BuildJob,
    checks::ModuleCheck,
    commands::resources::{is_blueprint_link, place_link},
    hooks::{KotorHooks, PRIVATE_PREFIX, brighten_module, meaning_in_module},
    panels::settings::{FoundGames, settings_ui},
    state::{Kotor, ModuleState},
};

/// What levels and classes know the game by.
const GAME_ID: &str = "kotor";

/// Registers everything that KotOR adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<ModuleState>();
    registry.app_state::<Kotor>();
    registry.app_state::<BuildJob>();
    registry.meaning(meaning_in_module);
    registry.tab_hook(&KotorHooks);
    registry.edit_hook(&KotorHooks);
    registry.viewport_hook(&KotorHooks);
    registry.app_hook(&KotorHooks);
    registry.slow_check::<ModuleCheck>();
    registry.format::<KotorFormat>();
    registry.placer(Placer {
        takes: is_blueprint_link,
        place: place_link,
    });
    registry.add::<BlueprintSource>(catalogue::blueprints_of);
    registry.view_state::<FoundGames>();
    registry.private_fields(PRIVATE_PREFIX);
    registry.add(TargetGame {
        id: GAME_ID,
        title: "KotOR",
        recognises: is_kotor,
        files: |formats| Arc::new(KotorFormat::of(formats).sources()),
    });
    OPAQUE_FORMATS
        .into_iter()
        .for_each(|format| registry.add(format));
    registry.ambient_rule(brighten_module);
    registry.add::<LostRoomName>(|room| {
        index_of_absent(room).map(|index| format!("room {index} of the layout"))
    });
    registry.settings::<KotorSettings>("KotOR", settings_ui);
    panels::register(registry);
    editors::register(registry);
    menus::register(registry);
    registry.tour(include_str!("../tours/module.ron"));
}
