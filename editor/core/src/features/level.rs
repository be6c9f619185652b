//! 3D levels: rooms, objects, materials and layers.

use self::rooms::{Kit, RoomModeState};
use crate::{
    features::level::{
        checks::{LevelCheck, materials::check_material},
        hooks::LevelHooks,
        mode::RoomMode,
        rooms::Survey,
        scene_stats::StatsCache,
        thumbnail::InspectorThumbnail,
        tools::faces::SelectedFaces,
    },
    workbench::registry::Registry,
};
pub mod checks;
pub mod edits;
pub mod hooks;
pub mod menus;
pub mod mode;
pub mod objects;
pub mod panels;
pub mod rooms;
pub mod scene_stats;
pub mod thumbnail;
pub mod tools;

/// Everything that 3D levels add to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<RoomModeState>();
    registry.tab_state::<SelectedFaces>();
    registry.tab_state::<StatsCache>();
    registry.app_state::<Kit>();
    registry.app_state::<InspectorThumbnail>();
    registry.mode(&RoomMode);
    registry.tab_hook(&LevelHooks);
    registry.edit_hook(&LevelHooks);
    registry.viewport_hook(&LevelHooks);
    registry.app_hook(&LevelHooks);
    registry.node_check(check_material);
    registry.check::<Survey>();
    registry.slow_check::<LevelCheck>();
    menus::register(registry);
}
