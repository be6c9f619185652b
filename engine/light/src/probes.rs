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
/// The spacing is doubled until no more cells than this lie along the surfaces.
const MOST_CELLS: usize = 30_000;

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
    pub fn around(tracer: &Tracer, density: f32, surface: &[Point]) -> Self {
        let mut probes = Probes {
            spacing: (TEXELS_APART / density).max(LEAST_SPACING),
            ..Probes::default()
        };
        let occupied = loop {
            let places = surface.iter().flat_map(|point| {
                let reach = if point.normal.z > 0.7 { 1.2 } else { 0.1 };
                [0.1, reach].map(|out| point.position + point.normal * out)
            });
            let mut cells = FxHashSet::default();
            places.for_each(|place| _ = cells.insert(probes.cell_of(place)));
            if cells.len() <= MOST_CELLS {
                break cells;
            }
            probes.spacing *= 2.0;
        };
        let corners = occupied.into_iter().flat_map(|cell| {
            (0..8).map(move |corner| cell + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))
        });
        let ways = Probe::FACINGS.map(Vec3A::from);
        for cell in FxHashSet::from_iter(corners) {
            let position = probes.position_of(cell).into();
            if !is_buried(tracer, position, &ways) {
                let clearance = ways.map(|way| {
                    tracer
                        .cast(position, way, probes.spacing)
                        .map_or(1.0, |(hit, _)| hit.distance / probes.spacing)
                });
                probes.by_cell.insert(
                    cell.to_array(),
                    Probe {
                        light: [Vec3::ZERO; 6],
                        clearance,
                    },
                );
            }
        }
        Self::of(probes)
    }

    /// The places of some probes.
    pub fn of(probes: Probes) -> Self {
        let mut blocks = BTreeMap::<_, BTreeSet<_>>::new();
        for &cell in probes.by_cell.keys() {
            blocks
                .entry(IVec3::from(cell).div_euclid(IVec3::splat(BLOCK)).to_array())
                .or_default()
                .insert(cell);
        }
        let cells = Vec::from_iter(blocks.values().flatten().copied());
        let points = cells.iter().flat_map(|&cell| {
            let (position, seed) = (probes.position_of(cell.into()), hash_of(&cell) as u32);
            (0..).zip(Probe::FACINGS).map(move |(side, normal)| Point {
                position,
                normal,
                sides: [Vec3::ZERO; 2],
                seed: mix(seed ^ side),
                is_open: false,
                is_probe: true,
            })
        });
        Self {
            points: points.collect(),
            tiles: blocks
                .values()
                .map(|block| (hash_of(&(probes.spacing, block)), 6 * block.len()))
                .collect(),
            probes,
            cells,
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
