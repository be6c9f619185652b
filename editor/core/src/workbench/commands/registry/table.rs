//! The commands themselves, menu by menu. Their names are public: add to them, and never change one.

pub mod level;
pub mod view;

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::{Boolean, Flip, Solid};
use maquette_scene::{Feature, Value, Workspace};

use super::{Action, Entry, Menu};
use crate::{
    features::{
        level::{edits::layers::LayerEdit, objects::ObjectCommand},
        props::{
            commands::PointCommand,
            previews::{
                gait::{Hand, Motion},
                holding::PreviewCommand,
            },
        },
        puzzle::{commands::LayoutCommand, preview::PlayCommand, state::LayoutTool},
        rig::{edits::RigEdit, preview::ClipCommand},
    },
    shell::macros::MacroCommand,
    workbench::{
        commands::{AnchorHost, Command, Select, Stride, ToolingCommand},
        edits::{Edit, Flat, Order, PrefabEdit, Primitive, Side},
        files::{FileCommand, Purpose, Then},
        modes::{Mode, ToolKind},
        outline::TreeView,
    },
};

pub fn menus() -> Vec<Menu> {
    vec![
        file(),
        edit(),
        add(),
        select(),
        arrange(),
        puzzle(),
        character(),
        level::level(),
        mode(),
        view::view(),
        help(),
    ]
}

