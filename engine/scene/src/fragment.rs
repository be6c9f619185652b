//! Copying nodes within a document and between documents.
//!
//! A fragment is an ordinary document, so the clipboard holds the same text as a file.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{
    Address, Clip, Document, EditError, Ids, Kind, Node, NodeId, PieceGrid, Position, Resource,
    ResourceId, Skin, Track, Transaction, patch::Patch,
};

/// What has been copied so far: the new ids by the old.
#[derive(Default)]
pub(crate) struct Copies {
    nodes: FxHashMap<NodeId, NodeId>,
    resources: FxHashMap<ResourceId, ResourceId>,
    /// The copies that are skinned meshes.
    skinned: Vec<NodeId>,
}

/// The tracks that move copies, by the id and the name of the clip that each came from. They are held
/// in a copy of that clip.
#[derive(Default)]
pub(crate) struct CopiedTracks(BTreeMap<(ResourceId, String), Clip>);

impl CopiedTracks {
    /// Adds a track for each one in the source's clips that moves something that has been copied.
    pub fn gather(&mut self, source: &Document, copies: &Copies) {
        for (id, clip) in source.clips() {
            for track in &clip.tracks {
                if let Some(target) = copies.address(&track.target) {
                    let copy = self.0.entry((id, clip.name.clone()));
                    copy.or_insert_with(|| clip.with_tracks(Vec::new()))
                        .tracks
                        .push(Track {
                            target,
                            ..track.clone()
                        });
                }
            }
        }
    }

    /// Adds the tracks to the clips that they came from, which are made if they are not there.
    pub fn add_to(self, tx: &mut Transaction) {
        for ((id, name), clip) in self.0 {
            match tx.resource(id) {
                Some(Resource::Clip(known)) if known.name == name => {
                    let tracks = [known.tracks.clone(), clip.tracks].concat();
                    tx.set_resource(id, known.with_tracks(tracks).into());
                }
                Some(_) => _ = tx.add_resource(clip.into()),
                None => tx.set_resource(id, clip.into()),
            }
        }
    }
}

impl Copies {
    /// Where something of the source is among the copies.
    pub fn address(&self, original: &Address) -> Option<Address> {
        let copy = Address::from(*self.nodes.get(&original.outermost())?);
        Some(
            original
                .within_outermost()
                .map_or(copy.clone(), |part| copy.join(&part)),
        )
    }
}

impl Document {
    /// A document of copies of these subtrees, placed as they are in the world.
    pub fn extract(&self, tops: &[NodeId], ids: &mut Ids) -> Result<Self, EditError> {
        self.extract_with_addresses(tops, ids).map(|(copy, _)| copy)
    }

    /// Like [`extract`](Self::extract), and also tells where each original is in the copy.
    pub fn extract_with_addresses(
        &self,
        tops: &[NodeId],
        ids: &mut Ids,
    ) -> Result<(Self, impl Fn(&Address) -> Option<Address> + use<>), EditError> {
        let mut copy = Self::new(self.workspace(), &self.root().name).with_file(self.file());
        copy.borrow_classes(self);
        let mut undo = Patch::default();
        let mut tx = Transaction::new(&mut copy, &mut undo, ids);
        if let Some(side) = self.root().fields.get(PieceGrid::FIELD) {
            tx.edit(&Address::root(), |root| {
                _ = root.fields.insert(PieceGrid::FIELD.into(), side.clone())
            })?;
        }
        let (_, copies) = tx.graft_copies(self, tops, NodeId::ROOT)?;
        Ok((copy, move |original: &Address| copies.address(original)))
    }
}

