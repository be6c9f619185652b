//! Exact operations on polygons, whose corners are first rounded to whole numbers.

use glam::{DVec2, Vec2, vec2};
use i_overlay::{
    core::{
        fill_rule::FillRule as Winding,
        overlay::{IntOverlayOptions, Overlay, ShapeType},
        overlay_rule::OverlayRule,
    },
    i_float::int::point::IntPoint,
};

use crate::{Boolean, FillRule, Rect};

/// The corners of a closed polygon. The first is not repeated at the end.
pub(crate) type Ring = Vec<Vec2>;

/// An anticlockwise ring, then the clockwise rings of its holes.
pub(crate) type Island = Vec<Ring>;

/// A space in which some bounds are about four million units across, so that every whole number
/// within them is exact in an `f32`, and a tolerance in units suits a drawing of any size.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    origin: DVec2,
    units_per_metre: f64,
}

impl Lattice {
    /// Returns `None` for bounds that are empty, a single point or not finite.
    pub fn over(bounds: Rect) -> Option<Self> {
        let size = bounds.size();
        if !size.is_finite() || size.max_element() <= 0.0 {
            return None;
        }
        // With a power of two and an origin on the lattice, round numbers come back unchanged.
        let units_per_metre = (22.0 - f64::from(size.max_element()).log2().ceil()).exp2();
        Some(Self {
            origin: (bounds.min.as_dvec2() * units_per_metre).round(),
            units_per_metre,
        })
    }

    pub fn place(self, point: Vec2) -> Vec2 {
        (point.as_dvec2() * self.units_per_metre - self.origin).as_vec2()
    }

    pub fn restore(self, point: Vec2) -> Vec2 {
        ((point.as_dvec2() + self.origin) / self.units_per_metre).as_vec2()
    }

    pub fn units(self, metres: f32) -> f32 {
        (f64::from(metres) * self.units_per_metre) as f32
    }
}

/// What `rings` cover under a fill rule, with no edges that cross. Corners in the middle of a
/// straight edge are kept, so that each edge of the result lies on one edge of the input.
pub(crate) fn untangle(rings: &[Ring], rule: FillRule) -> Vec<Island> {
    run(rings, &[], OverlayRule::Subject, rule)
}

/// Combines two sets of untangled rings.
pub(crate) fn overlay(operation: Boolean, first: &[Ring], second: &[Ring]) -> Vec<Island> {
    let operation = match operation {
        Boolean::Union => OverlayRule::Union,
        Boolean::Subtract => OverlayRule::Difference,
        Boolean::Intersect => OverlayRule::Intersect,
    };
    run(first, second, operation, FillRule::NonZero)
}

pub(crate) fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let ends = ring.iter().cycle().skip(1);
    ring.iter().copied().zip(ends.copied())
}

/// Positive for an anticlockwise ring.
pub(crate) fn signed_area(ring: &[Vec2]) -> f64 {
    let doubled = edges(ring).map(|(from, to)| from.as_dvec2().perp_dot(to.as_dvec2()));
    doubled.sum::<f64>() / 2.0
}

/// Whether a ring is on average narrower than `width`, as the gaps left by rounding are.
pub(crate) fn is_sliver(ring: &[Vec2], width: f32) -> bool {
    let perimeter: f32 = edges(ring).map(|(from, to)| from.distance(to)).sum();
    2.0 * signed_area(ring).abs() <= f64::from(perimeter * width)
}

fn run(subject: &[Ring], clip: &[Ring], operation: OverlayRule, rule: FillRule) -> Vec<Island> {
    /// Beyond this, the products that `i_overlay` forms would overflow.
    const LIMIT: f32 = (1 << 28) as f32;
    let options = IntOverlayOptions {
        preserve_input_collinear: true,
        preserve_output_collinear: true,
        ..IntOverlayOptions::default()
    };
    let capacity = subject.iter().chain(clip).map(Vec::len).sum();
    let mut overlay = Overlay::<i32>::new_custom(capacity, options, Default::default());
    for (rings, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        for ring in rings {
            let corners = ring.iter().map(|corner| {
                let [x, y] = corner.to_array().map(|v| v.clamp(-LIMIT, LIMIT).round());
                IntPoint::new(x as i32, y as i32)
            });
            overlay.add_path_iter(corners, role);
        }
    }
    let winding = match rule {
        FillRule::NonZero => Winding::NonZero,
        FillRule::EvenOdd => Winding::EvenOdd,
    };
    let to_ring = |ring: &Vec<IntPoint<i32>>| -> Ring {
        ring.iter()
            .map(|at| vec2(at.x as f32, at.y as f32))
            .collect()
    };
    let islands = overlay.overlay(operation, winding);
    islands
        .iter()
        .map(|island| island.iter().map(to_ring).collect())
        .collect()
}
