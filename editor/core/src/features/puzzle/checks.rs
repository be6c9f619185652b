//! What is wrong with the puzzles of a document.

pub mod stairs;

use std::{collections::BTreeMap, path::Path};

use maquette_puzzle::documents::{Fault, Level, level_of, levels};
use maquette_scene::{Document, Graph, Slot};

use self::stairs::Destinations;
use crate::workbench::{
    checks::{Problem, Severity},
    edits::Edit,
    node_index::NodeIndex,
    sentence,
};

/// The problems of each level, kept current by checking only the levels that change.
#[derive(Default)]
pub struct PuzzleProblems {
    by_level: BTreeMap<Slot, Vec<Problem>>,
    pub destinations: Destinations,
}

impl PuzzleProblems {
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.by_level.values().flatten()
    }

    /// `file` is where the document is saved.
    pub fn update(
        &mut self,
        document: &Document,
        file: Option<&Path>,
        graph: &Graph,
        node_index: &NodeIndex,
        touched: &[Slot],
    ) {
        // A tile map with no entities is no puzzle, and has no rules to break.
        if node_index.entities().next().is_none() {
            return self.by_level.clear();
        }
        let all = levels(graph);
        let changed = Vec::from_iter(touched.iter().map(|&slot| {
            graph
                .get(slot)
                .map_or(Slot::ROOT, |_| level_of(graph, slot))
        }));
        if changed.contains(&Slot::ROOT) || touched.iter().any(|slot| all.contains(slot)) {
            self.by_level.clear();
        }
        for &top in &all {
            if changed.contains(&top) || !self.by_level.contains_key(&top) {
                let level = Level::new(document, graph, top);
                let stairs = level
                    .entities()
                    .iter()
                    .filter_map(|&slot| self.destinations.check(graph, file, slot));
                let prefix = if top == Slot::ROOT {
                    String::new()
                } else {
                    format!("{}: ", level.name())
                };
                self.by_level.insert(
                    top,
                    level
                        .review()
                        .into_iter()
                        .chain(stairs)
                        .map(|fault| problem(&prefix, fault))
                        .collect(),
                );
            }
        }
    }
}

fn problem(
    prefix: &str,
    Fault {
        severity,
        code,
        message,
        node,
    }: Fault,
) -> Problem {
    let is_spare = matches!(code, "extra_player" | "shared_cell" | "shared_fixture_cell")
        && node.own().is_some();
    Problem {
        elements: None,
        severity: if severity == maquette_puzzle::Severity::Error {
            Severity::Error
        } else {
            Severity::Warning
        },
        code,
        message: sentence(&format!("{prefix}{message}")),
        node,
        fix: is_spare.then_some(("Delete", Edit::Delete)),
    }
}
