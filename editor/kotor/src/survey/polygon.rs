//! Convex polygons in the plane.

use glam::DVec2;

/// The part of a convex polygon where an affine function is not negative.
pub fn clip(polygon: &[DVec2], side: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (from, to) in edges(polygon) {
        let (start, end) = (side(from), side(to));
        if start >= 0.0 {
            kept.push(from);
        }
        if start * end < 0.0 {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

/// What two convex polygons share. The corners of `window` must go anticlockwise.
pub fn intersection(polygon: &[DVec2], window: &[DVec2]) -> Vec<DVec2> {
    edges(window).fold(polygon.to_vec(), |kept, (from, to)| {
        clip(&kept, |point| (to - from).perp_dot(point - from))
    })
}

/// It is positive if the corners go anticlockwise.
pub fn area(polygon: &[DVec2]) -> f64 {
    let doubled = edges(polygon).map(|(from, to)| (from - polygon[0]).perp_dot(to - polygon[0]));
    doubled.sum::<f64>() * 0.5
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    let following = polygon.iter().cycle().skip(1);
    polygon.iter().copied().zip(following.copied())
}
