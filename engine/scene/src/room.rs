//! Rooms, and the links by which they name each other.

use crate::{Document, EditError, Kind, Node, NodeId, Role, Transaction};

impl Document {
    /// Oldest first. It goes through every node, so keep the result.
    pub fn rooms(&self) -> Vec<NodeId> {
        let rooms = self
            .nodes()
            .filter(|&(id, node)| id != NodeId::ROOT && node.room.is_some());
        let mut rooms = Vec::from_iter(rooms.map(|(id, node)| (node.order, id)));
        rooms.sort_unstable();
        rooms.into_iter().map(|(_, id)| id).collect()
    }

    /// Whether an instance of this file is a room: it has one room, or else a door hook and no rooms.
    pub fn is_room_prefab(&self) -> bool {
        match self.rooms().len() {
            0 => self.nodes().any(|(_, node)| node.is_hook()),
            count => count == 1,
        }
    }
}

impl Transaction<'_> {
    /// Leads every visibility link and transition to the room that `change` gives. `None` drops it.
    pub fn relink_rooms(
        &mut self,
        change: impl Fn(NodeId) -> Option<NodeId>,
    ) -> Result<(), EditError> {
        let linking = self.nodes().filter(|(_, node)| node.may_name_rooms());
        Vec::from_iter(linking.map(|(id, _)| id))
            .into_iter()
            .try_for_each(|id| self.edit(&id.into(), |node| node.map_rooms(&change)))
    }
}

impl Node {
    /// Whether it is an anchor at which rooms join.
    pub fn is_hook(&self) -> bool {
        matches!(self.kind, Kind::Anchor(anchor) if anchor.role == Role::Hook)
    }

    /// Whether [`Node::map_rooms`] could change it.
    pub(crate) fn may_name_rooms(&self) -> bool {
        self.room.is_some()
            || match &self.kind {
                Kind::Instance(instance) => instance
                    .overrides
                    .values()
                    .any(|edit| matches!(edit.kind, Some(Kind::Walkmesh(_)))),
                kind => matches!(kind, Kind::Walkmesh(_)),
            }
    }

    /// Renames the rooms that it sees and that its walkmeshes lead to. `None` drops a link.
    pub(crate) fn map_rooms(&mut self, change: &dyn Fn(NodeId) -> Option<NodeId>) {
        if let Some(room) = &mut self.room {
            room.sees = room.sees.iter().copied().filter_map(change).collect();
        }
        match &mut self.kind {
            Kind::Walkmesh(mesh) => mesh.map_rooms(change),
            Kind::Instance(instance) => {
                for edit in instance.overrides.values_mut() {
                    if let Some(Kind::Walkmesh(mesh)) = &mut edit.kind {
                        mesh.map_rooms(change);
                    }
                }
            }
            _ => {}
        }
    }
}