impl Transaction<'_> {
    /// Copies subtrees of another document to the front of `parent`, at the same place in the
    /// world, with the resources that they use and the clips that move them. Returns the copies of
    /// `tops`.
    pub fn graft(
        &mut self,
        source: &Document,
        tops: &[NodeId],
        parent: NodeId,
    ) -> Result<Vec<NodeId>, EditError> {
        self.graft_copies(source, tops, parent)
            .map(|(copied_tops, _)| copied_tops)
    }

    fn graft_copies(
        &mut self,
        source: &Document,
        tops: &[NodeId],
        parent: NodeId,
    ) -> Result<(Vec<NodeId>, Copies), EditError> {
        self.adopt_classes(source);
        // Only its classes tell which of a clipboard's fields are paths.
        let mut source = source.clone();
        source.borrow_classes(self);
        let source = &source.rebased(self.file());
        let mut copies = Copies::default();
        let mut copied_tops = Vec::with_capacity(tops.len());
        for &top in tops {
            let copy =
                self.copy_subtree(Some(source), top, Position::LastIn(parent), &mut copies)?;
            let world_from_old_parent = source.world_from_parent(&top.into());
            if world_from_old_parent != self.world_from_node(&parent.into()) {
                self.settle(copy, world_from_old_parent)?;
            }
            copied_tops.push(copy);
        }
        self.finish_copying(Some(source), &mut copies)?;
        Ok((copied_tops, copies))
    }

    /// Copies subtrees, given from back to front, to just in front of the frontmost original under
    /// the same parent. The copies share the originals' resources, and take part in their clips.
    pub fn duplicate(&mut self, tops: &[NodeId]) -> Result<Vec<NodeId>, EditError> {
        let parents = Vec::from_iter(tops.iter().map(|&top| self.parent_of(&top.into())));
        let mut frontmost = FxHashMap::from_iter(parents.iter().zip(tops.iter().copied()));
        let mut copies = Copies::default();
        let mut copied_tops = Vec::with_capacity(tops.len());
        for (parent, &top) in parents.iter().zip(tops) {
            let copy =
                self.copy_subtree(None, top, Position::After(frontmost[parent]), &mut copies)?;
            frontmost.insert(parent, copy);
            copied_tops.push(copy);
        }
        self.finish_copying(None, &mut copies)?;
        Ok(copied_tops)
    }

    /// Inserts a subtree under new ids, and returns that of its top. With no `source`, it is one of
    /// this document's.
    pub(crate) fn copy_subtree(
        &mut self,
        source: Option<&Document>,
        top: NodeId,
        position: Position,
        copies: &mut Copies,
    ) -> Result<NodeId, EditError> {
        let file = source.unwrap_or(self);
        let snapshot = |id| Ok((id, Node::clone(file.node(id).ok_or(EditError::Gone)?)));
        for (id, mut node) in file
            .subtree(top)
            .map(snapshot)
            .collect::<Result<Vec<_>, EditError>>()?
        {
            if let Some(source) = source {
                node.kind
                    .map_resources(&mut |id| *id = self.adopt(source, *id, &mut copies.resources));
            }
            let parent = node
                .parent
                .filter(|_| id != top)
                .and_then(|parent| copies.nodes.get(&parent));
            let (mount, is_skinned) = (
                node.mount.clone(),
                matches!(node.kind, Kind::Mesh(mesh) if mesh.skin.is_some()),
            );
            let copy = self.insert(
                parent.map_or(position, |&parent| Position::LastIn(parent)),
                node,
            )?;
            if id != top {
                self.set_mount(copy, mount);
            }
            copies.nodes.insert(id, copy);
            copies.skinned.extend(is_skinned.then_some(copy));
        }
        Ok(copies.nodes[&top])
    }

    /// [Rebinds](Self::rebind) the copies, and has clips move them as they do the originals.
    fn finish_copying(
        &mut self,
        source: Option<&Document>,
        copies: &mut Copies,
    ) -> Result<(), EditError> {
        self.rebind(copies)?;
        let mut tracks = CopiedTracks::default();
        tracks.gather(source.unwrap_or(self), copies);
        tracks.add_to(self);
        Ok(())
    }

    /// Makes copied skins and references follow the copies of what they name. Copied rooms keep their links to each
    /// other, and lose the rest.
    pub(crate) fn rebind(&mut self, copies: &mut Copies) -> Result<(), EditError> {
        for &id in copies.nodes.values() {
            if self.node(id).is_some_and(|node| node.may_name_rooms()) {
                self.edit(&id.into(), |node| {
                    node.map_rooms(&|room| copies.nodes.get(&room).copied())
                })?;
            }
        }
        self.redirect_references_of(copies.nodes.values().copied(), |target| {
            copies.address(target)
        })?;
        let mut rebound = FxHashMap::default();
        for id in std::mem::take(&mut copies.skinned) {
            let Some(Kind::Mesh(mut mesh)) = self.node(id).map(|node| node.kind.clone()) else {
                continue;
            };
            let Some((old, Resource::Skin(skin))) =
                mesh.skin.and_then(|id| Some((id, self.resource(id)?)))
            else {
                continue;
            };
            let mut skin = Skin::clone(skin);
            for bone in &mut skin.bones {
                bone.node = *copies.nodes.get(&bone.node).unwrap_or(&bone.node);
            }
            mesh.skin = Some(
                *rebound
                    .entry(old)
                    .or_insert_with(|| self.add_resource(Resource::Skin(Arc::new(skin)))),
            );
            self.edit(&id.into(), |node| node.kind = Kind::Mesh(mesh))?;
        }
        Ok(())
    }

    /// Gives each track the target that `moved` has for it, if any.
    pub fn retarget_clips(&mut self, moved: impl Fn(&Track) -> Option<Address>) {
        for (id, mut clip) in Vec::from_iter(self.clips().map(|(id, clip)| (id, Clip::clone(clip))))
        {
            for track in &mut clip.tracks {
                track.target = moved(track).unwrap_or(track.target.clone());
            }
            self.set_resource(id, clip.into());
        }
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
        // Materials may name each other as variants.
        adopted.insert(id, id);
        resource.map_resources(&mut |inner| *inner = self.adopt(source, *inner, adopted));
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
