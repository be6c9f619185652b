//! The triangles that say where a character can stand.

mod chunks;

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use maquette_geom::Aabb;

use self::chunks::{CHUNK, ChunkChanges, Chunks};
use crate::{NodeId, limits::LARGEST};

/// A clone shares everything, and a change copies only the chunks that it touches. Every face's
/// corners exist. Vertices that coincide stay distinct.
#[derive(Clone, Debug)]
pub struct Walkmesh {
    vertices: Chunks<Vec3>,
    faces: Chunks<Face>,
    /// Of each chunk of vertices, so that a move measures only its own chunks again.
    boxes: Arc<[Aabb]>,
    bounds: Aabb,
}

/// How a walkmesh differs from an earlier version: the chunks of vertices and faces that changed.
#[derive(Clone, Debug)]
pub struct WalkmeshChanges {
    vertices: ChunkChanges<Vec3>,
    faces: ChunkChanges<Face>,
}

impl WalkmeshChanges {
    /// How many chunks of 1,024 vertices or faces changed.
    pub fn chunk_count(&self) -> usize {
        self.vertices.pieces.len() + self.faces.pieces.len()
    }
}

/// One triangle of a walkmesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// Anticlockwise, seen from above.
    pub corners: [u32; 3],
    /// A row of the surface table. One that the table lacks is kept, and blocks.
    pub material: u32,
    /// The room across each edge. Edge N runs from corner N to the next.
    pub transitions: [Option<NodeId>; 3],
}

impl Walkmesh {
    /// It fails on a vertex that is out of bounds, or a face that names one that is not there.
    pub fn new(vertices: &[Vec3], faces: &[Face]) -> Result<Self, String> {
        Self::default().with_contents(vertices, faces)
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> u32 {
        self.vertices.len() as u32
    }

    /// How many faces it has.
    pub fn face_count(&self) -> u32 {
        self.faces.len() as u32
    }

    /// Panics, as a slice does, if there is no such vertex.
    pub fn vertex(&self, index: u32) -> Vec3 {
        *self.vertices.at(index)
    }

    /// Panics, as a slice does, if there is no such face.
    pub fn face(&self, index: u32) -> &Face {
        self.faces.at(index)
    }

    /// Where the vertices are, in order.
    pub fn vertices(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().copied()
    }

    /// The faces, in order.
    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter()
    }

    /// The corners of one of this mesh's faces.
    pub fn triangle(&self, face: &Face) -> [Vec3; 3] {
        face.corners.map(|corner| self.vertex(corner))
    }

    /// The box around its vertices.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Another mesh altogether, which shares the chunks that happen to be the same as this one's.
    pub fn with_contents(&self, vertices: &[Vec3], faces: &[Face]) -> Result<Self, String> {
        (0..)
            .zip(vertices)
            .try_for_each(|(index, &at)| check_vertex(index, at))?;
        (0..)
            .zip(faces)
            .try_for_each(|(index, face)| check_face(index, face, vertices.len()))?;
        Ok(self.with_chunks(self.vertices.refilled(vertices), self.faces.refilled(faces)))
    }

    /// A copy with more vertices and faces after its own.
    pub fn extended(&self, vertices: &[Vec3], faces: &[Face]) -> Result<Self, String> {
        let count = self.vertices.len() + vertices.len();
        (self.vertex_count()..)
            .zip(vertices)
            .try_for_each(|(index, &at)| check_vertex(index, at))?;
        (self.face_count()..)
            .zip(faces)
            .try_for_each(|(index, face)| check_face(index, face, count))?;
        Ok(self.with_chunks(self.vertices.extended(vertices), self.faces.extended(faces)))
    }

    /// A copy with some vertices in new places.
    pub fn with_vertices(
        &self,
        moves: impl IntoIterator<Item = (u32, Vec3)>,
    ) -> Result<Self, String> {
        let moves = Vec::from_iter(moves);
        for &(index, at) in &moves {
            if index >= self.vertex_count() {
                return Err(format!("the walkmesh has no vertex {index}"));
            }
            check_vertex(index, at)?;
        }
        Ok(self.with_chunks(self.vertices.with(&moves), self.faces.clone()))
    }

    /// A copy with some faces replaced, as when they take another material or transition.
    pub fn with_faces(
        &self,
        changes: impl IntoIterator<Item = (u32, Face)>,
    ) -> Result<Self, String> {
        let changes = Vec::from_iter(changes);
        for (index, face) in &changes {
            if *index >= self.face_count() {
                return Err(format!("the walkmesh has no face {index}"));
            }
            check_face(*index, face, self.vertices.len())?;
        }
        Ok(Self {
            faces: self.faces.with(&changes),
            ..self.clone()
        })
    }

