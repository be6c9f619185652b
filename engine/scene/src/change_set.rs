//! What one step changed, property by property, in a form that another copy can apply.
//!
//! A [`Patch`] swaps whole nodes, which is all that undo needs. A change set says only what
//! differs, so that two of them can touch one node without one taking back the other.

use std::{collections::BTreeMap, sync::Arc};

use maquette_geom::Transform;
use maquette_terrain::FieldChanges;

use crate::{
    Address, Changes, Compositing, Document, Draft, EditError, Kind, Node, NodeId, Resource,
    ResourceId, Room, Transaction, Value, node::OrderKey, patch::Patch, tiles::TileChanges,
    walkmesh::WalkmeshChanges,
};

/// The difference between two states of a document.
///
/// Applying all that a [`History`](crate::History) publishes, in order, to the document that it
/// started with gives the bytes that it has now.
#[derive(Clone, Debug, Default)]
pub struct ChangeSet {
    /// The nodes that changed.
    pub nodes: BTreeMap<NodeId, NodeChange>,
    /// The resources that changed, each as it now is. `None` means that it was removed.
    pub resources: BTreeMap<ResourceId, Option<Arc<Resource>>>,
}

/// What became of one node.
#[derive(Clone, Debug)]
pub enum NodeChange {
    /// It is new.
    Added(Arc<Node>),
    /// These of its properties have new values.
    Edited(Vec<Property>),
    /// It is gone.
    Removed,
}

/// One property of a node, with its new value.
#[derive(Clone, Debug)]
pub enum Property {
    /// The node's name.
    Name(String),
    /// The node's transform within its parent.
    Transform(Transform),
    /// Whether the node is shown.
    Visible(bool),
    /// Whether the node is locked.
    Locked(bool),
    /// The node's opacity.
    Opacity(f32),
    /// The node's blend mode, blur, shadow and clipping.
    Compositing(Compositing),
    /// One custom field, by its key. `None` means that it was removed.
    Field(String, Option<Value>),
    /// What makes the node a room.
    Room(Option<Room>),
    /// Where the node is in the tree.
    Place {
        /// The node that it is under.
        parent: Option<NodeId>,
        /// What it is sorted by among its siblings.
        order: f64,
        /// The part that it hangs from, if its parent is an instance.
        mount: Option<Address>,
    },
    /// The node's kind with all its data, unless one of the next three can say it in less.
    Kind(Kind),
    /// The chunks of a tile layer that changed.
    Tiles(TileChanges),
    /// The chunks of a walkmesh that changed.
    Walkmesh(WalkmeshChanges),
    /// The chunks of a terrain that changed, and its setup if that did.
    Terrain(FieldChanges),
}

impl ChangeSet {
    /// What turns one document into another. It looks at every node of both.
    pub fn between(old: &Document, new: &Document) -> Self {
        let mut changes = Self::default();
        for (id, _) in old.nodes().chain(new.nodes()) {
            if old.node(id) != new.node(id) && !changes.nodes.contains_key(&id) {
                changes.note_node(id, old.node(id), new.node(id));
            }
        }
        for (id, _) in old.resources().chain(new.resources()) {
            if old.resource(id) != new.resource(id) {
                changes.resources.insert(id, new.shared_resource(id));
            }
        }
        changes
    }

    /// Like [`between`](Self::between), for documents that differ at most where `changes` says.
    pub fn among(old: &Document, new: &Document, changes: &Changes) -> Self {
        let mut found = Self::default();
        for &id in &changes.nodes {
            if old.node(id).map(Arc::as_ptr) != new.node(id).map(Arc::as_ptr) {
                found.note_node(id, old.node(id), new.node(id));
            }
        }
        for &id in &changes.resources {
            if old.resource_entry(id).map(Arc::as_ptr) != new.resource_entry(id).map(Arc::as_ptr) {
                found.resources.insert(id, new.shared_resource(id));
            }
        }
        found
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.resources.is_empty()
    }

    /// What a document has had done to it, given the patch that would take that back.
    pub(crate) fn undone_by(undo: &Patch, document: &Document) -> Self {
        let mut changes = Self::default();
        for (&id, old) in &undo.nodes {
            changes.note_node(id, old.as_ref(), document.node(id));
        }
        let resources = undo.resources.keys();
        (changes.resources).extend(resources.map(|&id| (id, document.shared_resource(id))));
        changes
    }

