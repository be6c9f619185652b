//! Brushes that choose edge and corner tiles.
//!
//! As in Tiled's Wang sets, a tile has a colour at each of eight points around it, and tiles go
//! together where their points agree. A terrain with one colour is a *blob*: the painted cells are
//! inside it, and their tiles show which neighbours are too. With more colours, painting gives a
//! cell's points a colour, and its neighbours become the transitions.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Tile, TileGrid, Tiles};
use crate::ResourceId;

/// The kinds of ground that some tiles show, and where on each tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WangSet {
    /// What people call it.
    pub name: String,
    /// Which points of a tile count.
    pub kind: WangKind,
    /// Their names. The first is colour 1, and 0 is none.
    pub colours: Vec<String>,
    /// By index, the colours at [`POINTS`](Self::POINTS).
    pub tiles: BTreeMap<u32, [u8; 8]>,
}

/// Which of a tile's points count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WangKind {
    /// The four corners.
    Corner,
    /// The middles of the four sides.
    Edge,
    /// All eight.
    Mixed,
}

impl WangSet {
    /// Clockwise from the top, in half cells from the middle of a tile, with Y down.
    pub const POINTS: [IVec2; 8] = [
        IVec2::new(0, -1),
        IVec2::new(1, -1),
        IVec2::new(1, 0),
        IVec2::new(1, 1),
        IVec2::new(0, 1),
        IVec2::new(-1, 1),
        IVec2::new(-1, 0),
        IVec2::new(-1, -1),
    ];

    /// A blob from nine tiles, in reading order, that show one patch of it.
    pub fn from_patch(name: &str, indices: [u32; 9]) -> Self {
        let tiles = (0..9).zip(indices).map(|(place, index)| {
            let cell = IVec2::new(place % 3, place / 3) - 1;
            (
                index,
                Self::POINTS.map(|point| u8::from((cell + point).abs().max_element() <= 1)),
            )
        });
        Self {
            name: name.to_owned(),
            kind: WangKind::Mixed,
            colours: vec![name.to_owned()],
            tiles: tiles.collect(),
        }
    }

    /// The one colour of a blob goes by the same name.
    pub fn rename(&mut self, name: String) {
        if let [colour] = &mut self.colours[..] {
            colour.clone_from(&name);
        }
        self.name = name;
    }

    /// Whether it has one kind of ground, which meets only emptiness.
    pub fn is_blob(&self) -> bool {
        self.colours.len() == 1
    }

    /// The tile that stands for a colour: the one that has most of it.
    pub fn plain_tile(&self, colour: u8) -> Option<u32> {
        self.closest(IVec2::ZERO, [(colour, 1); 8])
    }

