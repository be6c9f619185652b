//! Selected cells that are being moved, and ones that have been copied.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use maquette_scene::{Address, Placed, Tiles, Value, Version};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{Commit, Sequence, extend_step},
    tab::Tab,
    tool::View,
};

use super::{
    edits::TileEdit,
    stamp::{Area, Stamp},
    state::Layer,
};
use crate::{
    commands::{cells::SelectCells, paint::ChooseLayer},
    state::{
        SelectedCells, TileModeState, active_layer, active_level, cell_under, entities_of,
        entity_parent, level_under, middle_under, tile_layers,
    },
};

/// A tab's floating selection of cells, and its clipboard of cells.
#[derive(Default)]
pub struct LiftedCells {
    /// The selected cells after a move, and the version of the document that the move left.
    pub floating: Option<(Version, Lifted)>,
    /// The cells that Paste would paste.
    pub copied: Option<Copied>,
}

/// A floating selection of cells. Every move starts again from the layers as they were when the
/// cells were lifted, so tiles that they have passed over are restored.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifted {
    /// Each layer as it was when the cells were lifted. `area` is in the cells of the first.
    pub layers: Vec<(Address, Tiles)>,
    pub entities: Vec<Address>,
    pub area: Area,
    /// How far the cells have been moved since they were lifted.
    pub offset: IVec2,
}

/// A copied block of cells, with its entities. Layers go by name, so it can be pasted into any
/// level of the document.
pub struct Copied {
    size: IVec2,
    stamps: Vec<(String, Stamp)>,
    entities: Vec<(IVec2, String, BTreeMap<String, Value>)>,
}

/// The selected cells as a floating selection. It reuses the last one if nothing has been done
/// since they were moved.
pub fn lifted_cells(tab: &Tab) -> Option<Lifted> {
    let area = tab.state::<SelectedCells>().0?;
    if let Some((version, lifted)) = &tab.state::<LiftedCells>().floating
        && *version == tab.history().version()
        && lifted.area.moved(lifted.offset) == area
    {
        return Some(lifted.clone());
    }
    let (layers, entities) = selected_cells(tab, area)?;
    Some(Lifted {
        layers: layers
            .iter()
            .map(|layer| (layer.placed.address.clone(), layer.tiles.clone()))
            .collect(),
        entities: entities
            .iter()
            .map(|entity| entity.address.clone())
            .collect(),
        area,
        offset: IVec2::ZERO,
    })
}

pub fn copy_cells(tab: &Tab) -> Option<Copied> {
    let area = tab.state::<SelectedCells>().0?;
    let (layers, entities) = selected_cells(tab, area)?;
    let entity = |placed: &&Placed| {
        Some((
            layers[0].cell_at(placed.world_from_node.translation.into()) - area.min,
            placed.node.class()?.id.clone(),
            placed.node.fields.clone(),
        ))
    };
    Some(Copied {
        size: area.size(),
        stamps: layers
            .iter()
            .map(|layer| {
                (
                    layer.placed.node.name.clone(),
                    Stamp::lift(layer.tiles, area),
                )
            })
            .collect(),
        // A level has only one player, so the player is not copied.
        entities: entities
            .iter()
            .filter_map(entity)
            .filter(|(_, class, _)| class != "player")
            .collect(),
    })
}

/// The chosen layer and, with All Layers, the others that can be edited and the entities in an area.
fn selected_cells(tab: &Tab, area: Area) -> Option<(Vec<Layer<'_>>, Vec<&Placed>)> {
    let (chosen, level) = (active_layer(tab)?, active_level(tab));
    if !tab.state::<TileModeState>().selects_all_layers {
        return Some((vec![chosen], Vec::new()));
    }
    let is_free = |placed: &Placed| placed.visible && !placed.locked;
    let (mut layers, mut entities) = (tile_layers(tab, level), entities_of(tab, level));
    layers.retain(|other| {
        other.slot != chosen.slot && other.lines_up_with(&chosen) && is_free(other.placed)
    });
    layers.insert(0, chosen);
    entities.retain(|entity| {
        is_free(entity) && area.contains(chosen.cell_at(entity.world_from_node.translation.into()))
    });
    Some((layers, entities))
}

impl Copied {
    /// The command that pastes the block as one step, with its top left cell at a pixel, and
    /// selects it.
    pub fn paste(&self, view: &View, pixel: Vec2) -> Option<AnyCommand> {
        let ((chosen, corner), level) = (cell_under(view, pixel)?, level_under(view, pixel));
        let layers = tile_layers(view.tab, level);
        let entities = self.entities.iter().map(|(cell, class, fields)| {
            let parent = entity_parent(view.tab, level);
            TileEdit::Entities {
                parent: parent.address.clone(),
                class: class.clone(),
                fields: fields.clone(),
                places: vec![middle_under(parent, chosen, corner + cell)],
            }
        });
        let tiles = self.stamps.iter().filter_map(|(name, stamp)| {
            let layer = layers
                .iter()
                .find(|layer| layer.placed.node.name == *name)?
                .placed
                .address
                .clone();
            Some(TileEdit::Paint {
                verb: "Paste",
                layer,
                cells: stamp
                    .on(chosen.tiles.grid(), corner)
                    .map(|(cell, tile)| (cell, Some(tile)))
                    .collect(),
            })
        });
        let area = Area::between(corner, corner + self.size - 1);
        let after = [
            Commit.into(),
            ChooseLayer(chosen.placed.address.clone()).into(),
            SelectCells(Some(area)).into(),
        ];
        let edits = entities.chain(tiles).map(extend_step);
        Some(Sequence(edits.chain(after).collect()).into())
    }
}
