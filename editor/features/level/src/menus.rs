//! What levels add to the menus and to scripts.

use maquette_scene::Workspace;
use maquette_workbench::{
    commands::add::{Add, DrawObject},
    edits::add::Primitive,
    menus::{Action, Entry, Place},
    objects::class_icon,
    registry::Registry,
};

use crate::{
    edits::{layers::AddLayer, rooms::MergeRooms, sky::ChooseSkyFile, visibility::LinkAllRooms},
    objects::{
        cameras::{LookThroughCamera, MoveCameraToView},
        icons::ICONS,
        marks::OVERLAYS,
        scatter::Scatter,
    },
    overview::CLEAR_OVERVIEW,
    rooms::{
        commands::{
            FlipRooms, SelectConnectedRooms, ToggleVisibilityPreview, TurnRooms, UseRoomTool,
        },
        generating::{ChooseKit, GenerateLayout, GenerateLayoutFrom, SuggestVisibility, UseKit},
    },
};

pub fn register(registry: &mut Registry) {
    let add = |name, class: &str| {
        Add::action(name, class_icon(class), Primitive::Object(class.to_owned())).into()
    };
    let draw = |name, title, class: &str| {
        Action::new(name, title, DrawObject(class.to_owned()))
            .icon(class_icon(class))
            .into()
    };
    registry.insert(
        Place::Before("add.group"),
        [Entry::submenu(
            "Object",
            [
                add("add.creature", "creature"),
                add("add.placeable", "placeable"),
                add("add.door", "room_door"),
                add("add.item", "item"),
                add("add.store", "store"),
                add("add.waypoint", "waypoint"),
                add("add.sound", "sound"),
                add("add.camera", "camera"),
                add("add.point_light", "point_light"),
                add("add.spot_light", "spot_light"),
                add("add.sun", "sun"),
                add("add.entry_point", "player_start"),
                Entry::Separator,
                draw("add.trigger", "Draw a Trigger", "trigger"),
                draw("add.encounter", "Draw an Encounter", "encounter"),
                add("add.spawn_point", "spawn_point"),
            ],
        )],
    );
    registry.command::<AddLayer>(Place::After("arrange.ungroup"));
    registry.command::<Scatter>(Place::Before("arrange.drop_to_floor"));
    registry.insert(
        Place::After("view.left"),
        [
            Entry::Separator,
            Entry::of::<LookThroughCamera>(),
            Entry::of::<MoveCameraToView>(),
        ],
    );
    registry.overlays(Place::EndOf("Overlays"), &[CLEAR_OVERVIEW, ICONS]);
    registry.overlays(Place::EndOf("Overlays"), &OVERLAYS);
    registry.insert(
        Place::Before("Mode"),
        [Entry::submenu(
            "Level",
            [
                Entry::submenu(
                    "Rooms",
                    [
                        Entry::of::<UseRoomTool>(),
                        Entry::Separator,
                        Entry::of::<TurnRooms>(),
                        Entry::of::<FlipRooms>(),
                        Entry::of::<MergeRooms>(),
                        Entry::of::<SelectConnectedRooms>(),
                        Entry::Separator,
                        Entry::of::<GenerateLayout>(),
                        Entry::of::<ChooseKit>(),
                        Entry::of::<UseKit>(),
                    ],
                ),
                Entry::submenu(
                    "Room Visibility",
                    [
                        Entry::of::<SuggestVisibility>(),
                        Entry::of::<LinkAllRooms>(),
                        Entry::of::<ToggleVisibilityPreview>(),
                    ],
                ),
            ],
        )],
    );
    registry.script_command::<GenerateLayoutFrom>();
    // The start screen has it for KotOR's modules and patches.
    registry.scope_menu("Level", |tab| {
        tab.is_none_or(|tab| tab.tooling.workspace == Workspace::Level)
    });
    registry.scope_menu("Object", |tab| {
        tab.is_some_and(|tab| tab.tooling.workspace == Workspace::Level)
    });
    registry.script_command::<ChooseSkyFile>();
}
