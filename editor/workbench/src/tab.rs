//! One open document, with all that is derived from it and how it is being looked at.

pub mod steps;

use std::{
    any::Any,
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Affine3A;
use maquette_draw::{Item, RenderScene};
use maquette_geom::Camera;
use maquette_scene::{
    Bake, ChangeSet, Changes, Concealed, Document, Graph, History, Placed, PosedCopy, Project,
    Resource, Selection, Slot, Version, Workspace,
};

use self::steps::Steps;
use crate::{
    check::{Analysis, Check, Checked, Problem},
    composites::{Composites, Drawn},
    formats::Formats,
    hooks::TabHook,
    node_index::NodeIndex,
    outline::{Outline, TreeView},
    panes::{Panes, home_camera},
    preview::{Game, Preview},
    properties::Common,
    registry::Registry,
    scene_sync::{SceneSync, is_dark},
    states::{States, TabState},
    tab_file::{Origin, Stamp, TabFile, TabId},
    tooling::Tooling,
    transform_target::TransformTarget,
    units::Units,
};

const MOST_REVEALED: usize = 100;

/// One open document.
pub struct Tab {
    pub id: TabId,
    pub registry: &'static Registry,
    pub file: TabFile,
    pub tooling: Tooling,
    pub panes: Panes,
    pub outline: Outline,
    /// The preview that the viewport shows in place of the document, if any.
    pub preview: Option<Box<dyn Preview>>,
    /// Who is making the edits, while that is not the user. It goes before the title of each step.
    pub author: Option<&'static str>,
    states: States,
    history: History,
    steps: Steps,
    selection: Selection,
    /// What the graph follows in place of the document, while the mode poses it.
    posed: Option<PosedCopy>,
    graph: Graph,
    scene_sync: SceneSync,
    analysis: Analysis,
    summaries: Summaries,
}

/// Values derived from the selection, each computed on first use.
#[derive(Default)]
struct Summaries {
    transform_target: OnceCell<Option<TransformTarget>>,
    common: OnceCell<Common>,
}

impl Tab {
    pub fn new(formats: &Formats, id: TabId, document: Document, origin: Origin) -> Self {
        let registry = formats.registry;
        let document = document.with_file(origin.path());
        let graph = Graph::new(&document);
        let (workspace, camera) = (document.workspace(), home_camera(&document));
        let history = History::new(document).with_opaque_formats(registry.all());
        let mut tab = Self {
            id,
            registry,
            file: TabFile {
                formats: formats.clone(),
                origin,
                saved: Some(history.version()),
                stamp: Stamp::default(),
                notes: Vec::new(),
                ids: None,
                accepted_losses: Vec::new(),
            },
            tooling: Tooling::new(registry, workspace),
            panes: Panes::new(camera),
            outline: Outline::new(&graph),
            preview: None,
            author: None,
            states: States::new(registry.all::<TabState>().iter().map(|state| state.0)),
            history,
            steps: Steps::default(),
            selection: Selection::default(),
            posed: None,
            graph,
            scene_sync: SceneSync::new(registry),
            analysis: Analysis::new(registry),
            summaries: Summaries::default(),
        };
        tab.show_as(workspace);
        tab.tooling.light_canvas = is_dark(&tab.graph);
        tab.follow(&Vec::from_iter(tab.graph.subtree(Slot::ROOT)));
        tab.tell_hooks(|hook, tab| hook.opened(tab));
        tab
    }

    /// The state that a feature has registered for each tab.
    pub fn state<T: Any>(&self) -> &T {
        self.states.get()
    }

    pub fn state_mut<T: Any>(&mut self) -> &mut T {
        self.states.get_mut()
    }

    /// Every state that features have registered for each tab.
    pub fn states(&self) -> &States {
        &self.states
    }

    /// Calls one method of every registered [`TabHook`].
    pub fn tell_hooks(&mut self, mut tell: impl FnMut(&dyn TabHook, &mut Self)) {
        for &hook in self.registry.all::<&dyn TabHook>() {
            tell(hook, self);
        }
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    /// The document as the graph has it. That differs from the real one while the mode [poses](crate::mode::Mode::poses) it.
    pub fn shown_document(&self) -> &Document {
        shown(&self.history, &self.posed)
    }

    /// Has the mode pose the document again, after something that its pose depends on has changed.
    pub fn pose_again(&mut self) {
        if self.posed.is_some() || self.tooling.mode.poses() {
            self.show(Changes::default());
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// What the viewport shows.
    pub fn render_scene(&self) -> &RenderScene {
        (self.preview.as_deref()).map_or(&self.scene_sync.render_scene, Preview::render_scene)
    }

    /// The pictures that stand in for some of the document's drawings.
    pub fn composites(&self) -> &Composites {
        self.scene_sync.composites()
    }

    pub(crate) fn take_pictures(&mut self, pictures: Vec<Drawn>) {
        self.scene_sync.take_pictures(&self.graph, pictures);
    }

    /// The preview that is being shown, if it is of this type.
    pub fn preview_as<T: Preview>(&self) -> Option<&T> {
        (self.preview.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn preview_as_mut<T: Preview>(&mut self) -> Option<&mut T> {
        (self.preview.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Removes and returns the preview if it is of this type. The camera stays where it is.
    pub fn take_preview<T: Preview>(&mut self) -> Option<Box<T>> {
        self.preview_as::<T>()?;
        (self.preview.take()? as Box<dyn Any>).downcast().ok()
    }

    /// How the preview takes over the viewport, if it is interactive.
    pub fn game(&self) -> Option<Game> {
        self.preview.as_ref()?.game()
    }

    /// Whether a game is moving the camera.
    pub fn is_camera_steered(&self) -> bool {
        self.game().is_some_and(|game| game.steers_camera)
    }

    /// The camera of the active pane.
    pub fn camera(&self) -> Camera {
        self.panes.current().camera
    }

    /// The panes that are on screen. A game may hide all but its own.
    pub fn shown_panes(&self) -> std::ops::Range<usize> {
        let active = self.panes.active();
        if self.game().is_some_and(|game| game.pane.is_none()) {
            active..active + 1
        } else {
            self.panes.shown()
        }
    }

    /// Switches to a workspace's panels and tools, without changing the document.
    pub fn show_as(&mut self, workspace: Workspace) {
        self.stop_preview();
        self.tooling.move_to(self.registry, workspace);
        self.pose_again();
        self.tell_hooks(|hook, tab| hook.workspace_changed(tab));
        self.outline.set_view(if workspace == Workspace::Character {
            TreeView::Joints
        } else {
            TreeView::All
        });
    }

    /// Ends any preview, and puts back the camera that a game took over.
    pub fn stop_preview(&mut self) {
        if let Some(game) = self.preview.take().and_then(|preview| preview.game()) {
            let pane = game.pane.unwrap_or(self.panes.active());
            self.panes.get_mut(pane).camera = game.camera_before;
        }
    }

    pub fn node_index(&self) -> &NodeIndex {
        &self.analysis.node_index
    }

    /// See [`NodeIndex::objects_of`].
    pub fn objects_of(&self, class: &str) -> Vec<Slot> {
        self.node_index().objects_of(&self.graph, class)
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The registered check of a type. Call [`Self::catch_up`] after a change that leaves its
    /// results out of date.
    pub fn check_mut<T: Check>(&mut self) -> &mut T {
        self.analysis.check_mut()
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The selection, if it is one node.
    pub fn only_selected(&self) -> Option<Slot> {
        self.graph.find(
            self.selection
                .active()
                .filter(|_| self.selection.len() == 1)?,
        )
    }

    /// The part of the selection that can be moved.
    pub fn transform_target(&self) -> Option<&TransformTarget> {
        let target = &self.summaries.transform_target;
        target
            .get_or_init(|| self.tooling.mode.transform_target(self))
            .as_ref()
    }

    /// The fields that everything selected has.
    pub fn common(&self) -> &Common {
        self.summaries.common.get_or_init(|| {
            Common::of(
                self.registry,
                self.shown_document(),
                &self.graph,
                &self.selection,
            )
        })
    }

    pub fn units(&self) -> Units {
        Units::of(self.tooling.workspace)
    }

    pub fn title(&self) -> String {
        let file_name = self.file.origin.path().and_then(Path::file_name);
        file_name.map_or_else(
            || self.document().root().name.clone(),
            |name| name.to_string_lossy().into(),
        )
    }

    pub fn is_dirty(&self) -> bool {
        self.file.saved != Some(self.history.version())
    }

    /// Whether a drag is under way, so that the document's state may still be rolled back.
    pub fn is_revising(&self) -> bool {
        self.steps.open.is_some()
    }

    pub fn select(&mut self, selection: Selection) {
        if selection != self.selection {
            self.selection = selection;
            self.steps.run_end = None;
            self.tell_hooks(|hook, tab| hook.selection_changed(tab));
            // Unfolding the branches of a very large selection would flood the hierarchy.
            let revealed = self
                .selection
                .iter()
                .skip(self.selection.len().saturating_sub(MOST_REVEALED));
            revealed.for_each(|address| self.outline.reveal(&self.graph, Some(address)));
            self.forget_summaries();
        }
    }

    /// Selects parts of the selected node, such as its vertices. [`Self::state`] finds them again.
    pub fn select_elements<T: Any + PartialEq>(&mut self, elements: T) {
        if *self.state::<T>() != elements {
            *self.state_mut() = elements;
            self.forget_target();
        }
    }

    /// Notes that the gizmos now act on something else, although the same nodes are selected.
    pub(crate) fn forget_target(&mut self) {
        self.steps.run_end = None;
        self.summaries.transform_target.take();
    }

    /// The selected nodes, in the order that they were picked.
    pub fn selected(&self) -> impl Iterator<Item = &Placed> {
        (self.selection.iter()).filter_map(|address| Some(&self.graph[self.graph.find(address)?]))
    }

    /// Starts renaming the node that was selected last, in the hierarchy.
    pub fn begin_rename(&mut self) {
        let active = self.selection.active();
        self.outline.reveal(&self.graph, active);
        self.outline.renaming = active.cloned();
    }

    /// Brings the hierarchy's rows up to date. Call it before they are shown.
    pub fn refresh_outline(&mut self) {
        self.outline.refresh(&self.graph);
    }

    /// Gives the viewport the ambient light and the fog of a room, or of the level as a whole.
    pub fn take_atmosphere_from(&mut self, room: Option<Slot>) {
        self.scene_sync.take_atmosphere_from(&self.graph, room);
    }

    /// Takes the level's fog and gloom out of the viewport, or gives them back.
    pub fn set_overview(&mut self, is_overview: bool) {
        self.scene_sync.set_overview(&self.graph, is_overview);
    }

    /// Shows a bake that is under way or, with `None`, goes back to the document's.
    pub fn show_unfinished_bake(&mut self, bake: Option<Arc<Bake>>) {
        self.scene_sync.show_unfinished_bake(&self.graph, bake);
    }

    pub fn show_ghost(&mut self, items: Vec<Item>) {
        self.scene_sync.show_ghost(items);
    }

    pub fn show_edit_mesh(&mut self, slot: Slot, items: Vec<Item>) {
        self.scene_sync.show_edit_mesh(slot, items);
    }

    pub fn has_edit_mesh(&self, slot: Slot) -> bool {
        self.scene_sync.has_edit_mesh(slot)
    }

    /// Leaves some nodes out of the picture until they next change, and puts back those left out before.
    pub fn leave_undrawn(&mut self, slots: Vec<Slot>) {
        self.scene_sync.leave_undrawn(&self.graph, slots);
    }

    /// Draws some nodes, with all under them, elsewhere in the world than they are. It undoes the last call.
    pub fn displace(&mut self, places: &[(Slot, Affine3A)]) {
        self.scene_sync.displace(&self.graph, places);
    }

    /// Hides some types of node.
    pub fn conceal(&mut self, concealed: Concealed) {
        let touched = self
            .graph
            .conceal(shown(&self.history, &self.posed), concealed);
        self.follow(&touched);
        self.forget_summaries();
    }

    /// Stores the problems that the slow checks found in the current version of the document.
    pub(crate) fn take_review(&mut self, found: Vec<Problem>) {
        self.analysis.reviewed = found;
    }

    /// Runs the checks again, so that they can do any work that they have put off.
    pub fn catch_up(&mut self) {
        self.follow(&[]);
    }

    /// Looks for problems again, after something outside the document has changed.
    pub fn check_again(&mut self) {
        self.follow(&[Slot::ROOT]);
    }

    /// Notes that the document, as it was at a version, has been written to a file.
    pub fn mark_saved(&mut self, path: PathBuf, version: Version) {
        self.history.move_to(&path);
        (self.file.origin, self.file.saved) = (Origin::Native(path), Some(version));
        self.file.notes.clear();
        self.sync();
        self.check_again();
    }

    /// Updates the document with the new contents of a linked file.
    pub fn relink(&mut self, file: &Resource) {
        self.history.relink(file);
        self.sync();
    }

    /// Takes in the document's project as it now is. If that migrates any entity, there is something to save.
    pub fn follow_project(&mut self, project: Option<Arc<Project>>, looks: &[Resource]) {
        self.roll_back();
        if self.history.follow_project(project, looks) {
            self.file.saved = None;
        }
        self.sync();
        self.check_again();
    }

    /// Takes the document of a tab that has just read the same file, as a step that can be undone.
    /// Gives that tab back if no step can turn this document into that one.
    pub fn reload(&mut self, mut fresh: Self) -> Result<(), Box<Self>> {
        self.roll_back();
        let (title, document) = (format!("Reload {}", self.title()), fresh.document());
        // A step cannot change the workspace.
        if document.workspace() != self.document().workspace()
            || self
                .history
                .reload(&title, document, self.selection.clone())
                .is_err()
        {
            return Err(Box::new(fresh));
        }
        self.tell_hooks(|hook, tab| hook.reloaded(tab, &mut fresh));
        self.file = TabFile {
            saved: Some(self.history.version()),
            ..fresh.file
        };
        self.sync();
        self.check_again();
        Ok(())
    }

    /// Starts publishing change sets, and returns those since the last call.
    pub fn take_change_sets(&mut self) -> Vec<ChangeSet> {
        self.history.publish();
        self.history.take_published()
    }

    /// Stops publishing change sets, and drops those that have not been taken.
    pub fn stop_publishing(&mut self) {
        self.history.stop_publishing();
    }

    /// Brings everything derived up to date with the document.
    fn sync(&mut self) {
        let changes = self.history.take_changes();
        if changes.is_empty() {
            return;
        }
        self.stop_preview();
        self.tell_hooks(|hook, tab| hook.document_changing(tab, &changes));
        self.show(changes);
        let exists = |address: &&_| self.graph.find(address).is_some();
        if !self.selection.iter().all(|address| exists(&address)) {
            self.selection = self.selection.iter().filter(exists).cloned().collect();
        }
        self.forget_summaries();
        self.tell_hooks(|hook, tab| hook.document_changed(tab));
    }

    /// Brings the graph up to date with the document's changes, and with the mode's pose.
    fn show(&mut self, mut changes: Changes) {
        let (document, mode) = (self.history.document(), self.tooling.mode);
        if mode.poses() {
            let posed = self.posed.get_or_insert_with(|| PosedCopy::new(document));
            posed.update(document, &mut changes, |tx| mode.pose(&self.states, tx));
        } else if let Some(posed) = self.posed.take() {
            posed.end(&mut changes);
        }
        let touched = self
            .graph
            .update(shown(&self.history, &self.posed), &changes);
        self.follow(&touched);
        self.forget_summaries();
    }

    fn follow(&mut self, touched: &[Slot]) {
        self.scene_sync.follow(&self.graph, touched);
        let checked = Checked {
            formats: &self.file.formats,
            document: shown(&self.history, &self.posed),
            graph: &self.graph,
            file: self.file.origin.path(),
        };
        self.analysis.update(checked, touched);
    }

    fn forget_summaries(&mut self) {
        self.summaries = Summaries::default();
    }
}

fn shown<'a>(history: &'a History, posed: &'a Option<PosedCopy>) -> &'a Document {
    posed
        .as_ref()
        .map_or(history.document(), PosedCopy::document)
}
