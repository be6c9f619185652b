//! Bitmaps on the GPU.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, UVec4, Vec3, Vec4, uvec2};
use maquette_geom::{Alpha, Bitmap, Color, Minify, Sampling, Wrap};

use crate::gpu::{self, Gpu};

/// A bitmap of this many bytes is sent to the GPU at once, and not with the frame.
const LARGE_UPLOAD: usize = 64 << 20;

/// A bitmap with its mipmaps.
pub struct Texture {
    /// Holding it stops another bitmap from taking its address.
    pub source: Arc<Bitmap>,
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    pub binding: wgpu::BindGroup,
    /// Whether any of its texels lets something show through.
    pub has_alpha: bool,
}

/// What a shader gets from a texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Its numbers as they are, multiplied by alpha so that hidden colours do not bleed. The alpha of
    /// [`Alpha::Reflects`] is kept, and multiplies nothing.
    Premultiplied,
    /// Linear light with straight alpha.
    Linear,
    /// Linear light that may be brighter than white, with no alpha and no mipmaps.
    Radiance,
}

impl Texture {
    /// How a picture that is shown as it is gets read.
    pub const PICTURE: Sampling = Sampling {
        crisp: false,
        wrap: [Wrap::Clamp; 2],
        alpha: Alpha::Blend,
        minify: Minify::Trilinear,
    };

    /// A picture that is shown as it is.
    pub fn picture(gpu: &mut Gpu, source: &Arc<Bitmap>) -> Self {
        Self::new(gpu, source, Self::PICTURE, Encoding::Premultiplied)
    }

    /// A bitmap that is too large for the device is halved until it fits.
    pub fn new(
        gpu: &mut Gpu,
        source: &Arc<Bitmap>,
        sampling: Sampling,
        encoding: Encoding,
    ) -> Self {
        let mut level = Level::of(source, sampling.alpha, encoding);
        while gpu.check_size(level.size).is_err() {
            level = level.halved();
        }
        let has_alpha = encoding != Encoding::Radiance
            && sampling.alpha != Alpha::Reflects
            && level.texels.iter().any(|texel| texel[3] < u8::MAX);
        let mip_level_count = match (encoding, sampling.minify) {
            (Encoding::Radiance, _) | (_, Minify::Nearest | Minify::Linear) => 1,
            _ => level.size.max_element().ilog2() + 1,
        };
        let format = match encoding {
            Encoding::Premultiplied => wgpu::TextureFormat::Rgba8Unorm,
            Encoding::Linear => wgpu::TextureFormat::Rgba8UnormSrgb,
            Encoding::Radiance => RADIANCE_FORMAT,
        };
        let texture = gpu.texture("bitmap", gpu::extent(level.size), format, mip_level_count);
        for mip_level in 0..mip_level_count {
            if mip_level > 0 {
                level = level.halved();
            }
            gpu.write_texels(&texture, mip_level, &level.texels);
            gpu.stats.geometry_bytes += size_of_val(&level.texels[..]) as u64;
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
            binding: gpu.pipelines.bind_texture(&view, &sampler),
            view,
            sampler,
            has_alpha,
        }
    }
}

pub fn premultiplied(Color([red, green, blue, alpha]): Color) -> [u8; 4] {
    let scaled = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [scaled(red), scaled(green), scaled(blue), alpha]
}

/// The format of [`packed_radiance`].
pub const RADIANCE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgb9e5Ufloat;

/// Three mantissas of nine bits, under the five bits of their exponent.
pub fn packed_radiance(light: Vec3) -> [u8; 4] {
    let light = light.clamp(Vec3::ZERO, Vec3::splat(65_408.0));
    let exponent = (light.max_element().to_bits() >> 23).saturating_sub(127 - 16);
    let scale = f32::from_bits((127 + 24 - exponent) << 23);
    let mantissas = (light * scale + 0.5)
        .as_uvec3()
        .min(glam::UVec3::splat(511));
    (mantissas.x | mantissas.y << 9 | mantissas.z << 18 | exponent << 27).to_le_bytes()
}

struct Level {
    size: UVec2,
    texels: Vec<[u8; 4]>,
    encoding: Encoding,
}

impl Level {
    fn of(source: &Bitmap, alpha: Alpha, encoding: Encoding) -> Self {
        let (size, pixels) = (source.size(), source.rgba().as_chunks().0);
        let meant = pixels
            .iter()
            .map(|&[red, green, blue, own]| [red, green, blue, alpha.apply(own)]);
        let texels = match encoding {
            Encoding::Radiance => places(size)
                .map(|at| packed_radiance(source.radiance(at)))
                .collect(),
            _ if alpha == Alpha::Reflects => pixels.to_vec(),
            Encoding::Premultiplied => meant.map(Color).map(premultiplied).collect(),
            Encoding::Linear => meant.collect(),
        };
        Self {
            size,
            texels,
            encoding,
        }
    }

    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let texel = |at: UVec2| {
            let at = at.min(self.size - 1);
            self.texels[at.y as usize * self.size.x as usize + at.x as usize]
        };
        let blocks = places(size).map(|at| {
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| texel(at * 2 + corner))
        });
        let texels = match self.encoding {
            Encoding::Premultiplied => blocks.map(mean).collect(),
            Encoding::Linear => blocks.map(linear_mean).collect(),
            Encoding::Radiance => blocks.map(|[first, ..]| first).collect(),
        };
        Self {
            size,
            texels,
            ..*self
        }
    }
}

fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

fn mean(block: [[u8; 4]; 4]) -> [u8; 4] {
    let sum: UVec4 = block
        .iter()
        .map(|texel| UVec4::from_array(texel.map(u32::from)))
        .sum();
    ((sum + 2) / 4).to_array().map(|channel| channel as u8)
}

/// Each texel counts for as much as it shows, so that hidden colours do not bleed.
fn linear_mean(block: [[u8; 4]; 4]) -> [u8; 4] {
    const STEPS: f32 = 4095.0;
    static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let encode = |step| Color::from_linear(Vec4::splat(step as f32 / STEPS)).0[0];
        (0..=STEPS as u32).map(encode).collect()
    });
    let weighed =
        |texel: &[u8; 4]| Color(*texel).to_linear().with_w(1.0) * (f32::from(texel[3]) + 1.0);
    let sum: Vec4 = block.iter().map(weighed).sum();
    let [red, green, blue] = (sum.truncate() * (STEPS / sum.w) + 0.5)
        .to_array()
        .map(|step| ENCODED[step as usize]);
    [red, green, blue, (sum.w / 4.0 - 0.5) as u8]
}
