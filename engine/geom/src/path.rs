//! Outlines of straight and cubic Bézier segments.

use glam::{Affine2, Vec2, vec2};
use lyon_tessellation::{
    geom::CubicBezierSegment,
    math::{Point, point},
};

use crate::Rect;

/// Any number of contours, filled and stroked together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// Its separate runs.
    pub contours: Vec<Contour>,
}

/// One unbroken run of segments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contour {
    /// In order along it.
    pub knots: Vec<Knot>,
    /// Whether a segment leads from the last knot to the first.
    pub closed: bool,
}

/// A point on a contour with its Bézier handles. A handle that lies on the point is unused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    /// The handle of the segment that arrives. It is a point, not an offset.
    pub before: Vec2,
    /// The point itself.
    pub at: Vec2,
    /// The handle of the segment that leaves.
    pub after: Vec2,
}

/// The piece of a contour between two knots: start, two control points, end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment(pub [Vec2; 4]);

impl Path {
    /// A closed contour of straight lines.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::single(corners.into_iter().map(Knot::corner).collect(), true)
    }

    /// An open contour of straight lines.
    pub fn polyline(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::single(corners.into_iter().map(Knot::corner).collect(), false)
    }

    /// A rectangle around the origin, with elliptical corners of these radii.
    pub fn rounded_rectangle(size: Vec2, radii: Vec2) -> Self {
        /// How far along its tangent a handle lies, for the cubic closest to a quarter circle.
        const HANDLE: f32 = 0.552_284_8;
        let half = size * 0.5;
        let radii = radii.min(half);
        let signs = [vec2(1.0, -1.0), Vec2::ONE, vec2(-1.0, 1.0), Vec2::NEG_ONE];
        if radii.min_element() <= 0.0 {
            return Self::polygon(signs.map(|sign| sign * half));
        }
        let mut builder = PathBuilder::default();
        for sign in signs {
            let corner = sign * half;
            let inner = sign * (half - radii);
            let ends = [corner.with_y(inner.y), corner.with_x(inner.x)];
            let [from, to] = if sign.x == sign.y {
                ends
            } else {
                [ends[1], ends[0]]
            };
            if builder.position() != Some(from) {
                builder.line_to(from);
            }
            builder.cubic_to(from.lerp(corner, HANDLE), to.lerp(corner, HANDLE), to);
        }
        builder.close();
        builder.finish()
    }

    /// An ellipse of this width and height, centred on the origin.
    pub fn ellipse(size: Vec2) -> Self {
        Self::rounded_rectangle(size, size * 0.5)
    }

    /// The knots of every contour.
    pub fn knots(&self) -> impl Iterator<Item = &Knot> {
        self.contours.iter().flat_map(|contour| &contour.knots)
    }

    /// Whether every coordinate is finite.
    pub fn is_finite(&self) -> bool {
        self.knots().flat_map(Knot::points).all(Vec2::is_finite)
    }

    /// A copy with every point and handle mapped.
    pub fn transformed(&self, target_from_source: Affine2) -> Self {
        let mut path = self.clone();
        for knot in path
            .contours
            .iter_mut()
            .flat_map(|contour| &mut contour.knots)
        {
            let [before, at, after] = knot
                .points()
                .map(|at| target_from_source.transform_point2(at));
            *knot = Knot { before, at, after };
        }
        path
    }

    /// The tightest rectangle around the curves.
    pub fn bounds(&self) -> Rect {
        let curves = self
            .contours
            .iter()
            .flat_map(Contour::segments)
            .filter(|s| !s.is_straight());
        curves.fold(
            Rect::from_points(self.knots().map(|knot| knot.at)),
            |all, curve| {
                let bounds = curve.to_lyon().bounding_box();
                all.union(Rect {
                    min: from_lyon(bounds.min),
                    max: from_lyon(bounds.max),
                })
            },
        )
    }

    fn single(knots: Vec<Knot>, closed: bool) -> Self {
        Self {
            contours: vec![Contour { knots, closed }],
        }
    }
}

impl Contour {
    /// In order, with the closing segment last if the contour is closed.
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        let ends = self
            .knots
            .iter()
            .skip(1)
            .chain(self.knots.first().filter(|_| self.closed));
        self.knots
            .iter()
            .zip(ends)
            .map(|(from, to)| Segment([from.at, from.after, to.before, to.at]))
    }

    /// Corners that stay within `tolerance` of the contour. A closed one ends where it starts.
    pub fn flatten(&self, tolerance: f32) -> Vec<Vec2> {
        let mut corners = Vec::from_iter(self.knots.first().map(|knot| knot.at));
        for segment in self.segments() {
            let steps = segment.steps(tolerance);
            corners.extend((1..steps).map(|step| segment.point_at(step as f32 / steps as f32)));
            corners.push(segment.0[3]);
        }
        corners
    }
}

impl Knot {
    /// A knot with no handles.
    pub fn corner(at: Vec2) -> Self {
        Self {
            before: at,
            at,
            after: at,
        }
    }

