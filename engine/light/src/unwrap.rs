//! Cutting a mesh into charts, and laying those flat in a lightmap.
//!
//! A chart is a connected patch that faces roughly one way, and is projected along that. The sides of
//! its box run through the middles of texels, so that a wall or a floor has texels right on its edges,
//! and filtering never reads another chart.

use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec3, vec2};
use maquette_geom::{Rect, TriMesh};
use maquette_scene::Unwrap;
use rustc_hash::FxHashMap;

use crate::{
    atlas::{LARGEST, shelve},
    raster::covered_texels,
    tracer::{blend, facing},
};

/// The cosine of the widest angle between a chart's first triangle and any other.
const SPREAD: f32 = 0.77;
/// The spare texels on each side of a chart.
const GUTTER: u32 = 1;
/// A mesh's own coordinates must cover this share of their square. Less means that they are its
/// corner of an atlas for many meshes.
const LEAST_COVER: f32 = 0.1;
/// Gaps that were left for a lightmap of unknown size need at least this many texels each way.
const SMALLEST_OWN: u32 = 32;

struct Chart {
    triangles: Vec<u32>,
    /// Projects a position onto the chart's plane.
    axes: [Vec3; 2],
    bounds: Rect,
}

/// A mesh at its size in the world.
struct Surface<'a> {
    mesh: &'a TriMesh,
    positions: Vec<Vec3>,
    /// The normal and the area of each triangle that is not degenerate.
    facings: Vec<Option<(Vec3, f32)>>,
}

/// Unwraps a mesh that is stretched along its axes. Also returns the density that it was given,
/// which is lower than the one asked for if it would not fit on a page. `None` if none would.
pub fn unwrap(mesh: &TriMesh, stretch: Vec3, mut density: f32) -> Option<(Unwrap, f32)> {
    let surface = Surface::new(mesh, stretch);
    if let Some(own) = surface.with_own_uvs(density) {
        return Some(own);
    }
    density = density.min(LARGEST as f32 / surface.area().sqrt());
    let charts = surface.charts(density);
    for _ in 0..64 {
        let sizes = Vec::from_iter(
            charts
                .iter()
                .map(|chart| chart.span(density) + 1 + 2 * GUTTER),
        );
        let (corners, size) = shelve(&sizes);
        if size.max_element() <= LARGEST {
            return Some((surface.lay_out(&charts, &corners, size, density), density));
        }
        density *= (LARGEST as f32 / size.max_element() as f32).min(0.9);
    }
    None
}

impl<'a> Surface<'a> {
    fn new(mesh: &'a TriMesh, stretch: Vec3) -> Self {
        let positions = Vec::from_iter(mesh.positions().iter().map(|&at| at * stretch));
        let corners = mesh
            .triangles()
            .iter()
            .map(|corners| corners.map(|vertex| positions[vertex as usize]));
        Self {
            mesh,
            facings: corners.map(|corners| facing(corners, 1.0)).collect(),
            positions,
        }
    }

