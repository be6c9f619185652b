//! The shapes that a level is blocked out with.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Face, Model, ModelError,
    corner::{Corner, Paint},
    face::with_neighbours,
    model::Channels,
};

/// The flat pieces that an arch's curve is made of.
const ARCH_SEGMENTS: u32 = 12;

/// A solid that fills a box from the origin. X is its width, Y its depth and Z its height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// The whole box.
    Box,
    /// This many steps, which climb towards +Y.
    Stairs(u32),
    /// Two piers, of this width, and the round arch between them. It is walked through along Y.
    Arch(f32),
    /// The opening of an arch, to cut one with.
    Archway,
}

impl Shape {
    /// The most steps in one flight.
    pub const MOST_STEPS: u32 = 256;

    /// Builds it, with one picture to a unit on each face.
    pub fn model(self, size: Vec3) -> Result<Model, ModelError> {
        if !size
            .to_array()
            .iter()
            .all(|length| (1e-3..=1e5).contains(length))
        {
            return Err(ModelError::Unsuitable(
                "its width, depth and height must be from 1 mm to 100 km",
            ));
        }
        let (width, height) = (size.x, size.z);
        let frame = [
            vec2(width, 0.0),
            vec2(width, height),
            vec2(0.0, height),
            Vec2::ZERO,
        ];
        let profile = match self {
            Self::Box => frame.to_vec(),
            Self::Stairs(steps @ 1..=Self::MOST_STEPS) => {
                let at = |run: u32, rise: u32| {
                    vec3(
                        0.0,
                        size.y * (run as f32 / steps as f32),
                        height * (rise as f32 / steps as f32),
                    )
                };
                let treads = (0..steps)
                    .rev()
                    .flat_map(|step| [at(step + 1, step + 1), at(step, step + 1)]);
                let outline = [at(0, 0), at(steps, 0)].into_iter().chain(treads);
                return Ok(prism(outline.collect(), Vec3::X * width));
            }
            Self::Stairs(_) => {
                return Err(ModelError::Unsuitable("stairs have from 1 to 256 steps"));
            }
            Self::Arch(pier) if pier >= 1e-4 => {
                let pier = pier.min(width / 4.0).min(height / 4.0);
                let inner = opening(vec2(width - 2.0 * pier, height - pier))
                    .into_iter()
                    .rev();
                frame
                    .into_iter()
                    .chain(inner.map(|at| at + Vec2::X * pier))
                    .collect()
            }
            Self::Arch(_) => return Err(ModelError::Unsuitable("an arch's piers need a width")),
            Self::Archway => opening(vec2(width, height)),
        };
        let outline = profile.into_iter().rev().map(|at| vec3(at.x, 0.0, at.y));
        Ok(prism(outline.collect(), Vec3::Y * size.y))
    }
}

/// The outline of a round-headed opening, anticlockwise from its right foot to its left.
fn opening(size: Vec2) -> Vec<Vec2> {
    let radii = vec2(size.x / 2.0, (size.x / 2.0).min(size.y * 0.75));
    let centre = vec2(radii.x, size.y - radii.y);
    let curve = (0..=ARCH_SEGMENTS)
        .map(|step| centre + radii * Vec2::from_angle(PI * step as f32 / ARCH_SEGMENTS as f32));
    [vec2(size.x, 0.0)]
        .into_iter()
        .chain(curve)
        .chain([Vec2::ZERO])
        .collect()
}

/// Sweeps an outline, which is anticlockwise as seen from where it goes.
fn prism(outline: Vec<Vec3>, sweep: Vec3) -> Model {
    let count = outline.len() as u32;
    let paint = Paint {
        color: Vec4::ONE,
        ..Paint::default()
    };
    let face = |vertices: Vec<u32>| {
        Face::new(
            vertices
                .into_iter()
                .map(|vertex| Corner { vertex, paint })
                .collect(),
        )
    };
    let start = Vec::from_iter(0..count);
    let sides =
        with_neighbours(&start).map(|[_, from, to]| vec![from, to, to + count, from + count]);
    let ends = [(0..count).rev().collect(), (count..2 * count).collect()];
    let mut model = Model {
        positions: outline
            .iter()
            .copied()
            .chain(outline.iter().map(|&at| at + sweep))
            .collect(),
        faces: ends.into_iter().chain(sides).map(face).collect(),
        channels: Channels {
            normals: true,
            ..Channels::default()
        },
        keeps_texture_scale: true,
    };
    model.lay_textures(Vec3::ZERO);
    model
}
