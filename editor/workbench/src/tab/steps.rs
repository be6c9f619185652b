//! Opening, revising, committing and undoing a tab's steps.

use maquette_scene::{ChangeSet, EditError, Ids, Selection, Transaction, Version};

use super::Tab;
use crate::{edit::Edit, hooks::Editing};

/// A tab's open undo step, and what is needed to merge nudges.
#[derive(Default)]
pub struct Steps {
    pub open: Option<OpenStep>,
    /// The version after the last nudge, while another nudge may still be merged with it.
    pub run_end: Option<Version>,
}

pub struct OpenStep {
    title: String,
    selected_before: Selection,
}

impl Tab {
    /// Replaces whatever the open step holds with this edit. It acts on `targets`, or else on the
    /// selection.
    pub fn revise(
        &mut self,
        ids: &mut Ids,
        edit: &dyn Edit,
        targets: Option<&Selection>,
    ) -> Result<(), EditError> {
        self.history.roll_back();
        self.extend(ids, edit, targets)
    }

    /// Adds an edit to the open step, as a stroke of paint does.
    pub fn extend(
        &mut self,
        ids: &mut Ids,
        edit: &dyn Edit,
        targets: Option<&Selection>,
    ) -> Result<(), EditError> {
        let selected_before = match self.steps.open.take() {
            Some(step) => step.selected_before,
            None => {
                let selected = self.selection.clone();
                self.tell_hooks(|hook, tab| {
                    hook.step_opening(tab, edit, targets.unwrap_or(&selected))
                });
                selected
            }
        };
        let targets = targets.unwrap_or(&selected_before);
        let editing = Editing {
            edit,
            targets,
            graph: &self.graph,
            tooling: &self.tooling,
            states: &self.states,
            hooks: self.registry.all(),
        };
        let (title, moved) = (edit.title(&self.graph, targets), targets.active().cloned());
        let title = match self.author {
            Some(author) => format!("{author}: {title}"),
            None => title,
        };
        let result = self.history.edit(ids, |tx| editing.apply(tx));
        self.steps.open = Some(OpenStep {
            title,
            selected_before,
        });
        self.sync();
        if edit.reparents() {
            self.outline.reveal(&self.graph, moved.as_ref());
        }
        self.tell_hooks(|hook, tab| hook.edited(tab, edit));
        if let Some(selection) = result? {
            self.select(selection);
        }
        Ok(())
    }

    /// Makes a step that sets a state exactly, and so passes through none of the hooks that add to an edit.
    pub fn commit_exactly(
        &mut self,
        title: &str,
        edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.roll_back();
        self.history.edit(&mut Ids::seeded(0), edit)?;
        self.history
            .commit(title, self.selection.clone(), self.selection.clone());
        self.sync();
        self.tell_hooks(|hook, tab| hook.history_moved(tab));
        Ok(())
    }

    /// Applies changes that were made to another copy of the document. Undo does not take them back, and
    /// a preview goes on.
    pub fn apply_remote(&mut self, changes: &ChangeSet) -> Result<(), EditError> {
        self.roll_back();
        let continues_run = self.steps.run_end == Some(self.history.version());
        self.history.apply_remote(changes)?;
        self.steps.run_end = continues_run.then(|| self.history.version());
        let preview = self.preview.take();
        self.sync();
        self.preview = preview;
        self.tell_hooks(|hook, tab| hook.changed_elsewhere(tab, changes));
        Ok(())
    }

    pub fn commit(&mut self) {
        if let Some(step) = self.steps.open.take() {
            self.history
                .commit(&step.title, step.selected_before, self.selection.clone());
            self.tell_hooks(|hook, tab| hook.step_committed(tab));
        }
    }

    /// Notes a small step, such as a nudge or a typed letter, given the version from before it. If it
    /// `continues` the last such step the two become one, unless the document was saved or something
    /// else was selected between them.
    pub fn add_to_run(&mut self, before: Version, continues: bool) {
        let after = self.history.version();
        if self.steps.run_end.replace(after) == Some(before)
            && continues
            && before != after
            && self.file.saved != Some(before)
        {
            self.history.merge_last_steps();
        }
    }

    /// Like [`commit`](Self::commit), but the open step joins the one before it, so that they are undone
    /// together. It stays apart if the document was saved between them, unless that would do away with redo.
    pub fn commit_into_last(&mut self) {
        if self.history.position() < self.history.titles().len() && self.steps.open.take().is_some()
        {
            self.history.amend();
            return self.tell_hooks(|hook, tab| hook.step_committed(tab));
        }
        let before = self.history.version();
        self.commit();
        if self.history.version() != before && self.file.saved != Some(before) {
            self.history.merge_last_steps();
        }
    }

    pub fn roll_back(&mut self) {
        if let Some(step) = self.steps.open.take() {
            self.history.roll_back();
            self.sync();
            self.select(step.selected_before);
            self.tell_hooks(|hook, tab| hook.step_rolled_back(tab));
        }
    }

    /// Undoes or redoes until this many steps are done.
    pub fn go_to_step(&mut self, position: usize) {
        self.roll_back();
        if let Some(selection) = self.history.go_to(position) {
            self.sync();
            self.select(selection);
            self.tell_hooks(|hook, tab| hook.history_moved(tab));
            self.summaries.transform_target.take();
        }
    }
}
