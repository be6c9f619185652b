//! The menus that every editor has. Their names are public: add to them, and never change one.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Solid;
use maquette_scene::{Feature, Value, Workspace};

use super::{Entry, item, submenu, view::view};
use crate::{
    commands::{Command, Select, Stride, ToolingCommand},
    edits::{Edit, PrefabEdit, Primitive, Side, add::Flat, structure::Order},
    files::{FileCommand, Purpose, Then},
    menus::Menu,
    tools,
    tools::{BoxSelect, Move, Rotate, Ruler, Scale, Tool},
    widgets::menus::recent_files_ui,
};

/// The menu whose entries are the menus of the menu bar.
pub fn menu_bar() -> Menu {
    let entries = vec![file(), edit(), add(), select(), arrange(), mode(), view()];
    Menu { title: "", entries }
}

#[rustfmt::skip]
fn file() -> Entry {
    use FileCommand::{Browse, Close, CycleTabs, New, Quit, Save, SaveAs, ShowTab};
    submenu("File", [
        item("file.new_prop",     "New Prop",     Some(Icon::Shapes),     "Ctrl+N",       New(Workspace::Prop)),
        item("file.new_level",    "New Level",    Some(Icon::Boxes),      "Ctrl+Shift+N", New(Workspace::Level)),
        submenu("New Level From", [
            item("file.new_one_room", "One Room", Some(Icon::DoorOpen), "", FileCommand::NewFrom("one-room")),
            item("file.new_outdoor",  "Outdoor",  Some(Icon::Trees),    "", FileCommand::NewFrom("outdoor")),
        ]),
        item("file.new_character", "New Character", Some(Icon::PersonStanding), "",     New(Workspace::Character)),
        item("file.open",         "Open…",        Some(Icon::FolderOpen), "Ctrl+O",       Browse(Purpose::Open)),
        Entry::Dynamic(recent_files_ui),
        item("file.start_screen", "Start Screen", Some(Icon::House),      "Ctrl+T",       ShowTab(None)),
        Entry::Separator,
        item("file.save",    "Save",     Some(Icon::Save),       "Ctrl+S",       Save(None, Then::Stay)),
        item("file.save_as", "Save As…", None,                   "Ctrl+Shift+S", SaveAs),
        item("file.import",  "Import…",  Some(Icon::FileInput),  "Ctrl+I",       Browse(Purpose::Import)),
        item("file.export",  "Export…",  Some(Icon::FileOutput), "Ctrl+E",       Browse(Purpose::Export)),
        Entry::Separator,
        item("file.next_tab",     "Next Tab",     None, "Ctrl+Tab Ctrl+PageDown",     CycleTabs(1)),
        item("file.previous_tab", "Previous Tab", None, "Ctrl+Shift+Tab Ctrl+PageUp", CycleTabs(-1)),
        item("file.close",        "Close",        None, "Ctrl+W",                     Close(None)),
        item("file.quit",         "Quit",         None, "Ctrl+Q",                     Command::AsOperator(Box::new(Quit.into()))),
    ])
}

#[rustfmt::skip]
fn edit() -> Entry {
    let set = |key, on| Edit::set(key, Value::Bool(on));
    submenu("Edit", [
        item("edit.undo", "Undo", Some(Icon::Undo2), "Ctrl+Z",              Command::Undo),
        item("edit.redo", "Redo", Some(Icon::Redo2), "Ctrl+Shift+Z Ctrl+Y", Command::Redo),
        item("edit.repeat_last", "Repeat Last", Some(Icon::Repeat), "F4", Command::RepeatLast),
        Entry::Separator,
        item("edit.cut",       "Cut",       Some(Icon::Scissors),       "Ctrl+X",           Command::Cut),
        item("edit.copy",      "Copy",      Some(Icon::Copy),           "Ctrl+C",           Command::Copy),
        item("edit.paste",     "Paste",     Some(Icon::ClipboardPaste), "Ctrl+V",           Command::Paste),
        item("edit.duplicate", "Duplicate", Some(Icon::CopyPlus),       "Ctrl+D",           Edit::Duplicate),
        item("edit.delete",    "Delete",    Some(Icon::Trash2),         "Delete Backspace", Edit::Delete),
        Entry::Separator,
        item("edit.rename", "Rename", Some(Icon::Pencil),   "F2",      Command::BeginRename),
        item("edit.hide",   "Hide",   Some(Icon::EyeOff),   "H",       set("visible", false)),
        item("edit.show",   "Show",   Some(Icon::Eye),      "Shift+H", set("visible", true)),
        item("edit.lock",   "Lock",   Some(Icon::Lock),     "L",       set("locked", true)),
        item("edit.unlock", "Unlock", Some(Icon::LockOpen), "Shift+L", set("locked", false)),
        Entry::Separator,
    ])
}

