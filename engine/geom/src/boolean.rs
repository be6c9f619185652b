//! Union, difference and intersection of paths, with their curves kept.
//!
//! Intersecting curves directly is fragile wherever they touch or overlap. So the operands are
//! flattened finely and combined as polygons, which is exact, and each run of the result's edges
//! is then replaced by the piece of the original segment that it follows.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    Aabb, Bvh, Contour, FillRule, Knot, Path, Rect, Segment, distance_to_segment, lattice,
    lattice::{Lattice, Ring},
};

/// A way to make one area of several.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Boolean {
    /// All that any of them covers.
    Union,
    /// Takes all the other operands from the first.
    Subtract,
    /// Keeps what all the operands share.
    Intersect,
}

/// How far a flattened curve may stray, in lattice units.
const FLATNESS: f32 = 32.0;

/// How near an edge must be to a segment to follow it, in lattice units. Two flattenings of one
/// curve weave through each other, and must still count as one.
const REACH: f32 = 3.0 * FLATNESS;

impl Path {
    /// Combines the first operand with all the others. Open contours count as closed, and a path
    /// that is not finite as empty. The result is for [`FillRule::NonZero`], and has no contours
    /// if nothing is left.
    pub fn combine(operation: Boolean, operands: &[(Path, FillRule)]) -> Path {
        let paths = operands.iter().map(|(path, _)| path);
        let knots = || {
            paths
                .clone()
                .filter(|p| p.is_finite())
                .flat_map(Path::knots)
        };
        let Some(lattice) = Lattice::over(Rect::from_points(knots().flat_map(Knot::points))) else {
            return Path::default();
        };
        let guides = Guides::through(knots().map(|knot| lattice.place(knot.at)));
        let mut sources = Sources::new(lattice);
        let regions = operands.iter().map(|(path, rule)| {
            let contours = path.is_finite().then_some(&path.contours);
            let rings = (contours.into_iter().flatten()).map(|one| sources.flatten(&guides, one));
            lattice::untangle(&Vec::from_iter(rings), *rule).concat()
        });
        let rings = regions
            .reduce(|all, next| lattice::overlay(operation, &all, &next).concat())
            .unwrap_or_default();
        sources.index();
        let rings = rings.iter().filter(|r| !lattice::is_sliver(r, FLATNESS));
        Path {
            contours: rings.filter_map(|ring| sources.trace(ring)).collect(),
        }
    }
}

/// The distinct X and Y coordinates of the knots. Sides that were meant to meet often miss by a
/// rounding error; drawing both onto one guide lets them join.
struct Guides([Vec<f32>; 2]);

impl Guides {
    const PULL: f32 = FLATNESS / 4.0;

    fn through(points: impl Iterator<Item = Vec2>) -> Self {
        let (xs, ys) = points.map(|point| (point.x, point.y)).unzip();
        Self([xs, ys].map(|mut guides: Vec<f32>| {
            guides.sort_by(f32::total_cmp);
            guides.dedup_by(|next, kept| *next - *kept <= Self::PULL);
            guides
        }))
    }

    fn snap(&self, point: Vec2) -> Vec2 {
        Vec2::from([0, 1].map(|axis| {
            let (guides, value) = (&self.0[axis], point[axis]);
            match guides.get(guides.partition_point(|guide| value - guide > Self::PULL)) {
                Some(&guide) if guide <= value => guide,
                _ => value,
            }
        }))
    }
}

/// The operands' segments, and the chords that they were flattened to.
struct Sources {
    lattice: Lattice,
    segments: Vec<Segment>,
    chords: Vec<Chord>,
    bvh: Bvh,
}

/// A straight stand-in, on the lattice, for a piece of a segment.
struct Chord {
    ends: [Vec2; 2],
    piece: Piece,
}

/// Part of a segment, between two of its parameters. It may run backwards.
#[derive(Clone, Copy)]
struct Piece {
    segment: usize,
    from: f32,
    to: f32,
}

