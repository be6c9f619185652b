//! Placing, moving and merging rooms, and saying which of them see each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use maquette_scene::{
    Address, EditError, Graph, Kind, Node, NodeId, Position, Room, Selection, Transaction,
};
use maquette_workbench::{
    commands::Command,
    edits::{Edit, Site, add::Names, describe, feature::FeatureEdit, prefabs, structure},
    transform_target::{is_movable, tops},
    units::counted,
};

use crate::rooms::{ENTRY, Piece, Plan};

/// The space left beside rooms that are moved out of the way, in metres.
const GAP: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub enum RoomEdit {
    Place(Arc<Piece>, Affine3A),
    /// Beside any rooms that it would overlap, with an entry point if there is none.
    AddLayout {
        pieces: Vec<(Arc<Piece>, Affine3A)>,
        /// The last try, which goes.
        in_place_of: Vec<NodeId>,
    },
    /// A verb, and a change to the targets' places in the world.
    Shift(&'static str, Affine3A),
    MoveClear,
    /// Makes one room of the targets, whether or not they are rooms.
    Merge,
    /// Moves the entry point, or adds the first.
    SetEntry(Affine3A),
    /// Whether the first room sees the second, and whether that goes for the way back too.
    Link {
        rooms: [NodeId; 2],
        sees: bool,
        both_ways: bool,
    },
    LinkAll(bool),
    /// A title, and all that each of some rooms is to see.
    SetVisibility(&'static str, BTreeMap<NodeId, BTreeSet<NodeId>>),
    ForgetLostRooms,
}

impl FeatureEdit for RoomEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        match self {
            Self::Place(piece, site) => return Ok(Some(vec![place(tx, piece, *site)?])),
            Self::AddLayout {
                pieces,
                in_place_of,
            } => {
                in_place_of.iter().try_for_each(|&id| tx.remove(id))?;
                let rooms = pieces
                    .iter()
                    .map(|(piece, site)| place(tx, piece, *site))
                    .collect::<Result<Vec<_>, _>>()?;
                move_clear(tx, &rooms.iter().copied().map(Address::from).collect())?;
                let plan = Plan::of_joins(tx);
                let first = rooms
                    .first()
                    .and_then(|&id| plan.room(id))
                    .filter(|_| entry(tx).is_none());
                if let Some(at) = first.and_then(|room| room.footprint.open_place()) {
                    set_entry(tx, Affine3A::from_translation(at))?;
                }
                return Ok(Some(Vec::new()));
            }
            Self::Shift(_, change) => {
                for slot in tops(graph, targets)
                    .into_iter()
                    .filter(|&slot| is_movable(&graph[slot]))
                {
                    shift(tx, &graph[slot].address, *change)?;
                }
            }
            Self::MoveClear => move_clear(tx, targets)?,
            Self::Merge => return merge(tx, graph, targets).map(Some),
            Self::SetEntry(site) => return Ok(Some(vec![set_entry(tx, *site)?])),
            &Self::Link {
                rooms: [from, to],
                sees,
                both_ways,
            } => {
                link(tx, from, to, sees)?;
                if both_ways {
                    link(tx, to, from, sees)?;
                }
            }
            &Self::LinkAll(sees) => {
                let rooms = tx.rooms();
                for &room in &rooms {
                    set_seen(tx, room, rooms.iter().copied().filter(|_| sees))?;
                }
            }
            Self::SetVisibility(_, links) => {
                for (&room, seen) in links {
                    set_seen(tx, room, seen.iter().copied())?;
                }
            }
            Self::ForgetLostRooms => {
                let rooms = BTreeSet::from_iter(tx.rooms());
                tx.relink_rooms(|room| rooms.get(&room).copied())?;
            }
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let selected = describe(graph, targets);
        match self {
            Self::Place(piece, _) => format!("Place {}", piece.asset.name),
            Self::AddLayout { pieces, .. } => format!("Generate {}", counted(pieces.len(), "room")),
            Self::Shift(verb, _) => format!("{verb} {selected}"),
            Self::MoveClear => format!("Move {selected}"),
            Self::Merge => format!("Make a room of {selected}"),
            Self::SetEntry(_) => "Set the entry point".to_owned(),
            Self::Link { sees: true, .. } => "Add a visibility link".to_owned(),
            Self::Link { .. } => "Remove a visibility link".to_owned(),
            Self::LinkAll(true) => "Set all visibility".to_owned(),
            Self::LinkAll(false) => "Clear all visibility".to_owned(),
            Self::SetVisibility(title, _) => (*title).to_owned(),
            Self::ForgetLostRooms => "Forget lost rooms".to_owned(),
        }
    }

    fn acts_on_selection(&self) -> bool {
        matches!(self, Self::Shift(..) | Self::MoveClear | Self::Merge)
    }
}

impl From<RoomEdit> for Command {
    fn from(edit: RoomEdit) -> Self {
        Self::Edit(Edit::from(edit))
    }
}

/// If any room among some nodes overlaps one that is not, moves them all to beside the others.
pub fn move_clear(tx: &mut Transaction, nodes: &Selection) -> Result<(), EditError> {
    let plan = Plan::of(tx);
    let moves = |id: NodeId| {
        nodes.contains(&id.into()) || tx.ancestors(&id.into()).any(|above| nodes.contains(&above))
    };
    if plan.overlaps.iter().all(|&[a, b]| moves(a) == moves(b)) {
        return Ok(());
    }
    let distance = plan.bounds_of(|id| !moves(id)).max.x - plan.bounds_of(moves).min.x + GAP;
    let change = Affine3A::from_translation(Vec3::X * distance.round());
    nodes
        .iter()
        .try_for_each(|address| shift(tx, address, change))
}

/// Links each of some pasted rooms to those that a room which was cut from the same place saw.
pub fn restore_links(
    tx: &mut Transaction,
    pasted: &Selection,
    cut: &[(Affine3A, BTreeSet<NodeId>)],
) -> Result<(), EditError> {
    let is_room = |tx: &Transaction, id| tx.node(id).is_some_and(|node| node.room.is_some());
    for room in pasted.iter().filter_map(Address::own) {
        let place = tx.world_from_node(&room.into());
        let seen = cut
            .iter()
            .filter(|(from, _)| from.abs_diff_eq(place, 1e-3))
            .flat_map(|(_, seen)| seen);
        for &other in seen {
            if is_room(tx, room) && is_room(tx, other) {
                link(tx, room, other, true)?;
                link(tx, other, room, true)?;
            }
        }
    }
    Ok(())
}

pub fn link(tx: &mut Transaction, from: NodeId, to: NodeId, sees: bool) -> Result<(), EditError> {
    tx.edit(&from.into(), |node| match &mut node.room {
        Some(room) if sees && from != to => _ = room.sees.insert(to),
        Some(room) => _ = room.sees.remove(&to),
        None => {}
    })
}

/// Rooms that have gone since a worker looked are passed over.
fn set_seen(
    tx: &mut Transaction,
    room: NodeId,
    seen: impl Iterator<Item = NodeId>,
) -> Result<(), EditError> {
    let is_room = |id| tx.node(id).is_some_and(|node| node.room.is_some());
    if !is_room(room) {
        return Ok(());
    }
    let sees = seen
        .filter(|&other| other != room && is_room(other))
        .collect();
    tx.edit(&room.into(), |node| node.room = Some(Room { sees }))
}

fn place(tx: &mut Transaction, piece: &Piece, site: Affine3A) -> Result<NodeId, EditError> {
    let id = prefabs::place(tx, &piece.file, &Site::At(Vec3::ZERO))?;
    tx.place(&id.into(), site)?;
    Ok(id)
}

fn shift(tx: &mut Transaction, address: &Address, change: Affine3A) -> Result<(), EditError> {
    let mut site = change * tx.world_from_node(address);
    site.translation = site.translation.map(|metres| (metres * 1e4).round() / 1e4);
    tx.place(address, site)
}

fn entry(tx: &Transaction) -> Option<NodeId> {
    tx.subtree(NodeId::ROOT).find(|&id| {
        tx.node(id)
            .is_some_and(|node| matches!(&node.kind, Kind::Entity(class) if class == ENTRY))
    })
}

fn set_entry(tx: &mut Transaction, site: Affine3A) -> Result<NodeId, EditError> {
    let id = match entry(tx) {
        Some(id) => id,
        None => tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new("Entry Point", Kind::Entity(ENTRY.to_owned())),
        )?,
    };
    tx.place(&id.into(), site)?;
    Ok(id)
}

/// The new room sees what its members saw, and is seen from wherever they were.
fn merge(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
) -> Result<Vec<NodeId>, EditError> {
    let groups = structure::group(tx, graph, targets)?;
    let &merged = groups.first().ok_or(EditError::Gone)?;
    let members = Vec::from_iter(
        tx.subtree(merged)
            .filter_map(|id| Some((id, tx.node(id)?.room.clone()?))),
    );
    let sees = members
        .iter()
        .flat_map(|(_, room)| room.sees.iter().copied())
        .collect();
    for (id, _) in &members {
        tx.edit(&(*id).into(), |node| node.room = None)?;
    }
    let name = Names::under(tx, NodeId::ROOT).claim("Room");
    tx.edit(&merged.into(), |node| {
        (node.name, node.room) = (name, Some(Room { sees }))
    })?;
    tx.relink_rooms(|room| {
        Some(if members.iter().any(|(id, _)| *id == room) {
            merged
        } else {
            room
        })
    })?;
    link(tx, merged, merged, false)?;
    Ok(groups)
}
