//! The moments at which a feature can take part in the workbench's own work.
//!
//! A hook is a value with no state of its own. Every method does nothing unless it is overridden.

use std::path::{Path, PathBuf};

use glam::Vec2;
use maquette_draw::ViewId;
use maquette_scene::{Address, EditError, Feature, Graph, Selection, Slot, Snap, Transaction};
use maquette_ui::{Event, Key, Modifiers, Routed};

use crate::{
    command::AnyCommand,
    edit::Edit,
    error::Reason,
    modal::Modal,
    settings::Settings,
    states::States,
    tab::Tab,
    tab_file::TabId,
    tool::{Gesture, Tool, View},
    tooling::Tooling,
    tools::handle::{Handle, HandleId},
    viewport::painter::Painter,
    workbench::Workbench,
};

/// Keeps a feature's state for a tab in step with that tab.
pub trait TabHook: Sync {
    /// The tab has just been made.
    fn opened(&self, _tab: &mut Tab) {}

    /// The tab has been read from a file, in any format. It is called on the worker that read it.
    fn read(&self, _tab: &mut Tab, _path: &Path) {}

    /// The document has been read again, as a step. `fresh` is the tab that read it.
    fn reloaded(&self, _tab: &mut Tab, _fresh: &mut Tab) {}

    fn selection_changed(&self, _tab: &mut Tab) {}

    fn workspace_changed(&self, _tab: &mut Tab) {}

    fn mode_changed(&self, _tab: &mut Tab) {}

    /// The user has chosen a tool, which may be the one that they had.
    fn tool_chosen(&self, _tab: &mut Tab) {}

    /// The graph and the checks have caught up with a change to the document.
    fn document_changed(&self, _tab: &mut Tab) {}

    /// A step is about to open with this edit.
    fn step_opening(&self, _tab: &mut Tab, _edit: &dyn Edit, _targets: &Selection) {}

    /// An edit has been made in the open step.
    fn edited(&self, _tab: &mut Tab, _edit: &dyn Edit) {}

    fn step_committed(&self, _tab: &mut Tab) {}

    fn step_rolled_back(&self, _tab: &mut Tab) {}

    /// Steps have been undone or redone.
    fn history_moved(&self, _tab: &mut Tab) {}

    /// These nodes are about to go to the clipboard. The hook may add to them.
    fn copying(&self, _tab: &mut Tab, _nodes: &mut Selection, _is_cut: bool) {}
}

/// Takes part in every edit, inside that edit's transaction.
pub trait EditHook: Sync {
    /// Why an edit must not be made to these nodes, if it must not.
    fn objection(&self, _tab: &Tab, _edit: &dyn Edit, _targets: &Selection) -> Option<Reason> {
        None
    }

    /// Why a node's field cannot be edited, if it cannot.
    fn objection_to_field(&self, _tab: &Tab, _node: &Address, _key: &str) -> Option<Reason> {
        None
    }

    /// Makes the edit by calling [`Editing::apply`] once, and does whatever must go with it.
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        editing.apply(tx)
    }
}

/// The nodes to select after an edit, if the selection is to change.
pub type Edited = Result<Option<Selection>, EditError>;

/// An edit on its way through the hooks.
#[derive(Clone, Copy)]
pub struct Editing<'a> {
    pub edit: &'a dyn Edit,
    pub targets: &'a Selection,
    /// While a drag revises its edit, this still shows the previous revision.
    pub graph: &'a Graph,
    pub tooling: &'a Tooling,
    /// The tab's states.
    pub states: &'a States,
    /// The hooks that have yet to see the edit.
    pub(crate) hooks: &'a [&'static dyn EditHook],
}

impl Editing<'_> {
    /// Passes the edit to the next hook or, after the last one, makes it.
    pub fn apply(self, tx: &mut Transaction) -> Edited {
        match self.hooks.split_first() {
            Some((hook, hooks)) => hook.around(tx, Editing { hooks, ..self }),
            None => {
                let selected = self.edit.apply(tx, self.graph, self.targets)?;
                Ok(selected.map(|ids| ids.into_iter().map(Address::from).collect()))
            }
        }
    }

    /// Like [`apply`](Self::apply), with other targets.
    pub fn apply_to(self, tx: &mut Transaction, targets: &Selection) -> Edited {
        Editing { targets, ..self }.apply(tx)
    }
}

/// Adds to what a viewport shows and does, whichever tool is in use.
pub trait ViewportHook: Sync {
    /// A tool to use in place of the mode's own.
    fn tool(&self, _tab: &Tab) -> Option<&'static dyn Tool> {
        None
    }

    /// Adds handles, which lie under the tool's.
    fn handles(&self, _view: &View, _out: &mut Vec<Handle>) {}

    /// Starts a drag, if the handle is one of this hook's.
    fn grab(&self, _view: &View, _handle: HandleId) -> Option<Box<dyn Gesture>> {
        None
    }

    /// Draws under what the tool draws.
    fn paint_under(&self, _view: &View, _painter: &mut Painter) {}

    /// Draws over what the tool draws, and under the handles.
    fn paint_over(&self, _view: &View, _painter: &mut Painter) {}

    /// Something of its own under a pixel that a drag can snap to, ahead of the scene's meshes.
    fn snap(&self, _view: &View, _pixel: Vec2, _feature: Feature) -> Option<Snap> {
        None
    }

    /// The part of the document that is being worked on, if the user sees one part at a time.
    fn focus(&self, _tab: &Tab) -> Option<Slot> {
        None
    }
}

