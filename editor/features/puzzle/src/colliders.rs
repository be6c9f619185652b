//! Draws the collision shapes of tiles over them.

use glam::{Affine3A, IVec2, Vec2};
use maquette_geom::Color;
use maquette_scene::{Collider, Kind, Placed, Slot, Tile, Tiles, Workspace};
use maquette_workbench::{
    hooks::ViewportHook, overlays::Overlay, tool::View, viewport::painter::Painter,
};

use crate::{
    stamp::Area,
    state::Layer,
    tools::grid::{MOST_MARKED_CELLS, visible},
};

pub const COLLIDERS: Overlay =
    Overlay::on("overlay.tile_collision", "Show Tiles' Collision Shapes");

const COLOR: Color = Color::rgb(0x00E5FF);
/// The most tiles whose shapes are drawn in one frame.
const MOST_TILES: usize = 4000;

pub struct ColliderMarks;

impl ViewportHook for ColliderMarks {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let (tab, graph) = (view.tab, view.tab.graph());
        let is_a_map = tab.document().workspace() == Workspace::TileMap
            || tab.node_index().layers().next().is_some();
        if !is_a_map || tab.game().is_some() || !COLLIDERS.is_shown(tab) {
            return;
        }
        let mut tiles = Vec::new();
        let has_own = tab
            .document()
            .tile_sets()
            .iter()
            .any(|(_, set)| !set.colliders.is_empty());
        let may_have =
            |&slot: &Slot| graph[slot].visible && (has_own || graph[slot].address.own().is_none());
        for slot in tab.node_index().layers().filter(may_have) {
            let placed = &graph[slot];
            let has_shapes = |&set| {
                tab.document()
                    .tile_set(&placed.address, set)
                    .is_some_and(|set| !set.colliders.is_empty())
            };
            let Some(layer) = placed
                .node
                .tiles()
                .filter(|layer| layer.sets().iter().any(has_shapes))
            else {
                continue;
            };
            let cells = in_view(
                view,
                Layer {
                    slot,
                    placed,
                    tiles: layer,
                },
            )
            .into_iter()
            .flat_map(Area::cells);
            tiles.extend(
                cells.filter_map(|cell| Some((placed, layer.get(cell)?, layer.grid().foot(cell)))),
            );
        }
        if has_own {
            let slots = graph.touching(&view.viewpoint, view.viewpoint.rect());
            tiles.extend(
                slots
                    .into_iter()
                    .filter_map(|slot| match graph[slot].node.kind {
                        Kind::Sprite(tile) => Some((&graph[slot], tile, IVec2::ZERO)),
                        _ => None,
                    }),
            );
        }
        tiles.retain(|&(placed, tile, _)| !colliders_of(view, placed, tile).is_empty());
        for &(placed, tile, foot) in tiles.iter().take_while(|_| tiles.len() <= MOST_TILES) {
            paint_tile(view, placed, tile, foot, painter);
        }
    }
}

/// The cells whose tiles may be in view, unless they are too many to mark.
fn in_view(view: &View, layer: Layer) -> Option<Area> {
    let seen = visible(view, layer)?;
    // A tall tile reaches into view from a few cells outside it.
    let mut area = Area {
        min: seen.min - 4,
        max: seen.max + 4,
    };
    if area.count() > MOST_MARKED_CELLS {
        let [low, high] = layer.tiles.extent()?;
        (area.min, area.max) = (area.min.max(low), area.max.min(high));
    }
    (area.min.cmple(area.max).all() && area.count() <= MOST_MARKED_CELLS).then_some(area)
}

fn colliders_of<'a>(view: &View<'a>, placed: &Placed, tile: Tile) -> &'a [Collider] {
    let set = view.tab.document().tile_set(&placed.address, tile.set);
    set.and_then(|set| set.colliders.get(&tile.index))
        .map_or(&[], Vec::as_slice)
}

/// `foot` is where the tile stands in its node's plane of pixels.
fn paint_tile(view: &View, placed: &Placed, tile: Tile, foot: IVec2, painter: &mut Painter) {
    let Some(atlas) = view.tab.document().atlas(&placed.address, tile.set) else {
        return;
    };
    let sprite = atlas.sprite(tile, foot);
    let world_from_pixels: Affine3A = placed.world_from_node * Tiles::NODE_FROM_PIXELS;
    let [across, down] = [IVec2::X, IVec2::Y].map(|axis| tile.flip.apply(axis).as_vec2());
    let in_world = |&corner: &Vec2| {
        let offset = corner - sprite.frame.size().as_vec2() * 0.5;
        world_from_pixels.transform_point3(
            (sprite.rect().centre() + across * offset.x + down * offset.y).extend(0.0),
        )
    };
    for collider in colliders_of(view, placed, tile) {
        let mut corners = Vec::from_iter(collider.corners().iter().map(in_world));
        corners.extend(
            corners
                .first()
                .copied()
                .filter(|_| matches!(collider, Collider::Polygon(_))),
        );
        for side in corners.windows(2) {
            painter.world_line(side[0], side[1], view.style.line_width, COLOR.faded(0.7));
        }
    }
}
