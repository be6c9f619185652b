//! A path that text runs along.

use glam::{Affine2, Vec2};
use maquette_geom::Path;

/// The straight pieces of a path, each with the distance at which it starts.
pub struct Baseline {
    pieces: Vec<(f32, [Vec2; 2])>,
    pub length: f32,
}

impl Baseline {
    pub fn new(path: &Path) -> Self {
        let tolerance = path.bounds().size().max_element() * 1e-5;
        let (mut pieces, mut length) = (Vec::new(), 0.0);
        for contour in &path.contours {
            for pair in contour
                .flatten(tolerance)
                .windows(2)
                .filter(|it| it[0] != it[1])
            {
                pieces.push((length, [pair[0], pair[1]]));
                length += pair[0].distance(pair[1]);
            }
        }
        Self { pieces, length }
    }

    /// The frame whose X axis is the tangent at a distance. Beyond the ends, it goes straight on.
    pub fn frame_at(&self, distance: f32) -> Affine2 {
        let next = self.pieces.partition_point(|&(start, _)| start <= distance);
        let Some(&(start, [from, to])) = self.pieces.get(next.saturating_sub(1)) else {
            return Affine2::from_translation(Vec2::X * distance);
        };
        let tangent = (to - from).normalize_or(Vec2::X);
        Affine2::from_cols(tangent, tangent.perp(), from + tangent * (distance - start))
    }
}
