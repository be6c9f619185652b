//! Layers of tiles.
//!
//! A layer has no size: it is whichever chunks have something in them. An edit copies only the
//! chunks that it touches, so its cost does not grow with the map, and comparing chunks by address
//! tells every cache what has changed.

mod atlas;
mod lookup;
mod set;
mod wang;

use std::{collections::BTreeMap, fmt, sync::Arc};

use glam::{Affine3A, IVec2, UVec2, Vec3, Vec3A};
use maquette_geom::{Color, Flip};

pub use self::{
    atlas::Atlas,
    set::{Cutout, TileSet, TileSource},
    wang::{WangKind, WangSet},
};
use crate::{PIXELS_PER_METRE, ResourceId};

/// Cells along each side of a chunk.
pub(crate) const CHUNK: i32 = 32;

/// Zero is an empty cell. Otherwise: three bits of flip, ten of set, and the index plus one.
pub(crate) type Chunk = [u32; (CHUNK * CHUNK) as usize];
const INDEX_BITS: u32 = 19;
const SET_BITS: u32 = 10;

/// Cell (0, 0) has its top left corner at the node's origin. X grows right, and Y down the page.
#[derive(Clone)]
pub struct Tiles {
    /// In pixels. A tile of another size stands on its cell's bottom left corner.
    pub cell: UVec2,
    /// Multiplies the tiles' colours.
    pub tint: Color,
    pub(crate) sets: Vec<ResourceId>,
    /// By row, then column. None is empty.
    pub(crate) chunks: BTreeMap<(i32, i32), Arc<Chunk>>,
}

/// How a tile layer differs from an earlier version: its settings, and the chunks that changed.
#[derive(Clone, Debug)]
pub struct TileChanges {
    cell: UVec2,
    tint: Color,
    sets: Vec<ResourceId>,
    /// A chunk that has become empty is `None`.
    chunks: BTreeMap<(i32, i32), Option<Arc<Chunk>>>,
}

/// What is in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// A [`TileSet`](crate::Resource::TileSet).
    pub set: ResourceId,
    /// The tile's number in that set.
    pub index: u32,
    /// The way that it is laid.
    pub flip: Flip,
}

impl Tiles {
    /// No cell is farther than this from the origin, which keeps every pixel's place exact.
    pub const FARTHEST: i32 = 1 << 16;
    /// The most pixels along a cell's side.
    pub const LARGEST_CELL: u32 = 4096;

    /// From a plane of pixels, Y down, to a node's space.
    pub const NODE_FROM_PIXELS: Affine3A = Affine3A::from_cols(
        Vec3A::new(1.0 / PIXELS_PER_METRE, 0.0, 0.0),
        Vec3A::new(0.0, -1.0 / PIXELS_PER_METRE, 0.0),
        Vec3A::Z,
        Vec3A::ZERO,
    );

    /// An empty layer, whose cells are this many pixels across.
    pub fn new(cell: UVec2) -> Self {
        Self {
            cell,
            tint: Color::WHITE,
            sets: Vec::new(),
            chunks: BTreeMap::new(),
        }
    }

