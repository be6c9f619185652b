//! Tessellates paths as finely as the camera needs.

use std::{borrow::Cow, num::NonZero, sync::Arc, thread};

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use maquette_geom::{
    Aabb, Color, FillRule, Join, Path, PathGeometry, Pen, Tessellation, Viewpoint,
};

use crate::vertex_layouts;

/// These two match `scene.wgsl`.
const ON_STROKE: u32 = 1 << 31;
const LONGEST_SPREAD: f32 = 2.0;

/// Curves stray from their true line by between half this and this.
const TOLERANCE_PIXELS: f32 = 0.2;
/// Beyond this many triangles, a translucent stroke is left to overlap itself.
const MOST_MERGED_TRIANGLES: usize = 20_000;
const PATHS_WORTH_A_THREAD: usize = 64;

/// One way of cutting one path into triangles.
///
/// It depends only on the item and the camera, never on what was drawn before, or a damaged
/// redraw would differ from a full one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cut {
    address: usize,
    /// The tolerance is two to this power, in metres. Straight paths have no use for one.
    level: Option<i16>,
    /// Whether the stroke covers each point once, so that a translucent one is even.
    merged: bool,
}

/// The fill and then the stroke of a path.
pub struct Triangles {
    pub source: Arc<PathGeometry>,
    pub cut: Cut,
    /// Their `owner` still lacks the slot.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub fill_index_count: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec2,
    /// The way that a hairline widens, as a fraction of [`LONGEST_SPREAD`].
    spread: [i16; 2],
    /// The item's slot, with [`ON_STROKE`] on the stroke.
    pub owner: u32,
}

const _: () = assert!(size_of::<Vertex>() as u64 == vertex_layouts::PATH.array_stride);

impl Cut {
    /// `known` is any earlier cut of the same path, which saves looking through it for curves.
    pub fn choose(
        viewpoint: &Viewpoint,
        geometry: &Arc<PathGeometry>,
        stroke: Color,
        bounds: Aabb,
        known: Option<Self>,
    ) -> Self {
        let pixel = viewpoint.finest_pixel_size(bounds);
        let is_curved = known.map_or_else(|| geometry.is_curved(), |cut| cut.level.is_some());
        let level = is_curved.then(|| {
            // A path that is a few pixels across is as coarse as it will ever be.
            let size = bounds.size().max_element();
            let tolerance = (pixel * TOLERANCE_PIXELS).min(size / 16.0).max(size * 1e-6);
            (tolerance.to_bits() >> 23) as i16 - 127
        });
        Self {
            address: Arc::as_ptr(geometry).addr(),
            level,
            merged: !stroke.is_opaque() && geometry.stroke.is_some_and(|pen| pen.width > pixel),
        }
    }
}

impl Triangles {
    /// Tessellates many paths on all cores, and returns them in the same order.
    pub fn of_all(jobs: &[(Cut, &Arc<PathGeometry>)]) -> Vec<Self> {
        let run = |jobs: &[(Cut, &Arc<PathGeometry>)]| {
            Vec::from_iter(jobs.iter().map(|&(cut, geometry)| Self::new(cut, geometry)))
        };
        if jobs.len() < 2 * PATHS_WORTH_A_THREAD {
            return run(jobs);
        }
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let share = jobs.len().div_ceil(cores).max(PATHS_WORTH_A_THREAD);
        thread::scope(|scope| {
            let workers = Vec::from_iter(jobs.chunks(share).map(|jobs| scope.spawn(|| run(jobs))));
            (workers.into_iter())
                .flat_map(|worker| worker.join().expect("tessellation does not panic"))
                .collect()
        })
    }

    fn new(cut: Cut, geometry: &Arc<PathGeometry>) -> Self {
        let tolerance = match cut.level {
            Some(level) => 2.0_f32.powi(level.into()),
            None => geometry.bounds().size().max_element() * 1e-5,
        };
        let fill = geometry.tessellate_fill(tolerance);
        let mut stroke = with_cheap_joins(geometry, tolerance).tessellate_stroke(tolerance);
        if cut.merged && stroke.indices.len() <= 3 * MOST_MERGED_TRIANGLES {
            stroke = union(&stroke, tolerance).unwrap_or(stroke);
        }
        let stroke_indices =
            (stroke.indices.iter()).map(|index| index + fill.vertices.len() as u32);
        Self {
            source: Arc::clone(geometry),
            cut,
            vertices: (vertices(&fill, 0).chain(vertices(&stroke, ON_STROKE))).collect(),
            fill_index_count: fill.indices.len(),
            indices: fill.indices.iter().copied().chain(stroke_indices).collect(),
        }
    }
}

/// Mitres take half the triangles of round joins, and on a thin stroke they look the same.
fn with_cheap_joins(geometry: &PathGeometry, tolerance: f32) -> Cow<'_, PathGeometry> {
    match geometry.stroke {
        Some(pen) if pen.join == Join::Round && pen.width <= 4.0 * tolerance => {
            Cow::Owned(PathGeometry {
                stroke: Some(Pen {
                    join: Join::Mitre,
                    mitre_limit: 1.5,
                    ..pen
                }),
                ..geometry.clone()
            })
        }
        _ => Cow::Borrowed(geometry),
    }
}

fn vertices(tessellation: &Tessellation, owner: u32) -> impl Iterator<Item = Vertex> {
    (tessellation.vertices.iter().zip(&tessellation.spreads)).map(move |(&position, &spread)| {
        let spread = (spread / LONGEST_SPREAD).clamp_length_max(1.0) * f32::from(i16::MAX);
        Vertex {
            position,
            spread: spread.as_i16vec2().to_array(),
            owner,
        }
    })
}

/// The same area with no overlaps: the non-zero fill of the triangles, all wound one way.
fn union(triangles: &Tessellation, tolerance: f32) -> Option<Tessellation> {
    let contours = triangles.indices.as_chunks().0.iter().flat_map(|corners| {
        let [a, b, c] = corners.map(|index| triangles.vertices[index as usize]);
        let is_anticlockwise = (b - a).perp_dot(c - a) > 0.0;
        Path::polygon(if is_anticlockwise {
            [a, b, c]
        } else {
            [a, c, b]
        })
        .contours
    });
    let geometry = PathGeometry {
        path: Path {
            contours: contours.collect(),
        },
        fill: Some(FillRule::NonZero),
        stroke: None,
    };
    Some(geometry.tessellate_fill(tolerance * 0.1)).filter(|union| !union.indices.is_empty())
}
