//! Which rooms can be seen from which, going by their doorways alone.
//!
//! A room is seen if one straight line passes through every doorway on some way to it. Walls inside
//! a room are ignored, so it may draw a room that is hidden, but never leaves a void.

use std::{collections::BTreeSet, f32::consts::PI};

use glam::Vec2;

use super::Survey;
use crate::floor;

/// Half the width of a doorway whose floors do not meet, in metres.
const HALF_DOOR: f32 = 2.0;
/// A grid of open rooms has too many ways through it to try. From there, everything is seen.
const MOST_STEPS: usize = 20_000;

#[derive(Clone, Copy)]
struct Portal {
    to: usize,
    right: Vec2,
    left: Vec2,
}

impl Survey {
    /// For each place, the others that it sees. Every link is mutual.
    pub fn lines_of_sight(&self) -> Vec<BTreeSet<usize>> {
        let portals = self.portals();
        let mut seen = vec![BTreeSet::new(); portals.len()];
        for from in 0..portals.len() {
            let mut pending = Vec::from_iter(portals[from].iter().map(|&first| vec![first]));
            let (mut reached, mut steps) = (BTreeSet::new(), 0);
            while let Some(way) = pending.pop().filter(|_| steps < MOST_STEPS) {
                let room = way[way.len() - 1].to;
                reached.insert(room);
                let onward = portals[room].iter().filter(|next| {
                    next.to != from && way.iter().all(|passed| passed.to != next.to)
                });
                pending.extend(
                    onward
                        .map(|&next| [&way[..], &[next]].concat())
                        .filter(|way| is_straight(way)),
                );
                steps += 1;
            }
            if steps == MOST_STEPS || portals[from].is_empty() {
                reached.extend(0..portals.len());
            }
            for other in reached.into_iter().filter(|&other| other != from) {
                seen[from].insert(other);
                seen[other].insert(from);
            }
        }
        seen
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

/// A line has every left end on its left and every right end on its right just if the steps from
/// the right ends to the left ones all lie within half a turn.
fn is_straight(way: &[Portal]) -> bool {
    let first = way[0].left - way[0].right;
    let steps = way
        .iter()
        .flat_map(|a| way.iter().map(|b| a.left - b.right));
    let angles = steps.map(|step| first.perp_dot(step).atan2(first.dot(step)));
    let (least, most) = angles.fold((0.0_f32, 0.0_f32), |(least, most), angle| {
        (least.min(angle), most.max(angle))
    });
    most - least < PI - 1e-3
}
