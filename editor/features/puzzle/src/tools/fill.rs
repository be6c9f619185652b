//! What the fill tool fills.

use glam::{Affine3A, IVec2, Vec3};
use maquette_puzzle::{
    Terrain,
    documents::{level_of, terrain_of},
};
use maquette_scene::{Kind, Slot, Tile};
use maquette_workbench::tool::View;

use super::{strokes::MOST_CELLS, visible};
use crate::{
    commands::cells::level_area,
    stamp::Area,
    state::{Layer, Paint, SelectedCells, TileModeState, tile_layers},
};

/// The connected cells that hold the same as `start`. A map has no edge, so the fill stops at the
/// selected cells, or the box around the level or, if it starts outside that, the edge of the view.
/// It also stops at the walls of other layers, so that a room's floor can be filled.
pub fn region(view: &View, layer: Layer, start: IVec2) -> Option<Vec<IVec2>> {
    let (tab, document) = (view.tab, view.tab.document());
    let bounds = tab
        .state::<SelectedCells>()
        .0
        .or(background_area(view, layer))
        .or(level_area(tab).filter(|area| area.contains(start)))
        .or_else(|| visible(view, layer))?;
    let reach = IVec2::splat(MOST_CELLS.isqrt() as i32 / 2);
    let bounds = if bounds.count() > MOST_CELLS {
        Area {
            min: bounds.min.max(start - reach),
            max: bounds.max.min(start + reach - 1),
        }
    } else {
        bounds
    };

    let others = Vec::from_iter(
        tile_layers(tab, level_of(tab.graph(), layer.slot))
            .into_iter()
            .filter(|other| {
                other.slot != layer.slot && other.placed.visible && other.lines_up_with(&layer)
            }),
    );
    let is_of_entities = matches!(tab.state::<TileModeState>().paint, Paint::Entity(..));
    let is_walled = |cell| {
        let terrain =
            |other: &Layer| terrain_of(document, &other.placed.address, other.tiles.get(cell)?);
        others.iter().filter_map(terrain).any(|terrain| {
            terrain != Terrain::Floor && (terrain != Terrain::Water || is_of_entities)
        })
    };
    // All the tiles of one blob terrain count as the same tile.
    let kind = |tile: Tile| {
        let terrains = document
            .tile_set(&layer.placed.address, tile.set)
            .into_iter()
            .flat_map(|set| &set.terrains);
        let blob = terrains
            .filter(|terrain| terrain.is_blob())
            .position(|terrain| terrain.tiles.contains_key(&tile.index));
        (tile.set, blob.ok_or(tile.index))
    };
    let likeness = |cell| (layer.tiles.get(cell).map(kind), is_walled(cell));

    let (wanted, mut region, mut pending) = (likeness(start), Vec::new(), vec![start]);
    let mut seen = vec![false; bounds.count().max(0) as usize];
    while let Some(cell) = pending.pop() {
        let within = cell - bounds.min;
        if bounds.contains(cell)
            && !std::mem::replace(
                &mut seen[(within.y * bounds.size().x + within.x) as usize],
                true,
            )
            && likeness(cell) == wanted
        {
            region.push(cell);
            pending.extend(layer.tiles.grid().neighbours(cell));
        }
    }
    Some(region)
}

/// The cells of a layer that its level's background covers. That is a locked shape behind all else.
fn background_area(view: &View, layer: Layer) -> Option<Area> {
    let graph = view.tab.graph();
    let level = Some(level_of(graph, layer.slot)).filter(|&level| level != Slot::ROOT)?;
    let is_background =
        |&slot: &Slot| graph[slot].node.locked && matches!(graph[slot].node.kind, Kind::Shape(_));
    let bounds = graph.extent(
        graph.children(level).next().filter(is_background)?,
        Affine3A::IDENTITY,
    );
    let hair = Vec3::splat(1e-3);
    Some(Area::between(
        layer.cell_at(bounds.min + hair),
        layer.cell_at(bounds.max - hair),
    ))
}
