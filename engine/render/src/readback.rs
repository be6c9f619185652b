//! Brings a picture back from the GPU.

use glam::Vec2;
use maquette_geom::{Bitmap, Rect};

use crate::{
    RenderError,
    gpu::{self, Gpu},
};

/// A large picture is read in bands, since it may be larger than any one buffer can be.
const BAND_BYTES: u32 = 1 << 26;

/// Keeps its buffer from one reading to the next.
#[derive(Default)]
pub struct Readback(Option<wgpu::Buffer>);

impl Readback {
    pub fn bitmap(&mut self, gpu: &Gpu, texture: &wgpu::Texture) -> Result<Bitmap, RenderError> {
        let size = gpu::size_of_texture(texture);
        let mut rgba = Vec::with_capacity(size.x as usize * size.y as usize * 4);
        self.rows(gpu, texture, Rect::new(Vec2::ZERO, size.as_vec2()), |row| {
            rgba.extend(
                row.as_chunks()
                    .0
                    .iter()
                    .flat_map(|&pixel| straight_rgba(pixel)),
            )
        })?;
        Ok(Bitmap::new(size, rgba).expect("every row of the texture was read"))
    }

    /// Gives the bytes of each row of an area, from the top.
    pub fn rows(
        &mut self,
        gpu: &Gpu,
        texture: &wgpu::Texture,
        area: Rect,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), RenderError> {
        if area.is_empty() {
            return Ok(());
        }
        let (corner, size) = (area.min.as_uvec2(), area.size().as_uvec2());
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band = (BAND_BYTES / stride).min(size.y);
        let length = u64::from(stride * band);
        let buffer = self
            .0
            .take()
            .filter(|buffer| buffer.size() >= length)
            .unwrap_or_else(|| gpu.buffer("readback", wgpu::BufferUsages::MAP_READ, length));
        for y in (0..size.y).step_by(band as usize) {
            let rows = band.min(size.y - y);
            let mut encoder = gpu.encoder("readback");
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d {
                        x: corner.x,
                        y: corner.y + y,
                        z: 0,
                    },
                    ..texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo {
                    buffer: &buffer,
                    layout: wgpu::TexelCopyBufferLayout {
                        bytes_per_row: Some(stride),
                        ..Default::default()
                    },
                },
                gpu::extent(size.with_y(rows)),
            );
            gpu.submit(encoder);
            // A failure to map shows up below, as a buffer that is not mapped.
            buffer.map_async(wgpu::MapMode::Read, ..length, drop);
            gpu.wait()?;
            let bytes = buffer
                .get_mapped_range(..length)
                .map_err(|error| RenderError::Driver(error.to_string()))?;
            bytes
                .chunks(stride as usize)
                .take(rows as usize)
                .for_each(|row| take(&row[..size.x as usize * 4]));
            drop(bytes);
            buffer.unmap();
        }
        self.0 = Some(buffer);
        Ok(())
    }
}

fn straight_rgba([blue, green, red, alpha]: [u8; 4]) -> [u8; 4] {
    if alpha == 0 || alpha == u8::MAX {
        return [red, green, blue, alpha];
    }
    let whole = u32::from(alpha);
    let restored = |channel: u8| ((u32::from(channel) * 255 + whole / 2) / whole).min(255) as u8;
    [restored(red), restored(green), restored(blue), alpha]
}
