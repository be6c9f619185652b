//! A document with its undo steps.

use std::{collections::VecDeque, path::Path, sync::Arc};

use crate::{
    ChangeSet, Changes, Conflict, Document, Draft, EditError, Ids, Kind, Merger, Node,
    OpaqueFormat, Project, Resource, ResourceId, Selection, Sides, Transaction,
    file_fields::Rebase,
    patch::Patch,
    relink::{refresh, repack},
};

/// Owns a document, so that nothing can change it without leaving a way back.
///
/// Edits gather in an open step until [`commit`](Self::commit) or [`roll_back`](Self::roll_back).
/// A drag rolls back and edits again at each move, and commits once.
#[derive(Debug)]
pub struct History {
    document: Document,
    /// The steps before `position` are done, and the rest have been undone.
    steps: VecDeque<Step>,
    position: usize,
    open: Patch,
    changes: Changes,
    /// The change sets that have yet to be taken, or `None` while nobody wants them.
    published: Option<Vec<ChangeSet>>,
    /// The state before the first step that is still kept.
    oldest: Version,
    newest: Version,
    byte_limit: usize,
    /// How many times changes from elsewhere have been applied.
    remote_count: u64,
    /// What the latest undo or redo left as it was, since others had changed it.
    kept_for_others: Vec<Conflict>,
    opaque_formats: &'static [OpaqueFormat],
}

/// Names a state of a document. Undo and redo return to the same name, so comparing it with the
/// one that was saved tells whether there is anything to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version(u64);

#[derive(Debug)]
struct Step {
    title: String,
    patch: Patch,
    /// What the document had in place of the patch's entries, when the step was last done or undone.
    expected: Patch,
    /// The history's `remote_count` at that time. While it is the same, the patch fits exactly.
    remote_count: u64,
    bytes: usize,
    version: Version,
    selected_before: Selection,
    selected_after: Selection,
}

impl Step {
    fn patches(&mut self) -> [&mut Patch; 2] {
        [&mut self.patch, &mut self.expected]
    }
}

impl History {
    const BYTE_LIMIT: usize = 256 << 20;

    /// Starts with nothing to undo.
    pub fn new(document: Document) -> Self {
        Self {
            document,
            steps: VecDeque::new(),
            position: 0,
            open: Patch::default(),
            changes: Changes::default(),
            published: None,
            oldest: Version(0),
            newest: Version(0),
            byte_limit: Self::BYTE_LIMIT,
            remote_count: 0,
            kept_for_others: Vec::new(),
            opaque_formats: &[],
        }
    }

    /// Teaches undo to merge some opaque resources, for when others have changed them since a step.
    pub fn with_opaque_formats(self, opaque_formats: &'static [OpaqueFormat]) -> Self {
        Self {
            opaque_formats,
            ..self
        }
    }

    /// The document as it is now, with any step that is still open.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The state after the last step that is done.
    pub fn version(&self) -> Version {
        self.position
            .checked_sub(1)
            .map_or(self.oldest, |last| self.steps[last].version)
    }

