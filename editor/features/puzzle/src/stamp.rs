//! Blocks of cells, and of tiles.

use glam::IVec2;
use maquette_geom::Flip;
use maquette_scene::{Tile, TileGrid, Tiles};

/// A rectangle of cells. Both corners are in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

/// A block of tiles that are painted together. Its empty cells leave the layer unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    size: IVec2,
    /// The tiles with their offsets from the top left corner, in reading order.
    tiles: Vec<(IVec2, Tile)>,
    /// Whether the column and the row that it was lifted from were odd, which gives it its shape on a
    /// staggered grid.
    parity: IVec2,
}

impl Area {
    pub fn between(a: IVec2, b: IVec2) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn count(self) -> i64 {
        self.size().as_i64vec2().element_product()
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.clamp(self.min, self.max) == cell
    }

    pub fn moved(self, offset: IVec2) -> Self {
        Self {
            min: self.min + offset,
            max: self.max + offset,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The outermost cells of the area. The corners come twice.
    pub fn rim(self) -> impl Iterator<Item = IVec2> {
        let (min, max) = (self.min, self.max);
        let sides = [
            (min, max.with_y(min.y)),
            (min.with_x(max.x), max),
            (min.with_y(max.y), max),
            (min, max.with_x(min.x)),
        ];
        sides
            .into_iter()
            .flat_map(|(min, max)| Self { min, max }.cells())
    }

    /// The cells of the area, in reading order.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

impl Stamp {
    pub fn new(size: IVec2, tiles: impl IntoIterator<Item = (IVec2, Tile)>) -> Self {
        let mut tiles = Vec::from_iter(tiles);
        tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
        Self {
            size,
            tiles,
            parity: IVec2::ZERO,
        }
    }

    pub fn of(tile: Tile) -> Self {
        Self::new(IVec2::ONE, [(IVec2::ZERO, tile)])
    }

    pub fn lift(layer: &Tiles, area: Area) -> Self {
        // A large area of a sparse map has far fewer tiles than cells.
        let tiles = match area.count() <= 1 << 16 {
            true => Vec::from_iter(
                area.cells()
                    .filter_map(|cell| Some((cell, layer.get(cell)?))),
            ),
            false => layer
                .iter()
                .filter(|&(cell, _)| area.contains(cell))
                .collect(),
        };
        let tiles = tiles
            .into_iter()
            .map(|(cell, tile)| (cell - area.min, tile));
        let is_staggered = layer.orientation.stagger().is_some();
        Self {
            parity: area.min & i32::from(is_staggered),
            ..Self::new(area.size(), tiles)
        }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn first(&self) -> Option<Tile> {
        self.tiles.first().map(|&(_, tile)| tile)
    }

    /// The cells and tiles of the stamp when its top left corner is at a cell.
    pub fn at(&self, corner: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        self.tiles
            .iter()
            .map(move |&(cell, tile)| (corner + cell, tile))
    }

    /// Like [`at`](Self::at), keeping the stamp's shape on a grid whose rows or columns are shifted.
    pub fn on(&self, grid: TileGrid, corner: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        (self.at(self.parity))
            .map(move |(cell, tile)| (grid.carried(cell, self.parity, corner), tile))
    }

    /// The cell of the stamp's top left corner when the pointer is at a cell.
    pub fn corner_for(&self, pointer: IVec2) -> IVec2 {
        pointer - (self.size - 1) / 2
    }

    /// The tile at an offset from the stamp's corner, when the stamp is repeated without end.
    pub fn repeated(&self, offset: IVec2) -> Option<Tile> {
        let within = offset.rem_euclid(self.size);
        let place = self
            .tiles
            .binary_search_by_key(&(within.y, within.x), |(cell, _)| (cell.y, cell.x));
        Some(self.tiles[place.ok()?].1)
    }

    pub fn flipped(&self, flip: Flip) -> Self {
        let turn = |&(cell, tile): &(IVec2, Tile)| {
            (
                Self::flip_cell(self.size, flip, cell),
                Tile {
                    flip: tile.flip.then(flip),
                    ..tile
                },
            )
        };
        Self {
            parity: self.parity,
            ..Self::new(flip.size(self.size), self.tiles.iter().map(turn))
        }
    }

    /// Where a cell of a block goes when the block is flipped.
    pub fn flip_cell(size: IVec2, flip: Flip, cell: IVec2) -> IVec2 {
        (flip.apply(2 * cell - (size - 1)) + flip.size(size) - 1) / 2
    }
}
