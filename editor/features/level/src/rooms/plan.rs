//! Which rooms a document has, and how they meet.

use std::{
    collections::BTreeSet,
    f32::consts::{FRAC_PI_2, TAU},
};

use glam::{Affine3A, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Document, NodeId};
use rustc_hash::FxHashMap;

use super::footprint::JOIN_REACH;
use crate::rooms::footprint::{Footprint, Hook};

#[derive(Clone, Default)]
pub struct Plan {
    pub rooms: Vec<PlannedRoom>,
    /// Every pair of joined hooks, listed once, with their rooms. Both hooks may belong to one
    /// merged room.
    pub joins: Vec<[(NodeId, Hook); 2]>,
    pub open: Vec<(NodeId, Hook)>,
    /// The pairs of rooms that overlap, with the older room first.
    pub overlaps: Vec<[NodeId; 2]>,
    indices: FxHashMap<NodeId, usize>,
}

#[derive(Clone)]
pub struct PlannedRoom {
    pub id: NodeId,
    pub name: String,
    pub sees: BTreeSet<NodeId>,
    pub footprint: Footprint,
}

impl Plan {
    pub fn of(document: &Document) -> Self {
        let mut plan = Self::of_joins(document);
        for (index, room) in plan.rooms.iter().enumerate() {
            let older = plan.rooms[..index]
                .iter()
                .filter(|other| other.footprint.overlaps(&room.footprint));
            plan.overlaps.extend(older.map(|other| [other.id, room.id]));
        }
        plan
    }

    /// Builds a plan without looking for overlaps.
    pub fn of_joins(document: &Document) -> Self {
        let rooms = Vec::from_iter(document.rooms().into_iter().filter_map(|id| {
            let node = document.node(id)?;
            Some(PlannedRoom {
                id,
                name: node.name.clone(),
                sees: node.room.as_ref()?.sees.clone(),
                footprint: Footprint::of(document, &id.into()),
            })
        }));
        let hooks = rooms.iter().flat_map(|room| {
            room.footprint
                .hooks
                .iter()
                .map(|hook| (room.id, hook.clone()))
        });
        let mut hooks = Vec::from_iter(hooks);
        hooks.sort_by(|a, b| a.1.at.x.total_cmp(&b.1.at.x));
        let (mut joins, mut open) = (Vec::new(), Vec::<(NodeId, Hook)>::new());
        for (room, hook) in hooks {
            let near = open.iter().enumerate().rev();
            let partner = near
                .take_while(|(_, (_, other))| hook.at.x - other.at.x <= JOIN_REACH)
                .find_map(|(index, (_, other))| other.joins(&hook).then_some(index));
            match partner {
                Some(index) => joins.push([open.remove(index), (room, hook)]),
                None => open.push((room, hook)),
            }
        }
        let indices = rooms
            .iter()
            .enumerate()
            .map(|(index, room)| (room.id, index))
            .collect();
        Self {
            rooms,
            joins,
            open,
            overlaps: Vec::new(),
            indices,
        }
    }

    pub fn room(&self, id: NodeId) -> Option<&PlannedRoom> {
        self.rooms.get(*self.indices.get(&id)?)
    }