    fn area(&self) -> f32 {
        self.facings.iter().flatten().map(|&(_, area)| area).sum()
    }

    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.mesh.triangles()[triangle as usize].map(|vertex| self.positions[vertex as usize])
    }

    fn with_own_uvs(&self, density: f32) -> Option<(Unwrap, f32)> {
        let uvs = self.mesh.lightmap_uvs();
        if uvs.is_empty()
            || uvs
                .iter()
                .any(|uv| uv.min_element() < -1e-3 || uv.max_element() > 1.001)
        {
            return None;
        }
        let corners = self
            .mesh
            .triangles()
            .iter()
            .map(|corners| corners.map(|vertex| uvs[vertex as usize]));
        let cover: f32 = corners
            .map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0)
            .sum();
        let metres = (self.area() / cover).sqrt();
        let side = ((metres * density).ceil() as u32).clamp(SMALLEST_OWN, LARGEST);
        (LEAST_COVER..=1.001).contains(&cover).then(|| {
            let unwrap = Unwrap {
                shape: Unwrap::shape_of(self.mesh),
                size: UVec2::splat(side),
                sources: (0..uvs.len() as u32).collect(),
                uvs: uvs.to_vec(),
                triangles: self.mesh.triangles().to_vec(),
                ..Unwrap::default()
            };
            (unwrap, density.min(side as f32 / metres))
        })
    }

    /// Each chart grows from the largest triangle that is left.
    fn charts(&self, density: f32) -> Vec<Chart> {
        let mut by_edge = FxHashMap::<_, Vec<u32>>::default();
        let mut seeds = Vec::from_iter(
            (0..)
                .zip(&self.facings)
                .filter_map(|(triangle, facing)| Some((triangle, (*facing)?))),
        );
        for &(triangle, _) in &seeds {
            self.edges(triangle)
                .into_iter()
                .for_each(|edge| by_edge.entry(edge).or_default().push(triangle));
        }
        seeds.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));

        let (mut charts, mut is_taken) = (Vec::new(), vec![false; self.facings.len()]);
        for (seed, (normal, _)) in seeds {
            if std::mem::replace(&mut is_taken[seed as usize], true) {
                continue;
            }
            let (mut triangles, mut next) = (vec![seed], 0);
            while let Some(&triangle) = triangles.get(next) {
                next += 1;
                // Very many triangles on one edge are no surface, and would take their square in time.
                for &other in self
                    .edges(triangle)
                    .iter()
                    .flat_map(|edge| by_edge[edge].iter().take(8))
                {
                    let is_alike = self.facings[other as usize]
                        .is_some_and(|(its, _)| its.dot(normal) > SPREAD);
                    if is_alike && !std::mem::replace(&mut is_taken[other as usize], true) {
                        triangles.push(other);
                    }
                }
            }
            self.add_chart(triangles, normal, density, &mut charts);
        }
        charts
    }

    /// Edges go by place and not by index, since faces with their own normals share no vertices.
    fn edges(&self, triangle: u32) -> [[[u32; 3]; 2]; 3] {
        let [a, b, c] = self
            .corners(triangle)
            .map(|at| (at + 0.0).to_array().map(f32::to_bits));
        [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
    }

    /// Halves a patch by height until no part lies over itself, as the turns of a spiral ramp would.
    fn add_chart(
        &self,
        mut triangles: Vec<u32>,
        normal: Vec3,
        density: f32,
        charts: &mut Vec<Chart>,
    ) {
        let (axes, bounds) = self.tightest_projection(&triangles, normal);
        if triangles.len() < 2 || !self.overlaps(&triangles, axes, bounds, density) {
            return charts.push(Chart {
                triangles,
                axes,
                bounds,
            });
        }
        let height = |&triangle: &u32| self.corners(triangle).iter().sum::<Vec3>().dot(normal);
        triangles.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let upper = triangles.split_off(triangles.len() / 2);
        self.add_chart(triangles, normal, density, charts);
        self.add_chart(upper, normal, density, charts);
    }

    /// Of the projections that follow an edge of one of the first triangles, the one with the least box.
    fn tightest_projection(&self, triangles: &[u32], normal: Vec3) -> ([Vec3; 2], Rect) {
        let edges = triangles.iter().take(4).flat_map(|&triangle| {
            let [a, b, c] = self.corners(triangle);
            [b - a, c - b, a - c]
        });
        let directions =
            edges.filter_map(|edge| edge.reject_from_normalized(normal).try_normalize());
        let projections = directions
            .chain([normal.any_orthonormal_vector()])
            .map(|across| {
                let axes = [across, across.cross(normal)];
                let corners = triangles
                    .iter()
                    .flat_map(|&triangle| self.corners(triangle));
                (axes, Rect::from_points(corners.map(|at| project(axes, at))))
            });
        // Wide charts fill shelves better than tall ones, and the perimeter breaks a triangle's tie.
        let cost = |bounds: &Rect| bounds.area() + 0.01 * bounds.size().element_sum().powi(2);
        let (axes, bounds) = projections
            .min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)))
            .expect("one is always tried");
        if bounds.size().x >= bounds.size().y {
            return (axes, bounds);
        }
        (
            [axes[1], axes[0]],
            Rect::from_points([bounds.min, bounds.max].map(|at| vec2(at.y, at.x))),
        )
    }

    fn overlaps(&self, triangles: &[u32], axes: [Vec3; 2], bounds: Rect, density: f32) -> bool {
        let height = |at: Vec3| at.dot(axes[0].cross(axes[1])) * density;
        let heights = || {
            triangles
                .iter()
                .flat_map(|&triangle| self.corners(triangle))
                .map(height)
        };
        if heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min) < 1.0 {
            return false;
        }
        let scale = density.min(LARGEST as f32 / bounds.size().max_element());
        let mut found = FxHashMap::<IVec2, f32>::default();
        triangles.iter().any(|&triangle| {
            let corners = self.corners(triangle);
            covered_texels(
                corners.map(|at| (project(axes, at) - bounds.min) * scale),
                0.0,
            )
            .any(|(texel, shares)| {
                let here = height(blend(corners, shares));
                (*found.entry(texel).or_insert(here) - here).abs() > 0.5
            })
        })
    }

    fn lay_out(&self, charts: &[Chart], corners: &[UVec2], size: UVec2, density: f32) -> Unwrap {
        let mut unwrap = Unwrap {
            shape: Unwrap::shape_of(self.mesh),
            size,
            ..Unwrap::default()
        };
        // Every corner of a degenerate triangle is the first vertex, which leaves it as unseen as it was.
        unwrap.triangles = vec![[0; 3]; self.facings.len()];
        let mut copies = vec![(usize::MAX, 0); self.positions.len()];
        for (number, (chart, corner)) in charts.iter().zip(corners).enumerate() {
            let scale = chart.span(density).as_vec2() / chart.bounds.size().max(Vec2::splat(1e-12));
            let texel_from_chart = Affine2::from_mat2_translation(
                Mat2::from_diagonal(scale),
                (corner + GUTTER).as_vec2() + 0.5,
            );
            for &triangle in &chart.triangles {
                unwrap.triangles[triangle as usize] =
                    self.mesh.triangles()[triangle as usize].map(|vertex| {
                        let copy = &mut copies[vertex as usize];
                        if copy.0 != number {
                            *copy = (number, unwrap.sources.len() as u32);
                            let in_chart = project(chart.axes, self.positions[vertex as usize])
                                - chart.bounds.min;
                            unwrap.sources.push(vertex);
                            unwrap
                                .uvs
                                .push(texel_from_chart.transform_point2(in_chart) / size.as_vec2());
                        }
                        copy.1
                    });
            }
        }
        unwrap
    }
}

impl Chart {
    /// The distance from its first texel to its last, each way.
    fn span(&self, density: f32) -> UVec2 {
        (self.bounds.size() * density)
            .round()
            .clamp(Vec2::ONE, Vec2::splat(1e6))
            .as_uvec2()
    }
}

fn project(axes: [Vec3; 2], at: Vec3) -> Vec2 {
    vec2(at.dot(axes[0]), at.dot(axes[1]))
}
