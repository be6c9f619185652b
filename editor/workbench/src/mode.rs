//! Modes. A mode decides what can be picked, which tools are offered, and what general commands mean.

use std::{any::Any, fmt};

use glam::Vec3;
use maquette_draw::Icon;
use maquette_scene::{Address, Node, Slot, Transaction, Workspace};
use maquette_ui::Ui;

use crate::{
    command::AnyCommand,
    edit::{Edit, describe},
    error::Reason,
    states::States,
    tab::Tab,
    tool::{Tool, View},
    tooling::{SNAP_TARGETS, Tooling},
    transform_target::TransformTarget,
    workbench::Workbench,
};

/// A way of editing. A mode has no state of its own, and keeps any that it needs in the tab.
pub trait Mode: Any + Sync {
    fn info(&self) -> ModeInfo;

    /// The tool that the left button uses.
    fn tool(&self, tooling: &Tooling) -> &'static dyn Tool;

    /// Whether the toolbar and the Space key offer the mode in a workspace. The menu always has
    /// every mode.
    fn is_offered_in(&self, _workspace: Workspace) -> bool {
        true
    }

    /// Whether documents of a workspace open in this mode. Modes that were registered later are
    /// asked first.
    fn is_first_in(&self, _workspace: Workspace) -> bool {
        false
    }

    /// Returns an error with the reason if the mode cannot be entered.
    fn available(&self, _tab: &Tab) -> Result<(), Reason> {
        Ok(())
    }

    /// Whether this mode should replace an earlier one that has the same name.
    fn suits(&self, _tab: &Tab) -> bool {
        false
    }

    /// Whether the Tab key enters this mode while `node` is selected, or while nothing is. Modes
    /// that were registered later are asked first.
    fn edits_inside(&self, _tab: &Tab, _node: Option<&Node>) -> bool {
        false
    }

    /// The tools that the user can choose among. It is empty if the mode has one fixed tool.
    fn tools(&self, _tab: &Tab) -> Vec<&'static dyn Tool> {
        Vec::new()
    }

    /// The only nodes that can be picked, if the mode has such a list. They are picked near their
    /// origins too, and through whatever is in front.
    fn pickable(&self, _tab: &Tab) -> Option<Vec<Slot>> {
        None
    }

    /// Whether the inspector shows the level's own light and sky while nothing is selected.
    fn shows_atmosphere(&self) -> bool {
        false
    }

    /// Whether the mode is for judging light, so that fog and gloom stay however far away the camera is.
    fn shows_true_light(&self) -> bool {
        false
    }

    /// Whether things are moved, turned and scaled by gizmos.
    fn has_gizmos(&self) -> bool {
        false
    }

    /// Whether it paints a flat map, so that it has no snapping, no axis widget and no context menu.
    fn is_flat(&self) -> bool {
        false
    }

    /// Whether any of its drags snap, so that the toolbar should offer the grid.
    fn has_snapping(&self) -> bool {
        !self.is_flat()
    }

    /// Whether things always move by the grid, so that Snap is not offered.
    fn always_snaps(&self) -> bool {
        false
    }

    /// Whether the mode shows the walkmeshes for editing, so that Frame All takes them in.
    fn edits_walkmeshes(&self) -> bool {
        false
    }

    /// Whether the tab's graph shows the document in a [pose](Self::pose), and not as it is.
    fn poses(&self) -> bool {
        false
    }

    /// Poses a copy of the document. It is called after each change to the document, and by [`Tab::pose_again`].
    fn pose(&self, _states: &States, _tx: &mut Transaction) {}

    /// Prepares the active tab, which has just changed to this mode.
    fn entered(&self, _bench: &mut Workbench) {}

    /// The command that a general one, such as Delete or Select All, is redirected to in this mode.
    fn meaning(&self, _command: &AnyCommand, _tab: &Tab) -> Option<AnyCommand> {
        None
    }

    /// The command for an arrow key to run instead of moving the selection. `offset` is the move in
    /// world space.
    fn nudge(&self, _tab: &Tab, _offset: Vec3) -> Option<AnyCommand> {
        None
    }

    /// The reason that this mode refuses an edit to the selection, or `None` to allow it.
    fn objection(&self, _tab: &Tab, _edit: &dyn Edit) -> Option<Reason> {
        None
    }

    /// What the gizmos act on.
    fn transform_target(&self, tab: &Tab) -> Option<TransformTarget> {
        TransformTarget::of(tab.graph(), tab.selection())
    }

    /// Where the selected parts of a node are in the world, if the mode selects parts.
    fn selected_points(&self, _tab: &Tab) -> Vec<Vec3> {
        Vec::new()
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Filtered
    }

    /// Whether the hierarchy shows a node as selected because the mode is working in it.
    fn works_in(&self, _tab: &Tab, _node: &Address) -> bool {
        false
    }

    /// Declares the mode's buttons on the toolbar.
    fn toolbar_ui(&self, _ui: &mut Ui, _bench: &Workbench, _tab: &Tab, _out: &mut Vec<AnyCommand>) {
    }

    /// Declares the items of the viewport's context menu.
    fn menu_ui(&self, _ui: &mut Ui, _bench: &Workbench, _tab: &Tab, _out: &mut Vec<AnyCommand>) {}

    /// The segments of text for the status bar.
    fn status(&self, view: &View) -> Vec<String> {
        vec![
            self.info().title.to_owned(),
            selection_status(view.tab),
            snap_status(view.tab),
        ]
    }
}

pub struct ModeInfo {
    /// The name of the command that enters the mode.
    pub name: &'static str,
    pub title: &'static str,
    pub menu_title: &'static str,
    pub icon: Icon,
    /// The key under which the settings note that the user has dismissed the introduction.
    pub introduction_key: &'static str,
    /// A sentence or two for a user who enters the mode for the first time.
    pub introduction: &'static str,
}

impl dyn Mode {
    pub fn is<T: Mode>(&self) -> bool {
        (self as &dyn Any).is::<T>()
    }
}

impl PartialEq for dyn Mode {
    fn eq(&self, other: &Self) -> bool {
        (self as &dyn Any).type_id() == (other as &dyn Any).type_id()
    }
}

impl fmt::Debug for dyn Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.info().title)
    }
}

/// What the status bar says of the selection.
pub fn selection_status(tab: &Tab) -> String {
    if tab.selection().is_empty() {
        "Nothing selected".to_owned()
    } else {
        describe(tab.graph(), tab.selection())
    }
}

/// What the status bar says of snapping.
pub fn snap_status(tab: &Tab) -> String {
    let (tooling, units) = (&tab.tooling, tab.units());
    match tooling.snap {
        true if tooling.snap_to.is_some() => {
            format!("Snap to {}", SNAP_TARGETS[tooling.snap_index()].1)
        }
        true => format!(
            "Snap {} {}",
            units.number(tooling.grid.metres()),
            units.symbol
        ),
        false => "No snap".to_owned(),
    }
}

/// How the inspector is laid out in a mode.
#[derive(Clone, Copy, PartialEq)]
pub enum InspectorStyle {
    Filtered,
    Unfiltered,
    /// The inspector has only the sections of its head, and none for the selection's fields.
    Own,
}
