//! Some of the vertices, edges or faces of one mesh.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_geom::{Element, Elements};
use maquette_scene::Walkmesh;

use crate::{Edge, Topology, area};

/// Elements of a walkmesh, by index.
pub type Selection = Elements<Edge>;

/// What a [`Selection`] means in a mesh. These pass over any element that the mesh lacks, as it may after an undo.
pub trait InMesh: Sized {
    /// Every element of one kind that some face uses.
    fn all(mesh: &Walkmesh, element: Element) -> Self;

    /// Some faces, or all their edges, or all their vertices.
    fn of_faces(mesh: &Walkmesh, element: Element, faces: impl IntoIterator<Item = u32>) -> Self;

    /// The vertices that a drag of the selection moves.
    fn vertices(&self, mesh: &Walkmesh) -> BTreeSet<u32>;

    /// The edges of the selected faces, or those with both ends selected.
    fn edges(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<Edge>;

    /// The faces that are selected whole.
    fn faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32>;

    /// The faces that have any selected element.
    fn touched_faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32>;

    /// The selection on changing to another kind of element, or to the same one after an undo.
    fn converted(&self, mesh: &Walkmesh, topology: &Topology, element: Element) -> Self;

    /// The whole of every island that it touches.
    fn linked(&self, mesh: &Walkmesh, topology: &Topology) -> Self;

    /// Every face of the materials that it has, joined to it or not.
    fn same_material(&self, mesh: &Walkmesh, topology: &Topology) -> Self;

    /// The mean of its vertices.
    fn centre(&self, mesh: &Walkmesh) -> Option<Vec3>;

    /// Of the faces that are selected whole, in the mesh's own units.
    fn area(&self, mesh: &Walkmesh, topology: &Topology) -> f32;
}

impl InMesh for Selection {
    fn all(mesh: &Walkmesh, element: Element) -> Self {
        Self::of_faces(mesh, element, 0..mesh.face_count())
    }

    fn of_faces(mesh: &Walkmesh, element: Element, faces: impl IntoIterator<Item = u32>) -> Self {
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

    fn vertices(&self, mesh: &Walkmesh) -> BTreeSet<u32> {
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

    fn edges(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<Edge> {
        let faces = self.touched_faces(mesh, topology).into_iter();
        let edges = faces.flat_map(|face| Edge::of_face(mesh.face(face)));
        edges.filter(|&edge| covers(self, edge)).collect()
    }

    fn faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32> {
        let mut faces = self.touched_faces(mesh, topology);
        faces.retain(|&face| {
            Edge::of_face(mesh.face(face))
                .iter()
                .all(|&edge| covers(self, edge))
        });
        faces
    }

    fn touched_faces(&self, mesh: &Walkmesh, topology: &Topology) -> BTreeSet<u32> {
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

    fn converted(&self, mesh: &Walkmesh, topology: &Topology, element: Element) -> Self {
        match element {
            Element::Vertex => Self::Vertices(self.vertices(mesh)),
            Element::Edge => Self::Edges(self.edges(mesh, topology)),
            Element::Face => Self::Faces(self.faces(mesh, topology)),
        }
    }

    fn linked(&self, mesh: &Walkmesh, topology: &Topology) -> Self {
        let faces = topology.spread(self.touched_faces(mesh, topology), |_, _| true);
        Self::of_faces(mesh, self.element(), faces)
    }

    fn same_material(&self, mesh: &Walkmesh, topology: &Topology) -> Self {
        let mut faces = self.faces(mesh, topology);
        if faces.is_empty() {
            faces = self.touched_faces(mesh, topology);
        }
        let materials = BTreeSet::from_iter(faces.iter().map(|&face| mesh.face(face).material));
        let alike =
            (0..mesh.face_count()).filter(|&face| materials.contains(&mesh.face(face).material));
        Self::of_faces(mesh, self.element(), alike)
    }

    fn centre(&self, mesh: &Walkmesh) -> Option<Vec3> {
        let vertices = self.vertices(mesh);
        let sum: glam::DVec3 = vertices.iter().map(|&at| mesh.vertex(at).as_dvec3()).sum();
        (!vertices.is_empty()).then(|| (sum / vertices.len() as f64).as_vec3())
    }

    fn area(&self, mesh: &Walkmesh, topology: &Topology) -> f32 {
        let faces = self.faces(mesh, topology).into_iter();
        faces.fold(0.0, |sum, face| {
            sum + f64::from(area(mesh.triangle(mesh.face(face))))
        }) as f32
    }
}

/// Whether an edge of a face that a selection touches is selected.
fn covers(selection: &Selection, edge: Edge) -> bool {
    match selection {
        Selection::Vertices(set) => edge.ends().iter().all(|end| set.contains(end)),
        Selection::Edges(set) => set.contains(&edge),
        Selection::Faces(_) => true,
    }
}
