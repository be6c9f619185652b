//! Arithmetic on rectangles of pixels.

use glam::{Vec2, vec2};
use maquette_geom::Rect;

/// The largest rectangle of whole pixels inside this one.
pub fn rounded_in(rect: Rect) -> Rect {
    Rect {
        min: rect.min.ceil(),
        max: rect.max.floor(),
    }
}

pub fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.min.cmple(inner.min).all() && inner.max.cmple(outer.max).all()
}

/// What is left of `rect` without `hole`, as up to four rectangles that do not overlap.
pub fn subtract(rect: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let hole = hole.intersection(rect);
    let between = |min, max| Rect { min, max };
    let parts = if hole.is_empty() {
        [rect, Rect::EMPTY, Rect::EMPTY, Rect::EMPTY]
    } else {
        [
            between(rect.min, vec2(hole.min.x, rect.max.y)),
            between(vec2(hole.max.x, rect.min.y), rect.max),
            between(vec2(hole.min.x, rect.min.y), vec2(hole.max.x, hole.min.y)),
            between(vec2(hole.min.x, hole.max.y), vec2(hole.max.x, rect.max.y)),
        ]
    };
    parts.into_iter().filter(|part| !part.is_empty())
}

/// The fractions of the way along a segment at which it enters and leaves a rectangle.
pub fn span_inside(rect: Rect, from: Vec2, to: Vec2) -> Option<[f32; 2]> {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for axis in 0..2 {
        let run = to[axis] - from[axis];
        let [low, high] = [rect.min, rect.max].map(|edge| edge[axis] - from[axis]);
        if run != 0.0 {
            enters = enters.max((low / run).min(high / run));
            leaves = leaves.min((low / run).max(high / run));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enters <= leaves && from.is_finite() && to.is_finite()).then_some([enters, leaves])
}

/// Where a pixel position lies in the clip space of a target of this size.
pub fn clip_position(size: Vec2, pixel: Vec2) -> Vec2 {
    (pixel / size * 2.0 - 1.0) * vec2(1.0, -1.0)
}
