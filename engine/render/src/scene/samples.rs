//! Where smooth pictures are drawn, and how parts of them reach the view.

use glam::{UVec2, Vec2};
use maquette_geom::Rect;

use crate::{
    gpu::{self, Attachments, COLOR_FORMAT, DEPTH_FORMAT, Gpu},
    pipelines::{Pipeline, Quality},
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
