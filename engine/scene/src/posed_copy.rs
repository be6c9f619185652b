//! A copy of a document that can be posed without changing the original.

use crate::{Changes, Document, Ids, Transaction, patch::Patch};

/// Follows a document, with a pose on top. Bringing it up to date costs what has changed.
#[derive(Debug)]
pub struct PosedCopy {
    document: Document,
    /// Takes the pose back.
    undo: Patch,
}

impl PosedCopy {
    /// Starts with no pose.
    pub fn new(original: &Document) -> Self {
        Self {
            document: original.clone(),
            undo: Patch::default(),
        }
    }

    /// The copy, as it is posed.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Takes in the original's changes, and replaces the pose. `changes` become those of the copy.
    pub fn update(
        &mut self,
        original: &Document,
        changes: &mut Changes,
        pose: impl FnOnce(&mut Transaction),
    ) {
        let mut earlier = std::mem::take(&mut self.undo);
        earlier.apply(&mut self.document);
        for &id in &changes.nodes {
            self.document.swap_node(id, original.node(id).cloned());
        }
        for &id in &changes.resources {
            self.document
                .swap_resource(id, original.shared_resource(id));
        }
        self.document.set_file(original.file());

        pose(&mut Transaction::new(
            &mut self.document,
            &mut self.undo,
            &mut Ids::seeded(0),
        ));
        // What both poses leave alike need not be placed and drawn again.
        earlier.absorb(self.undo.clone());
        let differing = earlier
            .nodes
            .iter()
            .filter(|&(&id, node)| node.as_ref() != self.document.node(id));
        changes.nodes.extend(differing.map(|(&id, _)| id));
        changes.resources.extend(earlier.resources.keys());
    }

    /// Drops the copy, and adds to `changes` all in which it differed from the original.
    pub fn end(self, changes: &mut Changes) {
        changes.note(&self.undo, &self.document);
    }
}
