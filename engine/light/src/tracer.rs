//! A world that is ready for rays, and what they meet in it.

mod paths;

use std::{
    cell::RefCell,
    ops::{Add, Mul},
};

use glam::{Vec2, Vec3, Vec3A};
use maquette_geom::Aabb;

pub use self::paths::{Effort, Estimate, Point};
use crate::{
    bvh::{Bvh, Hit},
    emitters::{Emitter, Emitters},
    lamps::Lamps,
    sky::SkyLight,
    world::{Object, World},
};

/// Beyond this many metres from the origin, single precision cannot place a ray.
const FARTHEST: f32 = 1e7;

/// A world that is ready for rays.
pub struct Tracer {
    world: World,
    triangles: Vec<Triangle>,
    bvh: Bvh,
    lamps: Lamps,
    emitters: Emitters,
    sky: SkyLight,
}

/// A triangle in the world.
#[derive(Clone, Copy)]
pub struct Triangle {
    /// It is of unit length, and on the front.
    pub normal: Vec3,
    pub area: f32,
    pub object: u32,
    /// Its index in its mesh.
    pub index: u32,
}

impl Tracer {
    pub fn new(mut world: World) -> Self {
        let (mut triangles, mut solid, mut emitters) = (Vec::new(), Vec::new(), Vec::new());
        let mut see_through = Vec::new();
        for (number, object) in (0..).zip(&world.objects) {
            let glow = world.mean_of(object.glow).element_sum();
            for index in 0..world.meshes[object.mesh].triangles.len() as u32 {
                let corners = corners_of(&world, object, index);
                let Some((normal, area)) = facing(corners, object.winding) else {
                    continue;
                };
                let triangle = Triangle {
                    normal,
                    area,
                    object: number,
                    index,
                };
                if object.is_translucent {
                    see_through.extend((glow > 0.0).then_some((triangle, corners, glow)));
                    continue;
                }
                if glow > 0.0 && !object.is_already_lit {
                    emitters.push(emitter(triangles.len(), corners, glow * area));
                }
                triangles.push(triangle);
                solid.push(corners);
            }
        }
        // What is translucent may glow, and no ray meets it.
        for (triangle, corners, glow) in see_through {
            if !world.objects[triangle.object as usize].is_already_lit {
                emitters.push(emitter(triangles.len(), corners, glow * triangle.area));
                triangles.push(triangle);
            }
        }
        Self {
            bvh: Bvh::new(&solid),
            lamps: Lamps::new(
                &world.lamps,
                Aabb::from_points(solid.as_flattened().iter().copied().chain([Vec3::ZERO])),
            ),
            emitters: Emitters::new(emitters),
            sky: SkyLight::new(std::mem::take(&mut world.sky), world.sky_rotation),
            triangles,
            world,
        }
    }

