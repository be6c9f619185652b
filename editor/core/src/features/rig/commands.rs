//! Entering and leaving the Character workspace, and when its commands can be run.

use maquette_scene::{Address, Workspace};

use super::edits::RigEdit;
use crate::workbench::{
    Workbench,
    commands::{
        Reason, ViewCommand, availability::selected, require, tooling::enter_mode,
        view::run_view_command,
    },
    edits::PrefabEdit,
    modes::Mode,
    tab::Tab,
};

const NO_RIG: Reason = "There are no joints here";

/// Where View > Character Editor leads: to this tab if it has a rig, or else to an open character.
pub fn character_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    let is_character = |tab: &&Tab| tab.document().workspace() == Workspace::Character;
    let here = bench.tab().filter(|tab| {
        tab.node_index().has_joints() || tab.tooling.is_character() || is_character(tab)
    });
    here.or(bench.tabs.iter().rfind(is_character))
        .ok_or("There are no joints here (Add > Joint makes one), and no character is open")
}

pub fn toggle_character_editor(bench: &mut Workbench) -> Result<(), Reason> {
    let id = character_tab(bench)?.id;
    let enters = bench.active != Some(id) || !character_tab(bench)?.tooling.is_character();
    bench.activate(Some(id));
    enter_mode(bench, Mode::Arrange)?;
    let tab = bench.active_tab()?;
    let own = Some(tab.document().workspace()).filter(|&own| own != Workspace::Character);
    tab.show_as(if enters {
        Workspace::Character
    } else {
        own.unwrap_or(Workspace::Level)
    });
    // In a level, the rig may be small and far away.
    if enters && own.is_some() && !tab.selection().is_empty() {
        run_view_command(bench, ViewCommand::FrameSelection);
    }
    Ok(())
}

impl RigEdit {
    pub fn available(&self, tab: &Tab) -> Result<(), Reason> {
        let are_joints = || {
            !tab.selection().is_empty() && selected(tab).all(|placed| placed.node.joint().is_some())
        };
        match self {
            Self::Add(_) => Ok(()),
            Self::ResetSelected => require(are_joints(), "Select a joint"),
            Self::Remove | Self::Mirror => {
                require(are_joints(), "Select a joint")?;
                require(
                    tab.selection()
                        .iter()
                        .all(|address| address.own().is_some()),
                    "Open the linked file, or unpack it, to change its skeleton",
                )
            }
            _ => require(tab.node_index().has_joints(), NO_RIG),
        }
    }
}

impl PrefabEdit {
    pub fn available(&self, tab: &Tab) -> Result<(), Reason> {
        let mut instances = tab
            .selection()
            .iter()
            .filter_map(|address| tab.document().instance_around(address));
        match self {
            Self::Revert => require(
                instances.any(|instance| instance.overridden().next().is_some()),
                "Select an instance that has been edited here",
            ),
            Self::Unpack => {
                let has_file = |address: &Address| {
                    tab.document()
                        .file_of(&address.outermost().into())
                        .is_some()
                };
                require(tab.selection().iter().any(has_file), "Select an instance")
            }
            _ => Ok(()),
        }
    }
}
