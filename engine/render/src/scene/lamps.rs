//! A scene's own light, as the shader takes it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use maquette_draw::Lighting;
use maquette_geom::{Camera, Color, Lamp, Projection, Source};

/// This matches `scene.wgsl`. Suns come first, and then the lamps that reach nearest to the camera's target.
const MOST_LAMPS: usize = 16;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Lamps {
    ambient: Vec3,
    count: u32,
    fog: Vec3,
    fog_near: f32,
    eye: Vec3,
    /// The fog gained in a metre.
    fog_density: f32,
    /// A place and a radius, or a direction and zero; then the light.
    lamps: [[Vec4; 2]; MOST_LAMPS],
}

impl Lamps {
    pub fn of(lighting: &Lighting, camera: &Camera) -> Self {
        let key_light = Lamp {
            source: Source::Sun {
                towards: camera.towards_key_light(),
            },
            color: lighting.ambient,
            strength: 1.6,
            casts_shadows: false,
        };
        let mut lamps = if lighting.lamps.is_empty() {
            vec![key_light]
        } else {
            lighting.lamps.clone()
        };
        let gap = |lamp: &Lamp| match lamp.source {
            Source::Sun { .. } => f32::NEG_INFINITY,
            Source::Point { at, radius, .. } => at.distance(camera.target) - radius,
        };
        lamps.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let mut packed = Self {
            ambient: linear(lighting.ambient),
            count: lamps.len().min(MOST_LAMPS) as u32,
            eye: camera.eye() - camera.target,
            ..Self::zeroed()
        };
        for (place, lamp) in packed.lamps.iter_mut().zip(lamps) {
            let source = match lamp.source {
                Source::Sun { towards } => towards.extend(0.0),
                Source::Point { at, radius, .. } => (at - camera.target).extend(radius.max(1e-3)),
            };
            *place = [source, (linear(lamp.color) * lamp.strength).extend(0.0)];
        }
        if let Some(fog) = lighting
            .fog
            .filter(|_| camera.projection == Projection::Perspective)
        {
            (packed.fog, packed.fog_near, packed.fog_density) = (
                fog.color.to_unit().truncate(),
                fog.near,
                (fog.far - fog.near).max(1e-3).recip(),
            );
        }
        packed
    }
}

fn linear(color: Color) -> Vec3 {
    color.to_unit().truncate().powf(2.2)
}