impl Sources {
    fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            segments: Vec::new(),
            chords: Vec::new(),
            bvh: Bvh::default(),
        }
    }

    fn flatten(&mut self, guides: &Guides, contour: &Contour) -> Ring {
        let closing = match &contour.knots[..] {
            [first, .., last] if !contour.closed => Some(Segment::line(last.at, first.at)),
            _ => None,
        };
        let mut ring = Ring::new();
        for segment in contour.segments().chain(closing) {
            let placed = Segment(segment.0.map(|point| self.lattice.place(point)));
            let steps = placed.steps(FLATNESS);
            for step in 0..steps {
                let [from, to] = [step, step + 1].map(|step| step as f32 / steps as f32);
                let ends = [from, to].map(|along| guides.snap(placed.point_at(along)));
                let segment = self.segments.len();
                let piece = Piece { segment, from, to };
                self.chords.push(Chord { ends, piece });
                ring.push(ends[0]);
            }
            self.segments.push(segment);
        }
        ring
    }

    fn index(&mut self) {
        let boxes = self.chords.iter().map(|chord| {
            let bounds = Rect::from_points(chord.ends).expanded(REACH);
            Aabb::from_points([bounds.min.extend(0.0), bounds.max.extend(0.0)])
        });
        self.bvh.update(&Vec::from_iter((0..).zip(boxes)));
    }

    /// The contour of fewest segments along a ring.
    fn trace(&self, ring: &[Vec2]) -> Option<Contour> {
        let choices = Vec::from_iter(lattice::edges(ring).map(|(a, b)| self.pieces_along(a, b)));
        // The ring may begin in the middle of a run, but the end of that run is a true break.
        let (start, _) = longest_run(&choices, 0, ring.len());
        let (mut edge, end) = (start, start + ring.len());
        let mut segments = Vec::new();
        while edge < end {
            let (next, piece) = longest_run(&choices, edge, end);
            let ends = [edge, next].map(|corner| ring[corner % ring.len()]);
            let segment = self.restore(piece, ends);
            let controls = Rect::from_points(segment.0);
            if self.lattice.units(controls.size().max_element()) > REACH {
                segments.push(segment);
            }
            edge = next;
        }
        let contour = self.without_idle_knots(join(&segments));
        let has_area = contour.knots.len() > 2 || contour.knots.iter().any(|k| !k.is_corner());
        has_area.then_some(contour)
    }

    /// The pieces of segments that an edge follows.
    fn pieces_along(&self, from: Vec2, to: Vec2) -> Vec<Piece> {
        let middle = from.midpoint(to).extend(0.0);
        let mut near = Vec::new();
        self.bvh.query(
            |bounds| bounds.min.cmple(middle).all() && bounds.max.cmpge(middle).all(),
            |chord| near.push(chord as usize),
        );
        near.sort_unstable();
        let pieces = near.into_iter().filter_map(|chord| {
            self.locate(chord, middle.truncate())?;
            Some(Piece {
                segment: self.chords[chord].piece.segment,
                from: self.locate(chord, from)?,
                to: self.locate(chord, to)?,
            })
        });
        pieces.collect()
    }

    /// The parameter of a point on a chord's segment, if it lies on or next to that chord.
    fn locate(&self, chord: usize, point: Vec2) -> Option<f32> {
        let segment = self.chords[chord].piece.segment;
        let around = &self.chords[chord.saturating_sub(2)..self.chords.len().min(chord + 3)];
        let (distance, Chord { ends, piece }) = around
            .iter()
            .filter(|chord| chord.piece.segment == segment)
            .map(|c| (distance_to_segment(point, c.ends[0], c.ends[1]), c))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let span = ends[1] - ends[0];
        let along = (point - ends[0]).dot(span) / span.length_squared().max(1.0);
        (distance <= REACH).then(|| piece.from + (piece.to - piece.from) * along.clamp(0.0, 1.0))
    }

    /// The segment between two corners of a ring, in the operands' space.
    fn restore(&self, piece: Option<Piece>, ends: [Vec2; 2]) -> Segment {
        let Some(piece) = piece else {
            return Segment::line(self.lattice.restore(ends[0]), self.lattice.restore(ends[1]));
        };
        let source = self.segments[piece.segment];
        // A knot that survives keeps its exact place, and not the nearest one on the lattice.
        let settle = |along: f32, corner: Vec2| {
            let knot = source.point_at(along.round());
            let is_at_end = (along - along.round()).abs() < 0.25;
            if is_at_end && self.lattice.place(knot).distance(corner) <= FLATNESS {
                (along.round(), knot)
            } else {
                (along, self.lattice.restore(corner))
            }
        };
        let ((from, start), (to, end)) = (settle(piece.from, ends[0]), settle(piece.to, ends[1]));
        if source.is_straight() {
            Segment::line(start, end)
        } else {
            source.between(from, to)
        }
    }

    /// Drops the knots that lie in the middle of a straight side.
    fn without_idle_knots(&self, knots: Vec<Knot>) -> Contour {
        let mut kept: Vec<Knot> = Vec::new();
        for (index, &knot) in knots.iter().enumerate() {
            let previous = kept.last().unwrap_or(&knots[knots.len() - 1]);
            let next = knots.get(index + 1).or(kept.first()).unwrap_or(&knot);
            let [from, at, to] = [previous.at, knot.at, next.at].map(|at| self.lattice.place(at));
            let is_idle = knot.is_corner()
                && previous.after == previous.at
                && next.before == next.at
                && distance_to_segment(at, from, to) <= FLATNESS;
            if !is_idle {
                kept.push(knot);
            }
        }
        Contour {
            knots: kept,
            closed: true,
        }
    }
}

