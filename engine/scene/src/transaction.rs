//! The only way to change a document.

use std::{ops::Deref, sync::Arc};

use maquette_geom::Transform;

use crate::{
    Address, Document, Ids, Kind, Node, NodeId, Resource, ResourceId, anchor::AnchorIds,
    instance::Override, node::OrderKey, patch::Patch, rig::Intent,
};

/// Edits a document and notes what each edit replaced. It reads as the document itself.
pub struct Transaction<'a> {
    document: &'a mut Document,
    undo: &'a mut Patch,
    ids: &'a mut Ids,
    anchor_ids: AnchorIds,
    pub(crate) intent: Intent,
}

/// Where a node goes in the tree. Later siblings are drawn in front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// As the first child of a node.
    FirstIn(NodeId),
    /// As the last child of a node.
    LastIn(NodeId),
    /// As the sibling just before a node.
    Before(NodeId),
    /// As the sibling just after a node.
    After(NodeId),
}

/// Why an edit was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The node is no longer in the document.
    #[error("that object is no longer in the document")]
    Gone,
    /// The root cannot be moved or removed.
    #[error("the document's root cannot be moved or removed")]
    Root,
    /// The node of this name would be inside itself.
    #[error("“{0}” cannot go inside itself")]
    Cycle(String),
    /// The node of this name is in a linked file, and no override can say this.
    #[error("“{0}” is part of a linked file: open that file to change its parts in this way")]
    Linked(String),
    /// The node cannot take the change.
    #[error("“{name}” cannot take this change: {reason}")]
    Invalid {
        /// The node's name.
        name: String,
        /// Why not.
        reason: String,
    },
}

impl EditError {
    /// Refuses a change to a node, for a reason.
    pub fn invalid(node: &Node, reason: impl ToString) -> Self {
        Self::Invalid {
            name: node.name.clone(),
            reason: reason.to_string(),
        }
    }
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(document: &'a mut Document, undo: &'a mut Patch, ids: &'a mut Ids) -> Self {
        Self {
            document,
            undo,
            ids,
            anchor_ids: AnchorIds::default(),
            intent: Intent::Arrange,
        }
    }

    /// Adds a node, and returns its new id.
    pub fn insert(&mut self, position: Position, mut node: Node) -> Result<NodeId, EditError> {
        node.check()
            .map_err(|reason| EditError::invalid(&node, reason))?;
        let (parent, order) = self.make_room(position)?;
        (node.parent, node.order, node.mount) = (Some(parent), order, self.mount_at(position));
        // Seeded ids repeat when a script opens a file that a script wrote.
        let id = self
            .ids
            .node(parent, &node.name, |id| self.document.node(id).is_none());
        self.constrain(None, &mut node);
        self.name_anchor(None, &mut node);
        self.put(id, Some(node));
        Ok(id)
    }

    /// Removes a node, everything under it, and every link to the rooms among those.
    pub fn remove(&mut self, id: NodeId) -> Result<(), EditError> {
        self.movable(id)?;
        let mut rooms = Vec::new();
        for id in Vec::from_iter(self.subtree(id)) {
            rooms.extend(self.movable(id)?.room.as_ref().map(|_| id));
            self.put(id, None);
        }
        if !rooms.is_empty() {
            self.relink_rooms(|room| (!rooms.contains(&room)).then_some(room))?;
        }
        Ok(())
    }

    /// Changes a node. Inside an instance, the difference from the file becomes an override.
    pub fn edit(
        &mut self,
        address: &Address,
        change: impl FnOnce(&mut Node),
    ) -> Result<(), EditError> {
        let mut node = Node::clone(&*self.resolve(address).ok_or(EditError::Gone)?);
        change(&mut node);
        self.replace(address, node)
    }