#[rustfmt::skip]
fn add() -> Entry {
    let add = |name, icon, primitive: Primitive| {
        item(name, primitive.name(), Some(icon), "", Command::Add(primitive, None))
    };
    submenu("Add", [
        add("add.rectangle", Icon::Square,   Primitive::Flat(Flat::Rectangle)),
        add("add.circle",    Icon::Circle,   Primitive::Flat(Flat::Circle)),
        add("add.triangle",  Icon::Triangle, Primitive::Flat(Flat::Triangle)),
        add("add.hexagon",   Icon::Hexagon,  Primitive::Flat(Flat::Hexagon)),
        add("add.star",      Icon::Star,     Primitive::Flat(Flat::Star)),
        add("add.line",      Icon::Slash,    Primitive::Flat(Flat::Line)),
        Entry::Separator,
        add("add.cube",     Icon::Box,           Primitive::Solid(Solid::Cube)),
        add("add.sphere",   Icon::Globe,         Primitive::Solid(Solid::Sphere)),
        add("add.cylinder", Icon::Cylinder,      Primitive::Solid(Solid::Cylinder)),
        add("add.cone",     Icon::Cone,          Primitive::Solid(Solid::Cone)),
        add("add.torus",    Icon::Torus,         Primitive::Solid(Solid::Torus)),
        add("add.ramp",     Icon::TriangleRight, Primitive::Solid(Solid::Ramp)),
        add("add.plane",    Icon::Diamond,       Primitive::Solid(Solid::Plane)),
        Entry::Separator,
        item("add.group",    "Empty Group",  Some(Icon::Folder), "", Command::Add(Primitive::Group, None)),
        item("add.instance", "Linked File…", Some(Icon::Link),   "", FileCommand::Browse(Purpose::Link)),
        item("add.reference", "Reference Image…", Some(Icon::Image), "", FileCommand::Browse(Purpose::Reference)),
    ])
}

#[rustfmt::skip]
fn select() -> Entry {
    submenu("Select", [
        item("select.all",    "Select All",       None, "Ctrl+A",           Select::All),
        item("select.none",   "Select None",      None, "Esc Ctrl+Shift+A", Select::None),
        item("select.invert", "Invert Selection", None, "Ctrl+Shift+I",     Select::Invert),
        Entry::Separator,
        item("select.parent",   "Select Parent",   None, "Shift+Enter", Select::Parents),
        item("select.children", "Select Children", None, "Enter",       Select::Children),
    ])
}

