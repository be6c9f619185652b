//! What is wrong with the puzzles of a document.

pub mod stairs;

use std::collections::BTreeMap;

use maquette_puzzle::documents::{Fault, Level, level_of, levels};
use maquette_scene::{Document, Slot};
use maquette_workbench::{
    check::{Check, Checked, Problem, Severity},
    edits::structure::Delete,
    node_index::NodeIndex,
    tab::Tab,
    units::sentence,
};

use self::stairs::Destinations;
use crate::edits::cell_size::SetCellSize;

/// The problems of each level, kept current by checking only the levels that change.
#[derive(Default)]
pub struct PuzzleProblems {
    by_level: BTreeMap<Slot, Vec<Problem>>,
    pub destinations: Destinations,
}

impl Check for PuzzleProblems {
    fn problems(&self) -> Vec<&[Problem]> {
        self.by_level.values().map(Vec::as_slice).collect()
    }

    fn update(&mut self, checked: Checked, node_index: &NodeIndex, touched: &[Slot]) {
        let Checked {
            formats,
            document,
            graph,
            file,
        } = checked;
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
                    .filter_map(|&slot| self.destinations.check(formats, graph, file, slot));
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
                        .map(|fault| problem(document, &prefix, fault))
                        .collect(),
                );
            }
        }
    }
}

fn problem(
    document: &Document,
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
    let cell = document
        .resolve(&node)
        .and_then(|layer| Some(layer.tiles()?.cell));
    let side = cell.filter(|cell| cell.x == cell.y && cell.x != document.piece_grid().side);
    let resize = side
        .filter(|_| code == "tile_size")
        .map(|cell| ("Use Its Cell Size", SetCellSize(cell.x).into()));
    Problem {
        select: None,
        severity: if severity == maquette_puzzle::Severity::Error {
            Severity::Error
        } else {
            Severity::Warning
        },
        code,
        message: sentence(&format!("{prefix}{message}")),
        node,
        fix: is_spare.then_some(("Delete", Delete.into())).or(resize),
    }
}

/// The spawn points of the level that stairs with this destination would lead to.
pub fn spawns_in(tab: &Tab, level: &str) -> Vec<String> {
    let destinations = &tab.analysis().check::<PuzzleProblems>().destinations;
    let spawns = destinations.entrances(
        &tab.file.formats,
        tab.graph(),
        tab.file.origin.path(),
        level,
    );
    spawns.ok().flatten().unwrap_or_default()
}
