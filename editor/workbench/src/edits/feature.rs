//! Edits that a feature defines.

use std::{any::Any, sync::Arc};

use maquette_scene::{EditError, Graph, NodeId, Selection, Transaction};

use crate::{
    commands::{Reason, availability::can_edit_selection},
    comparable::Comparable,
    edits::Edit,
    tab::Tab,
};

/// A change to a document. Undo, dirty marks and redraws follow from the transaction.
pub trait FeatureEdit: Comparable {
    /// Makes the change, and returns the nodes to select if the selection is to change.
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError>;

    /// What the history calls the edit.
    fn title(&self, graph: &Graph, targets: &Selection) -> String;

    /// Whether it has nothing to do unless something is selected.
    fn acts_on_selection(&self) -> bool {
        true
    }

    /// Says why the edit cannot be made now, if it cannot. `edit` is this one, as an [`Edit`].
    fn available(&self, tab: &Tab, edit: &Edit) -> Result<(), Reason> {
        if self.acts_on_selection() {
            can_edit_selection(tab, edit)
        } else {
            Ok(())
        }
    }

    /// Whether Repeat Last should make it again, on whatever is selected then.
    fn is_repeatable(&self) -> bool {
        self.acts_on_selection()
    }

    /// Whether it copies data out of the targets that are parts of linked files. The user is then
    /// first asked about any of those files that are far from the document.
    fn copies_linked_parts(&self) -> bool {
        false
    }

    /// Whether it gives its targets a new parent, so that the hierarchy should show them there.
    fn reparents(&self) -> bool {
        false
    }
}

impl PartialEq for dyn FeatureEdit {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl<T: FeatureEdit> From<T> for Edit {
    fn from(edit: T) -> Self {
        Self::Feature(Arc::new(edit))
    }
}

impl Edit {
    /// The feature's edit that this is, if it is of this type.
    pub fn downcast<T: FeatureEdit>(&self) -> Option<&T> {
        match self {
            Self::Feature(edit) => (&**edit as &dyn Any).downcast_ref(),
            _ => None,
        }
    }
}