    fn note_node(&mut self, id: NodeId, old: Option<&Arc<Node>>, new: Option<&Arc<Node>>) {
        let change = match (old, new) {
            (None, None) => return,
            (None, Some(new)) => NodeChange::Added(new.clone()),
            (Some(_), None) => NodeChange::Removed,
            (Some(old), Some(new)) => match Property::differing(old, new) {
                properties if properties.is_empty() => return,
                properties => NodeChange::Edited(properties),
            },
        };
        self.nodes.insert(id, change);
    }
}

impl NodeChange {
    /// What the change makes of a node, or of its absence.
    pub(crate) fn applied_to(&self, node: Option<&Node>) -> Result<Option<Node>, EditError> {
        match self {
            Self::Added(node) => Ok(Some(Node::clone(node))),
            Self::Removed => Ok(None),
            Self::Edited(properties) => {
                let mut node = node.ok_or(EditError::Gone)?.clone();
                for property in properties {
                    (property.set_on(&mut node))
                        .map_err(|reason| EditError::invalid(&node, reason))?;
                }
                Ok(Some(node))
            }
        }
    }
}

impl Property {
    /// What people call it, such as `position` or ``field `tag` ``.
    pub fn title(&self, old: &Node) -> String {
        match self {
            Self::Name(_) => "name",
            Self::Transform(new) if new.translation != old.transform.translation => "position",
            Self::Transform(new) if new.rotation != old.transform.rotation => "rotation",
            Self::Transform(_) => "scale",
            Self::Visible(_) => "visibility",
            Self::Locked(_) => "lock",
            Self::Opacity(_) => "opacity",
            Self::Compositing(_) => "effects",
            Self::Field(key, _) => return format!("field `{key}`"),
            Self::Room(_) => "linked rooms",
            Self::Place { parent, mount, .. } if (*parent, mount) == (old.parent, &old.mount) => {
                "order"
            }
            Self::Place { .. } => "parent",
            Self::Kind(kind) => return kind.name().to_lowercase(),
            Self::Tiles(_) => "tiles",
            Self::Walkmesh(_) => "walkmesh",
            Self::Terrain(_) => "terrain",
        }
        .to_owned()
    }

    pub(crate) fn differing(old: &Node, new: &Node) -> Vec<Self> {
        let kind = match (&old.kind, &new.kind) {
            (Kind::Tiles(old), Kind::Tiles(new)) => new.changes_since(old).map(Self::Tiles),
            (Kind::Walkmesh(old), Kind::Walkmesh(new)) => {
                new.changes_since(old).map(Self::Walkmesh)
            }
            (Kind::Terrain(old), Kind::Terrain(new))
                if old != new
                    && old.materials == new.materials
                    && let Some(changes) = FieldChanges::between(&old.field, &new.field) =>
            {
                Some(Self::Terrain(changes))
            }
            (old, new) => changed(old, new).map(Self::Kind),
        };
        let place = |node: &Node| (node.parent, node.order, node.mount.clone());
        let place = changed(&place(old), &place(new));
        let own = [
            changed(&old.name, &new.name).map(Self::Name),
            changed(&old.transform, &new.transform).map(Self::Transform),
            changed(&old.visible, &new.visible).map(Self::Visible),
            changed(&old.locked, &new.locked).map(Self::Locked),
            changed(&old.opacity, &new.opacity).map(Self::Opacity),
            changed(&old.compositing, &new.compositing).map(Self::Compositing),
            changed(&old.room, &new.room).map(Self::Room),
            place.map(|(parent, OrderKey(order), mount)| Self::Place {
                parent,
                order,
                mount,
            }),
            kind,
        ];
        let added = new
            .fields
            .keys()
            .filter(|key| !old.fields.contains_key(*key));
        let fields = old.fields.keys().chain(added).filter_map(|key| {
            let value = changed(&old.fields.get(key), &new.fields.get(key))?;
            Some(Self::Field(key.clone(), value.cloned()))
        });
        own.into_iter().flatten().chain(fields).collect()
    }

