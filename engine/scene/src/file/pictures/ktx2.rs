//! KTX2 files that hold Basis Universal pictures, as glTF's do.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;
use maquette_geom::Bitmap;

const SIGNATURE: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// Where the header has the picture's width and height.
const SIZE: [usize; 2] = [20, 24];

/// Where it has the numbers of layers and of faces.
const COUNTS: [usize; 2] = [32, 36];

/// Where it has the length of the largest mipmap, once that is inflated.
const INFLATED_LENGTH: usize = 96;

/// The size that a file claims for its picture, or `None` if it is not KTX2.
pub fn size(file: &[u8]) -> Option<UVec2> {
    (file.starts_with(SIGNATURE)).then(|| SIZE.map(|at| word(file, at)).into())
}

/// Reads the largest mipmap, whose size has been found to be acceptable.
pub fn decode(file: &[u8], size: UVec2) -> Result<Bitmap, String> {
    if COUNTS.iter().any(|&at| word(file, at) > 1) {
        return Err("it holds an array or a cube of pictures, and not a single one".to_owned());
    }
    let unreadable =
        || "it is damaged, or is KTX2 in another format than Basis Universal".to_owned();
    // The transcoder sets aside whatever length it is told. No format has over 16 bytes to a block.
    let blocks = size
        .map(|side| side.div_ceil(4))
        .as_u64vec2()
        .element_product();
    if u64::from(word(file, INFLATED_LENGTH)) > 16 * blocks || word(file, INFLATED_LENGTH + 4) > 0 {
        return Err(unreadable());
    }
    let pixels = Transcoder::new(file)
        .and_then(|picture| picture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    (pixels.ok().and_then(|pixels| Bitmap::new(size, pixels))).ok_or_else(unreadable)
}

/// Zero if the file ends too soon.
fn word(file: &[u8], at: usize) -> u32 {
    let bytes = file.get(at..).and_then(<[u8]>::first_chunk);
    bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes))
}
