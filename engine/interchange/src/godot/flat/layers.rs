//! Tile layers, and how their grids are told to Godot.

use glam::{IVec2, Vec2, Vec2Swizzles};
use maquette_scene::{Orientation, Slot, TileGrid, Tiles};
use rustc_hash::FxHashSet;

use super::{Builder, sprites::NEAREST, tile_sets};
use crate::{
    godot::{resources::Properties, syntax, tree::Index},
    ldtk,
};

/// Values of Godot's `TileSet.TileShape`.
const SQUARE: u8 = 0;
const DIAMOND: u8 = 1;
const HALF_OFFSET_SQUARE: u8 = 2;
const HEXAGON: u8 = 3;

/// Values of Godot's `TileSet.TileLayout`.
const ODD_SHIFTED: u8 = 0;
const EVEN_SHIFTED: u8 = 1;
const DIAMOND_DOWN: u8 = 5;

/// A grid in Godot's terms, on which each cell has the same coordinates as on ours.
pub struct Grid {
    shape: u8,
    layout: u8,
    shifts_columns: bool,
    size: IVec2,
}

impl Grid {
    pub fn new(grid: TileGrid) -> Self {
        let mut converted = Self {
            shape: SQUARE,
            layout: ODD_SHIFTED,
            shifts_columns: false,
            size: grid.cell.as_ivec2(),
        };
        if grid.orientation == Orientation::Isometric {
            (converted.shape, converted.layout) = (DIAMOND, DIAMOND_DOWN);
        }
        let Some(stagger) = grid.orientation.stagger() else {
            return converted;
        };
        converted.shifts_columns = stagger.shifts_columns();
        let as_rows = |pair: IVec2| {
            if stagger.shifts_columns() {
                pair.yx()
            } else {
                pair
            }
        };
        let steps = as_rows(grid.corner(IVec2::splat(2)) - grid.corner(IVec2::ZERO)) / 2;
        // Godot's rows of hexagons are three quarters of a cell apart. Where that gives no whole
        // height, shifted squares have the same places and the same neighbours.
        let (shape, height) = match grid.orientation {
            Orientation::Staggered(_) => (DIAMOND, steps.y * 2),
            _ if steps.y % 3 == 0 => (HEXAGON, steps.y / 3 * 4),
            _ => (HALF_OFFSET_SQUARE, steps.y),
        };
        Self {
            shape,
            layout: if stagger.shifts_even() {
                EVEN_SHIFTED
            } else {
                ODD_SHIFTED
            },
            size: as_rows(steps.with_y(height)),
            ..converted
        }
    }

    /// The first properties of a tile set.
    pub fn properties(&self) -> Properties {
        Properties::default()
            .with("tile_shape", self.shape.to_string())
            .with("tile_layout", self.layout.to_string())
            .with(
                "tile_offset_axis",
                u8::from(self.shifts_columns).to_string(),
            )
            .with("tile_size", syntax::vector2i(self.size))
    }

    fn middle_of_first_cell(&self) -> Vec2 {
        let shift = match (self.layout, self.shifts_columns) {
            (EVEN_SHIFTED, false) => Vec2::X,
            (EVEN_SHIFTED, true) => Vec2::Y,
            _ => Vec2::ZERO,
        };
        (shift + 1.0) * 0.5 * self.size.as_vec2()
    }
}

/// Whether Godot has a grid like a layer's.
pub fn has_grid(layer: &Tiles) -> bool {
    !matches!(layer.orientation, Orientation::Oblique { .. })
}

/// Where a layer's own origin is in Godot's node for it.
pub fn origin(layer: &Tiles) -> Vec2 {
    match has_grid(layer) {
        true => Grid::new(layer.grid()).middle_of_first_cell() - layer.grid().middle(IVec2::ZERO),
        false => Vec2::ZERO,
    }
}

impl Builder<'_> {
    pub(super) fn fill_layer(&mut self, slot: Slot, layer: &Tiles, index: Index, collides: bool) {
        let placed = &self.graph[slot];
        if !has_grid(layer) {
            return self.add_loose_tiles(slot, layer, index);
        }
        let set = (self.tile_sets).for_layer(self.document, self.graph, slot, self.context);
        // The data starts with the version of its layout, and then has six numbers for each cell.
        let mut data = vec![0_u16];
        for (cell, tile) in layer.in_reading_order() {
            let (Ok(x), Ok(y)) = (i16::try_from(cell.x), i16::try_from(cell.y)) else {
                let what = "Tiles over 32,767 cells from the origin were left out";
                self.context.notes.add_for(what, &placed.node);
                continue;
            };
            match set.cell(tile) {
                Some(numbers) => data.extend([x as u16, y as u16].into_iter().chain(numbers)),
                None => {
                    let what = "Tiles that have no picture were left out";
                    self.context.notes.add_for(what, &placed.node)
                }
            }
        }
        let data = Vec::from_iter(data.into_iter().flat_map(u16::to_le_bytes));
        (self.tree).set_unless_usual(index, "self_modulate", syntax::color(layer.tint));
        self.tree.set(index, "texture_filter", NEAREST);
        if set.has_overlaps || layer.orientation != Orientation::Orthogonal {
            self.tree.set(index, "y_sort_enabled", "true");
        }
        self.tree.set(index, "tile_map_data", syntax::bytes(&data));
        self.tree.set(index, "tile_set", set.resource);
        if !collides {
            self.tree.set(index, "collision_enabled", "false");
        }
    }

    /// Notes each level that has IntGrid cells, and no tile for a player to stand on.
    pub(super) fn note_levels_with_nothing_solid(&mut self) {
        let (document, graph) = (self.document, self.graph);
        let collides = |slot: &Slot| self.places.get(slot).is_some_and(|place| place.collides);
        let has_cells = |&slot: &Slot| {
            let placed = &graph[slot];
            let first = placed.node.tiles().and_then(|layer| layer.iter().next());
            let set = first.and_then(|(_, tile)| document.tile_set(&placed.address, tile.set));
            set.is_some_and(|set| ldtk::is_int_grid(&placed.node, set))
        };
        let mut seen = FxHashSet::default();
        let int_grids = graph.subtree(Slot::ROOT).filter(collides).filter(has_cells);
        for level in int_grids.filter_map(|slot| graph[slot].parent) {
            let mut layers = graph.subtree(level).filter(collides);
            if seen.insert(level)
                && !layers.any(|it| tile_sets::has_solid_tile(document, &graph[it]))
            {
                let what = "Levels have IntGrid cells but nothing solid; tick Collides on the values that are walls";
                self.context.notes.add_for(what, &graph[level].node);
            }
        }
    }

    fn add_loose_tiles(&mut self, slot: Slot, layer: &Tiles, index: Index) {
        let placed = &self.graph[slot];
        let what = "Oblique layers became sprites, with no collision or animation";
        self.context.notes.add_for(what, &placed.node);
        let holder = self.tree.add_helper(index, "Tiles", "Node2D");
        (self.tree).set_unless_usual(holder, "modulate", syntax::color(layer.tint));
        for (cell, tile) in layer.in_reading_order() {
            if let Some(set) = self.document.tile_set(&placed.address, tile.set)
                && let Some(atlas) = self.document.atlas(&placed.address, tile.set)
            {
                let sprite = atlas.sprite(tile, layer.grid().foot(cell));
                self.add_sprite(holder, &set.name, &atlas.bitmap, &sprite);
            }
        }
    }
}