    /// The first surface along a ray.
    pub fn cast(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<(Hit, &Triangle)> {
        let hit = self
            .bvh
            .nearest(origin, direction, reach, |hit| self.is_solid(hit))?;
        Some((hit, &self.triangles[hit.triangle as usize]))
    }

    /// How many fronts of surfaces a ray meets within reach, and how many backs.
    pub fn sides_met(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> [i32; 2] {
        let met = RefCell::new(Vec::new());
        self.bvh.is_blocked(origin, direction, reach, |hit| {
            if self.is_solid(hit) {
                let triangle = &self.triangles[hit.triangle as usize];
                let is_back = direction.dot(triangle.normal.into()) > 0.0;
                met.borrow_mut()
                    .push((is_back, triangle.object, hit.is_on_edge()));
            }
            false
        });
        // The triangles that share an edge are one surface, and a ray along that edge meets them all.
        let mut met = met.into_inner();
        met.sort_unstable();
        met.dedup_by(|next, kept| next.2 && (next.0, next.1) == (kept.0, kept.1));
        let backs = met.iter().filter(|(is_back, ..)| *is_back).count();
        [met.len() - backs, backs].map(|count| count as i32)
    }

    /// Whether no surface lies between two points.
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        !self
            .bvh
            .is_blocked(from.into(), (to - from).into(), 1.0, |hit| {
                self.is_solid(hit)
            })
    }

    /// Whether a hit is not in a hole of its surface's picture.
    #[inline]
    fn is_solid(&self, hit: &Hit) -> bool {
        self.world.masks.is_empty() || {
            let triangle = &self.triangles[hit.triangle as usize];
            let object = &self.world.objects[triangle.object as usize];
            let uvs = &self.world.meshes[object.mesh].uvs;
            object.mask.is_none_or(|mask| {
                self.world.masks[mask].at(self
                    .attribute(triangle, uvs, hit.shares)
                    .unwrap_or_default())
            })
        }
    }

    fn color_at(&self, triangle: &Triangle, shares: Vec2) -> Vec3A {
        let object = &self.world.objects[triangle.object as usize];
        let mesh = &self.world.meshes[object.mesh];
        let color = self.world.paint_at(object.color, || {
            self.attribute(triangle, &mesh.uvs, shares)
                .unwrap_or_default()
        });
        (color
            * self
                .attribute(triangle, &mesh.colors, shares)
                .unwrap_or(Vec3::ONE))
        .min(Vec3::ONE)
        .into()
    }

    fn glow_at(&self, triangle: &Triangle, shares: Vec2) -> Vec3A {
        let object = &self.world.objects[triangle.object as usize];
        let uvs = &self.world.meshes[object.mesh].glow_uvs;
        self.world
            .paint_at(object.glow, || {
                self.attribute(triangle, uvs, shares).unwrap_or_default()
            })
            .into()
    }

    /// Blends one of a mesh's lists, unless that is empty.
    fn attribute<T: Blend>(&self, triangle: &Triangle, values: &[T], shares: Vec2) -> Option<T> {
        (!values.is_empty()).then(|| {
            let mesh = &self.world.meshes[self.world.objects[triangle.object as usize].mesh];
            blend(
                mesh.triangles[triangle.index as usize].map(|vertex| values[vertex as usize]),
                shares,
            )
        })
    }
}

/// What can be blended between the corners of a triangle.
pub trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// `shares` are those of the second and third corners.
pub fn blend<T: Blend>([a, b, c]: [T; 3], shares: Vec2) -> T {
    a * (1.0 - shares.x - shares.y) + b * shares.x + c * shares.y
}

/// How far from a surface at some place a ray must start, so that it does not meet that surface.
pub fn clearance(position: Vec3A) -> f32 {
    5e-4 + position.abs().max_element() * 4e-6
}

/// A triangle's unit normal and its area, unless it is degenerate. A `winding` of -1 turns it over.
pub fn facing([a, b, c]: [Vec3; 3], winding: f32) -> Option<(Vec3, f32)> {
    let (normal, length) = (b - a).cross(c - a).normalize_and_length();
    let longest = [b - a, c - b, a - c]
        .map(Vec3::length_squared)
        .into_iter()
        .fold(0.0, f32::max);
    let is_near = a.abs().max(b.abs()).max(c.abs()).max_element() < FARTHEST;
    (is_near && length > 1e-12 && length > longest * 1e-7).then(|| (normal * winding, length / 2.0))
}

fn corners_of(world: &World, object: &Object, triangle: u32) -> [Vec3; 3] {
    let mesh = &world.meshes[object.mesh];
    mesh.triangles[triangle as usize].map(|vertex| {
        object
            .world_from_local
            .transform_point3(mesh.positions[vertex as usize])
    })
}

fn emitter(triangle: usize, corners: [Vec3; 3], power: f32) -> Emitter {
    Emitter {
        triangle: triangle as u32,
        corners: corners.map(Vec3A::from),
        power,
    }
}
