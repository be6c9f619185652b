//! Triangles on a grid of texels.

use glam::{IVec2, Mat2, Vec2};

use crate::{tracer::blend, world::texels_of};

/// The texels whose middles are within some reach of a triangle each way, with the shares of its
/// second and third corners there.
pub fn covered_texels(places: [Vec2; 3], reach: f32) -> impl Iterator<Item = (IVec2, Vec2)> {
    let [a, b, c] = places;
    let first = (a.min(b).min(c) - 0.5 - reach).ceil().as_ivec2();
    let last = (a.max(b).max(c) - 0.5 + reach).floor().as_ivec2();
    shares_from_offset(places)
        .into_iter()
        .flat_map(move |matrix| {
            let rows = matrix.transpose();
            let slack = [rows.x_axis, rows.y_axis, rows.x_axis + rows.y_axis]
                .map(|slope| slope.abs().element_sum() * reach);
            texels_of((last - first + 1).max(IVec2::ZERO).as_uvec2()).filter_map(move |step| {
                let texel = first + step.as_ivec2();
                let shares = matrix * (texel.as_vec2() + 0.5 - a);
                (shares.x >= -slack[0]
                    && shares.y >= -slack[1]
                    && shares.x + shares.y <= 1.0 + slack[2])
                    .then_some((texel, shares))
            })
        })
}

/// Takes a step from the first corner to the shares of the other two, unless there is no area.
pub fn shares_from_offset([a, b, c]: [Vec2; 3]) -> Option<Mat2> {
    let offset_from_shares = Mat2::from_cols(b - a, c - a);
    (offset_from_shares.determinant().abs() > 1e-9).then(|| offset_from_shares.inverse())
}

/// The place in a triangle that is nearest to another, and the squared distance between them.
pub fn nearest_within(places: [Vec2; 3], shares: Vec2) -> (Vec2, f32) {
    if shares.min_element() >= 0.0 && shares.element_sum() <= 1.0 {
        return (shares, 0.0);
    }
    let (target, ends) = (blend(places, shares), [Vec2::ZERO, Vec2::X, Vec2::Y]);
    let on_edges = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
        let edge = places[to] - places[from];
        let along = ((target - places[from]).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        (
            ends[from].lerp(ends[to], along),
            target.distance_squared(places[from] + edge * along),
        )
    });
    on_edges
        .into_iter()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("a triangle has edges")
}
