//! Which faces of one mesh meet, going by the indices of their vertices.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::{Face, NodeId, Surfaces, Walkmesh};
use smallvec::SmallVec;

use crate::sets::Sets;

/// The adjacency of a mesh, or of its walkable faces. Moving vertices does not change it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topology {
    included: Vec<bool>,
    across: Vec<Option<Side>>,
    /// By vertex.
    leaving: Vec<Leaving>,
}

/// The sides that start at a vertex, each after the vertex that it ends at. They are sorted.
type Leaving = SmallVec<[(u32, Side); 6]>;

/// An edge of one face, numbered `3 * face + N`. It runs from corner N to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Side(pub u32);

/// Two vertices, in no order. Each face along an edge has a [`Side`] there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge(u64);

impl Topology {
    /// Of every face, as editing sees a mesh.
    pub fn new(mesh: &Walkmesh) -> Self {
        Self::of_faces(mesh, &|_| true)
    }

    /// Of the walkable faces alone, as a game sees a mesh. Its open sides are the perimeter.
    pub fn walkable(mesh: &Walkmesh, surfaces: &Surfaces) -> Self {
        Self::of_faces(mesh, &|face| surfaces.is_walkable(face.material))
    }

    pub(crate) fn of_faces(mesh: &Walkmesh, include: &dyn Fn(&Face) -> bool) -> Self {
        let mut topology = Self {
            included: mesh.faces().map(include).collect(),
            across: vec![None; 3 * mesh.face_count() as usize],
            leaving: vec![SmallVec::new(); mesh.vertex_count() as usize],
        };
        for side in Vec::from_iter(topology.faces())
            .into_iter()
            .flat_map(Side::of_face)
        {
            let [from, to] = side.ends(mesh);
            topology.leaving[from as usize].push((to, side));
        }
        topology
            .leaving
            .iter_mut()
            .for_each(|list| list.sort_unstable());
        Vec::from_iter(topology.edges())
            .into_iter()
            .for_each(|edge| topology.pair(edge));
        topology
    }

    /// Follows its mesh to another version, at a cost in proportion to the change. `rejoined` holds,
    /// in order, the faces that are new, have gone or have other corners.
    pub(crate) fn update(&mut self, old: &Walkmesh, mesh: &Walkmesh, rejoined: &[u32]) {
        let sides_in = |mesh: &Walkmesh| {
            let faces = rejoined.iter().filter(|&&face| face < mesh.face_count());
            Vec::from_iter(
                faces
                    .flat_map(|&face| Side::of_face(face))
                    .map(|side| (side.ends(mesh), side)),
            )
        };
        let (gone, come) = (sides_in(old), sides_in(mesh));
        let touched = || gone.iter().chain(&come).map(|&(ends, _)| ends);
        let starts = BTreeSet::from_iter(touched().map(|[from, _]| from as usize));
        self.leaving.resize(
            old.vertex_count().max(mesh.vertex_count()) as usize,
            Leaving::new(),
        );
        for &from in &starts {
            self.leaving[from].retain(|(_, side)| rejoined.binary_search(&side.face()).is_err());
        }
        for &([from, to], side) in &come {
            self.leaving[from as usize].push((to, side));
        }
        starts
            .iter()
            .for_each(|&from| self.leaving[from].sort_unstable());
        self.leaving.truncate(mesh.vertex_count() as usize);
        self.included.resize(mesh.face_count() as usize, true);
        self.across.resize(3 * mesh.face_count() as usize, None);
        for edge in BTreeSet::from_iter(touched().map(|[a, b]| Edge::new(a, b))) {
            self.pair(edge);
        }
    }

    /// Finds what is across each side along an edge.
    fn pair(&mut self, edge: Edge) {
        let [low, high] = edge.ends();
        let (going, coming) = (
            running(&self.leaving, low, high),
            running(&self.leaving, high, low),
        );
        for (one_way, other_way) in [(going, coming), (coming, going)] {
            for (index, &(_, side)) in one_way.iter().enumerate() {
                let other = other_way.get(index).map(|&(_, other)| other);
                self.across[side.0 as usize] = other.filter(|other| other.face() != side.face());
            }
        }
    }

    /// The side of another face that has the same vertices in reverse. It is symmetric: where more
    /// than two faces share an edge, they are paired in order.
    pub fn across(&self, side: Side) -> Option<Side> {
        *self.across.get(side.0 as usize)?
    }

    /// The face across each of a face's sides.
    pub fn neighbours(&self, face: u32) -> [Option<u32>; 3] {
        Side::of_face(face).map(|side| self.across(side).map(Side::face))
    }

    /// The faces that have a vertex as a corner.
    pub fn faces_round(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.leaving
            .get(vertex as usize)
            .into_iter()
            .flatten()
            .map(|(_, side)| side.face())
    }

