//! Some of the vertices, edges or faces of a mesh.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A kind of part of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Element {
    /// A point.
    Vertex,
    /// A line between two vertices.
    Edge,
    /// A triangle or a polygon.
    Face,
}

/// Parts of one kind, by their numbers. `Edge` is what the mesh knows an edge by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Elements<Edge: Ord> {
    /// Some vertices.
    Vertices(BTreeSet<u32>),
    /// Some edges.
    Edges(BTreeSet<Edge>),
    /// Some faces.
    Faces(BTreeSet<u32>),
}

impl<Edge: Copy + Ord> Elements<Edge> {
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

    /// Whether they include all of some others of the same kind.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.is_superset(b)
            }
            (Self::Edges(a), Self::Edges(b)) => a.is_superset(b),
            _ => false,
        }
    }

    /// Parts of another kind replace these.
    pub fn add(&mut self, other: &Self) {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.extend(b)
            }
            (Self::Edges(a), Self::Edges(b)) => a.extend(b),
            (this, _) => *this = other.clone(),
        }
    }

    /// Parts of another kind take nothing away.
    pub fn remove(&mut self, other: &Self) {
        match (self, other) {
            (Self::Vertices(a), Self::Vertices(b)) | (Self::Faces(a), Self::Faces(b)) => {
                a.retain(|index| !b.contains(index))
            }
            (Self::Edges(a), Self::Edges(b)) => a.retain(|edge| !b.contains(edge)),
            _ => {}
        }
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
