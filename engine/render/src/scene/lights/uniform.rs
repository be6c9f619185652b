//! The numbers that `lights.wgsl` takes, and explains.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec2};
use maquette_draw::Lighting;
use maquette_geom::{Projection, Viewpoint};

use super::{Lights, SkyMaps, cascades::MOST_CASCADES, clusters::Clusters, lamps::MOST_SUNS};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniform {
    irradiance: [Mat4; 3],
    sky_from_clip: Mat4,
    eye: Vec4,
    slicing: Vec4,
    fog: Vec3,
    fog_near: f32,
    sky_tint: Vec3,
    fog_density: f32,
    even_light: Vec3,
    exposure: f32,
    sky_turn: Vec2,
    glossy_level: f32,
    tone_curve: u32,
    lamp_atlas: Vec2,
    sun_atlas: Vec2,

    suns: [Sun; MOST_SUNS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sun {
    towards: Vec3,
    least_facing: f32,
    light: Vec3,
    first_map: u32,
    beam_from_centred: Mat4,
    cascades: [Vec4; MOST_CASCADES],
}

const _: () = assert!(size_of::<Uniform>() == 368 + 160 * MOST_SUNS);

impl Uniform {
    /// `sky` is the scene's own or, if it has none, the one that stands in for its reflections.
    pub fn of(lights: &Lights, viewpoint: &Viewpoint, sky: &SkyMaps, clusters: &Clusters) -> Self {
        let camera = viewpoint.camera();
        let [lamp_atlas, sun_atlas] = [&lights.lamp_atlas, &lights.sun_atlas]
            .map(|atlas| vec2(atlas.layout().columns as f32, atlas.layout().side as f32));
        let mut uniform = Self {
            irradiance: [key_light(viewpoint); 3],
            eye: match camera.projection {
                Projection::Perspective => (camera.eye() - camera.target).extend(1.0),
                Projection::Orthographic => (-camera.forward()).extend(0.0),
            },
            slicing: clusters.slicing,
            sky_tint: Vec3::ONE,
            exposure: 1.0,
            // A sky that stands in goes round with the camera, as the key light does.
            sky_turn: Vec2::from_angle(-viewpoint.light_yaw()),
            glossy_level: sky.glossy_level as f32,
            lamp_atlas,
            sun_atlas,

            ..Self::zeroed()
        };
        if let Some(lighting) = &lights.lighting {
            uniform.set_surroundings(lighting, viewpoint, sky);
            uniform.set_suns(lights, ambient(lighting), viewpoint);
        }
        uniform
    }

    fn set_surroundings(&mut self, lighting: &Lighting, viewpoint: &Viewpoint, maps: &SkyMaps) {
        let (camera, ambient) = (viewpoint.camera(), ambient(lighting));
        // Ambient light leans towards the key light, or shapes in the shade would look flat.
        let leaning = Mat4 {
            w_axis: (viewpoint.towards_key_light() * 0.35).extend(0.75),
            ..Mat4::ZERO
        };
        self.irradiance = ambient.to_array().map(|channel| leaning * channel);
        self.sky_tint = ambient * 0.75 / maps.mean;
        if let Some(sky) = &lighting.sky {
            let turn = Mat4::from_mat3(sky.picture_from_world());
            for (sum, own) in self.irradiance.iter_mut().zip(maps.irradiance) {
                *sum += turn.transpose() * own * turn * sky.strength;
            }
            let slopes = viewpoint.slopes();
            let mut view_from_clip = Mat3::from_diagonal((slopes.size() * 0.5).extend(0.0));
            view_from_clip.z_axis = slopes.centre().extend(-1.0);
            let rays = sky.picture_from_world() * camera.basis() * view_from_clip;
            self.sky_from_clip = Mat4 {
                z_axis: Vec4::ZERO,
                w_axis: rays.z_axis.extend(0.0),
                ..Mat4::from_mat3(rays)
            };
            (self.sky_tint, self.even_light) = (Vec3::splat(sky.strength), ambient * 0.75);
            self.sky_turn = Vec2::from_angle(-sky.rotation);
        }
        if let Some(fog) = lighting
            .fog
            .filter(|_| camera.projection == Projection::Perspective)
        {
            (self.fog, self.fog_near) = (fog.color.to_unit().truncate(), fog.near);
            self.fog_density = (fog.far - fog.near).max(1e-3).recip();
        }
        (self.exposure, self.tone_curve) =
            (lighting.tone.exposure.exp2(), lighting.tone.curve as u32);
    }

    fn set_suns(&mut self, lights: &Lights, ambient: Vec3, viewpoint: &Viewpoint) {
        let camera = viewpoint.camera();
        self.suns.iter_mut().for_each(|sun| sun.least_facing = 2.0);
        if lights.lamps.needs_key_light {
            (self.suns[0].towards, self.suns[0].light) =
                (viewpoint.towards_key_light(), ambient * 1.6);

            return;
        }

        let mut first_map = 0;
        for ((place, sun), cascades) in self
            .suns
            .iter_mut()
            .zip(&lights.lamps.suns)
            .zip(&lights.cascades)
        {
            (place.towards, place.light) = (sun.towards, sun.light);
            if let Some(cascades) = cascades {
                // A normal map can turn a surface that faces a little away back to the sun.
                (place.least_facing, place.first_map) = (-0.3, first_map);
                place.beam_from_centred = cascades.beam_from_offset(camera.target);
                let centre = (cascades.beam_from_world * camera.target).truncate();
                for (place, square) in place
                    .cascades
                    .iter_mut()
                    .rev()
                    .zip(cascades.squares.iter().rev())
                {
                    *place = (square.middle - centre)
                        .extend(square.half_side)
                        .extend(0.0);
                }
                first_map += MOST_CASCADES as u32;
            }
        }
    }
}

/// The power is the one that matte paint is encoded with, so white paint shows this very colour.
fn ambient(lighting: &Lighting) -> Vec3 {
    lighting.ambient.to_unit().truncate().powf(2.2)
}

/// The light of a scene that has none of its own: `brightness` of `scene.wgsl`, before it is encoded.
fn key_light(viewpoint: &Viewpoint) -> Mat4 {
    let wrapped = viewpoint.towards_key_light().extend(1.0) * 0.5;
    let squared =
        Mat4::from_cols_array_2d(&wrapped.to_array().map(|part| (wrapped * part).to_array()));
    squared * 0.74
        + Mat4 {
            w_axis: Vec4::new(0.0, 0.0, 0.1, 0.22),
            ..Mat4::ZERO
        }
}
