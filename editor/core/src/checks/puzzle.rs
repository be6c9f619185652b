//! What is wrong with the puzzles of a document.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use maquette_puzzle::{
    PieceKind,
    documents::{Fault, Level, level_of, levels, piece_of},
};
use maquette_scene::{Document, Graph, Slot, read_bytes, resolve_link, sample_name};

use super::{Problem, Severity};
use crate::{edits::Edit, landmarks::Landmarks, workbench::sentence};

/// The problems of each level, kept current by checking only the levels that change.
#[derive(Default)]
pub struct PuzzleProblems(BTreeMap<Slot, Vec<Problem>>);

/// Where stairs lead.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// Another level of the same document.
    Level(Slot),
    File(PathBuf),
}

impl PuzzleProblems {
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.values().flatten()
    }

    /// `file` is where the document is saved.
    pub fn update(
        &mut self,
        document: &Document,
        file: Option<&Path>,
        graph: &Graph,
        landmarks: &Landmarks,
        touched: &[Slot],
    ) {
        // A tile map with no entities is no puzzle, and has no rules to break.
        if landmarks.entities().next().is_none() {
            return self.0.clear();
        }
        let all = levels(graph);
        let changed = Vec::from_iter(touched.iter().map(|&slot| {
            graph
                .get(slot)
                .map_or(Slot::ROOT, |_| level_of(graph, slot))
        }));
        if changed.contains(&Slot::ROOT) || touched.iter().any(|slot| all.contains(slot)) {
            self.0.clear();
        }
        for &top in &all {
            if changed.contains(&top) || !self.0.contains_key(&top) {
                let level = Level::new(document, graph, top);
                let stairs = level
                    .entities()
                    .iter()
                    .filter_map(|&slot| check_stairs(graph, file, slot));
                let prefix = if top == Slot::ROOT {
                    String::new()
                } else {
                    format!("{}: ", level.name())
                };
                self.0.insert(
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

/// The level that stairs name: one of their document's by its name, or else a file, from the folder
/// of the document's own.
pub fn destination(graph: &Graph, file: Option<&Path>, name: &str) -> Option<Destination> {
    let name = Some(name.trim()).filter(|name| !name.is_empty())?;
    let here = levels(graph)
        .into_iter()
        .find(|&top| top != Slot::ROOT && graph[top].node.name == name);
    Some(here.map_or_else(
        || Destination::File(resolve_link(file.unwrap_or(Path::new("untitled")), name)),
        Destination::Level,
    ))
}

fn check_stairs(graph: &Graph, file: Option<&Path>, slot: Slot) -> Option<Fault> {
    let PieceKind::Stairs { level, .. } = piece_of(&graph[slot].node)? else {
        return None;
    };
    let message = match destination(graph, file, &level) {
        None => "name no level".to_owned(),
        Some(Destination::File(path))
            if !path.is_file() && (sample_name(&path).is_none() || read_bytes(&path).is_err()) =>
        {
            format!("name “{level}”, which is neither a level here nor a file")
        }
        Some(_) => return None,
    };
    let message = format!("“{}” lead nowhere: they {message}", graph[slot].node.name);
    Some(Fault {
        severity: maquette_puzzle::Severity::Warning,
        code: "stairs_lead_nowhere",
        message,
        node: graph[slot].address.clone(),
    })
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
