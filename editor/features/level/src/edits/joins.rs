//! Updating doors and visibility links when any edit joins or separates rooms.
//!
//! A join is derived from the positions of two hooks, so it cannot store the user's changes itself.
//! When rooms separate, a door that the user has changed stays in its doorway, and fields on the
//! hooks record whether the user had removed the door or a visibility link.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_scene::{
    Address, Document, EditError, Graph, Kind, Node, NodeId, Position, Selection, Transaction,
    Value,
};
use maquette_workbench::{
    edit::Edit,
    edits::{add::PasteNodes, naming::Names},
};

use crate::{
    edits::{
        rooms::{AddLayout, MergeRooms, PlaceRoom},
        visibility::link,
    },
    rooms::{DOOR, footprint::Hook, plan::Plan},
};

/// A door within this many metres of a hook belongs to that hook's doorway.
const DOOR_REACH: f32 = 0.1;

/// The fields in which a hook remembers the hook that it was joined to, whether that join had a
/// door, and whether its own room saw the other.
const PARTED_FROM: &str = "parted.from";
const PARTED_DOOR: &str = "parted.door";
const PARTED_SEES: &str = "parted.sees";

/// The joins between rooms as they were before an edit.
pub struct Joins {
    /// The rooms of each pair of joined hooks.
    pairs: BTreeMap<[Address; 2], [NodeId; 2]>,
    /// The doors that stood in open hooks before the edit. The user put them there, so they stay.
    loose_doors: Vec<NodeId>,
}

impl Joins {
    /// Notes how the rooms meet, or returns `None` if the edit cannot move a room. Finding that out
    /// looks only at the edit's targets.
    pub fn before(
        edit: &dyn Edit,
        document: &Document,
        graph: &Graph,
        targets: &Selection,
    ) -> Option<Self> {
        let holds_room = |address| {
            graph.find(address).is_some_and(|top| {
                graph
                    .subtree(top)
                    .any(|slot| graph[slot].node.room.is_some())
            })
        };
        let moves_rooms = match edit.downcast() {
            _ if edit.is::<PlaceRoom>() || edit.is::<AddLayout>() || edit.is::<MergeRooms>() => {
                true
            }
            Some(PasteNodes(source)) => !source.rooms().is_empty(),
            _ => edit.acts_on_selection() && targets.iter().any(holds_room),
        };
        moves_rooms.then(|| {
            let plan = Plan::of_joins(document);
            Self {
                pairs: plan.joins.iter().map(pair).collect(),
                loose_doors: loose_doors(document, &plan),
            }
        })
    }

    /// Gives each new join a door and links its rooms' visibility, unless the user had chosen
    /// otherwise before they last separated. Removes the unmodified door of each join that is
    /// broken.
    pub fn mend(self, tx: &mut Transaction) -> Result<(), EditError> {
        let plan = Plan::of_joins(tx);
        self.remember_parted(tx, &plan)?;
        for (room, hook) in &plan.open {
            let doors = doors_in(tx, *room, hook).filter_map(|door| door.own());
            let plain =
                doors.filter(|&id| !self.loose_doors.contains(&id) && is_plain(tx, id, hook));
            for door in Vec::from_iter(plain) {
                tx.remove(door)?;
            }
        }
        let mut names = None;
        for join in &plan.joins {
            let ([(a, first), (b, second)], (hooks, rooms)) = (join, pair(join));
            let before = self.pairs.get(&hooks);
            if before == Some(&rooms) {
                continue;
            }
            let [here, there] = [recall(tx, first, second)?, recall(tx, second, first)?];
            link(tx, *a, *b, here.sees)?;
            link(tx, *b, *a, there.sees)?;
            remove_spare_doors(tx, join)?;
            if before.is_none() && here.has_door && !has_door(tx, join) {
                let name = names.get_or_insert_with(|| door_names(tx)).claim("Door");
                let door = Node::new(name, Kind::Entity(DOOR.to_owned()));
                let door = tx.insert(Position::LastIn(*a), door)?;
                tx.place(&door.into(), door_frame(first))?;
            }
        }
        Ok(())
    }

    /// Stores in the hooks of each join that has parted how that join differed from a new one.
    fn remember_parted(&self, tx: &mut Transaction, plan: &Plan) -> Result<(), EditError> {
        let joined = BTreeSet::from_iter(plan.joins.iter().map(|join| pair(join).0));
        let all = plan.open.iter().chain(plan.joins.iter().flatten());
        let sides = BTreeMap::from_iter(all.map(|side| (&side.1.address, side)));
        for hooks in self.pairs.keys().filter(|hooks| !joined.contains(*hooks)) {
            let [Some(&a), Some(&b)] = hooks.each_ref().map(|hook| sides.get(hook)) else {
                continue;
            };
            let has_door = has_door(tx, &[a.clone(), b.clone()]);
            let sees = |from: NodeId, to| {
                from == to || plan.room(from).is_some_and(|room| room.sees.contains(&to))
            };
            if has_door && sees(a.0, b.0) && sees(b.0, a.0) {
                continue;
            }
            for ((room, hook), (other_room, other)) in [(a, b), (b, a)] {
                let memory = [
                    (PARTED_FROM, Value::Text(other.address.to_string())),
                    (PARTED_DOOR, Value::Bool(has_door)),
                    (PARTED_SEES, Value::Bool(sees(*room, *other_room))),
                ];
                tx.edit(&hook.address, |node| {
                    (node.fields).extend(memory.map(|(key, value)| (key.to_owned(), value)));
                })?;
            }
        }
        Ok(())
    }
}

