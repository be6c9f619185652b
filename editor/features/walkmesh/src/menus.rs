//! What walkmeshes add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_nav::Element;
use maquette_workbench::{
    commands::{
        Command,
        scripted::{Scripted, parse},
    },
    menus::{Entry, Place, item, submenu},
    registry::Registry,
    tools::Tool,
};

use crate::{
    commands::WalkmeshCommand,
    operations::Operation,
    preview::WalkCommand,
    tools::{DrawFace, FillFaces, FindPath, PaintFaces, Probe},
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    let tool = |name, title, icon, key, tool: &'static dyn Tool| item(name, title, Some(icon), key, WalkmeshCommand::Tool(tool));
    let element = |name, title, icon, key, element| item(name, title, Some(icon), key, WalkmeshCommand::Element(element));
    let operation = |name, title, key, operation| item(name, title, None, key, WalkmeshCommand::Operate(operation));
    registry.insert(Place::EndOf("Level"), [
        Entry::Separator,
        item("walkmesh.generate",  "Generate Walkmesh",       Some(Icon::WandSparkles), "", WalkmeshCommand::Generate),
        item("walkmesh.from_mesh", "Make Walkmesh from Mesh", None,                     "", WalkmeshCommand::FromMesh),
        item("walkmesh.finalize",  "Finalize Transitions",    Some(Icon::Link),         "", WalkmeshCommand::Finalize),
        submenu("Walkmesh Tools", [
            element("walkmesh.vertices", "Select Vertices", Icon::CircleDot, "1", Element::Vertex),
            element("walkmesh.edges",    "Select Edges",    Icon::Slash,     "2", Element::Edge),
            element("walkmesh.faces",    "Select Faces",    Icon::Triangle,  "3", Element::Face),
            Entry::Separator,
            tool("walkmesh.draw",  "Draw a Face",     Icon::PenTool,     "D",       &DrawFace),
            tool("walkmesh.paint", "Paint Materials", Icon::Paintbrush,  "P",       &PaintFaces),
            tool("walkmesh.fill",  "Fill Materials",  Icon::PaintBucket, "K",       &FillFaces),
            tool("walkmesh.path",  "Find a Path",     Icon::Route,       "N",       &FindPath),
            tool("walkmesh.probe", "Test Sphere",     Icon::Radar,       "O",       &Probe),
        ]),
        submenu("Edit Walkmesh", [
            item("walkmesh.select_linked",        "Select Linked",        None, "L",       WalkmeshCommand::SelectLinked),
            item("walkmesh.select_same_material", "Select Same Material", None, "Shift+L", WalkmeshCommand::SelectSameMaterial),
            Entry::Separator,
            submenu("Merge", [
                operation("walkmesh.merge_at_centre",   "Merge at Centre",   "", Operation::MergeAtCentre),
                operation("walkmesh.merge_at_cursor",   "Merge at Cursor",   "", Operation::MergeAtCursor),
                operation("walkmesh.merge_by_distance", "Merge by Distance", "", Operation::MergeByDistance),
                Entry::Separator,
                item("walkmesh.merge", "Merge Menu at Pointer", None, "M", WalkmeshCommand::MergeMenu),
            ]),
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
        ]),
        Entry::Separator,
        item("walk.toggle",       "Walk or Stop",         Some(Icon::Play), "F5", WalkCommand::Toggle),
        item("walk.first_person", "Walk in First Person", None,             "",   WalkCommand::ToggleFirstPerson),
    ]);
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[Scripted {
    name: "walk.go_to",
    example: "(4, 0, 0)",
    summary: "Sends the mannequin that is walking to a point.",
    make: |_, point| Ok(Command::from(WalkCommand::GoTo(parse(point)?))),
}];