    /// The tile in a cell.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (key, place) = locate(cell);
        self.unpack(self.chunks.get(&key)?[place])
    }

    /// Fills or empties a cell.
    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) -> Result<(), &'static str> {
        if self.get(cell) == tile {
            return Ok(());
        }
        if cell.min_element() < -Self::FARTHEST || cell.max_element() > Self::FARTHEST {
            return Err("a tile cannot be more than 65,536 cells from the origin");
        }
        let packed = tile.map_or(Ok(0), |tile| self.pack(tile))?;
        let (key, place) = locate(cell);
        let chunk = Arc::make_mut(self.chunks.entry(key).or_insert_with(|| Arc::new([0; _])));
        chunk[place] = packed;
        // Looking from the far end finds a tile soonest while a chunk is cleared in reading order.
        if packed == 0 && chunk.iter().rev().all(|&cell| cell == 0) {
            self.chunks.remove(&key);
        }
        Ok(())
    }

    /// Every tile, chunk by chunk.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.chunks
            .iter()
            .flat_map(|(&key, chunk)| self.in_chunk(key, chunk))
    }

    /// Every tile with its cell, row by row from the top. It sorts one row of chunks at a time.
    pub fn in_reading_order(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let band = |(cell, _): &(IVec2, Tile)| cell.y.div_euclid(CHUNK);
        let mut rest = self.iter().peekable();
        let bands = std::iter::from_fn(move || {
            let current = band(rest.peek()?);
            let tiles = std::iter::from_fn(|| rest.next_if(|tile| band(tile) == current));
            let mut tiles = Vec::from_iter(tiles);
            tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
            Some(tiles)
        });
        bands.flatten()
    }

    /// How many cells have a tile. It goes through them all.
    pub fn count(&self) -> usize {
        self.chunks
            .values()
            .map(|chunk| chunk.iter().filter(|&&cell| cell != 0).count())
            .sum()
    }

    /// Whether no cell has a tile.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The least and the greatest cell of a box around every tile.
    pub fn extent(&self) -> Option<[IVec2; 2]> {
        let keys = self.chunks.keys().map(|&(y, x)| IVec2::new(x, y));
        let (low, high) = keys.fold((IVec2::MAX, IVec2::MIN), |(low, high), key| {
            (low.min(key), high.max(key))
        });
        let outermost = self
            .chunks
            .iter()
            .filter(|&(&(y, x), _)| x == low.x || x == high.x || y == low.y || y == high.y);
        let cells = outermost
            .flat_map(|(&key, chunk)| self.in_chunk(key, chunk))
            .map(|(cell, _)| [cell; 2]);
        cells.reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)])
    }

    /// The tile sets that it uses, or has used since it was read.
    pub fn sets(&self) -> &[ResourceId] {
        &self.sets
    }

    /// The cell at a point of the node's space.
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        let pixel = Self::NODE_FROM_PIXELS
            .inverse()
            .transform_point3(point)
            .truncate();
        let farthest = IVec2::splat(Self::FARTHEST);
        (pixel / self.cell.as_vec2())
            .floor()
            .as_ivec2()
            .clamp(-farthest, farthest)
    }

    /// The top left corner of a cell, in the node's space.
    pub fn corner(&self, cell: IVec2) -> Vec3 {
        Self::NODE_FROM_PIXELS.transform_point3((cell.as_vec2() * self.cell.as_vec2()).extend(0.0))
    }

    pub(crate) fn in_chunk<'a>(
        &'a self,
        (y, x): (i32, i32),
        chunk: &'a Chunk,
    ) -> impl Iterator<Item = (IVec2, Tile)> + use<'a> {
        let cell =
            move |place: i32| IVec2::new(x, y) * CHUNK + IVec2::new(place % CHUNK, place / CHUNK);
        (0..)
            .zip(chunk)
            .filter_map(move |(place, &packed)| Some((cell(place), self.unpack(packed)?)))
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_size = self.cell.min_element() > 0 && self.cell.max_element() <= Self::LARGEST_CELL;
        is_size
            .then_some(())
            .ok_or("its cells must be from 1 to 4,096 pixels each way")
    }

    /// The memory that nothing else is keeping.
    pub(crate) fn bytes(&self) -> usize {
        let own = self
            .chunks
            .values()
            .filter(|chunk| Arc::strong_count(chunk) == 1)
            .count();
        own * size_of::<Chunk>() + self.chunks.len() * 24
    }

    fn pack(&mut self, Tile { set, index, flip }: Tile) -> Result<u32, &'static str> {
        let place = self
            .sets
            .iter()
            .position(|&known| known == set)
            .unwrap_or(self.sets.len());
        if place >> SET_BITS != 0 {
            return Err("a layer cannot use more than 1,024 tile sets");
        }
        if index >= (1 << INDEX_BITS) - 1 {
            return Err("a tile's number must be below 524,287");
        }
        self.sets.extend((place == self.sets.len()).then_some(set));
        Ok((flip.bits() << SET_BITS | place as u32) << INDEX_BITS | (index + 1))
    }

    fn unpack(&self, packed: u32) -> Option<Tile> {
        let index = (packed % (1 << INDEX_BITS)).checked_sub(1)?;
        let set = self.sets[(packed >> INDEX_BITS) as usize % (1 << SET_BITS)];
        Some(Tile {
            set,
            index,
            flip: Flip::from_bits(packed >> (INDEX_BITS + SET_BITS)),
        })
    }
}

impl Tile {
    /// A tile that is not flipped.
    pub fn new(set: ResourceId, index: u32) -> Self {
        Self {
            set,
            index,
            flip: Flip::default(),
        }
    }
}

/// Layers are equal if they show the same tiles, in whatever order they met their sets.
impl TileChanges {
    /// How many chunks of 32 × 32 cells changed.
    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }
}

impl Tiles {
    /// What turns an earlier version into this one, unless they are the same.
    pub(crate) fn changes_since(&self, old: &Self) -> Option<TileChanges> {
        let keys = old.chunks.keys().chain(self.chunks.keys());
        let differing = keys.filter(|key| old.chunks.get(key) != self.chunks.get(key));
        let chunks =
            BTreeMap::from_iter(differing.map(|key| (*key, self.chunks.get(key).cloned())));
        let is_same = (old.cell, old.tint, &old.sets) == (self.cell, self.tint, &self.sets);
        (!is_same || !chunks.is_empty()).then(|| TileChanges {
            cell: self.cell,
            tint: self.tint,
            sets: self.sets.clone(),
            chunks,
        })
    }

    pub(crate) fn apply(&mut self, changes: TileChanges) {
        (self.cell, self.tint, self.sets) = (changes.cell, changes.tint, changes.sets);
        for (key, chunk) in changes.chunks {
            match chunk {
                Some(chunk) => self.chunks.insert(key, chunk),
                None => self.chunks.remove(&key),
            };
        }
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        let numbers_agree = self.sets.iter().zip(&other.sets).all(|(a, b)| a == b);
        let same_chunk = |((a_key, a), (b_key, b)): ((_, &Arc<Chunk>), (_, &Arc<Chunk>))| {
            a_key == b_key
                && if numbers_agree {
                    a == b
                } else {
                    a.iter()
                        .zip(b.iter())
                        .all(|(&a, &b)| self.unpack(a) == other.unpack(b))
                }
        };
        (self.cell, self.tint, self.chunks.len()) == (other.cell, other.tint, other.chunks.len())
            && self.chunks.iter().zip(&other.chunks).all(same_chunk)
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tiles({} chunks)", self.chunks.len())
    }
}

fn locate(cell: IVec2) -> ((i32, i32), usize) {
    let (chunk, within) = (
        cell.div_euclid(IVec2::splat(CHUNK)),
        cell.rem_euclid(IVec2::splat(CHUNK)),
    );
    ((chunk.y, chunk.x), (within.y * CHUNK + within.x) as usize)
}
