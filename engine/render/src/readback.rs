//! Brings a picture back from the GPU.

use maquette_geom::Bitmap;

use crate::{
    RenderError,
    gpu::{self, Gpu},
};

/// A large picture is read in bands, since it may be larger than any one buffer can be.
const BAND_BYTES: u32 = 1 << 26;

pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Bitmap, RenderError> {
    let size = gpu::size_of_texture(texture);
    let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band = (BAND_BYTES / stride).min(size.y);
    let usage = wgpu::BufferUsages::MAP_READ;
    let buffer = gpu.buffer("readback", usage, u64::from(stride * band));
    let mut rgba = Vec::with_capacity(size.x as usize * size.y as usize * 4);
    for y in (0..size.y).step_by(band as usize) {
        let rows = band.min(size.y - y);
        let mut encoder = gpu.encoder("readback");
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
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
        gpu.queue.submit([encoder.finish()]);
        // A failure to map shows up below, as a buffer that is not mapped.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = (buffer.get_mapped_range(..))
            .map_err(|error| RenderError::Driver(error.to_string()))?;
        for row in bytes.chunks(stride as usize).take(rows as usize) {
            let pixels = &row.as_chunks().0[..size.x as usize];
            rgba.extend(pixels.iter().flat_map(|&pixel| straight_rgba(pixel)));
        }
        drop(bytes);
        buffer.unmap();
    }
    Ok(Bitmap::new(size, rgba).expect("every row of the texture was read"))
}

fn straight_rgba([blue, green, red, alpha]: [u8; 4]) -> [u8; 4] {
    if alpha == 0 || alpha == u8::MAX {
        return [red, green, blue, alpha];
    }
    let whole = u32::from(alpha);
    let restored = |channel: u8| ((u32::from(channel) * 255 + whole / 2) / whole).min(255) as u8;
    [restored(red), restored(green), restored(blue), alpha]
}
