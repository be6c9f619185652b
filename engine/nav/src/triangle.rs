//! Measures of one triangle or segment.

use glam::Vec3;

/// A face narrower than this has no area to speak of, in metres.
pub(crate) const THINNEST: f32 = 1e-4;

/// In square metres.
pub fn area(triangle: [Vec3; 3]) -> f32 {
    cross(triangle).length() * 0.5
}

/// Of unit length, or zero if the triangle has no area.
pub fn normal(triangle: [Vec3; 3]) -> Vec3 {
    cross(triangle).normalize_or_zero()
}

pub(crate) fn cross([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

pub(crate) fn centre([a, b, c]: [Vec3; 3]) -> Vec3 {
    a + ((b - a) + (c - a)) / 3.0
}

pub(crate) fn is_degenerate(triangle @ [a, b, c]: [Vec3; 3]) -> bool {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    cross(triangle).length() <= THINNEST * longest
}

/// Upright faces are not flipped, whichever way rounding leans them.
pub(crate) fn is_flipped(triangle: [Vec3; 3]) -> bool {
    normal(triangle).z < -1e-3 && !is_degenerate(triangle)
}

/// It slopes more than 60°, and rises more than a step of 0.5 m.
pub(crate) fn is_steep(triangle @ [a, b, c]: [Vec3; 3]) -> bool {
    normal(triangle).z < 0.5 && a.z.max(b.z).max(c.z) - a.z.min(b.z).min(c.z) > 0.5
}

/// How far along a segment its nearest point is, from 0 to 1.
pub(crate) fn fraction_along([from, to]: [Vec3; 2], point: Vec3) -> f32 {
    let fraction = (point - from).dot(to - from) / from.distance_squared(to);
    if fraction > 0.0 {
        fraction.min(1.0)
    } else {
        0.0
    }
}

pub(crate) fn nearest_on_segment(ends @ [from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    from + (to - from) * fraction_along(ends, point)
}

pub(crate) fn nearest_on_triangle(triangle @ [a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (up, sides) = (normal(triangle), [[a, b], [b, c], [c, a]]);
    let is_inside = |&[from, to]: &[Vec3; 2]| (to - from).cross(point - from).dot(up) > 0.0;
    if sides.iter().all(is_inside) {
        return point - up * up.dot(point - a);
    }
    let nearer = |p: Vec3, q: Vec3| {
        if q.distance_squared(point) < p.distance_squared(point) {
            q
        } else {
            p
        }
    };
    sides
        .map(|side| nearest_on_segment(side, point))
        .into_iter()
        .fold(a, nearer)
}

/// The point of a triangle that is straight over or under another. An upright one has none.
pub(crate) fn plumb(triangle: [Vec3; 3], point: Vec3) -> Option<Vec3> {
    let [a, b, c] = triangle.map(|at| at.truncate().as_dvec2() - point.truncate().as_dvec2());
    let weights = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
    let total: f64 = weights.iter().sum();
    let is_inside = total > 1e-10 && weights.iter().all(|&weight| weight >= -1e-6 * total);
    let rise =
        |corner: usize| weights[corner] / total * f64::from(triangle[corner].z - triangle[0].z);
    is_inside.then(|| point.with_z(triangle[0].z + (rise(1) + rise(2)) as f32))
}