    /// The runs of this mesh's vertices that may differ from another version's, or that it lacks.
    /// Each is a chunk, and they are found by address.
    pub fn changed_vertices(&self, other: &Self) -> impl Iterator<Item = Range<u32>> {
        self.vertices.unshared(&other.vertices)
    }

    /// As [`Self::changed_vertices`]. A face whose corners have only moved has not changed.
    pub fn changed_faces(&self, other: &Self) -> impl Iterator<Item = Range<u32>> {
        self.faces.unshared(&other.faces)
    }

    /// What turns an earlier version into this one, unless they are the same.
    pub(crate) fn changes_since(&self, old: &Self) -> Option<WalkmeshChanges> {
        let changes = WalkmeshChanges {
            vertices: self.vertices.changes_since(&old.vertices),
            faces: self.faces.changes_since(&old.faces),
        };
        (changes.chunk_count() > 0 || self != old).then_some(changes)
    }

    /// It fails if the changes were made to another mesh, and leave a face without its corners.
    pub(crate) fn with_changes(&self, changes: &WalkmeshChanges) -> Result<Self, String> {
        let (vertices, faces) = (self.vertices.with_changes(&changes.vertices))
            .zip(self.faces.with_changes(&changes.faces))
            .ok_or("the changes are for another walkmesh")?;
        for (index, face) in (0..).zip(faces.iter()) {
            check_face(index, face, vertices.len())?;
        }
        Ok(self.with_chunks(vertices, faces))
    }

    /// The same faces with every vertex moved.
    pub(crate) fn moved(&self, change: impl Fn(Vec3) -> Vec3) -> Result<Self, String> {
        self.with_vertices((0..).zip(self.vertices().map(change)))
    }

    /// Renames the rooms that transitions lead to. `None` clears one.
    pub(crate) fn map_rooms(&mut self, change: &dyn Fn(NodeId) -> Option<NodeId>) {
        let changes = (0..).zip(self.faces()).filter_map(|(index, face)| {
            let transitions = face.transitions.map(|room| room.and_then(change));
            (transitions != face.transitions).then_some((
                index,
                Face {
                    transitions,
                    ..*face
                },
            ))
        });
        self.faces = self.faces.with(&Vec::from_iter(changes));
    }

    /// The memory of the chunks that nothing else shares.
    pub(crate) fn bytes(&self) -> usize {
        self.vertices.bytes() + self.faces.bytes()
    }

    fn with_chunks(&self, vertices: Chunks<Vec3>, faces: Chunks<Face>) -> Self {
        let mut boxes = self.boxes.to_vec();
        boxes.resize(vertices.pieces().len(), Aabb::EMPTY);
        for run in vertices.unshared(&self.vertices) {
            let index = run.start as usize / CHUNK;
            boxes[index] = Aabb::from_points(vertices.pieces()[index].iter().copied());
        }
        Self {
            vertices,
            faces,
            bounds: boxes.iter().copied().collect(),
            boxes: boxes.into(),
        }
    }
}

/// It has no vertices and no faces.
impl Default for Walkmesh {
    fn default() -> Self {
        Self {
            vertices: Chunks::new(&[]),
            faces: Chunks::new(&[]),
            boxes: Arc::default(),
            bounds: Aabb::EMPTY,
        }
    }
}

impl PartialEq for Walkmesh {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices && self.faces == other.faces
    }
}

fn check_vertex(index: u32, at: Vec3) -> Result<(), String> {
    if !at.is_finite() || at.abs().max_element() > LARGEST {
        return Err(format!(
            "the walkmesh's vertex {index} must be within a million kilometres of the origin"
        ));
    }
    Ok(())
}

fn check_face(index: u32, face: &Face, count: usize) -> Result<(), String> {
    match face
        .corners
        .iter()
        .find(|&&corner| corner as usize >= count)
    {
        Some(lost) => Err(format!(
            "the walkmesh's face {index} names vertex {lost}, and there are only {count}"
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_copies_one_chunk_and_the_bounds_follow_it_both_ways() {
        let row = Vec::from_iter((0..3000).map(|x| Vec3::X * x as f32));
        let mesh = Walkmesh::new(&row, &[]).unwrap();
        let raised = mesh.with_vertices([(1500, Vec3::Z)]).unwrap();
        assert!(
            raised
                .changed_vertices(&mesh)
                .eq(std::iter::once(1024..2048))
        );
        assert_eq!(raised.bounds().max.z, 1.0);

        let lowered = raised.with_vertices([(1500, row[1500])]).unwrap();
        assert_eq!((&lowered, lowered.bounds()), (&mesh, mesh.bounds()));
        assert!(mesh.with_vertices([(3000, Vec3::Z)]).is_err());
        assert!(mesh.with_vertices([(0, Vec3::NAN)]).is_err());
    }
}
