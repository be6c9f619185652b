//! What KotOR adds to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    commands::{
        Command,
        scripted::{Scripted, chosen},
    },
    files::{FileCommand, Purpose},
    menus::{Entry, Place, item, submenu},
    registry::Registry,
};

use crate::{
    commands::KotorCommand,
    purposes::{AddResource, build_purpose},
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    registry.insert(Place::EndOf("Level"), [
        Entry::Separator,
        submenu("KotOR", [
            item("kotor.build",    "Build Module",     Some(Icon::Hammer), "Ctrl+B",       KotorCommand::Build { launches: false }),
            item("kotor.build_as", "Build Module As…", None,               "",             FileCommand::Browse(build_purpose(false))),
            item("kotor.launch",   "Build & Launch",   Some(Icon::Rocket), "Ctrl+Shift+B", KotorCommand::Build { launches: true }),
            Entry::Separator,
            item("kotor.show_paths",     "Show Path Graph",     None,               "", KotorCommand::TogglePaths),
            item("kotor.generate_paths", "Generate Path Graph", Some(Icon::Route),  "", KotorCommand::GeneratePaths),
            item("kotor.link_paths",     "Link Path Points",    Some(Icon::Link),   "", KotorCommand::LinkPaths(true)),
            item("kotor.unlink_paths",   "Unlink Path Points",  Some(Icon::Unlink), "", KotorCommand::LinkPaths(false)),
            Entry::Separator,
            item("kotor.load_rooms",     "Load Room Models",      Some(Icon::Download),  "", KotorCommand::LoadRooms),
            item("kotor.show_collision", "Show Collision Meshes", None,                  "", KotorCommand::ToggleCollision),
            item("kotor.add_resource",   "Add a Resource…",       Some(Icon::FileInput), "", FileCommand::Browse(Purpose::Feature(&AddResource))),
            item("kotor.settings",       "KotOR Settings…",       Some(Icon::Settings),  "", Command::AsOperator(Box::new(Command::ShowSettings("KotOR")))),
        ]),
    ]);
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[Scripted {
    name: "kotor.build_to",
    example: r#""cave.mod""#,
    summary: "Builds the level as a module with this name.",
    make: |_, path| chosen(build_purpose(false), path),
}];
