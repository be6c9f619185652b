//! Bends skinned meshes whenever one of their bones moves.
//!
//! A mesh is bent in the space of its own file, so moving an instance bends nothing.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_geom::TriMesh;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Drawable, Graph, Placed, Slot};
use crate::{Address, Document, Kind, Mesh, Resource, Skin};

#[derive(Debug, Default)]
pub(super) struct Skinning {
    bent: FxHashMap<Slot, Bent>,
    /// The meshes that each bone bends. Some may have gone since.
    followers: FxHashMap<Address, Vec<Slot>>,
    stale: FxHashSet<Slot>,
}

#[derive(Debug)]
struct Bent {
    source: Arc<TriMesh>,
    bones: Vec<Address>,
    file_from_mesh: Vec<Affine3A>,
    mesh: Arc<TriMesh>,
}

impl Placed {
    /// Whether it is a mesh that its bones place, rather than its own transform.
    pub fn is_skinned(&self) -> bool {
        matches!(self.node.kind, Kind::Mesh(Mesh { skin: Some(_), .. }))
    }
}

impl Skinning {
    /// Notes that a node has been placed again, or is about to go.
    pub fn disturb(&mut self, slot: Slot, placed: &Placed) {
        if placed.is_skinned() || self.bent.contains_key(&slot) {
            self.stale.insert(slot);
        }
        if !self.followers.is_empty() {
            self.stale
                .extend(self.followers.get(&placed.address).into_iter().flatten());
        }
    }
}

impl Graph {
    /// The bones of a skinned mesh, in the order that its influences count them.
    pub fn bones(&self, slot: Slot) -> &[Address] {
        self.skinning
            .bent
            .get(&slot)
            .map_or(&[], |bent| &bent.bones)
    }

    /// The bone that has most say over the vertex of a skinned mesh that is nearest to a point.
    pub fn bone_at(&self, slot: Slot, point: Vec3) -> Option<Slot> {
        let (
            Some(Drawable::Mesh {
                world_from_local, ..
            }),
            Bent { mesh, bones, .. },
        ) = (&self[slot].drawable, self.skinning.bent.get(&slot)?)
        else {
            return None;
        };
        let point = world_from_local.inverse().transform_point3(point);
        let vertices = mesh
            .positions()
            .iter()
            .map(|at| at.distance_squared(point))
            .zip(mesh.influences());
        let (_, influence) = vertices.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.find(bones.get(usize::from(influence.strongest()))?)
    }

    pub(super) fn bend_skins(&mut self, document: &Document) {
        for slot in std::mem::take(&mut self.skinning.stale) {
            let known = self.skinning.bent.remove(&slot);
            let Some(bent) = self.bend(document, slot, known) else {
                continue;
            };
            for bone in &bent.bones {
                let followers = self.skinning.followers.entry(bone.clone()).or_default();
                if !followers.contains(&slot) {
                    followers.push(slot);
                }
            }
            let world_from_file = self[self.file_top(slot)].world_from_node;
            if let Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }) = &mut self.placed_mut(slot).drawable
            {
                (*mesh, *world_from_local) = (bent.mesh.clone(), world_from_file);
            }
            self.skinning.bent.insert(slot, bent);
            self.touched.push(slot);
        }
        if self.skinning.bent.is_empty() {
            self.skinning.followers.clear();
        }
    }

    fn bend(&self, document: &Document, slot: Slot, known: Option<Bent>) -> Option<Bent> {
        let Placed { address, node, .. } = self.get(slot)?;
        let Kind::Mesh(mesh) = node.kind else {
            return None;
        };
        let Resource::Skin(skin) = document.resource_for(address, mesh.skin?)? else {
            return None;
        };
        let source = &document.morphed_triangles(address, &mesh)?;
        let bones = Vec::from_iter(skin.bones.iter().map(|bone| address.beside(bone.node)));
        let file_from_mesh = self.matrices(slot, skin, &bones);
        let mesh = match known {
            Some(known)
                if Arc::ptr_eq(&known.source, source) && known.file_from_mesh == file_from_mesh =>
            {
                known.mesh
            }
            _ => source
                .deformed(&file_from_mesh)
                .map_or_else(|_| source.clone(), Arc::new),
        };
        Some(Bent {
            source: source.clone(),
            bones,
            file_from_mesh,
            mesh,
        })
    }

    /// What a lost bone moved goes with the bone before it in the list, which is usually its parent.
    fn matrices(&self, mesh: Slot, skin: &Skin, bones: &[Address]) -> Vec<Affine3A> {
        let found = Vec::from_iter(bones.iter().zip(&skin.bones).map(|(address, bone)| {
            Some(self.file_from_node(self.find(address)?) * bone.bone_from_mesh)
        }));
        let mut last = found
            .iter()
            .flatten()
            .next()
            .copied()
            .unwrap_or_else(|| self.file_from_node(mesh));
        let matrices = found.into_iter().map(|matrix| {
            last = matrix.unwrap_or(last);
            last
        });
        matrices.collect()
    }

    fn file_from_node(&self, slot: Slot) -> Affine3A {
        let top = self.file_top(slot);
        let lineage = [slot]
            .into_iter()
            .chain(self.ancestors(slot))
            .take_while(|&above| above != top);
        lineage.fold(Affine3A::IDENTITY, |below, above| {
            self[above].node.transform.to_affine() * below
        })
    }

    /// The instance that shows a node's file, or the root.
    fn file_top(&self, slot: Slot) -> Slot {
        self.find(&self[slot].address.holder())
            .unwrap_or(Slot::ROOT)
    }
}
