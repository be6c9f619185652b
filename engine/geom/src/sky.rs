//! Light from all around, and the skies that are built in.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, OnceLock},
};

use glam::{Mat3, UVec2, Vec2, Vec3, vec2, vec3};

use crate::Bitmap;

/// A picture of what is infinitely far away. Pictures are compared by address.
#[derive(Clone, Debug)]
pub struct Sky {
    /// It is equirectangular, with +X in its middle and +Z along its top, as in Blender.
    pub picture: Arc<Bitmap>,
    /// Multiplies its light.
    pub strength: f32,
    /// Anticlockwise about Z.
    pub rotation: f32,
    /// Whether it is drawn behind the scene, besides lighting it.
    pub is_shown: bool,
}

/// The skies that need no file. None has a sun in it, since a sun must be a light to cast shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInSky {
    /// A grey room with three soft boxes.
    Studio,
    /// Blue, with a few clouds.
    Day,
    /// Even grey cloud.
    Overcast,
    /// An orange glow low in the west, which is -X.
    Sunset,
    /// Dark blue.
    Night,
}

impl Sky {
    /// The unit direction that a place in a picture shows. The place runs from 0 to 1, across and down.
    pub fn direction_at(place: Vec2) -> Vec3 {
        let (ring, height) = (place.y * PI).sin_cos();
        (Vec2::from_angle((0.5 - place.x) * TAU) * ring).extend(height)
    }

    /// The place in a picture that shows a direction.
    pub fn place_of(direction: Vec3) -> Vec2 {
        let down = direction.truncate().length().atan2(direction.z);
        vec2(0.5 - direction.y.atan2(direction.x) / TAU, down / PI)
    }

    /// Turns the world's directions into those of its picture.
    pub fn picture_from_world(&self) -> Mat3 {
        Mat3::from_rotation_z(-self.rotation)
    }

    /// An equirectangular picture of the light that comes from each direction.
    pub fn paint(size: UVec2, light: impl Fn(Vec3) -> Vec3) -> Option<Bitmap> {
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let places = pixels.map(|pixel| (pixel.as_vec2() + 0.5) / size.as_vec2());
        Bitmap::of_radiance(size, places.map(Self::direction_at).map(light))
    }
}

impl PartialEq for Sky {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.picture, &other.picture)
            && (self.strength, self.rotation, self.is_shown)
                == (other.strength, other.rotation, other.is_shown)
    }
}

impl BuiltInSky {
    /// Every one.
    pub const ALL: [Self; 5] = [
        Self::Studio,
        Self::Day,
        Self::Overcast,
        Self::Sunset,
        Self::Night,
    ];

    /// What people and files call it.
    pub fn name(self) -> &'static str {
        ["Studio", "Day", "Overcast", "Sunset", "Night"][self as usize]
    }

    /// Its picture, which is painted when it is first wanted.
    pub fn picture(self) -> &'static Arc<Bitmap> {
        static PICTURES: [OnceLock<Arc<Bitmap>>; 5] = [const { OnceLock::new() }; 5];
        PICTURES[self as usize].get_or_init(|| {
            let picture = Sky::paint(UVec2::new(512, 256), |direction| self.light(direction));
            Arc::new(picture.expect("it has all its pixels"))
        })
    }

    fn light(self, direction: Vec3) -> Vec3 {
        // The colours of the zenith, the horizon and the ground.
        let gradient = |[zenith, horizon, ground]: [Vec3; 3]| match direction.z {
            up @ 0.0.. => zenith.lerp(horizon, (1.0 - up).powi(4)),
            down => ground.lerp(horizon, (1.0 + down).powi(24)),
        };
        match self {
            Self::Studio => {
                let room = [0.3, 0.22, 0.1].map(Vec3::splat);
                gradient(room) + soft_boxes(direction)
            }
            Self::Day => gradient([
                vec3(0.13, 0.28, 0.66),
                vec3(0.6, 0.72, 0.86),
                vec3(0.2, 0.2, 0.18),
            ])
            .lerp(vec3(0.95, 0.95, 0.97), clouds(direction)),
            Self::Overcast => {
                gradient([
                    vec3(0.82, 0.85, 0.9),
                    vec3(0.55, 0.57, 0.6),
                    vec3(0.16, 0.16, 0.15),
                ]) * (1.0 - 0.25 * clouds(direction))
            }
            Self::Sunset => {
                let westward = (0.5 - 0.5 * direction.x).powi(4);
                let horizon = vec3(0.42, 0.3, 0.36).lerp(vec3(1.7, 0.62, 0.18), westward);
                gradient([vec3(0.08, 0.12, 0.3), horizon, vec3(0.06, 0.05, 0.06)])
                    .lerp(horizon * 0.8, clouds(direction))
            }
            Self::Night => gradient([
                vec3(0.008, 0.014, 0.045),
                vec3(0.035, 0.055, 0.11),
                vec3(0.006, 0.008, 0.014),
            ])
            .lerp(vec3(0.04, 0.05, 0.08), clouds(direction)),
        }
    }
}

