//! BWM: a room's walkmesh (WOK), or the collision mesh of a placeable (PWK) or a door (DWK).
//!
//! Only the vertices, faces, materials and transitions are data. Writing derives every other table.

mod faults;
mod write;

use glam::Vec3;

use super::bytes::{Fault, Record, Source};

/// What a BWM file holds, less the tables that are derived from its faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bwm {
    /// Only a room's has a tree, adjacency and transitions.
    pub is_room: bool,
    /// Two relative, then two absolute.
    pub use_points: [Vec3; 4],
    /// It is not added to the vertices.
    pub position: Vec3,
    /// A room's are in the area's space.
    pub vertices: Vec<Vec3>,
    /// Every corner must be one of the vertices.
    pub faces: Vec<BwmFace>,
}

/// One triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BwmFace {
    /// Indices of vertices.
    pub corners: [u32; 3],
    /// A row of `surfacemat.2da`.
    pub material: u32,
    /// Whether the file counts it among the faces that can be stood on.
    pub is_walkable: bool,
    /// The position in the layout of the room across each edge. Edge N starts at corner N.
    pub transitions: [Option<u32>; 3],
}

impl Bwm {
    /// Reads a file's bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let source = Source::new(bytes);
        let header = source.header(136, &["BWM V1.0"])?;
        let table = |what, count, at, size| {
            source.table(what, header.size_at(at), header.size_at(count), size)
        };
        let vertices = Vec::from_iter(
            table("vertices", 72, 76, 12)?
                .chunks_exact(12)
                .map(|vertex| vertex.vec3_at(0)),
        );
        if let Some(wild) = vertices
            .iter()
            .position(|vertex| !vertex.abs().cmplt(Vec3::splat(1e8)).all())
        {
            return Err(Fault::new(format!("vertex {wild} is not a position")));
        }
        let records = table("faces", 80, 84, 12)?
            .chunks_exact(12)
            .zip(table("materials", 80, 88, 4)?.chunks_exact(4));
        let mut faces =
            Vec::from_iter(
                records
                    .enumerate()
                    .map(|(index, (face, material))| BwmFace {
                        corners: [0, 4, 8].map(|at| face.u32_at(at)),
                        material: material.u32_at(0),
                        is_walkable: index < header.size_at(112),
                        transitions: [None; 3],
                    }),
            );
        if let Some(face) = faces.iter().position(|face| {
            face.corners
                .iter()
                .any(|&corner| corner as usize >= vertices.len())
        }) {
            return Err(Fault::new(format!(
                "face {face} has a corner that is not one of the {} vertices",
                vertices.len()
            )));
        }
        for edge in table("boundary edges", 120, 124, 8)?.chunks_exact(8) {
            if let Some(face) = faces.get_mut(edge.size_at(0) / 3) {
                face.transitions[edge.size_at(0) % 3] =
                    Some(edge.u32_at(4)).filter(|&room| room as i32 >= 0);
            }
        }
        Ok(Self {
            is_room: header.u32_at(8) == 1,
            use_points: [12, 24, 36, 48].map(|at| header.vec3_at(at)),
            position: header.vec3_at(60),
            vertices,
            faces,
        })
    }

    /// Where a face's corners are.
    pub fn triangle(&self, face: &BwmFace) -> [Vec3; 3] {
        face.corners.map(|corner| self.vertices[corner as usize])
    }

    /// The vertices that an edge runs from and to. Edge N of face F is number 3F + N.
    pub fn edge(&self, edge: usize) -> [u32; 2] {
        let corners = self.faces[edge / 3].corners;
        [corners[edge % 3], corners[(edge + 1) % 3]]
    }

    /// Where an edge starts and ends. Edge N of face F is number 3F + N.
    pub fn ends(&self, edge: usize) -> [Vec3; 2] {
        self.edge(edge).map(|vertex| self.vertices[vertex as usize])
    }

    /// Each edge that has a transition, and the room that it leads to.
    pub fn links(&self) -> impl Iterator<Item = (usize, u32)> {
        let transitions = self.faces.iter().flat_map(|face| face.transitions);
        transitions
            .enumerate()
            .filter_map(|(edge, room)| Some((edge, room?)))
    }

    /// For each edge, the edge of another walkable face that has the same vertices the other way round.
    pub fn adjacency(&self) -> Vec<Option<usize>> {
        let mut twins = vec![None; 3 * self.faces.len()];
        let mut waiting = rustc_hash::FxHashMap::<[u32; 2], usize>::default();
        for edge in (0..twins.len()).filter(|edge| self.faces[edge / 3].is_walkable) {
            let [from, to] = self.edge(edge);
            match waiting.remove(&[to, from]) {
                Some(twin) => (twins[edge], twins[twin]) = (Some(twin), Some(edge)),
                None => _ = waiting.entry([from, to]).or_insert(edge),
            }
        }
        twins
    }
}

impl BwmFace {
    /// The same face, seen from behind. Each transition stays with its edge.
    pub fn reversed(self) -> Self {
        let ([a, b, c], [first, second, third]) = (self.corners, self.transitions);
        Self {
            corners: [c, b, a],
            transitions: [second, first, third],
            ..self
        }
    }
}
