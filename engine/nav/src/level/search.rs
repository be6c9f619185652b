//! The shortest way across the ground in plan, at any angle.
//!
//! This is A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, 2017). A cone spreads
//! from a root through cell after cell, and splits at each vertex inside it. A vertex that a path can
//! bend round becomes a root in its turn. Cones follow adjacency, so stacked floors never mix. Their
//! sides pass through vertices and not through computed points, so no rounding builds up along one.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::ground::{Bend, Ground};
use crate::Side;

/// Something that a path does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Cross(Side),
    /// It bends at the start of this side.
    Turn(Side),
}

/// A point strictly inside a cell.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub cell: u32,
    pub plan: DVec2,
}

#[derive(Clone, Copy)]
struct Root {
    at: DVec2,
    /// The length of the path to it.
    cost: f64,
}

/// What can be seen from a root on entering a cell by a side. `left` and `right` are directions.
#[derive(Clone, Copy)]
struct Cone {
    root: Root,
    left: DVec2,
    right: DVec2,
    side: Side,
}

#[derive(Clone, Copy)]
enum Task {
    Look(Cone),
    Turn { side: Side, cost: f64, from: DVec2 },
    Arrive,
}

/// A place in the list of steps. `None` is the start.
type Trail = Option<u32>;

struct Search<'a> {
    ground: &'a Ground,
    goal: End,
    steps: Vec<(Step, Trail)>,
    tasks: Vec<(Task, Trail)>,
    /// The bits of an estimate, which sort as it does. Among equals, the newest is first.
    queue: BinaryHeap<(Reverse<u64>, u32)>,
    cheapest: FxHashMap<u32, f64>,
}

pub(super) fn shortest(ground: &Ground, start: End, goal: End) -> Option<Vec<Step>> {
    if start.cell == goal.cell {
        return Some(Vec::new());
    }
    let mut search = Search {
        ground,
        goal,
        steps: Vec::with_capacity(256),
        tasks: Vec::with_capacity(128),
        queue: BinaryHeap::with_capacity(64),
        cheapest: FxHashMap::default(),
    };
    let root = Root {
        at: start.plan,
        cost: 0.0,
    };
    for side in Side::of_face(start.cell) {
        search.reach(root, side, None);
        search.look_through(root, side, None);
    }
    while let Some((_, task)) = search.queue.pop() {
        match search.tasks[task as usize] {
            (Task::Look(cone), trail) => search.look(cone, trail),
            (Task::Turn { side, cost, from }, trail) => search.turn(side, cost, from, trail),
            (Task::Arrive, trail) => {
                let entry = |trail: Trail| trail.map(|at| search.steps[at as usize]);
                let back = std::iter::successors(entry(trail), |&(_, before)| entry(before));
                let mut steps = Vec::from_iter(back.map(|(step, _)| step));
                steps.reverse();
                return Some(steps);
            }
        }
    }
    None
}

/// From corner to corner through the fewest cells. It is for ground that folds over itself, where
/// no cone of sight may get through.
pub(super) fn roundabout(ground: &Ground, start: End, goal: End) -> Option<Vec<Step>> {
    let (mut left_by, mut pending) = (
        FxHashMap::from_iter([(start.cell, None)]),
        VecDeque::from([start.cell]),
    );
    while let Some(cell) = pending.pop_front().filter(|&cell| cell != goal.cell) {
        for exit in Side::of_face(cell) {
            if let Some(next) = ground
                .across(exit)
                .map(Side::face)
                .filter(|next| !left_by.contains_key(next))
            {
                left_by.insert(next, Some(exit));
                pending.push_back(next);
            }
        }
    }
    let back = std::iter::successors(*left_by.get(&goal.cell)?, |exit| left_by[&exit.face()]);
    let mut steps = Vec::from_iter(back.map(Step::Turn));
    steps.reverse();
    Some(steps)
}