    pub(crate) fn replace(&mut self, address: &Address, mut node: Node) -> Result<(), EditError> {
        let before = self.resolve(address).ok_or(EditError::Gone)?;
        (node.parent, node.order, node.mount) = (before.parent, before.order, before.mount.clone());
        if node == *before {
            return Ok(());
        }
        node.check()
            .map_err(|reason| EditError::invalid(&before, reason))?;
        if node.parent.is_none()
            && (node.transform, &node.kind) != (Transform::IDENTITY, &Kind::Group)
        {
            return Err(EditError::Root);
        }
        if address.own().is_none()
            && matches!(node.kind, Kind::Anchor(_))
            && node.name != before.name
        {
            return Err(EditError::Linked(before.name.clone()));
        }
        self.constrain(Some(address), &mut node);
        if let Some(id) = address.own() {
            self.name_anchor(Some(id), &mut node);
        }
        let (&top, inner) = address.ids().split_first().ok_or(EditError::Gone)?;
        if inner.is_empty() {
            self.put(top, Some(node));
            return Ok(());
        }
        let base = self
            .file_at(&[top])
            .and_then(|file| file.resolve_ids(inner));
        let edit = Override::between(&*base.ok_or(EditError::Gone)?, &node);
        let mut holder = Node::clone(self.movable(top)?);
        let Kind::Instance(instance) = &mut holder.kind else {
            return Err(EditError::Linked(before.name.clone()));
        };
        if edit == Override::default() {
            instance.overrides.remove(inner);
        } else {
            instance.overrides.insert(Address::from_ids(inner), edit);
        }
        self.replace(&top.into(), holder)
    }

    /// Moves a node in the tree and leaves it where it is in the world.
    pub fn relocate(&mut self, id: NodeId, position: Position) -> Result<(), EditError> {
        self.move_in_tree(id, position, self.mount_at(position))
    }

    pub(crate) fn move_in_tree(
        &mut self,
        id: NodeId,
        position: Position,
        mount: Option<Address>,
    ) -> Result<(), EditError> {
        let before = self.movable(id)?.clone();
        let is_there = match position {
            Position::FirstIn(parent) => self.children(parent).next() == Some(id),
            Position::LastIn(parent) => self.children(parent).next_back() == Some(id),
            Position::Before(other) => other == id || self.next_sibling(id) == Some(other),
            Position::After(other) => other == id || self.previous_sibling(id) == Some(other),
        };
        if is_there && before.mount == mount {
            return Ok(());
        }
        let (parent, order) = self.make_room(position)?;
        if parent == id
            || self
                .ancestors(&parent.into())
                .any(|above| above.own() == Some(id))
        {
            return Err(EditError::Cycle(before.name.clone()));
        }
        let world_from_old_parent = self.world_from_parent(&id.into());
        self.put(
            id,
            Some(Node {
                parent: Some(parent),
                order,
                mount: mount.clone(),
                ..Node::clone(&before)
            }),
        );
        if (before.parent, &before.mount) == (Some(parent), &mount) {
            Ok(())
        } else {
            self.settle(id, world_from_old_parent)
        }
    }

    /// Makes some edits, and also returns a patch of what they replaced.
    pub(crate) fn noting<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> (T, Patch) {
        let (result, undo) = self.apart(edits);
        self.undo.absorb(undo.clone());
        (result, undo)
    }

    /// Makes some edits to learn their result, and takes them back.
    pub fn trial<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> T {
        let (result, mut undo) = self.apart(edits);
        undo.apply(self.document);
        self.anchor_ids = AnchorIds::default();
        result
    }

    /// Makes some edits, and notes what they replace in a patch of their own.
    fn apart<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> (T, Patch) {
        let earlier = std::mem::take(self.undo);
        let result = edits(self);
        (result, std::mem::replace(self.undo, earlier))
    }

    /// Adds a resource, and returns its new id.
    pub fn add_resource(&mut self, resource: Resource) -> ResourceId {
        let id = loop {
            let id = self.ids.resource();
            if self.resource(id).is_none() {
                break id;
            }
        };
        self.set_resource(id, resource);
        id
    }

    /// Replaces the resource with an id, or adds it.
    pub fn set_resource(&mut self, id: ResourceId, resource: Resource) {
        self.put_resource(id, Some(Arc::new(resource)));
    }

    /// Removes a resource, whether or not anything refers to it.
    pub fn remove_resource(&mut self, id: ResourceId) {
        self.put_resource(id, None);
    }

    /// Puts in a resource that is shared with another document or, given `None`, removes one.
    pub fn put_resource(&mut self, id: ResourceId, resource: Option<Arc<Resource>>) {
        let old = self.document.swap_resource(id, resource);
        self.undo.resources.entry(id).or_insert(old);
    }

