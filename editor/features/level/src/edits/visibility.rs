//! Edits to which rooms see which.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;
use maquette_scene::{Address, EditError, Graph, NodeId, Room, Selection, Transaction};
use maquette_workbench::{
    edit::{Applied, Edit},
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

/// Sets whether the first room sees the second and, with `both_ways`, the second the first.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkRooms {
    pub rooms: [NodeId; 2],
    pub sees: bool,
    pub both_ways: bool,
}

impl Edit for LinkRooms {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let &Self {
            rooms: [from, to],
            sees,
            both_ways,
        } = self;
        link(tx, from, to, sees)?;
        if both_ways {
            link(tx, to, from, sees)?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!(
            "{} a visibility link",
            if self.sees { "Add" } else { "Remove" }
        )
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Links every room to every other or, with `false`, removes every link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkAllRooms(pub bool);

impl NamedCommand for LinkAllRooms {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("visibility.set_all", "Set All", Self(true)),
            Action::new("visibility.clear_all", "Clear All", Self(false)),
        ]
    }
}

impl Edit for LinkAllRooms {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let rooms = tx.rooms();
        for &room in &rooms {
            set_seen(tx, room, rooms.iter().copied().filter(|_| self.0))?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("{} all visibility", if self.0 { "Set" } else { "Clear" })
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Replaces the set of rooms that each of some rooms sees. The text is the title of the step.
#[derive(Clone, Debug, PartialEq)]
pub struct SetVisibility(pub &'static str, pub BTreeMap<NodeId, BTreeSet<NodeId>>);

impl Edit for SetVisibility {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        for (&room, seen) in &self.1 {
            set_seen(tx, room, seen.iter().copied())?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        self.0.to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Drops every link to a room that is no longer in the level.
#[derive(Clone, Debug, PartialEq)]
pub struct ForgetLostRooms;

impl Edit for ForgetLostRooms {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let rooms = BTreeSet::from_iter(tx.rooms());
        tx.relink_rooms(|room| rooms.get(&room).copied())?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Forget lost rooms".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Restores the visibility links of pasted rooms, from the rooms that were cut at the same
/// positions.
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

/// Sets what a room sees. Rooms that were removed while a worker computed this are skipped.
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
