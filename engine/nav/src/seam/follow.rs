//! Keeping two meshes joined while the vertices of one of them move.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Face, Walkmesh};

use super::{JOIN, find};
use crate::{
    Element, Selection, Side, Topology,
    edit::draft::Draft,
    triangle::{fraction_along, nearest_on_segment},
};

/// Some vertices of a mesh moving, which the meshes that are joined to it should follow.
pub struct VertexMove<'a> {
    /// The mesh before the move.
    pub mesh: &'a Walkmesh,
    /// Where the mesh stands.
    pub world_from_mesh: Affine3A,
    /// How far each of the vertices moves, in the world.
    pub offsets: BTreeMap<u32, Vec3>,
}

/// The faces of both meshes that are near the move, as one mesh in world space.
#[derive(Default)]
struct Patch {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    /// The number that each vertex has in its own mesh.
    originals: Vec<u32>,
}

/// What the following mesh must do, in world space.
#[derive(Default)]
struct Response {
    offsets: BTreeMap<u32, Vec3>,
    /// For each edge to split, by the moving mesh's vertices that cut it: how far along the edge
    /// each is, and where it goes.
    cuts: BTreeMap<[u32; 2], BTreeMap<u32, (f32, Vec3)>>,
}

impl VertexMove<'_> {
    /// What another mesh must become to stay joined, or `None` if the move leaves their seams alone.
    ///
    /// Its vertices on a seam go where that seam goes. Where the seam comes to bend in the middle
    /// of one of its edges, that edge is split.
    pub fn followed_by(&self, other: &Walkmesh, world_from_other: Affine3A) -> Option<Walkmesh> {
        let own_bounds = self.mesh.bounds().transformed(self.world_from_mesh);
        if !touch(own_bounds, other.bounds().transformed(world_from_other)) {
            return None;
        }
        let mut patch = Patch::default();
        let moves = |face: &&Face| face.corners.iter().any(|at| self.offsets.contains_key(at));
        patch.add(
            self.mesh,
            self.world_from_mesh,
            self.mesh.faces().filter(moves),
        );
        let own_faces = patch.faces.len() as u32;
        let region = Aabb::from_points(patch.vertices.iter().copied());
        let region = region.transformed(world_from_other.inverse());
        let is_near = |face: &&Face| touch(region, Aabb::from_points(other.triangle(face)));
        patch.add(other, world_from_other, other.faces().filter(is_near));

        let both = Walkmesh::new(&patch.vertices, &patch.faces).ok()?;
        let open = Vec::from_iter(Topology::new(&both).open_sides());
        let is_own = |side: Side| side.face() < own_faces;
        let mut response = Response::default();
        for mut seam in find(&both, &open, JOIN, &|a, b| is_own(a) != is_own(b)) {
            seam.sides.sort();
            let [ours, theirs] = seam.sides.map(|side| {
                let ends = side.ends(&both).map(|end| patch.originals[end as usize]);
                (ends, side.points(&both))
            });
            self.follow_edge(ours, theirs, &mut response);
        }
        response.apply(other, world_from_other.inverse())
    }

    /// Takes two edges that lie along each other, each as its vertices and their places.
    fn follow_edge(
        &self,
        (our_ends, ours): ([u32; 2], [Vec3; 2]),
        (their_ends, theirs): ([u32; 2], [Vec3; 2]),
        response: &mut Response,
    ) {
        let offsets = our_ends.map(|end| self.offsets.get(&end).copied().unwrap_or_default());
        if offsets == [Vec3::ZERO; 2] {
            return;
        }
        for end in 0..2 {
            let offset = place_on(ours, theirs[end]).map(|at| offsets[0].lerp(offsets[1], at));
            if let Some(offset) = offset.filter(|&offset| offset != Vec3::ZERO) {
                response.offsets.insert(their_ends[end], offset);
            }
            if let Some(at) = place_on(theirs, ours[end]).filter(|&at| 0.0 < at && at < 1.0) {
                let cuts = response.cuts.entry(their_ends).or_default();
                cuts.insert(our_ends[end], (at, ours[end] + offsets[end]));
            }
        }
    }
}

impl Response {
    fn apply(self, mesh: &Walkmesh, mesh_from_world: Affine3A) -> Option<Walkmesh> {
        let is_moved = !self.offsets.is_empty();
        let places = self.offsets.into_iter().map(|(vertex, offset)| {
            (
                vertex,
                mesh.vertex(vertex) + mesh_from_world.transform_vector3(offset),
            )
        });
        let moved = mesh.with_vertices(places).ok()?;
        if self.cuts.is_empty() {
            return is_moved.then_some(moved);
        }
        let mut draft = Draft::new(&moved);
        for ([mut from, to], cuts) in self.cuts {
            let mut cuts = Vec::from_iter(cuts.into_values());
            cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, point) in cuts {
                let middle = draft.add_vertex(mesh_from_world.transform_point3(point));
                draft.split_edge([from, to], middle);
                from = middle;
            }
        }
        Some(draft.finish(Selection::none(Element::Face)).ok()?.0)
    }
}

impl Patch {
    fn add<'a>(
        &mut self,
        mesh: &Walkmesh,
        world_from_mesh: Affine3A,
        faces: impl Iterator<Item = &'a Face>,
    ) {
        let mut numbers = BTreeMap::new();
        for face in faces {
            let mut corners = face.corners.map(|corner| {
                *numbers.entry(corner).or_insert_with(|| {
                    let at = world_from_mesh.transform_point3(mesh.vertex(corner));
                    self.vertices.push(at);
                    self.originals.push(corner);
                    self.vertices.len() as u32 - 1
                })
            });
            // The two sides of a seam run opposite ways only if both meshes face up.
            if world_from_mesh.matrix3.determinant() < 0.0 {
                corners.reverse();
            }
            self.faces.push(Face { corners, ..*face });
        }
    }
}

/// How far along a segment a point is, from 0 to 1, if it is on it. Near an end is at that end.
fn place_on(segment @ [from, to]: [Vec3; 2], point: Vec3) -> Option<f32> {
    match [from, to, nearest_on_segment(segment, point)].map(|at| at.distance(point) <= JOIN) {
        [true, ..] => Some(0.0),
        [_, true, _] => Some(1.0),
        [.., is_on] => is_on.then(|| fraction_along(segment, point)),
    }
}

fn touch(a: Aabb, b: Aabb) -> bool {
    let a = a.expanded(Vec3::splat(JOIN));
    a.min.cmple(b.max).all() && a.max.cmpge(b.min).all()
}
