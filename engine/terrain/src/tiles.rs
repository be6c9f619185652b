//! A terrain as ordinary meshes, for programs that cannot blend its layers.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, vec2};
use maquette_geom::TriMesh;
use rustc_hash::FxHashMap;

use crate::{field::HeightField, layer::dominant, patch::Lattice};

/// A point of a triangle, as shares of the vertices at its corners. It is the same from both sides of an edge.
type Blend = [(u32, u8); 3];

/// The triangles of one layer, as they are gathered.
#[derive(Default)]
struct Draft {
    /// The index of each point, for each axis along which its texture is projected.
    indices: FxHashMap<(Blend, usize), u32>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,

    triangles: Vec<[u32; 3]>,
}

impl HeightField {
    /// A square of ground as one mesh for each layer that shows most somewhere in it. It starts at a sample,
    /// and has at most so many cells each way, each `stride` samples wide.
    ///
    /// Triangles are cut along the lines where one layer gives way to another. Texture coordinates are in
    /// metres, and are projected from the side on a cliff.
    pub fn tile(&self, origin: IVec2, stride: i32, cells: i32) -> Vec<(usize, TriMesh)> {
        let lattice = Lattice::new(self, origin, stride, cells);
        let (vertices, weights) = lattice.vertices(self);
        let layers = Vec::from_iter(weights.iter().map(dominant));
        let layer_at = |vertex: u32| layers[vertex as usize];
        // The point of an edge at which the layers of its ends show equally.
        let crossing = |a: u32, b: u32| {
            let lead = |own: u32, other: u32| {
                weights[own as usize][layer_at(own)] - weights[own as usize][layer_at(other)]
            };
            let [a, b] = [a.min(b), a.max(b)];
            let share = (lead(a, b) / (lead(a, b) + lead(b, a)).max(1e-6) * 16.0)
                .round()
                .clamp(2.0, 14.0) as u8;
            [(a, 16 - share), (b, share), (b, 0)]
        };

        let mut drafts = BTreeMap::<usize, Draft>::new();
        for corners @ [a, b, c] in lattice.triangles(self, [0; 4]) {
            let facing = corners
                .iter()
                .map(|&corner| vertices.normals()[corner as usize])
                .sum::<Vec3>();
            let axis = (facing.abs() * Vec3::new(1.0, 1.0, 1.2)).max_position();
            let is_three_way = layer_at(a) != layer_at(b)
                && layer_at(b) != layer_at(c)
                && layer_at(c) != layer_at(a);
            let mut outlines = BTreeMap::<usize, Vec<Blend>>::new();
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let own = outlines.entry(layer_at(from)).or_default();
                own.push([(from, 16), (from, 0), (from, 0)]);
                if layer_at(from) != layer_at(to) {
                    own.push(crossing(from, to));
                    own.extend(is_three_way.then_some(corners.map(|corner| (corner, 1))));
                    outlines
                        .entry(layer_at(to))
                        .or_default()
                        .push(crossing(from, to));
                }
            }
            for (layer, outline) in outlines {
                drafts
                    .entry(layer)
                    .or_default()
                    .add(&vertices, &outline, axis);
            }
        }
        drafts
            .into_iter()
            .map(|(layer, draft)| (layer, draft.finish()))
            .collect()
    }
}

impl Draft {
    /// Adds a convex polygon.
    fn add(&mut self, vertices: &TriMesh, outline: &[Blend], axis: usize) {
        let corners = Vec::from_iter(
            outline
                .iter()
                .map(|&blend| self.index_of(vertices, blend, axis)),
        );
        self.triangles.extend(
            corners[1..]
                .windows(2)
                .map(|pair| [corners[0], pair[0], pair[1]]),
        );
    }

    fn index_of(&mut self, vertices: &TriMesh, blend: Blend, axis: usize) -> u32 {
        *self.indices.entry((blend, axis)).or_insert_with(|| {
            let total = blend
                .iter()
                .map(|&(_, share)| f32::from(share))
                .sum::<f32>();
            let shares = blend.map(|(vertex, share)| (vertex as usize, f32::from(share) / total));
            let mixed = |values: &[Vec3]| {
                shares
                    .iter()
                    .map(|&(vertex, share)| values[vertex] * share)
                    .sum::<Vec3>()
            };
            let at = mixed(vertices.positions());
            self.positions.push(at);
            self.normals
                .push(mixed(vertices.normals()).normalize_or(Vec3::Z));
            self.uvs
                .push([vec2(at.y, -at.z), vec2(at.x, -at.z), vec2(at.x, -at.y)][axis]);

            self.positions.len() as u32 - 1
        })
    }

    fn finish(self) -> TriMesh {
        TriMesh::new(self.positions, self.normals, self.uvs, self.triangles)
            .expect("a draft has finite numbers, and one of each attribute for each vertex")
    }
}