    /// Changes what a node hangs from, and not its transform.
    pub(crate) fn set_mount(&mut self, id: NodeId, mount: Option<Address>) {
        if let Some(node) = self.node(id).filter(|node| node.mount != mount) {
            self.put(
                id,
                Some(Node {
                    mount,
                    ..Node::clone(node)
                }),
            );
        }
    }

    /// A node put beside another hangs from what that does.
    fn mount_at(&self, position: Position) -> Option<Address> {
        match position {
            Position::Before(sibling) | Position::After(sibling) => {
                self.node(sibling)?.mount.clone()
            }
            Position::FirstIn(_) | Position::LastIn(_) => None,
        }
    }

    /// Makes the name of a new or renamed anchor a free id. Its own old name is not in the way, and
    /// nor are the anchors of linked files.
    fn name_anchor(&mut self, id: Option<NodeId>, node: &mut Node) {
        let document = &*self.document;
        let old = id.and_then(|id| document.node(id));
        if node.anchor_name().is_some() && old.is_none_or(|old| old.name != node.name) {
            let own = old.and_then(|old| old.anchor_name());
            let is_taken = |name: &str| document.anchors_named(name) > u32::from(own == Some(name));
            node.name = self.anchor_ids.claim(&node.name, is_taken);
        }
    }

    pub(crate) fn put(&mut self, id: NodeId, mut node: Option<Node>) {
        let old_name = self.document.node(id).and_then(|old| old.anchor_name());
        if old_name.is_some() && old_name != node.as_ref().and_then(Node::anchor_name) {
            self.anchor_ids.note_freed();
        }
        node.iter_mut().for_each(|node| _ = self.bind(node));
        let old = self.document.swap_node(id, node.map(Arc::new));
        self.undo.nodes.entry(id).or_insert(old);
    }

    fn movable(&self, id: NodeId) -> Result<&Arc<Node>, EditError> {
        if id == NodeId::ROOT {
            Err(EditError::Root)
        } else {
            self.node(id).ok_or(EditError::Gone)
        }
    }

    /// The parent and a free order key for a position.
    fn make_room(&mut self, position: Position) -> Result<(NodeId, OrderKey), EditError> {
        let parent_of = |id| self.movable(id)?.parent.ok_or(EditError::Root);
        let (parent, behind, ahead) = match position {
            Position::FirstIn(parent) => (parent, None, self.children(parent).next()),
            Position::LastIn(parent) => (parent, self.children(parent).next_back(), None),
            Position::Before(id) => (parent_of(id)?, self.previous_sibling(id), Some(id)),
            Position::After(id) => (parent_of(id)?, Some(id), self.next_sibling(id)),
        };
        self.node(parent).ok_or(EditError::Gone)?;
        let key = |id: Option<NodeId>| Some(self.node(id?)?.order.0);
        let (low, high) = (key(behind), key(ahead));
        let order = match (low, high) {
            (None, None) => 0.0,
            (Some(low), None) => low.floor() + 1.0,
            (None, Some(high)) => high.ceil() - 1.0,
            // A step well short of halfway leaves room for a long run of nodes, each put after the
            // last. A power of two keeps the number short in the file.
            (Some(low), Some(high)) => low + ((high - low).log2().floor() - 5.0).exp2(),
        };
        if low.is_none_or(|low| low < order) && high.is_none_or(|high| order < high) {
            return Ok((parent, OrderKey(order)));
        }
        for (index, id) in Vec::from_iter(self.children(parent))
            .into_iter()
            .enumerate()
        {
            let node = Node {
                order: OrderKey(index as f64),
                ..Node::clone(self.movable(id)?)
            };
            self.put(id, Some(node));
        }
        self.make_room(position)
    }
}

impl Deref for Transaction<'_> {
    type Target = Document;

    fn deref(&self) -> &Document {
        self.document
    }
}

impl Document {
    /// The id at an address, or the reason that the node's place in the tree cannot be changed.
    pub fn own_id(&self, address: &Address) -> Result<NodeId, EditError> {
        let node = self.resolve(address).ok_or(EditError::Gone)?;
        address
            .own()
            .ok_or_else(|| EditError::Linked(node.name.clone()))
    }
}
