//! What characters add to the menus and to scripts.

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
    tool::ToolInfo,
};

use crate::{
    commands::{
        EditRestPose, ListInHierarchy, SetParent, ToggleCharacterEditor, ToggleJoints,
        ToggleKeepMotion, ToggleLimits,
    },
    edits::{
        AddJoint, MirrorJoints, RemoveJoints,
        poses::{ResetJoints, ResetPose, SavePose, SetRestPose},
    },
    preview::commands::{ChooseClip, SeekClip, StopClip, TakeNamedPose, ToggleClip},
    tools::PlaceJoints,
};

pub fn register(registry: &mut Registry) {
    registry.tool(ToolInfo {
        name: "tool.joint",
        title: "Joint Tool",
        icon: Icon::Bone,
        keys: "J",
        tool: &PlaceJoints,
    });
    registry.command::<ToggleCharacterEditor>(Place::Before("Panels"));
    registry.command::<AddJoint>(Place::After("add.group"));
    registry.scope_menu("Character", |tab| {
        tab.is_some_and(|tab| tab.tooling.is_character() || tab.node_index().has_joints())
    });
    registry.insert(
        Place::Before("Mode"),
        [Entry::submenu(
            "Character",
            [
                Entry::submenu(
                    "Joint",
                    [
                        Entry::of::<ResetJoints>(),
                        Entry::of::<MirrorJoints>(),
                        Entry::of::<RemoveJoints>(),
                    ],
                ),
                Entry::Separator,
                Entry::of::<ResetPose>(),
                Entry::of::<SetRestPose>(),
                Entry::of::<SavePose>(),
                Entry::Separator,
                Entry::of::<EditRestPose>(),
                Entry::of::<ToggleKeepMotion>(),
                Entry::Separator,
                Entry::of::<ToggleJoints>(),
                Entry::of::<ToggleLimits>(),
                Entry::of::<ListInHierarchy>(),
                Entry::Separator,
                Entry::of::<ToggleClip>(),
                Entry::of::<StopClip>(),
            ],
        )],
    );
    registry.script_command::<TakeNamedPose>();
    registry.script_command::<SetParent>();
    registry.script_command::<ChooseClip>();
    registry.script_command::<SeekClip>();
}
