//! Finding the faces of one mesh by place, while it is being edited.

use maquette_geom::{Aabb, Bvh, Frustum, Ray};
use maquette_scene::Walkmesh;

use crate::{Edge, Element, InMesh, Selection, Topology};

/// A mesh with its topology and a tree of its faces. Everything is in the mesh's own space.
#[derive(Clone, Debug, Default)]
pub struct MeshIndex {
    mesh: Walkmesh,
    topology: Topology,
    bvh: Bvh,
}

impl MeshIndex {
    /// Indexes a whole mesh.
    pub fn new(mesh: &Walkmesh) -> Self {
        let mut index = Self::default();
        index.update(mesh);
        index
    }

    /// Follows another version of the mesh, and returns its faces that are new, moved or changed,
    /// or have lost a neighbour.
    /// It costs what the change touched.
    pub fn update(&mut self, mesh: &Walkmesh) -> Vec<u32> {
        let old = std::mem::replace(&mut self.mesh, mesh.clone());
        let mut changed = Vec::from_iter(
            (mesh.changed_faces(&old).flatten())
                .filter(|&face| face >= old.face_count() || old.face(face) != mesh.face(face)),
        );
        let is_rejoined = |&face: &u32| {
            face >= old.face_count() || old.face(face).corners != mesh.face(face).corners
        };
        let gone = mesh.face_count()..old.face_count();
        let rejoined = Vec::from_iter(
            changed
                .iter()
                .copied()
                .filter(is_rejoined)
                .chain(gone.clone()),
        );
        let bereft = rejoined
            .iter()
            .flat_map(|&face| self.topology.neighbours(face))
            .flatten();
        changed.extend(bereft.filter(|&face| face < mesh.face_count()));
        if rejoined.len() > mesh.face_count() as usize / 4 {
            self.topology = Topology::new(mesh);
        } else {
            self.topology.update(&old, mesh, &rejoined);
        }
        for vertex in mesh.changed_vertices(&old).flatten() {
            if vertex < old.vertex_count() && old.vertex(vertex) != mesh.vertex(vertex) {
                changed.extend(self.topology.faces_round(vertex));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        let bounds = |mesh: &Walkmesh, face: u32| Aabb::from_points(mesh.triangle(mesh.face(face)));
        let moved = (changed.iter().map(|&face| (face, bounds(mesh, face))))
            .filter(|&(face, new)| face >= old.face_count() || bounds(&old, face) != new);
        let gone = gone.map(|face| (face, Aabb::EMPTY));
        self.bvh.update(&Vec::from_iter(moved.chain(gone)));
        changed
    }

    /// The mesh as it was last given.
    pub fn mesh(&self) -> &Walkmesh {
        &self.mesh
    }

    /// Which of that mesh's faces meet.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The first face along a ray, from either side, and the distance to it.
    pub fn pick(&self, ray: Ray) -> Option<(u32, f32)> {
        let mesh = &self.mesh;
        self.bvh
            .nearest(ray, |face| ray.hit_triangle(mesh.triangle(mesh.face(face))))
    }

    /// The faces whose box, and every box around it, passes a test. They are in order.
    pub fn faces_where(&self, test: impl FnMut(Aabb) -> bool) -> Vec<u32> {
        let mut faces = Vec::new();
        self.bvh.query(test, |face| faces.push(face));
        faces.sort_unstable();
        faces
    }

    /// The elements that reach into a frustum, hidden behind others or not.
    pub fn touching(&self, frustum: &Frustum, element: Element) -> Selection {
        let mesh = &self.mesh;
        let near = self.faces_where(|bounds| frustum.may_touch(bounds));
        let mut found = Selection::of_faces(mesh, element, near);
        match &mut found {
            Selection::Vertices(set) => set.retain(|&at| frustum.touches(&[mesh.vertex(at)])),
            Selection::Edges(set) => set.retain(|edge: &Edge| frustum.touches(&edge.points(mesh))),
            Selection::Faces(set) => {
                set.retain(|&face| frustum.touches(&mesh.triangle(mesh.face(face))))
            }
        }
        found
    }
}