/// Whether one side of a new join gets a door, and whether its room sees the other.
struct Side {
    has_door: bool,
    sees: bool,
}

/// Reads and clears what a hook recorded of its last join, if that was with `other`.
fn recall(tx: &mut Transaction, hook: &Hook, other: &Hook) -> Result<Side, EditError> {
    let mut side = Side {
        has_door: true,
        sees: true,
    };
    tx.edit(&hook.address, |node| {
        if node.fields.get(PARTED_FROM) == Some(&Value::Text(other.address.to_string())) {
            let [_, has_door, sees] = [PARTED_FROM, PARTED_DOOR, PARTED_SEES]
                .map(|key| node.fields.remove(key) != Some(Value::Bool(false)));
            side = Side { has_door, sees };
        }
    })?;
    Ok(side)
}

fn has_door(document: &Document, join: &[(NodeId, Hook); 2]) -> bool {
    (join.iter()).any(|(room, hook)| doors_in(document, *room, hook).next().is_some())
}

/// Removes the spare door when both rooms of a new join bring one. A door that the user has changed
/// always stays.
fn remove_spare_doors(tx: &mut Transaction, join: &[(NodeId, Hook); 2]) -> Result<(), EditError> {
    let doors = BTreeSet::from_iter(
        join.iter()
            .flat_map(|(room, hook)| doors_in(tx, *room, hook)),
    );
    let own = doors.iter().filter_map(Address::own);
    let plain =
        Vec::from_iter(own.filter(|&id| join.iter().any(|(_, hook)| is_plain(tx, id, hook))));
    let kept = usize::from(plain.len() == doors.len());
    let mut spare = plain.into_iter().skip(kept);
    spare.try_for_each(|door| tx.remove(door))
}

/// Whether a door is exactly as a join made it, so that removing it loses nothing.
fn is_plain(document: &Document, door: NodeId, hook: &Hook) -> bool {
    document.node(door).is_some_and(|node| {
        let stem = node
            .name
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (place, made_at) = (document.world_from_node(&door.into()), door_frame(hook));
        // Flipping a room mirrors its door, which does not count as a change by the user.
        let is_in_place = place.x_axis.abs_diff_eq(made_at.x_axis, 1e-3)
            && place.y_axis.abs().abs_diff_eq(made_at.y_axis.abs(), 1e-3)
            && place.z_axis.abs_diff_eq(made_at.z_axis, 1e-3)
            && place.translation.abs_diff_eq(made_at.translation, 1e-3);
        is_in_place
            && stem.trim_end() == "Door"
            && (node.visible, node.locked, node.opacity) == (true, false, 1.0)
            && node.fields.is_empty()
            && document.children(door).next().is_none()
    })
}

fn door_frame(hook: &Hook) -> Affine3A {
    let across = Vec3::Z.cross(hook.outward);
    let [x, y, z, origin] = [hook.outward, across, Vec3::Z, hook.at].map(Into::into);
    Affine3A::from_cols(x, y, z, origin)
}

fn pair(join: &[(NodeId, Hook); 2]) -> ([Address; 2], [NodeId; 2]) {
    let mut sides = join.each_ref();
    sides.sort_by_key(|(_, hook)| &hook.address);
    (
        sides.map(|(_, hook)| hook.address.clone()),
        sides.map(|(room, _)| *room),
    )
}

fn loose_doors(document: &Document, plan: &Plan) -> Vec<NodeId> {
    plan.open
        .iter()
        .flat_map(|(room, hook)| doors_in(document, *room, hook))
        .filter_map(|door| door.own())
        .collect()
}

/// The doors of a room that stand in a hook, including those that are parts of the room's file.
fn doors_in(document: &Document, room: NodeId, hook: &Hook) -> impl Iterator<Item = Address> {
    let mut pending = vec![Address::from(room)];
    let parts = std::iter::from_fn(move || {
        let address = pending.pop()?;
        pending.extend(document.children_of(&address));
        Some(address)
    });
    parts.filter(|part| {
        document
            .resolve(part)
            .is_some_and(|node| matches!(&node.kind, Kind::Entity(class) if class == DOOR))
            && hook
                .at
                .distance(document.world_from_node(part).translation.into())
                < DOOR_REACH
    })
}

/// The names of every door in the level. They must differ, since lists of doors do not show their
/// rooms.
fn door_names(document: &Document) -> Names {
    let doors = document
        .subtree(NodeId::ROOT)
        .filter_map(|id| document.node(id))
        .filter(|node| matches!(&node.kind, Kind::Entity(class) if class == DOOR));
    Names::among(doors.map(|node| node.name.clone()))
}
