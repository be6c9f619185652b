//! Some of a model's vertices, edges or faces.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_geom::Element;
use rustc_hash::FxHashMap;

use crate::{Edge, Model, model::edge, triangles::place_key};

/// Indices of [`Model::positions`] or [`Model::faces`], or keys of [`Model::edges`]. Operations panic on
/// one that the model does not have.
pub type Elements = maquette_geom::Elements<Edge>;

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