/// Makes one knot of each segment's start and the end of the one before, which nearly meet.
fn join(segments: &[Segment]) -> Vec<Knot> {
    let previous = segments.last().into_iter().chain(segments);
    let knots = previous.zip(segments).map(|(arriving, leaving)| {
        let ([_, _, before, end], [start, after, _, _]) = (arriving.0, leaving.0);
        // The straight side decides, so that a level edge stays level.
        let at = if arriving.is_straight() { end } else { start };
        Knot {
            before: at + (before - end),
            at,
            after: at + (after - start),
        }
    });
    knots.collect()
}

/// Follows one segment from the edge `start` for as long as possible, but not past `limit`.
/// Returns the edge after the run. Edges are counted on past the end of the ring.
fn longest_run(choices: &[Vec<Piece>], start: usize, limit: usize) -> (usize, Option<Piece>) {
    /// A jump in the parameter means that the ring cut across a loop in the segment.
    const GAP: f32 = 0.02;
    let runs = choices[start % choices.len()].iter().map(|&first| {
        let (mut run, mut end) = (first, start + 1);
        while end < limit
            && let Some(next) = choices[end % choices.len()]
                .iter()
                .find(|next| next.segment == run.segment && (next.from - run.to).abs() < GAP)
        {
            run.to = next.to;
            end += 1;
        }
        (end, Some(run))
    });
    runs.max_by_key(|&(end, _)| end)
        .unwrap_or((start + 1, None))
}

#[cfg(test)]
mod tests {
    use glam::{Affine2, vec2};

    use super::*;
    use crate::PathGeometry;

    fn moved(path: Path, x: f32, y: f32) -> Path {
        path.transformed(Affine2::from_translation(vec2(x, y)))
    }

    fn circle(x: f32, y: f32, diameter: f32) -> Path {
        moved(Path::ellipse(Vec2::splat(diameter)), x, y)
    }

    fn square(x: f32, y: f32, side: f32) -> Path {
        moved(Path::rounded_rectangle(Vec2::splat(side), Vec2::ZERO), x, y)
    }

    fn combine(operation: Boolean, paths: &[Path]) -> Path {
        let operands = paths.iter().map(|path| (path.clone(), FillRule::NonZero));
        Path::combine(operation, &Vec::from_iter(operands))
    }

