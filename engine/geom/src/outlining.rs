//! The outlines of strokes, and paths that have been grown or shrunk.

use std::sync::Arc;

use glam::{Vec2, vec2};
use kurbo::{BezPath, PathEl, Point};

use crate::{Boolean, Cap, FillRule, Join, Knot, Path, PathBuilder, PathGeometry, Pen};

/// The pattern of a broken stroke.
#[derive(Clone, Debug, PartialEq)]
pub struct Dash {
    /// The length of a dash, of the gap after it, and so on. An odd number of them is used twice.
    pub lengths: Arc<[f32]>,
    /// How far into the pattern each contour starts.
    pub offset: f32,
}

/// A stroke with more dashes than this is outlined as a solid one, which is how it looks.
const MOST_DASHES: f32 = 20_000.0;

impl Path {
    /// The area that a stroke of this path covers, for [`FillRule::NonZero`].
    pub fn stroke_outline(&self, pen: Pen, dash: Option<&Dash>) -> Self {
        let mut style = kurbo::Stroke::new(pen.width.into())
            .with_miter_limit(pen.mitre_limit.into())
            .with_caps(match pen.cap {
                Cap::Round => kurbo::Cap::Round,
                Cap::Butt => kurbo::Cap::Butt,
                Cap::Square => kurbo::Cap::Square,
            })
            .with_join(match pen.join {
                Join::Round => kurbo::Join::Round,
                Join::Mitre => kurbo::Join::Miter,
                Join::Bevel => kurbo::Join::Bevel,
            });
        let size = self.bounds().size().max_element() + pen.width;
        if !(size.is_normal() && pen.width > 0.0) {
            return Self::default();
        }
        let tolerance = size * 2e-4;
        let is_coarse = |dash: &&Dash| {
            let average = dash.lengths.iter().sum::<f32>() / dash.lengths.len() as f32;
            self.length(tolerance) < average * MOST_DASHES
        };
        if let Some(dash) = dash.filter(is_coarse) {
            // A dash of no length is a dot, which needs a direction for its caps.
            let lengths = dash
                .lengths
                .iter()
                .map(|&it| f64::from(it.max(size * 1e-6)));
            style = style.with_dashes(dash.offset.into(), lengths);
        }
        let outline = kurbo::stroke(
            to_kurbo(self),
            &style,
            &Default::default(),
            tolerance.into(),
        );
        Self::combine(Boolean::Union, &[(from_kurbo(&outline), FillRule::NonZero)])
    }

    /// The filled area, grown by a distance or shrunk by a negative one. Open contours count as
    /// closed. The result is for [`FillRule::NonZero`], and has no contours if nothing is left.
    pub fn offset(&self, rule: FillRule, distance: f32, join: Join) -> Self {
        let area = Self::combine(Boolean::Union, &[(self.clone(), rule)]);
        let pen = Pen {
            join,
            ..Pen::round(2.0 * distance.abs())
        };
        let rim = area.stroke_outline(pen, None);
        let operation = if distance > 0.0 {
            Boolean::Union
        } else {
            Boolean::Subtract
        };
        let mut offset = Self::combine(
            operation,
            &[area.clone(), rim].map(|path| (path, FillRule::NonZero)),
        );
        // Where a curve is far tighter than the distance, its outline turns inside out and leaves scraps.
        let edge = PathGeometry {
            path: area,
            fill: None,
            stroke: None,
        };
        let is_clear =
            |knot: &Knot| edge.distance(knot.at, distance.abs() * 0.01) >= distance.abs() * 0.9;
        offset
            .contours
            .retain(|contour| contour.knots.iter().any(is_clear));
        offset
    }

    /// The length of all of its contours, flattened to within `tolerance`.
    pub fn length(&self, tolerance: f32) -> f32 {
        let of_corners = |corners: Vec<Vec2>| {
            corners
                .windows(2)
                .map(|it| it[0].distance(it[1]))
                .sum::<f32>()
        };
        self.contours
            .iter()
            .map(|contour| of_corners(contour.flatten(tolerance)))
            .sum()
    }
}

fn to_kurbo(path: &Path) -> BezPath {
    let point = |at: Vec2| Point::new(at.x.into(), at.y.into());
    let mut out = BezPath::new();
    for contour in &path.contours {
        let Some(first) = contour.knots.first() else {
            continue;
        };
        out.move_to(point(first.at));
        for segment in contour.segments() {
            let [_, first, second, to] = segment.0.map(point);
            match segment.is_straight() {
                true => out.line_to(to),
                false => out.curve_to(first, second, to),
            }
        }
        if contour.closed {
            out.close_path();
        }
    }
    out
}

fn from_kurbo(path: &BezPath) -> Path {
    let point = |at: Point| vec2(at.x as f32, at.y as f32);
    let mut builder = PathBuilder::default();
    for element in path {
        match element {
            PathEl::MoveTo(to) => builder.move_to(point(to)),
            PathEl::LineTo(to) => builder.line_to(point(to)),
            PathEl::QuadTo(control, to) => builder.quadratic_to(point(control), point(to)),
            PathEl::CurveTo(first, second, to) => {
                builder.cubic_to(point(first), point(second), point(to))
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    fn area(path: &Path) -> f32 {
        let twice = |corners: Vec<Vec2>| {
            corners
                .windows(2)
                .map(|it| it[0].perp_dot(it[1]))
                .sum::<f32>()
        };
        let signed: f32 = path.contours.iter().map(|it| twice(it.flatten(1e-5))).sum();
        signed.abs() / 2.0
    }

    #[test]
    fn an_offset_has_the_area_that_geometry_gives() {
        let square = Path::rounded_rectangle(Vec2::splat(2.0), Vec2::ZERO);
        let disc = Path::ellipse(Vec2::splat(2.0));
        for (path, distance, join, expected) in [
            (&square, 0.5, Join::Mitre, 9.0),
            (&square, 0.5, Join::Round, 8.0 + PI / 4.0),
            (&square, -0.5, Join::Round, 1.0),
            (&square, -1.5, Join::Round, 0.0),
            (&disc, 1.0, Join::Round, 4.0 * PI),
            (&disc, 3.0, Join::Round, 16.0 * PI),
            (&disc, -0.5, Join::Round, PI / 4.0),
            (&disc, -1.5, Join::Round, 0.0),
            (&disc, -30.0, Join::Round, 0.0),
        ] {
            let found = area(&path.offset(FillRule::NonZero, distance, join));
            assert!(
                (found - expected).abs() <= expected * 2e-3,
                "{distance}: {found}"
            );
        }
    }

    #[test]
    fn each_dash_has_an_outline_of_its_own() {
        let line = Path::polyline([Vec2::ZERO, Vec2::X * 9.5]);
        let pen = Pen {
            cap: Cap::Butt,
            ..Pen::round(0.5)
        };
        let dash = Dash {
            lengths: [1.0].into(),
            offset: 0.0,
        };
        let outline = line.stroke_outline(pen, Some(&dash));
        assert_eq!(outline.contours.len(), 5);
        assert!((area(&outline) - 2.5).abs() < 1e-3);
    }
}
