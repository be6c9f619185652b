//! The tree of nodes, and the resources that they share.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Address, EditError, Ids, Kind, Node, NodeId, Resource, ResourceId, Transaction, node::OrderKey,
    patch::Patch, sample_name,
};

/// A prop, a character or a level. A clone shares every node, so it serves as a worker's snapshot.
#[derive(Clone, Debug)]
pub struct Document {
    workspace: Workspace,
    nodes: FxHashMap<NodeId, Arc<Node>>,
    resources: BTreeMap<ResourceId, Arc<Resource>>,
    /// Derived from each node's parent and order key. Equal keys, as a merge can leave, go by id.
    children: FxHashMap<NodeId, BTreeSet<(OrderKey, NodeId)>>,
    /// How many anchors have each name, so that naming one need not look at every node.
    anchor_names: FxHashMap<String, u32>,
    /// Neither this nor `sources` is saved, and they do not count in a comparison.
    file: Option<PathBuf>,
    sources: Vec<PathBuf>,
}

/// The panels, camera and units that a document opens with. It limits nothing that can be in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workspace {
    /// A flat drawing that a character can hold.
    Prop,
    /// A grid of tiles and pieces.
    #[serde(rename = "Puzzle")]
    TileMap,
    /// A figure with joints.
    Character,
    /// A 3D scene.
    Level,
}

impl Workspace {
    /// What files and scripts call it.
    pub fn name(self) -> &'static str {
        if self == Self::TileMap {
            "puzzle"
        } else {
            self.extension()
        }
    }

    /// The file extension for documents of this workspace.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Prop => "prop",
            Self::Character => "character",
            Self::TileMap | Self::Level => "level",
        }
    }
}

impl Document {
    /// A document that holds only its root, which carries its name.
    pub fn new(workspace: Workspace, name: &str) -> Self {
        Self {
            workspace,
            nodes: [(NodeId::ROOT, Arc::new(Node::new(name, Kind::Group)))]
                .into_iter()
                .collect(),
            resources: BTreeMap::new(),
            children: FxHashMap::default(),
            anchor_names: FxHashMap::default(),
            file: None,
            sources: Vec::new(),
        }
    }

    /// Fills a new document in one transaction that is never undone, as an importer does.
    pub fn build<E: From<EditError>>(
        workspace: Workspace,
        name: &str,
        ids: &mut Ids,
        fill: impl FnOnce(&mut Transaction) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut document = Self::new(workspace, name);
        fill(&mut Transaction::new(
            &mut document,
            &mut Patch::default(),
            ids,
        ))?;
        Ok(document)
    }

    /// Changes a copy that has no history. An edit that fails may leave it half done.
    pub fn alter<T>(&mut self, edit: impl FnOnce(&mut Transaction) -> T) -> T {
        edit(&mut Transaction::new(
            self,
            &mut Patch::default(),
            &mut Ids::seeded(0),
        ))
    }

    /// The same document in another workspace.
    pub fn with_workspace(self, workspace: Workspace) -> Self {
        Self { workspace, ..self }
    }

    /// The same document, said to have been read from a file. To move one, see [`Self::rebased`].
    pub fn with_file(mut self, file: Option<&Path>) -> Self {
        self.set_file(file);
        self
    }

    /// The same document, with the list of its [`sources`](Self::sources) replaced.
    pub fn with_sources(mut self, sources: impl IntoIterator<Item = PathBuf>) -> Self {
        self.set_sources(sources.into_iter().collect());
        self
    }

    /// The file that it was read from or last saved as. The paths in its fields start from there.
    /// An untitled or built-in document has none.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The files besides its own that an importer read to make it, such as a glTF's buffers.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The workspace that it opens in.
    pub fn workspace(&self) -> Workspace {
        self.workspace
    }

    /// The node that holds all others, and the document's own fields.
    pub fn root(&self) -> &Node {
        &self.nodes[&NodeId::ROOT]
    }

    /// The number of nodes, without the root and without the insides of instances.
    pub fn node_count(&self) -> usize {
        self.nodes.len() - 1
    }

    /// One of the document's own nodes.
    pub fn node(&self, id: NodeId) -> Option<&Arc<Node>> {
        self.nodes.get(&id)
    }

    /// A node's own children, from back to front.
    pub fn children(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        self.children
            .get(&id)
            .into_iter()
            .flatten()
            .map(|&(_, child)| child)
    }

