//! Which floors can be reached, and which lie over others.
//!
//! The game finds the ground by looking straight down from far above, so it has just one floor for
//! each point of the plan. A roof that could be stood on takes the place of the floor under it.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Node, Terrain};

use super::{Ground, Survey, polygon};
use crate::{fields::Fields, module::objects::ENTRY_CLASS};

/// Floors that are nearer than this in height, in metres, are one floor.
const LEAST_GAP: f32 = 0.5;
/// A smaller overlap, in square metres, is where two edges do not quite agree.
const LEAST_OVERLAP: f64 = 0.05;

/// Where one floor lies over another.
pub struct Stack {
    /// The upper floor's place, and then the lower one's.
    pub places: [usize; 2],
    /// A point of the upper floor.
    pub at: Vec3,
}

impl Survey {
    /// Where the player can start: on the largest island that is not mostly over others, in the middle
    /// of the largest face that it has in its first room.
    pub fn standing_place(&self) -> Option<Vec3> {
        let ground = Ground::of(self);
        let face = starting_face(&ground, &ground.islands(), &overlaps(&ground, |_| true))?;
        Some(ground.middle(face))
    }

    /// Takes out of the new rooms the islands that nobody can reach, and returns the area that each
    /// place has lost. A room that is not reached at all may be meant for a script to lead to, so
    /// it keeps the islands that lie over no other.
    pub fn drop_unreachable(&mut self) -> BTreeMap<usize, f32> {
        let mut lost = self.drop_islands();
        if self.drop_water_under_bridges() {
            for (place, area) in self.drop_islands() {
                *lost.entry(place).or_default() += area;
            }
        }
        lost
    }

    /// Nobody wades under a bridge in a new room, since the game would have no room for both. Returns whether any could have.
    fn drop_water_under_bridges(&mut self) -> bool {
        let ground = Ground::of(self);
        let is_water = |face: usize| {
            let place = &self.places[ground.places[face]];
            place.is_new
                && Terrain::WATER_SURFACES
                    .contains(&place.floors[0].faces[ground.indices[face]].material)
        };
        let mut dropped = BTreeMap::<usize, BTreeSet<usize>>::new();
        for Overlap {
            faces: [_, lower], ..
        } in overlaps(&ground, is_water)
        {
            if is_water(lower) {
                dropped
                    .entry(ground.places[lower])
                    .or_default()
                    .insert(ground.indices[lower]);
            }
        }
        for (&place, faces) in &dropped {
            self.places[place].floors[0].remove_faces(faces);
        }
        if !dropped.is_empty() {
            self.clear_unmatched(|place, _| place.is_new);
        }
        !dropped.is_empty()
    }

    fn drop_islands(&mut self) -> BTreeMap<usize, f32> {
        let ground = Ground::of(self);
        let (islands, overlaps) = (ground.islands(), overlaps(&ground, |_| true));
        let faces = 0..islands.len();
        let standing = |is_wanted: fn(&Node) -> bool| {
            let entities = self.entities().filter(|placed| is_wanted(&placed.node));
            Vec::from_iter(
                entities
                    .filter_map(|placed| ground.face_at(placed.world_from_node.translation.into())),
            )
        };
        let entry = standing(|node| node.is_a(ENTRY_CLASS)).first().copied();
        let old = faces
            .clone()
            .filter(|&face| !self.places[ground.places[face]].is_new);
        let starts = entry
            .or_else(|| starting_face(&ground, &islands, &overlaps))
            .into_iter()
            .chain(standing(is_arrival))
            .chain(old);
        let reached = BTreeSet::from_iter(starts.map(|face| islands[face]));
        let is_reached = |face: usize| reached.contains(&islands[face]);
        let visited = faces.clone().filter(|&face| is_reached(face));
        let visited = BTreeSet::from_iter(visited.map(|face| ground.places[face]));

        let in_the_way = overlaps.iter().map(|overlap| match overlap.faces {
            [upper, lower] if is_reached(upper) => lower,
            [upper, _] => upper,
        });
        let unwanted = faces
            .clone()
            .filter(|&face| visited.contains(&ground.places[face]))
            .chain(in_the_way)
            .filter(|&face| !is_reached(face));
        let unwanted = BTreeSet::from_iter(unwanted.map(|face| islands[face]));

        let mut dropped = BTreeMap::<usize, (f32, BTreeSet<usize>)>::new();
        for face in faces.filter(|&face| unwanted.contains(&islands[face])) {
            let (area, indices) = dropped.entry(ground.places[face]).or_default();
            *area += ground.area(face).abs();
            indices.insert(ground.indices[face]);
        }
        for (&place, (_, indices)) in &dropped {
            self.places[place].floors[0].remove_faces(indices);
        }
        let areas = dropped.into_iter().map(|(place, (area, _))| (place, area));
        areas.collect()
    }

