//! The lamps, sorted into a grid by what they reach.

use glam::{UVec3, Vec3, Vec3A};
use maquette_geom::{Aabb, Lamp};

const SIDE: u32 = 16;

pub struct Lamps {
    /// The linear light of each lamp.
    pub lights: Vec<Vec3A>,
    origin: Vec3,
    cells_per_metre: Vec3,
    cells: Vec<Vec<u32>>,
}

impl Lamps {
    /// A point outside `bounds` counts as in the nearest cell.
    pub fn new(lamps: &[(Lamp, Vec<u32>)], bounds: Aabb) -> Self {
        let mut grid = Self {
            lights: lamps.iter().map(|(lamp, _)| lamp.light().into()).collect(),
            origin: bounds.min,
            cells_per_metre: SIDE as f32 / bounds.size().max(Vec3::ONE),
            cells: vec![Vec::new(); SIDE.pow(3) as usize],
        };
        for (index, (lamp, _)) in (0..).zip(lamps) {
            let [low, high] = match lamp.bounds() {
                Some(reach) => [reach.min, reach.max].map(|corner| grid.cell_of(corner)),
                None => [UVec3::ZERO, UVec3::splat(SIDE - 1)],
            };
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    for x in low.x..=high.x {
                        grid.cells[index_of(UVec3::new(x, y, z))].push(index);
                    }
                }
            }
        }
        grid
    }

    /// The indices of the lamps that may reach a point.
    pub fn near(&self, point: Vec3A) -> &[u32] {
        &self.cells[index_of(self.cell_of(point.into()))]
    }

    fn cell_of(&self, point: Vec3) -> UVec3 {
        ((point - self.origin) * self.cells_per_metre)
            .as_uvec3()
            .min(UVec3::splat(SIDE - 1))
    }
}

fn index_of(cell: UVec3) -> usize {
    ((cell.z * SIDE + cell.y) * SIDE + cell.x) as usize
}
