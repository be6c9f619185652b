//! What props add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_geom::Boolean;
use maquette_workbench::{
    commands::{
        Command, ToolingCommand,
        scripted::{Scripted, chosen},
    },
    files::{FileCommand, Purpose},
    menus::{Entry, Place, item, submenu},
    registry::Registry,
};

use crate::{
    commands::{AddAnchor, AnchorHost, PointCommand},
    edits::PropEdit,
    previews::{
        gait::{Hand, Motion},
        holding::PreviewCommand,
    },
    tools::pen::Pen,
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    use ToolingCommand::Mirror;
    let points = |name, title, icon, key, command: PointCommand| item(name, title, icon, key, command);
    let preview = |name, title, command: PreviewCommand| item(name, title, None, "", command);
    let hand = |name, hand: Hand| preview(name, hand.title(), PreviewCommand::Hand(hand));
    let motion = |name, motion: Motion| preview(name, motion.title(), PreviewCommand::Motion(motion));
    registry.tool("tool.pen", "Pen Tool", Icon::PenTool, "P", &Pen);
    registry.insert(Place::Before("arrange.drop_to_floor"), [
        item("arrange.center_prop", "Center Prop", Some(Icon::Crosshair), "", PropEdit::CentreProp),
    ]);
    registry.insert(Place::After("Prefab"), [
        submenu("Combine", [
            item("arrange.union",     "Union",     Some(Icon::SquaresUnite),     "Ctrl+U",       PropEdit::Combine(Boolean::Union)),
            item("arrange.subtract",  "Subtract",  Some(Icon::SquaresSubtract),  "Ctrl+Shift+U", PropEdit::Combine(Boolean::Subtract)),
            item("arrange.intersect", "Intersect", Some(Icon::SquaresIntersect), "Ctrl+Alt+U",   PropEdit::Combine(Boolean::Intersect)),
        ]),
    ]);
    registry.insert(Place::EndOf("Mode"), [
        submenu("Points", [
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
        ]),
        submenu("Anchors", [
            item("attach.add",             "Add Anchor",              Some(Icon::Anchor), "", AddAnchor(AnchorHost::Document, None)),
            item("attach.add_to_selected", "Add Anchor to Selection", None,               "", AddAnchor(AnchorHost::Selected, None)),
            item("attach.hold",            "Hold a Prop…",            Some(Icon::Hand),   "", FileCommand::Browse(Purpose::Hold)),
            item("attach.detach",          "Detach",                  Some(Icon::Unlink), "", PropEdit::Detach),
            item("attach.toggle_markers",  "Show Other Markers",      None,               "", Command::ToggleMarkers),
        ]),
        submenu("Holding Preview", [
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
        ]),
    ]);
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[Scripted {
    name: "attach.hold_path",
    example: r#""sample:hammer""#,
    summary: "Has the selected socket hold a file by its grip.",
    make: |_, path| chosen(Purpose::Hold, path),
}];