    /// Paints cells with a colour, and mends the tiles around them. `set` is this terrain's own.
    pub fn paint(
        &self,
        set: ResourceId,
        colour: u8,
        cells: &[IVec2],
        layer: &mut Tiles,
    ) -> Result<(), &'static str> {
        if self.is_blob() {
            let plain = self.plain_tile(colour).map(|index| Tile::new(set, index));
            cells.iter().try_for_each(|&cell| layer.set(cell, plain))?;
            return self.mend(set, cells, layer);
        }
        let grid = layer.grid();
        let points_of =
            |cell| Self::POINTS.map(|point| (grid.steps_to(cell) * 2 + point).to_array());
        let points = BTreeSet::from_iter(cells.iter().copied().flat_map(points_of));
        let painted = BTreeSet::from_iter(cells.iter().map(|cell| cell.to_array()));
        for cell in around(grid, cells) {
            let present = self.colours_at(set, cell, layer);
            if present.is_some() || painted.contains(&cell.to_array()) {
                let own = points_of(cell);
                let wanted = std::array::from_fn(|point| match points.contains(&own[point]) {
                    true => (colour, 16),
                    false => (present.map_or(0, |colours| colours[point]), 1),
                });
                self.fit(set, cell, wanted, layer)?;
            }
        }
        Ok(())
    }

    /// Gives the cells of a blob that are among or beside these the tiles that their neighbours call for.
    pub fn mend(
        &self,
        set: ResourceId,
        cells: &[IVec2],
        layer: &mut Tiles,
    ) -> Result<(), &'static str> {
        let grid = layer.grid();
        for cell in around(grid, cells).filter(|_| self.is_blob()) {
            let is_inside = |offset: IVec2| {
                self.colours_at(set, grid.beside(cell, offset), layer)
                    .is_some()
            };
            if is_inside(IVec2::ZERO) {
                // A corner joins only where the edges beside it do, and an edge shows more than it.
                let wanted = Self::POINTS.map(|point| {
                    let joins = [point, point.with_x(0), point.with_y(0)]
                        .into_iter()
                        .all(is_inside);
                    (
                        u8::from(joins),
                        if point.element_product() == 0 { 4 } else { 1 },
                    )
                });
                self.fit(set, cell, wanted, layer)?;
            }
        }
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_known = self
            .tiles
            .values()
            .flatten()
            .all(|&colour| usize::from(colour) <= self.colours.len());
        is_known
            .then_some(())
            .ok_or("one of its terrain's tiles has a colour that the terrain does not")
    }

    fn fit(
        &self,
        set: ResourceId,
        cell: IVec2,
        wanted: [(u8, u32); 8],
        layer: &mut Tiles,
    ) -> Result<(), &'static str> {
        let is_right = self
            .colours_at(set, cell, layer)
            .is_some_and(|colours| self.mismatch(colours, wanted) == 0);
        match self.closest(cell, wanted).filter(|_| !is_right) {
            Some(index) => layer.set(cell, Some(Tile::new(set, index))),
            None => Ok(()),
        }
    }

    /// Among equally good tiles, a cell always gets the same one: mostly the first.
    fn closest(&self, cell: IVec2, wanted: [(u8, u32); 8]) -> Option<u32> {
        let least = self
            .tiles
            .values()
            .map(|&colours| self.mismatch(colours, wanted))
            .min()?;
        let best = Vec::from_iter(
            self.tiles
                .iter()
                .filter(|&(_, &colours)| self.mismatch(colours, wanted) == least),
        );
        let scattered = (cell.x.wrapping_mul(73_856_093) ^ cell.y.wrapping_mul(19_349_663))
            .cast_unsigned()
            .wrapping_mul(0x9E37_79B9)
            >> 16;
        Some(
            *best
                .get(scattered as usize % (2 * best.len()))
                .unwrap_or(&best[0])
                .0,
        )
    }

    /// `wanted` has each point's colour, and what getting it wrong costs.
    fn mismatch(&self, colours: [u8; 8], wanted: [(u8, u32); 8]) -> u32 {
        let counts = |point: usize| {
            self.kind == WangKind::Mixed || (point % 2 == 1) == (self.kind == WangKind::Corner)
        };
        (0..8)
            .filter(|&point| counts(point) && colours[point] != wanted[point].0)
            .map(|point| wanted[point].1)
            .sum()
    }

    /// As the cell's tile lies, if it is one of this terrain's.
    fn colours_at(&self, set: ResourceId, cell: IVec2, layer: &Tiles) -> Option<[u8; 8]> {
        let tile = layer.get(cell).filter(|tile| tile.set == set)?;
        let colours = self.tiles.get(&tile.index)?;
        let source = |point| {
            Self::POINTS
                .iter()
                .position(|&from| tile.flip.apply(from) == point)
        };
        Some(Self::POINTS.map(|point| source(point).map_or(0, |from| colours[from])))
    }
}

/// Some cells and their neighbours, each once, in reading order.
fn around(grid: TileGrid, cells: &[IVec2]) -> impl Iterator<Item = IVec2> + use<> {
    let near = cells.iter().flat_map(|&cell| {
        WangSet::POINTS
            .into_iter()
            .chain([IVec2::ZERO])
            .map(move |offset| grid.beside(cell, offset))
    });
    let mut near = Vec::from_iter(near);
    near.sort_unstable_by_key(|cell| (cell.y, cell.x));
    near.dedup();
    near.into_iter()
}
