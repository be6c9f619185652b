//! The mesh and the material of each slot, which reach the GPU when they are first drawn.

use std::{
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use maquette_draw::{Body, Item, RenderScene};
use rustc_hash::FxBuildHasher;

use super::{
    material::{Key, Material, Setting},
    mesh::Mesh,
    shared::Geometry,
    skin::Pose,
    terrain::Terrains,
};
use crate::gpu::Gpu;

#[derive(Default)]
pub struct Residents {
    /// By slot.
    held: Vec<Option<Held>>,
    pub terrains: Terrains,
    pub setting: Setting,
    /// What slots have given up since the last frame. Their successors may want some of the same.
    retired_meshes: Vec<Arc<Mesh>>,
    retired_materials: Vec<Arc<Material>>,
}

#[derive(Clone)]
pub struct Held {
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
    /// Brings alike items together. Order decides which of two coincident faces shows, so this
    /// comes from their contents: addresses would give another picture on every run.
    pub likeness: u64,
    /// Whether its material or its vertices let things show through in part.
    pub blends: bool,
}

impl Residents {
    /// Gives up every material if the scene's light now asks for others. Returns whether it did.
    pub fn follow_setting(&mut self, setting: Setting) -> bool {
        let has_changed = std::mem::replace(&mut self.setting, setting) != setting;
        if has_changed {
            (0..self.held.len()).for_each(|slot| self.retire(slot));
            self.terrains.forget_materials();
        }
        has_changed
    }

    /// Gives up a slot's mesh and material unless its item still has both.
    pub fn follow(&mut self, slot: u32, item: Option<&Item>) {
        self.terrains.follow(slot, item);
        let Some(Some(held)) = self.held.get(slot as usize) else {
            return;
        };
        let is_current = matches!(
            item.map(|item| &item.body),
            Some(Body::Mesh { mesh, texture, .. }) if Arc::ptr_eq(mesh, &held.mesh.source)
                && held.material.key == Key::of(mesh, texture.as_ref(), self.setting)
        );
        if !is_current {
            self.retire(slot as usize);
        }
    }

    /// Frees what was given up and has not been taken again.
    pub fn end_frame(&mut self) {
        self.retired_meshes.clear();
        self.retired_materials.clear();
    }

    /// It panics unless the slot has been [held](Self::hold).
    pub fn get(&self, slot: u32) -> &Held {
        self.held[slot as usize]
            .as_ref()
            .expect("a mesh is held before it is drawn")
    }

    /// `None` unless the slot has a mesh.
    pub fn hold(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        render_scene: &RenderScene,
        slot: u32,
    ) -> Option<&Held> {
        let Body::Mesh { mesh, texture, .. } = &render_scene.item(slot)?.body else {
            return None;
        };
        if self.held.len() <= slot as usize {
            self.held.resize(render_scene.slot_count() as usize, None);
        }
        Some(self.held[slot as usize].get_or_insert_with(|| {
            let key = Key::of(mesh, texture.as_ref(), self.setting);
            let material = Material::shared(gpu, geometry, key, texture.as_ref());
            let has_picture = texture.is_some() || !mesh.colors().is_empty();
            let looks = FxBuildHasher.hash_one((
                excerpt(bytemuck::cast_slice(mesh.positions())),
                has_picture.then(|| excerpt(material.color_map().source.rgba())),
            ));
            let numbers = material
                .is_physical()
                .then(|| FxBuildHasher.hash_one(key.numbers));
            let make = || match Pose::of(gpu, &mut geometry.skins, mesh) {
                Some(pose) => Mesh::bent(gpu, mesh, pose),
                None => Mesh::new(gpu, mesh),
            };
            let mesh = geometry
                .meshes
                .get_or_insert(Arc::as_ptr(mesh).addr(), make);
            Held {
                likeness: looks ^ numbers.unwrap_or(0),
                blends: material.blends(&mesh),
                mesh,
                material,
            }
        }))
    }

    fn retire(&mut self, slot: usize) {
        if let Some(Held { mesh, material, .. }) = self.held[slot].take() {
            self.retired_meshes.push(mesh);
            self.retired_materials.push(material);
        }
    }
}

impl Held {
    /// An opaque mesh that no other item shares.
    pub fn new(mesh: Mesh, material: Arc<Material>) -> Self {
        Self {
            mesh: Arc::new(mesh),
            material,
            likeness: 0,
            blends: false,
        }
    }

    /// Whether one call can draw both.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && Arc::ptr_eq(&self.material, &other.material)
    }
}

/// Enough of some bytes to tell them from most others.
fn excerpt(bytes: &[u8]) -> impl Hash {
    let latter_half = &bytes[bytes.len() / 2..];
    (bytes.len(), &latter_half[..latter_half.len().min(128)])
}
