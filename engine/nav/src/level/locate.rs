//! Finding places on the ground, and moving along it.

use std::cell::Cell;

use glam::{Vec2, Vec3};
use maquette_geom::{Aabb, Ray};
use maquette_scene::NodeId;

use super::{FaceId, Level};
use crate::{
    Side,
    triangle::{fraction_along, nearest_on_triangle, plumb},
};

/// How far under the ground a point may be and still count as on it, in metres.
pub(super) const SUNKEN: f32 = 0.5;
/// How far over the ground a point may be and still belong to it, in metres.
const HEAD_HEIGHT: f32 = 2.0;
/// A slide goes in steps no longer than this, so that it follows walls and does not jump them.
const STRIDE: f32 = 0.1;
const MOST_STRIDES: f32 = 10_000.0;

/// A point on a walkable face. It belongs to the [`Level`] that gave it: for another, locate its
/// point again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// In world space.
    pub point: Vec3,
    /// The face that it is on.
    pub face: FaceId,
    /// The room of that face, if any.
    pub room: Option<NodeId>,
    /// Which of the level's [islands](Level::islands) it is on.
    pub island: usize,
    pub(super) cell: u32,
}

impl Level {
    /// Where something dropped from a point would land.
    pub fn under(&self, point: Vec3) -> Option<Place> {
        let places = self.in_column(point, f32::NEG_INFINITY, point.z + 1e-3);
        places
            .into_iter()
            .max_by(|a, b| a.point.z.total_cmp(&b.point.z))
    }

    /// Where something should stand that was aimed along a ray, and met the scenery at a point.
    ///
    /// That is the ground at the point if there is any, or else the first that the ray reaches, as
    /// behind a wall or under a roof. Failing both it is the nearest place.
    pub fn aimed_at(&self, ray: Ray, point: Vec3) -> Option<Place> {
        let gap = |place: &Place| (place.point.z - point.z).abs();
        let here = self.in_column(point, point.z - SUNKEN, point.z + SUNKEN);
        let along_ray = || {
            let hit = |cell| ray.hit_triangle(self.ground.triangle(cell));
            let (cell, distance) = self.ground.bvh.nearest(ray, hit)?;
            Some(self.place(cell, ray.at(distance)))
        };
        (here.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b))))
            .or_else(along_ray)
            .or_else(|| self.nearest(point))
    }

    /// The nearest place in a straight line. There is none only if nothing is walkable.
    pub fn nearest(&self, point: Vec3) -> Option<Place> {
        let (ground, whole) = (&self.ground, self.ground.bvh.bounds());
        if whole.is_empty() || !point.is_finite() {
            return None;
        }
        let distance = |bounds: Aabb| point.distance(point.max(bounds.min).min(bounds.max));
        let (mut reach, mut best) = (distance(whole) + 0.25, None);
        // The tree is not searched nearest first, so a small reach is what keeps a search short.
        while best.is_none() && reach.is_finite() {
            let limit = Cell::new(reach);
            ground.bvh.query(
                |bounds| distance(bounds) <= limit.get(),
                |cell| {
                    let found = nearest_on_triangle(ground.triangle(cell), point);
                    if found.distance(point) < limit.get() {
                        limit.set(found.distance(point));
                        best = Some(self.place(cell, found));
                    }
                },
            );
            reach *= 4.0;
        }
        best
    }

    /// The place that a point stands for: the floor nearest its height, from 2 m under it to 0.5 m
    /// over it, or else the nearest place.
    pub fn locate(&self, point: Vec3) -> Option<Place> {
        let gap = |place: &Place| (place.point.z - point.z).abs();
        let places = self.in_column(point, point.z - HEAD_HEIGHT, point.z + SUNKEN);
        places
            .into_iter()
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .or_else(|| self.nearest(point))
    }

    /// Moves by a distance in plan, rising and falling with the ground and sliding along its edges and round
    /// solid objects.
    pub fn slide(&self, from: Place, motion: Vec2) -> Place {
        let level = self.passable();
        let Some(mut place) = level.own(from) else {
            return from;
        };
        let motion = motion.clamp_length_max(STRIDE * MOST_STRIDES);
        let strides = (motion.length() / STRIDE).ceil();
        for _ in 0..strides as u32 {
            place = level.stride(place, motion / strides);
        }
        place
    }

    /// The same place, if it is this level's, or else the one at its point.
    pub(super) fn own(&self, place: Place) -> Option<Place> {
        let is_there = |at: Vec3| at.distance(place.point) <= 1e-3 + 1e-6 * at.length();
        if (place.cell as usize) < self.ground.cells.len()
            && is_there(nearest_on_triangle(
                self.ground.triangle(place.cell),
                place.point,
            ))
        {
            Some(self.place(place.cell, place.point))
        } else {
            self.locate(place.point)
        }
    }

    /// Spreads over the cells within the circle that has the step as its diameter. The end is in one
    /// of them or, failing that, so is the nearest point to it on a wall.
    fn stride(&self, from: Place, step: Vec2) -> Place {
        let (ground, flat) = (&self.ground, |at: Vec3| at.with_z(0.0));
        let target = flat(from.point) + step.extend(0.0);
        let (middle, radius) = (
            target.midpoint(flat(from.point)),
            0.5 * step.length() + 1e-3,
        );
        let (mut cells, mut next, mut best) = (vec![from.cell], 0, from);
        while let Some(&cell) = cells.get(next) {
            next += 1;
            if let Some(point) = plumb(ground.triangle(cell), target) {
                return self.place(cell, point);
            }
            for side in Side::of_face(cell) {
                let ends @ [a, b] = [side, side.next()].map(|side| ground.pivot(side).at);
                let nearest = |to: Vec3| a + (b - a) * fraction_along(ends.map(flat), to);
                match ground.across(side).map(Side::face) {
                    Some(other)
                        if flat(nearest(middle)).distance(middle) <= radius
                            && !cells.contains(&other) =>
                    {
                        cells.push(other)
                    }
                    None if flat(nearest(target)).distance(target)
                        < flat(best.point).distance(target) =>
                    {
                        best = self.place(cell, nearest(target))
                    }
                    _ => {}
                }
            }
        }
        best
    }

    /// The places straight over or under a point, between two heights.
    pub(super) fn in_column(&self, point: Vec3, low: f32, high: f32) -> Vec<Place> {
        let mut places = Vec::new();
        self.ground.bvh.query(
            |bounds| {
                bounds.min.cmple(point.with_z(high)).all()
                    && bounds.max.cmpge(point.with_z(low)).all()
            },
            |cell| {
                let found = plumb(self.ground.triangle(cell), point)
                    .filter(|at| (low..=high).contains(&at.z));
                places.extend(found.map(|at| self.place(cell, at)));
            },
        );
        places
    }

    fn place(&self, cell: u32, point: Vec3) -> Place {
        let found = &self.ground.cells[cell as usize];
        Place {
            point,
            face: found.source,
            room: self.parts[found.source.part].room,
            island: found.island,
            cell,
        }
    }
}
