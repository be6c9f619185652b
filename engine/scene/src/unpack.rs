//! Turning an instance into plain nodes, and taking back the edits made to one.

use rustc_hash::FxHashMap;

use crate::{
    Address, Document, EditError, Kind, NodeId, Position, Transaction,
    fragment::{CopiedTracks, Copies},
};

impl Transaction<'_> {
    /// Makes each instance a group of copies of its file's nodes, as they look now. The copies have
    /// new ids, and the instances among them stay linked.
    pub fn unpack(&mut self, instances: &[NodeId]) -> Result<(), EditError> {
        // Clips are shared by all the copies, so they are rewritten once and not for each instance.
        let (mut copies, mut tracks) = (FxHashMap::default(), CopiedTracks::default());
        for &id in instances {
            copies.insert(id, self.unpack_nodes(id, &mut tracks)?);
        }
        let unpacked =
            |part: &Address| (copies.get(&part.outermost())?).address(&part.within_outermost()?);
        self.retarget_clips(|track| unpacked(&track.target));
        self.redirect_references(unpacked)?;
        tracks.add_to(self);
        Ok(())
    }

    fn unpack_nodes(&mut self, id: NodeId, tracks: &mut CopiedTracks) -> Result<Copies, EditError> {
        let (instance, node) = (
            Address::from(id),
            self.node(id).ok_or(EditError::Gone)?.clone(),
        );
        let file = self
            .file_of(&instance)
            .ok_or_else(|| EditError::invalid(&node, "its file is missing"))?;
        let file = self.as_edited(&instance, file.rebased(self.file()))?;
        let hanging = Vec::from_iter(
            self.children(id)
                .map(|child| (child, self.parent_of(&child.into()))),
        );

        self.adopt_classes(&file);
        let mut copies = Copies::default();
        for top in Vec::from_iter(file.children(NodeId::ROOT)) {
            self.copy_subtree(Some(&file), top, Position::LastIn(id), &mut copies)?;
        }
        self.rebind(&mut copies)?;
        tracks.gather(&file, &copies);
        let renamed = |part: &Address| copies.address(&part.within_outermost()?);
        for (child, parent) in hanging {
            self.hang(
                child,
                &parent
                    .as_ref()
                    .and_then(renamed)
                    .unwrap_or(instance.clone()),
            )?;
        }
        self.edit(&instance, |node| node.kind = Kind::Group)?;
        Ok(copies)
    }

    /// Forgets the edits made here to an instance, or to one part of it and all under that.
    pub fn revert(&mut self, address: &Address) -> Result<(), EditError> {
        let top = Address::from(address.outermost());
        let mut kind = self.resolve(&top).ok_or(EditError::Gone)?.kind.clone();
        if let Kind::Instance(instance) = &mut kind {
            instance.retain_overrides(|part| {
                let part = top.join(part);
                *address != top
                    && part != *address
                    && self.ancestors(&part).all(|above| above != *address)
            });
        }
        self.edit(&top, |node| node.kind = kind)
    }

    /// An instance's file with its overrides made part of it.
    fn as_edited(&self, instance: &Address, mut file: Document) -> Result<Document, EditError> {
        let node = self.resolve(instance).ok_or(EditError::Gone)?;
        let Kind::Instance(edits) = &node.kind else {
            return Ok(file);
        };
        let edited = Vec::from_iter(
            edits
                .overrides
                .iter()
                .filter_map(|(part, edit)| Some((part, edit.apply(&*file.resolve(part)?)))),
        );
        // An override may wear a material of this document.
        let mut wanted = Vec::new();
        node.kind.visit_resources(&mut |id| wanted.push(id));
        while let Some(id) = wanted.pop() {
            if let (None, Some(resource)) = (file.resource(id), self.resource(id)) {
                let mut resource = resource.clone();
                resource.map_resources(&mut |inner| wanted.push(*inner));
                file.swap_resource(id, Some(resource.into()));
            }
        }
        file.alter(|tx| {
            edited.into_iter().try_for_each(|(part, node)| {
                let transform = node.transform;
                tx.replace(part, node)?;
                tx.pose(part, transform)
            })
        })?;
        Ok(file)
    }
}
