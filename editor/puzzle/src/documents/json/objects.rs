//! The pieces of a level, and the other things that stand in it, as JSON.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, vec2};
use maquette_geom::Aabb;
use maquette_scene::{Class, Kind, Node, PIXELS_PER_METRE, Placed, Value};
use serde_json::{Value as Json, json};

use super::{Sets, fields_json};
use crate::{Plan, documents::Level};

/// The field in which an object or a tile from Tiled has its class.
const CLASS_FIELD: &str = "tiled.class";

/// The fields that serve only to write an object back into a Tiled map.
const BOOKKEEPING: [&str; 5] = [
    CLASS_FIELD,
    "tiled.name",
    "tiled.object",
    "tiled.template",
    "tiled.type.tiled.template",
];

/// A level's `entities` and its `objects`. The first are its pieces, and then all that has a class
/// of the user's own. So no entity has the class of a piece unless the rules know it as one.
pub(super) fn records(level: &Level, plan: &Plan, sets: &mut Sets) -> (Vec<Json>, Vec<Json>) {
    let pieces = level.entities.iter().zip(&plan.pieces);
    let mut entities =
        Vec::from_iter(pieces.filter_map(|(&slot, it)| piece(&level.graph[slot].node, it.cell)));
    let mut objects = Vec::new();
    for slot in level.graph.subtree(level.top) {
        let placed = &level.graph[slot];
        let is_in_entity = level
            .graph
            .ancestors(slot)
            .any(|above| level.graph[above].node.own_class().is_some());
        if is_object(&placed.node) && (!is_in_entity || placed.node.class().is_some()) {
            let mut record = object(level, placed, sets);
            if placed.node.own_class().is_some() {
                record["id"] = json!(placed.address);
            }
            let is_own = |class: &str| !level.document.class(class).is_some_and(Class::is_piece);
            match record["class"].as_str().is_some_and(is_own) {
                true => entities.push(record),
                false => objects.push(record),
            }
        }
    }
    (entities, objects)
}

fn piece(node: &Node, cell: IVec2) -> Option<Json> {
    Some(record(
        Some(&node.piece()?.id),
        node,
        cell,
        node.fields_with_defaults(),
    ))
}

/// Whether a node is something other than a piece or a layer.
fn is_object(node: &Node) -> bool {
    let was_layer = |kind: &str| matches!(kind, "group" | "imagelayer");
    match (&node.kind, node.fields.get("tiled.kind")) {
        (Kind::Entity(_), _) => node.piece().is_none(),
        (Kind::Shape(_) | Kind::Sprite(_), _) => true,
        (Kind::Group, Some(Value::Text(kind))) => !was_layer(kind),
        _ => false,
    }
}

fn object(level: &Level, placed: &Placed, sets: &mut Sets) -> Json {
    let node = &*placed.node;
    let tile = match node.kind {
        Kind::Sprite(tile) => Some(tile),
        _ => None,
    };
    let set = tile.and_then(|tile| level.document.tile_set(&placed.address, tile.set));
    let of_tile = (tile.zip(set)).and_then(|(tile, set)| set.tile_fields.get(&tile.index));
    let mut fields = of_tile.cloned().unwrap_or_default();
    fields.extend(node.fields_with_defaults());
    let class = match (&node.kind, fields.get(CLASS_FIELD)) {
        (Kind::Entity(class), _) | (_, Some(Value::Text(class))) => Some(class.clone()),
        _ => None,
    };

    let level_from_world = level.world_from_level().inverse();
    let outline = level
        .graph
        .find(&placed.address)
        .and_then(|slot| level.graph.outline_of(slot));
    let covering = outline.map_or(placed, |slot| &level.graph[slot]);
    let level_from_node = level_from_world * covering.world_from_node;
    let bounds = match (&covering.node.kind, &covering.drawable) {
        // A shape's form would add the width of its stroke.
        (Kind::Shape(shape), _) => {
            let path = shape.outline.path();
            let tolerance = path.bounds().size().max_element() * 1e-4;
            let corners = (path.contours.iter()).flat_map(|contour| contour.flatten(tolerance));
            Aabb::from_points(corners.map(|it| level_from_node.transform_point3(it.extend(0.0))))
        }
        (Kind::Sprite(_), Some(form)) => form.bounds_in(level_from_world),
        _ => Aabb::EMPTY,
    };
    let bounds = match bounds.is_empty() {
        true => Aabb::from_points([Vec3::from(level_from_node.translation)]),
        false => bounds,
    };
    let pixels = |metres: Vec2| {
        (metres.as_dvec2() * f64::from(PIXELS_PER_METRE) * 100.0).round() / 100.0 + 0.0
    };
    let (corner, size) = (
        pixels(vec2(bounds.min.x, -bounds.max.y)),
        pixels(bounds.size().truncate()),
    );
    let cell = ((corner + size / 2.0) / f64::from(level.document.piece_grid().side))
        .floor()
        .as_ivec2();

    let mut json = record(class.as_deref(), node, cell, fields);
    json["bounds"] = json!([corner.x, corner.y, size.x, size.y]);
    if let Some(tile) = tile {
        json["set"] = sets.place_of(&placed.address, tile.set).into();
        (json["tile"], json["flip"]) = (tile.index.into(), tile.flip.bits().into());
    }
    json
}

fn record(
    class: Option<&str>,
    node: &Node,
    cell: IVec2,
    mut fields: BTreeMap<String, Value>,
) -> Json {
    fields.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
    json!({
        "class": class,
        "name": node.name,
        "x": cell.x,
        "y": cell.y,
        "fields": fields_json(&fields),
    })
}
