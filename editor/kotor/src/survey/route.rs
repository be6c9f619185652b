//! Making a path graph from the walkmeshes.
//!
//! The floor is divided into patches, each of which can be walked across in a straight line from
//! its point. Patches that touch are linked, by way of their border if they cannot see each other.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::Document;

use super::{Ground, Survey};
use crate::{Library, PathGraph, module::Area};

/// How far from its point a patch may reach, in metres.
const REACH: f32 = 5.0;

impl PathGraph {
    /// Points that cover a document's walkmeshes. Every link can be walked in a straight line.
    pub fn generate(document: &Document, library: &Library) -> Self {
        let mut survey = Survey::of(document, library, &Area::of(document, library));
        survey.link();
        survey.path_graph()
    }
}

impl Survey {
    pub fn path_graph(&self) -> PathGraph {
        let ground = Ground::of(self);
        let (seeds, patch_of) = ground.patches();
        let mut graph = PathGraph(
            seeds
                .iter()
                .map(|&seed| (ground.middle(seed), Vec::new()))
                .collect(),
        );
        let mut borders = Vec::new();
        for (face, across) in ground.across.iter().enumerate() {
            let others = across
                .iter()
                .enumerate()
                .filter_map(|(side, &other)| Some((side, other?)));
            borders.extend(
                others
                    .filter(|&(_, other)| patch_of[face] < patch_of[other])
                    .map(|(side, other)| (face, side, other)),
            );
        }
        let length = |&(face, side, _): &(usize, usize, usize)| {
            ground.triangles[face][side].distance(ground.triangles[face][(side + 1) % 3])
        };
        borders.sort_by(|a, b| length(b).total_cmp(&length(a)));
        let mut linked = BTreeSet::new();
        for (face, side, other) in borders {
            let [from, to] = [patch_of[face], patch_of[other]];
            if !linked.insert([from, to]) {
                continue;
            }
            let gate =
                ground.triangles[face][side].midpoint(ground.triangles[face][(side + 1) % 3]);
            let detour = |patch: usize, face: usize| {
                (!ground.is_clear(seeds[patch], face, gate)).then(|| ground.middle(face))
            };
            let is_direct = ground.is_clear(seeds[from], seeds[to], ground.middle(seeds[to]));
            let stops = [detour(from, face), Some(gate), detour(to, other)]
                .into_iter()
                .flatten()
                .filter(|_| !is_direct);
            let first_stop = graph.0.len();
            graph.0.extend(stops.map(|at| (at, Vec::new())));
            let way = Vec::from_iter(
                [from]
                    .into_iter()
                    .chain(first_stop..graph.0.len())
                    .chain([to]),
            );
            for pair in way.windows(2) {
                graph.0[pair[0]].1.push(pair[1]);
                graph.0[pair[1]].1.push(pair[0]);
            }
        }
        graph
    }
}

impl Ground {
    /// The face that each patch grew from, largest first, and each face's patch. A patch keeps to
    /// one room, so that every room has a point.
    fn patches(&self) -> (Vec<usize>, Vec<usize>) {
        let mut order = Vec::from_iter(0..self.triangles.len());
        order.sort_by(|&a, &b| self.area(b).total_cmp(&self.area(a)));
        let (mut seeds, mut patch_of) = (Vec::new(), vec![usize::MAX; order.len()]);
        for seed in order {
            let mut pending = vec![seed];
            let patch = seeds.len();
            while let Some(face) = pending.pop() {
                let is_in_reach = || {
                    self.places[face] == self.places[seed]
                        && self.middle(face).distance(self.middle(seed)) < REACH
                        && self.is_clear(seed, face, self.middle(face))
                };
                if patch_of[face] == usize::MAX && (face == seed || is_in_reach()) {
                    patch_of[face] = patch;
                    pending.extend(self.across[face].into_iter().flatten());
                }
            }
            seeds.extend((patch_of[seed] == patch).then_some(seed));
        }
        (seeds, patch_of)
    }

    /// Whether a straight walk from the middle of one face reaches a point of another.
    fn is_clear(&self, mut face: usize, goal: usize, to: Vec3) -> bool {
        let from = self.middle(face).truncate();
        let side_of = |corner: Vec3| (to.truncate() - from).perp_dot(corner.truncate() - from);
        for _ in 0..self.triangles.len().min(1000) {
            if face == goal {
                return true;
            }
            let corners = self.triangles[face];
            let way_out = (0..3).find(|&side| {
                side_of(corners[side]) <= 0.0 && side_of(corners[(side + 1) % 3]) > 0.0
            });
            match way_out.and_then(|side| self.across[face][side]) {
                Some(next) => face = next,
                None => break,
            }
        }
        false
    }
}
