//! Levels that are assembled from rooms.
//!
//! A [`Plan`] is derived from a document: its rooms, their hooks and which of those are joined.
//! Nothing stores a join. Two hooks are joined while they coincide and face each other.

pub mod commands;
pub mod contents;
pub mod display;
pub mod footprint;
pub mod generate;
pub mod generating;
pub mod kit;
pub mod plan;
pub mod sight;

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_scene::{Address, Kind, NodeId, Slot, Version};
use maquette_workbench::{
    check::{Check, Checked, Problem},
    node_index::NodeIndex,
    tab::Tab,
};

use self::display::Shown;
pub use self::{
    contents::RoomContents,
    footprint::{Footprint, Hook},
    kit::{Kit, Piece},
    plan::{Plan, PlannedRoom},
};
use crate::checks::rooms::check_rooms;

/// The classes that layout itself places.
pub const DOOR: &str = "room_door";
pub const ENTRY: &str = "player_start";

/// One tab's view state.
#[derive(Default)]
pub struct RoomModeState {
    /// What stands in the rooms that the open step may move, as it was when that opened.
    pub contents: RoomContents,
    pub held: Option<Held>,
    /// Steps of the wheel, which may be fractions of a notch.
    turns: f32,
    is_flipped: bool,
    /// Where a card of the kit has been dragged to.
    carried_to: Option<Vec2>,
    /// Whether the Visibility page draws only what the selected room sees.
    pub previews: bool,
    pub shown: Shown,
    /// The rooms that were last cut, each by its place, with those that it saw.
    pub cut: Vec<(Affine3A, BTreeSet<NodeId>)>,
    /// The state that Generate Layout last left, and the nodes that it added.
    generated: Option<(Version, Vec<NodeId>)>,
}

/// What a click in the viewport would place.
#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    Piece(Arc<Piece>),
    Entry,
}

/// A document's plan, which is drawn up again only when a room, a hook or a walkmesh changes.
#[derive(Default)]
pub struct RoomIndex {
    pub plan: Plan,
    /// Rises when the plan changes, or the first entry point comes or the last one goes.
    pub revision: u64,
    /// While it is, the plan is left as it was. A drag of a vertex then costs no more in a large room.
    pub is_held: bool,
    is_stale: bool,
    problems: Vec<Problem>,
    watched: BTreeSet<Slot>,
    entries: BTreeSet<Slot>,
}

impl Check for RoomIndex {
    fn update(&mut self, checked: Checked, _: &NodeIndex, touched: &[Slot]) {
        let Checked {
            document, graph, ..
        } = checked;
        let (mut is_stale, had_entry) = (self.is_stale, self.has_entry());
        for &slot in touched {
            is_stale |= self.watched.remove(&slot);
            self.entries.remove(&slot);
            let Some(node) = graph.get(slot).map(|placed| &placed.node) else {
                continue;
            };
            if node.room.is_some() || node.is_hook() || matches!(node.kind, Kind::Walkmesh(_)) {
                self.watched.insert(slot);
                is_stale = true;
            } else if matches!(&node.kind, Kind::Entity(class) if class == ENTRY) {
                self.entries.insert(slot);
            }
        }
        (self.is_stale, is_stale) = (is_stale && self.is_held, is_stale && !self.is_held);
        if is_stale {
            self.plan = Plan::of(document);
        }
        if is_stale || had_entry != self.has_entry() {
            self.revision += 1;
            self.problems = check_rooms(self);
        }
    }

    fn problems(&self) -> Vec<&[Problem]> {
        vec![&self.problems]
    }
}

impl RoomIndex {
    pub fn has_entry(&self) -> bool {
        !self.entries.is_empty()
    }
}

pub fn room_plan(tab: &Tab) -> &Plan {
    &tab.analysis().check::<RoomIndex>().plan
}

/// The room that a node is, or is in.
pub fn room_of(tab: &Tab, address: &Address) -> Option<NodeId> {
    let graph = tab.graph();
    let slot = graph.find(address)?;
    let lineage = [slot].into_iter().chain(graph.ancestors(slot));
    lineage
        .filter(|&slot| slot != Slot::ROOT && graph[slot].node.room.is_some())
        .find_map(|slot| graph[slot].address.own())
}

pub fn selected_rooms(tab: &Tab) -> Vec<NodeId> {
    let own = tab.selection().iter().filter_map(Address::own);
    own.filter(|&id| room_plan(tab).room(id).is_some())
        .collect()
}
