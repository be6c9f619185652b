//! The moments at which a feature can take part in the workbench's own work.
//!
//! A hook is a value with no state of its own. Every method does nothing unless it is overridden.

use std::path::{Path, PathBuf};

use glam::{Quat, Vec2, Vec3};
use maquette_draw::ViewId;
use maquette_scene::{
    Address, ChangeSet, Changes, Document, EditError, Feature, Graph, Selection, Slot, Snap,
    Transaction,
};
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
    /// Called when the tab has just been created.
    fn opened(&self, _tab: &mut Tab) {}

    /// Called when the tab has been read from a file of any format, on the worker that read it.
    fn read(&self, _tab: &mut Tab, _path: &Path) {}

    /// Called when the document has been reloaded, as an undo step. `fresh` is the tab that read
    /// the file.
    fn reloaded(&self, _tab: &mut Tab, _fresh: &mut Tab) {}

    fn selection_changed(&self, _tab: &mut Tab) {}

    fn workspace_changed(&self, _tab: &mut Tab) {}

    fn mode_changed(&self, _tab: &mut Tab) {}

    /// Called when the user chooses a tool, even the one that was already active.
    fn tool_chosen(&self, _tab: &mut Tab) {}

    /// Called after a change to the document, with what may differ, before anything derived follows it.
    fn document_changing(&self, _tab: &mut Tab, _changes: &Changes) {}

    /// Called after a change to the document, once the graph and the checks are up to date.
    fn document_changed(&self, _tab: &mut Tab) {}

    /// Called before an undo step opens with this edit.
    fn step_opening(&self, _tab: &mut Tab, _edit: &dyn Edit, _targets: &Selection) {}

    /// Called after an edit is made in the open step.
    fn edited(&self, _tab: &mut Tab, _edit: &dyn Edit) {}

    fn step_committed(&self, _tab: &mut Tab) {}

    fn step_rolled_back(&self, _tab: &mut Tab) {}

    /// Called after steps are undone or redone.
    fn history_moved(&self, _tab: &mut Tab) {}

    /// Called after changes from another copy of the document. Most hooks need do only what they do after an undo.
    fn changed_elsewhere(&self, tab: &mut Tab, _changes: &ChangeSet) {
        self.history_moved(tab);
    }

    /// Called before these nodes go to the clipboard. The hook may add to them.
    fn copying(&self, _tab: &mut Tab, _nodes: &mut Selection, _is_cut: bool) {}
}

/// Takes part in every edit, inside that edit's transaction.
pub trait EditHook: Sync {
    /// The reason to refuse an edit to these nodes, or `None` to allow it.
    fn objection(&self, _tab: &Tab, _edit: &dyn Edit, _targets: &Selection) -> Option<Reason> {
        None
    }

    /// The reason that a node's field cannot be edited, or `None` if it can.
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
    /// The tab's graph. While a drag revises its edit, this still shows the previous revision.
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

    /// The hidden nodes that this hook draws under a pixel, and where the pixel's ray meets each.
    /// A click can select them as if they were shown.
    fn pick(&self, _view: &View, _pixel: Vec2) -> Vec<(Slot, Vec3)> {
        Vec::new()
    }

    /// The axes of the plane that a node slides in when it is dragged itself, and the one of them
    /// that is the plane's normal. With `None` it slides over the floor.
    fn slide_plane(&self, _view: &View, _node: &Address) -> Option<(Quat, usize)> {
        None
    }

    /// Finds a snap target of the hook's own under a pixel. It takes priority over the scene's
    /// meshes.
    fn snap(&self, _view: &View, _pixel: Vec2, _feature: Feature) -> Option<Snap> {
        None
    }

    /// The part of the document that is being worked on, if the user sees one part at a time.
    fn focus(&self, _tab: &Tab) -> Option<Slot> {
        None
    }
}

/// Takes part in the editor's handling of events, commands and files.
pub trait AppHook: Sync {
    /// Sees every event, after the widgets and before the viewport.
    fn handle(&self, _bench: &mut Workbench, _input: &mut Input, _out: &mut Vec<AnyCommand>) {}