    /// The room that a point is over or under. If there are several, the nearest by its middle.
    pub fn room_at(&self, at: Vec3) -> Option<&PlannedRoom> {
        let distance = |room: &PlannedRoom| room.footprint.bounds.centre().distance(at);
        let around = self.rooms.iter().filter(|room| {
            let Aabb { min, max } = room.footprint.bounds;
            at.cmpge(min).bitmask() & at.cmple(max).bitmask() & 0b11 == 0b11
        });
        around.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The other rooms that are joined to one.
    pub fn neighbours(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let ways = self
            .joins
            .iter()
            .flat_map(|[(a, _), (b, _)]| [(*a, *b), (*b, *a)]);
        ways.filter(move |&(from, to)| from == id && to != id)
            .map(|(_, to)| to)
    }

    /// A room, and those that can be reached from it through rooms that `admits` accepts.
    pub fn spread(&self, start: NodeId, mut admits: impl FnMut(NodeId) -> bool) -> Vec<NodeId> {
        let (mut reached, mut tried, mut next) = (vec![start], BTreeSet::from([start]), 0);
        while let Some(&room) = reached.get(next) {
            reached.extend(
                self.neighbours(room)
                    .filter(|&other| tried.insert(other) && admits(other)),
            );
            next += 1;
        }
        reached
    }

    /// The change that turns rooms by quarter turns clockwise. If they are joined to others, it is
    /// instead the least turn that way which keeps those joined, and there may be none.
    pub fn turn(&self, rooms: &[NodeId], turns: f32) -> Option<Affine3A> {
        let sides = self.joins.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let crossing = Vec::from_iter(
            sides.filter(|(ours, theirs)| rooms.contains(&ours.0) && !rooms.contains(&theirs.0)),
        );
        let Some((_, (_, pivot))) = crossing.first() else {
            let middle =
                Affine3A::from_translation(self.bounds_of(|id| rooms.contains(&id)).centre());
            return Some(middle * Affine3A::from_rotation_z(turns * -FRAC_PI_2) * middle.inverse());
        };
        let open = self.open.iter().filter(|(room, _)| rooms.contains(room));
        let hooks = Vec::from_iter(
            open.chain(crossing.iter().map(|&(ours, _)| ours))
                .map(|(_, hook)| hook),
        );
        let keeps_joins = |change: &Affine3A| {
            crossing
                .iter()
                .all(|(_, (_, theirs))| hooks.iter().any(|hook| hook.moved(*change).joins(theirs)))
        };
        let angle = |change: &Affine3A| {
            (-turns.signum() * change.x_axis.truncate().to_angle()).rem_euclid(TAU)
        };
        let changes = hooks
            .iter()
            .map(|hook| hook.onto(pivot))
            .filter(|change| change.x_axis.x < 0.9999);
        changes
            .filter(keeps_joins)
            .min_by(|a, b| angle(a).total_cmp(&angle(b)))
    }

    pub fn bounds_of(&self, is_wanted: impl Fn(NodeId) -> bool) -> Aabb {
        let wanted = self.rooms.iter().filter(|room| is_wanted(room.id));
        wanted.map(|room| room.footprint.bounds).collect()
    }

    pub fn is_clear_of(&self, footprint: &Footprint) -> bool {
        self.rooms
            .iter()
            .all(|room| !room.footprint.overlaps(footprint))
    }

    /// Where a piece goes: on the open hook that the pointer is near, or else on the ground under
    /// it. `pointer` gives the pointer's position at a height. On a hook, `turns` cycles through
    /// the piece's own hooks that fit.
    pub fn site(
        &self,
        piece: &Footprint,
        turns: i32,
        pointer: impl Fn(f32) -> Option<Vec3>,
    ) -> Option<Affine3A> {
        let half = piece.bounds.size().truncate().max_element() * 0.5;
        let near = self.open.iter().filter_map(|(_, hook)| {
            let distance = pointer(hook.at.z)?.distance(hook.at + hook.outward * half * 0.5);
            (distance < half + 1.0).then_some((distance, hook))
        });
        if let Some((_, target)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) {
            let all = Vec::from_iter(piece.hooks.iter().map(|hook| hook.onto(target)));
            let clear = Vec::from_iter(
                all.iter()
                    .copied()
                    .filter(|&site| self.is_clear_of(&piece.moved(site))),
            );
            let sites = if clear.is_empty() { all } else { clear };
            if !sites.is_empty() {
                return Some(sites[turns.rem_euclid(sites.len() as i32) as usize]);
            }
        }
        let turn = Affine3A::from_rotation_z(turns.rem_euclid(4) as f32 * -FRAC_PI_2);
        let middle = turn.transform_point3(piece.bounds.centre()).with_z(0.0);
        Some(Affine3A::from_translation((pointer(0.0)? - middle).round()) * turn)
    }
}
