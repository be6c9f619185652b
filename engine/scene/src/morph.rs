//! The weights of morph targets.
//!
//! A weight is a field of a node, so it is saved, overridden and scripted as any field is. A mesh
//! that has no weight for a target takes its parent's, since a model with several materials is a
//! group of meshes that must move as one.

use crate::{Address, Document, EditError, Kind, Node, Transaction, Value};

/// The key of a weight's field is this, followed by the name of its target.
pub const MORPH_PREFIX: &str = "morph:";

impl Node {
    /// The weight that its own fields give a morph target.
    pub fn morph_weight(&self, name: &str) -> Option<f32> {
        match self.fields.get(&format!("{MORPH_PREFIX}{name}"))? {
            &Value::Number(weight) => Some(weight as f32),
            _ => None,
        }
    }
}

impl Document {
    /// The weight of a morph target at a node: its own, or else its parent's, or else zero.
    pub fn morph_weight(&self, address: &Address, name: &str) -> f32 {
        let weight_at = |address: &Address| self.resolve(address)?.morph_weight(name);
        weight_at(address)
            .or_else(|| weight_at(&self.parent_of(address)?))
            .unwrap_or(0.0)
    }

    /// The names of the targets that a node's weights move: those of its own mesh or, if it has
    /// none, those of its children's.
    pub fn morph_names(&self, address: &Address) -> Vec<&str> {
        let morphs_at = |address: &Address| match self.resolve(address)?.kind {
            Kind::Mesh(mesh) => Some(self.triangles(address, mesh.source)?.morphs()),
            _ => None,
        };
        let morphs = morphs_at(address).map_or_else(
            || {
                self.children_of(address)
                    .iter()
                    .filter_map(morphs_at)
                    .collect()
            },
            |own| vec![own],
        );
        let mut seen = rustc_hash::FxHashSet::default();
        let names = morphs
            .into_iter()
            .flatten()
            .map(|morph| morph.name.as_str());
        names.filter(|&name| seen.insert(name)).collect()
    }
}

impl Transaction<'_> {
    /// Sets the weight of a morph target at a node.
    pub fn set_morph_weight(
        &mut self,
        address: &Address,
        name: &str,
        weight: f64,
    ) -> Result<(), EditError> {
        let key = format!("{MORPH_PREFIX}{name}");
        self.edit(address, |node| {
            _ = node.fields.insert(key, Value::Number(weight))
        })
    }
}