    /// A node and its own descendants, each before its children, from back to front.
    pub fn subtree(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![id];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self.children(id).rev());
            Some(id)
        })
    }

    /// The sibling just in front of a node.
    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        let (siblings, key) = self.among_siblings(id)?;
        siblings
            .range((Bound::Excluded(key), Bound::Unbounded))
            .next()
            .map(|&(_, id)| id)
    }

    /// The sibling just behind a node.
    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        let (siblings, key) = self.among_siblings(id)?;
        siblings.range(..key).next_back().map(|&(_, id)| id)
    }

    /// The node at an address, with the overrides of every instance on the way applied.
    pub fn resolve(&self, address: &Address) -> Option<Arc<Node>> {
        self.resolve_ids(address.ids())
    }

    /// The node above one, which may be in another file. The root has none.
    pub fn parent_of(&self, address: &Address) -> Option<Address> {
        let (id, instances) = address.split();
        let file = self.file_at(instances)?;
        let node = file.node(id)?;
        if let Some(part) = file.mount_of(node) {
            return Some(address.holder().join(&part));
        }
        let parent = node.parent?;
        let is_top_of_instance = parent == NodeId::ROOT && !instances.is_empty();
        Some(if is_top_of_instance {
            Address::from_ids(instances)
        } else {
            address.beside(parent)
        })
    }

    /// The parent, then its parent, up to the root.
    pub fn ancestors(&self, address: &Address) -> impl Iterator<Item = Address> + use<'_> {
        std::iter::successors(self.parent_of(address), |address| self.parent_of(address))
    }

    /// From back to front: the nodes of an instance's file, then the node's own children.
    pub fn children_of(&self, address: &Address) -> Vec<Address> {
        let (id, instances) = address.split();
        let linked = self
            .file_at(address.ids())
            .into_iter()
            .flat_map(|file| file.children(NodeId::ROOT));
        let own = self.file_at(instances).into_iter().flat_map(|file| {
            let is_free = |&child: &NodeId| {
                file.node(child)
                    .is_some_and(|node| file.mount_of(node).is_none())
            };
            file.children(id).filter(is_free)
        });
        linked
            .map(|child| address.inside(child))
            .chain(own.map(|child| address.beside(child)))
            .chain(self.mounted_on(address))
            .collect()
    }

    /// A node's transform, through all its parents.
    pub fn world_from_node(&self, address: &Address) -> Affine3A {
        let local = self
            .resolve(address)
            .map_or(Affine3A::IDENTITY, |node| node.transform.to_affine());
        self.world_from_parent(address) * local
    }

    /// The transform of the space that a node stands in.
    pub fn world_from_parent(&self, address: &Address) -> Affine3A {
        let above = self
            .ancestors(address)
            .filter_map(|ancestor| self.resolve(&ancestor));
        above.fold(Affine3A::IDENTITY, |below, node| {
            node.transform.to_affine() * below
        })
    }

    /// The document's own resources, in order of id.
    pub fn resources(&self) -> impl Iterator<Item = (ResourceId, &Resource)> {
        self.resources
            .iter()
            .map(|(&id, resource)| (id, &**resource))
    }

    /// Like [`resources`](Self::resources), as the document shares them with its clones.
    pub fn shared_resources(&self) -> impl Iterator<Item = (ResourceId, &Arc<Resource>)> {
        self.resources.iter().map(|(&id, resource)| (id, resource))
    }

    /// The resource with an id.
    pub fn resource(&self, id: ResourceId) -> Option<&Resource> {
        self.resources.get(&id).map(|resource| &**resource)
    }

    /// A resource as the node at an address sees it: from its own file, or from one around that.
    pub fn resource_for(&self, address: &Address, id: ResourceId) -> Option<&Resource> {
        let (_, instances) = address.split();
        (0..=instances.len())
            .rev()
            .find_map(|depth| self.file_at(&instances[..depth])?.resource(id))
    }

    /// The resources worth saving: every material and tile set, every clip that was edited or moves something, and
    /// whatever else something refers to.
    pub fn resources_in_use(&self) -> BTreeSet<ResourceId> {
        let mut used = BTreeSet::new();
        for node in self.nodes.values() {
            node.kind.visit_resources(&mut |id| _ = used.insert(id));
        }
        for (id, resource) in self.resources() {
            let is_wanted = match resource {
                Resource::Material(_)
                | Resource::TileSet(_)
                | Resource::Bookmark(..)
                | Resource::Surfaces(_)
                | Resource::Layers(_)
                | Resource::Export(_)
                | Resource::Bake(_)
                | Resource::Classes(_)
                | Resource::Opaque { .. } => true,
                Resource::Clip(clip) => {
                    clip.is_edited
                        || clip
                            .tracks
                            .iter()
                            .any(|track| self.nodes.contains_key(&track.target.outermost()))
                }
                _ => used.contains(&id),
            };
            if is_wanted {
                used.insert(id);
                resource
                    .clone()
                    .map_resources(&mut |inner| _ = used.insert(*inner));
            }
        }
        used.insert(ResourceId::SKY);
        used.retain(|id| self.resources.contains_key(id));
        used
    }

    pub(crate) fn set_file(&mut self, file: Option<&Path>) {
        self.file = file
            .filter(|file| sample_name(file).is_none())
            .and_then(|file| std::path::absolute(file).ok());
    }

    pub(crate) fn set_sources(&mut self, sources: Vec<PathBuf>) {
        self.sources = sources;
    }

    /// How many of the document's own anchors have a name.
    pub(crate) fn anchors_named(&self, name: &str) -> u32 {
        self.anchor_names.get(name).copied().unwrap_or(0)
    }

    /// In no useful order.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().map(|(&id, node)| (id, &**node))
    }

    /// Puts a node in, or takes it out, and returns what was there.
    pub(crate) fn swap_node(&mut self, id: NodeId, node: Option<Arc<Node>>) -> Option<Arc<Node>> {
        let place =
            |node: &Option<Arc<Node>>| node.as_ref().and_then(|n| Some((n.parent?, n.order)));
        let new_place = place(&node);
        if let Some(name) = node.as_deref().and_then(Node::anchor_name) {
            *self.anchor_names.entry(name.to_owned()).or_default() += 1;
        }
        let old = match node {
            Some(node) => self.nodes.insert(id, node),
            None => self.nodes.remove(&id),
        };
        if let Some(name) = old.as_deref().and_then(Node::anchor_name)
            && let Some(count) = self.anchor_names.get_mut(name)
        {
            *count -= 1;
        }
        if place(&old) != new_place {
            if let Some((parent, order)) = place(&old) {
                let siblings = self.children.entry(parent).or_default();
                siblings.remove(&(order, id));
                if siblings.is_empty() {
                    self.children.remove(&parent);
                }
            }
            if let Some((parent, order)) = new_place {
                self.children.entry(parent).or_default().insert((order, id));
            }
        }
        old
    }

    /// The resource with an id, as the document shares it with its clones.
    pub fn shared_resource(&self, id: ResourceId) -> Option<Arc<Resource>> {
        self.resources.get(&id).cloned()
    }

    pub(crate) fn resource_entry(&self, id: ResourceId) -> Option<&Arc<Resource>> {
        self.resources.get(&id)
    }

    pub(crate) fn swap_resource(
        &mut self,
        id: ResourceId,
        resource: Option<Arc<Resource>>,
    ) -> Option<Arc<Resource>> {
        match resource {
            Some(resource) => self.resources.insert(id, resource),
            None => self.resources.remove(&id),
        }
    }

    pub(crate) fn resources_mut(
        &mut self,
    ) -> impl Iterator<Item = (ResourceId, &mut Arc<Resource>)> {
        self.resources
            .iter_mut()
            .map(|(&id, resource)| (id, resource))
    }

    pub(crate) fn resolve_ids(&self, ids: &[NodeId]) -> Option<Arc<Node>> {
        let (first, inner) = ids.split_first()?;
        let node = self.nodes.get(first)?;
        if inner.is_empty() {
            return Some(node.clone());
        }
        let base = self.file_at(&[*first])?.resolve_ids(inner)?;
        let Kind::Instance(instance) = &node.kind else {
            return Some(base);
        };
        Some(
            instance
                .overrides
                .get(inner)
                .map(|edit| Arc::new(edit.apply(&base)))
                .unwrap_or(base),
        )
    }

    /// The file that an instance links to or, given the root, this one.
    pub fn file_of(&self, holder: &Address) -> Option<&Self> {
        self.file_at(holder.as_holder())
    }

    /// The document reached by going into each of these instances in turn.
    pub(crate) fn file_at(&self, instances: &[NodeId]) -> Option<&Self> {
        instances.iter().try_fold(self, |file, &id| {
            let Resource::Prefab(prefab) = file.resource(file.node(id)?.linked_file()?)? else {
                return None;
            };
            prefab.content.as_deref().ok()
        })
    }

    fn among_siblings(&self, id: NodeId) -> Option<(&BTreeSet<Sibling>, Sibling)> {
        let node = self.node(id)?;
        Some((self.children.get(&node.parent?)?, (node.order, id)))
    }
}

type Sibling = (OrderKey, NodeId);

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        (self.workspace, &self.nodes, &self.resources)
            == (other.workspace, &other.nodes, &other.resources)
    }
}
