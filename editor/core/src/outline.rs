//! The rows of the hierarchy: which branches are open, and what the filter lets through.

use maquette_scene::{Address, Graph, Slot};
use rustc_hash::FxHashSet;

/// View state. Changing it never dirties the document.
#[derive(Default)]
pub struct Outline {
    filter: String,
    expanded: FxHashSet<Address>,
    rows: Vec<Row>,
    /// The graph's outline revision when `rows` was made.
    made_at: Option<u64>,
    /// A node to scroll into view.
    wanted: Option<Address>,
    row_to_reveal: Option<usize>,
    pub renaming: Option<Address>,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub slot: Slot,
    pub depth: usize,
    /// `None` for a node with no children.
    pub expanded: Option<bool>,
}

impl Outline {
    /// Opens lone groups, so that the first rows say something about the document.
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

    /// Valid after [`refresh`](Self::refresh).
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row_of(&self, graph: &Graph, address: &Address) -> Option<usize> {
        let rank = graph[graph.find(address)?].rank;
        self.rows
            .binary_search_by_key(&rank, |row| graph[row.slot].rank)
            .ok()
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn set_filter(&mut self, filter: String) {
        self.filter = filter;
        self.made_at = None;
    }

    pub fn set_expanded(&mut self, address: &Address, expanded: bool) {
        let changed = if expanded {
            self.expanded.insert(address.clone())
        } else {
            self.expanded.remove(address)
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

    /// The row to scroll to. It is given for one build after it was asked for.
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
            let expanded = (graph.children(slot).len() > 0)
                .then(|| passing.is_some() || self.expanded.contains(&graph[slot].address));
            self.rows.push(Row {
                slot,
                depth,
                expanded,
            });
            if expanded == Some(true) {
                pending.extend(graph.children(slot).rev().map(|child| (child, depth + 1)));
            }
        }
    }

    /// The nodes whose names match the filter, with their ancestors. `None` without a filter.
    fn passing(&self, graph: &Graph) -> Option<FxHashSet<Slot>> {
        let needle = Some(self.filter.trim().to_lowercase()).filter(|needle| !needle.is_empty())?;
        let matches = graph
            .iter()
            .filter(|(_, placed)| placed.node.name.to_lowercase().contains(&needle));
        Some(
            matches
                .flat_map(|(slot, _)| graph.ancestors(slot).chain([slot]))
                .collect(),
        )
    }
}
