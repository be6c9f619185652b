//! Keeps a tab's plan of its rooms current, and answers questions from it.

use std::collections::BTreeSet;

use maquette_scene::{Address, Kind, NodeId, Slot};
use maquette_workbench::{
    check::{Check, Checked, Problem},
    node_index::NodeIndex,
    tab::Tab,
};

use crate::{
    checks::rooms::check_rooms,
    rooms::{ENTRY, plan::Plan},
};

/// A document's plan, which is rebuilt only when a room, a hook or a walkmesh changes.
#[derive(Default)]
pub struct RoomIndex {
    pub plan: Plan,
    /// A counter that rises when the plan changes, the first entry point is added or the last one
    /// is removed.
    pub revision: u64,
    /// Whether updates to the plan are put off, so that dragging a vertex costs no more in a large
    /// room.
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
            self.problems = check_rooms(self, checked.formats.registry);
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
