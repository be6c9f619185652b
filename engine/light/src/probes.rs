//! Placing probes in the open space near a level's surfaces.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec3, Vec3A};
use maquette_scene::{Probe, Probes};
use rustc_hash::FxHashSet;

use crate::{
    hash::{hash_of, mix},
    solids::is_buried,
    tracer::{Point, Tracer},
};

/// The probes are this many texels apart, and no nearer than the least spacing in metres.
const TEXELS_APART: f32 = 12.0;
const LEAST_SPACING: f32 = 1.0;
/// The side of the blocks of probes that are traced again, or kept, together.
const BLOCK: i32 = 3;

/// Probes that have no light yet. Each is six points, one for each way that it faces.
pub struct Sites {
    probes: Probes,
    /// The cell of each probe, in the order of the points.
    pub cells: Vec<[i32; 3]>,
    pub points: Vec<Point>,
    /// A hash of each block, and how many points it has.
    pub tiles: Vec<(u64, usize)>,
}

impl Sites {
    /// Surrounds the space in front of every surface, and above floors up to a person's height.
    pub fn around<'a>(
        tracer: &Tracer,
        density: f32,
        surface: impl Iterator<Item = &'a Point>,
    ) -> Self {
        let mut probes = Probes {
            spacing: (TEXELS_APART / density).max(LEAST_SPACING),
            ..Probes::default()
        };
        let mut occupied = FxHashSet::default();
        for point in surface {
            let reach = if point.normal.z > 0.7 { 1.2 } else { 0.1 };
            occupied.extend(
                [0.1, reach].map(|out| probes.cell_of(point.position + point.normal * out)),
            );
        }
        let mut blocks = BTreeMap::<_, BTreeSet<_>>::new();
        for cell in occupied.into_iter().flat_map(|cell| {
            (0..8).map(move |corner| cell + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))
        }) {
            blocks
                .entry(cell.div_euclid(IVec3::splat(BLOCK)).to_array())
                .or_default()
                .insert(cell.to_array());
        }

        let (mut cells, mut points, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
        let ways = Probe::FACINGS.map(Vec3A::from);
        for mut block in blocks.into_values() {
            block.retain(|&cell| !is_buried(tracer, probes.position_of(cell.into()).into(), &ways));
            for &cell in &block {
                let (position, seed) = (probes.position_of(cell.into()), hash_of(&cell) as u32);
                let clearance = ways.map(|way| {
                    tracer
                        .cast(position.into(), way, probes.spacing)
                        .map_or(1.0, |(hit, _)| hit.distance / probes.spacing)
                });
                probes.by_cell.insert(
                    cell,
                    Probe {
                        light: [Vec3::ZERO; 6],
                        clearance,
                    },
                );
                cells.push(cell);
                points.extend((0..).zip(Probe::FACINGS).map(|(side, normal)| Point {
                    position,
                    normal,
                    sides: [Vec3::ZERO; 2],
                    seed: mix(seed ^ side),
                    is_open: false,
                    is_probe: true,
                }));
            }
            tiles.extend(
                (!block.is_empty()).then(|| (hash_of(&(probes.spacing, &block)), 6 * block.len())),
            );
        }
        Self {
            probes,
            cells,
            points,
            tiles,
        }
    }

    /// The probes, given the light of each of their points.
    pub fn lit(&self, light: &[Vec3]) -> Probes {
        let mut probes = self.probes.clone();
        for (cell, &light) in self.cells.iter().zip(light.as_chunks().0) {
            probes
                .by_cell
                .entry(*cell)
                .and_modify(|probe| probe.light = light);
        }
        probes
    }
}
