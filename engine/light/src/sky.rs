//! The sky's light, and choosing directions by it.

use std::f32::consts::{PI, TAU};

use glam::{Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec4};
use maquette_geom::Sky;
use maquette_scene::Probe;

use crate::world::{Picture, has_bright_spots, texels_of};

pub struct SkyLight {
    picture: Picture<Vec3>,
    picture_from_world: Mat3A,
    /// For each texel, the share of the sky's light in it and those before. It is empty for an even sky.
    shares: Vec<f64>,
    /// The sum of the sky's brightness over all directions.
    total: f32,
    /// The light on a surface that faces along each axis, and against each, with nothing in the way.
    in_the_open: [Vec3A; 6],
}

impl SkyLight {
    pub fn new(picture: Picture<Vec3>, rotation: f32) -> Self {
        let mut total = 0.0;
        let mut shares = Vec::from_iter(texels_of(picture.size).zip(&picture.texels).map(
            |(texel, light)| {
                let [top, bottom] = heights(picture.size, texel.y);
                total +=
                    f64::from(light.element_sum() * (top - bottom) * TAU / picture.size.x as f32);
                total
            },
        ));
        shares.iter_mut().for_each(|share| *share /= total);
        if !has_bright_spots(&picture) {
            shares.clear();
        }
        let in_the_open = Probe::FACINGS.map(|facing| {
            let weighed = texels_of(picture.size)
                .zip(&picture.texels)
                .map(|(texel, &light)| {
                    let direction =
                        Sky::direction_at((texel.as_vec2() + 0.5) / picture.size.as_vec2());
                    light.extend(1.0)
                        * (direction.dot(facing) * direction.truncate().length()).max(1e-9)
                });
            let sum: Vec4 = weighed.sum();
            Vec3A::from_vec4(sum) / sum.w
        });
        Self {
            in_the_open,
            picture,
            picture_from_world: Mat3A::from_rotation_z(-rotation),
            shares,
            total: total as f32,
        }
    }

    /// Whether it is worth aiming rays at.
    pub fn has_bright_spots(&self) -> bool {
        !self.shares.is_empty()
    }

    pub fn light_from(&self, direction: Vec3A) -> Vec3A {
        match self.picture.texels[..] {
            [even] => even.into(),
            _ => self
                .picture
                .at(Sky::place_of((self.picture_from_world * direction).into()))
                .into(),
        }
    }

    /// Roughly the light on a surface that has nothing around it.
    pub fn light_in_the_open(&self, normal: Vec3A) -> Vec3A {
        let normal = self.picture_from_world * normal;
        let sides = (0..3).map(|axis| {
            self.in_the_open[axis + if normal[axis] < 0.0 { 3 } else { 0 }] * normal[axis].powi(2)
        });
        sides.sum()
    }

    /// The density with which [`choose`](Self::choose) gives a direction that has this light.
    pub fn density_of(&self, light: Vec3A) -> f32 {
        if self.has_bright_spots() {
            light.element_sum() / self.total
        } else {
            0.0
        }
    }

    /// A direction and its light. `number` picks the texel, and `pair` the place in that.
    pub fn choose(&self, number: f32, pair: Vec2) -> (Vec3A, Vec3A) {
        let index = self
            .shares
            .partition_point(|&share| share <= f64::from(number))
            .min(self.shares.len() - 1);
        let size = self.picture.size;
        let [top, bottom] = heights(size, index as u32 / size.x);
        let height = top + (bottom - top) * pair.y;
        let across = ((index as u32 % size.x) as f32 + pair.x) / size.x as f32;
        let ring = Vec2::from_angle((0.5 - across) * TAU) * (1.0 - height * height).max(0.0).sqrt();
        (
            self.picture_from_world.transpose() * Vec3A::from(ring.extend(height)),
            self.picture.texels[index].into(),
        )
    }
}

/// The Z of the directions along the top of a row, and along its bottom.
fn heights(size: UVec2, row: u32) -> [f32; 2] {
    [row, row + 1].map(|edge| (edge as f32 / size.y as f32 * PI).cos())
}
