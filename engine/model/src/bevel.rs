//! Bevelling edges and vertices.
//!
//! Each face draws back from the bevelled edges, along its own plane. A strip then fills the gap at
//! each edge, and a cap whatever gap is left at each vertex.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Edge, Elements, Face, Model, ModelError,
    corner::Corner,
    face::{mitre, with_neighbours},
    model::edge,
    polygons::rings,
};

/// A bevel while it is being made.
struct Bevel {
    width: f32,
    edges: BTreeSet<Edge>,
    /// For the way from a vertex to its neighbour, the new vertex at which that edge now ends.
    slides: FxHashMap<[u32; 2], u32>,
    /// For each vertex that the bevel changes or makes, the one that it came from.
    origins: FxHashMap<u32, u32>,
}

impl Model {
    /// Cuts off vertices, edges or the edges of faces, and returns the faces that take their place.
    /// `width` is how far each neighbouring face draws back.
    pub fn bevel(&mut self, elements: &Elements, width: f32) -> Result<BTreeSet<u32>, ModelError> {
        let mut bevel = Bevel {
            width,
            edges: self.creases_among(elements),
            slides: FxHashMap::default(),
            origins: FxHashMap::default(),
        };
        let tips = match elements {
            Elements::Vertices(vertices) => vertices.clone(),
            _ => bevel.edges.iter().flatten().copied().collect(),
        };
        if tips.is_empty() {
            return Err(ModelError::Unsuitable(
                "only an edge between two faces at an angle can be bevelled",
            ));
        }
        if width <= self.tolerance() {
            return Ok(BTreeSet::new());
        }
        bevel.origins.extend(tips.iter().map(|&tip| (tip, tip)));
        let is_touched = |face: &Face| face.vertices().any(|vertex| tips.contains(&vertex));
        let touched =
            Vec::from_iter((0..self.faces.len()).filter(|&index| is_touched(&self.faces[index])));
        let alignment = self.alignment(touched[0] as u32);
        for &index in &touched {
            bevel.slide(self, index, &tips);
        }
        let mut drawn_back = BTreeMap::new();
        for &index in &touched {
            bevel.draw_back(self, index, &mut drawn_back)?;
        }
        let first_new = self.faces.len();
        for &[from, to] in &bevel.edges {
            let ([a, b], [c, d]) = (drawn_back[&[from, to]], drawn_back[&[to, from]]);
            let mut strip = vec![b, a, d, c];
            strip.dedup_by_key(|corner| corner.vertex);
            strip.truncate(strip.len() - usize::from(b.vertex == c.vertex));
            if strip.len() >= 3 {
                self.add_face_like(strip, alignment);
            }
        }
        let changed = || {
            touched
                .iter()
                .copied()
                .chain(first_new..self.faces.len())
                .map(|index| &self.faces[index])
        };
        let sides = FxHashSet::from_iter(changed().flat_map(Face::sides));
        let gaps = changed()
            .flat_map(Face::side_corners)
            .map(|[from, to]| [to, from])
            .filter(|ends| {
                let origins = ends.map(|end| bevel.origins.get(&end.vertex));
                origins[0].is_some()
                    && origins[0] == origins[1]
                    && !sides.contains(&ends.map(|end| end.vertex))
            });
        for cap in rings(&Vec::from_iter(gaps)) {
            self.add_face_like(cap, alignment);
        }
        Ok((first_new as u32..self.faces.len() as u32).collect())
    }

    /// The edges of some parts that lie between two faces at an angle, which agree on their fronts.
    fn creases_among(&self, elements: &Elements) -> BTreeSet<Edge> {
        let sides = FxHashSet::from_iter(self.faces.iter().flat_map(Face::sides));
        let normal = |face: u32| self.faces[face as usize].normal(&self.positions);
        let mut edges = self.edges();
        edges.retain(|&[from, to], faces| {
            let is_chosen = match elements {
                Elements::Vertices(_) => false,
                Elements::Edges(edges) => edges.contains(&[from, to]),
                Elements::Faces(chosen) => faces.iter().any(|face| chosen.contains(face)),
            };
            is_chosen
                && sides.contains(&[from, to])
                && sides.contains(&[to, from])
                && matches!(faces[..], [a, b] if normal(a).dot(normal(b)) < 0.9999)
        });
        edges.into_keys().collect()
    }
}

