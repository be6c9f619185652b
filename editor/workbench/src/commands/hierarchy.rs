//! What the hierarchy and the inspector show, and renaming in place.

use maquette_draw::Icon;
use maquette_scene::{Address, Concealed, Value, Workspace};
use maquette_ui::Ui;
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command, Recording},
    commands::steps::edit_nodes,
    edits::fields::SetField,
    error::{CommandResult, NO_SELECTION, Reason, require},
    menus::{Action, NamedCommand},
    modal::{Ending, Modal},
    node_index::is_anchor,
    tooling::Grouping,
    widgets::modal::ask_for_name,
    workbench::Workbench,
};

const IN_LEVEL: Reason = "This is done in a level";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupBy(pub Grouping);

impl NamedCommand for GroupBy {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.by_folder", "Hierarchy by Folder", Self(Grouping::Folder)).icon(Icon::Folder),
            Action::new("view.by_room", "Hierarchy by Room", Self(Grouping::Room)).icon(Icon::DoorOpen),
            Action::new("view.by_type", "Hierarchy by Type", Self(Grouping::Type)).icon(Icon::Shapes),
            Action::new("view.by_layer", "Hierarchy by Layer", Self(Grouping::Layer)).icon(Icon::Layers),
        ]
    }
}

impl Command for GroupBy {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(tab.tooling.workspace == Workspace::Level, IN_LEVEL)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.grouping == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.grouping = self.0;
        Ok(())
    }
}

/// Hides these types of node, and shows all others.
#[derive(Clone, Debug, PartialEq)]
pub struct Conceal(pub Concealed);

impl Command for Conceal {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.conceal(self.0.clone());
        Ok(())
    }
}

/// Toggles whether clicks can select nodes whose type is hidden.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePickHidden;

impl NamedCommand for TogglePickHidden {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.pick_hidden", "Pick Hidden", Self)]
    }
}

impl Command for TogglePickHidden {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(tab.tooling.workspace == Workspace::Level, IN_LEVEL)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.graph().concealed().can_be_picked)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let mut concealed = tab.graph().concealed().clone();
        concealed.can_be_picked ^= true;
        tab.conceal(concealed);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FilterHierarchy(pub String);

impl Command for FilterHierarchy {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.outline.set_filter(self.0.clone());
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Unfolds a node's branch of the hierarchy, or with `false` folds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Expand(pub Address, pub bool);

impl Command for Expand {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.outline.set_expanded(&self.0, self.1);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowQuaternions(pub bool);

impl NamedCommand for ShowQuaternions {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.euler_angles", "Euler Angles", Self(false)),
            Action::new("view.quaternions", "Quaternion", Self(true)),
        ]
    }
}

impl Command for ShowQuaternions {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.shows_quaternions == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.shows_quaternions = self.0;
        Ok(())
    }
}

/// Starts renaming the node that was selected last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeginRename;

impl NamedCommand for BeginRename {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.rename", "Rename", Self)
                .icon(Icon::Pencil)
                .keys("F2"),
        ]
    }
}

impl Command for BeginRename {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let anchor = tab.selected().last().filter(|placed| is_anchor(placed));
        match anchor.map(|placed| RenameAnchor {
            anchor: placed.address.clone(),
            name: placed.node.name.clone(),
        }) {
            Some(dialog) => bench.show_modal(dialog),
            None => tab.begin_rename(),
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EndRename;

impl Command for EndRename {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.outline.renaming = None;
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// The dialog that renames an anchor. Its name is an id with rules of its own, which the dialog
/// explains.
struct RenameAnchor {
    anchor: Address,
    name: String,
}

impl Modal for RenameAnchor {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let words = [
            "Rename Anchor",
            "Anchor name",
            "Rename",
            "It is saved in lower case, with _ between words.",
        ];
        Some(match ask_for_name(ui, words, &mut self.name)? {
            true => Ending::With(edit_nodes(
                &self.anchor,
                SetField::new("name", Value::Text(self.name.clone())),
            )),
            false => Ending::Dismissed,
        })
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}
