//! The rows of the hierarchy: which branches are open, and what the filter lets through.

use maquette_scene::{Address, Graph, Placed, Slot};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::node_index::is_anchor;

/// The state of a tab's hierarchy. Changing it never dirties the document.
#[derive(Default)]
pub struct Outline {
    view: TreeView,
    filter: String,
    expanded: FxHashSet<Address>,
    /// The branches that are folded in the Joints view, where they start open.
    folded: FxHashSet<Address>,
    rows: Vec<Row>,
    /// The graph's outline revision when `rows` was made.
    made_at: Option<u64>,
    /// A node to scroll into view.
    wanted: Option<Address>,
    row_to_reveal: Option<usize>,
    pub renaming: Option<Address>,
}

/// Which nodes are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TreeView {
    #[default]
    All,
    /// The skeletons, with their sockets and what those hold.
    Joints,
    /// The meshes and shapes, as a flat list.
    Parts,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub slot: Slot,
    pub depth: usize,
    /// Whether the row is unfolded, or `None` for a node with no children.
    pub expanded: Option<bool>,
}

impl Outline {
    /// Creates the outline with groups that have no siblings unfolded, so that the first rows are
    /// informative.
    pub fn new(graph: &Graph) -> Self {
        let only_child = |&slot: &Slot| {
            graph
                .children(slot)
                .next()
                .filter(|_| graph.children(slot).len() == 1)
        };
        let lone = std::iter::successors(Some(Slot::ROOT), only_child);
        Self {
            expanded: lone.map(|slot| graph[slot].address.clone()).collect(),
            ..Self::default()
        }
    }

    /// The rows, as of the last [`refresh`](Self::refresh).
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row_of(&self, graph: &Graph, address: &Address) -> Option<usize> {
        let rank = graph[graph.find(address)?].rank;
        self.rows
            .binary_search_by_key(&rank, |row| graph[row.slot].rank)
            .ok()
    }

    pub fn view(&self) -> TreeView {
        self.view
    }

    pub fn set_view(&mut self, view: TreeView) {
        (self.view, self.made_at) = (view, None);
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn set_filter(&mut self, filter: String) {
        self.filter = filter;
        self.made_at = None;
    }

    pub fn set_expanded(&mut self, address: &Address, expanded: bool) {
        let (exceptions, is_exception) = match self.view {
            TreeView::Joints => (&mut self.folded, !expanded),
            _ => (&mut self.expanded, expanded),
        };
        let changed = if is_exception {
            exceptions.insert(address.clone())
        } else {
            exceptions.remove(address)
        };
        if changed {
            self.made_at = None;
        }
    }

    /// Opens the branches above a node, and asks for it to be scrolled into view.
    pub fn reveal(&mut self, graph: &Graph, address: Option<&Address>) {
        let Some(slot) = address.and_then(|address| graph.find(address)) else {
            return;
        };
        graph
            .ancestors(slot)
            .for_each(|above| self.set_expanded(&graph[above].address, true));
        self.wanted = address.cloned();
    }

    /// The row to scroll to. It is set for one UI build after it was asked for.
    pub fn row_to_reveal(&self) -> Option<usize> {
        self.row_to_reveal
    }

    pub fn refresh(&mut self, graph: &Graph) {
        if self.made_at.replace(graph.outline_revision()) != Some(graph.outline_revision()) {
            self.make_rows(graph);
        }
        self.renaming = self
            .renaming
            .take()
            .filter(|address| self.row_of(graph, address).is_some());
        self.row_to_reveal = self
            .wanted
            .take()
            .and_then(|wanted| self.row_of(graph, &wanted));
    }

    fn make_rows(&mut self, graph: &Graph) {
        let passing = self.passing(graph);
        self.rows.clear();
        let mut pending = Vec::from_iter(graph.children(Slot::ROOT).rev().map(|slot| (slot, 0)));
        while let Some((slot, depth)) = pending.pop() {
            if passing
                .as_ref()
                .is_some_and(|passing| !passing.contains(&slot))
            {
                continue;
            }
            let mut children = graph
                .children(slot)
                .rev()
                .filter(|child| {
                    passing
                        .as_ref()
                        .is_none_or(|passing| passing.contains(child))
                })
                .peekable();
            if self.view == TreeView::Parts {
                self.rows
                    .extend(graph[slot].drawable.is_some().then_some(Row {
                        slot,
                        depth: 0,
                        expanded: None,
                    }));
                pending.extend(children.map(|child| (child, 0)));
                continue;
            }
            let address = &graph[slot].address;
            let is_open = match self.view {
                TreeView::Joints => !self.folded.contains(address),
                _ => self.expanded.contains(address),
            };
            let expanded = children
                .peek()
                .map(|_| is_open || !self.filter.trim().is_empty());
            self.rows.push(Row {
                slot,
                depth,
                expanded,
            });
            if expanded == Some(true) {
                pending.extend(children.map(|child| (child, depth + 1)));
            }
        }
    }

    /// The nodes that pass the view and the filter, with their ancestors. `None` means every node.
    fn passing(&self, graph: &Graph) -> Option<FxHashSet<Slot>> {
        let needle = self.filter.trim().to_lowercase();
        if needle.is_empty() && self.view == TreeView::All {
            return None;
        }
        let is_on = |slot: Slot, kind: fn(&Placed) -> bool| {
            graph[slot]
                .parent
                .is_some_and(|parent| kind(&graph[parent]))
        };
        let is_listed = |slot: Slot| match self.view {
            TreeView::All => true,
            TreeView::Parts => graph[slot].drawable.is_some(),
            TreeView::Joints => {
                let is_joint = |placed: &Placed| placed.node.joint().is_some();
                is_joint(&graph[slot])
                    || is_anchor(&graph[slot]) && is_on(slot, is_joint)
                    || is_on(slot, is_anchor)
            }
        };
        let matches = graph.iter().filter(|&(slot, placed)| {
            let mut names = [placed.node.name.as_str()]
                .into_iter()
                .chain(placed.node.tag());
            is_listed(slot) && names.any(|name| name.to_lowercase().contains(&needle))
        });
        Some(
            matches
                .flat_map(|(slot, _)| graph.ancestors(slot).chain([slot]))
                .collect(),
        )
    }
}
