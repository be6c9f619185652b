//! Entering and leaving the Character workspace, and that workspace's switches.

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::{camera::FrameSelection, modes::enter_mode},
    edits::structure::Hang,
    error::{CommandError, CommandResult, IN_CHARACTER, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    modes::arrange::ArrangeMode,
    outline::TreeView,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::state::RigState;

/// Enters the Character workspace, or goes back to the document's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleCharacterEditor;

impl NamedCommand for ToggleCharacterEditor {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.character_editor", "Character Editor", Self)
                .icon(Icon::Bone)
                .keys("Shift+C"),
        ]
    }
}

impl Command for ToggleCharacterEditor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().and(character_tab(bench)).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.is_character())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let id = character_tab(bench)?.id;
        let enters = bench.active != Some(id) || !character_tab(bench)?.tooling.is_character();
        bench.activate(Some(id));
        enter_mode(bench, &ArrangeMode)?;
        let tab = bench.active_tab()?;
        let own = Some(tab.document().workspace()).filter(|&own| own != Workspace::Character);
        tab.show_as(if enters {
            Workspace::Character
        } else {
            own.unwrap_or(Workspace::Level)
        });
        // In a level, the rig may be small and far away.
        if enters && own.is_some() && !tab.selection().is_empty() {
            FrameSelection.run(bench)?;
        }
        Ok(())
    }
}

/// Chooses whether moving a joint moves its rest pose, or poses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditRestPose(pub bool);

impl NamedCommand for EditRestPose {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("character.edit_pose", "Edit the Pose", Self(false)).keys("Alt+P"),
            Action::new("character.edit_rest", "Edit the Rest Pose", Self(true)).keys("Alt+E"),
        ]
    }
}

impl Command for EditRestPose {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_character_editor(bench)?;
        require(
            !bench.require_tab()?.tooling.mode.poses(),
            "Rest poses are edited in Arrange mode",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<RigState>().moves_rest == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<RigState>().moves_rest = self.0;
        Ok(())
    }
}

/// Chooses whether a joint that gets another parent or rest pose stays where it was in every clip, or takes its
/// keys along.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleKeepMotion;

impl NamedCommand for ToggleKeepMotion {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "character.toggle_keep_motion",
            "Keep Motion",
            Self,
        )]
    }
}

impl Command for ToggleKeepMotion {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<RigState>().keeps_motion)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<RigState>().keeps_motion ^= true;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleJoints;

impl NamedCommand for ToggleJoints {
    fn actions() -> Vec<Action> {
        vec![Action::new("character.toggle_joints", "Show Joints", Self)]
    }
}

impl Command for ToggleJoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_character_editor(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<RigState>().show_joints)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<RigState>().show_joints ^= true;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleLimits;

impl NamedCommand for ToggleLimits {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "character.toggle_limits",
            "Show Joint Limits",
            Self,
        )]
    }
}

impl Command for ToggleLimits {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_character_editor(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<RigState>().show_limits)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<RigState>().show_limits ^= true;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListInHierarchy(pub TreeView);

impl NamedCommand for ListInHierarchy {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "character.list_joints",
                "List Joints",
                Self(TreeView::Joints),
            ),
            Action::new(
                "character.list_parts",
                "List Mesh Parts",
                Self(TreeView::Parts),
            ),
        ]
    }
}

impl Command for ListInHierarchy {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_character_editor(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.outline.view() == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.outline.set_view(self.0);
        Ok(())
    }
}

fn in_character_editor(bench: &Workbench) -> Result<(), Reason> {
    require(bench.require_tab()?.tooling.is_character(), IN_CHARACTER)
}

/// Where View > Character Editor leads: to this tab if it has a rig, or else to an open character.
pub fn character_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    let is_character = |tab: &&Tab| tab.document().workspace() == Workspace::Character;
    let here = bench.tab().filter(|tab| {
        tab.node_index().has_joints() || tab.tooling.is_character() || is_character(tab)
    });
    here.or(bench.tabs.iter().rfind(is_character))
        .ok_or("There are no joints here (Add > Joint makes one), and no character is open")
}

/// Hangs the selection from the first node that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetParent(pub String);

impl NamedCommand for SetParent {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "character.set_parent",
        example: r#""Chest""#,
        summary: "Hangs the selection from the node of this name, and leaves it where it is.",
    });
}

impl Command for SetParent {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let graph = bench.require_tab()?.graph();
        let parent = graph
            .iter()
            .find(|(_, placed)| placed.node.name == self.0)
            .map(|(_, placed)| placed.address.clone());
        bench.try_run(Hang(parent.ok_or_else(|| {
            CommandError::Refused(format!("nothing is called “{}”", self.0))
        })?))
    }
}