    /// Whether it has no handles.
    pub fn is_corner(&self) -> bool {
        *self == Self::corner(self.at)
    }

    /// The handle before, the point, and the handle after.
    pub fn points(&self) -> [Vec2; 3] {
        [self.before, self.at, self.after]
    }
}

impl Segment {
    /// A straight segment.
    pub fn line(from: Vec2, to: Vec2) -> Self {
        Self([from, from, to, to])
    }

    /// Whether it has no handles.
    pub fn is_straight(self) -> bool {
        self.0[0] == self.0[1] && self.0[2] == self.0[3]
    }

    /// The point at a parameter from 0 to 1.
    pub fn point_at(self, along: f32) -> Vec2 {
        self.blossom([along; 3])
    }

    /// The part between two parameters, which runs backwards if they do.
    pub fn between(self, from: f32, to: f32) -> Self {
        let controls = [[from; 3], [from, from, to], [from, to, to], [to; 3]];
        Self(controls.map(|parameters| self.blossom(parameters)))
    }

    /// How many chords, evenly spaced in the parameter, stay within `tolerance`.
    pub(crate) fn steps(self, tolerance: f32) -> u32 {
        if self.is_straight() {
            return 1;
        }
        // Wang's formula bounds the steps that a cubic needs by its second differences.
        let [a, b, c, d] = self.0;
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        ((0.75 * bend / tolerance).sqrt().ceil() as u32).clamp(1, 512)
    }

    /// De Casteljau's construction, with a parameter of its own for each round.
    fn blossom(self, [first, second, third]: [f32; 3]) -> Vec2 {
        let [a, b, c, d] = self.0;
        let [a, b, c] = [a.lerp(b, first), b.lerp(c, first), c.lerp(d, first)];
        a.lerp(b, second).lerp(b.lerp(c, second), third)
    }

    fn to_lyon(self) -> CubicBezierSegment<f32> {
        let [from, ctrl1, ctrl2, to] = self.0.map(to_lyon);
        CubicBezierSegment {
            from,
            ctrl1,
            ctrl2,
            to,
        }
    }
}

/// Makes a [`Path`] from pen movements, as SVG writes them.
#[derive(Debug, Default)]
pub struct PathBuilder {
    path: Path,
    knots: Vec<Knot>,
}

impl PathBuilder {
    /// The end of the contour being drawn.
    pub fn position(&self) -> Option<Vec2> {
        self.knots.last().map(|knot| knot.at)
    }

    /// Leaves the current contour open, and starts another.
    pub fn move_to(&mut self, to: Vec2) {
        self.end_contour(false);
        self.line_to(to);
    }

    /// Adds a straight segment.
    pub fn line_to(&mut self, to: Vec2) {
        self.knots.push(Knot::corner(to));
    }

    /// Adds a quadratic curve, as the cubic that equals it.
    pub fn quadratic_to(&mut self, control: Vec2, to: Vec2) {
        let from = self.position().unwrap_or(control);
        self.cubic_to(
            from.lerp(control, 2.0 / 3.0),
            to.lerp(control, 2.0 / 3.0),
            to,
        );
    }

    /// Adds a cubic curve with these two handles.
    pub fn cubic_to(&mut self, first: Vec2, second: Vec2, to: Vec2) {
        if let Some(from) = self.knots.last_mut() {
            from.after = first;
        }
        self.knots.push(Knot {
            before: second,
            at: to,
            after: to,
        });
    }

    /// Closes the contour. A last knot that lies on the first becomes one with it.
    pub fn close(&mut self) {
        if let [first, .., last] = &mut self.knots[..]
            && first.at == last.at
        {
            first.before = last.before;
            self.knots.pop();
        }
        self.end_contour(true);
    }

    /// The path, with an unfinished contour left open.
    pub fn finish(mut self) -> Path {
        self.end_contour(false);
        self.path
    }

    fn end_contour(&mut self, closed: bool) {
        let knots = std::mem::take(&mut self.knots);
        if knots.len() > usize::from(!closed) {
            self.path.contours.push(Contour { knots, closed });
        }
    }
}

/// How far a point is from the straight line between two others.
pub fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

pub(crate) fn to_lyon(at: Vec2) -> Point {
    point(at.x, at.y)
}

pub(crate) fn from_lyon(at: Point) -> Vec2 {
    vec2(at.x, at.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_has_four_knots_and_flattens_within_tolerance() {
        let circle = Path::ellipse(Vec2::splat(2.0));
        assert_eq!(circle.knots().count(), 4);
        assert_eq!(
            circle.bounds(),
            Rect {
                min: Vec2::NEG_ONE,
                max: Vec2::ONE
            }
        );
        for edge in circle.contours[0].flatten(0.01).windows(2) {
            assert!((edge[0].midpoint(edge[1]).length() - 1.0).abs() < 0.01);
        }
    }
}
