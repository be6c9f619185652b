//! One open document, with all that is derived from it and how it is being looked at.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use maquette_draw::{Body, Item, Stage};
use maquette_geom::Camera;
use maquette_scene::{
    Document, EditError, Form, Graph, History, Ids, Placed, Selection, Slot, Version, Workspace,
};

use crate::{
    checks::Problems, edits::Edit, modes::Tooling, outline::Outline, properties::Common,
    subject::Subject, units::Units,
};

pub struct Tab {
    pub id: TabId,
    pub origin: Origin,
    /// The state that needs no saving. A recovered document has none.
    pub saved: Option<Version>,
    /// What opening the file could not keep.
    pub notes: Vec<String>,
    pub tooling: Tooling,
    pub camera: Camera,
    /// The camera has yet to be fitted, since the viewport's size is known only after layout.
    pub needs_framing: bool,
    /// An axis view made the camera orthographic, and orbiting away should undo that.
    pub orbit_restores_perspective: bool,
    pub outline: Outline,
    history: History,
    open_step: Option<OpenStep>,
    selection: Selection,
    graph: Graph,
    stage: Stage,
    problems: Problems,
    subject: OnceCell<Option<Subject>>,
    common: OnceCell<Common>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub u32);

/// Where a document came from, which decides what Save does.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Untitled,
    /// Another program's file. Writing it back could drop what it held, so Save asks for a name.
    Imported(PathBuf),
    Native(PathBuf),
}

struct OpenStep {
    title: String,
    selected_before: Selection,
}

impl Tab {
    pub fn new(id: TabId, document: Document, origin: Origin) -> Self {
        let graph = Graph::new(&document);
        let workspace = document.workspace();
        let history = History::new(document);
        let mut tab = Self {
            id,
            origin,
            saved: Some(history.version()),
            notes: Vec::new(),
            tooling: Tooling::for_workspace(workspace),
            camera: home_camera(workspace),
            needs_framing: true,
            orbit_restores_perspective: false,
            outline: Outline::new(&graph),
            history,
            open_step: None,
            selection: Selection::default(),
            graph,
            stage: Stage::default(),
            problems: Problems::default(),
            subject: OnceCell::new(),
            common: OnceCell::new(),
        };
        tab.follow(&Vec::from_iter(tab.graph.subtree(Slot::ROOT)));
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

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn problems(&self) -> &Problems {
        &self.problems
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The part of the selection that can be moved.
    pub fn subject(&self) -> Option<&Subject> {
        self.subject
            .get_or_init(|| Subject::of(&self.graph, &self.selection))
            .as_ref()
    }

    /// The fields that everything selected has.
    pub fn common(&self) -> &Common {
        self.common
            .get_or_init(|| Common::of(&self.graph, &self.selection))
    }

    pub fn units(&self) -> Units {
        Units::of(self.document().workspace())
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
            self.outline.reveal(&self.graph, self.selection.active());
            self.forget_summaries();
        }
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

    /// Replaces whatever the open step holds with this edit. It acts on `targets`, or else on the
    /// selection.
    pub fn revise(
        &mut self,
        ids: &mut Ids,
        edit: &Edit,
        targets: Option<&Selection>,
    ) -> Result<(), EditError> {
        self.history.roll_back();
        let selected_before = self
            .open_step
            .take()
            .map_or_else(|| self.selection.clone(), |step| step.selected_before);
        let targets = targets.unwrap_or(&selected_before);
        let moved = targets.active().cloned();
        let title = edit.title(&self.graph, targets);
        let result = self
            .history
            .edit(ids, |tx| edit.apply(tx, &self.graph, targets));
        self.open_step = Some(OpenStep {
            title,
            selected_before,
        });
        self.sync();
        if let Edit::Reparent(_) = edit {
            self.outline.reveal(&self.graph, moved.as_ref());
        }
        if let Some(selection) = result? {
            self.select(selection);
        }
        Ok(())
    }

    pub fn commit(&mut self) {
        if let Some(OpenStep {
            title,
            selected_before,
        }) = self.open_step.take()
        {
            self.history
                .commit(&title, selected_before, self.selection.clone());
        }
    }

    pub fn roll_back(&mut self) {
        if let Some(step) = self.open_step.take() {
            self.history.roll_back();
            self.sync();
            self.select(step.selected_before);
        }
    }

    /// Undoes or redoes until this many steps are done.
    pub fn go_to_step(&mut self, position: usize) {
        self.roll_back();
        if let Some(selection) = self.history.go_to(position) {
            self.sync();
            self.select(selection);
        }
    }

    /// Brings everything derived up to date with the document.
    fn sync(&mut self) {
        let changes = self.history.take_changes();
        if changes.is_empty() {
            return;
        }
        let touched = self.graph.update(self.history.document(), &changes);
        self.follow(&touched);
        let exists = |address: &&_| self.graph.find(address).is_some();
        if !self.selection.iter().all(|address| exists(&address)) {
            self.selection = self.selection.iter().filter(exists).cloned().collect();
        }
        self.forget_summaries();
    }

    fn follow(&mut self, touched: &[Slot]) {
        let graph = &self.graph;
        self.stage.update(
            touched
                .iter()
                .map(|&slot| (slot.index(), graph.get(slot).and_then(stage_item))),
        );
        self.problems
            .update(self.history.document(), graph, touched);
    }

    fn forget_summaries(&mut self) {
        self.subject.take();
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

/// The direction from which a workspace is first seen.
pub fn home_camera(workspace: Workspace) -> Camera {
    match workspace {
        Workspace::Prop => Camera::PLAN,
        Workspace::Level => Camera::THREE_QUARTER,
    }
}

/// What a viewport would show of a graph.
pub fn stage_of(graph: &Graph) -> Stage {
    let mut stage = Stage::default();
    stage.update(
        graph
            .iter()
            .map(|(slot, placed)| (slot.index(), stage_item(placed))),
    );
    stage
}

fn stage_item(placed: &Placed) -> Option<Item> {
    let (body, world_from_local) = match placed.form.clone().filter(|_| placed.visible)? {
        Form::Figure {
            figure,
            world_from_local,
            fill,
            pattern,
            stroke,
            ..
        } => (
            Body::Figure {
                figure,
                fill,
                pattern,
                stroke,
            },
            world_from_local,
        ),
        Form::Mesh {
            mesh,
            world_from_local,
            color,
            texture,
        } => (
            Body::Mesh {
                mesh,
                color,
                texture,
            },
            world_from_local,
        ),
    };
    Some(Item {
        body,
        world_from_local,
        rank: placed.rank,
    })
}
