//! A mesh in the middle of an operation.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::{Face, NodeId, Walkmesh};
use rustc_hash::FxHashMap;

use super::{Edited, Refusal};
use crate::{
    Edge, Selection,
    polygon::{area_vector, triangulate},
};

/// Indices hold still until [`Draft::finish`]. Transitions are kept by their two vertices, so
/// whichever new face comes to have an edge takes its transition with it.
pub(crate) struct Draft<'a> {
    source: &'a Walkmesh,
    pub vertices: Vec<Vec3>,
    faces: Vec<Option<Face>>,
    round: Vec<Vec<u32>>,
    pub transitions: FxHashMap<[u32; 2], NodeId>,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Walkmesh) -> Self {
        let mut draft = Self {
            source,
            vertices: source.vertices().collect(),
            faces: Vec::with_capacity(source.face_count() as usize),
            round: vec![Vec::new(); source.vertex_count() as usize],
            transitions: FxHashMap::default(),
        };
        for face in source.faces() {
            draft.push(*face);
            for (ends, room) in sides(face.corners).into_iter().zip(face.transitions) {
                draft.transitions.extend(room.map(|room| (ends, room)));
            }
        }
        draft
    }

    pub fn at(&self, vertex: u32) -> Vec3 {
        self.vertices[vertex as usize]
    }

    pub fn triangle(&self, corners: [u32; 3]) -> [Vec3; 3] {
        corners.map(|corner| self.at(corner))
    }

    pub fn face(&self, index: u32) -> Option<Face> {
        *self.faces.get(index as usize)?
    }

    /// The index that the next face will have.
    pub fn next_face(&self) -> u32 {
        self.faces.len() as u32
    }

    /// The faces at a vertex, each with its corners turned so that the vertex is the first.
    pub fn round(&self, vertex: u32) -> impl Iterator<Item = (u32, [u32; 3])> {
        self.round[vertex as usize]
            .iter()
            .filter_map(move |&index| {
                let mut corners = self.face(index)?.corners;
                let place = corners.iter().position(|&corner| corner == vertex)?;
                corners.rotate_left(place);
                Some((index, corners))
            })
    }

    /// The faces with a side that runs between two vertices, and the third corner of each.
    pub fn along(&self, from: u32, to: u32) -> impl Iterator<Item = (u32, u32)> {
        // The hub of a large fan would make this slow, so look from the quieter end.
        let from_start = self.round[from as usize].len() <= self.round[to as usize].len();
        self.round(if from_start { from } else { to }).filter_map(
            move |(index, [_, next, last])| {
                if from_start {
                    (next == to).then_some((index, last))
                } else {
                    (last == from).then_some((index, next))
                }
            },
        )
    }

    pub fn has_edge(&self, a: u32, b: u32) -> bool {
        self.along(a, b).chain(self.along(b, a)).next().is_some()
    }

    pub fn material(&self, face: u32) -> u32 {
        self.face(face).map_or(0, |face| face.material)
    }

    pub fn add_vertex(&mut self, at: Vec3) -> u32 {
        self.vertices.push(at);
        self.round.push(Vec::new());
        self.vertices.len() as u32 - 1
    }

    pub fn add(&mut self, corners: [u32; 3], material: u32) -> u32 {
        let transitions = sides(corners).map(|ends| self.transitions.get(&ends).copied());
        self.push(Face {
            corners,
            material,
            transitions,
        })
    }

    /// Fills a ring, as a fan if it is too flat or too twisted to be done well.
    pub fn add_polygon(&mut self, ring: &[u32], material: u32) {
        let up = area_vector(&self.vertices, ring);
        let fan = || {
            (2..ring.len())
                .map(|at| [ring[0], ring[at - 1], ring[at]])
                .collect()
        };
        let triangles = triangulate(&self.vertices, ring, up, &|a, b| self.has_edge(a, b));
        for corners in triangles.unwrap_or_else(fan) {
            self.add(corners, material);
        }
    }

    pub fn remove(&mut self, index: u32) -> Option<Face> {
        let face = self.faces.get_mut(index as usize)?.take()?;
        for corner in face.corners {
            self.round[corner as usize].retain(|&other| other != index);
        }
        Some(face)
    }

    /// Gives a face other corners, and the transitions between those.
    pub fn replace(&mut self, index: u32, corners: [u32; 3]) {
        let Some(old) = self.face(index) else { return };
        for gone in old.corners.into_iter().filter(|at| !corners.contains(at)) {
            self.round[gone as usize].retain(|&other| other != index);
        }
        for come in distinct(corners).filter(|at| !old.corners.contains(at)) {
            self.round[come as usize].push(index);
        }
        let transitions = sides(corners).map(|ends| self.transitions.get(&ends).copied());
        self.faces[index as usize] = Some(Face {
            corners,
            transitions,
            ..old
        });
    }

    /// Has faces that are made from now on find an edge's transition on another edge too.
    pub fn pass_on(&mut self, from: [u32; 2], to: [u32; 2]) {
        if let Some(&room) = self.transitions.get(&from) {
            self.transitions.entry(to).or_insert(room);
        }
    }

    /// Cuts every face along an edge in two, at a vertex.
    pub fn split_edge(&mut self, [a, b]: [u32; 2], middle: u32) {
        for [from, to] in [[a, b], [b, a]] {
            self.pass_on([from, to], [from, middle]);
            self.pass_on([from, to], [middle, to]);
            for (face, apex) in Vec::from_iter(self.along(from, to)) {
                if apex != middle {
                    self.replace(face, [from, middle, apex]);
                    self.add([middle, to, apex], self.material(face));
                }
            }
        }
    }

    /// The faces made since there were so many.
    pub fn faces_since(&self, first: u32) -> Selection {
        Selection::Faces((first..self.next_face()).collect())
    }

    /// Closes the gaps in the numbering. Whatever of the selection has gone is left out of it.
    pub fn finish(self, selection: Selection) -> Edited {
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        let new_vertex =
            Vec::from_iter(self.vertices.iter().zip(&self.round).map(|(&at, round)| {
                (!round.is_empty()).then(|| {
                    vertices.push(at);
                    vertices.len() as u32 - 1
                })
            }));
        let vertex = |old: u32| *new_vertex.get(old as usize)?;
        let new_face = Vec::from_iter(self.faces.iter().map(|face| {
            let face = (*face)?;
            let corners = face
                .corners
                .map(|old| vertex(old).expect("a face's corners are in use"));
            faces.push(Face { corners, ..face });
            Some(faces.len() as u32 - 1)
        }));
        let edge = |old: &Edge| {
            let [a, b] = old.ends();
            let new = Edge::new(vertex(a)?, vertex(b)?);
            self.has_edge(a, b).then_some(new)
        };
        let selection = match selection {
            Selection::Vertices(set) => {
                Selection::Vertices(set.into_iter().filter_map(vertex).collect())
            }
            Selection::Edges(set) => Selection::Edges(set.iter().filter_map(edge).collect()),
            Selection::Faces(set) => {
                let kept = set.iter().filter_map(|&old| *new_face.get(old as usize)?);
                Selection::Faces(BTreeSet::from_iter(kept))
            }
        };
        let mesh = self
            .source
            .with_contents(&vertices, &faces)
            .map_err(Refusal)?;
        Ok((mesh, selection))
    }

    fn push(&mut self, face: Face) -> u32 {
        let index = self.next_face();
        distinct(face.corners).for_each(|corner| self.round[corner as usize].push(index));
        self.faces.push(Some(face));
        index
    }
}

pub(crate) fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(crate) fn distinct(corners: [u32; 3]) -> impl Iterator<Item = u32> {
    (0..3)
        .filter(move |&at| !corners[..at].contains(&corners[at]))
        .map(move |at| corners[at])
}

/// Joins steps end to end. A run that closes has its first vertex again at its end.
pub(crate) fn chains(steps: impl IntoIterator<Item = [u32; 2]>) -> Vec<Vec<u32>> {
    let mut left = BTreeSet::from_iter(steps);
    let arrivals = BTreeSet::from_iter(left.iter().map(|&[_, to]| to));
    let mut starts = Vec::from_iter(left.iter().map(|&[from, _]| from));
    starts.sort_by_key(|start| arrivals.contains(start));
    let mut chains = Vec::new();
    for start in starts {
        let (mut chain, mut at) = (vec![start], start);
        while let Some(&step) = left.range([at, 0]..=[at, u32::MAX]).next() {
            left.remove(&step);
            at = step[1];
            chain.push(at);
            if at == start {
                break;
            }
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    chains
}