    #[track_caller]
    fn check(operation: Boolean, paths: &[Path], knots: &[usize]) {
        let result = combine(operation, paths);
        let found = result.contours.iter().map(|contour| contour.knots.len());
        assert_eq!(Vec::from_iter(found), knots, "{result:?}");
    }

    #[test]
    fn curves_come_back_as_few_knots() {
        let pair = [circle(0.0, 0.0, 1.0), circle(0.5, 0.0, 1.0)];
        check(Boolean::Subtract, &pair, &[6]);
        check(Boolean::Union, &pair, &[8]);
        check(Boolean::Intersect, &pair, &[4]);
        let ring = [circle(0.0, 0.0, 1.0), circle(0.0, 0.0, 0.5)];
        check(Boolean::Subtract, &ring, &[4, 4]);
        let arch = [circle(0.0, 0.5, 1.0), square(0.0, 0.0, 1.0)];
        check(Boolean::Union, &arch, &[5]);
    }

    #[test]
    fn rectangles_keep_only_true_corners() {
        let overlapping = [square(0.0, 0.0, 1.0), square(0.5, 0.5, 1.0)];
        check(Boolean::Union, &overlapping, &[8]);
        for step in 1..50 {
            let side = step as f32 * 0.013;
            let abutting = [square(0.7, 0.1, side), square(0.7 + side, 0.1, side)];
            check(Boolean::Union, &abutting, &[4]);
        }
    }

    #[test]
    fn a_curve_shared_by_two_operands_counts_once() {
        let (disc, bite) = (circle(0.0, 0.0, 1.0), circle(0.5, 0.1, 0.7));
        let bitten = combine(Boolean::Subtract, &[disc.clone(), bite]);
        check(Boolean::Union, &[bitten.clone(), disc.clone()], &[4]);
        check(Boolean::Subtract, &[bitten, disc], &[]);
    }

    #[test]
    fn paths_without_area_leave_nothing() {
        let not_finite = Path::polygon([Vec2::ZERO, Vec2::X, Vec2::NAN]);
        let vast = Path::polygon([Vec2::MIN, Vec2::MAX, Vec2::X]);
        let line = Path::polyline([Vec2::ZERO, Vec2::ONE]);
        let dot = Path::polygon([Vec2::ONE]);
        check(Boolean::Union, &[], &[]);
        for path in [Path::default(), not_finite, vast, line, dot] {
            check(Boolean::Intersect, &[square(0.0, 0.0, 1.0), path], &[]);
        }
    }

    #[test]
    fn the_result_covers_the_points_that_the_operands_say() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..30 {
            let rule = [FillRule::NonZero, FillRule::EvenOdd][round % 2];
            let mut point = || vec2(random.f32(), random.f32());
            let operands = [0, 1, 2].map(|_| {
                let knots = [0, 1, 2].map(|_| Knot {
                    before: point(),
                    at: point(),
                    after: point(),
                });
                let contours = vec![Contour {
                    knots: knots.into(),
                    closed: round % 5 != 0,
                }];
                (Path { contours }, rule)
            });
            let operation = [Boolean::Union, Boolean::Subtract, Boolean::Intersect][round % 3];
            let result = Path::combine(operation, &operands);
            assert!(result.knots().count() < 120);
            let geometry = |path: &Path, fill| PathGeometry {
                path: path.clone(),
                fill,
                stroke: None,
            };
            for at in (0..50).map(|_| point()) {
                let covers = |path, rule| geometry(path, Some(rule)).distance(at, 1e-5) == 0.0;
                let [a, b, c] = operands.each_ref().map(|(path, rule)| covers(path, *rule));
                let expected = match operation {
                    Boolean::Union => a || b || c,
                    Boolean::Subtract => a && !b && !c,
                    Boolean::Intersect => a && b && c,
                };
                let on_edge = geometry(&result, None).distance(at, 1e-5) < 1e-4;
                assert!(
                    on_edge || covers(&result, FillRule::NonZero) == expected,
                    "{round}"
                );
            }
        }
    }
}