impl Bevel {
    fn has(&self, ends: [u32; 2]) -> bool {
        self.edges.contains(&edge(ends))
    }

    fn add_vertex(&mut self, model: &mut Model, origin: u32, offset: Vec3) -> u32 {
        let vertex = model.add_vertex(model.position(origin) + offset * self.width);
        self.origins.insert(vertex, origin);
        vertex
    }

    /// Shortens a face's other edges, where they meet a bevelled edge or vertex.
    fn slide(&mut self, model: &mut Model, index: usize, tips: &BTreeSet<u32>) {
        let face = model.faces[index].clone();
        let normal = face.normal(&model.positions);
        for corners in face.rings.iter().flat_map(|ring| with_neighbours(ring)) {
            let [before, at, after] = corners.map(|corner| corner.vertex);
            let way = |to| (model.position(to) - model.position(at)).normalize_or_zero();
            let (back, on) = (way(before), way(after));
            // It is negative at a reflex corner, where the edge grows longer.
            let sine = Some(on.cross(back).dot(normal))
                .filter(|sine| sine.abs() > 0.1)
                .unwrap_or(1.0);
            let slides = match (self.has([before, at]), self.has([at, after])) {
                (true, false) => vec![(after, on / sine)],
                (false, true) => vec![(before, back / sine)],
                _ if self.edges.is_empty() && tips.contains(&at) => {
                    vec![(before, back), (after, on)]
                }
                _ => continue,
            };
            for (towards, offset) in slides {
                if !self.slides.contains_key(&[at, towards]) {
                    let vertex = self.add_vertex(model, at, offset);
                    self.slides.insert([at, towards], vertex);
                }
            }
        }
    }

    /// Gives a face its new corners, and notes what each of its sides has become.
    fn draw_back(
        &mut self,
        model: &mut Model,
        index: usize,
        sides: &mut BTreeMap<[u32; 2], [Corner; 2]>,
    ) -> Result<(), ModelError> {
        let old = model.faces[index].clone();
        let (basis, normal) = (old.basis(&model.positions), old.normal(&model.positions));
        let mut new = Face {
            rings: Vec::new(),
            is_loose: false,
            tag: 0,
        };
        for ring in &old.rings {
            // What each corner becomes: the end of the side before it, and the start of the next.
            let replaced = Vec::from_iter(with_neighbours(ring).map(|corners| {
                let [before, at, after] = corners.map(|corner| corner.vertex);
                let [end, start] =
                    [before, after].map(|to| *self.slides.get(&[at, to]).unwrap_or(&at));
                let vertices = match (self.has([before, at]), self.has([at, after])) {
                    (true, true) => {
                        let offset = mitre(
                            [before, at, after].map(|vertex| model.position(vertex)),
                            normal,
                        );
                        [self.add_vertex(model, at, offset); 2]
                    }
                    (true, false) => [start; 2],
                    (false, true) => [end; 2],
                    (false, false) => [end, start],
                };
                let corner = |vertex| {
                    if vertex == at {
                        corners[1]
                    } else {
                        basis.corner(&model.positions, vertex)
                    }
                };
                (corners[1], vertices.map(corner))
            }));
            for [_, (from, [_, start]), (to, [end, _])] in with_neighbours(&replaced) {
                model.check_not_reversed([from, to], [start, end])?;
                sides.insert([from.vertex, to.vertex], [start, end]);
            }
            let mut ring = Vec::from_iter(replaced.into_iter().flat_map(|(_, corners)| corners));
            ring.dedup_by_key(|corner| corner.vertex);
            new.rings.push(ring);
        }
        model.check_not_folded(&new, normal)?;
        model.faces[index] = new;
        Ok(())
    }
}
