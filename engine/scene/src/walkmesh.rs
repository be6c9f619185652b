//! The triangles that say where a character can stand. They are data, and are not drawn.

use std::sync::Arc;

use glam::Vec3;
use maquette_geom::Aabb;

use crate::{NodeId, node::LARGEST};

/// The elements in one shared piece of an array.
const CHUNK: usize = 1024;
/// The rows of the surface table that can be walked on.
const WALKABLE: [u32; 13] = [1, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14, 18, 30];

/// A clone shares everything, and a change copies only the chunks that it touches. Every face's
/// corners exist. Vertices that coincide stay distinct.
#[derive(Clone, Debug, PartialEq)]
pub struct Walkmesh {
    vertices: Chunks<Vec3>,
    faces: Chunks<Face>,
    bounds: Aabb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// Anticlockwise, seen from above.
    pub corners: [u32; 3],
    /// A row of the surface table. One that the table lacks is kept, and blocks.
    pub material: u32,
    /// The room across each edge. Edge N runs from corner N to the next.
    pub transitions: [Option<NodeId>; 3],
}

#[derive(Clone, Debug, PartialEq)]
struct Chunks<T>(Arc<[Arc<[T]>]>);

impl Walkmesh {
    pub fn new(vertices: &[Vec3], faces: &[Face]) -> Result<Self, String> {
        let is_wild = |at: &Vec3| !at.is_finite() || at.abs().max_element() > LARGEST;
        if let Some(index) = vertices.iter().position(is_wild) {
            return Err(format!(
                "the walkmesh's vertex {index} must be within a million kilometres of the origin"
            ));
        }
        let count = vertices.len();
        for (index, face) in faces.iter().enumerate() {
            if let Some(lost) = face
                .corners
                .iter()
                .find(|&&corner| corner as usize >= count)
            {
                return Err(format!(
                    "the walkmesh's face {index} names vertex {lost}, and there are only {count}"
                ));
            }
        }
        Ok(Self {
            vertices: Chunks::new(vertices),
            faces: Chunks::new(faces),
            bounds: Aabb::from_points(vertices.iter().copied()),
        })
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().copied()
    }

    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter()
    }

    /// The corners of one of this mesh's faces.
    pub fn triangle(&self, face: &Face) -> [Vec3; 3] {
        face.corners
            .map(|corner| self.vertices.0[corner as usize / CHUNK][corner as usize % CHUNK])
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The same faces with every vertex moved.
    pub(crate) fn moved(&self, change: impl Fn(Vec3) -> Vec3) -> Result<Self, String> {
        Self::new(
            &Vec::from_iter(self.vertices().map(change)),
            &Vec::from_iter(self.faces().copied()),
        )
    }

    /// Renames the rooms that transitions lead to. `None` clears one.
    pub(crate) fn map_rooms(&mut self, change: &dyn Fn(NodeId) -> Option<NodeId>) {
        let changed = |face: &Face| Face {
            transitions: face.transitions.map(|room| room.and_then(change)),
            ..*face
        };
        let chunks = self.faces.0.iter().map(|chunk| {
            if chunk.iter().all(|face| changed(face) == *face) {
                chunk.clone()
            } else {
                chunk.iter().map(changed).collect()
            }
        });
        self.faces = Chunks(chunks.collect());
    }

    /// The memory of the chunks that nothing else shares.
    pub(crate) fn bytes(&self) -> usize {
        self.vertices.bytes() + self.faces.bytes()
    }
}

impl Face {
    pub fn is_walkable(&self) -> bool {
        WALKABLE.contains(&self.material)
    }
}

impl<T: Clone> Chunks<T> {
    fn new(items: &[T]) -> Self {
        Self(items.chunks(CHUNK).map(Arc::from).collect())
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|chunk| chunk.iter())
    }

    fn bytes(&self) -> usize {
        let own = self
            .0
            .iter()
            .filter(|chunk| Arc::strong_count(&self.0) == 1 && Arc::strong_count(chunk) == 1);
        own.map(|chunk| size_of_val(&**chunk)).sum()
    }
}
