//! What a level's tile layers are to the rules.
//!
//! A tile's `terrain` field says what it is, and one that has none is decoration. Where layers
//! overlap, the frontmost that is not floor counts, as it is what shows. A cell with no tile is floor if it lies
//! within the box around everything; beyond that box is wall.

use glam::{Affine3A, IVec2, UVec2};
use maquette_scene::{Address, Document, Orientation, Placed, Tile, TileSource, Tiles, Value};

use super::Fault;
use crate::{Direction, Severity, Terrain};

/// The field of a tile that says what ground it is.
pub const TERRAIN_FIELD: &str = "terrain";
/// The values of that field.
pub const TERRAINS: [(&str, Terrain); 4] = [
    ("floor", Terrain::Floor),
    ("water", Terrain::Water),
    ("weak_wall", Terrain::WeakWall),
    ("wall", Terrain::StrongWall),
];
const MOST_CELLS: i64 = 1 << 24;

#[derive(Default)]
pub struct Ground<'a> {
    layers: Vec<Layer<'a>>,
    faults: Vec<Fault>,
}

struct Layer<'a> {
    document: &'a Document,
    address: &'a Address,
    tiles: &'a Tiles,
    origin: IVec2,
    rank: u64,
}

/// What a tile of the layer at an address is, if it says.
pub fn terrain_of(document: &Document, layer: &Address, tile: Tile) -> Option<Terrain> {
    let Value::Text(name) = document
        .tile_set(layer, tile.set)?
        .field(tile.index, TERRAIN_FIELD)?
    else {
        return None;
    };
    TERRAINS
        .iter()
        .find(|(known, _)| known == name)
        .map(|&(_, terrain)| terrain)
}

impl<'a> Ground<'a> {
    pub fn add(
        &mut self,
        document: &'a Document,
        placed: &'a Placed,
        tiles: &'a Tiles,
        level_from_layer: Affine3A,
    ) {
        let (name, [width, height]) = (&placed.node.name, tiles.cell.to_array());
        let grid = document.piece_grid();
        let side = grid.side;
        let mut blame = |code, message| {
            self.faults.push(Fault {
                severity: Severity::Error,
                code,
                message,
                node: placed.address.clone(),
            })
        };
        if tiles.orientation != Orientation::Orthogonal {
            blame(
                "tile_size",
                format!("the layer “{name}” is not orthogonal, and a puzzle's cells are squares"),
            );
        } else if tiles.cell != UVec2::splat(side) {
            blame(
                "tile_size",
                format!(
                    "the layer “{name}” has {width}×{height} cells, and this puzzle's are {side}×{side}"
                ),
            );
        } else if let Some(UVec2 { x, y }) = odd_size(document, &placed.address, tiles) {
            blame(
                "tile_size",
                format!(
                    "the layer “{name}” has {x}×{y} tiles, and this puzzle's are {side}×{side}"
                ),
            );
        } else if !level_from_layer
            .matrix3
            .abs_diff_eq(glam::Mat3A::IDENTITY, 1e-4)
        {
            blame(
                "layer_turned",
                format!("the layer “{name}” is turned or scaled, so its cells are not the level's"),
            );
        } else {
            let origin =
                grid.cell_at(level_from_layer.transform_point3(grid.middle_of(IVec2::ZERO)));
            self.layers.push(Layer {
                document,
                address: &placed.address,
                tiles,
                origin,
                rank: placed.rank,
            });
            self.layers.sort_by_key(|layer| layer.rank);
        }
    }

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub fn layers(&self) -> impl Iterator<Item = (&'a Address, IVec2)> {
        self.layers
            .iter()
            .map(|layer| (layer.address, layer.origin))
    }

    /// `None` where there is no tile.
    pub fn at(&self, cell: IVec2) -> Option<Terrain> {
        let terrains = self.layers.iter().filter_map(|layer| {
            Some(layer.terrain(layer.tiles.get(cell.saturating_sub(layer.origin))?))
        });
        terrains.reduce(cover)
    }

    /// Every cell that has a tile, and the bare floor that can be reached from those of `pieces`.
    pub fn map(&self, pieces: &[IVec2]) -> Result<Vec<(IVec2, Terrain)>, &'static str> {
        let extents = self.layers.iter().filter_map(|layer| {
            Some(
                layer
                    .tiles
                    .extent()?
                    .map(|cell| cell.saturating_add(layer.origin)),
            )
        });
        let corners = extents.flatten().chain(pieces.iter().copied());
        let Some([low, high]) = corners
            .map(|cell| [cell; 2])
            .reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)])
        else {
            return Ok(Vec::new());
        };
        let size = high.as_i64vec2() - low.as_i64vec2() + 1;
        if size.max_element() > MOST_CELLS || size.element_product() > MOST_CELLS {
            return Err("the level cannot be played: the box around it has over 16 million cells");
        }
        let place = |cell: IVec2| {
            (cell.clamp(low, high) == cell)
                .then(|| ((cell.y - low.y) * size.x as i32 + cell.x - low.x) as usize)
        };

        let mut grid: Vec<Option<Terrain>> = vec![None; size.element_product() as usize];
        for layer in &self.layers {
            for (cell, tile) in layer.tiles.iter() {
                let (terrain, known) = (
                    layer.terrain(tile),
                    place(cell.saturating_add(layer.origin)).map(|place| &mut grid[place]),
                );
                known.into_iter().for_each(|known| {
                    *known = Some(known.map_or(terrain, |under| cover(under, terrain)))
                });
            }
        }
        let (mut seen, mut pending) = (vec![false; grid.len()], pieces.to_vec());
        while let Some(cell) = pending.pop() {
            if let Some(place) = place(cell)
                && !std::mem::replace(&mut seen[place], true)
                && *grid[place].get_or_insert(Terrain::Floor) != Terrain::StrongWall
            {
                pending.extend(
                    Direction::ALL.map(|direction| cell.saturating_add(direction.offset())),
                );
            }
        }
        let cell = |place: i32| low + IVec2::new(place % size.x as i32, place / size.x as i32);
        Ok((0..)
            .zip(grid)
            .filter_map(|(place, terrain)| Some((cell(place), terrain?)))
            .collect())
    }
}

impl Layer<'_> {
    fn terrain(&self, tile: Tile) -> Terrain {
        terrain_of(self.document, self.address, tile).unwrap_or(Terrain::Floor)
    }
}

/// What a cell is once one terrain lies over another.
fn cover(under: Terrain, over: Terrain) -> Terrain {
    if over == Terrain::Floor { under } else { over }
}

/// The size of a sheet's tiles, if a layer has some that are not a puzzle's.
fn odd_size(document: &Document, layer: &Address, tiles: &Tiles) -> Option<UVec2> {
    tiles
        .sets()
        .iter()
        .find_map(|&id| match document.tile_set(layer, id)?.source {
            TileSource::Sheet { size, .. } if size != tiles.cell => {
                tiles.iter().any(|(_, tile)| tile.set == id).then_some(size)
            }
            _ => None,
        })
}
