//! Making polygons of triangles, or of loose sides.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::{Face, corner::Corner, face::area};

/// What becomes of a vertex in the middle of a flat area.
#[derive(Clone, Copy, PartialEq)]
pub enum Interior {
    /// The area stays as triangles.
    Kept,
    Dropped,
}

/// Joins triangles of one plane into one or more polygons. It gives `None` if that would lose a
/// vertex that must be kept, or if the outline touches itself.
pub fn join(
    triangles: &[[Corner; 3]],
    positions: &[Vec3],
    interior: Interior,
) -> Option<Vec<Face>> {
    if let [triangle] = triangles {
        return Some(vec![Face::new(triangle.to_vec())]);
    }
    let all = || {
        triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
    };
    let sides = FxHashSet::from_iter(all().map(|[from, to]| [from.vertex, to.vertex]));
    let outline =
        Vec::from_iter(all().filter(|[from, to]| !sides.contains(&[to.vertex, from.vertex])));
    let on_outline = FxHashSet::from_iter(outline.iter().map(|[from, _]| from.vertex));
    let loses_vertex =
        interior == Interior::Kept && all().any(|[from, _]| !on_outline.contains(&from.vertex));
    if loses_vertex || on_outline.len() != outline.len() || sides.len() != 3 * triangles.len() {
        return None;
    }
    let normal = triangles
        .iter()
        .map(|triangle| area(triangle, positions))
        .sum::<glam::DVec3>();
    faces_within(&outline, positions, normal.as_vec3())
}

/// A face for a triangle that [`join`] could not join to others.
pub fn loose(triangle: &[Corner; 3]) -> Face {
    Face {
        is_loose: true,
        ..Face::new(triangle.to_vec())
    }
}

/// The polygons that lie on the left of some sides, or `None` if those do not bound any.
pub fn faces_within(sides: &[[Corner; 2]], positions: &[Vec3], normal: Vec3) -> Option<Vec<Face>> {
    let size = |ring: &[Corner]| area(ring, positions).dot(normal.as_dvec3());
    let rings = rings(sides);
    if rings.is_empty() || rings.iter().map(Vec::len).sum::<usize>() != sides.len() {
        return None;
    }
    let (mut outlines, holes): (Vec<_>, Vec<_>) =
        rings.into_iter().partition(|ring| size(ring) >= 0.0);
    // A hole belongs to the smallest outline that is around it.
    outlines.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let mut faces = Vec::from_iter(outlines.into_iter().map(Face::new));
    for hole in holes {
        let point = positions[hole[0].vertex as usize].midpoint(positions[hole[1].vertex as usize]);
        let is_around = |face: &&mut Face| {
            size(&face.rings[0]) > -size(&hole) && face.contains(positions, point)
        };
        faces.iter_mut().find(is_around)?.rings.push(hole);
    }
    Some(faces)
}

/// Follows sides from end to start. Only rings that close, with three corners or more, are given.
pub fn rings(sides: &[[Corner; 2]]) -> Vec<Vec<Corner>> {
    let mut leaving = BTreeMap::<u32, Vec<[Corner; 2]>>::new();
    for &side in sides {
        leaving.entry(side[0].vertex).or_default().push(side);
    }
    let mut rings = Vec::new();
    for start in sides.iter().map(|[from, _]| from.vertex) {
        let (mut path, mut at) = (Vec::<Corner>::new(), start);
        let mut steps = BTreeMap::new();
        while let Some([from, to]) = leaving.get_mut(&at).and_then(Vec::pop) {
            steps.insert(at, path.len());
            path.push(from);
            at = to.vertex;
            if let Some(&step) = steps.get(&at) {
                let ring = path.split_off(step);
                ring.iter()
                    .for_each(|corner| _ = steps.remove(&corner.vertex));
                rings.push(ring);
            }
        }
    }
    rings.retain(|ring| ring.len() >= 3);
    rings
}