    /// The floors that lie over others, once for each two places. Two floors that are both as they
    /// were opened are the business of whoever made them.
    pub fn stacks(&self) -> Vec<Stack> {
        let ground = Ground::of(self);
        let is_changed = Vec::from_iter(self.places.iter().map(|place| place.has_new_floor()));
        let mut found = BTreeMap::<[usize; 2], (f64, Vec3)>::new();
        for overlap in overlaps(&ground, |face| is_changed[ground.places[face]]) {
            let places = overlap.faces.map(|face| ground.places[face]);
            found.entry(places).or_insert((0.0, overlap.at)).0 += overlap.area;
        }
        let large = found
            .into_iter()
            .filter(|(_, (area, _))| *area >= LEAST_OVERLAP);
        large
            .map(|(places, (_, at))| Stack { places, at })
            .collect()
    }

    /// What is wrong with a stack, in words for the modder.
    pub fn describe(&self, Stack { places, at }: &Stack) -> String {
        let [upper, lower] = places.map(|place| &self.places[place].title);
        let below = if places[0] == places[1] {
            "itself".to_owned()
        } else {
            format!("that of “{lower}”")
        };
        format!(
            "The floor of “{upper}” lies over {below} at ({:.1}, {:.1}), and the game has only one floor for each point: move or delete one of them",
            at.x, at.y
        )
    }
}

/// Two faces that cover the same ground at different heights.
struct Overlap {
    /// The upper, and then the lower.
    faces: [usize; 2],
    /// A point of the upper one.
    at: Vec3,
    area: f64,
}

/// Whether a creature starts at an entity, or can be sent to it.
fn is_arrival(node: &Node) -> bool {
    let classes = ["creature", "waypoint", "spawn_point"];
    classes.iter().any(|class| node.is_a(class))
        || node.is_a("room_door") && node.text("tag").is_some()
}

fn starting_face(ground: &Ground, islands: &[usize], overlaps: &[Overlap]) -> Option<usize> {
    // Each island's area, and how much of that lies over other islands.
    let mut areas = BTreeMap::<usize, (f32, f32)>::new();
    for (face, &island) in islands.iter().enumerate() {
        areas.entry(island).or_default().0 += ground.area(face);
    }
    for overlap in overlaps {
        let [upper, lower] = overlap.faces.map(|face| islands[face]);
        if upper != lower {
            areas.entry(upper).or_default().1 += overlap.area as f32;
        }
    }
    let is_roof = |&(area, raised): &(f32, f32)| raised > area * 0.5;
    let (&island, _) = areas
        .iter()
        .rev()
        .max_by(|(_, a), (_, b)| is_roof(b).cmp(&is_roof(a)).then(a.0.total_cmp(&b.0)))?;
    (island..islands.len())
        .filter(|&face| islands[face] == island && ground.places[face] == ground.places[island])
        .max_by(|&a, &b| ground.area(a).total_cmp(&ground.area(b)))
}

/// The overlaps in which at least one face passes a test.
fn overlaps(ground: &Ground, is_wanted: impl Fn(usize) -> bool) -> Vec<Overlap> {
    let plan = |face: usize| ground.triangles[face].map(|corner| corner.truncate().as_dvec2());
    let height = |face: usize, at: DVec2| {
        let [a, b, c] = ground.triangles[face];
        let normal = (b - a).cross(c - a);
        a.z - normal.truncate().dot(at.as_vec2() - a.truncate()) / normal.z
    };
    // The game's own files have walkable faces that are upright or face down.
    let faces_up = |face: usize| ground.area(face) > 1e-6;
    let mut found = Vec::new();
    for face in (0..ground.triangles.len()).filter(|&face| faces_up(face) && is_wanted(face)) {
        for other in ground.faces_in_plan(Aabb::from_points(ground.triangles[face])) {
            if other <= face && is_wanted(other) || !faces_up(other) {
                continue;
            }
            let shared = polygon::intersection(&plan(face), &plan(other));
            let area = polygon::area(&shared);
            if area < 1e-4 {
                continue;
            }
            let at = shared.iter().sum::<DVec2>() / shared.len() as f64;
            let gap = height(face, at) - height(other, at);
            if gap.abs() >= LEAST_GAP {
                let faces = if gap > 0.0 {
                    [face, other]
                } else {
                    [other, face]
                };
                let at = at.as_vec2().extend(height(faces[0], at));
                found.push(Overlap { faces, at, area });
            }
        }
    }
    found
}
