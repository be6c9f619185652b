//! What follows from rooms meeting and parting, whichever edit moved them.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use maquette_scene::{
    Address, Document, EditError, Graph, Kind, Node, NodeId, Position, Selection, Transaction,
};

use super::{Edit, add::Names, rooms::link};
use crate::rooms::{DOOR, Hook, Plan};

/// A door this near to a hook, in metres, stands in it.
const DOOR_REACH: f32 = 0.1;

/// How the rooms met before an edit.
pub struct Joins {
    /// The rooms of each pair of joined hooks.
    pairs: BTreeMap<[Address; 2], [NodeId; 2]>,
    /// Doors that stood in open hooks already. Those are the user's.
    loose_doors: Vec<NodeId>,
}

impl Joins {
    /// `None` if the edit cannot move a room. Finding that out costs what its targets cost.
    pub fn before(
        edit: &Edit,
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
        let moves_rooms = match edit {
            Edit::Rooms(_) => true,
            Edit::Paste(source) => !source.rooms().is_empty(),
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

    /// Gives each new join a door and lets its rooms see each other. Takes the door from each join
    /// that has parted.
    pub fn mend(self, tx: &mut Transaction) -> Result<(), EditError> {
        let plan = Plan::of_joins(tx);
        for door in loose_doors(tx, &plan) {
            if !self.loose_doors.contains(&door) && tx.node(door).is_some() {
                tx.remove(door)?;
            }
        }
        let mut names = None;
        for join in &plan.joins {
            let ([(a, hook), (b, _)], (hooks, rooms)) = (join, pair(join));
            let before = self.pairs.get(&hooks);
            if before != Some(&rooms) {
                link(tx, *a, *b, true)?;
                link(tx, *b, *a, true)?;
            }
            if before.is_none()
                && join
                    .iter()
                    .all(|(room, hook)| doors_in(tx, *room, hook).next().is_none())
            {
                let name = names.get_or_insert_with(|| door_names(tx)).claim("Door");
                let door = tx.insert(
                    Position::LastIn(*a),
                    Node::new(name, Kind::Entity(DOOR.to_owned())),
                )?;
                let across = Vec3::Z.cross(hook.outward);
                tx.place(
                    &door.into(),
                    Affine3A::from_cols(
                        hook.outward.into(),
                        across.into(),
                        Vec3::Z.into(),
                        hook.at.into(),
                    ),
                )?;
            }
        }
        Ok(())
    }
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

/// Those that are parts of the room's file too.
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

/// Those of the whole level, since lists of doors do not show their rooms.
fn door_names(document: &Document) -> Names {
    let doors = document
        .subtree(NodeId::ROOT)
        .filter_map(|id| document.node(id))
        .filter(|node| matches!(&node.kind, Kind::Entity(class) if class == DOOR));
    Names::among(doors.map(|node| node.name.clone()))
}
