//! Edits to the points of a path. Each makes a new path, and knows nothing of documents.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use maquette_geom::{Boolean, Contour, FillRule, Knot, Path, Rect, Segment};
use maquette_workbench::tools::handle::{Arm, Point};

pub type Points = BTreeSet<Point>;

/// A path, and the mirror that repeats each edit to it on its other side.
pub struct Editing {
    pub path: Path,
    mirror: Option<Mirror>,
}

/// A line through the middle of a path, across one of its axes.
#[derive(Clone, Copy)]
struct Mirror {
    axis: usize,
    at: f32,
    /// Two places this near each other count as one.
    tolerance: f32,
}

impl Editing {
    /// Starts editing a path. `mirror_axis` is 0 to mirror left and right, or 1 for top and bottom.
    pub fn new(path: Path, mirror_axis: Option<usize>) -> Self {
        let bounds = path.bounds();
        let tolerance = bounds.size().max_element() * 2e-3;
        Self {
            mirror: mirror_axis.map(|axis| Mirror {
                axis,
                at: bounds.centre()[axis],
                tolerance,
            }),
            path,
        }
    }

    pub fn points(&self) -> impl Iterator<Item = (Point, Knot)> {
        self.numbered(|contour| contour.knots.iter().copied())
    }

    pub fn segments(&self) -> impl Iterator<Item = (Point, Segment)> {
        self.numbered(Contour::segments)
    }

    pub fn knot(&self, point: Point) -> Option<Knot> {
        self.path
            .contours
            .get(point.contour)?
            .knots
            .get(point.knot)
            .copied()
    }

    /// The ends of the mirror's line, a little beyond the path.
    pub fn mirror_line(&self) -> Option<[Vec2; 2]> {
        let (Mirror { axis, at, .. }, bounds) = (self.mirror?, self.path.bounds());
        let Rect { mut min, mut max } = bounds.expanded(bounds.size().max_element() * 0.15);
        (min[axis], max[axis]) = (at, at);
        Some([min, max])
    }

    /// Moves points. Across the mirror from `leader` they move the opposite way, and those on the
    /// mirror stay on it.
    pub fn moved(&self, points: &Points, leader: Point, offset: Vec2) -> Path {
        let mut path = self.path.clone();
        let side = |point| {
            self.mirror
                .zip(self.knot(point))
                .map(|(mirror, knot)| mirror.side(knot.at))
        };
        for point in self.with_twins(points) {
            let mut offset = offset;
            if let Some(mirror) = self.mirror.filter(|_| self.twin(point).is_some()) {
                offset[mirror.axis] *= side(point).unwrap_or(1.0) * side(leader).unwrap_or(1.0);
            }
            let knot = knot_mut(&mut path, point);
            let [before, at, after] = knot.points().map(|place| place + offset);
            *knot = Knot { before, at, after };
        }
        path
    }

    /// Puts a handle somewhere. The other handle of a smooth point swings round to stay opposite.
    pub fn with_arm(&self, point: Point, arm: Arm, to: Vec2, keeps_smooth: bool) -> Path {
        let mut path = self.path.clone();
        let Some(old) = self.knot(point) else {
            return path;
        };
        let swing = |knot: &mut Knot, arm: Arm, to: Vec2| {
            let (was_smooth, at) = (is_smooth(*knot), knot.at);
            let (near, far) = if arm == Arm::Before {
                (&mut knot.before, &mut knot.after)
            } else {
                (&mut knot.after, &mut knot.before)
            };
            *near = to;
            if let Some(away) = (at - to)
                .try_normalize()
                .filter(|_| was_smooth && keeps_smooth)
            {
                *far = at + away * far.distance(at);
            }
        };
        swing(knot_mut(&mut path, point), arm, to);
        if let Some((mirror, twin)) = self.mirror.zip(self.twin(point)) {
            let (twin_knot, wanted) = (self.knot(twin).unwrap_or(old), mirror.reflect(arm.of(old)));
            let is_before = twin_knot.before.distance(wanted) < twin_knot.after.distance(wanted);
            let twin_arm = if is_before { Arm::Before } else { Arm::After };
            let knot = knot_mut(&mut path, twin);
            match twin_arm {
                _ if twin != point => swing(knot, twin_arm, mirror.reflect(to)),
                Arm::Before => knot.before = mirror.reflect(to),
                Arm::After => knot.after = mirror.reflect(to),
            }
        }
        path
    }

