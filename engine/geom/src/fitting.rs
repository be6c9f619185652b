//! Few curves through many points, for freehand lines and for simplifying paths.
//!
//! The points are cut into runs at their corners. Each run gets the cubic of least squared error
//! that has the run's own directions at its ends, and is halved at its worst point until that fits.

use glam::{Mat2, Vec2, vec2};

use crate::{Contour, Knot, Path, PathBuilder, Segment, distance_to_segment};

/// A sharper turn than this is a corner, in radians.
const CORNER: f32 = 1.0;

/// Directions are measured over this many tolerances, which evens out the shaking of a hand.
const REACH: f32 = 4.0;

/// How often the points' places along a curve are corrected before it is given up.
const ROUNDS: usize = 12;

impl Path {
    /// A path within `tolerance` of this one, in which no contour has more knots than it had.
    pub fn simplified(&self, tolerance: f32) -> Self {
        let simplify = |contour: &Contour| {
            let fitted = Contour::through(
                &contour.flatten(tolerance * 0.1),
                contour.closed,
                tolerance * 0.9,
            );
            let is_better = |it: &Contour| (2..contour.knots.len()).contains(&it.knots.len());
            fitted.filter(is_better).unwrap_or_else(|| contour.clone())
        };
        Self {
            contours: self.contours.iter().map(simplify).collect(),
        }
    }
}

impl Contour {
    /// Curves that follow a line of points to within `tolerance`, unless those are all one.
    pub fn through(points: &[Vec2], closed: bool, tolerance: f32) -> Option<Self> {
        let points = spaced(
            points.iter().chain(points.first().filter(|_| closed)),
            tolerance,
        );
        let last = points.len().checked_sub(1).filter(|&last| last > 0)?;
        let reach = tolerance * REACH;
        let mut breaks = vec![0];
        breaks.extend(corners(&points, reach));
        breaks.push(last);

        // A loop is smooth through its start, unless it has a corner there.
        let [leaving, arriving] = end_directions(&points, reach);
        let is_smooth = closed && (-arriving).angle_to(leaving).abs() < CORNER;
        let through_start = is_smooth.then(|| (leaving - arriving).normalize_or_zero());

        let mut builder = PathBuilder::default();
        builder.move_to(points[0]);
        for pair in breaks.windows(2) {
            let run = &points[pair[0]..=pair[1]];
            let [start, end] = end_directions(run, reach);
            let start = through_start.filter(|_| pair[0] == 0).unwrap_or(start);
            let end = through_start
                .filter(|_| pair[1] == last)
                .map_or(end, |it| -it);
            fit_run(run, [start, end], tolerance, &mut builder);
        }
        if closed {
            builder.close();
        }
        let contour = builder.finish().contours.pop()?;
        contour
            .knots
            .iter()
            .flat_map(Knot::points)
            .all(Vec2::is_finite)
            .then_some(contour)
    }
}

/// The points without repeats, and with more along the gaps, which a curve could stray through.
fn spaced<'a>(points: impl Iterator<Item = &'a Vec2>, tolerance: f32) -> Vec<Vec2> {
    let mut out: Vec<Vec2> = Vec::new();
    for &to in points {
        if let Some(&from) = out.last() {
            let steps = (from.distance(to) / (2.0 * tolerance)).ceil().min(32.0) as u32;
            out.extend((1..steps).map(|step| from.lerp(to, step as f32 / steps as f32)));
        }
        out.push(to);
    }
    out.dedup();
    out
}

/// The direction from the first of some points to the first that is `reach` away, or else the last.
fn direction<'a>(mut points: impl Iterator<Item = &'a Vec2>, reach: f32) -> Vec2 {
    /// Points that stay in one spot must not make the search quadratic.
    const MOST_SEARCHED: usize = 64;
    let from = points.next().copied().unwrap_or_default();
    let mut way = Vec2::ZERO;
    for &to in points.take(MOST_SEARCHED) {
        way = to - from;
        if way.length() >= reach {
            break;
        }
    }
    way.normalize_or_zero()
}

/// The directions that lead into a run from each of its ends.
fn end_directions(run: &[Vec2], reach: f32) -> [Vec2; 2] {
    [
        direction(run.iter(), reach),
        direction(run.iter().rev(), reach),
    ]
}

/// The directions back and onwards from one of some points.
fn sides(points: &[Vec2], at: usize, reach: f32) -> [Vec2; 2] {
    [
        direction(points[..=at].iter().rev(), reach),
        direction(points[at..].iter(), reach),
    ]
}

