//! Fields that lead somewhere: references to other nodes, and points.

use glam::Vec3;

use crate::{Address, Document, EditError, Fields, Kind, Node, NodeId, Transaction, Value};

impl Document {
    /// The node that a reference in the fields of `owner` leads to, unless that has gone.
    ///
    /// A reference starts from the file that it was written in. For a part of an instance that is the
    /// part's own file, or any file around it whose override set the field.
    pub fn referent(&self, owner: &Address, reference: &Address) -> Option<Address> {
        let outwards = |holder: &Address| (*holder != Address::root()).then(|| holder.holder());
        std::iter::successors(Some(owner.holder()), outwards)
            .map(|holder| holder.join(reference))
            .find(|target| self.resolve(target).is_some())
    }

    /// Where a [point](Value::Point) in the fields of `owner` is in the world.
    pub fn point_in_world(&self, owner: &Address, offset: Vec3) -> Vec3 {
        let origin = self
            .resolve(owner)
            .map_or(Vec3::ZERO, |node| node.transform.translation);
        self.world_from_parent(owner)
            .transform_point3(origin + offset)
    }
}

impl Transaction<'_> {
    /// Leads each reference in the document to the node that `moved` has for its target, if any.
    pub fn redirect_references(
        &mut self,
        moved: impl Fn(&Address) -> Option<Address>,
    ) -> Result<(), EditError> {
        let owners = self.nodes().filter(|(_, node)| node.has_references());
        self.redirect_references_of(Vec::from_iter(owners.map(|(id, _)| id)), moved)
    }

    /// Like [`redirect_references`](Self::redirect_references), for only some nodes' references.
    pub(crate) fn redirect_references_of(
        &mut self,
        owners: impl IntoIterator<Item = NodeId>,
        moved: impl Fn(&Address) -> Option<Address>,
    ) -> Result<(), EditError> {
        let redirect = |fields: &mut Fields| {
            for item in fields.values_mut().flat_map(Value::items_mut) {
                if let Value::Node(target) = item
                    && let Some(new) = moved(target)
                {
                    *target = new;
                }
            }
        };
        for id in owners {
            if self.node(id).is_some_and(|node| node.has_references()) {
                self.edit(&id.into(), |node| {
                    redirect(&mut node.fields);
                    if let Kind::Instance(instance) = &mut node.kind {
                        instance
                            .overrides
                            .values_mut()
                            .for_each(|edit| redirect(&mut edit.fields));
                    }
                })?;
            }
        }
        Ok(())
    }
}

impl Node {
    /// Whether its fields, or those of its overrides, refer to any node.
    pub fn has_references(&self) -> bool {
        let refers = |fields: &Fields| fields.values().flat_map(Value::references).next().is_some();
        refers(&self.fields)
            || matches!(&self.kind, Kind::Instance(instance)
                if instance.overrides.values().any(|edit| refers(&edit.fields)))
    }
}
