//! Finds geometry that some item already uses, by the address of its source.

use std::{
    hash::Hash,
    sync::{Arc, Weak},
};

use maquette_geom::Sampling;
use rustc_hash::FxHashMap;

use super::{
    lights::SkyMaps,
    material::{self, Material},
    mesh::Mesh,
    skin::Skin,
    triangles::{Cut, Triangles},
};
use crate::texture::{Encoding, Texture};

#[derive(Default)]
pub struct Geometry {
    pub paths: Shared<Cut, Triangles>,
    pub meshes: Shared<usize, Mesh>,
    pub skins: Shared<usize, Skin>,
    /// For meshes.
    pub textures: Shared<(usize, Sampling, Encoding), Texture>,
    pub materials: Shared<material::Key, Material>,
    pub skies: Shared<usize, SkyMaps>,
    /// For paths.
    pub pictures: Shared<usize, Texture>,
}

/// An index that owns nothing: a value is freed when the last item lets go of it.
///
/// Each value holds its source, so no other source can have that address while it lives.
pub struct Shared<K, V> {
    values: FxHashMap<K, Weak<V>>,
}

impl<K: Eq + Hash, V> Shared<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.values.get(key)?.upgrade()
    }

    pub fn insert(&mut self, key: K, value: V) -> Arc<V> {
        if self.values.len() == self.values.capacity() {
            self.values.retain(|_, value| value.strong_count() > 0);
            self.values.reserve(self.values.len());
        }
        let value = Arc::new(value);
        self.values.insert(key, Arc::downgrade(&value));
        value
    }

    pub fn get_or_insert(&mut self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.get(&key).unwrap_or_else(|| self.insert(key, make()))
    }
}

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self {
            values: FxHashMap::default(),
        }
    }
}
