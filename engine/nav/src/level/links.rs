//! Jumps, drops and ladders, and the paths that use them.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use glam::Vec3;
use maquette_geom::Transform;
use maquette_scene::{Graph, Kind, Node, Slot, Value};
use serde::{Deserialize, Serialize};

use super::{Level, Path, Place};

/// How far an end of a link may be from the ground, in metres.
const REACH: f32 = 1.0;
/// How far a jump can rise or fall, in metres.
pub(super) const HIGHEST_JUMP: f32 = 1.1;

/// A way from one place to another that leaves the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// How it is crossed.
    pub kind: LinkKind,
    /// Where it starts and where it ends, in the world.
    pub ends: [Vec3; 2],
    /// Whether it can be crossed backwards too.
    pub is_two_way: bool,
}

/// How a [`Link`] is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// In an arc.
    Jump,
    /// Over an edge and down.
    Drop,
    /// Straight up or down.
    Ladder,
}

/// A link in one direction, between two places on the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    kind: LinkKind,
    ends: [Place; 2],
}

impl LinkKind {
    const ALL: [Self; 3] = [Self::Jump, Self::Drop, Self::Ladder];

    /// What people and files call it.
    pub fn name(self) -> &'static str {
        ["Jump", "Drop", "Ladder"][self as usize]
    }

    /// The line that a walker's feet follow.
    pub fn course(self, [from, to]: [Vec3; 2]) -> Vec<Vec3> {
        let along = |lift: &dyn Fn(f32) -> f32| {
            Vec::from_iter(
                (0..=8_u8)
                    .map(|step| f32::from(step) / 8.0)
                    .map(|share| from.lerp(to, share) + Vec3::Z * lift(share)),
            )
        };
        match self {
            Self::Jump => along(&|share| (1.0 + from.distance(to) * 0.5) * share * (1.0 - share)),
            Self::Drop => along(&|share| (from.z - to.z).abs() * share * (1.0 - share * share)),
            Self::Ladder if from.z < to.z => vec![from, from.with_z(to.z), to],
            Self::Ladder => vec![from, to.with_z(from.z), to],
        }
    }
}

impl Link {
    /// The class of entity that stands for a link.
    pub const CLASS: &str = "link";

    /// The link that suits two points: a jump between those that are about level, a drop down to a lower one,
    /// and a ladder up to a higher one.
    pub fn between(ends @ [from, to]: [Vec3; 2]) -> Self {
        let kind = match to.z - from.z {
            rise if rise.abs() <= HIGHEST_JUMP => LinkKind::Jump,
            ..0.0 => LinkKind::Drop,
            _ => LinkKind::Ladder,
        };
        Self {
            kind,
            ends,
            is_two_way: kind != LinkKind::Drop,
        }
    }

    /// The link that a node is, if it is one.
    pub fn of(graph: &Graph, slot: Slot) -> Option<Self> {
        let placed = Some(&graph[slot]).filter(|placed| placed.node.is_a(Self::CLASS))?;
        let (Value::Text(name), Value::Point(offset)) = (
            placed.node.class_value("kind")?,
            placed.node.class_value("to")?,
        ) else {
            return None;
        };
        let (kind, start) = (
            LinkKind::ALL.into_iter().find(|kind| kind.name() == name)?,
            Vec3::from(placed.world_from_node.translation),
        );
        let is_two_way = placed.node.class_value("is_two_way") == Some(Value::Bool(true));
        Some(Self {
            kind,
            ends: [
                start,
                start
                    + graph[placed.parent?]
                        .world_from_node
                        .transform_vector3(offset),
            ],
            is_two_way,
        })
    }

    /// An entity for it, for a parent that is at the world's origin.
    pub fn node(&self) -> Node {
        let [from, to] = self.ends.map(|end| (end * 1e3).round() / 1e3);
        let mut node = Node::new(self.kind.name(), Kind::Entity(Self::CLASS.to_owned()))
            .with_transform(Transform::at(from));
        let fields = [
            ("kind", Value::Text(self.kind.name().to_owned())),
            ("to", Value::Point(to - from)),
            ("is_two_way", Value::Bool(self.is_two_way)),
        ];
        node.fields
            .extend(fields.map(|(key, value)| (key.to_owned(), value)));
        node
    }
}

