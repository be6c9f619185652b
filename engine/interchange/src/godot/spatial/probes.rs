//! A bake's probes as Godot keeps them: points with spherical harmonics, tetrahedra between those, and a tree of
//! planes that finds the tetrahedron around a place.
//!
//! The probes are on a grid, so the tree first finds a cell. The order of a place's three coordinates within that then
//! tells which of the cell's six tetrahedra it is in.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::Probes;

use crate::{gltf::Axes, godot::syntax};

/// A cell takes about 600 bytes of text, so a grid with more is made coarser.
const MOST_CELLS: usize = 8_000;

/// What Godot's shaders multiply the constant harmonic by, and each linear one.
const HARMONIC_WEIGHTS: [f32; 2] = [0.886_227, 1.023_328];

/// The probes as cells, each of which is `stride` of the bake's wide.
struct Grid<'a> {
    probes: &'a Probes,
    stride: i32,
    /// The number of each corner of a cell.
    points: BTreeMap<[i32; 3], u32>,
    tetrahedra: Vec<[u32; 4]>,
    tree: Vec<Fork>,
}

/// A child is the index of a later fork, or -1 less that of a tetrahedron.
struct Fork {
    normal: Vec3,
    through: Vec3,
    over_and_under: [i32; 2],
}

/// The `probe_data` of a `LightmapGIData`, unless there are no probes.
pub fn probe_data(probes: &Probes) -> Option<String> {
    let cells_at = |stride: i32| {
        let cells = probes.by_cell.keys().map(|&cell| {
            IVec3::from(cell)
                .div_euclid(IVec3::splat(stride))
                .to_array()
        });
        (
            stride,
            Vec::from_iter(BTreeSet::from_iter(cells).into_iter().map(IVec3::from)),
        )
    };
    let (stride, mut cells) = (1..)
        .map(cells_at)
        .find(|(_, cells)| cells.len() <= MOST_CELLS)
        .filter(|(_, cells)| !cells.is_empty())?;
    let mut grid = Grid {
        probes,
        stride,
        points: BTreeMap::new(),
        tetrahedra: Vec::new(),
        tree: Vec::new(),
    };
    grid.add_cells(&mut cells);

    let mut points = Vec::from_iter(
        grid.points
            .iter()
            .map(|(&point, &number)| (number, IVec3::from(point))),
    );
    points.sort_unstable_by_key(|&(number, _)| number);
    let positions = || points.iter().map(|&(_, point)| grid.position_of(point));
    let bounds = Aabb::from_points(positions().map(|at| Axes::Gltf.vector(at)));
    let harmonics = points
        .iter()
        .flat_map(|&(_, point)| grid.harmonics_at(point));
    let forks = grid.tree.iter().flat_map(|fork| {
        let plane = Axes::Gltf
            .vector(fork.normal)
            .extend(fork.normal.dot(fork.through));
        plane
            .to_array()
            .map(|number| number.to_bits().cast_signed())
            .into_iter()
            .chain(fork.over_and_under)
    });
    let entries = [
        ("baked_exposure", syntax::float(1.0)),
        (
            "bounds",
            syntax::numbers(
                "AABB",
                [bounds.min, bounds.size()]
                    .into_iter()
                    .flat_map(|it| it.to_array()),
            ),
        ),
        ("bsp", syntax::indices(forks)),
        ("interior", false.to_string()),
        ("points", syntax::points3(positions())),
        (
            "sh",
            syntax::numbers(
                "PackedColorArray",
                harmonics.flat_map(|light| light.extend(1.0).to_array()),
            ),
        ),
        (
            "tetrahedra",
            syntax::indices(grid.tetrahedra.as_flattened().iter().copied()),
        ),
    ];
    Some(format!(
        "{{\n{}\n}}",
        entries
            .map(|(key, value)| format!("\"{key}\": {value}"))
            .join(",\n")
    ))
}

