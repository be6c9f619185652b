//! Terrain, as a file holds it.
//!
//! Each chunk that is not all zeros is one line, so that a stroke changes only the lines that it touched.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use glam::IVec2;
use maquette_terrain::{Area, CHUNK, Chunk, HeightField, Raster, Relief, Setup};
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{ResourceId, Terrain};

const SAMPLES: usize = (CHUNK * CHUNK) as usize;

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Parts", into = "Parts")]
pub struct TerrainRecord(pub Terrain);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Terrain", deny_unknown_fields)]
struct Parts {
    size: IVec2,
    materials: Vec<ResourceId>,
    setup: Setup,
    #[serde(default, skip_serializing_if = "is_default")]
    heights: Vec<(IVec2, String)>,
    #[serde(default, skip_serializing_if = "is_default")]
    holes: Vec<(IVec2, String)>,
    /// Each chunk has the index of its layer first.
    #[serde(default, skip_serializing_if = "is_default")]
    paint: Vec<(usize, IVec2, String)>,
}

impl From<TerrainRecord> for Parts {
    fn from(TerrainRecord(Terrain { field, materials }): TerrainRecord) -> Self {
        let Relief {
            levels,
            masks,
            holes,
        } = field.sculpted();
        let bytewise = |raster| lines(raster, |chunk: &Chunk<u8>| chunk.to_vec());
        let paint = masks.iter().enumerate().flat_map(|(layer, mask)| {
            bytewise(mask).map(move |(place, text)| (layer, place, text))
        });
        Self {
            size: field.area().end,
            materials,
            setup: field.setup().clone(),
            heights: lines(levels, residual_planes).collect(),
            holes: bytewise(holes).collect(),
            paint: paint.collect(),
        }
    }
}

impl TryFrom<Parts> for TerrainRecord {
    type Error = String;

    fn try_from(parts: Parts) -> Result<Self, String> {
        HeightField::check_size(parts.size)?;
        parts.setup.check()?;
        let mut relief = Relief::flat(parts.size, parts.setup.layers.len());
        let heights = parts
            .heights
            .into_iter()
            .map(|(place, text)| (0, place, text));
        let holes = parts
            .holes
            .into_iter()
            .map(|(place, text)| (1, place, text));
        let paint = (parts.paint.into_iter())
            .map(|(layer, place, text)| (layer.saturating_add(2), place, text));
        for (raster, place, text) in heights.chain(holes).chain(paint) {
            set_chunk_text(&mut relief, raster, place, &text)?;
        }
        Ok(Self(Terrain {
            field: Arc::new(HeightField::new(parts.setup, relief)?),
            materials: parts.materials,
        }))
    }
}

/// The place and the text of each chunk that is not all zeros.
fn lines<T: Copy + Eq + Default>(
    raster: &Raster<T>,
    bytes_of: fn(&Chunk<T>) -> Vec<u8>,
) -> impl Iterator<Item = (IVec2, String)> {
    let used = raster
        .area()
        .chunks()
        .places()
        .filter(|&place| **raster.chunk(place) != [T::default(); SAMPLES]);
    used.map(move |place| (place, packed(&bytes_of(raster.chunk(place)))))
}

/// One chunk as a file holds it. Raster 0 is the heights, 1 the holes, and the rest the layers' paint.
pub fn chunk_text(relief: &Relief, raster: usize, place: IVec2) -> String {
    packed(&match raster {
        0 => residual_planes(relief.levels.chunk(place)),
        1 => relief.holes.chunk(place).to_vec(),
        _ => relief.masks[raster - 2].chunk(place).to_vec(),
    })
}

/// Puts in a chunk that [`chunk_text`] wrote.
pub fn set_chunk_text(
    relief: &mut Relief,
    raster: usize,
    place: IVec2,
    text: &str,
) -> Result<(), String> {
    match raster {
        0 => put(
            &mut relief.levels,
            "heights",
            place,
            unpacked(text).map(|planes| levels_of(&planes)),
        ),
        1 => put(&mut relief.holes, "holes", place, unpacked(text)),
        _ => {
            let layer = raster - 2;
            let mask = relief.masks.get_mut(layer).ok_or_else(|| {
                format!("the terrain has paint for layer {layer}, but no such layer")
            })?;
            put(mask, "paint", place, unpacked(text))
        }
    }
}

fn packed(bytes: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    let packed = packer.write_all(bytes).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("writing to memory cannot fail"))
}

/// `None` unless the text holds exactly so many bytes.
fn unpacked<const BYTES: usize>(text: &str) -> Option<[u8; BYTES]> {
    let (packed, mut bytes) = (
        BASE64_STANDARD.decode(text).ok()?,
        Vec::with_capacity(BYTES),
    );
    ZlibDecoder::new(&packed[..])
        .take(BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .ok()?;
    bytes.try_into().ok()
}

fn put<T: Copy + Eq>(
    raster: &mut Raster<T>,
    what: &str,
    place: IVec2,
    chunk: Option<Chunk<T>>,
) -> Result<(), String> {
    let problem = |cause| {
        format!(
            "the terrain's chunk ({}, {}) of {what} {cause}",
            place.x, place.y
        )
    };
    if !raster.area().chunks().meets(Area {
        min: place,
        end: place.saturating_add(IVec2::ONE),
    }) {
        return Err(problem("is beyond its edge"));
    }
    raster.set_chunk(place, Arc::new(chunk.ok_or_else(|| problem("is damaged"))?));
    Ok(())
}

/// What a level would be if the ground went on as it does to the west and the south of it.
fn predicted(levels: &Chunk<i32>, index: usize) -> i32 {
    const ROW: usize = CHUNK as usize;
    match (index % ROW, index / ROW) {
        (0, 0) => 0,
        (_, 0) => levels[index - 1],
        (0, _) => levels[index - ROW],
        _ => levels[index - 1]
            .wrapping_add(levels[index - ROW])
            .wrapping_sub(levels[index - ROW - 1]),
    }
}

/// How far each level is from its prediction, in zigzag form. All the lowest bytes come first, so that the
/// higher ones make long runs of zeros.
fn residual_planes(levels: &Chunk<i32>) -> Vec<u8> {
    let mut planes = vec![0; 4 * SAMPLES];
    for (index, level) in levels.iter().enumerate() {
        let residual = level.wrapping_sub(predicted(levels, index));
        for (plane, byte) in (residual << 1 ^ residual >> 31)
            .to_le_bytes()
            .into_iter()
            .enumerate()
        {
            planes[plane * SAMPLES + index] = byte;
        }
    }
    planes
}

/// The inverse of [`residual_planes`].
fn levels_of(planes: &[u8; 4 * SAMPLES]) -> Chunk<i32> {
    let mut levels = [0; SAMPLES];
    for index in 0..SAMPLES {
        let zigzag = u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * SAMPLES + index]));
        levels[index] = predicted(&levels, index)
            .wrapping_add((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
    }
    levels
}