    /// Adds a point in the middle of a segment, without changing the outline.
    pub fn split(&self, segment: Point) -> (Self, Point) {
        let middle_of = |point| {
            self.segments()
                .find(|(start, _)| *start == point)
                .map(|(_, found)| middle(found).at)
        };
        let twin = self
            .mirror
            .zip(middle_of(segment))
            .and_then(|(mirror, at)| {
                self.segments()
                    .find(|&(_, other)| mirror.pairs(at, middle(other).at))
                    .map(|(start, _)| start)
            });
        let chosen = Points::from_iter([segment].into_iter().chain(twin));
        let mut path = self.path.clone();
        for (start, curve) in
            Vec::from_iter(self.segments().filter(|(start, _)| chosen.contains(start)))
                .into_iter()
                .rev()
        {
            let knots = &mut path.contours[start.contour].knots;
            let (next, [from, first, second, to]) = ((start.knot + 1) % knots.len(), curve.0);
            (knots[start.knot].after, knots[next].before) =
                (from.midpoint(first), second.midpoint(to));
            knots.insert(start.knot + 1, middle(curve));
        }
        let earlier = twin.is_some_and(|twin| twin.contour == segment.contour && twin < segment);
        (
            Self {
                path,
                mirror: self.mirror,
            },
            Point {
                knot: segment.knot + 1 + usize::from(earlier),
                ..segment
            },
        )
    }

    pub fn without(&self, points: &Points) -> Result<Path, &'static str> {
        let (gone, mut path) = (self.with_twins(points), self.path.clone());
        for point in gone.iter().rev() {
            path.contours[point.contour].knots.remove(point.knot);
        }
        let is_too_short = |point: &Point| {
            let contour = &path.contours[point.contour];
            (1..2 + usize::from(contour.closed)).contains(&contour.knots.len())
        };
        if gone.iter().any(is_too_short) || path.knots().next().is_none() {
            return Err("a closed outline needs three points, and an open one two");
        }
        path.contours.retain(|contour| !contour.knots.is_empty());
        Ok(path)
    }

    pub fn with_corners(&self, points: &Points) -> Path {
        self.with_each(points, |_, knot| Knot::corner(knot.at))
    }

    /// Lines each point's handles up with its neighbours, a third of the way to each.
    pub fn with_smooth(&self, points: &Points) -> Path {
        self.with_each(points, |point, knot| {
            let contour = &self.path.contours[point.contour];
            let neighbour = |step: isize| {
                let index = point.knot as isize + step;
                let index = if contour.closed {
                    index.rem_euclid(contour.knots.len() as isize)
                } else {
                    index
                };
                contour
                    .knots
                    .get(index as usize)
                    .map_or(knot.at, |other| other.at)
            };
            let (previous, at, next) = (neighbour(-1), knot.at, neighbour(1));
            let along = ((at - previous).normalize_or_zero() + (next - at).normalize_or_zero())
                .normalize_or_zero()
                / 3.0;
            Knot {
                before: at - along * at.distance(previous),
                at,
                after: at + along * at.distance(next),
            }
        })
    }

    /// Opens or closes the contours that have one of these points, or all of them if there is none.
    pub fn toggled(&self, points: &Points) -> Path {
        let mut path = self.path.clone();
        for (index, contour) in path.contours.iter_mut().enumerate() {
            if points.is_empty() || points.iter().any(|point| point.contour == index) {
                contour.closed = !contour.closed && contour.knots.len() > 2;
            }
        }
        path
    }

    /// Replaces the right half with a mirror image of the left, or the bottom with one of the top.
    pub fn symmetric(&self, rule: FillRule) -> Result<Path, &'static str> {
        let mirror = self.mirror.ok_or("choose a mirror first")?;
        if self.path.contours.iter().any(|contour| !contour.closed) {
            return Err("only a closed outline can be made symmetric");
        }
        let bounds = self.path.bounds();
        let mut kept = bounds.expanded(bounds.size().max_element());
        if mirror.axis == 0 {
            kept.max.x = mirror.at
        } else {
            kept.min.y = mirror.at
        }
        let half = Path::combine(
            Boolean::Intersect,
            &[
                (self.path.clone(), rule),
                (Path::polygon(kept.corners()), rule),
            ],
        );
        let flip = Affine2::from_scale_angle_translation(
            Vec2::ONE - 2.0 * Vec2::AXES[mirror.axis],
            0.0,
            mirror.reflect(Vec2::ZERO),
        );
        let halves = [half.transformed(flip), half].map(|half| (half, FillRule::NonZero));
        Some(Path::combine(Boolean::Union, &halves))
            .filter(|whole| !whole.contours.is_empty())
            .ok_or("the outline has no area")
    }

    /// Lists the knots or the segments of every contour, each with the [`Point`] that names it.
    fn numbered<'a, I: Iterator>(
        &'a self,
        along: impl Fn(&'a Contour) -> I,
    ) -> impl Iterator<Item = (Point, I::Item)> {
        let contours = self.path.contours.iter().map(along).enumerate();
        contours.flat_map(|(contour, items)| {
            items
                .enumerate()
                .map(move |(knot, item)| (Point { contour, knot }, item))
        })
    }

    fn twin(&self, point: Point) -> Option<Point> {
        let (mirror, at) = (self.mirror?, self.knot(point)?.at);
        if mirror.side(at) == 0.0 {
            return Some(point);
        }
        self.points()
            .find(|(_, other)| mirror.pairs(at, other.at))
            .map(|(twin, _)| twin)
    }

    /// The points among these that exist, and their mirror images.
    fn with_twins(&self, points: &Points) -> Points {
        let existing = points
            .iter()
            .copied()
            .filter(|&point| self.knot(point).is_some());
        existing
            .flat_map(|point| [Some(point), self.twin(point)])
            .flatten()
            .collect()
    }

    fn with_each(&self, points: &Points, change: impl Fn(Point, Knot) -> Knot) -> Path {
        let mut path = self.path.clone();
        for point in self.with_twins(points) {
            let knot = knot_mut(&mut path, point);
            *knot = change(point, *knot);
        }
        path
    }
}

