//! Tile layers and tile sets, as a file holds them.
//!
//! A row is its Y, its first X and its cells, with spaces between. A cell is `.` if it is empty.
//! Otherwise it is a tile's index, after `N:` if it is of the layer's set N and not its first, and
//! before any of `h`, `v` and `d` for its flips.

use std::{collections::BTreeMap, fmt::Write};

use glam::{IVec2, UVec2};
use maquette_geom::{Color, Flip};
use serde::{Deserialize, Serialize};

use super::{is_default, unless};
use crate::{
    AnimationFrame, Collider, Orientation, ResourceId, Tile, TileSet, TileSource, Tiles, Value,
    WangSet,
};

/// After more empty cells than this, a row starts again on a line of its own.
const LONGEST_GAP: i32 = 32;

/// A layer that has been checked as it was read, so that a bad row has its line and column.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub struct TilesRecord(pub Tiles);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tiles", deny_unknown_fields)]
struct Rows {
    cell: UVec2,
    #[serde(default, skip_serializing_if = "is_default")]
    orientation: Orientation,
    #[serde(default, skip_serializing_if = "is_default")]
    tint: Option<Color>,
    #[serde(default, skip_serializing_if = "is_default")]
    sets: Vec<ResourceId>,
    #[serde(default, skip_serializing_if = "is_default")]
    rows: Vec<(i32, i32, String)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileSet", deny_unknown_fields)]
pub struct TileSetRecord {
    pub id: ResourceId,
    name: String,
    source: TileSource,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: IVec2,
    #[serde(default, skip_serializing_if = "is_default")]
    fields: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    tiles: BTreeMap<u32, BTreeMap<String, Value>>,
    #[serde(default, skip_serializing_if = "is_default")]
    terrains: Vec<WangSet>,
    #[serde(default, skip_serializing_if = "is_default")]
    animations: BTreeMap<u32, Vec<AnimationFrame>>,
    #[serde(default, skip_serializing_if = "is_default")]
    colliders: BTreeMap<u32, Vec<Collider>>,
}

impl From<TilesRecord> for Rows {
    fn from(TilesRecord(layer): TilesRecord) -> Self {
        let mut tiles = Vec::from_iter(layer.iter());
        tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
        let mut sets = Vec::new();
        let rows = tiles
            .chunk_by(|(a, _), (b, _)| a.y == b.y && b.x - a.x <= LONGEST_GAP)
            .map(|run| {
                let (mut text, mut next) = (String::new(), run[0].0.x);
                for (cell, tile) in run {
                    text += &". ".repeat((cell.x - next) as usize);
                    if !sets.contains(&tile.set) {
                        sets.push(tile.set);
                    }
                    if let Some(set @ 1..) = sets.iter().position(|&set| set == tile.set) {
                        _ = write!(text, "{set}:");
                    }
                    _ = write!(text, "{}{} ", tile.index, flip_letters(tile.flip));
                    next = cell.x + 1;
                }
                text.pop();
                (run[0].0.y, run[0].0.x, text)
            });
        Self {
            rows: rows.collect(),
            cell: layer.cell,
            orientation: layer.orientation,
            tint: unless(layer.tint, Color::WHITE),
            sets,
        }
    }
}

impl TryFrom<Rows> for TilesRecord {
    type Error = String;

    fn try_from(record: Rows) -> Result<Self, String> {
        let mut layer = Tiles::new(record.cell);
        layer.orientation = record.orientation;
        layer.tint = record.tint.unwrap_or(Color::WHITE);
        for (y, first, text) in &record.rows {
            for (offset, word) in text
                .split_whitespace()
                .enumerate()
                .filter(|&(_, word)| word != ".")
            {
                let cell = IVec2::new(first.saturating_add(offset as i32), *y);
                let tile = parse_tile(word, &record.sets)
                    .ok_or("it is not a tile of one of the layer's sets");
                tile.and_then(|tile| layer.set(cell, Some(tile)))
                    .map_err(|cause| format!("`{word}` in row {y}: {cause}"))?;
            }
        }
        Ok(Self(layer))
    }
}

impl TileSetRecord {
    pub fn new(id: ResourceId, set: &TileSet) -> Self {
        let TileSet {
            name,
            source,
            offset,
            fields,
            tile_fields: tiles,
            terrains,
            animations,
            colliders,
            ..
        } = set.clone();
        Self {
            id,
            name,
            source,
            offset,
            fields,
            tiles,
            terrains,
            animations,
            colliders,
        }
    }

    pub fn into_set(self) -> Result<TileSet, String> {
        let mut set = TileSet::new(self.name, self.source);
        (set.offset, set.fields, set.tile_fields, set.terrains) =
            (self.offset, self.fields, self.tiles, self.terrains);
        (set.animations, set.colliders) = (self.animations, self.colliders);
        set.check()
            .map_err(|cause| format!("tile set “{}”: {cause}", set.name))?;
        Ok(set)
    }
}

pub fn flip_letters(flip: Flip) -> &'static str {
    ["", "h", "v", "hv", "d", "hd", "vd", "hvd"][flip.bits() as usize]
}

/// Any other letter counts for nothing.
pub fn flip_of(letters: &str) -> Flip {
    Flip {
        x: letters.contains('h'),
        y: letters.contains('v'),
        swap: letters.contains('d'),
    }
}

fn parse_tile(word: &str, sets: &[ResourceId]) -> Option<Tile> {
    let (set, rest) = word.split_once(':').unwrap_or(("0", word));
    let index = rest.trim_end_matches(['h', 'v', 'd']);
    Some(Tile {
        set: *sets.get(set.parse::<usize>().ok()?)?,
        index: index.parse().ok()?,
        flip: flip_of(&rest[index.len()..]),
    })
}