#[rustfmt::skip]
fn arrange() -> Entry {
    use Side::{High, Low, Middle};
    use ToolingCommand::{NextSnapTarget, ScaleGrid, SnapTo, ToggleLocal, ToggleSnap};
    let nudge = |name, title, key, direction, stride| item(name, title, None, key, Command::Nudge(direction, stride));
    submenu("Arrange", [
        item("tool.toggle_local", "Local Axes",   None, "T", ToggleLocal),
        item("snap.toggle",       "Snap",         None, "G", ToggleSnap),
        submenu("Snap To", [
            item("snap.to_grid",    "Snap to Grid",           None, "", SnapTo(None)),
            item("snap.to_vertex",  "Snap to Vertex",         None, "", SnapTo(Some(Feature::Vertex))),
            item("snap.to_edge",    "Snap to Edge",           None, "", SnapTo(Some(Feature::Edge))),
            item("snap.to_face",    "Snap to Middle of Face", None, "", SnapTo(Some(Feature::Face))),
            item("snap.to_surface", "Snap to Surface",        None, "", SnapTo(Some(Feature::Surface))),
            Entry::Separator,
            item("snap.next_target", "Next Snap Target", None, "Shift+Tab", NextSnapTarget),
        ]),
        item("snap.finer",        "Finer Grid",   None, "[", ScaleGrid(0.5)),
        item("snap.coarser",      "Coarser Grid", None, "]", ScaleGrid(2.0)),
        Entry::Separator,
        item("arrange.group",   "Group",   Some(Icon::Group),   "Ctrl+G",       Edit::Group),
        item("arrange.ungroup", "Ungroup", Some(Icon::Ungroup), "Ctrl+Shift+G", Edit::Ungroup),
        item("arrange.drop_to_floor", "Drop to Floor", Some(Icon::ArrowDownToLine), "End", Edit::DropToFloor),
        Entry::Separator,
        submenu("Prefab", [
            item("prefab.save_selection", "Save Selection as Prefab…", Some(Icon::PackagePlus),  "", FileCommand::Browse(Purpose::Prefab)),
            item("prefab.open",           "Open Linked File",          Some(Icon::ExternalLink), "", FileCommand::OpenLinked),
            item("prefab.relink",         "Link to Another File…",     Some(Icon::FileSearch),   "", FileCommand::Browse(Purpose::Relink)),
            item("prefab.revert",         "Revert",                    Some(Icon::RotateCcw),    "", Edit::Prefab(PrefabEdit::Revert)),
            item("prefab.unpack",         "Unpack",                    Some(Icon::PackageOpen),  "", Edit::Prefab(PrefabEdit::Unpack)),
        ]),
        submenu("Order", [
            item("arrange.to_front", "Bring to Front", Some(Icon::BringToFront), "Ctrl+Shift+]", Edit::Reorder(Order::Front)),
            item("arrange.forward",  "Bring Forward",  None,                     "Ctrl+]",       Edit::Reorder(Order::Forward)),
            item("arrange.backward", "Send Backward",  None,                     "Ctrl+[",       Edit::Reorder(Order::Backward)),
            item("arrange.to_back",  "Send to Back",   Some(Icon::SendToBack),   "Ctrl+Shift+[", Edit::Reorder(Order::Back)),
        ]),
        submenu("Flip", [
            item("arrange.flip_x", "Flip Horizontally (X)", Some(Icon::FlipVertical2),   "Shift+X", Edit::Flip(0)),
            item("arrange.flip_y", "Flip Vertically (Y)",   Some(Icon::FlipHorizontal2), "Shift+Y", Edit::Flip(1)),
            item("arrange.flip_z", "Flip in Height (Z)",    None,                        "Shift+Z", Edit::Flip(2)),
        ]),
        submenu("Align", [
            item("arrange.align_x_min",    "Align Left (−X)",    Some(Icon::AlignStartVertical),  "", Edit::Align(0, Low)),
            item("arrange.align_x_centre", "Align Centres in X", Some(Icon::AlignCenterVertical), "", Edit::Align(0, Middle)),
            item("arrange.align_x_max",    "Align Right (+X)",   Some(Icon::AlignEndVertical),    "", Edit::Align(0, High)),
            Entry::Separator,
            item("arrange.align_y_max",    "Align Top (+Y)",     Some(Icon::AlignStartHorizontal),  "", Edit::Align(1, High)),
            item("arrange.align_y_centre", "Align Centres in Y", Some(Icon::AlignCenterHorizontal), "", Edit::Align(1, Middle)),
            item("arrange.align_y_min",    "Align Bottom (−Y)",  Some(Icon::AlignEndHorizontal),    "", Edit::Align(1, Low)),
            Entry::Separator,
            item("arrange.align_z_max",    "Align Highest (+Z)", None, "", Edit::Align(2, High)),
            item("arrange.align_z_centre", "Align Centres in Z", None, "", Edit::Align(2, Middle)),
            item("arrange.align_z_min",    "Align Lowest (−Z)",  None, "", Edit::Align(2, Low)),
        ]),
        submenu("Distribute", [
            item("arrange.distribute_x", "Distribute along X", Some(Icon::AlignHorizontalSpaceBetween), "", Edit::Distribute(0)),
            item("arrange.distribute_y", "Distribute along Y", Some(Icon::AlignVerticalSpaceBetween),   "", Edit::Distribute(1)),
            item("arrange.distribute_z", "Distribute along Z", None,                                    "", Edit::Distribute(2)),
        ]),
        submenu("Nudge", [
            nudge("arrange.nudge_left",  "Nudge Left",  "Left",  Vec2::NEG_X, Stride::Fine),
            nudge("arrange.nudge_right", "Nudge Right", "Right", Vec2::X,     Stride::Fine),
            nudge("arrange.nudge_up",    "Nudge Up",    "Up",    Vec2::Y,     Stride::Fine),
            nudge("arrange.nudge_down",  "Nudge Down",  "Down",  Vec2::NEG_Y, Stride::Fine),
            Entry::Separator,
            nudge("arrange.step_left",  "Grid Step Left",  "Shift+Left",  Vec2::NEG_X, Stride::Grid),
            nudge("arrange.step_right", "Grid Step Right", "Shift+Right", Vec2::X,     Stride::Grid),
            nudge("arrange.step_up",    "Grid Step Up",    "Shift+Up",    Vec2::Y,     Stride::Grid),
            nudge("arrange.step_down",  "Grid Step Down",  "Shift+Down",  Vec2::NEG_Y, Stride::Grid),
        ]),
    ])
}

#[rustfmt::skip]
fn mode() -> Entry {
    use ToolingCommand::{NextMode, ToggleElements};
    let tool = |name, title, icon, key, tool: &'static dyn Tool| item(name, title, Some(icon), key, ToolingCommand::Tool(tool));
    submenu("Mode", [
        item("mode.next",     "Next Mode",    None,               "Space", NextMode),
        item("mode.elements", "Edit Inside or Go Back", None,     "Tab",   ToggleElements),
        Entry::Separator,
        submenu("Tools", [
            tool("tool.select",     "Select Tool",     Icon::MousePointer2,            "Q", &tools::Select),
            tool("tool.move",       "Move Tool",       Icon::Move3d,                   "W", &Move),
            tool("tool.rotate",     "Rotate Tool",     Icon::Rotate3d,                 "E", &Rotate),
            tool("tool.scale",      "Scale Tool",      Icon::Scaling,                  "R", &Scale),
            tool("tool.box_select", "Box Select Tool", Icon::SquareDashedMousePointer, "B", &BoxSelect),
            tool("tool.ruler",      "Ruler",           Icon::Ruler,                    "M", &Ruler),
        ]),
    ])
}
