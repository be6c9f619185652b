//! Suns, point lights and spots.
//!
//! Light is measured so that a matte white surface which faces a light of 1 shows as white.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, Color};

/// One source of light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lamp {
    /// Where it shines from.
    pub source: Source,
    /// The colour of its light.
    pub color: Color,
    /// Multiplies the colour.
    pub strength: f32,
    /// Whether things block its light.
    pub casts_shadows: bool,
}

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// A point light or a spot.
    Point {
        /// Its place in the world.
        at: Vec3,
        /// Its light has faded to nothing this many metres away.
        radius: f32,
        /// How it fades.
        falloff: Falloff,
        /// What makes it a spot.
        cone: Option<Cone>,
    },
    /// Parallel light that never fades.
    Sun {
        /// The direction in which the sun lies.
        towards: Vec3,
    },
}

/// How a lamp's light fades with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Falloff {
    /// It has its strength at the lamp, and a quarter of that half way to the radius.
    Smooth,
    /// It has its strength one metre away, and fades as real light does until it nears the radius.
    InverseSquare,
}

/// The directions in which a spot shines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    /// The unit direction of its middle.
    pub axis: Vec3,
    /// Within this angle of the axis it has its full strength.
    pub inner: f32,
    /// Beyond this angle it gives no light. It is at most a quarter turn.
    pub outer: f32,
}

impl Lamp {
    /// Its colour times its strength, in linear light.
    pub fn light(&self) -> Vec3 {
        self.color.to_linear().truncate() * self.strength
    }

    /// A box around all that it lights. A sun has none.
    pub fn bounds(&self) -> Option<Aabb> {
        let Source::Point {
            at, radius, cone, ..
        } = self.source
        else {
            return None;
        };
        let Some(Cone { axis, outer, .. }) = cone else {
            return Some(Aabb::around(at, radius));
        };
        // A spot reaches furthest along a world axis by the ray of its cone that is nearest to that.
        let furthest = |cosine: f32| {
            (cosine.clamp(-1.0, 1.0).acos() - outer)
                .max(0.0)
                .cos()
                .max(0.0)
        };
        Some(Aabb {
            min: at - (-axis).map(furthest) * radius,
            max: at + axis.map(furthest) * radius,
        })
    }

    /// The unit direction from a point to the lamp, the distance to it, and the share of its light
    /// that comes so far. `lights.wgsl` does the same for each pixel.
    #[inline]
    pub fn seen_from(&self, point: Vec3) -> (Vec3, f32, f32) {
        match self.source {
            Source::Sun { towards } => (towards, f32::INFINITY, 1.0),
            Source::Point {
                at,
                radius,
                falloff,
                cone,
            } => {
                let distance = at.distance(point).max(1e-4);
                let towards = (at - point) / distance;
                let spread = cone.map_or(1.0, |cone| cone.share(-towards));
                (towards, distance, falloff.share(distance, radius) * spread)
            }
        }
    }
}

impl Falloff {
    /// The share of a lamp's strength that is left at a distance.
    #[inline]
    pub fn share(self, distance: f32, radius: f32) -> f32 {
        let along = (distance / radius).min(1.0);
        match self {
            Self::Smooth => (1.0 - along).powi(2),
            Self::InverseSquare => (1.0 - along.powi(4)) / (distance * distance).max(1e-4),
        }
    }

    /// The radius for an inverse-square lamp that sets none: where its light is too faint to see.
    pub fn natural_radius(strength: f32) -> f32 {
        const FAINTEST: f32 = 1.0 / 2048.0;
        (strength / FAINTEST).sqrt().min(1e5)
    }
}

impl Cone {
    /// The share of a spot's light that goes in a unit direction.
    #[inline]
    pub fn share(&self, direction: Vec3) -> f32 {
        let inside = self.axis.dot(direction) - self.outer.cos();
        (inside * self.sharpness()).clamp(0.0, 1.0).powi(2)
    }

    /// How fast its light rises with the cosine of the angle from its axis.
    #[inline]
    pub fn sharpness(&self) -> f32 {
        (self.inner.cos() - self.outer.cos()).max(1e-5).recip()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spot_lights_nothing_outside_its_bounds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        let mut lit = 0;
        for _ in 0..200 {
            let cone = Cone {
                axis: vector().normalize(),
                inner: 0.0,
                outer: vector().x.abs() * 1.5,
            };
            let lamp = Lamp {
                source: Source::Point {
                    at: vector(),
                    radius: 2.0,
                    falloff: Falloff::Smooth,
                    cone: Some(cone),
                },
                color: Color::WHITE,
                strength: 1.0,
                casts_shadows: true,
            };
            for point in (0..200)
                .map(|_| vector() * 3.0)
                .filter(|&at| lamp.seen_from(at).2 > 0.0)
            {
                assert!(lamp.bounds().unwrap().distance_to(point) < 1e-4);
                lit += 1;
            }
        }
        assert!(lit > 500);
    }
}