    /// Each edge once.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        (0..).zip(&self.leaving).flat_map(move |(from, list)| {
            let ends = list.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0);
            let is_first =
                move |&to: &u32| from <= to || running(&self.leaving, to, from).is_empty();
            ends.filter(is_first).map(move |to| Edge::new(from, to))
        })
    }

    /// None if the mesh has no such edge, one at its rim, and two inside it.
    pub fn sides_along(&self, edge: Edge) -> impl Iterator<Item = Side> {
        let [low, high] = edge.ends();
        let coming = running(&self.leaving, high, low)
            .iter()
            .filter(move |_| low != high);
        running(&self.leaving, low, high)
            .iter()
            .chain(coming)
            .map(|&(_, side)| side)
    }

    /// The sides with nothing across them, in order.
    pub fn open_sides(&self) -> impl Iterator<Item = Side> {
        self.faces()
            .flat_map(Side::of_face)
            .filter(|&side| self.across(side).is_none())
    }

    /// The open sides in closed loops, each ending where the next begins. From above, an outline
    /// runs anticlockwise and a hole clockwise.
    pub fn boundary_loops(&self) -> Vec<Vec<Side>> {
        let (mut loops, mut seen) = (Vec::new(), vec![false; self.across.len()]);
        for mut side in self.open_sides() {
            let mut sides = Vec::new();
            while !std::mem::replace(&mut seen[side.0 as usize], true) {
                sides.push(side);
                side = side.next();
                while let Some(other) = self.across(side) {
                    side = other.next();
                }
            }
            loops.extend((!sides.is_empty()).then_some(sides));
        }
        loops
    }

    /// The faces, grouped by whether they are joined through edges.
    pub fn islands(&self) -> Vec<Vec<u32>> {
        let mut sets = Sets::new(self.included.len());
        for face in self.faces() {
            self.neighbours(face)
                .into_iter()
                .flatten()
                .for_each(|other| sets.join(face, other));
        }
        sets.groups(self.faces())
    }

    /// Some faces, and all that can be reached from them by steps that `may_cross` allows.
    pub fn spread(
        &self,
        seeds: impl IntoIterator<Item = u32>,
        may_cross: impl Fn(u32, u32) -> bool,
    ) -> BTreeSet<u32> {
        let mut pending = Vec::from_iter(
            seeds
                .into_iter()
                .filter(|&face| (face as usize) < self.included.len()),
        );
        let mut found = BTreeSet::from_iter(pending.iter().copied());
        while let Some(face) = pending.pop() {
            let beyond = self.neighbours(face).into_iter().flatten();
            pending.extend(beyond.filter(|&other| may_cross(face, other) && found.insert(other)));
        }
        found
    }

    fn faces(&self) -> impl Iterator<Item = u32> {
        (0..self.included.len() as u32).filter(|&face| self.included[face as usize])
    }
}

/// The sides that run from one vertex to another.
fn running(leaving: &[Leaving], from: u32, to: u32) -> &[(u32, Side)] {
    let list = leaving.get(from as usize).map_or(&[][..], |list| list);
    &list[list.partition_point(|&(end, _)| end < to)..list.partition_point(|&(end, _)| end <= to)]
}

impl Side {
    /// The three sides of a face, in order.
    pub fn of_face(face: u32) -> [Self; 3] {
        [0, 1, 2].map(|index| Self(face.saturating_mul(3).saturating_add(index)))
    }

    /// The face that it belongs to.
    pub fn face(self) -> u32 {
        self.0 / 3
    }

    /// Which of its face's sides it is.
    pub fn index(self) -> usize {
        self.0 as usize % 3
    }

    /// The side of the same face that starts where this ends.
    pub fn next(self) -> Self {
        Self(self.0 / 3 * 3 + (self.0 + 1) % 3)
    }

    /// The side of the same face that ends where this starts.
    pub fn previous(self) -> Self {
        Self(self.0 / 3 * 3 + (self.0 + 2) % 3)
    }

    /// The vertices that it runs from and to.
    pub fn ends(self, mesh: &Walkmesh) -> [u32; 2] {
        let corners = mesh.face(self.face()).corners;
        [corners[self.index()], corners[self.next().index()]]
    }

    /// Where it starts and ends.
    pub fn points(self, mesh: &Walkmesh) -> [Vec3; 2] {
        self.ends(mesh).map(|end| mesh.vertex(end))
    }

    /// The edge that it lies along.
    pub fn edge(self, mesh: &Walkmesh) -> Edge {
        let [from, to] = self.ends(mesh);
        Edge::new(from, to)
    }

    /// The room that it leads to.
    pub fn transition(self, mesh: &Walkmesh) -> Option<NodeId> {
        mesh.face(self.face()).transitions[self.index()]
    }
}

impl Edge {
    /// The edge between two vertices, given in either order.
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    /// The three edges of a face, in the order of its sides.
    pub fn of_face(face: &Face) -> [Self; 3] {
        let [a, b, c] = face.corners;
        [Self::new(a, b), Self::new(b, c), Self::new(c, a)]
    }

    /// The lower index first.
    pub fn ends(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }

    /// Where its ends are.
    pub fn points(self, mesh: &Walkmesh) -> [Vec3; 2] {
        self.ends().map(|end| mesh.vertex(end))
    }
}
