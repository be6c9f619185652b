//! Some of a model's vertices, edges or faces.

use std::collections::BTreeSet;

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Edge, Model, model::edge, triangles::place_key};

/// A kind of part of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Element {
    /// A point.
    Vertex,
    /// A line between two faces, or at the rim of one.
    Edge,
    /// A polygon.
    Face,
}

/// Parts of one kind, by their numbers. Operations panic on one that the model does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Elements {
    /// Indices of [`Model::positions`].
    Vertices(BTreeSet<u32>),
    /// Keys of [`Model::edges`].
    Edges(BTreeSet<Edge>),
    /// Indices of [`Model::faces`].
    Faces(BTreeSet<u32>),
}

impl Elements {
    /// No parts, of a kind.
    pub fn none(element: Element) -> Self {
        match element {
            Element::Vertex => Self::Vertices(BTreeSet::new()),
            Element::Edge => Self::Edges(BTreeSet::new()),
            Element::Face => Self::Faces(BTreeSet::new()),
        }
    }

    /// Their kind.
    pub fn element(&self) -> Element {
        match self {
            Self::Vertices(_) => Element::Vertex,
            Self::Edges(_) => Element::Edge,
            Self::Faces(_) => Element::Face,
        }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        match self {
            Self::Vertices(parts) | Self::Faces(parts) => parts.len(),
            Self::Edges(edges) => edges.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The parts of either that pass a test, which is told whether each is in `self` and in
    /// `other`. If the two are of different kinds, that is `other`.
    pub fn combined(&self, other: &Self, keeps: fn(bool, bool) -> bool) -> Self {
        fn combine<T: Ord + Copy>(
            a: &BTreeSet<T>,
            b: &BTreeSet<T>,
            keeps: fn(bool, bool) -> bool,
        ) -> BTreeSet<T> {
            a.union(b)
                .copied()
                .filter(|part| keeps(a.contains(part), b.contains(part)))
                .collect()
        }
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) => Self::Vertices(combine(a, b, keeps)),
            (Self::Edges(a), Self::Edges(b)) => Self::Edges(combine(a, b, keeps)),
            (Self::Faces(a), Self::Faces(b)) => Self::Faces(combine(a, b, keeps)),
            _ => other.clone(),
        }
    }
}

impl Model {
    /// The parts of a kind whose vertices all pass a test.
    pub fn elements_where(&self, element: Element, test: impl Fn(u32) -> bool) -> Elements {
        match element {
            Element::Vertex => Elements::Vertices(
                (0..self.positions.len() as u32)
                    .filter(|&vertex| test(vertex))
                    .collect(),
            ),
            Element::Edge => Elements::Edges(
                self.edges()
                    .into_keys()
                    .filter(|&[from, to]| test(from) && test(to))
                    .collect(),
            ),
            Element::Face => {
                let faces = (0..)
                    .zip(&self.faces)
                    .filter(|(_, face)| face.vertices().all(&test));
                Elements::Faces(faces.map(|(index, _)| index).collect())
            }
        }
    }

    /// The part of a kind whose middle is nearest to a point.
    pub fn element_near(&self, element: Element, point: Vec3) -> Elements {
        fn nearest<T: Ord>(parts: impl Iterator<Item = (T, Vec3)>, point: Vec3) -> BTreeSet<T> {
            let best = parts.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
            best.into_iter().map(|(part, _)| part).collect()
        }
        match element {
            Element::Vertex => {
                Elements::Vertices(nearest((0..).zip(self.positions.iter().copied()), point))
            }
            Element::Edge => {
                let middle = |[from, to]: Edge| {
                    ([from, to], self.position(from).midpoint(self.position(to)))
                };
                Elements::Edges(nearest(self.edges().into_keys().map(middle), point))
            }
            Element::Face => {
                let centres = self.faces.iter().map(|face| face.centre(&self.positions));
                Elements::Faces(nearest((0..).zip(centres), point))
            }
        }
    }

    /// Whether it has all these parts.
    pub fn has(&self, elements: &Elements) -> bool {
        let all = self.elements_where(elements.element(), |_| true);
        elements
            .combined(&all, |is_asked, is_there| is_asked && !is_there)
            .is_empty()
    }

    /// The vertices of some parts.
    pub fn vertices_of(&self, elements: &Elements) -> BTreeSet<u32> {
        match elements {
            Elements::Vertices(vertices) => vertices.clone(),
            Elements::Edges(edges) => edges.iter().flatten().copied().collect(),
            Elements::Faces(faces) => faces
                .iter()
                .flat_map(|&face| self.faces[face as usize].vertices())
                .collect(),
        }
    }

    /// Its own vertices or edges that are where some of another model's are. Faces give none.
    pub fn counterparts(&self, other: &Self, elements: &Elements) -> Elements {
        let by_place =
            FxHashMap::from_iter(self.positions.iter().map(|&at| place_key(at)).zip(0..));
        let own = |vertex: u32| by_place.get(&place_key(other.position(vertex))).copied();
        match elements {
            Elements::Vertices(vertices) => {
                Elements::Vertices(vertices.iter().copied().filter_map(own).collect())
            }
            Elements::Edges(edges) => {
                let known = self.edges();
                let found = edges
                    .iter()
                    .filter_map(|&[from, to]| Some(edge([own(from)?, own(to)?])));
                Elements::Edges(found.filter(|edge| known.contains_key(edge)).collect())
            }
            Elements::Faces(_) => Elements::none(Element::Face),
        }
    }

    /// Removes some faces, or all the faces that have some vertices or edges.
    pub fn delete(&mut self, elements: &Elements) {
        let mut indices = 0..;
        self.faces.retain(|face| match elements {
            Elements::Vertices(vertices) => {
                !face.vertices().any(|vertex| vertices.contains(&vertex))
            }
            Elements::Edges(edges) => !face.sides().any(|ends| edges.contains(&edge(ends))),
            Elements::Faces(faces) => indices.next().is_some_and(|index| !faces.contains(&index)),
        });
    }
}
