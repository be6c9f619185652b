//! Bitmaps on the GPU.

use std::sync::Arc;

use glam::{UVec2, UVec4, uvec2};
use maquette_geom::{Alpha, Bitmap, Color, Sampling, Wrap};

use crate::gpu::{self, Gpu};

/// A bitmap of this many bytes is sent to the GPU at once, and not with the frame.
const LARGE_UPLOAD: usize = 64 << 20;

/// A bitmap with its mipmaps, multiplied by alpha so that hidden colours do not bleed.
pub struct Texture {
    /// Holding it stops another bitmap from taking its address.
    pub source: Arc<Bitmap>,
    pub sampling: Sampling,
    pub binding: wgpu::BindGroup,
}

impl Texture {
    /// How a picture that is shown as it is gets read.
    pub const PICTURE: Sampling = Sampling {
        crisp: false,
        wrap: [Wrap::Clamp; 2],
        alpha: Alpha::Blend,
        minify: maquette_geom::Minify::Trilinear,
    };

    /// A bitmap that is too large for the device is halved until it fits.
    pub fn new(gpu: &mut Gpu, source: &Arc<Bitmap>, sampling: Sampling) -> Self {
        let texels = source.rgba().as_chunks().0.iter();
        let mut level = Level {
            size: source.size(),
            texels: texels
                .map(|&[red, green, blue, alpha]| {
                    premultiplied(Color([red, green, blue, sampling.alpha.apply(alpha)]))
                })
                .collect(),
        };
        while gpu.check_size(level.size).is_err() {
            level = level.halved();
        }
        let mip_level_count = level.size.max_element().ilog2() + 1;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("bitmap"),
            size: gpu::extent(level.size),
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for mip_level in 0..mip_level_count {
            let bytes = level.texels.as_flattened();
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    ..texture.as_image_copy()
                },
                bytes,
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(level.size.x * 4),
                    ..Default::default()
                },
                gpu::extent(level.size),
            );
            gpu.stats.uploaded_bytes += bytes.len() as u64;
            gpu.stats.geometry_bytes += bytes.len() as u64;
            level = level.halved();
        }
        if source.rgba().len() >= LARGE_UPLOAD {
            // The driver keeps a copy of each upload until it is submitted, so many would add up.
            gpu.queue.submit([]);
            // A lost device is reported when the frame ends.
            _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
        }
        let view = texture.create_view(&Default::default());
        let sampler = gpu.pipelines.sampler(sampling);
        Self {
            source: Arc::clone(source),
            sampling,
            binding: gpu.pipelines.bind_texture(&view, &sampler),
        }
    }
}

pub fn premultiplied(Color([red, green, blue, alpha]): Color) -> [u8; 4] {
    let scaled = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [scaled(red), scaled(green), scaled(blue), alpha]
}

struct Level {
    size: UVec2,
    texels: Vec<[u8; 4]>,
}

impl Level {
    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let texel = |at: UVec2| {
            let at = at.min(self.size - 1);
            let index = at.y as usize * self.size.x as usize + at.x as usize;
            UVec4::from_array(self.texels[index].map(u32::from))
        };
        let average = |at: UVec2| {
            let sum = texel(at) + texel(at + UVec2::X) + texel(at + UVec2::Y) + texel(at + 1);
            ((sum + 2) / 4).to_array().map(|channel| channel as u8)
        };
        let corners = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y) * 2));
        Self {
            size,
            texels: corners.map(average).collect(),
        }
    }
}
