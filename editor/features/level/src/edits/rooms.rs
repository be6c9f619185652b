//! Placing, moving and merging rooms, and saying which of them see each other.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_draw::Icon;
use maquette_scene::{
    Address, EditError, Graph, Kind, Node, NodeId, Position, Room, Selection, Transaction,
};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    edits::{naming::Names, prefabs, prefabs::Site, structure},
    menus::{Action, NamedCommand},
    transform_target::{is_movable, tops},
    units::counted,
};
use serde::{Deserialize, Serialize};

use crate::{
    edits::visibility::link,
    rooms::{ENTRY, piece::Piece, plan::Plan},
};

/// The space left beside rooms that are moved out of the way, in metres.
const GAP: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PlaceRoom(pub Arc<Piece>, pub Affine3A);

impl Edit for PlaceRoom {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        Ok(Some(vec![place(tx, &self.0, self.1)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Place {}", self.0.asset.name)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds rooms, beside any that they would overlap, with an entry point if the level has none.
#[derive(Clone, Debug, PartialEq)]
pub struct AddLayout {
    pub pieces: Vec<(Arc<Piece>, Affine3A)>,
    /// The rooms of the previous generated layout, which this one replaces.
    pub in_place_of: Vec<NodeId>,
}

impl Edit for AddLayout {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self {
            pieces,
            in_place_of,
        } = self;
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
        Ok(Some(Vec::new()))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Generate {}", counted(self.pieces.len(), "room"))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Applies a world-space transform to the targets. The text is the verb of the step's title.
#[derive(Clone, Debug, PartialEq)]
pub struct ShiftRooms(pub &'static str, pub Affine3A);

impl Edit for ShiftRooms {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let change = &self.1;
        for slot in tops(graph, targets)
            .into_iter()
            .filter(|&slot| is_movable(&graph[slot]))
        {
            shift(tx, &graph[slot].address, *change)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("{} {}", self.0, describe(graph, targets))
    }
}

/// Moves the targets until they overlap no other room.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveClear;

impl Edit for MoveClear {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        move_clear(tx, targets)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Move {}", describe(graph, targets))
    }
}

/// Makes one room of the targets, whether or not they are rooms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MergeRooms;

impl NamedCommand for MergeRooms {
    fn actions() -> Vec<Action> {
        vec![Action::new("rooms.merge", "Merge into One Room", Self).icon(Icon::Merge)]
    }
}

impl Edit for MergeRooms {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        merge(tx, graph, targets).map(Some)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Make a room of {}", describe(graph, targets))
    }
}

/// Moves the entry point, or adds the first.
#[derive(Clone, Debug, PartialEq)]
pub struct SetEntry(pub Affine3A);

impl Edit for SetEntry {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        Ok(Some(vec![set_entry(tx, self.0)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Set the entry point".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Moves some nodes to beside the other rooms, if any room among them overlaps one of those.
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

/// Groups the targets as one room, which sees what its members saw and is seen from wherever they
/// were.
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
