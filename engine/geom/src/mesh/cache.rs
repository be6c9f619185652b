//! What a mesh works out about itself when it is first asked.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::{Deformation, Mapping, TriMesh};
use crate::Bvh;

/// A clone is empty, since a mesh is cloned in order to be changed.
#[derive(Default)]
pub struct Cache {
    /// These two are built by the first pick, since most meshes are never picked.
    pub triangles: OnceLock<Bvh>,
    pub strokes: OnceLock<Bvh>,
    pub mapped: Variants<Mapping>,
    /// How the mesh was made, if bones bent it.
    pub deformation: Option<Deformation>,
    /// By the weight of each target.
    pub morphed: Variants<Vec<f32>>,
}

/// The meshes that have been made from one and are still in use, so that those who ask for the same
/// share it.
#[derive(Default)]
pub struct Variants<K>(Mutex<Vec<(K, Weak<TriMesh>)>>);

impl<K: PartialEq> Variants<K> {
    /// Looking through more than this would cost a crowd of different ones more than sharing saves.
    const MOST: usize = 64;

    pub fn get_or_make(&self, key: K, make: impl FnOnce(&K) -> TriMesh) -> Arc<TriMesh> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(_, mesh)| mesh.strong_count() > 0);
        let same = known.iter().find(|(other, _)| *other == key);
        if let Some(mesh) = same.and_then(|(_, mesh)| mesh.upgrade()) {
            return mesh;
        }
        let mesh = Arc::new(make(&key));
        if known.len() < Self::MOST {
            known.push((key, Arc::downgrade(&mesh)));
        }
        mesh
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}
