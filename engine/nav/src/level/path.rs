//! Shortest paths, laid over the ground.

use glam::{DVec2, Vec3};

use super::{
    Level, LinkKind, Place,
    search::{End, Step, crossing, roundabout, shortest},
};
use crate::triangle::nearest_on_segment;

/// A point this near the line between its neighbours adds nothing to a path, in metres.
const STRAIGHT: f32 = 1e-4;

/// A line that lies on the mesh, except where it crosses a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Both ends, each bend, and each change of slope.
    pub points: Vec<Vec3>,
    /// Along the ground, in metres.
    pub length: f32,
    /// Each link that it crosses, by the index of the point at which that starts.
    pub links: Vec<(usize, LinkKind)>,
}

impl Level {
    /// The way between two places that is shortest as seen from above. It goes round solid objects, and by links
    /// where those are shorter.
    pub fn path(&self, from: Place, to: Place) -> Option<Path> {
        let level = self.passable();
        let (from, to) = (level.own(from)?, level.own(to)?);
        if level.link_crossings.is_empty() {
            level.walk(from, to)
        } else {
            level.route(from, to)
        }
    }

    /// The shortest way on foot between two of this level's places. There is none between islands.
    pub(super) fn walk(&self, from: Place, to: Place) -> Option<Path> {
        if from.island != to.island {
            return None;
        }
        let (start, goal) = (self.end(from), self.end(to));
        let steps = shortest(&self.ground, start, goal)
            .or_else(|| roundabout(&self.ground, start, goal))?;
        let (mut points, mut root) = (vec![from.point], start.plan);
        for leg in steps.split_inclusive(|step| matches!(step, Step::Turn(_))) {
            let target = match leg.last() {
                Some(&Step::Turn(side)) => self.ground.pivot(side).plan,
                _ => goal.plan,
            };
            for &step in leg {
                let point = match step {
                    Step::Turn(side) => self.ground.pivot(side).at,
                    Step::Cross(side) => {
                        let [a, b] = [side, side.next()].map(|side| self.ground.pivot(side));
                        a.at + (b.at - a.at)
                            * crossing(a.plan - root, b.plan - a.plan, target - root) as f32
                    }
                };
                extend(&mut points, point);
            }
            root = target;
        }
        extend(&mut points, to.point);
        let length = points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        Some(Path {
            points,
            length,
            links: Vec::new(),
        })
    }

    /// Draws a place a hair's breadth into its cell, so that the search never starts on an edge.
    fn end(&self, place: Place) -> End {
        let corners @ [a, b, c] = self
            .ground
            .triangle(place.cell)
            .map(|at| at.truncate().as_dvec2());
        let [p, q, r] = corners.map(|corner| corner - place.point.truncate().as_dvec2());
        let weights = [q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)];
        let least = 1e-7 * (b - a).perp_dot(c - a);
        let plan = if least > 1e-18 {
            let weights = weights.map(|weight| weight.max(least));
            a + ((b - a) * weights[1] + (c - a) * weights[2]) / weights.iter().sum::<f64>()
        } else {
            DVec2::from(place.point.truncate())
        };
        End {
            cell: place.cell,
            plan,
        }
    }
}

fn extend(points: &mut Vec<Vec3>, point: Vec3) {
    if let [.., before, last] = points[..]
        && nearest_on_segment([before, point], last).distance(last) <= STRAIGHT
    {
        points.pop();
    }
    points.push(point);
}