/// Follows the editor as a whole.
pub trait AppHook: Sync {
    /// Sees every event, after the widgets and before the viewport.
    fn handle(&self, _bench: &mut Workbench, _input: &mut Input, _out: &mut Vec<AnyCommand>) {}

    /// A command is about to run. Returns whether the hook has dealt with it, so that it must not.
    fn intercept(&self, _bench: &mut Workbench, _command: &AnyCommand) -> bool {
        false
    }

    /// A command that the user asked for has succeeded.
    fn command_run(&self, _bench: &mut Workbench, _command: &AnyCommand) {}

    /// Whether the user is in the middle of a drag that this hook follows.
    fn is_busy(&self, _bench: &Workbench) -> bool {
        false
    }

    /// Any such drag must be abandoned.
    fn interrupt(&self, _bench: &mut Workbench) {}

    /// The commands that an event caused have been run.
    fn handled(&self, _bench: &mut Workbench) {}

    /// The panels are about to be declared.
    fn before_panels(&self, _bench: &mut Workbench) {}

    /// The viewport is about to be painted.
    fn before_painting(&self, _bench: &mut Workbench) {}

    /// The user is going on to something else, so anything half made should be finished.
    fn finish_input(&self, _bench: &mut Workbench) {}

    /// The editor has its settings, and has yet to open anything.
    fn started(&self, _bench: &mut Workbench) {}

    /// A dialog to show in place of saving. Its answer runs `save` if the tab is to be saved after all.
    fn question_before_saving(&self, _tab: &Tab, _save: &AnyCommand) -> Option<Box<dyn Modal>> {
        None
    }

    /// A tab is about to be saved under a name that the user has just chosen.
    fn saving_as(&self, _bench: &mut Workbench, _tab: TabId, _path: &Path) {}

    /// The files that it wants to hear of, besides those of the open documents.
    fn watched_files(&self, _bench: &Workbench) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Files may have come, gone or changed, so any list of them is out of date.
    fn files_may_have_changed(&self, _bench: &mut Workbench) {}

    /// Another program has changed these watched files.
    fn files_changed(&self, _bench: &mut Workbench, _files: &[PathBuf]) {}

    fn settings_changed(&self, _bench: &mut Workbench, _old: &Settings) {}
}

/// An event, as the hooks see it.
pub struct Input<'a> {
    pub event: &'a Event,
    /// What the widgets made of it.
    pub routed: Routed,
    pub modifiers: Modifiers,
    /// A hook sets this to keep a key from the keymap.
    pub is_claimed: bool,
    /// A hook sets this if it has changed something that the panels show.
    pub needs_build: bool,
}

impl Input<'_> {
    /// Claims the event for a game, if it is a key that the editor can spare. A game takes even the
    /// keys that it has no use for, so that they edit nothing.
    pub fn claim_game_key(&mut self) -> bool {
        let is_spare = |key| {
            !matches!(
                key,
                Key::Function(_) | Key::Escape | Key::PageUp | Key::PageDown | Key::Char('-' | '=')
            )
        };
        self.is_claimed = self.routed != Routed::Used
            && !self.modifiers.ctrl
            && !self.modifiers.alt
            && matches!(*self.event, Event::KeyPressed { key, .. } if is_spare(key));
        self.is_claimed
    }

    /// The event as one canvas should see it. The pointer being elsewhere counts as its leaving.
    pub fn event_for(&self, canvas: ViewId) -> Option<&Event> {
        match self.event {
            Event::KeyReleased { .. }
            | Event::ModifiersChanged(_)
            | Event::FocusChanged(_)
            | Event::PointerLeft
            | Event::Woken => Some(self.event),
            _ if self.routed == Routed::Canvas(canvas) => Some(self.event),
            Event::PointerMoved(_) => Some(&Event::PointerLeft),
            _ => None,
        }
    }
}

/// Why an edit must not be made to these nodes, if any hook says that it must not.
pub fn objection_to_edit(tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
    let mut hooks = tab.registry.all::<&dyn EditHook>().iter();
    hooks.find_map(|hook| hook.objection(tab, edit, targets))
}

/// Why a node's field cannot be edited, if any hook says that it cannot.
pub fn objection_to_field(tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
    let mut hooks = tab.registry.all::<&dyn EditHook>().iter();
    hooks.find_map(|hook| hook.objection_to_field(tab, node, key))
}
