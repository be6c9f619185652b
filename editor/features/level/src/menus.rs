//! What levels add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    commands::{
        Command,
        scripted::{Scripted, parse},
    },
    edits::Primitive,
    files::{FileCommand, Purpose},
    menus::{Entry, Place, item, submenu},
    objects::class_icon,
    registry::Registry,
};

use crate::{
    edits::{layers::LayerEdit, rooms::RoomEdit},
    objects::ObjectCommand,
    purposes::ChooseKit,
    rooms::{Held, RoomCommand},
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    let add = |name, class| {
        let object = Primitive::Object(class);
        item(name, object.name(), Some(class_icon(class)), "", Command::Add(object, None))
    };
    registry.insert(Place::Before("add.group"), [
        submenu("Object", [
            add("add.creature",    "creature"),
            add("add.placeable",   "placeable"),
            add("add.door",        "room_door"),
            add("add.item",        "item"),
            add("add.store",       "store"),
            add("add.waypoint",    "waypoint"),
            add("add.sound",       "sound"),
            add("add.camera",      "camera"),
            add("add.point_light", "point_light"),
            add("add.sun",         "sun"),
            add("add.entry_point", "player_start"),
            Entry::Separator,
            item("add.trigger",   "Draw a Trigger",    Some(class_icon("trigger")),   "", ObjectCommand::Draw("trigger")),
            item("add.encounter", "Draw an Encounter", Some(class_icon("encounter")), "", ObjectCommand::Draw("encounter")),
            add("add.spawn_point", "spawn_point"),
        ]),
    ]);
    registry.insert(Place::After("arrange.ungroup"), [
        item("layer.add",       "New Layer", Some(Icon::Layers), "",            LayerEdit::Add),
    ]);
    registry.insert(Place::Before("arrange.drop_to_floor"), [
        item("arrange.scatter", "Scatter over Room", Some(Icon::Dices), "", ObjectCommand::Scatter),
    ]);
    registry.insert(Place::After("view.left"), [
        Entry::Separator,
        item("camera.look_through", "Look Through Camera",   Some(Icon::Video), "0", ObjectCommand::LookThrough),
        item("camera.move_to_view", "Move Camera to View", None,            "",  ObjectCommand::MoveToView),
    ]);
    registry.insert(Place::Before("Mode"), [submenu("Level", [
        submenu("Rooms", [
            item("rooms.select",      "Select Rooms",      Some(Icon::MousePointer2),  "", RoomCommand::Hold(None)),
            item("rooms.entry_point", "Place Entry Point", Some(Icon::PersonStanding), "", RoomCommand::Hold(Some(Held::Entry))),
            Entry::Separator,
            item("rooms.turn",             "Turn Rooms Clockwise",   Some(Icon::RotateCw),      "", RoomCommand::Turn(1.0)),
            item("rooms.flip",             "Flip Rooms",             Some(Icon::FlipVertical2), "", RoomCommand::Flip(0)),
            item("rooms.merge",            "Merge into One Room",    Some(Icon::Merge),         "", RoomEdit::Merge),
            item("rooms.select_connected", "Select Connected Rooms", None,                      "", RoomCommand::SelectConnected),
            Entry::Separator,
            item("rooms.generate",     "Generate Layout",      Some(Icon::Dices),      "", RoomCommand::Generate),
            item("rooms.choose_kit",   "Choose a Kit…",        Some(Icon::FolderOpen), "", FileCommand::Browse(Purpose::Feature(&ChooseKit))),
            item("rooms.built_in_kit", "Use the Built-in Kit", Some(Icon::House),      "", RoomCommand::UseKit(None)),
        ]),
        submenu("Room Visibility", [
            item("visibility.suggest",        "Suggest Links",         Some(Icon::Lightbulb), "", RoomCommand::Suggest),
            item("visibility.set_all",        "Set All",               None,                  "", RoomEdit::LinkAll(true)),
            item("visibility.clear_all",      "Clear All",             None,                  "", RoomEdit::LinkAll(false)),
            item("visibility.toggle_preview", "Preview Selected Room", Some(Icon::Eye),       "", RoomCommand::TogglePreview),
        ]),
    ])]);
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[
    Scripted {
        name: "rooms.use_kit",
        example: r#""kits/castle""#,
        summary: "Takes the rooms of a folder as the kit.",
        make: |_, path| Ok(RoomCommand::UseKit(Some(parse::<String>(path)?.into())).into()),
    },
    Scripted {
        name: "rooms.generate_from",
        example: "(7, 12)",
        summary: "Generates a layout from a seed, with this many rooms.",
        make: |_, numbers| {
            let (seed, count) = parse(numbers)?;
            Ok(Command::All(vec![
                RoomCommand::Configure(seed, count).into(),
                RoomCommand::Generate.into(),
            ]))
        },
    },
];