#[rustfmt::skip]
fn file() -> Menu {
    use FileCommand::{Browse, Close, CycleTabs, New, Quit, Save, SaveAs, ShowTab};
    menu("File", [
        item("file.new_prop",     "New Prop",     Some(Icon::Shapes),     "Ctrl+N",       New(Workspace::Prop)),
        item("file.new_level",    "New Level",    Some(Icon::Boxes),      "Ctrl+Shift+N", New(Workspace::Level)),
        Entry::Submenu(menu("New Level From", [
            item("file.new_one_room", "One Room", Some(Icon::DoorOpen), "", FileCommand::NewFrom("one-room")),
            item("file.new_outdoor",  "Outdoor",  Some(Icon::Trees),    "", FileCommand::NewFrom("outdoor")),
        ])),
        item("file.new_puzzle",   "New Puzzle",   Some(Icon::Puzzle),     "",             New(Workspace::Puzzle)),
        item("file.new_character", "New Character", Some(Icon::PersonStanding), "",     New(Workspace::Character)),
        item("file.open",         "Open…",        Some(Icon::FolderOpen), "Ctrl+O",       Browse(Purpose::Open)),
        Entry::RecentFiles,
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
fn edit() -> Menu {
    let set = |key, on| Edit::set(key, Value::Bool(on));
    menu("Edit", [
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
        Entry::Submenu(menu("Script", [
            item("script.record", "Record Script",     Some(Icon::CircleDot), "F9",       MacroCommand::ToggleRecording),
            item("script.save",   "Save Recording…",   Some(Icon::Save),      "",         FileCommand::Browse(Purpose::Recording)),
            item("script.play",   "Play Script…",      Some(Icon::Play),      "",         FileCommand::Browse(Purpose::Macro)),
            item("script.again",  "Play Script Again", Some(Icon::Repeat),    "Shift+F9", MacroCommand::PlayAgain),
        ])),
        item("edit.settings", "Settings…", Some(Icon::Settings), "Ctrl+,", Command::AsOperator(Box::new(Command::ShowSettings(0)))),
    ])
}

#[rustfmt::skip]
fn add() -> Menu {
    let add = |name, icon, primitive: Primitive| {
        item(name, primitive.name(), Some(icon), "", Command::Add(primitive, None))
    };
    menu("Add", [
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
        Entry::Submenu(menu("Object", [
            add("add.creature",    Icon::PersonStanding, Primitive::Object("creature")),
            add("add.placeable",   Icon::Archive,        Primitive::Object("placeable")),
            add("add.door",        Icon::DoorClosed,     Primitive::Object("room_door")),
            add("add.item",        Icon::Gem,            Primitive::Object("item")),
            add("add.store",       Icon::Store,          Primitive::Object("store")),
            add("add.waypoint",    Icon::Flag,           Primitive::Object("waypoint")),
            add("add.sound",       Icon::Volume2,        Primitive::Object("sound")),
            add("add.camera",      Icon::Video,          Primitive::Object("camera")),
            add("add.point_light", Icon::Lightbulb,      Primitive::Object("point_light")),
            add("add.sun",         Icon::Sun,            Primitive::Object("sun")),
            add("add.entry_point", Icon::MapPin,         Primitive::Object("player_start")),
            Entry::Separator,
            item("add.trigger",   "Draw a Trigger",    Some(Icon::Zap),    "", Command::Object(ObjectCommand::Draw("trigger"))),
            item("add.encounter", "Draw an Encounter", Some(Icon::Swords), "", Command::Object(ObjectCommand::Draw("encounter"))),
            add("add.spawn_point", Icon::Target, Primitive::Object("spawn_point")),
        ])),
        item("add.group",    "Empty Group",  Some(Icon::Folder), "", Command::Add(Primitive::Group, None)),
        item("add.joint",    "Joint",        Some(Icon::Bone),   "", Edit::Rig(RigEdit::Add(None))),
        item("add.tile_layer", "Tile Layer", Some(Icon::Grid3x3), "", Command::Layout(LayoutCommand::AddLayer)),
        item("add.tile_set",   "Tile Set…",  Some(Icon::LayoutGrid), "", FileCommand::Browse(Purpose::TileSet)),
        item("add.instance", "Linked File…", Some(Icon::Link),   "", FileCommand::Browse(Purpose::Link)),
        item("add.reference", "Reference Image…", Some(Icon::Image), "", FileCommand::Browse(Purpose::Reference)),
    ])
}

#[rustfmt::skip]
fn select() -> Menu {
    menu("Select", [
        item("select.all",    "Select All",       None, "Ctrl+A",           Select::All),
        item("select.none",   "Select None",      None, "Esc Ctrl+Shift+A", Select::None),
        item("select.invert", "Invert Selection", None, "Ctrl+Shift+I",     Select::Invert),
        Entry::Separator,
        item("select.parent",   "Select Parent",   None, "Shift+Enter", Select::Parents),
        item("select.children", "Select Children", None, "Enter",       Select::Children),
    ])
}

#[rustfmt::skip]
fn arrange() -> Menu {
    use Side::{High, Low, Middle};
    use ToolingCommand::{NextSnapTarget, ScaleGrid, SnapTo, ToggleLocal, ToggleSnap};
    let nudge = |name, title, key, direction, stride| item(name, title, None, key, Command::Nudge(direction, stride));
    menu("Arrange", [
        item("tool.toggle_local", "Local Axes",   None, "T", ToggleLocal),
        item("snap.toggle",       "Snap",         None, "G", ToggleSnap),
        Entry::Submenu(menu("Snap To", [
            item("snap.to_grid",    "Snap to Grid",           None, "", SnapTo(None)),
            item("snap.to_vertex",  "Snap to Vertex",         None, "", SnapTo(Some(Feature::Vertex))),
            item("snap.to_edge",    "Snap to Edge",           None, "", SnapTo(Some(Feature::Edge))),
            item("snap.to_face",    "Snap to Middle of Face", None, "", SnapTo(Some(Feature::Face))),
            item("snap.to_surface", "Snap to Surface",        None, "", SnapTo(Some(Feature::Surface))),
            Entry::Separator,
            item("snap.next_target", "Next Snap Target", None, "Shift+Tab", NextSnapTarget),
        ])),
        item("snap.finer",        "Finer Grid",   None, "[", ScaleGrid(0.5)),
        item("snap.coarser",      "Coarser Grid", None, "]", ScaleGrid(2.0)),
        Entry::Separator,
        item("arrange.group",   "Group",   Some(Icon::Group),   "Ctrl+G",       Edit::Group),
        item("arrange.ungroup", "Ungroup", Some(Icon::Ungroup), "Ctrl+Shift+G", Edit::Ungroup),
        item("layer.add",       "New Layer", Some(Icon::Layers), "",            LayerEdit::Add),
        item("arrange.center_prop", "Center Prop", Some(Icon::Crosshair), "", Edit::CentreProp),
        item("arrange.scatter", "Scatter over Room", Some(Icon::Dices), "", Command::Object(ObjectCommand::Scatter)),
        item("arrange.drop_to_floor", "Drop to Floor", Some(Icon::ArrowDownToLine), "End", Edit::DropToFloor),
        Entry::Separator,
        Entry::Submenu(menu("Prefab", [
            item("prefab.save_selection", "Save Selection as Prefab…", Some(Icon::PackagePlus),  "", FileCommand::Browse(Purpose::Prefab)),
            item("prefab.open",           "Open Linked File",          Some(Icon::ExternalLink), "", FileCommand::OpenLinked),
            item("prefab.relink",         "Link to Another File…",     Some(Icon::FileSearch),   "", FileCommand::Browse(Purpose::Relink)),
            item("prefab.revert",         "Revert",                    Some(Icon::RotateCcw),    "", Edit::Prefab(PrefabEdit::Revert)),
            item("prefab.unpack",         "Unpack",                    Some(Icon::PackageOpen),  "", Edit::Prefab(PrefabEdit::Unpack)),
        ])),
        Entry::Submenu(menu("Combine", [
            item("arrange.union",     "Union",     Some(Icon::SquaresUnite),     "Ctrl+U",       Edit::Combine(Boolean::Union)),
            item("arrange.subtract",  "Subtract",  Some(Icon::SquaresSubtract),  "Ctrl+Shift+U", Edit::Combine(Boolean::Subtract)),
            item("arrange.intersect", "Intersect", Some(Icon::SquaresIntersect), "Ctrl+Alt+U",   Edit::Combine(Boolean::Intersect)),
        ])),
        Entry::Submenu(menu("Order", [
            item("arrange.to_front", "Bring to Front", Some(Icon::BringToFront), "Ctrl+Shift+]", Edit::Reorder(Order::Front)),
            item("arrange.forward",  "Bring Forward",  None,                     "Ctrl+]",       Edit::Reorder(Order::Forward)),
            item("arrange.backward", "Send Backward",  None,                     "Ctrl+[",       Edit::Reorder(Order::Backward)),
            item("arrange.to_back",  "Send to Back",   Some(Icon::SendToBack),   "Ctrl+Shift+[", Edit::Reorder(Order::Back)),
        ])),
        Entry::Submenu(menu("Flip", [
            item("arrange.flip_x", "Flip Horizontally (X)", Some(Icon::FlipVertical2),   "Shift+X", Edit::Flip(0)),
            item("arrange.flip_y", "Flip Vertically (Y)",   Some(Icon::FlipHorizontal2), "Shift+Y", Edit::Flip(1)),
            item("arrange.flip_z", "Flip in Height (Z)",    None,                        "Shift+Z", Edit::Flip(2)),
        ])),
        Entry::Submenu(menu("Align", [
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
        ])),
        Entry::Submenu(menu("Distribute", [
            item("arrange.distribute_x", "Distribute along X", Some(Icon::AlignHorizontalSpaceBetween), "", Edit::Distribute(0)),
            item("arrange.distribute_y", "Distribute along Y", Some(Icon::AlignVerticalSpaceBetween),   "", Edit::Distribute(1)),
            item("arrange.distribute_z", "Distribute along Z", None,                                    "", Edit::Distribute(2)),
        ])),
        Entry::Submenu(menu("Nudge", [
            nudge("arrange.nudge_left",  "Nudge Left",  "Left",  Vec2::NEG_X, Stride::Fine),
            nudge("arrange.nudge_right", "Nudge Right", "Right", Vec2::X,     Stride::Fine),
            nudge("arrange.nudge_up",    "Nudge Up",    "Up",    Vec2::Y,     Stride::Fine),
            nudge("arrange.nudge_down",  "Nudge Down",  "Down",  Vec2::NEG_Y, Stride::Fine),
            Entry::Separator,
            nudge("arrange.step_left",  "Grid Step Left",  "Shift+Left",  Vec2::NEG_X, Stride::Grid),
            nudge("arrange.step_right", "Grid Step Right", "Shift+Right", Vec2::X,     Stride::Grid),
            nudge("arrange.step_up",    "Grid Step Up",    "Shift+Up",    Vec2::Y,     Stride::Grid),
            nudge("arrange.step_down",  "Grid Step Down",  "Shift+Down",  Vec2::NEG_Y, Stride::Grid),
        ])),
    ])
}

#[rustfmt::skip]
fn puzzle() -> Menu {
    let play = |name, title, icon, key, command| item(name, title, Some(icon), key, Command::Play(command));
    let layout = |name, title, icon, key, command| item(name, title, icon, key, Command::Layout(command));
    let tool = |name, title, icon, key, tool| layout(name, title, Some(icon), key, LayoutCommand::Tool(tool));
    menu("Puzzle", [
        play("puzzle.toggle_play", "Play or Stop",    Icon::Play,        "F5", PlayCommand::Toggle),
        play("puzzle.undo_step",   "Undo Step",       Icon::Undo2,       "",   PlayCommand::Undo),
        play("puzzle.restart",     "Restart",         Icon::RefreshCw,   "",   PlayCommand::Restart),
        play("puzzle.play_next",   "Play Next Level", Icon::SkipForward, "",   PlayCommand::Next),
        Entry::Separator,
        play("puzzle.solve",         "Solve Level",   Icon::Lightbulb,  "Shift+F5", PlayCommand::Solve),
        play("puzzle.show_solution", "Show Solution", Icon::Footprints, "",         PlayCommand::ShowSolution),
        Entry::Separator,
        layout("puzzle.next_level",     "Next Level",     None, "PageDown", LayoutCommand::StepLevel(1)),
        layout("puzzle.previous_level", "Previous Level", None, "PageUp",   LayoutCommand::StepLevel(-1)),
        Entry::Separator,
        Entry::Submenu(menu("Layout Tools", [
            tool("layout.brush",     "Brush",        Icon::Paintbrush,          "B", LayoutTool::Brush),
            tool("layout.line",      "Draw Line",    Icon::Slash,               "L", LayoutTool::Line),
            tool("layout.rectangle", "Draw Rectangle", Icon::RectangleHorizontal, "R", LayoutTool::Rectangle),
            tool("layout.fill",      "Flood Fill",   Icon::PaintBucket,         "F", LayoutTool::Fill),
            tool("layout.erase",     "Eraser",       Icon::Eraser,              "E", LayoutTool::Erase),
            tool("layout.pick",      "Picker",       Icon::Pipette,             "I", LayoutTool::Pick),
            tool("layout.select",    "Select Cells", Icon::SquareDashed,        "M", LayoutTool::Select),
        ])),
        Entry::Submenu(menu("Cells", [
            layout("layout.flip_x", "Flip Tiles Horizontally", Some(Icon::FlipVertical2),   "X", LayoutCommand::Flip(Flip::X)),
            layout("layout.flip_y", "Flip Tiles Vertically",   Some(Icon::FlipHorizontal2), "Y", LayoutCommand::Flip(Flip::Y)),
            layout("layout.turn",   "Turn Tiles Clockwise",    Some(Icon::RotateCw),        "Z", LayoutCommand::Flip(Flip::CLOCKWISE)),
            layout("layout.lift",   "Make a Stamp",            Some(Icon::Stamp),           "",  LayoutCommand::Lift(false)),
            layout("layout.toggle_all_layers", "All Layers",   None,                        "",  LayoutCommand::ToggleAllLayers),
        ])),
    ])
}

#[rustfmt::skip]
fn character() -> Menu {
    use ToolingCommand::{MovesRest, ToggleJoints, ToggleLimits};
    let rig = |name, title, icon, key, edit| item(name, title, icon, key, Edit::Rig(edit));
    menu("Character", [
        Entry::Submenu(menu("Joint", [
            rig("character.reset_joint",  "Reset Joint",  Some(Icon::RotateCcw),       "Alt+R",   RigEdit::ResetSelected),
            rig("character.mirror",       "Mirror Joint", Some(Icon::FlipVertical2),   "Shift+M", RigEdit::Mirror),
            rig("character.remove_joint", "Remove Joint", Some(Icon::CircleMinus),     "",        RigEdit::Remove),
        ])),
        Entry::Separator,
        rig("character.reset_pose",    "Reset Pose",    Some(Icon::PersonStanding), "Alt+Shift+R", RigEdit::ResetPose),
        rig("character.set_rest_pose", "Set Rest Pose", Some(Icon::Pin),            "",            RigEdit::SetRestPose),
        rig("character.save_pose",     "Save Pose",     Some(Icon::Plus),           "",            RigEdit::SavePose),
        Entry::Separator,
        item("character.edit_pose", "Edit the Pose",      None, "Alt+P", MovesRest(false)),
        item("character.edit_rest", "Edit the Rest Pose", None, "Alt+E", MovesRest(true)),
        Entry::Separator,
        item("character.toggle_joints", "Show Joints",       None, "", ToggleJoints),
        item("character.toggle_limits", "Show Joint Limits", None, "", ToggleLimits),
        item("character.list_joints",   "List Joints",       None, "", Command::TreeView(TreeView::Joints)),
        item("character.list_parts",    "List Mesh Parts",   None, "", Command::TreeView(TreeView::Parts)),
        Entry::Separator,
        item("clip.toggle_playing", "Play or Pause Clip", Some(Icon::Play),   "F5", Command::Clip(ClipCommand::TogglePlaying)),
        item("clip.stop",           "Stop Clip",          Some(Icon::Square), "",   Command::Clip(ClipCommand::Stop)),
    ])
}

#[rustfmt::skip]
fn mode() -> Menu {
    use ToolingCommand::{Mirror, NextMode, ToggleElements};
    let tool = |name, title, icon, key, tool| item(name, title, Some(icon), key, ToolingCommand::Tool(tool));
    let points = |name, title, icon, key, command| item(name, title, icon, key, Command::Points(command));
    let preview = |name, title, command| item(name, title, None, "", Command::Preview(command));
    let hand = |name, hand: Hand| preview(name, hand.title(), PreviewCommand::Hand(hand));
    let motion = |name, motion: Motion| preview(name, motion.title(), PreviewCommand::Motion(motion));
    menu("Mode", [
        item("mode.arrange",  "Arrange Mode", Some(Icon::Move),   "",      ToolingCommand::Mode(Mode::Arrange)),
        item("mode.reshape",  "Reshape Mode", Some(Icon::Spline), "",      ToolingCommand::Mode(Mode::Reshape)),
        item("mode.attach",   "Attach Mode",  Some(Icon::Anchor), "",      ToolingCommand::Mode(Mode::Attach)),
        item("mode.layout",   "Layout Mode",  Some(Icon::LayoutGrid), "",  ToolingCommand::Mode(Mode::Layout)),
        item("mode.walkmesh", "Walkmesh Mode", Some(Icon::Footprints), "", ToolingCommand::Mode(Mode::Walkmesh)),
        item("mode.next",     "Next Mode",    None,               "Space", NextMode),
        item("mode.elements", "Edit Inside or Go Back", None,     "Tab",   ToggleElements),
        Entry::Separator,
        Entry::Submenu(menu("Tools", [
            tool("tool.select",     "Select Tool",     Icon::MousePointer2,            "Q", ToolKind::Select),
            tool("tool.move",       "Move Tool",       Icon::Move3d,                   "W", ToolKind::Move),
            tool("tool.rotate",     "Rotate Tool",     Icon::Rotate3d,                 "E", ToolKind::Rotate),
            tool("tool.scale",      "Scale Tool",      Icon::Scaling,                  "R", ToolKind::Scale),
            tool("tool.box_select", "Box Select Tool", Icon::SquareDashedMousePointer, "B", ToolKind::BoxSelect),
            tool("tool.pen",        "Pen Tool",        Icon::PenTool,                  "P", ToolKind::Pen),
            tool("tool.joint",      "Joint Tool",      Icon::Bone,                     "J", ToolKind::Joint),
            tool("tool.ruler",      "Ruler",           Icon::Ruler,                    "M", ToolKind::Ruler),
        ])),
        Entry::Submenu(menu("Points", [
            points("reshape.corner",        "Corner Points", Some(Icon::CornerRightDown), "C", PointCommand::Corner),
            points("reshape.smooth",        "Smooth Points", Some(Icon::Spline),          "S", PointCommand::Smooth),
            points("reshape.delete_points", "Delete Points", Some(Icon::CircleMinus),     "",  PointCommand::Delete),
            Entry::Separator,
            points("reshape.toggle_closed",   "Open or Close the Outline", None, "", PointCommand::ToggleClosed),
            points("reshape.convert_to_path", "Convert to Path",           None, "", PointCommand::ConvertToPath),
            Entry::Separator,
            item("reshape.mirror_off", "No Mirror",             None, "", Mirror(None)),
            item("reshape.mirror_x",   "Mirror Left and Right", None, "", Mirror(Some(0))),
            item("reshape.mirror_y",   "Mirror Top and Bottom", None, "", Mirror(Some(1))),
            points("reshape.make_symmetric", "Make Symmetric", None, "", PointCommand::MakeSymmetric),
        ])),
        Entry::Submenu(menu("Anchors", [
            item("attach.add",             "Add Anchor",              Some(Icon::Anchor), "", Command::AddAnchor(AnchorHost::Document, None)),
            item("attach.add_to_selected", "Add Anchor to Selection", None,               "", Command::AddAnchor(AnchorHost::Selected, None)),
            item("attach.hold",            "Hold a Prop…",            Some(Icon::Hand),   "", FileCommand::Browse(Purpose::Hold)),
            item("attach.detach",          "Detach",                  Some(Icon::Unlink), "", Edit::Detach),
            item("attach.toggle_markers",  "Show Other Markers",      None,               "", Command::ToggleMarkers),
        ])),
        Entry::Submenu(menu("Holding Preview", [
            preview("preview.toggle_shown", "Show Stickman Preview", PreviewCommand::ToggleShown),
            Entry::Separator,
            hand("preview.left_hand",  Hand::Left),
            hand("preview.right_hand", Hand::Right),
            Entry::Separator,
            motion("preview.front_pose", Motion::FrontPose),
            motion("preview.walk_left",  Motion::WalkLeft),
            motion("preview.walk_right", Motion::WalkRight),
            Entry::Separator,
            preview("preview.toggle_paused", "Pause or Resume Walk", PreviewCommand::TogglePaused),
            preview("preview.reset_arm",     "Reset Arm",            PreviewCommand::Reach(None)),
            preview("preview.reset_view",    "Reset Preview View",   PreviewCommand::ResetView),
        ])),
    ])
}

#[rustfmt::skip]
fn help() -> Menu {
    menu("Help", [
        item("help.palette",   "Find a Command…", Some(Icon::Search),   "Ctrl+K", Command::ShowPalette),
        item("help.shortcuts", "Shortcuts",       Some(Icon::Keyboard), "F1",     Command::ShowShortcuts),
    ])
}

fn menu(title: &'static str, entries: impl IntoIterator<Item = Entry>) -> Menu {
    Menu {
        title,
        entries: entries.into_iter().collect(),
    }
}

/// `keys` has spaces between its alternatives.
fn item(
    name: &'static str,
    title: &'static str,
    icon: Option<Icon>,
    keys: &str,
    command: impl Into<Command>,
) -> Entry {
    let keys = Vec::from_iter(
        keys.split_whitespace()
            .map(|key| key.parse().expect("the default keys are valid")),
    );
    Entry::Action(Box::new(Action {
        name,
        title,
        command: command.into(),
        icon,
        keys,
    }))
}
