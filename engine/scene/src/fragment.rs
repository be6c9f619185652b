//! Copying nodes within a document and between documents.
//!
//! A fragment is an ordinary document, so the clipboard holds the same text as a file.

use rustc_hash::FxHashMap;

use crate::{Document, EditError, Ids, Node, NodeId, Position, Resource, ResourceId, Transaction};

impl Document {
    /// A document of copies of these subtrees, placed as they are in the world.
    pub fn extract(&self, tops: &[NodeId], ids: &mut Ids) -> Result<Self, EditError> {
        Self::build(self.workspace(), &self.root().name, ids, |tx| {
            tx.graft(self, tops, NodeId::ROOT).map(drop)
        })
    }
}

impl Transaction<'_> {
    /// Copies subtrees of another document to the front of `parent`, at the same place in the
    /// world, with the resources that they use. Returns the copies of `tops`.
    pub fn graft(
        &mut self,
        source: &Document,
        tops: &[NodeId],
        parent: NodeId,
    ) -> Result<Vec<NodeId>, EditError> {
        let mut adopted = FxHashMap::default();
        let mut copies = Vec::with_capacity(tops.len());
        for &top in tops {
            let mut nodes = snapshot(source, top)?;
            for (_, node) in &mut nodes {
                node.kind
                    .map_resources(&mut |id| *id = self.adopt(source, *id, &mut adopted));
            }
            let copy = self.insert_all(Position::LastIn(parent), nodes)?;
            let same_space =
                source.world_from_parent(&top.into()) == self.world_from_node(&parent.into());
            if !same_space {
                self.settle(copy, source.world_from_parent(&top.into()))?;
            }
            copies.push(copy);
        }
        Ok(copies)
    }

    /// Copies a subtree to a position among its own siblings. The copy shares its resources.
    pub fn duplicate(&mut self, top: NodeId, position: Position) -> Result<NodeId, EditError> {
        let nodes = snapshot(self, top)?;
        self.insert_all(position, nodes)
    }

    /// Inserts a subtree under new ids, and returns that of its top.
    fn insert_all(
        &mut self,
        position: Position,
        nodes: Vec<(NodeId, Node)>,
    ) -> Result<NodeId, EditError> {
        let mut copy_of = FxHashMap::default();
        let mut top = None;
        for (id, node) in nodes {
            let parent = node.parent.and_then(|parent| copy_of.get(&parent).copied());
            let copy = self.insert(parent.map_or(position, Position::LastIn), node)?;
            copy_of.insert(id, copy);
            top.get_or_insert(copy);
        }
        top.ok_or(EditError::Gone)
    }

    /// Brings a resource over. It keeps its id, so a second paste finds it already here.
    fn adopt(
        &mut self,
        source: &Document,
        id: ResourceId,
        adopted: &mut FxHashMap<ResourceId, ResourceId>,
    ) -> ResourceId {
        if let Some(&here) = adopted.get(&id) {
            return here;
        }
        // An override may name a resource of the linked file, which stays there.
        let Some(mut resource) = source.resource(id).cloned() else {
            return id;
        };
        if let Resource::Material(material) = &mut resource {
            material.texture = material
                .texture
                .map(|image| self.adopt(source, image, adopted));
        }
        let here = match self.resource(id) {
            Some(existing) if *existing == resource => id,
            Some(_) => self.add_resource(resource),
            None => {
                self.set_resource(id, resource);
                id
            }
        };
        adopted.insert(id, here);
        here
    }
}

fn snapshot(document: &Document, top: NodeId) -> Result<Vec<(NodeId, Node)>, EditError> {
    let copy = |id| Ok((id, Node::clone(document.node(id).ok_or(EditError::Gone)?)));
    document.subtree(top).map(copy).collect()
}