impl Grid<'_> {
    fn position_of(&self, point: IVec3) -> Vec3 {
        self.probes.position_of(point * self.stride)
    }

    /// Halves some cells until each is alone. A place between cells goes to one that is near.
    fn add_cells(&mut self, cells: &mut [IVec3]) -> i32 {
        let [least, most] =
            [IVec3::min, IVec3::max].map(|pick| cells.iter().copied().fold(cells[0], pick));
        if least == most {
            return self.add_orders(least, [0, 1, 2], 0);
        }
        let (axis, middle) = (
            (most - least).max_position(),
            least + (most - least + 1) / 2,
        );
        cells.sort_by_key(|cell| cell[axis]);
        let (under, over) =
            cells.split_at_mut(cells.partition_point(|cell| cell[axis] < middle[axis]));
        self.add_fork(Vec3::AXES[axis], middle, |grid| {
            [grid.add_cells(over), grid.add_cells(under)]
        })
    }

    /// Sorts the axes by how far along each a place is in its cell, with three comparisons of neighbours.
    fn add_orders(&mut self, cell: IVec3, axes: [usize; 3], compared: usize) -> i32 {
        let Some(&first) = [0, 1, 0].get(compared) else {
            return self.add_tetrahedron(cell, axes);
        };
        let mut swapped = axes;
        swapped.swap(first, first + 1);
        // If the second comparison swaps nothing, the first two axes are in order already.
        let next = if compared == 1 { 3 } else { compared + 1 };
        let normal = (Vec3::AXES[axes[first]] - Vec3::AXES[axes[first + 1]]).normalize();
        self.add_fork(normal, cell, |grid| {
            [
                grid.add_orders(cell, axes, next),
                grid.add_orders(cell, swapped, compared + 1),
            ]
        })
    }

    fn add_fork(
        &mut self,
        normal: Vec3,
        point: IVec3,
        children: impl FnOnce(&mut Self) -> [i32; 2],
    ) -> i32 {
        let index = self.tree.len();
        self.tree.push(Fork {
            normal,
            through: self.position_of(point),
            over_and_under: [0; 2],
        });
        self.tree[index].over_and_under = children(self);
        index as i32
    }

    /// Its corners are those that a walk across a cell passes, along the axes in an order.
    fn add_tetrahedron(&mut self, cell: IVec3, axes: [usize; 3]) -> i32 {
        let corners = [0, 1, 2, 3].map(|steps| {
            let (point, next) = (
                cell + axes[..steps]
                    .iter()
                    .map(|&axis| IVec3::AXES[axis])
                    .sum::<IVec3>(),
                self.points.len() as u32,
            );
            *self.points.entry(point.to_array()).or_insert(next)
        });
        self.tetrahedra.push(corners);
        -(self.tetrahedra.len() as i32)
    }

    /// A point that has no probe, as inside a wall, takes the light of the nearest that there is.
    fn harmonics_at(&self, point: IVec3) -> [Vec3; 9] {
        let around = |reach: i32| {
            let steps = move || -reach..=reach;
            let offsets = steps().flat_map(move |x| {
                steps().flat_map(move |y| steps().map(move |z| IVec3::new(x, y, z)))
            });
            let known = offsets.filter_map(|offset| {
                Some((
                    offset,
                    self.probes
                        .by_cell
                        .get(&(point * self.stride + offset).to_array())?,
                ))
            });
            known.min_by_key(|(offset, _)| offset.length_squared())
        };
        let mut harmonics = [Vec3::ZERO; 9];
        if let Some((_, probe)) = (0..=self.stride).find_map(around) {
            // Godot has the linear ones in the order of its Y, Z and X.
            let slope = |axis: usize| {
                (probe.light[axis] - probe.light[axis + 3]) / (2.0 * HARMONIC_WEIGHTS[1])
            };
            let mean = probe.light.iter().sum::<Vec3>() / (6.0 * HARMONIC_WEIGHTS[0]);
            harmonics[..4].copy_from_slice(&[mean, slope(2), -slope(1), slope(0)]);
        }
        harmonics.map(|light| (light * 1e4).round() / 1e4)
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat3;

    use super::*;

    #[test]
    fn the_tree_finds_the_tetrahedron_around_any_place_in_a_cell() {
        let probes = Probes {
            spacing: 1.5,
            ..Probes::default()
        };
        let mut cells =
            [[0, 0, 0], [1, 0, 0], [-3, 2, 0], [-3, 2, 1], [5, -1, -2]].map(IVec3::from);
        let mut grid = Grid {
            probes: &probes,
            stride: 2,
            points: BTreeMap::new(),
            tetrahedra: Vec::new(),
            tree: Vec::new(),
        };
        grid.add_cells(&mut cells);
        let points = BTreeMap::from_iter(
            grid.points
                .iter()
                .map(|(&point, &number)| (number, grid.position_of(point.into()))),
        );

        let mut random = fastrand::Rng::with_seed(1);
        for cell in cells.repeat(50) {
            let place =
                grid.position_of(cell) + Vec3::from_array([(); 3].map(|()| random.f32() * 3.0));
            let mut child = 0;
            while let Ok(index) = usize::try_from(child) {
                let fork = &grid.tree[index];
                child = fork.over_and_under
                    [usize::from((place - fork.through).dot(fork.normal) <= 0.0)];
            }
            let [a, b, c, d] = grid.tetrahedra[(-1 - child) as usize].map(|corner| points[&corner]);
            let shares = Mat3::from_cols(b - a, c - a, d - a).inverse() * (place - a);
            assert!(
                shares.min_element() > -1e-4 && shares.element_sum() < 1.0001,
                "{shares}"
            );
        }
    }
}
