//! The names and the weights of morph targets.

use maquette_scene::{MORPH_PREFIX, Node, Value};

use super::records::distinct_names;
use crate::gltf::{schema, space::widened};

/// A name for each of a mesh's targets, all different.
pub fn names(mesh: &schema::Mesh) -> Vec<String> {
    let count = mesh
        .primitives
        .iter()
        .map(|it| it.targets.len())
        .max()
        .unwrap_or(0);
    distinct_names(
        (0..count).map(|target| mesh.extras[schema::TARGET_NAMES][target].as_str()),
        "Target",
    )
}

/// Gives a node a weight for every target. Even a zero is set, or the node would take its parent's.
pub fn set_weights(names: &[String], weights: &[f32], node: &mut Node) {
    for (target, name) in names.iter().enumerate() {
        let weight = weights
            .get(target)
            .filter(|it| it.is_finite())
            .map_or(0.0, |&it| widened(it));
        node.fields
            .insert(format!("{MORPH_PREFIX}{name}"), Value::Number(weight));
    }
}