    /// The titles of all steps, oldest first.
    pub fn titles(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.title.as_str())
    }

    /// How many of the steps are done.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Adds an edit to the open step. An edit that fails leaves no trace.
    pub fn edit<T, E>(
        &mut self,
        ids: &mut Ids,
        edit: impl FnOnce(&mut Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut undo = Patch::default();
        let result = edit(&mut Transaction::new(&mut self.document, &mut undo, ids));
        if result.is_ok() {
            self.changes.note(&undo, &self.document);
            self.open.absorb(undo);
        } else {
            undo.apply(&mut self.document);
        }
        result
    }

    /// Takes back the open step.
    pub fn roll_back(&mut self) {
        let mut open = std::mem::take(&mut self.open);
        open.apply(&mut self.document);
        self.changes.note(&open, &self.document);
    }

    /// Closes the open step. One that changed nothing is dropped, and leaves redo possible.
    pub fn commit(&mut self, title: &str, selected_before: Selection, selected_after: Selection) {
        let mut patch = std::mem::take(&mut self.open);
        patch.prune(&mut self.document);
        if patch.is_empty() {
            return;
        }
        if let Some(published) = &mut self.published {
            published.push(ChangeSet::undone_by(&patch, &self.document));
        }
        self.newest.0 += 1;
        self.steps.truncate(self.position);
        let selected = selected_before.len() + selected_after.len();
        self.steps.push_back(Step {
            title: title.to_owned(),
            bytes: patch.bytes(&self.document) + selected * size_of::<crate::Address>(),
            expected: patch.counterpart(&self.document),
            remote_count: self.remote_count,
            patch,
            version: self.newest,
            selected_before,
            selected_after,
        });
        let mut bytes: usize = self.steps.iter().map(|step| step.bytes).sum();
        while bytes > self.byte_limit && self.steps.len() > 1 {
            let forgotten = self
                .steps
                .pop_front()
                .expect("there are at least two steps");
            bytes -= forgotten.bytes;
            self.oldest = forgotten.version;
        }
        self.position = self.steps.len();
    }

    /// Closes the open step as a part of the last one that is done. Unlike a commit, that keeps the
    /// steps to redo, which still lead to the states that they did.
    pub fn amend(&mut self) {
        let mut patch = std::mem::take(&mut self.open);
        patch.prune(&mut self.document);
        if patch.is_empty() {
            return;
        }
        if let Some(published) = &mut self.published {
            published.push(ChangeSet::undone_by(&patch, &self.document));
        }
        self.newest.0 += 1;
        if let Some(next) = self.steps.get_mut(self.position) {
            next.patch.absorb(patch.clone());
            next.expected.overwrite(patch.counterpart(&self.document));
        }
        match self
            .position
            .checked_sub(1)
            .map(|last| &mut self.steps[last])
        {
            Some(last) => {
                last.bytes += patch.bytes(&self.document);
                last.expected.overwrite(patch.counterpart(&self.document));
                last.patch.absorb(patch);
                last.version = self.newest;
            }
            None => self.oldest = self.newest,
        }
    }

    /// Makes the last two steps one. It does nothing while there are steps to redo.
    pub fn merge_last_steps(&mut self) {
        let Some(last) = (self.position >= 2 && self.position == self.steps.len())
            .then(|| self.steps.pop_back())
            .flatten()
        else {
            return;
        };
        self.position -= 1;
        let merged = &mut self.steps[self.position - 1];
        merged.patch.absorb(last.patch);
        merged.expected.overwrite(last.expected);
        (merged.version, merged.selected_after) = (last.version, last.selected_after);
        merged.bytes = merged.bytes.max(last.bytes);
    }

    /// Undoes or redoes until `position` steps are done. Returns the selection of that moment, or
    /// `None` if nothing changed.
    pub fn go_to(&mut self, position: usize) -> Option<Selection> {
        self.roll_back();
        self.kept_for_others.clear();
        let mut selection = None;
        while self.position != position.min(self.steps.len()) {
            let undoing = position < self.position;
            let index = self.position - usize::from(undoing);
            if self.steps[index].remote_count != self.remote_count {
                self.refit(index);
            }
            let step = &mut self.steps[index];
            step.expected = step.patch.clone();
            step.patch.apply(&mut self.document);
            self.changes.note(&step.patch, &self.document);
            if let Some(published) = &mut self.published {
                published.push(ChangeSet::undone_by(&step.patch, &self.document));
            }
            selection = Some(
                if undoing {
                    &step.selected_before
                } else {
                    &step.selected_after
                }
                .clone(),
            );
            self.position = index + usize::from(!undoing);
        }
        selection
    }

    /// Takes in what a linked file now holds. That is no edit, so every step sees the new content.
    pub fn relink(&mut self, file: &Resource) {
        let links = self.document.resources_mut();
        let fresh = Vec::from_iter(
            links.filter_map(|(id, resource)| refresh(resource, file).then_some(id)),
        );
        let patches = self
            .steps
            .iter_mut()
            .flat_map(Step::patches)
            .chain([&mut self.open]);
        let kept = patches.flat_map(|patch| patch.resources.values_mut().flatten());
        for resource in kept.chain(self.document.resources_mut().map(|(_, resource)| resource)) {
            refresh(resource, file);
            repack(resource, &fresh);
        }
        self.changes.resources.extend(&fresh);
        for (id, node) in self.document.nodes() {
            if node.linked_file().is_some_and(|file| fresh.contains(&file)) {
                self.changes.nodes.insert(id);
                self.changes.relinked.insert(id);
            }
        }
        // The classes in the file may have changed, and the overrides of its parts must follow.
        self.change_every_step(|node| matches!(node.kind, Kind::Instance(_)), |_| {});
    }

    /// Takes in a project as it now is, with the files that its classes look like. That is no edit, so
    /// every step sees it. Returns whether any entity had to be migrated.
    pub fn follow_project(&mut self, project: Option<Arc<Project>>, looks: &[Resource]) -> bool {
        self.roll_back();
        let ids = Vec::from_iter(
            looks
                .iter()
                .filter_map(Resource::id_as_look)
                .chain([ResourceId::PROJECT]),
        );
        for patch in self.steps.iter_mut().flat_map(Step::patches) {
            patch.resources.retain(|id, _| !ids.contains(id));
        }
        self.change_every_step(
            |_| true,
            |tx| {
                looks.iter().for_each(|look| tx.link_look(look.clone()));
                tx.set_project(project);
            },
        )
    }

    /// Makes a change that undo does not take back, and binds some nodes of every step to the
    /// classes as they now are. Returns whether a file would now hold any node differently.
    fn change_every_step(
        &mut self,
        follows: fn(&Node) -> bool,
        change: impl FnOnce(&mut Transaction),
    ) -> bool {
        let (mut undo, mut ids) = (Patch::default(), Ids::seeded(0));
        let mut tx = Transaction::new(&mut self.document, &mut undo, &mut ids);
        change(&mut tx);
        tx.rebind_classes();
        self.changes.note(&undo, &self.document);
        let patches = self.steps.iter_mut().flat_map(Step::patches);
        for node in patches
            .chain([&mut self.open])
            .flat_map(|patch| patch.nodes.values_mut().flatten())
        {
            if follows(node)
                && let Some(bound) = self.document.rebound(node)
            {
                *node = Arc::new(bound);
            }
        }
        let changed = ChangeSet::undone_by(&undo, &self.document);
        let is_migrated = !changed.nodes.is_empty();
        if let Some(published) = self.published.as_mut().filter(|_| !changed.is_empty()) {
            published.push(changed);
        }
        is_migrated
    }

    /// Notes that the document has been saved as a file, and no longer depends on its sources. Its
    /// paths are [rebased](Document::rebased) in every step, so that undo brings back no stale one.
    pub fn move_to(&mut self, file: &Path) {
        let old = self.document.clone();
        self.document.set_file(Some(file));
        self.document.set_sources(Vec::new());
        let Some(rebase) = Rebase::new(old.file(), Some(file)) else {
            return;
        };
        rebase.apply(&mut self.document);
        let patches = self.steps.iter_mut().flat_map(Step::patches);
        for patch in patches.chain([&mut self.open]) {
            for node in patch.nodes.values_mut().flatten() {
                if let Some(rebased) = rebase.node(&old, node) {
                    *node = Arc::new(rebased);
                }
            }
            (patch.resources.values_mut().flatten()).for_each(|resource| rebase.resource(resource));
        }
        let rebased = ChangeSet::between(&old, &self.document);
        self.changes.nodes.extend(rebased.nodes.keys());
        if let Some(published) = self.published.as_mut().filter(|_| !rebased.is_empty()) {
            published.push(rebased);
        }
    }

    /// Turns the document into what its file now holds, as a step with this title.
    pub fn reload(
        &mut self,
        title: &str,
        fresh: &Document,
        selected: Selection,
    ) -> Result<(), EditError> {
        self.roll_back();
        let changes = ChangeSet::between(&self.document, fresh);
        self.edit(&mut Ids::seeded(0), |tx| tx.apply(&changes))?;
        self.commit(title, selected.clone(), selected);
        self.document.set_sources(fresh.sources().to_vec());
        Ok(())
    }

    /// Starts publishing a [`ChangeSet`] for every step that is committed, undone or redone.
    pub fn publish(&mut self) {
        self.published.get_or_insert_default();
    }

    /// Stops publishing, and drops the change sets that have not been taken.
    pub fn stop_publishing(&mut self) {
        self.published = None;
    }

    /// The change sets that have been [published](Self::publish) since the last call, oldest first.
    pub fn take_published(&mut self) -> Vec<ChangeSet> {
        self.published
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// How often changes from another copy have been applied.
    pub fn remote_count(&self) -> u64 {
        self.remote_count
    }

    /// What the latest undo or redo left as it was, since others had changed it.
    pub fn kept_for_others(&self) -> &[Conflict] {
        &self.kept_for_others
    }

    /// Applies changes that were made to another copy. They make no step, and are not published.
    ///
    /// Undo never takes them back: each step is merged with them when it is next undone or redone.
    pub fn apply_remote(&mut self, changes: &ChangeSet) -> Result<(), EditError> {
        self.roll_back();
        self.edit(&mut Ids::seeded(0), |tx| tx.apply(changes))?;
        self.open = Patch::default();
        self.remote_count += 1;
        // No state that was saved is this one, nor any that undo can reach.
        for version in [&mut self.oldest]
            .into_iter()
            .chain(self.steps.iter_mut().map(|step| &mut step.version))
        {
            self.newest.0 += 1;
            *version = self.newest;
        }
        Ok(())
    }

    /// Makes a step's patch fit a document that others have changed since. What they changed stays.
    fn refit(&mut self, index: usize) {
        let (step, document) = (&mut self.steps[index], &self.document);
        let (mut merger, mut draft) = (
            Merger::new(self.opaque_formats),
            Draft::new(document.clone()),
        );
        for (&id, wanted) in &step.patch.resources {
            let sides = Sides {
                base: step.expected.resources[&id].clone(),
                ours: document.shared_resource(id),
                theirs: wanted.clone(),
            };
            draft.state_resource(id, merger.resource(document, sides));
        }
        for (&id, wanted) in &step.patch.nodes {
            let sides = Sides {
                base: step.expected.nodes[&id].as_ref(),
                ours: document.node(id),
                theirs: wanted.as_ref(),
            };
            // A merge would keep a node that somebody has removed since, for the sake of the step's change to it.
            if sides.ours.is_some() || sides.base.is_none() {
                draft.state_node(id, merger.node(document, id, sides));
            }
        }
        let (changes, merged) = (draft.settle(), draft.document());
        step.patch = Patch {
            nodes: changes
                .nodes
                .into_iter()
                .map(|id| (id, merged.node(id).cloned()))
                .collect(),
            resources: changes
                .resources
                .into_iter()
                .map(|id| (id, merged.shared_resource(id)))
                .collect(),
        };
        step.remote_count = self.remote_count;
        self.kept_for_others.append(&mut merger.conflicts);
    }

    /// Everything that was touched since the last call.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Address, EditError, Workspace};

    fn rename(history: &mut History, name: &str) {
        let edit = |tx: &mut Transaction| tx.edit(&Address::root(), |root| root.name = name.into());
        history.edit(&mut Ids::seeded(1), edit).unwrap();
        history.commit("Rename", Selection::default(), Selection::default());
    }

    fn history() -> History {
        History::new(Document::new(Workspace::Prop, "a"))
    }

    #[test]
    fn an_edit_that_changes_nothing_is_no_step_and_keeps_redo() {
        let mut history = history();
        rename(&mut history, "b");
        history.go_to(0);
        rename(&mut history, "a");
        history.go_to(1);
        assert_eq!(history.document().root().name, "b");
    }

    #[test]
    fn a_failed_edit_leaves_no_trace() {
        let mut history = history();
        let result = history.edit(&mut Ids::seeded(1), |tx| {
            tx.edit(&Address::root(), |root| root.name = "b".into())?;
            tx.remove(crate::NodeId::ROOT)
        });
        assert_eq!(result, Err(EditError::Root));
        assert_eq!(history.document().root().name, "a");
    }

    #[test]
    fn the_oldest_steps_go_when_memory_runs_out() {
        let mut history = History {
            byte_limit: 2000,
            ..history()
        };
        let pristine = history.version();
        (0..50).for_each(|step| rename(&mut history, &step.to_string()));
        let kept = history.titles().len();
        assert!((2..20).contains(&kept));

        history.go_to(0);
        assert_eq!(history.document().root().name, (49 - kept).to_string());
        assert_ne!(history.version(), pristine);
    }
}
