//! Levels as JSON, for a game. The manual's page on puzzles describes it, and its keys never change.
//!
//! The keys of every record are in alphabetical order. Tiles are written as they are read from
//! their layers, since a level may have millions.

mod objects;

use std::{collections::BTreeMap, path::Path};

use glam::IVec2;
use maquette_geom::Bitmap;
use maquette_scene::{
    Address, Document, FileError, Graph, Linked, Outputs, PIXELS_PER_METRE, Resource, ResourceId,
    TileSource, Tiles, Value, read_bytes, spell_link,
};
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{Level, levels};
use crate::{Goal, Plan, Terrain};

#[derive(Serialize)]
struct FileRecord<'a> {
    format: &'a str,
    levels: Vec<LevelRecord<'a>>,
    name: &'a str,
    side_files: Vec<String>,
    tile_sets: Vec<Option<Json>>,
    version: u32,
}

#[derive(Serialize)]
struct LevelRecord<'a> {
    allow_grab: bool,
    entities: Vec<Json>,
    goal_group: Option<i32>,
    layers: Vec<LayerRecord<'a>>,
    max_push_chain: Option<u32>,
    name: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Json>,
    terrain: Vec<String>,
    x: i32,
    y: i32,
}

#[derive(Serialize)]
struct LayerRecord<'a> {
    name: &'a str,
    tiles: TileList<'a>,
    visible: bool,
}

/// The tiles of a layer, which are written in reading order.
struct TileList<'a> {
    tiles: &'a Tiles,
    /// The cell of the level at which the layer's origin is.
    origin: IVec2,
    /// The place in the file of each set that the layer uses.
    sets: BTreeMap<ResourceId, usize>,
}

#[derive(Serialize)]
struct TileRecord {
    flip: u32,
    set: usize,
    tile: u32,
    x: i32,
    y: i32,
}

/// The tile sets in use, in the order in which they come up, each with a node that can see it.
#[derive(Default)]
struct Sets(Vec<(Address, ResourceId)>);

/// Writes every level, and returns notes on those that it had to leave out.
///
/// Pictures are named relative to `path`. One that has no file of its own is written beside it.
pub fn export_json(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let mut pictures = Pictures {
        outputs: Outputs::new(document, path)?,
        extracted: 0,
    };
    let document = &document.rebased_with_prefabs(path);
    let graph = Graph::new(document);
    let (mut sets, mut records, mut notes) = (Sets::default(), Vec::new(), Vec::new());
    for top in levels(&graph) {
        let level = Level::new(document, &graph, top);
        if level.unread_diagram().is_some() {
            notes.push(format!(
                "“{}” is not a valid level, and was left out.",
                level.name()
            ));
            continue;
        }
        let plan = (level.plan()).map_err(|fault| FileError::new(path, fault.message))?;
        records.push(level_record(&level, &plan, &mut sets));
    }
    let tile_sets = (sets.0.iter()).map(|(user, id)| set_json(document, user, *id, &mut pictures));
    let tile_sets = tile_sets.collect();
    let file = FileRecord {
        format: "maquette-puzzle",
        levels: records,
        name: &document.root().name,
        side_files: pictures.outputs.receipts(),
        tile_sets,
        version: 1,
    };
    pictures.outputs.write_with(|out| {
        serde_json::to_writer_pretty(&mut *out, &file)?;
        out.write_all(b"\n")
    })?;
    Ok(notes)
}

impl Sets {
    fn place_of(&mut self, user: &Address, set: ResourceId) -> usize {
        (self.0.iter().position(|(_, known)| *known == set)).unwrap_or_else(|| {
            self.0.push((user.clone(), set));
            self.0.len() - 1
        })
    }
}

impl Serialize for TileList<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.tiles
                .in_reading_order()
                .map(|(cell, tile)| TileRecord {
                    flip: tile.flip.bits(),
                    set: self.sets[&tile.set],
                    tile: tile.index,
                    x: cell.x + self.origin.x,
                    y: cell.y + self.origin.y,
                }),
        )
    }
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

fn level_record<'a>(level: &Level<'a>, plan: &Plan, sets: &mut Sets) -> LevelRecord<'a> {
    let layers = level.layers().filter_map(|(address, origin)| {
        let node = &level.graph[level.graph.find(address)?].node;
        let tiles = node.tiles()?;
        let mut places = BTreeMap::new();
        for (_, tile) in tiles.in_reading_order() {
            (places.entry(tile.set)).or_insert_with(|| sets.place_of(address, tile.set));
        }
        Some(LayerRecord {
            name: &node.name,
            tiles: TileList {
                tiles,
                origin,
                sets: places,
            },
            visible: node.visible,
        })
    });
    let layers = layers.collect();
    let (entities, objects) = objects::records(level, plan, sets);
    let (corner, terrain) = terrain_rows(plan);
    LevelRecord {
        allow_grab: plan.options.allow_grab,
        entities,
        goal_group: match plan.options.goal {
            Goal::Group(group) => Some(group),
            Goal::Stairs => None,
        },
        layers,
        max_push_chain: plan.options.max_push_chain,
        name: level.name(),
        objects,
        terrain,
        x: corner.x,
        y: corner.y,
    }
}

/// The top left cell of a plan, and a letter for each cell from there.
fn terrain_rows(plan: &Plan) -> (IVec2, Vec<String>) {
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
    (low, rows.into_iter().map(String::from_iter).collect())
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
            transparent,
        } => {
            json["sheet"] = json!({ "image": picture(image), "tile_size": size, "margin": margin, "spacing": spacing });
            if let Some(color) = transparent {
                json["sheet"]["transparent"] = json!(color);
            }
        }
        TileSource::Pictures(cutouts) => {
            let areas = cutouts.iter().filter_map(|(index, cutout)| {
                let [corner, size] = cutout.area?;
                Some((index, [corner.x, corner.y, size.x, size.y]))
            });
            let areas = BTreeMap::from_iter(areas);
            if !areas.is_empty() {
                json["areas"] = json!(areas);
            }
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
    fields
        .iter()
        .map(|(key, value)| (key.clone(), value_json(value)))
        .collect()
}

fn value_json(value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Bool(flag) => json!(flag),
        &Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(number as i64)
        }
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Color(color) => json!(color),
        Value::Point(offset) => {
            json!([offset.x, -offset.y].map(|metres| metres * PIXELS_PER_METRE + 0.0))
        }
        Value::Node(address) => json!(address),
        Value::List(items) => items.iter().map(value_json).collect(),
    }
}
