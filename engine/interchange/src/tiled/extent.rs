//! The grid that a document has as a map.

use glam::{IVec2, UVec2, Vec2, Vec3Swizzles};
use maquette_geom::Rect;
use maquette_scene::{Graph, Kind, Orientation, PieceGrid, Placed, Slot, TileGrid, Tiles};

use super::{cells::MOST_CELLS, element::Element, grid, kept};
use crate::plan::PIXELS_FROM_METRES;

/// Cells along each side of the chunks of an infinite map.
pub const CHUNK: i32 = 16;

/// A finite layer spells out every cell, so a map with more in all its layers is written as chunks.
const MOST_FINITE_CELLS: u64 = MOST_CELLS;

pub struct Extent {
    pub grid: TileGrid,
    /// In cells. An infinite map has one too, which limits nothing.
    pub size: UVec2,
    pub is_infinite: bool,
    /// The least and the greatest cell that has a tile.
    filled: Option<[IVec2; 2]>,
}

impl Extent {
    /// The size that the document was imported with, grown to hold its tiles. One that was not
    /// imported gets room for its entities too.
    pub fn of(graph: &Graph) -> Self {
        let fields = &graph[Slot::ROOT].node.fields;
        let pair = |x, y| Some(UVec2::new(kept::whole(fields, x)?, kept::whole(fields, y)?));
        let layers = || graph.iter().filter_map(|(_, placed)| tiles_of(placed));
        let kept_cell = pair("tilewidth", "tileheight")
            .map(|cell| cell.clamp(UVec2::ONE, UVec2::splat(Tiles::LARGEST_CELL)))
            .filter(|&cell| layers().any(|layer| layer.cell == cell) || layers().next().is_none());
        let cell = (kept_cell.or(layers().next().map(|layer| layer.cell)))
            .unwrap_or(UVec2::splat(PieceGrid::of_root(fields).side));
        // A map with no tile layers has its orientation in its fields.
        let kept_orientation = || {
            let mut map = Element::new("map");
            kept::restore_attributes(fields, "", &mut map);
            Some(grid::read(&map).ok()?.orientation)
        };
        let orientation = (layers()
            .find(|layer| layer.cell == cell)
            .map(|layer| layer.orientation))
        .or_else(kept_orientation)
        .unwrap_or_default();

        let filled = (layers().filter_map(Tiles::extent))
            .reduce(|[low, high], [min, max]| [low.min(min), high.max(max)]);
        let [low, high] = filled.unwrap_or_default();
        let kept_size = pair("width", "height");
        let is_kept_infinite = kept::is_set(fields, "infinite");
        let entities = graph
            .iter()
            .filter(|(_, placed)| placed.node.piece().is_some());
        let size = match kept_size {
            Some(size) if is_kept_infinite => size,
            Some(size) => size.max((high + 1).max(IVec2::ONE).as_uvec2()),
            None => entities
                .map(|(_, placed)| (pixel_origin(placed) / cell.as_vec2()).ceil().as_uvec2())
                .fold((high + 1).max(IVec2::ONE).as_uvec2(), UVec2::max),
        };
        let area = size.as_u64vec2().element_product();
        let is_vast = area.saturating_mul(layers().count() as u64) > MOST_FINITE_CELLS;
        Self {
            grid: TileGrid { cell, orientation },
            size,
            is_infinite: is_kept_infinite || low.min_element() < 0 || is_vast,
            filled,
        }
    }
}

/// The whole of a map that came from Tiled, in pixels with Y down. As in Tiled's own pictures, an
/// infinite map is its chunks, and there is room for every tile layer's offset.
pub fn map_page(graph: &Graph) -> Option<Rect> {
    kept::whole(&graph[Slot::ROOT].node.fields, "width")?;
    let extent = Extent::of(graph);
    let corners = match extent.filled {
        Some([low, high]) if extent.is_infinite => {
            let chunk = |cell: IVec2| cell.div_euclid(IVec2::splat(CHUNK));
            [chunk(low), chunk(high) + 1].map(|chunk| chunk * CHUNK)
        }
        _ => {
            let most = UVec2::splat(2 * Tiles::FARTHEST as u32);
            [IVec2::ZERO, extent.size.clamp(UVec2::ONE, most).as_ivec2()]
        }
    };
    let mut grid = Rect::from_points(extent.grid.outline_of_block(corners[0], corners[1] - 1));
    if extent.grid.orientation == Orientation::Isometric {
        grid = Rect::new(grid.min.ceil(), grid.size().floor());
    }
    let layers = graph
        .iter()
        .filter(|(_, placed)| tiles_of(placed).is_some());
    let shifted =
        layers.map(|(_, placed)| grid.translated((pixel_origin(placed) * 64.0).round() / 64.0));
    Some(shifted.fold(grid, Rect::union).rounded_out())
}

/// Where a node is on the page.
pub fn pixel_origin(placed: &Placed) -> Vec2 {
    placed.world_from_node.translation.xy() * PIXELS_FROM_METRES
}

fn tiles_of(placed: &Placed) -> Option<&Tiles> {
    match &placed.node.kind {
        Kind::Tiles(layer) => Some(layer),
        _ => None,
    }
}
