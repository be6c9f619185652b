//! A layer's cells, as global tile numbers in each of Tiled's encodings.

use std::io::{Read, Write};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD},
};
use flate2::{
    Compression,
    read::{GzDecoder, ZlibDecoder},
    write::{GzEncoder, ZlibEncoder},
};
use glam::UVec2;
use maquette_geom::Flip;
use maquette_scene::FileError;
use ruzstd::{
    decoding::StreamingDecoder,
    encoding::{CompressionLevel, compress_to_vec},
};

use super::element::{Element, excerpt};

/// In one layer, and of those that are filled, in a whole map.
pub const MOST_CELLS: u64 = 1 << 25;

/// A tile's number among all of a map's sets, under three bits of flip. Zero is no tile.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Gid(pub u32);

impl Gid {
    /// The bit above these turns a hexagon, and means nothing on a square.
    pub const LARGEST: u32 = (1 << 28) - 1;

    pub fn new(number: u32, flip: Flip) -> Self {
        Self(
            number | u32::from(flip.x) << 31 | u32::from(flip.y) << 30 | u32::from(flip.swap) << 29,
        )
    }

    pub fn number(self) -> u32 {
        self.0 & Self::LARGEST
    }

    pub fn turns_a_hexagon(self) -> bool {
        self.0 >> 28 & 0b11 != 0
    }

    pub fn flip(self) -> Flip {
        Flip::from_bits(self.0.reverse_bits())
    }
}

/// The cells of `block`, which is `data` itself or one of its chunks, in reading order.
pub fn decode(data: &Element, block: &Element, size: UVec2) -> Result<Vec<Gid>, FileError> {
    let UVec2 {
        x: width,
        y: height,
    } = size;
    let count = u64::from(width) * u64::from(height);
    if count > MOST_CELLS {
        return Err(block.error(format!(
            "it is {width} × {height} cells, and the most is {MOST_CELLS} in all"
        )));
    }
    let cells = match data.given("encoding").unwrap_or("csv") {
        "csv" => from_csv(&block.text, width),
        "base64" => from_base64(&block.text)
            .and_then(|bytes| decompress(bytes, data.given("compression"), count * 4))
            .map(|bytes| {
                Vec::from_iter(
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&gid| Gid(u32::from_le_bytes(gid))),
                )
            }),
        other => Err(format!(
            "the encoding `{}` is neither csv nor base64",
            excerpt(other)
        )),
    };
    let cells = cells.map_err(|cause| block.error(cause))?;
    if cells.len() as u64 != count {
        let held = cells.len();
        return Err(block.error(format!(
            "its data has {held} cells, and {width} × {height} needs {count}"
        )));
    }
    Ok(cells)
}

/// CSV, with a row on each line.
pub fn encode(cells: &[Gid], width: usize) -> String {
    let mut text = String::from("\n");
    for (place, Gid(gid)) in (1..).zip(cells) {
        match gid {
            0 => text.push('0'),
            _ => text.push_str(&gid.to_string()),
        }
        text.extend((place < cells.len()).then_some(','));
        text.extend((place % width == 0).then_some('\n'));
    }
    text
}

/// Cells in base64, compressed in one of the ways that [`decode`] takes.
pub fn to_base64(cells: &[Gid], compression: Option<&str>) -> Option<String> {
    let plain = Vec::from_iter(cells.iter().flat_map(|gid| gid.0.to_le_bytes()));
    let packed = match compression {
        None => plain,
        Some("zlib") => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder
                .write_all(&plain)
                .and_then(|()| encoder.finish())
                .ok()?
        }
        Some("gzip") => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder
                .write_all(&plain)
                .and_then(|()| encoder.finish())
                .ok()?
        }
        Some("zstd") => compress_to_vec(&plain[..], CompressionLevel::Fastest),
        Some(_) => return None,
    };
    Some(STANDARD.encode(packed))
}

pub fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let letters = String::from_iter(text.split_whitespace());
    (STANDARD_NO_PAD.decode(letters.trim_end_matches('='))).map_err(|error| {
        format!(
            "its data is not base64: {}",
            error.to_string().trim_end_matches('.')
        )
    })
}

fn from_csv(text: &str, width: u32) -> Result<Vec<Gid>, String> {
    let numbers = text
        .split([',', '\n'])
        .map(str::trim)
        .filter(|number| !number.is_empty());
    let gid = |(place, number): (u32, &str)| {
        // Some programs write a flipped tile as a signed number.
        let gid = number
            .parse()
            .or_else(|_| number.parse().map(i32::cast_unsigned));
        gid.map(Gid).map_err(|_| {
            let (x, y) = (place % width.max(1), place / width.max(1));
            format!(
                "cell ({x}, {y}) is `{}`, which is not a tile's number",
                excerpt(number)
            )
        })
    };
    (0..).zip(numbers).map(gid).collect()
}

fn decompress(
    bytes: Vec<u8>,
    method: Option<&str>,
    expected_bytes: u64,
) -> Result<Vec<u8>, String> {
    let damaged = |cause: &dyn std::fmt::Display| {
        format!(
            "its {} data is damaged: {cause}",
            method.unwrap_or_default()
        )
    };
    let packed = &bytes[..];
    let reader: Box<dyn Read> = match method {
        None => Box::new(packed),
        Some("zlib") => Box::new(ZlibDecoder::new(packed)),
        Some("gzip") => Box::new(GzDecoder::new(packed)),
        Some("zstd") => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        Some(other) => {
            let other = excerpt(other);
            return Err(format!(
                "the compression `{other}` is not gzip, zlib or zstd"
            ));
        }
    };
    let mut plain = Vec::new();
    (reader.take(expected_bytes + 1).read_to_end(&mut plain)).map_err(|error| damaged(&error))?;
    if plain.len() as u64 > expected_bytes {
        let count = expected_bytes / 4;
        return Err(format!(
            "its data has more than the {count} cells that there is room for"
        ));
    }
    Ok(plain)
}
