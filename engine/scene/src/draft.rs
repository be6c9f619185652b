//! A document that several people have changed at once, and the repairs that keep it valid.
//!
//! Edits that are each valid need not be so together: one person fills a group that another removes, or
//! two put groups inside each other. The repairs depend only on what is stated, and not on the order in
//! which it was, so every copy makes the same ones.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use maquette_geom::Transform;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Changes, Document, Kind, Node, NodeId, Resource, ResourceId};

/// Nodes and resources as they are stated to be, and the valid document that comes of them.
pub struct Draft {
    document: Document,
    /// Those that may differ from the document's. Any other is stated as the document has it.
    nodes: FxHashMap<NodeId, Stated<Node>>,
    resources: BTreeMap<ResourceId, Stated<Resource>>,
    /// The resources before anything was stated of them.
    originals: BTreeMap<ResourceId, Option<Arc<Resource>>>,
    repairs: FxHashSet<(NodeId, Repair)>,
    pending: Changes,
    /// Whether something was stated that could call for other repairs.
    is_restructured: bool,
}

/// What is removed keeps its last value, in case something turns out to need it.
struct Stated<T> {
    value: Arc<T>,
    is_removed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Repair {
    /// It was removed, and stays because something is under it.
    Kept,
    /// It goes under the root, because it is in a cycle or its parent never existed.
    Uprooted,
    /// It becomes a group, because a resource that it needs never existed.
    Emptied,
}

impl Draft {
    /// Starts with everything stated as a document has it.
    pub fn new(document: Document) -> Self {
        Self {
            document,
            nodes: FxHashMap::default(),
            resources: BTreeMap::new(),
            originals: BTreeMap::new(),
            repairs: FxHashSet::default(),
            pending: Changes::default(),
            is_restructured: false,
        }
    }

    /// The valid document, as of the last call of [`settle`](Self::settle).
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// A node as it was last stated, even if it has been removed.
    pub fn stated_node(&self, id: NodeId) -> Option<&Arc<Node>> {
        (self.nodes.get(&id).map(|stated| &stated.value)).or_else(|| self.document.node(id))
    }

    /// A resource as it was last stated, even if it has been removed.
    pub fn stated_resource(&self, id: ResourceId) -> Option<&Arc<Resource>> {
        (self.resources.get(&id).map(|stated| &stated.value))
            .or_else(|| self.document.resource_entry(id))
    }

    /// States what a node is or, with `None`, that it is removed.
    pub fn state_node(&mut self, id: NodeId, node: Option<Arc<Node>>) {
        let is_removed = node.is_none() && id != NodeId::ROOT;
        let old = self.stated_node(id).cloned();
        let Some(value) = node.or(old.clone()) else {
            return;
        };
        let was_removed = self.nodes.get(&id).is_some_and(|stated| stated.is_removed);
        self.is_restructured |= is_removed != was_removed
            || old.is_none_or(|old| (old.parent, &old.kind) != (value.parent, &value.kind));
        self.nodes.insert(id, Stated { value, is_removed });
        self.pending.nodes.insert(id);
    }

    /// States what a resource is or, with `None`, that it is removed.
    pub fn state_resource(&mut self, id: ResourceId, resource: Option<Arc<Resource>>) {
        let is_removed = resource.is_none();
        let Some(value) = resource.or(self.stated_resource(id).cloned()) else {
            return;
        };
        self.originals
            .entry(id)
            .or_insert_with(|| self.document.shared_resource(id));
        self.resources.insert(id, Stated { value, is_removed });
        self.pending.resources.insert(id);
        self.is_restructured = true;
    }

    /// Brings the document up to date with what is stated. Returns all that may now differ.
    pub fn settle(&mut self) -> Changes {
        if mem::take(&mut self.is_restructured) {
            let mut repairs = self.tree_repairs();
            self.settle_resources(&repairs);
            let is_unfit = |node: &Node| {
                node.kind
                    .missing_resource(|id| self.document.resource(id))
                    .is_some()
            };
            let unfit = self
                .nodes
                .iter()
                .filter(|(_, stated)| is_unfit(&stated.value));
            repairs.extend(unfit.map(|(&id, _)| (id, Repair::Emptied)));
            for &(id, _) in mem::take(&mut self.repairs).symmetric_difference(&repairs) {
                self.touch(id);
            }
            self.repairs = repairs;
        }
        if [ResourceId::PROJECT, ResourceId::CLASSES]
            .iter()
            .any(|id| self.pending.resources.contains(id))
        {
            let entities = self
                .document
                .nodes()
                .filter(|(_, node)| matches!(node.kind, Kind::Entity(_)));
            Vec::from_iter(entities.map(|(id, _)| id))
                .into_iter()
                .for_each(|id| self.touch(id));
        }
        for &id in &self.pending.nodes {
            let node = self.repaired(id);
            self.document.swap_node(id, node);
        }
        mem::take(&mut self.pending)
    }