/// The sharpest point of each stretch that turns as a corner does.
fn corners(points: &[Vec2], reach: f32) -> Vec<usize> {
    let turns = Vec::from_iter((1..points.len() - 1).map(|at| {
        let [back, onwards] = sides(points, at, reach);
        (at, (-back).angle_to(onwards).abs())
    }));
    let stretches = turns.split(|&(_, turn)| turn.is_nan() || turn < CORNER);
    let sharpest = stretches.filter_map(|it| it.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
    sharpest.map(|&(at, _)| at).collect()
}

fn fit_run(run: &[Vec2], directions: [Vec2; 2], tolerance: f32, out: &mut PathBuilder) {
    let mut pending = vec![(run, directions)];
    while let Some((run, [start, end])) = pending.pop() {
        let (from, to) = (run[0], run[run.len() - 1]);
        if run
            .iter()
            .all(|&at| distance_to_segment(at, from, to) <= tolerance * 0.5)
        {
            out.line_to(to);
            continue;
        }
        match fit_curve(run, [start, end], tolerance) {
            Ok(Segment([_, first, second, _])) => out.cubic_to(first, second, to),
            Err(worst) => {
                // Keeping away from the ends bounds the depth of the halving.
                let margin = (run.len() / 8).max(1);
                let at = worst.clamp(margin, run.len() - 1 - margin);
                let [back, onwards] = sides(run, at, tolerance * REACH);
                let tangent = (onwards - back).normalize_or_zero();
                pending.extend([
                    (&run[at..], [tangent, end]),
                    (&run[..=at], [start, -tangent]),
                ]);
            }
        }
    }
}

/// One curve along a run, or else the point that is furthest from the best such curve.
fn fit_curve(run: &[Vec2], directions: [Vec2; 2], tolerance: f32) -> Result<Segment, usize> {
    let mut places = vec![0.0];
    for pair in run.windows(2) {
        places.push(places[places.len() - 1] + pair[0].distance(pair[1]));
    }
    let length = places[places.len() - 1];
    places.iter_mut().for_each(|place| *place /= length);
    let mut worst = 0;
    for _ in 0..ROUNDS {
        let curve = least_squares(run, &places, directions, length);
        let errors = run
            .iter()
            .zip(&places)
            .map(|(at, &place)| curve.point_at(place).distance(*at));
        let (at, error) = errors
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        if error <= tolerance {
            return Ok(curve);
        }
        worst = at;
        let [a, b, c, d] = curve.0;
        for (place, &at) in places.iter_mut().zip(run) {
            let velocity = 3.0
                * (b - a)
                    .lerp(c - b, *place)
                    .lerp((c - b).lerp(d - c, *place), *place);
            let step = (at - curve.point_at(*place)).dot(velocity) / velocity.length_squared();
            *place = (*place + if step.is_finite() { step } else { 0.0 }).clamp(0.0, 1.0);
        }
    }
    Err(worst)
}

/// The curve whose handles have the best lengths, if each point is at its place along it.
fn least_squares(run: &[Vec2], places: &[f32], [start, end]: [Vec2; 2], length: f32) -> Segment {
    let (from, to) = (run[0], run[run.len() - 1]);
    let (mut normal, mut pull) = (Mat2::ZERO, Vec2::ZERO);
    for (&at, &place) in run.iter().zip(places) {
        let weight = 3.0 * place * (1.0 - place);
        let [first, second] = [start * weight * (1.0 - place), end * weight * place];
        let shared = first.dot(second);
        normal += Mat2::from_cols(
            vec2(first.dot(first), shared),
            vec2(shared, second.dot(second)),
        );
        let rest = at - Segment::line(from, to).point_at(place);
        pull += vec2(first.dot(rest), second.dot(rest));
    }
    let best = normal.inverse() * pull;
    let is_sane = best.is_finite() && best.min_element() > 0.0 && best.max_element() < length * 1.5;
    let handles = if is_sane {
        best
    } else {
        Vec2::splat(length / 3.0)
    };
    Segment([from, from + start * handles.x, to + end * handles.y, to])
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::PathGeometry;

    #[test]
    fn a_shaky_circle_becomes_a_few_smooth_curves_that_stay_near_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let on_rim = |step| Vec2::from_angle(TAU * step as f32 / 300.0) * (100.0 + random.f32());
        let points = Vec::from_iter((0..300).map(on_rim));
        let path = Path::polygon(points.clone()).simplified(2.0);
        assert!(path.knots().count() <= 8, "{path:?}");
        assert!(path.contours[0].closed && !path.knots().any(Knot::is_corner));
        let line = PathGeometry {
            path,
            fill: None,
            stroke: None,
        };
        assert!(points.iter().all(|&at| line.distance(at, 0.01) <= 2.0));
    }

    #[test]
    fn corners_stay_and_points_along_straight_sides_go() {
        let across = (0..50).map(|step| vec2(step as f32, 0.0));
        let points = Vec::from_iter(across.chain((0..=50).map(|step| vec2(50.0, step as f32))));
        let expected = Path::polyline([Vec2::ZERO, vec2(50.0, 0.0), Vec2::splat(50.0)]);
        assert_eq!(Path::polyline(points).simplified(1.0), expected);
    }
}