fn soft_boxes(direction: Vec3) -> Vec3 {
    // Each has its direction, the tangents of half its width and height, and its light.
    let boxes = [
        (
            vec3(-0.35, -0.6, 0.72),
            vec2(0.42, 0.3),
            vec3(4.2, 4.1, 3.9),
        ),
        (vec3(0.9, -0.2, 0.25), vec2(0.16, 0.5), vec3(1.7, 1.8, 2.0)),
        (vec3(-0.3, 0.85, 0.4), vec2(0.5, 0.14), vec3(2.2, 2.2, 2.2)),
    ];
    let light = |(middle, half_size, light): (Vec3, Vec2, Vec3)| {
        let middle = middle.normalize();
        let across = middle.cross(Vec3::Z).normalize();
        let offset = vec2(direction.dot(across), direction.dot(across.cross(middle)));
        let beyond = offset.abs() / direction.dot(middle).max(1e-3) - half_size;
        light * smooth_step(0.5 - beyond.max_element() / 0.08)
    };
    boxes.into_iter().map(light).sum()
}

/// How much cloud covers a direction, from 0 to 1. The clouds lie on a level sheet overhead.
fn clouds(direction: Vec3) -> f32 {
    if direction.z <= 0.0 {
        return 0.0;
    }
    let on_sheet = direction.truncate() / (direction.z + 0.25) * 1.6 + 40.0;
    let octaves = [1.0, 2.1, 4.3].map(|scale| value_noise(on_sheet * scale) / scale);
    smooth_step((octaves.iter().sum::<f32>() - 0.9) * 2.0) * smooth_step(direction.z * 6.0) * 0.85
}

/// It runs from 0 to 1, and changes over about one unit.
fn value_noise(at: Vec2) -> f32 {
    let (cell, share) = (at.floor().as_uvec2(), at.fract().map(smooth_step));
    let corner = |x: u32, y: u32| {
        let seed = (cell.x + x).wrapping_mul(0x85EB_CA6B) ^ (cell.y + y).wrapping_mul(0xC2B2_AE35);
        ((seed ^ seed >> 15).wrapping_mul(0x9E37_79B1) >> 16) as f32 / 65535.0
    };
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    row(0) + (row(1) - row(0)) * share.y
}

fn smooth_step(along: f32) -> f32 {
    let along = along.clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_has_x_in_its_middle_y_to_the_left_and_z_along_its_top() {
        for (place, direction) in [
            (vec2(0.5, 0.5), Vec3::X),
            (vec2(0.25, 0.5), Vec3::Y),
            (vec2(0.5, 0.0), Vec3::Z),
        ] {
            assert!(Sky::direction_at(place).abs_diff_eq(direction, 1e-6));
            assert!(Sky::place_of(direction).abs_diff_eq(place, 1e-6));
        }
    }
}
