//! Where pictures are drawn with more samples than the view has pixels, or with fewer, and how they reach it.

use glam::{UVec2, Vec2};
use maquette_geom::Rect;

use crate::{
    gpu::{self, Attachments, COLOR_FORMAT, DEPTH_FORMAT, Gpu},
    pipelines::{Pipeline, Quality},
    texture::Texture,
};

/// Multisampled colour and depth. Only the areas that were just drawn hold anything of use.
pub struct Samples {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolver: Resolver,
}

enum Resolver {
    /// Averages only the pixels that are wanted.
    Shader(wgpu::BindGroup),
    /// The driver averages every pixel into this, and those that are wanted are copied.
    Attachment(wgpu::TextureView),
}

impl Samples {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let count = Quality::Smooth.samples();
        let color = gpu.target("colour samples", size, COLOR_FORMAT, count);
        Self {
            depth: gpu.target("depth samples", size, DEPTH_FORMAT, count),
            resolver: if gpu.can_read_samples {
                Resolver::Shader(gpu.pipelines.bind_samples(&color))
            } else {
                Resolver::Attachment(gpu.target("resolved", size, COLOR_FORMAT, 1))
            },
            color,
        }
    }

    pub fn attachments(&self) -> Attachments<'_> {
        Attachments {
            color: &self.color,
            depth: Some(&self.depth),
            resolve_target: match &self.resolver {
                Resolver::Shader(_) => None,
                Resolver::Attachment(resolved) => Some(resolved),
            },
        }
    }

    pub fn resolve(
        &self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        areas: &[Rect],
        picture: &wgpu::TextureView,
    ) {
        match &self.resolver {
            Resolver::Shader(binding) => {
                let attachments = Attachments::new(picture, None);
                let mut pass = gpu::begin_pass(encoder, "resolve", attachments, None);
                pass.set_bind_group(0, binding, &[]);
                for &area in areas {
                    gpu::set_scissor(&mut pass, area);
                    gpu.cover_scissor(&mut pass, Pipeline::Resolve);
                }
            }
            Resolver::Attachment(resolved) => {
                for &area in areas {
                    gpu::copy_area(
                        encoder,
                        resolved.texture(),
                        Vec2::ZERO,
                        picture.texture(),
                        area,
                    );
                }
            }
        }
    }
}

/// Colour and depth at half the size of a view.
pub struct HalfSize {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    binding: wgpu::BindGroup,
}

impl HalfSize {
    pub fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        let size = (size + 1) / 2;
        let color = gpu.target("half-size colour", size, COLOR_FORMAT, 1);
        let sampler = gpu.pipelines.sampler(Texture::PICTURE);
        Self {
            depth: gpu.target("half-size depth", size, DEPTH_FORMAT, 1),
            binding: gpu.pipelines.bind_texture(&color, &sampler),
            color,
        }
    }

    pub fn attachments(&self) -> Attachments<'_> {
        Attachments::new(&self.color, Some(&self.depth))
    }

    pub fn enlarge(
        &self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
    ) {
        let mut pass = gpu::begin_pass(encoder, "enlarge", Attachments::new(picture, None), None);
        pass.set_bind_group(0, &self.binding, &[]);
        gpu.cover_scissor(&mut pass, Pipeline::Enlarge);
    }
}
