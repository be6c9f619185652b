//! Moving, copying, flipping and clearing the selected cells.

use glam::Vec3;
use maquette_scene::{Address, EditError, Tiles, Transaction};

use super::{Shift, blobs, change};
use crate::{
    lifting::Lifted,
    stamp::{Area, Stamp},
};

pub fn apply(tx: &mut Transaction, lifted: &Lifted, shift: Shift) -> Result<(), EditError> {
    let here = lifted.area.moved(lifted.offset);
    for (layer, before) in &lifted.layers {
        let (stamp, blobs) = (Stamp::lift(before, lifted.area), blobs(tx, layer, before));
        let copies = match shift {
            Shift::Move(offset) => vec![(stamp.clone(), here.min + offset)],
            Shift::Copy(offset) => vec![
                (stamp.clone(), here.min),
                (stamp.clone(), here.min + offset),
            ],
            Shift::Flip(flip) => vec![(stamp.flipped(flip), here.min)],
            Shift::Clear => Vec::new(),
        };
        let places = copies
            .iter()
            .map(|(stamp, corner)| Area::between(*corner, corner + stamp.size() - 1));
        let seams = Vec::from_iter(places.chain([lifted.area]).flat_map(Area::rim));
        change(tx, layer, |tiles| {
            *tiles = Tiles::clone(before);
            stamp
                .at(lifted.area.min)
                .try_for_each(|(cell, _)| tiles.set(cell, None))?;
            copies
                .iter()
                .flat_map(|(stamp, corner)| stamp.on(before.grid(), *corner))
                .try_for_each(|(cell, tile)| tiles.set(cell, Some(tile)))?;
            blobs
                .iter()
                .try_for_each(|(set, terrain)| terrain.mend(*set, &seams, tiles))
        })?;
    }
    let (layer, _) = lifted.layers.first().ok_or(EditError::Gone)?;
    lifted
        .entities
        .iter()
        .try_for_each(|entity| shift_entity(tx, entity, layer, here, shift))
}

/// Moves, copies or removes an entity along with `area`, which is in the cells of `layer`.
fn shift_entity(
    tx: &mut Transaction,
    entity: &Address,
    layer: &Address,
    area: Area,
    shift: Shift,
) -> Result<(), EditError> {
    let (node, world_from_layer) = (
        tx.resolve(layer).ok_or(EditError::Gone)?,
        tx.world_from_node(layer),
    );
    let tiles = node.tiles().ok_or(EditError::Gone)?;
    let here = tx.world_from_node(entity);
    let cell = tiles.cell_at(
        world_from_layer
            .inverse()
            .transform_point3(here.translation.into()),
    );
    let carried = |offset| tiles.grid().carried(cell, area.min, area.min + offset);
    let (moved, to) = match shift {
        Shift::Clear => return tx.remove(tx.own_id(entity)?),
        Shift::Move(offset) => (entity.clone(), carried(offset)),
        Shift::Copy(offset) => (
            tx.duplicate(&[tx.own_id(entity)?])?[0].into(),
            carried(offset),
        ),
        Shift::Flip(flip) => (
            entity.clone(),
            area.min + Stamp::flip_cell(area.size(), flip, cell - area.min),
        ),
    };
    let offset: Vec3 = world_from_layer.transform_vector3(tiles.middle(to) - tiles.middle(cell));
    tx.place(&moved, glam::Affine3A::from_translation(offset) * here)
}