    fn set_on(&self, node: &mut Node) -> Result<(), String> {
        match (self.clone(), &mut node.kind) {
            (Self::Name(name), _) => node.name = name,
            (Self::Transform(transform), _) => node.transform = transform,
            (Self::Visible(visible), _) => node.visible = visible,
            (Self::Locked(locked), _) => node.locked = locked,
            (Self::Opacity(opacity), _) => node.opacity = opacity,
            (Self::Field(key, Some(value)), _) => _ = node.fields.insert(key, value),
            (Self::Field(key, None), _) => _ = node.fields.remove(&key),
            (Self::Compositing(compositing), _) => node.compositing = compositing,
            (Self::Room(room), _) => node.room = room,
            (
                Self::Place {
                    parent,
                    order,
                    mount,
                },
                _,
            ) => {
                (node.parent, node.order, node.mount) = (parent, OrderKey(order), mount);
            }
            (Self::Kind(new), kind) => *kind = new,
            (Self::Tiles(changes), Kind::Tiles(tiles)) => tiles.apply(changes),
            (Self::Walkmesh(changes), Kind::Walkmesh(mesh)) => {
                *mesh = mesh.with_changes(&changes)?
            }
            (Self::Terrain(changes), Kind::Terrain(terrain)) => {
                changes.apply(Arc::make_mut(&mut terrain.field))?
            }
            (Self::Tiles(_) | Self::Walkmesh(_) | Self::Terrain(_), _) => {
                return Err("its kind has changed".into());
            }
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Makes the changes exactly as they are given. They are refused if they do not fit this
    /// document: if a node that they edit is gone, or the result would not be a tree.
    pub fn apply(&mut self, changes: &ChangeSet) -> Result<(), EditError> {
        for (&id, resource) in &changes.resources {
            self.put_resource(id, resource.clone());
        }
        for (&id, change) in &changes.nodes {
            let node = change.applied_to(self.node(id).map(Arc::as_ref))?;
            if let Some(node) = &node {
                node.check()
                    .map_err(|reason| EditError::invalid(node, reason))?;
            }
            self.put(id, node);
        }
        let classes = [ResourceId::PROJECT, ResourceId::CLASSES];
        if classes.iter().any(|id| changes.resources.contains_key(id)) {
            self.rebind_classes();
        }
        (changes.nodes.keys()).try_for_each(|&id| self.check_place_in_tree(id))
    }

    /// Gives some nodes and resources back the state that another version has them in, which may be
    /// that they are not there. Whatever those need comes back with them.
    pub fn restore(&mut self, version: &Document, chosen: &Changes) -> Result<(), EditError> {
        let mut draft = Draft::new(Document::clone(self));
        chosen
            .nodes
            .iter()
            .for_each(|&id| draft.state_node(id, version.node(id).cloned()));
        chosen
            .resources
            .iter()
            .for_each(|&id| draft.state_resource(id, version.shared_resource(id)));
        draft.recall(version);
        let changes = draft.settle();
        self.apply(&ChangeSet::among(self, draft.document(), &changes))
    }

    /// A node must lead up to the root, and one that is gone must have left no children.
    fn check_place_in_tree(&self, id: NodeId) -> Result<(), EditError> {
        let Some(node) = self.node(id) else {
            return match (id, self.children(id).next()) {
                (NodeId::ROOT, _) => Err(EditError::Root),
                (_, orphan) => orphan.map_or(Ok(()), |_| Err(EditError::Gone)),
            };
        };
        let mut above = id;
        for _ in 0..=self.node_count() {
            match self.node(above).ok_or(EditError::Gone)?.parent {
                Some(parent) => above = parent,
                None if above == NodeId::ROOT => return Ok(()),
                None => return Err(EditError::Root),
            }
        }
        Err(EditError::Cycle(node.name.clone()))
    }
}

/// The new value, if a file would spell it differently from the old. That is so of 0 and -0 too,
/// which are equal as numbers and differ only in their debug text.
fn changed<T: Clone + PartialEq + std::fmt::Debug>(old: &T, new: &T) -> Option<T> {
    (old != new || format!("{old:?}") != format!("{new:?}")).then(|| new.clone())
}
