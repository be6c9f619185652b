//! The grid that a document has as a map.

use super::cells::MOST_CELLS;
use super::kept;
use crate::plan::PIXELS_FROM_METRES;
use glam::IVec2;
use glam::UVec2;
use glam::Vec2;
use glam::Vec3Swizzles;
use maquette_geom::Rect;
use maquette_scene::Graph;
use maquette_scene::Kind;
use maquette_scene::PieceSet;
use maquette_scene::Placed;
use maquette_scene::Slot;
use maquette_scene::Tiles;

/// Cells along each side of the chunks of an infinite map.
pub const CHUNK: i32 = 16;

/// A finite layer spells out every cell, so a map with more in all its layers is written as chunks.
const MOST_FINITE_CELLS: u64 = MOST_CELLS;

pub struct Extent {
    /// In pixels.
    pub cell: UVec2,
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
            .unwrap_or(UVec2::splat(PieceSet::SPRITE_SIDE));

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
            cell,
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
            [chunk(low), chunk(high) + 1].map(|chunk| (chunk * CHUNK).as_vec2())
        }
        _ => [Vec2::ZERO, extent.size.max(UVec2::ONE).as_vec2()],
    };
    let grid = Rect::from_points(corners.map(|cell| cell * extent.cell.as_vec2()));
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
