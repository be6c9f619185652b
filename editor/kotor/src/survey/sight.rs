//! Which rooms can be seen from which, going by their doorways alone.
//!
//! A room is seen if one straight line passes through every doorway on some way to it. Walls inside
//! a room are ignored, so it may draw a room that is hidden, but never leaves a void.

use std::collections::BTreeSet;

use glam::{DVec2, Vec2, dvec2};

use super::{Survey, polygon};
use crate::floor;

/// Half the width of a doorway whose floors do not meet, in metres.
const HALF_DOOR: f32 = 2.0;
/// A grid of open rooms has too many ways through it to try. From there, everything is seen.
const MOST_STEPS: usize = 20_000;
/// A line must clear each end of a doorway by this much, in metres.
const CLEARANCE: f64 = 1e-3;
/// The most that a line may go sideways for each metre that it goes through its first doorway.
const STEEPEST: f64 = 1e3;

#[derive(Clone, Copy)]
struct Portal {
    to: usize,
    right: Vec2,
    left: Vec2,
}

/// The straight lines that pass through every doorway so far.
///
/// A line is where it crosses the first doorway and how steeply. Each further doorway cuts a convex
/// polygon of those pairs twice, so a step costs the same however long the way is.
struct Lines {
    first: Portal,
    polygon: Vec<DVec2>,
}

impl Survey {
    /// For each place, the others that it sees. Every link is mutual.
    pub fn lines_of_sight(&self) -> Vec<BTreeSet<usize>> {
        let portals = self.portals();
        let seen = Vec::from_iter((0..portals.len()).map(|from| seen_from(&portals, from)));
        let mutual = |from: usize| {
            let others = (0..seen.len()).filter(|&to| to != from);
            others
                .filter(|&to| seen[from][to] || seen[to][from])
                .collect()
        };
        (0..seen.len()).map(mutual).collect()
    }

    /// The places that each one has a doorway to.
    pub fn neighbours(&self) -> Vec<BTreeSet<usize>> {
        self.portals()
            .iter()
            .map(|portals| portals.iter().map(|portal| portal.to).collect())
            .collect()
    }

    fn portals(&self) -> Vec<Vec<Portal>> {
        let of_floor = |doorway: floor::Doorway| {
            Some(Portal {
                to: self.place_at(doorway.room)?,
                right: doorway.ends[0].truncate(),
                left: doorway.ends[1].truncate(),
            })
        };
        let mut portals = Vec::from_iter(self.places.iter().map(|place| {
            Vec::from_iter(
                place
                    .floors
                    .iter()
                    .flat_map(floor::doorways)
                    .filter_map(of_floor),
            )
        }));
        for (from, (to, _)) in self.joins.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            if from.0 != to && portals[from.0].iter().all(|portal| portal.to != to) {
                let (at, half) = (
                    self.hook(from).at.truncate(),
                    self.hook(from).along().truncate() * HALF_DOOR,
                );
                portals[from.0].push(Portal {
                    to,
                    right: at - half,
                    left: at + half,
                });
            }
        }
        portals
    }
}

/// Whether each place is seen from one.
fn seen_from(portals: &[Vec<Portal>], from: usize) -> Vec<bool> {
    let (mut is_seen, mut is_on_way) = (vec![false; portals.len()], vec![false; portals.len()]);
    let mut way = vec![(from, portals[from].iter(), None::<Lines>)];
    is_on_way[from] = true;
    let mut steps = 0;
    while let Some((room, onward, lines)) = way.last_mut() {
        let Some(&next) = onward.find(|next| !is_on_way[next.to]) else {
            is_on_way[*room] = false;
            way.pop();
            continue;
        };
        let lines = match lines {
            Some(lines) => lines.through(next),
            None => Some(Lines::new(next)),
        };
        if lines.is_some() {
            (is_seen[next.to], is_on_way[next.to]) = (true, true);
            way.push((next.to, portals[next.to].iter(), lines));
            steps += 1;
        }
        if steps == MOST_STEPS {
            break;
        }
    }
    if steps == MOST_STEPS || portals[from].is_empty() {
        is_seen.fill(true);
    }
    is_seen
}

impl Lines {
    fn new(first: Portal) -> Self {
        let width = f64::from(first.left.distance(first.right));
        let corners = [(0.0, -1.0), (width, -1.0), (width, 1.0), (0.0, 1.0)];
        Self {
            first,
            polygon: corners
                .map(|(at, slope)| dvec2(at, slope * STEEPEST))
                .into(),
        }
    }

    /// Those that also pass through another doorway, if any do.
    fn through(&self, next: Portal) -> Option<Self> {
        let leftward = (self.first.left - self.first.right)
            .as_dvec2()
            .normalize_or(DVec2::Y);
        let left_of = |line: DVec2, end: Vec2| {
            let end = end.as_dvec2() - self.first.right.as_dvec2();
            end.dot(leftward) - line.x - line.y * end.perp_dot(leftward)
        };
        let polygon = polygon::clip(&self.polygon, |line| left_of(line, next.left) - CLEARANCE);
        let polygon = polygon::clip(&polygon, |line| -left_of(line, next.right) - CLEARANCE);
        (!polygon.is_empty()).then_some(Self {
            first: self.first,
            polygon,
        })
    }
}
