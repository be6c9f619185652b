//! What the rules of a layer make, as plain tile layers.
//!
//! Rules stack tiles and put them between cells, and a tile layer can do neither. So their tiles are
//! dealt out among several, called planes, which lie in one locked group.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};
use maquette_geom::{Flip, Transform};
use maquette_scene::{
    EditError, Kind, Node, NodeId, Position, ResourceId, Tile, Tiles, Transaction, Value,
};
use rustc_hash::FxHashMap;

use super::{
    in_metres,
    rules::{AutoTile, Rules, cells},
    text_of,
};

/// The field of a plane that says which one it is.
pub const PLANE: &str = "ldtk.plane";
const MOST_PLANES: usize = 4096;

/// Tells the planes of a layer apart, and sorts them from the back to the front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Plane {
    band: i32,
    /// How many tiles of its band are under one of its own in the same place.
    depth: i32,
    /// How far it lies from the grid, in pixels.
    offset: [i32; 2],
    percent_opaque: i32,
}

/// Puts tiles in the planes of a group. With an area, they replace what is in those cells, and
/// those that land outside it are left out.
pub fn fill(
    tx: &mut Transaction,
    group: NodeId,
    rules: &Rules,
    set: ResourceId,
    tiles: &[AutoTile],
    area: Option<[IVec2; 2]>,
) -> Result<(), EditError> {
    let known = tx.children(group).filter_map(|id| {
        let node = tx.node(id)?;
        Some((
            Plane::parse(text_of(node, PLANE)?)?,
            (Some(id), node.tiles()?.clone()),
        ))
    });
    let mut planes = BTreeMap::from_iter(known);
    let holder = tx.node(group).ok_or(EditError::Gone)?.clone();
    let refused = |cause| EditError::invalid(&holder, cause);
    for (_, layer) in planes.values_mut() {
        for cell in area.into_iter().flat_map(|[low, high]| cells(low, high)) {
            layer.set(cell, None).map_err(refused)?;
        }
    }

    let (side, bands, mut depths) = (
        IVec2::splat(rules.definition.grid_size.0),
        rules.bands(),
        FxHashMap::default(),
    );
    for tile in tiles {
        let cell = tile.at.div_euclid(side);
        if area.is_some_and(|[low, high]| cell.clamp(low, high) != cell) {
            continue;
        }
        let band = bands.get(&tile.rule).map_or(0, |&band| band as i32);
        let depth = *depths
            .entry((band, tile.at))
            .and_modify(|depth| *depth += 1)
            .or_insert(0);
        let percent_opaque = (tile.alpha.clamp(0.0, 1.0) * 100.0).round() as i32;
        let plane = Plane {
            band,
            depth,
            offset: tile.at.rem_euclid(side).into(),
            percent_opaque,
        };
        let (_, layer) = planes
            .entry(plane)
            .or_insert_with(|| (None, Tiles::new(UVec2::splat(side.x as u32))));
        let flip = Flip::from_bits(u32::from(tile.flips & 3));
        layer
            .set(
                cell,
                Some(Tile {
                    set,
                    index: tile.index,
                    flip,
                }),
            )
            .map_err(refused)?;
        if planes.len() > MOST_PLANES {
            return Err(refused(
                "its tiles are stacked or scattered in over 4,096 ways",
            ));
        }
    }

    let mut position = Position::FirstIn(group);
    for (plane, (id, layer)) in planes {
        let id = match id {
            Some(id) if layer.is_empty() => {
                tx.remove(id)?;
                continue;
            }
            Some(id) => tx
                .edit(&id.into(), |node| node.kind = Kind::Tiles(layer))
                .map(|()| id)?,
            None => tx.insert(position, plane.node(rules, layer))?,
        };
        position = Position::After(id);
    }
    Ok(())
}

impl Plane {
    fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<i32> = text
            .split(' ')
            .map(|it| it.parse().ok())
            .collect::<Option<_>>()?;
        let [band, depth, x, y, percent_opaque] = numbers.try_into().ok()?;
        Some(Self {
            band,
            depth,
            offset: [x, y],
            percent_opaque,
        })
    }

    fn node(self, rules: &Rules, layer: Tiles) -> Node {
        let Self {
            band,
            depth,
            offset: [x, y],
            percent_opaque,
        } = self;
        let origin = IVec2::new(x, y).as_vec2() + rules.definition.tile_shift(rules.set);
        let mut node = Node::new(
            format!("{} {band}.{}", rules.definition.identifier, depth + 1),
            Kind::Tiles(layer),
        );
        (node.transform, node.opacity) = (
            Transform::at(in_metres(origin)),
            percent_opaque as f32 / 100.0,
        );
        node.fields
            .insert(Tiles::GENERATED.into(), Value::Bool(true));
        node.fields.insert(
            PLANE.into(),
            Value::Text(format!("{band} {depth} {x} {y} {percent_opaque}")),
        );
        node
    }
}
