//! The faint picture, under the pointer, of what a click would put there.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use maquette_draw::{Body, Item};
use maquette_geom::{Color, Sprites};
use maquette_scene::{Drawable, Tile, Tiles};
use maquette_workbench::{Workbench, scene_sync, tab::Tab};

use super::{
    stamp::Stamp,
    state::{Layer, LayoutTool, Paint},
};
use crate::{
    mode::TileMode,
    state::{SelectedCells, TileModeState, cell_under, entity_parent, middle_under},
};

const OPACITY: f32 = 0.7;
/// How far the ghost floats over the layer, and so over any entity, in metres.
const LIFT: f32 = 0.01;
/// The most tiles that a ghost shows. A larger stamp shows only its outline.
const MOST_TILES: i32 = 1 << 14;

/// Updates the ghost. `pointer` is `None` unless it is idle over the viewport.
pub fn update_tile_ghost(bench: &mut Workbench, pointer: Option<Vec2>) {
    let Some(view) = bench.view() else { return };
    let (tab, state) = (view.tab, view.tab.state::<TileModeState>());
    let shows = tab.tooling.mode.is::<TileMode>() && state.tool.paints() && tab.preview.is_none();
    let target = pointer
        .filter(|&at| shows && view.handle_at(at).is_none())
        .and_then(|at| cell_under(&view, at))
        .filter(|&(_, cell)| {
            tab.state::<SelectedCells>()
                .0
                .is_none_or(|area| area.contains(cell))
        });
    let wanted = target.map(|(layer, cell)| {
        (
            state.paint.clone(),
            layer.placed.address.clone(),
            cell,
            tab.graph().revision(),
        )
    });
    if wanted != state.ghost {
        let items = target
            .map(|(layer, cell)| items(tab, layer, cell))
            .unwrap_or_default();
        if let Some(tab) = bench.tab_mut() {
            tab.state_mut::<TileModeState>().ghost = wanted;
            tab.show_ghost(items);
        }
    }
}

fn items(tab: &Tab, layer: Layer, cell: IVec2) -> Vec<Item> {
    let raised =
        |world_from_node: Affine3A| world_from_node * Affine3A::from_translation(Vec3::Z * LIFT);
    let stamp = match &tab.state::<TileModeState>().paint {
        Paint::Stamp(stamp) if stamp.size().as_i64vec2().element_product() <= MOST_TILES.into() => {
            Some(stamp.clone())
        }
        Paint::Wang(brush) => {
            let index = brush
                .terrain(tab.document())
                .and_then(|terrain| terrain.plain_tile(brush.colour));
            index.map(|index| Arc::new(Stamp::of(Tile::new(brush.set, index))))
        }
        Paint::Entity(class, fields) => {
            let parent = entity_parent(
                tab,
                maquette_puzzle::documents::level_of(tab.graph(), layer.slot),
            );
            let middle = middle_under(parent, layer, cell);
            let (document, grid) = (tab.document(), tab.document().piece_grid());
            let drawable = document.class(class).and_then(|class| {
                let mut node = class.node();
                node.fields.clone_from(fields);
                let place = match class.is_piece() {
                    true => grid.stand_in(grid.cell_at(middle)).to_affine(),
                    false => Affine3A::from_translation(middle),
                };
                Drawable::of_entity(
                    document,
                    class,
                    &node,
                    raised(parent.world_from_node * place),
                    OPACITY,
                )
            });
            return drawable
                .iter()
                .flat_map(|drawable| scene_sync::items(drawable, u64::MAX))
                .collect();
        }
        _ => None,
    };
    let Some(stamp) = stamp else {
        return Vec::new();
    };
    let corner = if tab.state::<TileModeState>().tool == LayoutTool::Brush {
        stamp.corner_for(cell)
    } else {
        cell
    };
    let grid = layer.tiles.grid();
    let mut tiles = Vec::from_iter(stamp.on(grid, corner));
    tiles.sort_by_key(|&(cell, _)| grid.drawing_order(cell));
    let batches = tiles
        .chunk_by(|a, b| a.1.set == b.1.set)
        .zip(0..)
        .filter_map(|(run, order)| {
            let atlas = tab.document().atlas(&layer.placed.address, run[0].1.set)?;
            let sprites = run
                .iter()
                .map(|&(cell, tile)| atlas.sprite(tile, grid.foot(cell)));
            let sprites = Arc::new(Sprites::new(
                atlas.bitmap.clone(),
                [order, 0, 0],
                sprites.collect(),
            ));
            let world_from_local = raised(layer.placed.world_from_node) * Tiles::NODE_FROM_PIXELS;
            Some(Item {
                body: Body::Sprites {
                    sprites,
                    color: Color::WHITE.faded(OPACITY),
                },
                world_from_local,
                rank: u64::MAX,
            })
        });
    batches.collect()
}
