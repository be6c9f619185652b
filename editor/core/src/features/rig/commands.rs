//! Entering and leaving the Character workspace, and when its commands can be run.

use maquette_scene::{Address, Workspace};

use super::edits::RigEdit;
use crate::workbench::{
    Workbench,
    commands::{Reason, ViewCommand, availability::selected, require},
    edits::PrefabEdit,
    modes::Mode,
    outline::TreeView,
    tab::Tab,
};

const NO_RIG: Reason = "There are no joints here";

impl Workbench {
    /// Where View > Character Editor leads: to this tab if it has a rig, or else to an open character.
    pub fn character_tab(&self) -> Result<&Tab, Reason> {
        let is_character = |tab: &&Tab| tab.document().workspace() == Workspace::Character;
        let here = self.tab().filter(|tab| {
            tab.node_index().has_joints() || tab.tooling.is_character() || is_character(tab)
        });
        here.or(self.tabs.iter().rfind(is_character))
            .ok_or("There are no joints here (Add > Joint makes one), and no character is open")
    }

    pub fn toggle_character_editor(&mut self) -> Result<(), Reason> {
        let id = self.character_tab()?.id;
        let enters = self.active != Some(id) || !self.character_tab()?.tooling.is_character();
        self.activate(Some(id));
        self.enter(Mode::Arrange)?;
        let tab = self.active_tab()?;
        let own = Some(tab.document().workspace()).filter(|&own| own != Workspace::Character);
        tab.show_as(if enters {
            Workspace::Character
        } else {
            own.unwrap_or(Workspace::Level)
        });
        // In a level, the rig may be small and far away.
        if enters && own.is_some() && !tab.selection().is_empty() {
            self.run_view_command(ViewCommand::FrameSelection);
        }
        Ok(())
    }
}

impl Tab {
    /// Takes a workspace's panels and tools. The document stays what it is.
    pub fn show_as(&mut self, workspace: Workspace) {
        self.stop_preview();
        self.tooling = self.tooling.moved_to(workspace);
        self.outline.set_view(if workspace == Workspace::Character {
            TreeView::Joints
        } else {
            TreeView::All
        });
    }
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
