//! The walkable faces of all rooms as one surface.

use glam::{Vec2, Vec3};
use maquette_geom::{Aabb, Bvh};

use super::Survey;
use crate::floor::{self, LINK_REACH};

/// Faces are numbered through all the rooms, and each list has an entry for each.
#[derive(Default)]
pub struct Ground {
    pub triangles: Vec<[Vec3; 3]>,
    /// The face across each of its edges, in the same room or through a transition.
    pub across: Vec<[Option<usize>; 3]>,
    /// The place that it is in.
    pub places: Vec<usize>,
    /// Its index in that place's walkmesh.
    pub indices: Vec<usize>,
    boxes: Bvh,
}

impl Ground {
    /// The survey must have been [linked](Survey::link), which leaves each place one floor.
    pub fn of(survey: &Survey) -> Self {
        let (mut ground, mut exits) = (Self::default(), Vec::new());
        for (index, place) in survey.places.iter().enumerate() {
            let Some(mesh) = place.floors.first() else {
                continue;
            };
            let (twins, first) = (mesh.adjacency(), ground.triangles.len());
            let walkable =
                Vec::from_iter((0..mesh.faces.len()).filter(|&face| mesh.faces[face].is_walkable));
            let renumbered = |edge: usize| Some(first + walkable.binary_search(&(edge / 3)).ok()?);
            for &face in &walkable {
                ground.places.push(index);
                ground.indices.push(face);
                ground.triangles.push(mesh.triangle(&mesh.faces[face]));
                ground
                    .across
                    .push([0, 1, 2].map(|side| twins[3 * face + side].and_then(renumbered)));
            }
            exits.extend(
                mesh.links()
                    .filter_map(|(edge, _)| Some((renumbered(edge)?, edge % 3, mesh.ends(edge)))),
            );
        }
        for &(face, side, [from, to]) in &exits {
            let back = exits.iter().find(|(other, _, [start, end])| {
                *other != face && start.distance(to).max(end.distance(from)) < LINK_REACH
            });
            ground.across[face][side] =
                ground.across[face][side].or(back.map(|&(other, ..)| other));
        }
        let boxes = ground.triangles.iter().copied().map(Aabb::from_points);
        ground.boxes.update(&Vec::from_iter((0..).zip(boxes)));
        ground
    }

    pub fn middle(&self, face: usize) -> Vec3 {
        self.triangles[face].iter().sum::<Vec3>() / 3.0
    }

    /// The area of a face as it is seen from above.
    pub fn area(&self, face: usize) -> f32 {
        let [a, b, c] = self.triangles[face];
        (b - a).cross(c - a).z * 0.5
    }

    /// The faces whose boxes meet another box, in order.
    pub fn faces_in(&self, bounds: Aabb) -> Vec<usize> {
        let mut found = Vec::new();
        self.boxes.query(
            |other| other.min.cmple(bounds.max).all() && other.max.cmpge(bounds.min).all(),
            |face| found.push(face as usize),
        );
        found.sort_unstable();
        found
    }

    /// The faces that may be over or under a box.
    pub fn faces_in_plan(&self, Aabb { min, max }: Aabb) -> Vec<usize> {
        self.faces_in(Aabb {
            min: min.with_z(f32::MIN),
            max: max.with_z(f32::MAX),
        })
    }

    /// Each face that is over or under a point of the plan, with its height there.
    pub fn heights_at(&self, at: Vec2) -> impl Iterator<Item = (usize, f32)> {
        let near = self.faces_in_plan(Aabb::from_points([at.extend(0.0)]));
        near.into_iter()
            .filter_map(move |face| Some((face, floor::height_in(self.triangles[face], at)?)))
    }

    /// The face that something at a point stands on: the one that is nearest to it in height.
    pub fn face_at(&self, at: Vec3) -> Option<usize> {
        let gap = |&(_, height): &(usize, f32)| (height - at.z).abs();
        let nearest = self
            .heights_at(at.truncate())
            .min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.map(|(face, _)| face)
    }

    /// For each face, the first face of its island: those that can be walked to from it.
    pub fn islands(&self) -> Vec<usize> {
        let mut islands = vec![usize::MAX; self.triangles.len()];
        for first in 0..islands.len() {
            let mut pending = vec![first];
            while let Some(face) = pending.pop() {
                if islands[face] == usize::MAX {
                    islands[face] = first;
                    pending.extend(self.across[face].into_iter().flatten());
                }
            }
        }
        islands
    }
}
