//! What characters add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    commands::{
        Command, NO_DOCUMENT, ToolingCommand,
        scripted::{Scripted, parse},
    },
    menus::{Entry, Place, item, submenu},
    outline::TreeView,
    registry::Registry,
};

use crate::{
    commands::ToggleCharacterEditor,
    edits::RigEdit,
    preview::{ClipCommand, Pose, playlist_of, poses_of},
    tools::PlaceJoints,
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    registry.tool("tool.joint", "Joint Tool", Icon::Bone, "J", &PlaceJoints);
    registry.command::<ToggleCharacterEditor>();
    registry.insert(Place::After("add.group"), [
        item("add.joint",    "Joint",        Some(Icon::Bone),   "", RigEdit::Add(None)),
    ]);
    use ToolingCommand::{MovesRest, ToggleJoints, ToggleLimits};
    let rig = |name, title, icon, key, edit: RigEdit| item(name, title, icon, key, edit);
    registry.insert(Place::Before("Mode"), [submenu("Character", [
        submenu("Joint", [
            rig("character.reset_joint",  "Reset Joint",  Some(Icon::RotateCcw),       "Alt+R",   RigEdit::ResetSelected),
            rig("character.mirror",       "Mirror Joint", Some(Icon::FlipVertical2),   "Shift+M", RigEdit::Mirror),
            rig("character.remove_joint", "Remove Joint", Some(Icon::CircleMinus),     "",        RigEdit::Remove),
        ]),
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
        item("clip.toggle_playing", "Play or Pause Clip", Some(Icon::Play),   "F5", ClipCommand::TogglePlaying),
        item("clip.stop",           "Stop Clip",          Some(Icon::Square), "",   ClipCommand::Stop),
    ])]);
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[
    Scripted {
        name: "character.take_pose",
        example: r#""Wave""#,
        summary: "Takes a named pose of the document or of the selected instance.",
        make: |bench, name| {
            let (tab, name) = (bench.tab().ok_or(NO_DOCUMENT)?, parse::<String>(name)?);
            let Pose { holder, clip, .. } = poses_of(tab)
                .into_iter()
                .find(|pose| pose.clip.name == name)
                .ok_or(format!("there is no pose “{name}”"))?;
            Ok(RigEdit::TakePose(holder, clip).into())
        },
    },
    Scripted {
        name: "clip.choose",
        example: r#""Walk""#,
        summary: "Plays the clips of this name.",
        make: |bench, name| {
            let (tab, name) = (bench.tab().ok_or(NO_DOCUMENT)?, parse::<String>(name)?);
            playlist_of(tab)
                .iter()
                .find(|(known, _)| *known == name)
                .ok_or(format!("there is no clip “{name}”"))?;
            Ok(Command::from(ClipCommand::Choose(name)))
        },
    },
    Scripted {
        name: "clip.seek",
        example: "0.5",
        summary: "Pauses the clip at a share of its length.",
        make: |_, share| {
            Ok(Command::from(ClipCommand::Seek(
                Some(parse(share)?)
                    .filter(|share| (0.0..=1.0).contains(share))
                    .ok_or("it must be from 0 to 1")?,
            )))
        },
    },
];
