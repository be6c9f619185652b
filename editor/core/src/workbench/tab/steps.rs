//! Opening, revising, committing and undoing a tab's steps.

use maquette_scene::{EditError, Ids, Selection, Transaction, Version};

use super::{OpenStep, Tab};
use crate::{
    features::{
        level::{
            edits::{
                joins::Joins,
                rooms::{move_clear, restore_links},
            },
            rooms::RoomContents,
        },
        props::commands::shape_to_reshape,
        puzzle::edits::TileEdit,
        rig::edits::limbs::Limbs,
    },
    workbench::{edits::Edit, modes::Mode},
};

impl Tab {
    /// Replaces whatever the open step holds with this edit. It acts on `targets`, or else on the
    /// selection.
    pub fn revise(
        &mut self,
        ids: &mut Ids,
        edit: &Edit,
        targets: Option<&Selection>,
    ) -> Result<(), EditError> {
        self.history.roll_back();
        self.extend(ids, edit, targets)
    }

    /// Adds an edit to the open step, as a stroke of paint does.
    pub fn extend(
        &mut self,
        ids: &mut Ids,
        edit: &Edit,
        targets: Option<&Selection>,
    ) -> Result<(), EditError> {
        if matches!(edit, Edit::Walkmesh(_)) && self.open_step.is_none() {
            self.walkmesh_mode.remember(self.history.version());
            self.node_index.survey.is_held = true;
        }
        let (selected_before, contents) = match self.open_step.take() {
            Some(step) => (step.selected_before, step.contents),
            None if edit.acts_on_selection() => (
                self.selection.clone(),
                RoomContents::of(self, targets.unwrap_or(&self.selection)),
            ),
            None => (self.selection.clone(), RoomContents::default()),
        };
        let targets = targets.unwrap_or(&selected_before);
        let takes_contents =
            self.tooling.mode == Mode::Rooms && matches!(edit, Edit::Delete | Edit::Duplicate);
        let furnished = takes_contents.then(|| contents.with(targets));
        let moved = targets.active().cloned();
        let known_sets = matches!(edit, Edit::Tiles(TileEdit::AddSet(..)))
            .then(|| Vec::from_iter(self.document().tile_sets().into_iter().map(|(id, _)| id)));
        let title = edit.title(&self.graph, targets);
        let result = self.history.edit(ids, |tx| {
            let apply = |tx: &mut Transaction| {
                let joins = Joins::before(edit, tx, &self.graph, targets);
                let limbs = Limbs::before(edit, tx, &self.graph, targets);
                let selection = contents.carry(tx, |tx| {
                    edit.apply(tx, &self.graph, furnished.as_ref().unwrap_or(targets))
                })?;
                if let (Edit::Paste(_), Some(copies)) = (edit, &selection) {
                    restore_links(tx, copies, &self.rooms.cut)?;
                }
                if let (Mode::Rooms, Edit::Duplicate | Edit::Paste(_), Some(copies)) =
                    (self.tooling.mode, edit, &selection)
                {
                    move_clear(tx, copies)?;
                }
                joins.map_or(Ok(()), |joins| joins.mend(tx))?;
                limbs.aim(edit, tx)?;
                Ok(selection)
            };
            if edit.moves_rest(self.tooling.moves_rest) {
                tx.rebinding(|tx| tx.rigging(apply))
            } else {
                apply(tx)
            }
        });
        self.open_step = Some(OpenStep {
            title,
            selected_before,
            contents,
        });
        self.sync();
        if let Edit::Reparent(_) | Edit::Hang(_) | Edit::Join { .. } = edit {
            self.outline.reveal(&self.graph, moved.as_ref());
        }
        if let Some(known) = known_sets {
            self.layout.set = self
                .document()
                .tile_sets()
                .into_iter()
                .map(|(id, _)| id)
                .find(|id| !known.contains(id));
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
            ..
        }) = self.open_step.take()
        {
            self.history
                .commit(&title, selected_before, self.selection.clone());
            self.scene_stats.take();
            self.release_survey();
        }
    }

    /// Called after a nudge, with the state before it. A run of nudges is one step, unless the
    /// document was saved or something else was selected in the middle of it.
    pub fn note_nudge(&mut self, before: Version) {
        let after = self.history.version();
        if self.last_nudge.replace(after) == Some(before)
            && before != after
            && self.saved != Some(before)
        {
            self.history.merge_last_steps();
        }
    }

    pub fn roll_back(&mut self) {
        if let Some(step) = self.open_step.take() {
            self.history.roll_back();
            self.sync();
            self.release_survey();
            self.select(step.selected_before);
            // The drag may have added the point that it selected.
            let shape = shape_to_reshape(self);
            self.points = self
                .points
                .iter()
                .copied()
                .filter(|&point| {
                    shape
                        .as_ref()
                        .is_some_and(|shape| shape.editing.knot(point).is_some())
                })
                .collect();
        }
    }

    /// Undoes or redoes until this many steps are done.
    pub fn go_to_step(&mut self, position: usize) {
        self.roll_back();
        if let Some(selection) = self.history.go_to(position) {
            self.sync();
            self.points.clear();
            self.faces.clear();
            self.select(selection);
            self.walkmesh_mode.recall(self.history.version());
            self.transform_target.take();
        }
    }

    /// Ends a step that edited a walkmesh.
    fn release_survey(&mut self) {
        if std::mem::take(&mut self.node_index.survey.is_held) {
            self.walkmesh_mode.remember(self.history.version());
            self.follow(&[]);
        }
    }
}
