//! Morph targets, which Godot calls blend shapes.

use std::sync::Arc;

use maquette_geom::TriMesh;
use maquette_scene::Slot;
use rustc_hash::FxHashSet;

use super::Builder;
use crate::godot::{syntax, tree::Index};

/// What Godot calls each of a mesh's targets.
pub fn names(mesh: &TriMesh) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |(number, morph): (usize, &maquette_geom::Morph)| {
        let mut name = syntax::name(&morph.name, &[]);
        while name.is_empty() || !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        name
    };
    mesh.morphs().iter().enumerate().map(name).collect()
}

impl Builder<'_> {
    /// Gives a `MeshInstance3D` that has its mesh the weights that a node has now.
    pub(super) fn set_weights(&mut self, slot: Slot, index: Index, mesh: &Arc<TriMesh>) {
        for (morph, name) in mesh.morphs().iter().zip(names(mesh)) {
            let weight = self
                .document
                .morph_weight(&self.graph[slot].address, &morph.name);
            let key = syntax::string(&format!("blend_shapes/{name}"));
            self.tree.set(index, key, syntax::float(weight));
        }
        if !mesh.morphs().is_empty() {
            self.morphed.insert(slot, (index, mesh.clone()));
        }
    }

    /// The paths from `from` to the blend shapes that take a weight from a node: its own, and those
    /// of its children that have no weight of their own.
    pub(super) fn blend_shape_paths(&self, from: Index, slot: Slot, target: &str) -> Vec<String> {
        let heirs = self
            .graph
            .children(slot)
            .filter(|&it| self.graph[it].node.morph_weight(target).is_none());
        let path = |slot| {
            let (index, mesh) = self.morphed.get(&slot)?;
            let place = mesh
                .morphs()
                .iter()
                .position(|morph| morph.name == target)?;
            Some(format!(
                "{}:{}",
                self.tree.path(from, *index),
                names(mesh)[place]
            ))
        };
        [slot].into_iter().chain(heirs).filter_map(path).collect()
    }
}