    /// Has a node looked at again, and first notes how it is stated, since a repair may change it.
    fn touch(&mut self, id: NodeId) {
        if let Some(value) = self.stated_node(id).cloned() {
            self.nodes.entry(id).or_insert(Stated {
                value,
                is_removed: false,
            });
            self.pending.nodes.insert(id);
        }
    }

    /// Walks from each stated node to the root. The nodes that are not stated were in a valid tree.
    fn tree_repairs(&self) -> FxHashSet<(NodeId, Repair)> {
        let starts = self.nodes.iter().flat_map(|(&id, stated)| {
            let left_behind = self
                .document
                .children(id)
                .filter(|child| !self.nodes.contains_key(child));
            (stated
                .is_removed
                .then_some(left_behind)
                .into_iter()
                .flatten())
            .chain((!stated.is_removed).then_some(id))
        });
        let (mut repairs, mut seen, mut path) = (
            FxHashSet::default(),
            FxHashSet::from_iter([NodeId::ROOT]),
            Vec::new(),
        );
        for mut id in starts {
            path.clear();
            while seen.insert(id) {
                path.push(id);
                if self.nodes.get(&id).is_some_and(|stated| stated.is_removed) {
                    repairs.insert((id, Repair::Kept));
                }
                let parent = self.stated_node(id).and_then(|node| node.parent);
                id = parent
                    .filter(|&parent| self.stated_node(parent).is_some())
                    .unwrap_or_else(|| {
                        repairs.insert((id, Repair::Uprooted));
                        NodeId::ROOT
                    });
            }
            let cycle = path.iter().skip_while(|&&passed| passed != id);
            repairs.extend(cycle.min().map(|&first| (first, Repair::Uprooted)));
        }
        repairs
    }

    /// A removed resource stays while anything refers to it. One whose pictures never existed goes
    /// back to what it was.
    fn settle_resources(&mut self, repairs: &FxHashSet<(NodeId, Repair)>) {
        let is_image = |&id: &ResourceId| {
            matches!(
                self.stated_resource(id).map(Arc::as_ref),
                Some(Resource::Image(_))
            )
        };
        let mut sound = BTreeMap::from_iter(self.resources.iter().map(|(&id, stated)| {
            let is_sound = stated.value.needed_images().iter().all(is_image);
            (
                id,
                if is_sound {
                    Some(stated.value.clone())
                } else {
                    self.originals[&id].clone()
                },
            )
        }));
        let mut unused = BTreeSet::from_iter(
            self.resources
                .iter()
                .filter_map(|(&id, stated)| stated.is_removed.then_some(id)),
        );
        if !unused.is_empty() {
            let stays = |id: NodeId, stated: &Stated<Node>| {
                !stated.is_removed || repairs.contains(&(id, Repair::Kept))
            };
            let stated = self
                .nodes
                .iter()
                .filter_map(|(&id, stated)| stays(id, stated).then_some(&*stated.value));
            let others = self
                .document
                .nodes()
                .filter_map(|(id, node)| (!self.nodes.contains_key(&id)).then_some(node));
            for node in stated.chain(others) {
                match &node.kind {
                    // A layer also lists the sets that it has only had, which differ from copy to copy.
                    Kind::Tiles(layer) => {
                        unused.retain(|set| !layer.sets.contains(set) || !layer.uses(*set))
                    }
                    kind => kind.visit_resources(&mut |id| _ = unused.remove(&id)),
                }
            }
            let all = self
                .document
                .resources()
                .map(|(id, _)| id)
                .chain(self.resources.keys().copied());
            let mut users = Vec::from_iter(all.filter(|id| !unused.contains(id)));
            while let Some(id) = users.pop() {
                let user = sound
                    .get(&id)
                    .map_or(self.document.resource(id), Option::as_deref);
                users.extend(
                    user.iter()
                        .flat_map(|user| user.references())
                        .filter(|id| unused.remove(id)),
                );
            }
        }
        sound.extend(unused.into_iter().map(|id| (id, None)));
        for (id, resource) in sound {
            if resource.as_ref().map(Arc::as_ptr)
                != self.document.resource_entry(id).map(Arc::as_ptr)
            {
                self.document.swap_resource(id, resource);
                self.pending.resources.insert(id);
            }
        }
    }

    fn repaired(&self, id: NodeId) -> Option<Arc<Node>> {
        let (stated, needs) = (self.nodes.get(&id)?, |repair| {
            self.repairs.contains(&(id, repair))
        });
        if stated.is_removed && !needs(Repair::Kept) {
            return None;
        }
        let mut node = Node::clone(&stated.value);
        if id == NodeId::ROOT {
            (node.parent, node.mount, node.transform, node.kind) =
                (None, None, Transform::IDENTITY, Kind::Group);
        }
        if needs(Repair::Uprooted) {
            (node.parent, node.mount) = (Some(NodeId::ROOT), None);
        }
        if needs(Repair::Emptied) {
            node.kind = Kind::Group;
        }
        if let Kind::Joint(joint) = &node.kind {
            node.transform = joint.clamp(node.transform);
        }
        self.document.bind(&mut node);
        Some(if node == *stated.value {
            stated.value.clone()
        } else {
            Arc::new(node)
        })
    }
}
