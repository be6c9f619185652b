//! Layers of tiles.
//!
//! A layer has no size: it is whichever chunks have something in them. An edit copies only the
//! chunks that it touches, so its cost does not grow with the map, and comparing chunks by address
//! tells every cache what has changed.

mod atlas;
mod grid;
mod lookup;
mod set;
mod wang;

use std::{collections::BTreeMap, fmt, sync::Arc};

use glam::{Affine3A, IVec2, UVec2, Vec3, Vec3A};
use maquette_geom::{Color, Flip};

pub use self::{
    atlas::Atlas,
    grid::{Orientation, Stagger, TileGrid},
    set::{AnimationFrame, Collider, Cutout, TileSet, TileSource},
    wang::{WangKind, WangSet},
};
use crate::{PIXELS_PER_METRE, ResourceId};

/// Cells along each side of a chunk.
pub(crate) const CHUNK: i32 = 32;

/// Zero is an empty cell. Otherwise: three bits of flip, ten of set, and the index plus one.
pub(crate) type Chunk = [u32; (CHUNK * CHUNK) as usize];
const INDEX_BITS: u32 = 19;
const SET_BITS: u32 = 10;

/// Tiles in the cells of a [grid](Self::grid), whose origin is the node's.
#[derive(Clone)]
pub struct Tiles {
    /// In pixels. A tile of another size stands on its cell's bottom left corner.
    pub cell: UVec2,
    /// How the cells are arranged.
    pub orientation: Orientation,
    /// Multiplies the tiles' colours.
    pub tint: Color,
    pub(crate) sets: Vec<ResourceId>,
    /// By row, then column. None is empty.
    pub(crate) chunks: BTreeMap<(i32, i32), Arc<Chunk>>,
}

/// How a tile layer differs from an earlier version: its settings, and the chunks that changed.
#[derive(Clone, Debug)]
pub struct TileChanges {
    grid: TileGrid,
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

    /// The field of a layer that is made from another by rules, and so is not for painting on.
    pub const GENERATED: &str = "tiles.generated";
    /// The field of a layer that takes the tiles of only one set. It holds the name of that set.
    pub const ONLY_SET: &str = "tiles.only_set";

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
            orientation: Orientation::Orthogonal,
            tint: Color::WHITE,
            sets: Vec::new(),
            chunks: BTreeMap::new(),
        }
    }

    /// An empty layer on a grid.
    pub fn on(grid: TileGrid) -> Self {
        Self {
            orientation: grid.orientation,
            ..Self::new(grid.cell)
        }
    }

    /// Where its cells lie, in pixels.
    pub fn grid(&self) -> TileGrid {
        TileGrid {
            cell: self.cell,
            orientation: self.orientation,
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

    /// Whether any cell has a tile of a set. It goes through them all.
    pub(crate) fn uses(&self, set: ResourceId) -> bool {
        self.iter().any(|(_, tile)| tile.set == set)
    }

    /// The cell at a point of the node's space.
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        let pixel = Self::NODE_FROM_PIXELS
            .inverse()
            .transform_point3(point)
            .truncate();
        self.grid().cell_at(pixel)
    }

    /// The top left corner of the box around a cell, in the node's space.
    pub fn corner(&self, cell: IVec2) -> Vec3 {
        Self::NODE_FROM_PIXELS.transform_point3(self.grid().corner(cell).as_vec2().extend(0.0))
    }

    /// The middle of a cell, in the node's space.
    pub fn middle(&self, cell: IVec2) -> Vec3 {
        let middle = self.grid().middle(cell) / PIXELS_PER_METRE;
        Vec3::new(middle.x, -middle.y, 0.0)
    }

    /// The least and the greatest cell of a box around all in which two layers differ. Chunks that
    /// they share are not looked into.
    pub fn extent_of_difference(&self, other: &Self) -> Option<[IVec2; 2]> {
        (self.differing_cells(other).map(|cell| [cell; 2]))
            .reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)])
    }

    /// Each cell in which two layers differ, once.
    pub(crate) fn differing_cells(&self, other: &Self) -> impl Iterator<Item = IVec2> {
        let changed = self
            .unshared(other)
            .filter(|&(cell, tile)| other.get(cell) != Some(tile));
        let emptied = other
            .unshared(self)
            .filter(|&(cell, _)| self.get(cell).is_none());
        changed.chain(emptied).map(|(cell, _)| cell)
    }

    /// The tiles of the chunks that another layer does not have too.
    fn unshared(&self, other: &Self) -> impl Iterator<Item = (IVec2, Tile)> {
        let numbers_agree = self.sets.iter().zip(&other.sets).all(|(a, b)| a == b);
        (self.chunks.iter())
            .filter(move |&(key, chunk)| !numbers_agree || other.chunks.get(key) != Some(chunk))
            .flat_map(|(&key, chunk)| self.in_chunk(key, chunk))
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
        self.grid().check()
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
        let is_same = (old.grid(), old.tint, &old.sets) == (self.grid(), self.tint, &self.sets);
        (!is_same || !chunks.is_empty()).then(|| TileChanges {
            grid: self.grid(),
            tint: self.tint,
            sets: self.sets.clone(),
            chunks,
        })
    }

    pub(crate) fn apply(&mut self, changes: TileChanges) {
        (self.cell, self.orientation) = (changes.grid.cell, changes.grid.orientation);
        (self.tint, self.sets) = (changes.tint, changes.sets);
        for (key, chunk) in changes.chunks {
            match chunk {
                Some(chunk) => self.chunks.insert(key, chunk),
                None => self.chunks.remove(&key),
            };
        }
    }
}

/// Layers are equal if they show the same tiles, in whatever order they met their sets.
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
        (self.grid(), self.tint, self.chunks.len())
            == (other.grid(), other.tint, other.chunks.len())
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
