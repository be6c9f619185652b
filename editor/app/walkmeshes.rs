//! The walkmeshes of a document, in numbers.

use std::collections::HashMap;

use maquette_scene::{Graph, Kind};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Walkmeshes {
    pub faces: usize,
    pub walkable: usize,
    /// Of the walkable faces, in square metres.
    pub area: f32,
    /// Walkable faces are of one island if they share a corner, to the centimetre.
    pub islands: usize,
}

impl Walkmeshes {
    pub fn of(graph: &Graph) -> Self {
        let (mut total, mut corners, mut parents) = (Self::default(), HashMap::new(), Vec::new());
        for (_, placed) in graph.iter() {
            let Kind::Walkmesh(mesh) = &placed.node.kind else {
                continue;
            };
            total.faces += mesh.faces().count();
            for face in mesh.faces().filter(|face| face.is_walkable()) {
                let [a, b, c] = mesh
                    .triangle(face)
                    .map(|at| placed.world_from_node.transform_point3(at));
                total.walkable += 1;
                total.area += (b - a).cross(c - a).length() * 0.5;
                let index = parents.len();
                parents.push(index);
                for corner in [a, b, c] {
                    let mut other = *corners
                        .entry((corner * 100.0).round().as_ivec3())
                        .or_insert(index);
                    // Every face on the way to the root of that island now hangs from this one.
                    while other != index {
                        other = std::mem::replace(&mut parents[other], index);
                    }
                }
            }
        }
        total.islands = parents
            .iter()
            .enumerate()
            .filter(|(index, parent)| index == *parent)
            .count();
        total
    }
}
