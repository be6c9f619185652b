//! Where a level has more faces than a game needs.

use std::collections::BTreeMap;

use glam::Vec3;
use maquette_geom::Aabb;

use super::{FaceId, Level};
use crate::triangle::centre;

/// The size of the blocks that faces are counted in, in metres.
const BLOCK: Vec3 = Vec3::new(1.0, 1.0, 2.0);

/// A patch of faces that are too small.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseRegion {
    /// The faces.
    pub faces: Vec<FaceId>,
    /// The box around them.
    pub bounds: Aabb,
}

impl Level {
    /// Finds each square metre of a floor that has the middles of more than `most` faces, and joins
    /// those that touch.
    pub fn dense_regions(&self, most: usize) -> Vec<DenseRegion> {
        let mut blocks = BTreeMap::<[i64; 3], Vec<FaceId>>::new();
        for (part, found) in self.parts.iter().enumerate() {
            for face in 0..found.mesh.face_count() {
                // Floors tend to be at whole heights, which must not be where blocks meet.
                let block = ((centre(found.triangle(face)) + Vec3::Z * 0.77) / BLOCK).floor();
                blocks
                    .entry(block.as_i64vec3().into())
                    .or_default()
                    .push(FaceId { part, face });
            }
        }
        blocks.retain(|_, faces| faces.len() > most);
        let mut regions = Vec::new();
        while let Some(first) = blocks.pop_first() {
            let (mut pending, mut faces) = (vec![first], Vec::new());
            while let Some(([x, y, z], more)) = pending.pop() {
                faces.extend(more);
                let round = (0..27).map(|at| [x + at % 3 - 1, y + at / 3 % 3 - 1, z + at / 9 - 1]);
                pending.extend(round.filter_map(|block| blocks.remove_entry(&block)));
            }
            faces.sort_unstable();
            let corners = faces
                .iter()
                .flat_map(|id| self.parts[id.part].triangle(id.face));
            regions.push(DenseRegion {
                bounds: Aabb::from_points(corners),
                faces,
            });
        }
        regions
    }
}