/// What the search has yet to try.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    /// The bits of the least that the whole way can be, which sort as it does.
    estimate: Reverse<u32>,
    /// An index into the arrivals.
    from: usize,
    /// The crossing to walk to, or with `None` the goal.
    to: Option<usize>,
    /// An index into the walks, once that part has been found.
    walk: Option<usize>,
}

impl Level {
    /// The ends of a link that are too far from the ground for any path to use it, each with the nearest place.
    /// A level with nothing walkable has none.
    pub fn loose_ends(&self, link: &Link) -> [Option<Place>; 2] {
        link.ends.map(|end| {
            self.locate(end)
                .filter(|place| place.point.distance(end) > REACH)
        })
    }

    /// Both directions of each link that has ground at its ends.
    pub(super) fn crossings_of(&self, links: &[Link]) -> Vec<Crossing> {
        let place = |end: Vec3| {
            self.locate(end)
                .filter(|place| place.point.distance(end) <= REACH)
        };
        let both_ways = links.iter().filter_map(
            |&Link {
                 kind,
                 ends: [from, to],
                 is_two_way,
             }| {
                let (from, to) = (place(from)?, place(to)?);
                Some(
                    [Crossing {
                        kind,
                        ends: [from, to],
                    }]
                    .into_iter()
                    .chain(is_two_way.then_some(Crossing {
                        kind,
                        ends: [to, from],
                    })),
                )
            },
        );
        both_ways.flatten().collect()
    }

    /// An island, and those that links lead to from it.
    pub fn islands_reached_from(&self, island: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::from([island]), vec![island]);
        while let Some(island) = pending.pop() {
            let beyond = self
                .link_crossings
                .iter()
                .filter(|crossing| crossing.ends[0].island == island);
            pending.extend(
                beyond
                    .map(|crossing| crossing.ends[1].island)
                    .filter(|&next| reached.insert(next)),
            );
        }
        reached
    }

    /// The shortest way on foot and by links. It is A* over the ends of the links, in which the walk between two
    /// of them is found only once it could be part of the answer.
    pub(super) fn route(&self, from: Place, goal: Place) -> Option<Path> {
        let crossings = &self.link_crossings;
        let mut arrivals = vec![(
            from,
            Path {
                points: Vec::new(),
                length: 0.0,
                links: Vec::new(),
            },
        )];
        let (mut walks, mut queue, mut is_used) = (
            Vec::<Path>::new(),
            BinaryHeap::new(),
            vec![false; crossings.len()],
        );
        let target = |to: Option<usize>| to.map_or(goal, |index| crossings[index].ends[0]);
        let rest = |to: Option<usize>| {
            to.map(|index| crossings[index].ends)
                .map_or(0.0, |[start, end]| {
                    start.point.distance(end.point) + end.point.distance(goal.point)
                })
        };
        let mut listed = 0;
        loop {
            for (from, (place, so_far)) in arrivals.iter().enumerate().skip(listed) {
                for to in (0..crossings.len())
                    .map(Some)
                    .chain([None])
                    .filter(|&to| target(to).island == place.island)
                {
                    let least = so_far.length + place.point.distance(target(to).point) + rest(to);
                    queue.push(Task {
                        estimate: Reverse(least.to_bits()),
                        from,
                        to,
                        walk: None,
                    });
                }
            }
            listed = arrivals.len();
            let task = queue.pop()?;
            let (place, so_far) = &arrivals[task.from];
            match (task.to, task.walk) {
                (Some(index), _) if is_used[index] => {}
                (to, None) => {
                    if let Some(walk) = self.walk(*place, target(to)) {
                        let least = so_far.length + walk.length + rest(to);
                        queue.push(Task {
                            estimate: Reverse(least.to_bits()),
                            walk: Some(walks.len()),
                            ..task
                        });
                        walks.push(walk);
                    }
                }
                (None, Some(walk)) => return Some(so_far.clone().then(&walks[walk].points)),
                (Some(index), Some(walk)) => {
                    let (Crossing { kind, ends }, mut path) =
                        (crossings[index], so_far.clone().then(&walks[walk].points));
                    path.links.push((path.points.len() - 1, kind));
                    is_used[index] = true;
                    arrivals.push((ends[1], path.then(&kind.course(ends.map(|end| end.point)))));
                }
            }
        }
    }
}

impl Path {
    /// It goes on through some points, the first of which is where it ends.
    fn then(mut self, points: &[Vec3]) -> Self {
        self.length += points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum::<f32>();
        self.points
            .extend(&points[usize::from(!self.points.is_empty())..]);
        self
    }
}
