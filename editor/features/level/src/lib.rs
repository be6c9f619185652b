//! The editor's support for 3D levels. It owns the editing of rooms, objects, materials and layers.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature. The walkmesh and
//! KotOR features build on it.

#![allow(
    missing_docs,
    reason = "only the editor's own crates use this, and most names say it all"
)]

use maquette_workbench::registry::Registry;

use crate::{
    checks::{
        LevelCheck,
        materials::{check_material, check_sky},
    },
    hooks::LevelHooks,
    mode::RoomMode,
    objects::ObjectState,
    rooms::{index::RoomIndex, kit::Kit, state::RoomModeState},
    scene_stats::StatsCache,
    thumbnail::InspectorThumbnail,
};

mod checks;
mod edits;
mod hooks;
mod menus;
mod mode;
mod objects;
mod overview;
mod panels;
pub mod rooms;
pub mod scene_stats;
mod thumbnail;
mod tools;

pub use self::objects::ChangeArea;

/// Registers everything that 3D levels add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<RoomModeState>();
    registry.tab_state::<StatsCache>();
    registry.tab_state::<ObjectState>();
    registry.app_state::<Kit>();
    registry.app_state::<InspectorThumbnail>();
    registry.mode(&RoomMode);
    registry.tab_hook(&LevelHooks);
    registry.edit_hook(&LevelHooks);
    registry.viewport_hook(&LevelHooks);
    registry.app_hook(&LevelHooks);
    registry.node_check(check_material);
    registry.node_check(check_sky);
    registry.private_fields(maquette_scene::MORPH_PREFIX);
    registry.check::<RoomIndex>();
    registry.slow_check::<LevelCheck>();
    panels::register(registry);
    menus::register(registry);
    registry.tour(include_str!("../tours/rooms.ron"));
    registry.tour(include_str!("../tours/arranging.ron"));
}
