//! TGA. The game's files seldom declare their alpha bits, so 32 bits always mean alpha here.

use std::borrow::Cow;

use glam::UVec2;
use maquette_geom::Bitmap;

use super::bytes::{Fault, Record, Source};

/// Reads a file's bytes. One with a colour map is refused.
pub fn read_tga(bytes: &[u8]) -> Result<Bitmap, Fault> {
    let source = Source::new(bytes);
    let header = source.record("header", 0, 18)?;
    let size = UVec2::new(header.u16_at(12).into(), header.u16_at(14).into());
    let (kind, bits) = (header[2], header[16]);
    if header[1] != 0 || !matches!((kind, bits), (2 | 10, 24 | 32) | (3 | 11, 8)) {
        return Err(Fault::new(format!(
            "at byte 2: the game cannot read a TGA of type {kind} with {bits} bits a pixel"
        )));
    }
    Bitmap::check_size(size).map_err(|cause| Fault::new(format!("at byte 12: {cause}")))?;
    let (count, depth) = (size.x as usize * size.y as usize, usize::from(bits / 8));
    let start = 18 + usize::from(header[0]);
    let unpacked;
    let pixels = if kind < 8 {
        source.table("pixels", start, count, depth)?
    } else {
        unpacked = unpack(&source, start, count * depth, depth)?;
        &unpacked
    };
    let pixels = to_rgba(pixels, depth);
    let mut rgba = if header[17] & 0x20 == 0 {
        upside_down(&pixels, size.x)
    } else {
        pixels.into_owned()
    };
    swap_red_and_blue(&mut rgba);
    Bitmap::new(size, rgba).ok_or_else(|| Fault::new("at byte 12: the picture has no pixels"))
}

/// Uncompressed, with 32 bits a pixel and the bottom row first. No side may exceed 65,535.
pub fn write_tga(bitmap: &Bitmap) -> Vec<u8> {
    let mut header = [0; 18];
    header.set_u32(12, bitmap.size().x | bitmap.size().y << 16);
    (header[2], header[16], header[17]) = (2, 32, 8);
    let mut pixels = upside_down(bitmap.rgba(), bitmap.size().x);
    swap_red_and_blue(&mut pixels);
    [&header[..], &pixels].concat()
}

/// From pixels of one, three or four bytes.
pub(super) fn to_rgba(pixels: &[u8], depth: usize) -> Cow<'_, [u8]> {
    let each = pixels.chunks_exact(depth);
    match depth {
        1 => each
            .flat_map(|grey| [grey[0], grey[0], grey[0], 255])
            .collect(),
        3 => each
            .flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255])
            .collect(),
        _ => pixels.into(),
    }
}

pub(super) fn upside_down(rgba: &[u8], width: u32) -> Vec<u8> {
    Vec::from_iter(rgba.chunks_exact(4 * width.max(1) as usize).rev()).concat()
}

fn swap_red_and_blue(pixels: &mut [u8]) {
    for [red, _, blue, _] in pixels.as_chunks_mut().0 {
        (*red, *blue) = (*blue, *red);
    }
}

/// It grows only as packets are read, so a header alone cannot ask for much memory.
fn unpack(source: &Source, mut at: usize, length: usize, depth: usize) -> Result<Vec<u8>, Fault> {
    let mut pixels = Vec::new();
    while pixels.len() < length {
        let packet = source.record("pixels", at, 1)?[0];
        let count = usize::from(packet & 0x7F) + 1;
        let (stored, repeats) = if packet & 0x80 == 0 {
            (count, 1)
        } else {
            (1, count)
        };
        let run = source.table("pixels", at + 1, stored, depth)?;
        (0..repeats).for_each(|_| pixels.extend_from_slice(run));
        at += 1 + run.len();
    }
    pixels.truncate(length);
    Ok(pixels)
}
