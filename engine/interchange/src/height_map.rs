//! Height maps: grey PNG pictures, and RAW files of bare 16-bit numbers. The first row of both is the north.

use std::{io::Cursor, path::Path};

use glam::{IVec2, UVec2, ivec2};
use image::{ImageBuffer, ImageFormat, ImageReader, Luma};
use maquette_scene::{FileError, read_bytes};
use maquette_terrain::{HeightField, Raster};

/// The extensions of height maps.
pub const EXTENSIONS: &[&str] = &["png", "raw", "r16"];

const WHITE: f64 = u16::MAX as f64;

/// The samples of a height map.
pub struct HeightMap {
    /// From 0 to 65,535.
    pub levels: Raster<i32>,
    /// What a user should know of how it was read.
    pub notes: Vec<String>,
}

/// The bytes of a height map, and the heights that its black and its white stand for, in metres.
pub struct Encoded {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// Those of black and of white.
    pub heights: [f32; 2],
}

/// Reads a PNG, or a square RAW file.
pub fn read(path: &Path) -> Result<HeightMap, FileError> {
    let decode = if is_png(path)? { from_png } else { from_raw };
    let mut notes = Vec::new();
    let (size, samples) =
        decode(&read_bytes(path)?, &mut notes).map_err(|cause| FileError::new(path, cause))?;
    let mut levels = Raster::filled(size, 0);
    levels.update(levels.area(), |at, _| {
        samples[((size.y - 1 - at.y) * size.x + at.x) as usize].into()
    });
    Ok(HeightMap { levels, notes })
}

/// Encodes a terrain's heights, roads and rivers included, in the format of a path's extension. Those of an
/// imported terrain keep their own levels if they fit 16 bits. Any others are spread from black to white.
pub fn encode(field: &HeightField, path: &Path) -> Result<Encoded, FileError> {
    let (levels, size) = (&field.shaped().levels, field.area().end);
    let [lowest, highest] = [field.bounds().min.z, field.bounds().max.z]
        .map(|height| f64::from(field.setup().level(height)));
    let (black, range) = match field.setup().is_imported {
        true if lowest >= 0.0 && highest <= WHITE => (0.0, WHITE),
        false if highest > lowest => (lowest, highest - lowest),
        _ => (lowest, (highest - lowest).max(WHITE)),
    };
    let grey = |at: IVec2| {
        ((f64::from(levels.get(at.with_y(size.y - 1 - at.y))) - black) / range * WHITE).round()
            as u16
    };
    let mut bytes = Vec::new();
    if is_png(path)? {
        let picture = ImageBuffer::from_fn(size.x as u32, size.y as u32, |x, y| {
            Luma([grey(UVec2::new(x, y).as_ivec2())])
        });
        picture
            .write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)
            .map_err(|cause| FileError::new(path, cause))?;
    } else if size.x == size.y {
        bytes.extend(field.area().places().flat_map(|at| grey(at).to_le_bytes()));
    } else {
        return Err(FileError::new(
            path,
            "a RAW file does not say its size, so it can hold only a square terrain: write a PNG",
        ));
    }
    Ok(Encoded {
        bytes,
        heights: [black, black + range].map(|level| level as f32 * field.setup().step()),
    })
}

fn is_png(path: &Path) -> Result<bool, FileError> {
    let has = |wanted: &str| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    };
    match EXTENSIONS.iter().copied().any(has) {
        true => Ok(has("png")),
        false => Err(FileError::new(
            path,
            "a height map's name must end in .png, .raw or .r16",
        )),
    }
}

fn from_png(bytes: &[u8], notes: &mut Vec<String>) -> Result<(IVec2, Vec<u16>), String> {
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let size = UVec2::from(
        reader()
            .into_dimensions()
            .map_err(|cause| cause.to_string())?,
    )
    .as_ivec2();
    HeightField::check_size(size)?;
    let picture = reader().decode().map_err(|cause| cause.to_string())?;
    if picture.color().bytes_per_pixel() == picture.color().channel_count() {
        notes.push("it has only 256 levels, so gentle slopes come out as steps: the Smooth brush evens them".to_owned());
    }
    Ok((size, picture.into_luma16().into_raw()))
}

fn from_raw(bytes: &[u8], notes: &mut Vec<String>) -> Result<(IVec2, Vec<u16>), String> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        return Err(format!(
            "its {} bytes are not a square of 16-bit heights: save it as that, or as a 16-bit PNG",
            bytes.len()
        ));
    }
    let size = ivec2(side as i32, side as i32);
    HeightField::check_size(size)?;
    let pairs = bytes.as_chunks().0;
    // Programs offer both orders of bytes, and the file does not say which it has. In the wrong one, land is noise.
    let roughness = |number: fn([u8; 2]) -> u16| {
        pairs
            .windows(2)
            .map(|two| u64::from(number(two[0]).abs_diff(number(two[1]))))
            .sum::<u64>()
    };
    // Heights that have only 256 levels leave one byte unused, and are smooth either way round.
    let uses_first_byte = pairs.iter().any(|pair| pair[0] != pairs[0][0]);
    let is_big_endian =
        uses_first_byte && 4 * roughness(u16::from_be_bytes) < roughness(u16::from_le_bytes);
    if is_big_endian {
        notes.push(
            "its numbers were read with the high byte first, since the other way they are noise"
                .to_owned(),
        );
    }
    Ok((
        size,
        pairs
            .iter()
            .copied()
            .map(if is_big_endian {
                u16::from_be_bytes
            } else {
                u16::from_le_bytes
            })
            .collect(),
    ))
}