    /// Called before a command runs. Returns true if the hook has handled it, so that it must not
    /// run.
    fn intercept(&self, _bench: &mut Workbench, _command: &AnyCommand) -> bool {
        false
    }

    /// Called after a command from the user succeeds.
    fn command_run(&self, _bench: &mut Workbench, _command: &AnyCommand) {}

    /// Whether the user is in the middle of a drag that this hook follows.
    fn is_busy(&self, _bench: &Workbench) -> bool {
        false
    }

    /// Whether that drag is made outside the window, so that the window must not end it.
    fn is_dragging_elsewhere(&self, _bench: &Workbench) -> bool {
        false
    }

    /// Abandons any drag that this hook follows.
    fn interrupt(&self, _bench: &mut Workbench) {}

    /// Called after the commands that an event caused have run.
    fn handled(&self, _bench: &mut Workbench) {}

    /// Called before the panels are declared.
    fn before_panels(&self, _bench: &mut Workbench) {}

    /// Called before the viewport is painted.
    fn before_painting(&self, _bench: &mut Workbench) {}

    /// Finishes any incomplete input, because the user is moving on to something else.
    fn finish_input(&self, _bench: &mut Workbench) {}

    /// Called once the editor has its settings, before it opens anything.
    fn started(&self, _bench: &mut Workbench) {}

    /// Called when a tab has been added, and is the active one.
    fn tab_added(&self, _bench: &mut Workbench) {}

    /// A dialog to show in place of saving. Its answer runs `save` if the tab is to be saved after all.
    fn question_before_saving(&self, _tab: &Tab, _save: &AnyCommand) -> Option<Box<dyn Modal>> {
        None
    }

    /// Called before a tab is saved under a name that the user has just chosen.
    fn saving_as(&self, _bench: &mut Workbench, _tab: TabId, _path: &Path) {}

    /// Called once a tab has been saved, and before it is closed if that was asked for. It may
    /// have been edited since the document that was saved.
    fn saved(&self, _bench: &mut Workbench, _tab: TabId, _saved: &Document) {}

    /// The files to watch for this hook, besides those of the open documents.
    fn watched_files(&self, _bench: &Workbench) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Called when files may have been added, removed or changed, so that any list of them is out
    /// of date.
    fn files_may_have_changed(&self, _bench: &mut Workbench) {}

    /// Called when another program has changed these watched files.
    fn files_changed(&self, _bench: &mut Workbench, _files: &[PathBuf]) {}

    fn settings_changed(&self, _bench: &mut Workbench, _old: &Settings) {}
}

/// An event, as the hooks see it.
pub struct Input<'a> {
    pub event: &'a Event,
    /// Where the widget tree routed the event.
    pub routed: Routed,
    pub modifiers: Modifiers,
    /// A hook sets this to keep a key from the keymap.
    pub is_claimed: bool,
    /// A hook sets this if it has changed something that the panels show.
    pub needs_build: bool,
}

impl Input<'_> {
    /// Claims the event for a running game, if it is a key that the editor does not need. A game
    /// takes even the keys that it does not use, so that they edit nothing.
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

    /// The event as one canvas should see it. A pointer event elsewhere becomes the pointer leaving
    /// the canvas.
    pub fn event_for(&self, canvas: ViewId) -> Option<&Event> {
        match self.event {
            Event::KeyReleased { .. }
            | Event::ModifiersChanged(_)
            | Event::FocusChanged(_)
            | Event::PointerLeft
            | Event::PenPressure(_)
            | Event::Woken => Some(self.event),
            _ if self.routed == Routed::Canvas(canvas) => Some(self.event),
            Event::PointerMoved(_) => Some(&Event::PointerLeft),
            _ => None,
        }
    }
}

/// The reason that any hook gives to refuse an edit to these nodes.
pub fn objection_to_edit(tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
    let mut hooks = tab.registry.all::<&dyn EditHook>().iter();
    hooks.find_map(|hook| hook.objection(tab, edit, targets))
}

/// The reason that any hook gives to refuse editing a node's field.
pub fn objection_to_field(tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
    let mut hooks = tab.registry.all::<&dyn EditHook>().iter();
    hooks.find_map(|hook| hook.objection_to_field(tab, node, key))
}
