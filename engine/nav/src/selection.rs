//! Some of the vertices, edges or faces of one mesh.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::Walkmesh;
use serde::{Deserialize, Serialize};

use crate::{Edge, Topology, area};

/// Elements by index. Its methods pass over any that the mesh lacks, as it may after an undo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Some vertices.
    Vertices(BTreeSet<u32>),
    /// Some edges.
    Edges(BTreeSet<Edge>),
    /// Some faces.
    Faces(BTreeSet<u32>),
}

/// What a selection is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Element {
    /// Points.
    Vertex,
    /// Lines between two vertices.
    Edge,
    /// Triangles.
    Face,
}

impl Selection {
    /// An empty selection of one kind.
    pub fn none(element: Element) -> Self {
        match element {
            Element::Vertex => Self::Vertices(BTreeSet::new()),
            Element::Edge => Self::Edges(BTreeSet::new()),
            Element::Face => Self::Faces(BTreeSet::new()),
        }
    }

    /// Every element of one kind that some face uses.
    pub fn all(mesh: &Walkmesh, element: Element) -> Self {
        Self::of_faces(mesh, element, 0..mesh.face_count())
    }

    /// Some faces, or all their edges, or all their vertices.
    pub fn of_faces(
        mesh: &Walkmesh,
        element: Element,
        faces: impl IntoIterator<Item = u32>,
    ) -> Self {
        let faces = faces.into_iter().filter(|&face| face < mesh.face_count());
        match element {
            Element::Vertex => {
                Self::Vertices(faces.flat_map(|face| mesh.face(face).corners).collect())
            }
            Element::Edge => Self::Edges(
                faces
                    .flat_map(|face| Edge::of_face(mesh.face(face)))
                    .collect(),
            ),
            Element::Face => Self::Faces(faces.collect()),
        }
    }

    /// What it is made of.
    pub fn element(&self) -> Element {
        match self {
            Self::Vertices(_) => Element::Vertex,
            Self::Edges(_) => Element::Edge,
            Self::Faces(_) => Element::Face,
        }
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        match self {
            Self::Vertices(set) | Self::Faces(set) => set.len(),
            Self::Edges(set) => set.len(),
        }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds all of another selection of the same kind of element.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.is_superset(b)
            }
            (Self::Edges(a), Self::Edges(b)) => a.is_superset(b),
            _ => false,
        }
    }

    /// A selection of another kind of element replaces this one.
    pub fn add(&mut self, other: &Self) {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.extend(b)
            }
            (Self::Edges(a), Self::Edges(b)) => a.extend(b),
            (this, _) => *this = other.clone(),
        }
    }

    /// A selection of another kind of element takes nothing away.
    pub fn remove(&mut self, other: &Self) {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.retain(|index| !b.contains(index))
            }
            (Self::Edges(a), Self::Edges(b)) => a.retain(|edge| !b.contains(edge)),
            _ => {}
        }
    }

    /// The vertices that a drag of the selection moves.
    pub fn vertices(&self, mesh: &Walkmesh) -> BTreeSet<u32> {
        let exists = |vertex: &u32| *vertex < mesh.vertex_count();
        match self {
            Self::Vertices(set) => set.iter().copied().filter(exists).collect(),
            Self::Edges(set) => set
                .iter()
                .flat_map(|edge| edge.ends())
                .filter(exists)
                .collect(),
            Self::Faces(set) => set
                .range(..mesh.face_count())
                .flat_map(|&face| mesh.face(face).corners)
                .collect(),
        }
    }

    /// The edges of the selected faces, or those with both ends selected.
    pub fn edges(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<Edge> {
        let faces = self.touched_faces(mesh, topology).into_iter();
        let edges = faces.flat_map(|face| Edge::of_face(mesh.face(face)));
        edges.filter(|&edge| self.covers(edge)).collect()
    }

    /// The faces that are selected whole.
    pub fn faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32> {
        let mut faces = self.touched_faces(mesh, topology);
        faces.retain(|&face| {
            Edge::of_face(mesh.face(face))
                .iter()
                .all(|&edge| self.covers(edge))
        });
        faces
    }

    /// The faces that have any selected element.
    pub fn touched_faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32> {
        match self {
            Self::Vertices(set) => set
                .iter()
                .flat_map(|&vertex| topology.faces_round(vertex))
                .collect(),
            Self::Edges(set) => {
                let sides = set.iter().flat_map(|&edge| topology.sides_along(edge));
                sides.map(|side| side.face()).collect()
            }
            Self::Faces(set) => set.range(..mesh.face_count()).copied().collect(),
        }
    }

    /// The selection on changing to another kind of element, or to the same one after an undo.
    pub fn converted(&self, mesh: &Walkmesh, topology: &Topology, element: Element) -> Self {
        match element {
            Element::Vertex => Self::Vertices(self.vertices(mesh)),
            Element::Edge => Self::Edges(self.edges(mesh, topology)),
            Element::Face => Self::Faces(self.faces(mesh, topology)),
        }
    }

    /// The whole of every island that it touches.
    pub fn linked(&self, mesh: &Walkmesh, topology: &Topology) -> Self {
        let faces = topology.spread(self.touched_faces(mesh, topology), |_, _| true);
        Self::of_faces(mesh, self.element(), faces)
    }

    /// Every face of the materials that it has, joined to it or not.
    pub fn same_material(&self, mesh: &Walkmesh, topology: &Topology) -> Self {
        let mut faces = self.faces(mesh, topology);
        if faces.is_empty() {
            faces = self.touched_faces(mesh, topology);
        }
        let materials = BTreeSet::from_iter(faces.iter().map(|&face| mesh.face(face).material));
        let alike =
            (0..mesh.face_count()).filter(|&face| materials.contains(&mesh.face(face).material));
        Self::of_faces(mesh, self.element(), alike)
    }

    /// The mean of its vertices.
    pub fn centre(&self, mesh: &Walkmesh) -> Option<Vec3> {
        let vertices = self.vertices(mesh);
        let sum: glam::DVec3 = vertices.iter().map(|&at| mesh.vertex(at).as_dvec3()).sum();
        (!vertices.is_empty()).then(|| (sum / vertices.len() as f64).as_vec3())
    }

    /// Of the faces that are selected whole, in the mesh's own units.
    pub fn area(&self, mesh: &Walkmesh, topology: &Topology) -> f32 {
        let faces = self.faces(mesh, topology).into_iter();
        faces.fold(0.0, |sum, face| {
            sum + f64::from(area(mesh.triangle(mesh.face(face))))
        }) as f32
    }

    /// Whether an edge of a face that it touches is selected.
    fn covers(&self, edge: Edge) -> bool {
        match self {
            Self::Vertices(set) => edge.ends().iter().all(|end| set.contains(end)),
            Self::Edges(set) => set.contains(&edge),
            Self::Faces(_) => true,
        }
    }
}
