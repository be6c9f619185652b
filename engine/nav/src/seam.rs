//! Open edges that lie along one another, and how to sew them together.

mod follow;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_geom::{Aabb, Bvh};
use maquette_scene::Walkmesh;

pub use self::follow::VertexMove;
use crate::{
    Side,
    edit::{draft::Draft, merge::redirect},
    sets::Sets,
    triangle::{fraction_along, nearest_on_segment},
};

/// How near the edges of two meshes must be to connect them, in metres. Door hooks join as near.
pub(crate) const JOIN: f32 = 0.01;

/// Two open sides that run opposite ways along the same line, for all or part of their length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub sides: [Side; 2],
    /// The middle of the stretch that they share.
    pub place: Vec3,
    /// The widest that they part along it.
    pub gap: f32,
}

/// The cuts and welds that close some seams.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stitches {
    /// The vertices to put into each side, in order along it.
    cuts: BTreeMap<[u32; 2], Vec<u32>>,
    welds: BTreeMap<u32, u32>,
}

/// The seams among some sides that are no wider than `reach`, and that `may_pair` allows.
pub(crate) fn find(
    mesh: &Walkmesh,
    open: &[Side],
    reach: f32,
    may_pair: &dyn Fn(Side, Side) -> bool,
) -> Vec<Seam> {
    let boxes = Vec::from_iter(
        (0..)
            .zip(open)
            .map(|(key, side)| (key, Aabb::from_points(side.points(mesh)))),
    );
    let (mut bvh, mut seams) = (Bvh::default(), Vec::new());
    bvh.update(&boxes);
    for (&(key, bounds), &side) in boxes.iter().zip(open) {
        let near = bounds.expanded(Vec3::splat(reach));
        bvh.query(
            |other| other.min.cmple(near.max).all() && other.max.cmpge(near.min).all(),
            |other_key| {
                let other = open[other_key as usize];
                if other_key > key && side.face() != other.face() && may_pair(side, other) {
                    seams.extend(measure(mesh, [side, other], reach));
                }
            },
        );
    }
    seams.sort_by_key(|seam| seam.sides);
    seams
}

fn measure(mesh: &Walkmesh, sides: [Side; 2], reach: f32) -> Option<Seam> {
    let [first @ [a, b], second @ [c, d]] = sides.map(|side| side.points(mesh));
    if (b - a).try_normalize()?.dot((d - c).try_normalize()?) > -0.95 {
        return None;
    }
    let ends = [d, c].map(|end| nearest_on_segment(first, end));
    let gaps = ends.map(|end| nearest_on_segment(second, end) - end);
    let gap = gaps[0].length().max(gaps[1].length());
    let is_long_enough =
        ends[0].distance(ends[1]) > (2.0 * reach).min(0.5 * a.distance(b).min(c.distance(d)));
    // The two sides of a narrow strip also run opposite ways, but back to back.
    let outwards = (b - a).cross(Vec3::Z).normalize_or_zero();
    let faces_it = gaps.iter().all(|gap| gap.dot(outwards) >= -0.011);
    (gap <= reach && is_long_enough && faces_it).then(|| Seam {
        sides,
        place: ends[0].midpoint(ends[1]),
        gap,
    })
}

impl Seam {
    /// Whether an end of one side is in the middle of the other.
    pub fn is_staggered(&self, mesh: &Walkmesh, reach: f32) -> bool {
        let [[a, b], [c, d]] = self.sides.map(|side| side.points(mesh));
        a.distance(d).max(b.distance(c)) > 1.5 * reach
    }
}

impl Stitches {
    pub fn new(mesh: &Walkmesh, seams: &[Seam], reach: f32) -> Self {
        let mut sets = Sets::new(mesh.vertex_count() as usize);
        let mut cuts = BTreeMap::<[u32; 2], Vec<u32>>::new();
        let gap = |a: u32, b: u32| mesh.vertex(a).distance(mesh.vertex(b));
        let mut loose = BTreeSet::new();
        for &Seam {
            sides: [first, second],
            ..
        } in seams
        {
            for (side, other) in [(first, second), (second, first)] {
                let (ends, line) = (side.ends(mesh), side.points(mesh));
                // Each end of the other side belongs at the opposite end of this one, or short of it.
                for (vertex, end) in other.ends(mesh).into_iter().zip([ends[1], ends[0]]) {
                    let point = mesh.vertex(vertex);
                    loose.insert(vertex);
                    if gap(vertex, end) <= (1.5 * reach).min(0.5 * gap(ends[0], ends[1])) {
                        sets.join(vertex, end);
                    } else if (1e-6..1.0 - 1e-6).contains(&fraction_along(line, point))
                        && nearest_on_segment(line, point).distance(point) <= reach
                    {
                        cuts.entry(ends).or_default().push(vertex);
                    }
                }
            }
        }
        for (&[from, to], vertices) in &mut cuts {
            vertices.sort_by(|&a, &b| gap(from, a).total_cmp(&gap(from, b)));
            vertices.retain(|&vertex| {
                [from, to]
                    .iter()
                    .all(|&end| sets.lowest(end) != sets.lowest(vertex))
            });
            vertices.dedup_by(|a, b| {
                let is_same = gap(*a, *b) <= 0.2 * reach;
                if is_same {
                    sets.join(*a, *b);
                }
                is_same
            });
        }
        let welds = loose
            .into_iter()
            .map(|vertex| (vertex, sets.lowest(vertex)));
        Self {
            cuts,
            welds: welds.filter(|(from, to)| from != to).collect(),
        }
    }

    pub fn sew(&self, draft: &mut Draft) {
        for (&[mut from, to], vertices) in &self.cuts {
            for &vertex in vertices {
                draft.split_edge([from, to], vertex);
                from = vertex;
            }
        }
        redirect(draft, &self.welds);
    }
}
