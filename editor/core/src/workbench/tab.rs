//! One open document, with all that is derived from it and how it is being looked at.

pub mod steps;

use std::{
    cell::OnceCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_draw::{Item, RenderScene};
use maquette_geom::{Camera, Knot};
use maquette_kotor::Library;
use maquette_nav::Level;
use maquette_scene::{
    ChangeSet, Concealed, Document, Graph, History, Resource, Selection, Slot, Version, Workspace,
};

use crate::{
    features::{
        level::{
            rooms::{RoomContents, Rooms, room_of, room_plan},
            scene_stats::SceneStats,
        },
        props::points::Points,
        puzzle::{
            commands::take_up_first_paint,
            preview::{Verdict, commands::current_play},
            state::TileModeState,
        },
        walkmesh::state::{WalkmeshModeState, element_target, walkmeshes_of},
    },
    workbench::{
        checks::{Problem, Problems},
        files::Stamp,
        modes::{Mode, Tooling},
        node_index::NodeIndex,
        outline::{Outline, TreeView},
        panes::Panes,
        previews::Preview,
        properties::Common,
        scene_sync::{SceneSync, is_dark},
        transform_target::TransformTarget,
        units::Units,
    },
};

const MOST_REVEALED: usize = 100;

pub struct Tab {
    pub id: TabId,
    pub origin: Origin,
    /// The state that needs no saving. A recovered document has none.
    pub saved: Option<Version>,
    pub stamp: Stamp,
    /// What opening the file could not keep.
    pub notes: Vec<String>,
    pub tooling: Tooling,
    pub panes: Panes,
    /// The points that the ruler has been put on.
    pub ruler: Vec<Vec3>,
    pub outline: Outline,
    /// In Reshape mode, the selected points of the selected shape.
    pub points: Points,
    /// In Reshape mode, the selected triangles of the selected mesh.
    pub faces: BTreeSet<u32>,
    /// What the pen has drawn so far. It is not in the document until it is finished.
    pub draft: Vec<Knot>,
    /// The height of the level plane that the pen draws on.
    pub draft_height: f32,
    /// The user has chosen to save this prop away from its origin.
    pub may_be_off_origin: bool,
    /// The clip that Play plays, if there is one of this name.
    pub clip_name: String,
    /// While there is one, the viewport shows it instead of the document.
    pub preview: Option<Preview>,
    pub last_verdict: Option<Verdict>,
    pub layout: TileModeState,
    pub rooms: Rooms,
    pub walkmesh_mode: WalkmeshModeState,
    /// Where the game's files are found, if the document has anything of KotOR's.
    pub library: Option<Library>,
    /// The module that it was last built as.
    pub built_as: Option<PathBuf>,
    history: History,
    open_step: Option<OpenStep>,
    last_nudge: Option<Version>,
    selection: Selection,
    graph: Graph,
    scene_sync: SceneSync,
    node_index: NodeIndex,
    problems: Problems,
    transform_target: OnceCell<Option<TransformTarget>>,
    common: OnceCell<Common>,
    scene_stats: OnceCell<SceneStats>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub u32);

/// Where a document came from, which decides what Save does.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Untitled,
    /// Another program's file. Writing it back could drop what it held, so Save asks for a name.
    Imported(PathBuf),
    /// A file that Save writes: one of ours, or one of KotOR's, of which nothing is lost.
    Native(PathBuf),
}

struct OpenStep {
    title: String,
    selected_before: Selection,
    /// Of the rooms that the step may move, as they were when it opened.
    contents: RoomContents,
}

