//! Giving new nodes names that their siblings do not have.

use std::path::Path;

use maquette_geom::Transform;
use maquette_scene::{Document, EditError, Kind, Node, NodeId, Position, Transaction};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names in use among a node's children, for generating unique ones.
pub struct Names {
    taken: FxHashSet<String>,
    /// Where the search for each stem stopped, so that naming many copies is not quadratic.
    last_numbers: FxHashMap<String, u32>,
}

impl Names {
    pub fn under(document: &Document, parent: NodeId) -> Self {
        let names = document
            .children(parent)
            .filter_map(|id| Some(document.node(id)?.name.clone()));
        Self::among(names)
    }

    pub fn among(names: impl Iterator<Item = String>) -> Self {
        Self {
            taken: names.collect(),
            last_numbers: FxHashMap::default(),
        }
    }

    /// Takes `name` if it is free, and otherwise the first free one of "Crate 2", "Crate 3" and so
    /// on.
    pub fn claim(&mut self, name: &str) -> String {
        let stem = match name.rsplit_once(' ') {
            Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
            _ => name,
        };
        let number = self.last_numbers.entry(stem.to_owned()).or_insert(1);
        let mut candidate = name.to_owned();
        while !self.taken.insert(candidate.clone()) {
            *number += 1;
            candidate = format!("{stem} {number}");
        }
        candidate
    }
}

/// Adds a top-level node in front of all others, with a unique name.
pub fn at_top_level(
    tx: &mut Transaction,
    name: &str,
    kind: Kind,
    transform: Transform,
) -> Result<NodeId, EditError> {
    let name = Names::under(tx, NodeId::ROOT).claim(name);
    tx.insert(
        Position::LastIn(NodeId::ROOT),
        Node::new(name, kind).with_transform(transform),
    )
}

pub fn file_stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
