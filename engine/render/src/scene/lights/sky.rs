//! A sky on the GPU.

use std::sync::Arc;

use glam::Mat4;
use maquette_draw::SkyLight;
use maquette_geom::Bitmap;

use crate::{
    gpu::Gpu,
    texture::{Encoding, RADIANCE_FORMAT, Texture, packed_radiance},
};

pub struct SkyMaps {
    /// What is drawn behind the scene.
    pub picture: Texture,
    /// [`SkyLight::reflections`], as the levels of a cube.
    pub reflections: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// The first of those levels that is blurred.
    pub glossy_level: u32,
    pub irradiance: [Mat4; 3],
    pub mean: f32,
}

impl SkyMaps {
    pub fn new(gpu: &mut Gpu, picture: &Arc<Bitmap>) -> Self {
        let light = SkyLight::of(picture);
        let (side, levels) = (light.reflections[0].side, light.reflections.len() as u32);
        let size = wgpu::Extent3d {
            width: side,
            height: side,
            depth_or_array_layers: 6,
        };
        let cube = gpu.texture("reflections", size, RADIANCE_FORMAT, levels);
        for (level, map) in (0..).zip(&light.reflections) {
            gpu.write_texels(
                &cube,
                level,
                &Vec::from_iter(map.texels.iter().copied().map(packed_radiance)),
            );
        }
        Self {
            picture: Texture::new(gpu, picture, Texture::PICTURE, Encoding::Radiance),
            reflections: cube.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::Cube),
                ..Default::default()
            }),
            sampler: gpu.pipelines.sampler(Texture::PICTURE),
            glossy_level: levels - SkyLight::BLURRED as u32,
            irradiance: light.irradiance,
            mean: light.mean(),
        }
    }
}
