//! The light in the open space of a level, for the things that move through it.

use std::collections::BTreeMap;

use glam::{BVec3, IVec3, Vec3};
use maquette_geom::BakedLight;
use serde::{Deserialize, Serialize};

/// Probes on those points of a grid that are near a surface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    /// The distance between neighbours, in metres.
    pub spacing: f32,
    /// The probes, by their points of the grid.
    pub by_cell: BTreeMap<[i32; 3], Probe>,
}

/// The light at one point, apart from what comes straight from lamps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// The light on a surface that faces each of the [`FACINGS`](Self::FACINGS).
    pub light: [Vec3; 6],
    /// How far it is to the first surface in each of those directions, as a share of the spacing.
    pub clearance: [f32; 6],
}

impl Probes {
    /// The grid is shifted by this share of a cell, since walls and floors favour round numbers.
    pub const SHIFT: f32 = 0.41;

    /// Where a point of the grid is.
    pub fn position_of(&self, cell: IVec3) -> Vec3 {
        (cell.as_vec3() + Self::SHIFT) * self.spacing
    }

    /// The lowest corner of the cell that holds a point.
    pub fn cell_of(&self, point: Vec3) -> IVec3 {
        (point / self.spacing - Self::SHIFT)
            .floor()
            .clamp(Vec3::splat(-1e9), Vec3::splat(1e9))
            .as_ivec3()
    }

    /// A blend of the probes around a point, if there are any. Those behind a wall count only if
    /// all are.
    pub fn light_at(&self, point: Vec3) -> Option<BakedLight> {
        let (mut sum, mut total) = ([Vec3::ZERO; 6], 0.0);
        for corner in 0..8 {
            let cell = self.cell_of(point) + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let Some(probe) = self.by_cell.get(&cell.to_array()) else {
                continue;
            };
            let offset = (point - self.position_of(cell)) / self.spacing;
            let nearness = (1.0 - offset.abs())
                .max(Vec3::splat(0.01))
                .element_product();
            let weight = if probe.sees(offset) {
                nearness
            } else {
                nearness * 1e-7
            };
            for (sum, light) in sum.iter_mut().zip(probe.light) {
                *sum += light * weight;
            }
            total += weight;
        }
        (total > 0.0).then(|| BakedLight::Probe {
            mean: sum.iter().sum::<Vec3>() / (6.0 * total),
            slopes: [0, 1, 2].map(|axis| (sum[axis] - sum[axis + 3]) / (2.0 * total)),
        })
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut lights = self.by_cell.values().flat_map(|probe| probe.light);
        self.by_cell.is_empty() || self.spacing.is_normal() && lights.all(Vec3::is_finite)
    }
}

impl Probe {
    /// The directions that it measures.
    pub const FACINGS: [Vec3; 6] = [
        Vec3::X,
        Vec3::Y,
        Vec3::Z,
        Vec3::NEG_X,
        Vec3::NEG_Y,
        Vec3::NEG_Z,
    ];

    fn sees(&self, offset: Vec3) -> bool {
        let [ahead, behind] = [0, 3].map(|first| Vec3::from_slice(&self.clearance[first..]));
        let is_clear: BVec3 = offset.cmple(ahead) & offset.cmpge(-behind);
        is_clear.all()
    }
}
