//! Levels as JSON, for a game. The manual's page on puzzles describes it, and its keys never change.

use std::{collections::BTreeMap, path::Path};

use glam::IVec2;
use maquette_geom::Bitmap;
use maquette_scene::{
    Address, Document, FileError, Graph, Kind, Linked, Outputs, Resource, ResourceId, TileSource,
    Value, read_bytes, spell_link,
};
use serde_json::{Value as Json, json};

use super::{Level, levels};
use crate::{Goal, Terrain};

/// Pictures are named relative to `path`. One that has no file of its own is written beside it.
pub fn export_json(document: &Document, path: &Path) -> Result<(), FileError> {
    let mut pictures = Pictures {
        outputs: Outputs::new(document, path)?,
        extracted: 0,
    };
    let document = &document.rebased_with_prefabs(path);
    let graph = Graph::new(document);
    let mut sets = Vec::new();
    let level = |top| {
        level_json(&Level::new(document, &graph, top), &mut sets)
            .map_err(|cause| FileError::new(path, cause))
    };
    let levels = levels(&graph)
        .into_iter()
        .map(level)
        .collect::<Result<Vec<_>, _>>()?;
    let sets = Vec::from_iter(
        sets.iter()
            .map(|(layer, id)| set_json(document, layer, *id, &mut pictures)),
    );
    let outputs = pictures.outputs;
    let all = json!({ "format": "maquette-puzzle", "version": 1, "name": document.root().name, "tile_sets": sets, "levels": levels, "side_files": outputs.receipts() });
    outputs.write(format!("{all:#}\n").as_bytes())
}

/// The files that the tile sets' pictures are in. A picture that has none gets one beside the JSON.
struct Pictures {
    outputs: Outputs,
    extracted: usize,
}

impl Pictures {
    fn link_to(&mut self, image: &Linked<Bitmap>) -> Option<String> {
        let path = self.outputs.path();
        if image.path.is_absolute() {
            return Some(spell_link(Some(path), &image.path));
        }
        let bytes = match &image.embedded {
            Some(bytes) => bytes.to_vec(),
            None => read_bytes(&image.path).ok()?,
        };
        self.extracted += 1;
        let stem = format!("{}.tiles{}", path.file_stem()?.display(), self.extracted);
        let extension = image.path.extension().unwrap_or("png".as_ref());
        Some((self.outputs).add_beside(&stem, &extension.to_string_lossy(), bytes))
    }
}

/// `sets` gathers the tile sets in use, each with a layer that can see it.
fn level_json(level: &Level, sets: &mut Vec<(Address, ResourceId)>) -> Result<Json, String> {
    let plan = level.plan().map_err(|fault| fault.message)?;
    let corners = plan.terrain.iter().map(|&(cell, _)| [cell; 2]);
    let [low, high] = corners
        .reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)])
        .unwrap_or([IVec2::ZERO, IVec2::NEG_ONE]);
    let mut rows = vec![vec![' '; (high.x - low.x + 1) as usize]; (high.y - low.y + 1) as usize];
    for &(cell, terrain) in &plan.terrain {
        rows[(cell.y - low.y) as usize][(cell.x - low.x) as usize] = match terrain {
            Terrain::Floor | Terrain::FilledWater => '.',
            Terrain::StrongWall => '#',
            Terrain::WeakWall => '%',
            Terrain::Water => '~',
        };
    }

    let entities = level.entities.iter().zip(&plan.pieces).filter_map(|(&slot, piece)| {
        let node = &level.graph[slot].node;
        let class = node.class()?;
        let mut fields = node.fields.clone();
        fields.retain(|key, _| class.value(node, key).is_none());
        fields.extend(class.fields_of(node).filter_map(|field| Some((field.key.to_owned(), class.value(node, field.key)?))));
        Some(json!({ "class": class.id, "name": node.name, "x": piece.cell.x, "y": piece.cell.y, "fields": fields_json(&fields) }))
    });
    let layers = level.layers().filter_map(|(address, origin)| {
        let node = level.document.resolve(address)?;
        let Kind::Tiles(tiles) = &node.kind else { return None };
        let mut tiles = Vec::from_iter(tiles.iter());
        tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
        let rows = tiles.into_iter().map(|(cell, tile)| {
            let set = sets.iter().position(|(_, known)| *known == tile.set).unwrap_or_else(|| {
                sets.push((address.clone(), tile.set));
                sets.len() - 1
            });
            json!({ "x": cell.x + origin.x, "y": cell.y + origin.y, "set": set, "tile": tile.index, "flip": tile.flip.bits() })
        });
        Some(json!({ "name": node.name, "visible": node.visible, "tiles": Vec::from_iter(rows) }))
    });
    Ok(json!({
        "name": level.name(),
        "max_push_chain": plan.options.max_push_chain,
        "allow_grab": plan.options.allow_grab,
        "goal_group": if let Goal::Group(group) = plan.options.goal { Some(group) } else { None },
        "x": low.x,
        "y": low.y,
        "terrain": Vec::from_iter(rows.into_iter().map(String::from_iter)),
        "entities": Vec::from_iter(entities),
        "layers": Vec::from_iter(layers),
    }))
}

fn set_json(
    document: &Document,
    layer: &Address,
    id: ResourceId,
    pictures: &mut Pictures,
) -> Option<Json> {
    let set = document.tile_set(layer, id)?;
    let mut picture = |image| match document.resource_for(layer, image) {
        Some(Resource::Image(image)) => pictures.link_to(image),
        _ => None,
    };
    let tiles = BTreeMap::from_iter(
        set.tile_fields
            .iter()
            .map(|(index, fields)| (index, fields_json(fields))),
    );
    let mut json = json!({ "name": set.name, "tile_fields": tiles });
    match &set.source {
        &TileSource::Sheet {
            image,
            size,
            margin,
            spacing,
            ..
        } => {
            json["sheet"] = json!({ "image": picture(image), "tile_size": size, "margin": margin, "spacing": spacing });
        }
        TileSource::Pictures(cutouts) => {
            json["images"] = json!(BTreeMap::from_iter(
                cutouts
                    .iter()
                    .map(|(index, cutout)| (index, picture(cutout.image)))
            ))
        }
    }
    Some(json)
}

fn fields_json(fields: &BTreeMap<String, Value>) -> Json {
    let json = |value: &Value| match value {
        Value::None => Json::Null,
        Value::Bool(flag) => json!(flag),
        &Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(number as i64)
        }
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Color(color) => json!(color),
    };
    fields
        .iter()
        .map(|(key, value)| (key.clone(), json(value)))
        .collect()
}
