//! A scene's suns, point lights and spots, and the shadow maps of the last two.
//!
//! Those maps owe nothing to the camera, so moving that never draws one again.

use std::f32::consts::FRAC_PI_3;

use glam::{Mat4, Vec3, Vec4};
use maquette_draw::Lighting;
use maquette_geom::{Cone, Falloff, Lamp, Source};

use super::atlas::{Layout, ShadowMap};
use crate::{gpu::Gpu, pipelines::LampKinds};

/// These match `lights.wgsl`.
pub const MOST_SUNS: usize = 4;
const LAMPS_IN_A_ROW: usize = 256;
const IS_INVERSE_SQUARE: u32 = 1;
const CASTS_SHADOWS: u32 = 2;
/// What is nearer to a lamp than this many metres casts no shadow.
const SHADOW_NEAR: f32 = 0.02;
/// A shadow map goes on this far past what it is for, so that the filter stays within it.
pub const GUARD_TEXELS: f32 = 6.0;

/// Lamps whose maps would come after this many cast no shadows.
const MOST_MAPS: u32 = 4096;
/// A spot that is no wider than this from its axis has one shadow map, and any other lamp has six.
const WIDEST_BEAM: f32 = FRAC_PI_3;

#[derive(Default)]
pub struct Lamps {
    pub suns: Vec<Sun>,
    pub points: Vec<Point>,
    pub layout: Layout,
    /// Whether the light that goes round with the camera stands in for a sun.
    pub needs_key_light: bool,
}

pub struct Sun {
    pub towards: Vec3,
    pub light: Vec3,
    pub casts_shadows: bool,
}

/// A point light or a spot.
pub struct Point {
    pub lamp: Lamp,
    pub at: Vec3,
    pub radius: f32,
    falloff: Falloff,
    cone: Option<Cone>,
    first_map: Option<u32>,
}

impl Lamps {
    pub fn of(gpu: &Gpu, lighting: &Lighting) -> Self {
        let (mut suns, mut points, mut maps) = (Vec::new(), Vec::new(), 0);
        for &lamp in &lighting.lamps {
            match lamp.source {
                Source::Sun { towards } if suns.len() < MOST_SUNS => {
                    suns.push(Sun {
                        towards,
                        light: lamp.light(),
                        casts_shadows: lamp.casts_shadows,
                    });
                }
                Source::Sun { towards } => points.push(Point::far_away(lamp, towards)),
                Source::Point {
                    at,
                    radius,
                    falloff,
                    cone,
                } => {
                    let mut point = Point {
                        lamp,
                        at,
                        radius,
                        falloff,
                        cone,
                        first_map: None,
                    };
                    let count = point.faces().len() as u32;
                    if lamp.casts_shadows && maps + count <= MOST_MAPS {
                        point.first_map = Some(maps);
                        maps += count;
                    }
                    points.push(point);
                }
            }
        }
        Self {
            suns,
            points,
            layout: Layout::new(gpu, maps, if gpu.is_software { 512 } else { 1024 }),
            needs_key_light: lighting.lamps.is_empty() && lighting.sky.is_none(),
        }
    }

    pub fn kinds(&self) -> LampKinds {
        LampKinds {
            suns: self.suns.len().max(self.needs_key_light.into()) as u8,
            has_lamps: !self.points.is_empty(),
            has_spots: self.points.iter().any(|point| point.cone.is_some()),
        }
    }

    /// The point lights and spots that cast shadows.
    pub fn shadowed(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.first_map.is_some())
    }

    pub fn shadow_maps(&self) -> Vec<Option<ShadowMap>> {
        let guarded = 1.0 - 2.0 * GUARD_TEXELS / self.layout.side as f32;
        let maps_of = |point: &Point| {
            let (origin, reach) = (point.at, Some(point.radius));
            point.faces().into_iter().map(move |[across, up, forward]| {
                let [x, y] = [across, up].map(|axis| (axis * guarded).extend(0.0));
                let rows = Mat4::from_cols(x, y, Vec4::W * SHADOW_NEAR, forward.extend(0.0));
                Some(ShadowMap {
                    origin,
                    clip_from_offset: rows.transpose(),
                    reach,
                })
            })
        };
        self.shadowed().flat_map(maps_of).collect()
    }

    /// The texels in a row of [`texels`](Self::texels).
    pub fn row_length(&self) -> u32 {
        4 * self.points.len().clamp(1, LAMPS_IN_A_ROW) as u32
    }

    /// Four for each point light or spot, in whole rows.
    pub fn texels(&self) -> Vec<[u32; 4]> {
        let mut texels = Vec::from_iter(self.points.iter().flat_map(Point::texels));
        texels.resize(
            texels
                .len()
                .max(1)
                .next_multiple_of(self.row_length() as usize),
            [0; 4],
        );
        texels
    }
}

impl Point {
    /// A sun for which the shader has no place, as a lamp so far away that it neither fades nor spreads.
    fn far_away(sun: Lamp, towards: Vec3) -> Self {
        let (at, radius, falloff) = (towards * 1e8, 1e14, Falloff::Smooth);
        let lamp = Lamp {
            source: Source::Point {
                at,
                radius,
                falloff,
                cone: None,
            },
            ..sun
        };
        Self {
            lamp,
            at,
            radius,
            falloff,
            cone: None,
            first_map: None,
        }
    }

    /// The axes of the one shadow map of a narrow spot.
    fn beam(&self) -> Option<[Vec3; 3]> {
        let Cone { axis, outer, .. } = self.cone.filter(|cone| cone.outer <= WIDEST_BEAM)?;
        let across = axis.any_orthonormal_vector() / outer.tan();
        Some([across, axis.cross(across), axis])
    }

    /// The ways across, up and into each of its shadow maps. The first two are as long as the map is narrow.
    fn faces(&self) -> Vec<[Vec3; 3]> {
        let face = |index: usize| {
            let [forward, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(index / 2 + step) % 3]);
            [
                across,
                up,
                if index.is_multiple_of(2) {
                    forward
                } else {
                    -forward
                },
            ]
        };
        self.beam()
            .map_or_else(|| (0..6).map(face).collect(), |beam| vec![beam])
    }

    /// How wide half of its shadow map is, one metre away.
    pub fn spread(&self) -> f32 {
        self.beam()
            .map_or(1.0, |[across, ..]| across.length_recip())
    }

    /// Its sphere; its light and its flags; its axis and the cosine of its cone; and the way across its one
    /// shadow map, with the sharpness of its cone.
    fn texels(&self) -> [[u32; 4]; 4] {
        let bits = |vector: Vec3, last: f32| vector.extend(last).to_array().map(f32::to_bits);
        let mut paint = bits(self.lamp.light(), 0.0);
        paint[3] = self.first_map.map_or(0, |first| first << 2 | CASTS_SHADOWS)
            | if self.falloff == Falloff::InverseSquare {
                IS_INVERSE_SQUARE
            } else {
                0
            };
        let (axis, cosine, sharpness) = self.cone.map_or((Vec3::ZERO, -1.0, 1.0), |cone| {
            (cone.axis, cone.outer.cos(), cone.sharpness())
        });
        let across = self.beam().map_or(Vec3::ZERO, |[across, ..]| across);
        [
            bits(self.at, self.radius),
            paint,
            bits(axis, cosine),
            bits(across, sharpness),
        ]
    }
}