impl Tab {
    pub fn new(id: TabId, document: Document, origin: Origin) -> Self {
        let document = document.with_file(origin.path());
        let graph = Graph::new(&document);
        let (workspace, camera) = (document.workspace(), home_camera(&document));
        let history = History::new(document);
        let mut tab = Self {
            id,
            origin,
            saved: Some(history.version()),
            stamp: Stamp::default(),
            notes: Vec::new(),
            tooling: Tooling::for_workspace(workspace),
            panes: Panes::new(camera),
            ruler: Vec::new(),
            outline: Outline::new(&graph),
            history,
            open_step: None,
            last_nudge: None,
            selection: Selection::default(),
            graph,
            scene_sync: SceneSync::default(),
            node_index: NodeIndex::default(),
            points: Points::new(),
            faces: BTreeSet::new(),
            draft: Vec::new(),
            draft_height: 0.0,
            may_be_off_origin: false,
            clip_name: String::new(),
            preview: None,
            last_verdict: None,
            layout: TileModeState::default(),
            rooms: Rooms::default(),
            walkmesh_mode: WalkmeshModeState::default(),
            library: None,
            built_as: None,
            problems: Problems::default(),
            transform_target: OnceCell::new(),
            common: OnceCell::new(),
            scene_stats: OnceCell::new(),
        };
        tab.show_as(workspace);
        tab.tooling.light_canvas = is_dark(&tab.graph);
        tab.follow(&Vec::from_iter(tab.graph.subtree(Slot::ROOT)));
        take_up_first_paint(&mut tab);
        if workspace == Workspace::Level
            && tab.graph.bounds().is_empty()
            && walkmeshes_of(&tab).next().is_some()
        {
            tab.tooling.mode = Mode::Walkmesh;
        }
        tab
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// What the viewport shows.
    pub fn render_scene(&self) -> &RenderScene {
        self.preview
            .as_ref()
            .map_or(&self.scene_sync.render_scene, Preview::render_scene)
    }

    /// That of the active pane.
    pub fn camera(&self) -> Camera {
        self.panes.current().camera
    }

    /// A game is played in one pane.
    pub fn shown_panes(&self) -> std::ops::Range<usize> {
        let active = self.panes.active();
        if current_play(self).is_some() {
            active..active + 1
        } else {
            self.panes.shown()
        }
    }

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

    /// Goes back to the document, as it was being looked at.
    pub fn stop_preview(&mut self) {
        let (pane, camera) = match self.preview.take() {
            Some(Preview::Play(play)) => (self.panes.active(), play.camera),
            Some(Preview::Walk(walk)) => walk.pane(),
            Some(Preview::Clip(_)) | None => return,
        };
        self.panes.get_mut(pane).camera = camera;
    }

    pub fn node_index(&self) -> &NodeIndex {
        &self.node_index
    }

    pub fn problems(&self) -> &Problems {
        &self.problems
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
        self.transform_target
            .get_or_init(|| match self.tooling.mode {
                Mode::Walkmesh => element_target(self),
                _ => TransformTarget::of(&self.graph, &self.selection),
            })
            .as_ref()
    }

    /// The fields that everything selected has.
    pub fn common(&self) -> &Common {
        self.common
            .get_or_init(|| Common::of(&self.graph, &self.selection))
    }

    pub fn scene_stats(&self) -> &SceneStats {
        self.scene_stats
            .get_or_init(|| SceneStats::of(self.document(), &self.graph, room_plan(self)))
    }

    pub fn units(&self) -> Units {
        Units::of(self.tooling.workspace)
    }

    pub fn title(&self) -> String {
        let file_name = self.origin.path().and_then(Path::file_name);
        file_name.map_or_else(
            || self.document().root().name.clone(),
            |name| name.to_string_lossy().into(),
        )
    }

    pub fn is_dirty(&self) -> bool {
        self.saved != Some(self.history.version())
    }

    /// Whether a drag is under way, so that the document is in a state that may be taken back.
    pub fn is_revising(&self) -> bool {
        self.open_step.is_some()
    }

    pub fn select(&mut self, selection: Selection) {
        if selection != self.selection {
            self.selection = selection;
            self.last_nudge = None;
            self.points.clear();
            self.faces.clear();
            self.light_selected_room();
            self.walkmesh_mode.deselect();
            if let Some(layer) = self.selection.active().filter(|active| {
                self.history
                    .document()
                    .resolve(active)
                    .is_some_and(|node| node.tiles().is_some())
            }) {
                self.layout.layer = Some(layer.clone());
            }
            // Opening the branches of a great many would bury the hierarchy.
            let revealed = self
                .selection
                .iter()
                .skip(self.selection.len().saturating_sub(MOST_REVEALED));
            revealed.for_each(|address| self.outline.reveal(&self.graph, Some(address)));
            self.forget_summaries();
        }
    }

    pub fn select_elements(&mut self, elements: maquette_nav::Selection) {
        self.walkmesh_mode.elements = Arc::new(elements);
        self.last_nudge = None;
        self.transform_target.take();
    }

    /// Opens the name of the node picked last for typing, in the hierarchy.
    pub fn begin_rename(&mut self) {
        let active = self.selection.active();
        self.outline.reveal(&self.graph, active);
        self.outline.renaming = active.cloned();
    }

    /// Brings the hierarchy's rows up to date. Call it before they are shown.
    pub fn refresh_outline(&mut self) {
        self.outline.refresh(&self.graph);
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

    /// Takes some nodes out of the picture, in place of the last such, until they next change.
    pub fn leave_undrawn(&mut self, slots: Vec<Slot>) {
        self.scene_sync.leave_undrawn(&self.graph, slots);
    }

    /// Hides some types of node.
    pub fn conceal(&mut self, concealed: Concealed) {
        let touched = self.graph.conceal(self.history.document(), concealed);
        self.follow(&touched);
        self.forget_summaries();
    }

    /// Takes in what a worker has found wrong with the document as it now is.
    pub fn take_review(&mut self, found: Vec<Problem>, ground: Level) {
        self.walkmesh_mode
            .take_ground(self.graph.revision(), Arc::new(ground));
        self.problems.reviewed = found;
    }

    /// Looks for problems again, after something outside the document has changed.
    pub fn check_again(&mut self) {
        self.follow(&[Slot::ROOT]);
    }

    /// Notes that the document, as it was at a version, has been written to a file.
    pub fn mark_saved(&mut self, path: PathBuf, version: Version) {
        self.history.move_to(&path);
        (self.origin, self.saved) = (Origin::Native(path), Some(version));
        self.notes.clear();
        self.sync();
        self.check_again();
    }

    /// Takes in what a linked file now holds.
    pub fn relink(&mut self, file: &Resource) {
        self.history.relink(file);
        self.sync();
    }

    /// Takes in what its file now holds, which another tab has read, as a step that can be undone.
    pub fn reload(&mut self, fresh: Self) {
        self.roll_back();
        let (title, document) = (format!("Reload {}", self.title()), fresh.document());
        // A step cannot change the workspace.
        if document.workspace() != self.document().workspace()
            || self
                .history
                .reload(&title, document, self.selection.clone())
                .is_err()
        {
            return self.replace_with(fresh);
        }
        self.saved = Some(self.history.version());
        (self.stamp, self.notes, self.library) = (fresh.stamp, fresh.notes, fresh.library);
        self.points.clear();
        self.faces.clear();
        self.walkmesh_mode.deselect();
        self.sync();
        self.check_again();
    }

    /// Starts publishing change sets, and returns those since the last call.
    pub fn take_change_sets(&mut self) -> Vec<ChangeSet> {
        self.history.publish();
        self.history.take_published()
    }

    /// Becomes another tab, seen as this one was.
    fn replace_with(&mut self, fresh: Self) {
        self.stop_preview();
        let old = std::mem::replace(self, fresh);
        let still_there = old
            .selection
            .iter()
            .filter(|address| self.graph.find(address).is_some());
        self.select(still_there.cloned().collect());
        (self.panes, self.built_as) = (old.panes, old.built_as);
    }

    /// Brings everything derived up to date with the document.
    fn sync(&mut self) {
        let changes = self.history.take_changes();
        if changes.is_empty() {
            return;
        }
        self.stop_preview();
        let touched = self.graph.update(self.history.document(), &changes);
        if self.open_step.is_none() {
            self.scene_stats.take();
        }
        self.follow(&touched);
        let exists = |address: &&_| self.graph.find(address).is_some();
        if !self.selection.iter().all(|address| exists(&address)) {
            self.selection = self.selection.iter().filter(exists).cloned().collect();
        }
        self.light_selected_room();
        self.forget_summaries();
    }

    fn follow(&mut self, touched: &[Slot]) {
        self.scene_sync.follow(&self.graph, touched);
        self.node_index
            .update(self.history.document(), &self.graph, touched);
        self.problems.update(
            self.history.document(),
            self.origin.path(),
            &self.graph,
            &self.node_index,
            touched,
        );
    }

    /// The viewport has the ambient light and fog of the room that the selection is in.
    fn light_selected_room(&mut self) {
        let room = self
            .selection
            .active()
            .and_then(|active| room_of(self, active));
        self.scene_sync
            .take_atmosphere_from(&self.graph, room.and_then(|id| self.graph.find(&id.into())));
    }

    fn forget_summaries(&mut self) {
        self.transform_target.take();
        self.common.take();
    }
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Untitled => None,
            Self::Imported(path) | Self::Native(path) => Some(path),
        }
    }
}

/// The direction from which a document is first seen.
pub fn home_camera(document: &Document) -> Camera {
    match document.workspace() {
        Workspace::Prop | Workspace::Puzzle => Camera::PLAN,
        Workspace::Character => {
            // Our characters face +Y. One that has a skin came from glTF, where they face the other way.
            let has_skin = document
                .resources()
                .any(|(_, resource)| matches!(resource, Resource::Skin(_)));
            Camera {
                yaw: if has_skin { 0.6 } else { 2.7 },
                pitch: 0.4,
                ..Camera::THREE_QUARTER
            }
        }
        Workspace::Level => Camera::THREE_QUARTER,
    }
}
