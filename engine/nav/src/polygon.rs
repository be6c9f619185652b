//! Cutting a polygon in space into triangles, with no new vertices.

use glam::Vec3;

use crate::triangle::{THINNEST, cross, is_degenerate};

/// Past this many corners, the first ear that is found will do.
const CHOOSY: usize = 24;

/// Along the normal, and twice as long as the area.
pub(crate) fn area_vector(vertices: &[Vec3], ring: &[u32]) -> Vec3 {
    let at = |index: usize| vertices[ring[index] as usize];
    (2..ring.len())
        .map(|index| cross([at(0), at(index - 1), at(index)]))
        .sum()
}

/// Clips the best-shaped ears, as seen from `up`. There is no answer if the ring crosses itself,
/// runs clockwise, or needs a diagonal that `is_taken`.
pub(crate) fn triangulate(
    vertices: &[Vec3],
    ring: &[u32],
    up: Vec3,
    is_taken: &dyn Fn(u32, u32) -> bool,
) -> Option<Vec<[u32; 3]>> {
    let up = up.try_normalize()?;
    let at = |vertex: u32| vertices[vertex as usize];
    let (mut ring, mut triangles, mut resume) = (ring.to_vec(), Vec::new(), 0);
    while ring.len() >= 3 {
        let count = ring.len();
        let ear = |tip: usize| [count - 1, 0, 1].map(|step| ring[(tip + step) % count]);
        let quality = |tip: usize| {
            let corners = ear(tip);
            let triangle @ [a, b, c] = corners.map(at);
            let sides = [(a, b), (b, c), (c, a)];
            let is_inside = |point: Vec3| {
                (sides.iter()).all(|&(from, to)| {
                    cross([from, to, point]).dot(up) >= -THINNEST * from.distance(to)
                })
            };
            let spread: f32 = sides
                .iter()
                .map(|(from, to)| from.distance_squared(*to))
                .sum();
            let quality = cross(triangle).dot(up) / spread;
            let is_ear = quality > 1e-6
                && !is_degenerate(triangle)
                && (count == 3 || !is_taken(corners[0], corners[2]))
                && !ring
                    .iter()
                    .any(|other| !corners.contains(other) && is_inside(at(*other)));
            is_ear.then_some((tip, quality))
        };
        let mut ears = (0..count).filter_map(|step| quality((resume + step) % count));
        let (tip, _) = if count > CHOOSY {
            ears.next()?
        } else {
            ears.max_by(|a, b| a.1.total_cmp(&b.1))?
        };
        triangles.push(ear(tip));
        ring.remove(tip);
        resume = tip + 1;
    }
    Some(triangles)
}
