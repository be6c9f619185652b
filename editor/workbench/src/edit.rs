//! Changes to a document.
//!
//! An edit states the change and nothing else. Undo, dirty marks and redraws follow from the
//! transaction.

use std::{any::Any, collections::BTreeSet, fmt, ops::Deref, sync::Arc};

use maquette_scene::{Address, Document, EditError, Graph, Ids, NodeId, Selection, Transaction};

use crate::{
    command::{AnyCommand, Command},
    comparable::Comparable,
    error::{CommandResult, NO_SELECTION, Reason, require},
    formats::Embeds,
    tab::Tab,
    units::counted,
    workbench::Workbench,
};

/// The nodes to select after an edit, if the selection is to change.
pub type Applied = Result<Option<Vec<NodeId>>, EditError>;

/// A change to a document. It is also the command that makes that change, as one step, to the selection.
pub trait Edit: Comparable {
    /// Makes the change.
    ///
    /// While a drag revises its edit, `graph` still shows the previous revision. So the edits that
    /// drags make take only the tree and the locks from it.
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied;

    /// The edit's title in the undo history.
    fn title(&self, graph: &Graph, targets: &Selection) -> String;

    /// Whether the edit needs a selection.
    fn acts_on_selection(&self) -> bool {
        true
    }

    /// Returns an error with the reason if the edit cannot be applied to the selection now.
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason>
    where
        Self: Sized,
    {
        if self.acts_on_selection() {
            can_edit_selection(tab, self)
        } else {
            Ok(())
        }
    }

    /// A more specific title for the edit's menu item, if the selection allows one.
    fn title_in_menu(&self, _tab: &Tab) -> Option<&'static str> {
        None
    }

    /// Whether Repeat Last should make it again, on whatever is selected then.
    fn repeats(&self) -> bool {
        self.acts_on_selection()
    }

    /// Whether a mode that poses the document may take it for a pose, if it only moves nodes.
    fn can_be_a_pose(&self) -> bool {
        true
    }

    /// Whether it gives its targets a new parent, so that the hierarchy should show them there.
    fn reparents(&self) -> bool {
        false
    }

    /// Whether it copies data out of the targets that are parts of linked files. The user is then
    /// first asked about any of those files that are far from the document.
    fn copies_linked_parts(&self) -> bool {
        false
    }

    /// Whether it copies the whole of each target's linked file. The user is then first asked about
    /// any of those files that are far from the document.
    fn copies_linked_files(&self) -> bool {
        false
    }
}

/// An edit of any type. `into()` makes one, and a clone shares its arguments.
#[derive(Clone)]
pub struct AnyEdit(Arc<dyn EditCommand>);

/// Lets an [`AnyEdit`] become the command of its own type again.
trait EditCommand: Edit + Command {}

impl<T: Edit> EditCommand for T {}

impl<T: Edit> Command for T {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.can_apply(bench.require_tab()?)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.edit(self, None)
    }

    fn title_now(&self, bench: &Workbench) -> Option<&'static str> {
        self.title_in_menu(bench.tab()?)
    }

    fn is_repeatable(&self) -> bool {
        self.repeats()
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        copied_by_edit(tab, self, tab.selection())
    }
}

impl dyn Edit {
    pub fn is<T: Edit>(&self) -> bool {
        self.downcast::<T>().is_some()
    }

    pub fn downcast<T: Edit>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl<T: Edit> From<T> for AnyEdit {
    fn from(edit: T) -> Self {
        Self(Arc::new(edit))
    }
}

impl From<AnyEdit> for AnyCommand {
    fn from(edit: AnyEdit) -> Self {
        Self(edit.0)
    }
}

impl Deref for AnyEdit {
    type Target = dyn Edit;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for AnyEdit {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl fmt::Debug for AnyEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Returns an error with the reason if an edit cannot be applied to the selection as a whole.
pub fn can_edit_selection(tab: &Tab, edit: &dyn Edit) -> Result<(), Reason> {
    require(!tab.selection().is_empty(), NO_SELECTION)?;
    tab.tooling.mode.objection(tab, edit).map_or(Ok(()), Err)
}

/// The instances among an edit's targets, if the edit copies what is in their files.
pub(crate) fn copied_by_edit(
    tab: &Tab,
    edit: &dyn Edit,
    targets: &Selection,
) -> Option<(Document, Embeds)> {
    // The user was asked about an open step when it began.
    if tab.is_revising() || !edit.copies_linked_files() && !edit.copies_linked_parts() {
        return None;
    }
    let is_copied = |target: &&Address| edit.copies_linked_files() || target.own().is_none();
    let tops = BTreeSet::from_iter(targets.iter().filter(is_copied).map(Address::outermost));
    tops.first()?;
    let instances = tab
        .document()
        .extract(&Vec::from_iter(tops), &mut Ids::seeded(0));
    Some((instances.ok()?, Embeds::Scene(&[])))
}

/// The name of one node, or the number of several.
pub fn describe(graph: &Graph, nodes: &Selection) -> String {
    match nodes.active().and_then(|address| graph.find(address)) {
        Some(slot) if nodes.len() == 1 => graph[slot].node.name.clone(),
        _ => counted(nodes.len(), "object"),
    }
}