impl Search<'_> {
    /// Follows a cone until it splits or ends.
    fn look(&mut self, mut cone: Cone, mut trail: Trail) {
        let ground = self.ground;
        // Only a ring of upright faces could lead a cone through more cells than there are.
        for _ in 0..ground.cells.len() {
            let Cone {
                root,
                left,
                right,
                side,
            } = cone;
            trail = self.record(Step::Cross(side), trail);
            if side.face() == self.goal.cell {
                let to_goal = self.goal.plan - root.at;
                if left.perp_dot(to_goal) <= 0.0 && right.perp_dot(to_goal) >= 0.0 {
                    return self.push(root.cost + to_goal.length(), Task::Arrive, trail);
                }
            }
            let apex = ground.pivot(side.previous()).plan - root.at;
            let (past_left, past_right) = (left.perp_dot(apex), -right.perp_dot(apex));
            if past_left <= 0.0 && past_right <= 0.0 {
                self.reach(root, side.previous(), trail);
            }
            let beyond = |exit: Side, is_seen: bool, left, right| {
                Some(Cone {
                    root,
                    left,
                    right,
                    side: ground.across(exit).filter(|_| is_seen)?,
                })
            };
            let on_left = beyond(
                side.previous(),
                past_left < 0.0,
                left,
                if past_right < 0.0 { apex } else { right },
            );
            let on_right = beyond(
                side.next(),
                past_right < 0.0,
                if past_left < 0.0 { apex } else { left },
                right,
            );
            match (on_left, on_right) {
                (Some(a), Some(b)) => {
                    return [a, b]
                        .into_iter()
                        .for_each(|cone| self.push_cone(cone, trail));
                }
                (Some(only), None) | (None, Some(only)) => cone = only,
                (None, None) => return,
            }
        }
    }

    /// Makes a root of a vertex, and looks into the cells round it that a taut path could enter.
    fn turn(&mut self, first: Side, cost: f64, from: DVec2, trail: Trail) {
        let ground = self.ground;
        if self.cheapest[&ground.pivot_id(first)] < cost {
            return;
        }
        let pivot = ground.pivot(first);
        let (root, trail) = (
            Root {
                at: pivot.plan,
                cost,
            },
            self.record(Step::Turn(first), trail),
        );
        let heading = root.at - from;
        let is_free = pivot.bend == Bend::Any || heading.length_squared() < 1e-8;
        // Sweeping from the way back, a cell matters once its far side has passed straight ahead.
        let has_passed = |far: Side, sign: f64| {
            let spoke = ground.pivot(far).plan - root.at;
            let turn = sign * heading.perp_dot(spoke);
            is_free || turn > 0.0 || turn > -1e-9 && heading.dot(spoke) > 0.0
        };
        let anticlockwise = ground
            .anticlockwise(first)
            .skip_while(|side| !has_passed(side.previous(), 1.0));
        let clockwise = ground
            .clockwise(first)
            .skip_while(|side| !has_passed(side.next(), -1.0));
        for side in is_free
            .then_some(first)
            .into_iter()
            .chain(anticlockwise)
            .chain(clockwise)
        {
            if side.face() == self.goal.cell {
                self.push(cost + root.at.distance(self.goal.plan), Task::Arrive, trail);
            }
            self.reach(root, side.next(), trail);
            self.reach(root, side.previous(), trail);
            self.look_through(root, side.next(), trail);
        }
    }

    /// Starts a cone through the whole of a side of the cell that the root is in.
    fn look_through(&mut self, root: Root, exit: Side, trail: Trail) {
        let [right, left] = [exit, exit.next()].map(|side| self.ground.pivot(side).plan - root.at);
        if let Some(side) = self
            .ground
            .across(exit)
            .filter(|_| right.perp_dot(left) > 0.0)
        {
            self.push_cone(
                Cone {
                    root,
                    left,
                    right,
                    side,
                },
                trail,
            );
        }
    }

    /// Notes that the start of a side can be seen from a root.
    fn reach(&mut self, root: Root, side: Side, trail: Trail) {
        let pivot = self.ground.pivot(side);
        if pivot.bend == Bend::Never {
            return;
        }
        let cost = root.cost + root.at.distance(pivot.plan);
        let cheapest = self
            .cheapest
            .entry(self.ground.pivot_id(side))
            .or_insert(f64::INFINITY);
        if cost < *cheapest - 1e-9 {
            *cheapest = cost;
            self.push(
                cost + pivot.plan.distance(self.goal.plan),
                Task::Turn {
                    side,
                    cost,
                    from: root.at,
                },
                trail,
            );
        }
    }

    /// Estimates by the shortest line to the goal that touches the visible part of the side.
    fn push_cone(&mut self, cone: Cone, trail: Trail) {
        let [a, b] =
            [cone.side, cone.side.next()].map(|side| self.ground.pivot(side).plan - cone.root.at);
        let (along, mut goal) = (b - a, self.goal.plan - cone.root.at);
        let depth = along.perp_dot(goal - a);
        if depth < 0.0 {
            goal -= along.perp() * (2.0 * depth / along.length_squared());
        }
        let by_end = |ray: DVec2| {
            let end = a + along * crossing(a, along, ray);
            end.length() + end.distance(goal)
        };
        let rest = if cone.left.perp_dot(goal) > 0.0 || cone.right.perp_dot(goal) < 0.0 {
            by_end(cone.left).min(by_end(cone.right))
        } else {
            goal.length()
        };
        self.push(cone.root.cost + rest, Task::Look(cone), trail);
    }

    fn push(&mut self, estimate: f64, task: Task, trail: Trail) {
        self.queue
            .push((Reverse(estimate.to_bits()), self.tasks.len() as u32));
        self.tasks.push((task, trail));
    }

    fn record(&mut self, step: Step, before: Trail) -> Trail {
        self.steps.push((step, before));
        Some(self.steps.len() as u32 - 1)
    }
}

/// How far along a segment, from 0 to 1, a line through the origin crosses it.
pub(super) fn crossing(start: DVec2, along: DVec2, line: DVec2) -> f64 {
    let fraction = line.perp_dot(start) / along.perp_dot(line);
    if fraction > 0.0 {
        fraction.min(1.0)
    } else {
        0.0
    }
}