impl Mirror {
    fn reflect(self, mut place: Vec2) -> Vec2 {
        place[self.axis] = 2.0 * self.at - place[self.axis];
        place
    }

    fn pairs(self, one: Vec2, other: Vec2) -> bool {
        self.reflect(one).distance(other) <= self.tolerance
    }

    /// Which side of the mirror a place is on: -1 or 1, or 0 on the line.
    fn side(self, place: Vec2) -> f32 {
        if self.pairs(place, place) {
            0.0
        } else {
            (place[self.axis] - self.at).signum()
        }
    }
}

/// Whether a knot has two handles, opposite each other.
pub fn is_smooth(knot: Knot) -> bool {
    (knot.at - knot.before)
        .normalize_or_zero()
        .dot((knot.after - knot.at).normalize_or_zero())
        > 0.999
}

/// The knot halfway along a segment, by de Casteljau's construction.
pub fn middle(segment: Segment) -> Knot {
    let [from, first, second, to] = segment.0;
    if segment.is_straight() {
        return Knot::corner(from.midpoint(to));
    }
    let between = first.midpoint(second);
    let (before, after) = (
        from.midpoint(first).midpoint(between),
        between.midpoint(second.midpoint(to)),
    );
    Knot {
        before,
        at: before.midpoint(after),
        after,
    }
}

fn knot_mut(path: &mut Path, point: Point) -> &mut Knot {
    &mut path.contours[point.contour].knots[point.knot]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_a_curve_on_both_sides_of_a_mirror_leaves_the_outline_alone() {
        let circle = Editing::new(Path::ellipse(Vec2::splat(2.0)), Some(0));
        for (segment, curve) in circle.segments() {
            let (split, point) = circle.split(segment);
            assert_eq!(split.points().count(), 6);
            assert_eq!(split.knot(point), Some(middle(curve)));
            assert!(
                split.path.contours[0]
                    .flatten(1e-3)
                    .iter()
                    .all(|at| (at.length() - 1.0).abs() < 1e-3)
            );
        }
    }
}
