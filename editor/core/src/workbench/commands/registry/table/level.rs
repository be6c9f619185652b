//! The Level menu.

use maquette_draw::Icon;
use maquette_nav::Element;

use super::{item, menu};
use crate::{
    features::{
        kotor::commands::KotorCommand,
        level::{
            edits::rooms::RoomEdit,
            rooms::{Held, RoomCommand},
        },
        walkmesh::{commands::WalkmeshCommand, operations::Operation, preview::WalkCommand},
    },
    shell::modals::SettingsDialog,
    workbench::{
        commands::{
            Command,
            registry::{Entry, Menu},
        },
        files::{FileCommand, Purpose},
        modes::ToolKind,
    },
};

#[rustfmt::skip]
pub fn level() -> Menu {
    let tool = |name, title, icon, key, tool| item(name, title, Some(icon), key, WalkmeshCommand::Tool(tool));
    let element = |name, title, icon, key, element| item(name, title, Some(icon), key, WalkmeshCommand::Element(element));
    let operation = |name, title, key, operation| item(name, title, None, key, WalkmeshCommand::Operate(operation));
    menu("Level", [
        Entry::Submenu(menu("Rooms", [
            item("rooms.select",      "Select Rooms",      Some(Icon::MousePointer2),  "", RoomCommand::Hold(None)),
            item("rooms.entry_point", "Place Entry Point", Some(Icon::PersonStanding), "", RoomCommand::Hold(Some(Held::Entry))),
            Entry::Separator,
            item("rooms.turn",             "Turn Rooms Clockwise",   Some(Icon::RotateCw),      "", RoomCommand::Turn(1.0)),
            item("rooms.flip",             "Flip Rooms",             Some(Icon::FlipVertical2), "", RoomCommand::Flip(0)),
            item("rooms.merge",            "Merge into One Room",    Some(Icon::Merge),         "", RoomEdit::Merge),
            item("rooms.select_connected", "Select Connected Rooms", None,                      "", RoomCommand::SelectConnected),
            Entry::Separator,
            item("rooms.generate",     "Generate Layout",      Some(Icon::Dices),      "", RoomCommand::Generate),
            item("rooms.choose_kit",   "Choose a Kit…",        Some(Icon::FolderOpen), "", FileCommand::Browse(Purpose::Kit)),
            item("rooms.built_in_kit", "Use the Built-in Kit", Some(Icon::House),      "", RoomCommand::UseKit(None)),
        ])),
        Entry::Submenu(menu("Room Visibility", [
            item("visibility.suggest",        "Suggest Links",         Some(Icon::Lightbulb), "", RoomCommand::Suggest),
            item("visibility.set_all",        "Set All",               None,                  "", RoomEdit::LinkAll(true)),
            item("visibility.clear_all",      "Clear All",             None,                  "", RoomEdit::LinkAll(false)),
            item("visibility.toggle_preview", "Preview Selected Room", Some(Icon::Eye),       "", RoomCommand::TogglePreview),
        ])),
        Entry::Separator,
        item("walkmesh.generate",  "Generate Walkmesh",       Some(Icon::WandSparkles), "", WalkmeshCommand::Generate),
        item("walkmesh.from_mesh", "Make Walkmesh from Mesh", None,                     "", WalkmeshCommand::FromMesh),
        item("walkmesh.finalize",  "Finalize Transitions",    Some(Icon::Link),         "", WalkmeshCommand::Finalize),
        Entry::Submenu(menu("Walkmesh Tools", [
            element("walkmesh.vertices", "Select Vertices", Icon::CircleDot, "1", Element::Vertex),
            element("walkmesh.edges",    "Select Edges",    Icon::Slash,     "2", Element::Edge),
            element("walkmesh.faces",    "Select Faces",    Icon::Triangle,  "3", Element::Face),
            Entry::Separator,
            tool("walkmesh.draw",  "Draw a Face",     Icon::PenTool,     "D",       ToolKind::Face),
            tool("walkmesh.paint", "Paint Materials", Icon::Paintbrush,  "P",       ToolKind::Paint),
            tool("walkmesh.fill",  "Fill Materials",  Icon::PaintBucket, "K",       ToolKind::Fill),
            tool("walkmesh.path",  "Find a Path",     Icon::Route,       "N",       ToolKind::Path),
            tool("walkmesh.probe", "Test Sphere",     Icon::Radar,       "O",       ToolKind::Probe),
        ])),
        Entry::Submenu(menu("Edit Walkmesh", [
            item("walkmesh.select_linked",        "Select Linked",        None, "L",       WalkmeshCommand::SelectLinked),
            item("walkmesh.select_same_material", "Select Same Material", None, "Shift+L", WalkmeshCommand::SelectSameMaterial),
            Entry::Separator,
            Entry::Submenu(menu("Merge", [
                operation("walkmesh.merge_at_centre",   "Merge at Centre",   "", Operation::MergeAtCentre),
                operation("walkmesh.merge_at_cursor",   "Merge at Cursor",   "", Operation::MergeAtCursor),
                operation("walkmesh.merge_by_distance", "Merge by Distance", "", Operation::MergeByDistance),
                Entry::Separator,
                item("walkmesh.merge", "Merge Menu at Pointer", None, "M", WalkmeshCommand::MergeMenu),
            ])),
            operation("walkmesh.split_face", "Split Face", "Shift+S", Operation::SplitFaces),
            operation("walkmesh.split_edge", "Split Edge", "S",       Operation::SplitEdges),
            operation("walkmesh.flip_edge",  "Flip Edge",  "U",       Operation::FlipEdges),
            operation("walkmesh.extrude",    "Extrude",    "Shift+E", Operation::Extrude),
            operation("walkmesh.bevel",      "Bevel",      "Shift+B", Operation::Bevel),
            Entry::Separator,
            operation("walkmesh.make_face", "Make Face", "Shift+D", Operation::MakeFace),
            operation("walkmesh.fill_hole", "Fill Hole", "Alt+F",   Operation::FillHoles),
            operation("walkmesh.bridge",    "Bridge",    "J",       Operation::Bridge),
            Entry::Separator,
            operation("walkmesh.flip_normal",      "Flip Normal",      "Shift+N", Operation::FlipNormals),
            operation("walkmesh.clear_transition", "Clear Transition", "",        Operation::Lead(None)),
            operation("walkmesh.simplify",         "Simplify",         "",        Operation::Simplify),
            operation("walkmesh.dissolve",         "Dissolve",         "X",       Operation::Dissolve),
            operation("walkmesh.delete",           "Delete Faces",     "",        Operation::Delete),
        ])),
        Entry::Separator,
        item("walk.toggle",       "Walk or Stop",         Some(Icon::Play), "F5", Command::Walk(WalkCommand::Toggle)),
        item("walk.first_person", "Walk in First Person", None,             "",   Command::Walk(WalkCommand::ToggleFirstPerson)),
        Entry::Separator,
        Entry::Submenu(menu("KotOR", [
            item("kotor.build",    "Build Module",     Some(Icon::Hammer), "Ctrl+B",       KotorCommand::Build { launches: false }),
            item("kotor.build_as", "Build Module As…", None,               "",             FileCommand::Browse(Purpose::Build { launches: false })),
            item("kotor.launch",   "Build & Launch",   Some(Icon::Rocket), "Ctrl+Shift+B", KotorCommand::Build { launches: true }),
            Entry::Separator,
            item("kotor.show_paths",     "Show Path Graph",     None,               "", KotorCommand::TogglePaths),
            item("kotor.generate_paths", "Generate Path Graph", Some(Icon::Route),  "", KotorCommand::GeneratePaths),
            item("kotor.link_paths",     "Link Path Points",    Some(Icon::Link),   "", KotorCommand::LinkPaths(true)),
            item("kotor.unlink_paths",   "Unlink Path Points",  Some(Icon::Unlink), "", KotorCommand::LinkPaths(false)),
            Entry::Separator,
            item("kotor.load_rooms",     "Load Room Models",      Some(Icon::Download),  "", KotorCommand::LoadRooms),
            item("kotor.show_collision", "Show Collision Meshes", None,                  "", KotorCommand::ToggleCollision),
            item("kotor.add_resource",   "Add a Resource…",       Some(Icon::FileInput), "", FileCommand::Browse(Purpose::AddResource)),
            item("kotor.settings",       "KotOR Settings…",       Some(Icon::Settings),  "", Command::AsOperator(Box::new(Command::ShowSettings(SettingsDialog::KOTOR_PAGE)))),
        ])),
    ])
}
