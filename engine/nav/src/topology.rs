//! Which faces of one mesh meet, going by the indices of their vertices.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::{Face, NodeId, Surfaces, Walkmesh};

use crate::sets::Sets;

/// The adjacency of a mesh, or of its walkable faces. Moving vertices does not change it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topology {
    included: Vec<bool>,
    across: Vec<Option<Side>>,
    /// The sides that start at vertex N are `leaving[starts[N]..starts[N + 1]]`.
    starts: Vec<u32>,
    leaving: Vec<Side>,
    /// Sorted, so that the sides along one edge are together.
    by_edge: Vec<(Edge, Side)>,
}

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
        let included = Vec::from_iter(mesh.faces().map(include));
        let mut starts = vec![0; mesh.vertex_count() as usize + 1];
        let mut by_edge = Vec::with_capacity(3 * included.len());
        for face in (0..mesh.face_count()).filter(|&face| included[face as usize]) {
            for side in Side::of_face(face) {
                let [from, to] = side.ends(mesh);
                starts[from as usize + 1] += 1;
                by_edge.push((Edge::new(from, to), side));
            }
        }
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let (mut leaving, mut free) = (vec![Side(0); by_edge.len()], starts.clone());
        for &(_, side) in &by_edge {
            let place = &mut free[side.ends(mesh)[0] as usize];
            leaving[*place as usize] = side;
            *place += 1;
        }
        let by_edge = sorted(by_edge, mesh.vertex_count());
        let mut across = vec![None; 3 * included.len()];
        for run in by_edge
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|run| run.len() > 1)
        {
            let going = |start: u32| {
                let sides = run.iter().map(|&(_, side)| side);
                sides.filter(move |side| side.ends(mesh)[0] == start)
            };
            let [low, high] = run[0].0.ends();
            for (a, b) in going(low)
                .zip(going(high))
                .filter(|(a, b)| a.face() != b.face())
            {
                (across[a.0 as usize], across[b.0 as usize]) = (Some(b), Some(a));
            }
        }
        Self {
            included,
            across,
            starts,
            leaving,
            by_edge,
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

    /// The faces that have a vertex as a corner, in order of index.
    pub fn faces_round(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let run = self.starts.get(vertex as usize..vertex as usize + 2);
        let run = run.map_or(0..0, |run| run[0] as usize..run[1] as usize);
        self.leaving[run].iter().map(|side| side.face())
    }

    /// Each edge once, in order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.by_edge.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0)
    }

    /// None if the mesh has no such edge, one at its rim, and two inside it.
    pub fn sides_along(&self, edge: Edge) -> impl Iterator<Item = Side> {
        let first = self.by_edge.partition_point(|&(other, _)| other < edge);
        (self.by_edge[first..].iter())
            .map_while(move |&(other, side)| (other == edge).then_some(side))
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

    /// Each edge, with the sides along it.
    pub(crate) fn runs(&self) -> impl Iterator<Item = &[(Edge, Side)]> {
        self.by_edge.chunk_by(|a, b| a.0 == b.0)
    }

    fn faces(&self) -> impl Iterator<Item = u32> {
        (0..self.included.len() as u32).filter(|&face| self.included[face as usize])
    }
}

/// Deals sides out by the lower ends of their edges, which leaves only a few at each to be sorted.
fn sorted(sides: Vec<(Edge, Side)>, vertex_count: u32) -> Vec<(Edge, Side)> {
    let mut free = vec![0; vertex_count as usize + 1];
    for (edge, _) in &sides {
        free[edge.ends()[0] as usize + 1] += 1;
    }
    for vertex in 1..free.len() {
        free[vertex] += free[vertex - 1];
    }
    let mut dealt = sides.clone();
    for side in sides {
        let place = &mut free[side.0.ends()[0] as usize];
        dealt[*place] = side;
        *place += 1;
    }
    dealt
        .chunk_by_mut(|a, b| a.0.ends()[0] == b.0.ends()[0])
        .for_each(<[_]>::sort_unstable);
    dealt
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
