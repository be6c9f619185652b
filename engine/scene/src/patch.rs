//! The difference between two states of a document.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Document, Node, NodeId, Resource, ResourceId};

/// Nodes and resources to put in a document, where `None` takes one out.
///
/// Applying a patch swaps its entries with the document's, which turns it into its own inverse.
/// So no edit needs undo code of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    pub nodes: FxHashMap<NodeId, Option<Arc<Node>>>,
    pub resources: FxHashMap<ResourceId, Option<Arc<Resource>>>,
}

/// What may differ since derived data last looked.
#[derive(Debug, Default)]
pub struct Changes {
    /// The nodes that may have been added, changed or removed.
    pub nodes: FxHashSet<NodeId>,
    /// The resources that may have been added, changed or removed.
    pub resources: FxHashSet<ResourceId>,
    /// Those of the nodes whose linked files now hold something else.
    pub(crate) relinked: FxHashSet<NodeId>,
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.resources.is_empty()
    }

    pub fn apply(&mut self, document: &mut Document) {
        for (&id, node) in &mut self.nodes {
            *node = document.swap_node(id, node.take());
        }
        for (&id, resource) in &mut self.resources {
            *resource = document.swap_resource(id, resource.take());
        }
    }

    /// What a document has in place of each entry.
    pub fn counterpart(&self, document: &Document) -> Self {
        Self {
            nodes: self
                .nodes
                .keys()
                .map(|&id| (id, document.node(id).cloned()))
                .collect(),
            resources: self
                .resources
                .keys()
                .map(|&id| (id, document.shared_resource(id)))
                .collect(),
        }
    }

    /// Extends an undo patch over a later edit. The oldest state of each entry is the one to keep.
    pub fn absorb(&mut self, later: Self) {
        for (id, node) in later.nodes {
            self.nodes.entry(id).or_insert(node);
        }
        for (id, resource) in later.resources {
            self.resources.entry(id).or_insert(resource);
        }
    }

    /// Like [`absorb`](Self::absorb), but keeps the newest state of each entry.
    pub fn overwrite(&mut self, later: Self) {
        self.nodes.extend(later.nodes);
        self.resources.extend(later.resources);
    }

    /// Drops the entries that would leave `document` as it is. Equal values may still be saved
    /// differently, as 0 and -0 are, so the document gets the entries' own back.
    pub fn prune(&mut self, document: &mut Document) {
        let mut same = Self::default();
        same.nodes.extend(
            self.nodes
                .extract_if(|&id, node| node.as_ref() == document.node(id)),
        );
        (same.resources).extend(
            (self.resources)
                .extract_if(|&id, resource| resource.as_deref() == document.resource(id)),
        );
        same.apply(document);
    }

    /// Roughly the memory that it takes beyond that of the document that it is for.
    pub fn bytes(&self, document: &Document) -> usize {
        let nodes = self.nodes.iter().filter_map(|(&id, node)| {
            Some(node.as_ref()?.bytes(document.node(id).map(Arc::as_ref)))
        });
        let resources = self
            .resources
            .values()
            .flatten()
            .map(|resource| resource.bytes());
        nodes.chain(resources).sum::<usize>() + 16 * (self.nodes.len() + self.resources.len())
    }
}

impl Changes {
    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.resources.is_empty()
    }

    /// Adds what another says may differ.
    pub fn extend(&mut self, other: Self) {
        self.nodes.extend(other.nodes);
        self.resources.extend(other.resources);
        self.relinked.extend(other.relinked);
    }

    /// `patch` holds what was just replaced in `document`.
    pub(crate) fn note(&mut self, patch: &Patch, document: &Document) {
        self.nodes.extend(patch.nodes.keys());
        self.resources.extend(patch.resources.keys());
        let is_relinked = |id| {
            matches!(
                (patch.resources.get(&id), document.resource(id)),
                (Some(Some(_)), Some(Resource::Prefab(_)))
            )
        };
        if patch.resources.keys().copied().any(is_relinked) {
            let holders = document
                .nodes()
                .filter(|(_, node)| node.linked_file().is_some_and(is_relinked));
            self.relinked.extend(holders.map(|(id, _)| id));
            self.nodes.extend(&self.relinked);
        }
    }
}
