//! Things that are wrong with a document but do not stop it from opening.

use std::{any::Any, collections::BTreeMap, path::Path};

use maquette_scene::{Address, Document, Graph, Placed, Slot};

use crate::{
    command::AnyCommand, edit::AnyEdit, formats::Formats, node_index::NodeIndex, registry::Registry,
};

/// A problem with one node or, if that node is the root, with the whole document.
#[derive(Clone, Debug)]
pub struct Problem {
    /// An error makes `maquette check` exit with status 1, and a warning does not.
    pub severity: Severity,
    /// A name for this kind of problem, which scripts rely on and so never changes.
    pub code: &'static str,
    /// A sentence for the user.
    pub message: String,
    /// The node to select in order to fix the problem. The root stands for the whole document.
    pub node: Address,
    /// The title of a fix, and what it does.
    pub fix: Option<(&'static str, Fix)>,
    /// The command that selects what is at fault, if that is only a part of the node.
    pub select: Option<AnyCommand>,
}

impl Problem {
    /// A problem whose message is the node's name and then `what`.
    pub fn of_node(
        placed: &Placed,
        severity: Severity,
        code: &'static str,
        what: &str,
        fix: Option<(&'static str, AnyEdit)>,
    ) -> Self {
        Self {
            severity,
            code,
            message: format!("“{}” {what}", placed.node.name),
            node: placed.address.clone(),
            // A part of a linked file must be fixed in that file.
            fix: fix
                .filter(|_| placed.address.own().is_some())
                .map(|(title, edit)| (title, Fix::Edit(edit))),
            select: None,
        }
    }
}

/// What mends a problem.
#[derive(Clone, Debug)]
pub enum Fix {
    /// An edit to the problem's node.
    Edit(AnyEdit),
    /// A command, for work that is too long for an edit.
    Command(AnyCommand),
}

impl<T: Into<AnyEdit>> From<T> for Fix {
    fn from(edit: T) -> Self {
        Self::Edit(edit.into())
    }
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The document works, but probably not as it was meant to.
    Warning,
    /// A game could not use the document as it is.
    Error,
}

/// A check of one node.
pub type NodeCheck = fn(&Document, &Placed) -> Option<Problem>;

/// A check that is quick enough to follow every change. Each tab has its own value.
///
/// It may keep whatever it works out, which its feature can read through [`Analysis::check`].
pub trait Check: Any + Send {
    /// Updates the results after the nodes in `touched` were changed, added or removed.
    fn update(&mut self, checked: Checked, index: &NodeIndex, touched: &[Slot]);

    /// The problems that the check has found, in one or more lists.
    fn problems(&self) -> Vec<&[Problem]>;
}

/// Makes a registered check for one tab.
pub(crate) type NewCheck = fn() -> Box<dyn Check>;

/// The document that a check looks at.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub document: &'a Document,
    pub graph: &'a Graph,
    /// The formats with which a check can read other files.
    pub formats: &'a Formats,
    /// Where the document is saved.
    pub file: Option<&'a Path>,
}

/// The problems and other facts derived from a document. An update looks only at the nodes that
/// changed.
pub struct Analysis {
    pub(crate) node_index: NodeIndex,
    node_checks: &'static [NodeCheck],
    of_nodes: BTreeMap<Slot, Problem>,
    checks: Vec<Box<dyn Check>>,
    /// The problems that the slow checks found. They may lag behind the document.
    pub(crate) reviewed: Vec<Problem>,
}

impl Analysis {
    pub(crate) fn new(registry: &'static Registry) -> Self {
        Self {
            node_index: NodeIndex::default(),
            node_checks: registry.all(),
            of_nodes: BTreeMap::new(),
            checks: registry.all::<NewCheck>().iter().map(|new| new()).collect(),
            reviewed: Vec::new(),
        }
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        (self.of_nodes.values()).chain(self.lists().flatten())
    }

    pub fn problem_count(&self) -> usize {
        self.of_nodes.len() + self.lists().map(<[_]>::len).sum::<usize>()
    }

    /// The registered check of a type. Panics if there is none.
    pub fn check<T: Check>(&self) -> &T {
        let mut checks = self.checks.iter();
        (checks.find_map(|check| (&**check as &dyn Any).downcast_ref()))
            .expect("the check is registered")
    }

    pub(crate) fn check_mut<T: Check>(&mut self) -> &mut T {
        let mut checks = self.checks.iter_mut();
        (checks.find_map(|check| (&mut **check as &mut dyn Any).downcast_mut()))
            .expect("the check is registered")
    }

    pub(crate) fn update(&mut self, checked: Checked, touched: &[Slot]) {
        let Checked {
            document, graph, ..
        } = checked;
        self.node_index.update(document, graph, touched);
        for check in &mut self.checks {
            check.update(checked, &self.node_index, touched);
        }
        for &slot in touched {
            let problem = graph.get(slot).and_then(|placed| {
                self.node_checks
                    .iter()
                    .find_map(|check| check(document, placed))
            });
            match problem {
                Some(problem) => self.of_nodes.insert(slot, problem),
                None => self.of_nodes.remove(&slot),
            };
        }
    }

    fn lists(&self) -> impl Iterator<Item = &[Problem]> {
        (self.checks.iter().flat_map(|check| check.problems())).chain([&self.reviewed[..]])
    }
}
