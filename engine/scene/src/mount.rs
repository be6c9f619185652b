//! Nodes that hang from a part of an instance, as a sword does from a character's hand.
//!
//! Such a node is a child of the instance in its own file, and names the part as its *mount*. If
//! the linked file loses that part, the node hangs from the instance until the part comes back.

use crate::{Address, Document, EditError, Node, NodeId, Position, Transaction};

impl Document {
    /// The part that one of this file's nodes hangs from, as an address within this file.
    pub(crate) fn mount_of(&self, node: &Node) -> Option<Address> {
        let part = Address::from(node.parent?).join(node.mount.as_ref()?);
        self.resolve(&part).map(|_| part)
    }

    /// The nodes that hang from a part, from the innermost file outwards.
    pub(crate) fn mounted_on(&self, part: &Address) -> Vec<Address> {
        let ids = part.ids();
        let at_depth = |depth: usize| {
            let (file, instance) = (
                self.file_at(&ids[..depth - 1]),
                Address::from_ids(&ids[..depth]),
            );
            let hangs_here = move |file: &Self, id| {
                let mount = file.node(id).and_then(|node| node.mount.as_ref());
                mount.is_some_and(|mount| mount.ids() == &ids[depth..])
            };
            let children = file.into_iter().flat_map(move |file| {
                file.children(ids[depth - 1])
                    .filter(move |&id| hangs_here(file, id))
            });
            children.map(move |id| instance.beside(id))
        };
        (1..ids.len()).rev().flat_map(at_depth).collect()
    }
}

impl Transaction<'_> {
    /// Inserts a node as the last child of any other, even a part of an instance.
    pub fn insert_under(&mut self, parent: &Address, node: Node) -> Result<NodeId, EditError> {
        self.resolve(parent).ok_or(EditError::Gone)?;
        let id = self.insert(Position::LastIn(parent.outermost()), node)?;
        self.set_mount(id, parent.within_outermost());
        Ok(id)
    }

    /// Makes a node the last child of any other, even a part of an instance, and leaves it where it
    /// is in the world.
    pub fn hang(&mut self, id: NodeId, parent: &Address) -> Result<(), EditError> {
        self.resolve(parent).ok_or(EditError::Gone)?;
        self.move_in_tree(
            id,
            Position::LastIn(parent.outermost()),
            parent.within_outermost(),
        )
    }
}
