//! Tiled's worlds, which say where each of some maps lies. A map is placed as a linked file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use glam::{DVec2, Vec2};
use maquette_geom::Transform;
use maquette_scene::{
    Document, FileError, Graph, Ids, Instance, Kind, Linked, Loaded, Node, NodeId, Outputs,
    Position, Progress, Resource, Slot, StoredText, Workspace, read_bytes, read_text, resolve_link,
    spell_link,
};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::extent::{Extent, map_page, pixel_origin};
use crate::{
    Draft, Format, json_text,
    notes::Notes,
    plan::PIXELS_FROM_METRES,
    tree::{self, Failure},
};

const MOST_MAPS: usize = 10_000;
/// No map is farther from the origin than this many pixels, which single precision can still count.
const FARTHEST: f64 = 16e6;

#[derive(Default, Deserialize)]
struct WorldRecord {
    maps: Option<Vec<MapRecord>>,
    patterns: Option<Vec<PatternRecord>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MapRecord {
    file_name: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// Places the maps beside the world by the two numbers in each one's name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PatternRecord {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let world = parse(&read_text(path)?, path)?;
    let mut maps = world.listed(path);
    maps.extend(world.matched(path)?);
    if maps.len() > MOST_MAPS {
        return Err(FileError::new(
            path,
            format!("it has over {MOST_MAPS} maps"),
        ));
    }
    let (mut notes, mut prefabs) = (Notes::default(), BTreeMap::new());
    let document = Document::build(Workspace::TileMap, &tree::name_of(path), ids, |tx| {
        for (done, (file, place)) in maps.iter().enumerate() {
            progress.report(done as f32 / maps.len() as f32)?;
            if place.abs().max_element() > FARTHEST {
                notes.add(
                    "Maps over 16 million pixels from the origin are not shown",
                    || tree::name_of(file),
                );
                continue;
            }
            let &mut (prefab, origin) = prefabs.entry(file).or_insert_with(|| {
                let map = Linked::new(file.clone(), open_map(file));
                let origin = origin_of(&map);
                (tx.add_resource(Resource::Prefab(map)), origin)
            });
            let transform =
                Transform::at(((place.as_vec2() - origin) / PIXELS_FROM_METRES + 0.0).extend(0.0));
            let node = Node::new(tree::name_of(file), Kind::Instance(Instance::new(prefab)));
            tx.insert(
                Position::LastIn(NodeId::ROOT),
                node.with_transform(transform),
            )?;
        }
        Ok::<_, Failure>(())
    });
    Ok(Loaded {
        document: document.map_err(|Failure(cause)| FileError::new(path, cause))?,
        notes: notes.into_sentences(),
    })
}

/// Lists the maps that are placed in a document, in the text of the world that it came from if any.
pub fn draft(document: &Document, path: &Path) -> Result<Draft, FileError> {
    let own_file = document
        .file()
        .filter(|file| Format::from_path(file) == Some(Format::World));
    let stored = own_file
        .and_then(|file| read_bytes(file).ok())
        .map(|bytes| StoredText::decode(&bytes));
    let source = stored.as_ref().and_then(|stored| {
        let old: Json = serde_json::from_str(&stored.text).ok()?;
        Some((
            stored,
            parse(&stored.text, path).ok().filter(|_| old.is_object())?,
            old,
        ))
    });
    let blank = (WorldRecord::default(), json!({"maps": [], "type": "world"}));
    let (world, old) = source
        .as_ref()
        .map_or((&blank.0, &blank.1), |(_, world, old)| (world, old));
    let mut matched = BTreeMap::from_iter(world.matched(path)?);
    matched.retain(|_, place| place.abs().max_element() <= FARTHEST);
    let entries = old["maps"].as_array().into_iter().flatten();
    let mut listed = Vec::from_iter(
        world
            .listed(own_file.unwrap_or(path))
            .into_iter()
            .zip(entries.map(Some)),
    );

    let (graph, mut notes, mut maps) = (Graph::new(document), Notes::default(), Vec::new());
    for placed in graph
        .subtree(Slot::ROOT)
        .map(|slot| &graph[slot])
        .filter(|it| it.address.own().is_some())
    {
        let node = &*placed.node;
        let (Kind::Instance(instance), Some(Resource::Prefab(map))) = (
            &node.kind,
            node.linked_file().and_then(|id| document.resource(id)),
        ) else {
            if node.kind != Kind::Group {
                notes.add_for("All but placed maps was left out", node);
            }
            continue;
        };
        if instance.overridden().next().is_some() {
            notes.add_for(
                "Edits inside maps were left out: open the map itself to edit it",
                node,
            );
        }
        if !placed
            .world_from_node
            .matrix3
            .abs_diff_eq(Default::default(), 1e-5)
            || !node.visible
        {
            notes.add_for(
                "The turning, scaling and hiding of maps were left out",
                node,
            );
        }
        let place = (pixel_origin(placed) + origin_of(map)).as_dvec2();
        let is_near =
            |other: DVec2| other.abs_diff_eq(place, 0.5 + place.abs().max_element() * 2e-7);
        if let Some(fixed) = matched.remove(&map.path) {
            if !is_near(fixed) {
                notes.add_for("Maps that a pattern places stay where it puts them", node);
            }
            continue;
        }
        let known = listed
            .iter_mut()
            .find(|((file, _), entry)| *file == map.path && entry.is_some());
        let (was_at, entry) = known.map_or((None, None), |((_, place), entry)| {
            (Some(*place), entry.take())
        });
        let mut entry = entry.cloned().unwrap_or_else(|| {
            let size = map
                .content
                .as_ref()
                .ok()
                .and_then(|map| map_page(&Graph::new(map)))
                .unwrap_or_default()
                .size();
            json!({"width": size.x as u32, "height": size.y as u32})
        });
        if entry["fileName"]
            .as_str()
            .is_none_or(|link| resolve_link(path, link) != map.path)
        {
            entry["fileName"] = spell_link(Some(path), &map.path).into();
        }
        if !was_at.is_some_and(is_near) {
            (entry["x"], entry["y"]) = (
                json_text::number(place.x.round()),
                json_text::number(place.y.round()),
            );
        }
        maps.push(entry);
    }
    let unshown = listed
        .iter()
        .filter(|((_, place), _)| place.abs().max_element() > FARTHEST);
    maps.extend(unshown.filter_map(|(_, entry)| entry.cloned()));
    for file in matched.keys() {
        notes.add("Maps that a pattern places cannot be removed", || {
            tree::name_of(file)
        });
    }
    let mut new = old.clone();
    if !maps.is_empty() || world.maps.is_some() {
        new["maps"] = maps.into();
    }
    let bytes = match &source {
        Some((stored, ..)) => {
            let text = json_text::patched(&stored.text, old, &new, &[]);
            stored.encode(&text).unwrap_or_else(|| text.into_bytes())
        }
        None => json_text::spelled(&new, &[]).into_bytes(),
    };
    Ok(Draft::new(
        Outputs::new(document, path)?,
        bytes,
        notes.into_sentences(),
    ))
}

impl WorldRecord {
    /// The maps that it names, each with its place in pixels.
    fn listed(&self, path: &Path) -> Vec<(PathBuf, DVec2)> {
        let maps = self.maps.iter().flatten().take(MOST_MAPS + 1);
        maps.map(|map| (resolve_link(path, &map.file_name), DVec2::new(map.x, map.y)))
            .collect()
    }

    /// The maps in its folder that its patterns place, in order of name.
    fn matched(&self, path: &Path) -> Result<Vec<(PathBuf, DVec2)>, FileError> {
        let Some(patterns) = &self.patterns else {
            return Ok(Vec::new());
        };
        let entries = resolve_link(path, ".")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let mut files = Vec::from_iter(
            entries
                .map(|entry| entry.path())
                .filter(|file| is_map(file)),
        );
        files.sort();
        let mut maps = Vec::new();
        for pattern in patterns.iter() {
            let refusal = |cause: String| {
                FileError::new(
                    path,
                    format!(
                        "the pattern `{}` {cause}",
                        super::element::excerpt(&pattern.regexp)
                    ),
                )
            };
            let expression = Regex::new(&pattern.regexp)
                .map_err(|error| refusal(format!("cannot be used: {error}")))?;
            if expression.captures_len() != 3 {
                return Err(refusal("must capture two numbers".into()));
            }
            maps.extend(files.iter().filter_map(|file| {
                let found = expression.captures(file.file_name()?.to_str()?)?;
                let [x, y] = [1, 2].map(|group| found.get(group)?.as_str().parse::<i32>().ok());
                let step = DVec2::new(
                    pattern.multiplier_x.unwrap_or(1.0),
                    pattern.multiplier_y.unwrap_or(1.0),
                );
                Some((
                    file.clone(),
                    DVec2::new(x?.into(), y?.into()) * step
                        + DVec2::new(pattern.offset_x, pattern.offset_y),
                ))
            }));
            if maps.len() > MOST_MAPS {
                break;
            }
        }
        Ok(maps)
    }
}

fn parse(text: &str, path: &Path) -> Result<WorldRecord, FileError> {
    let world: WorldRecord = json_text::parse(text, path, "a Tiled world")?;
    if world.maps.is_none() && world.patterns.is_none() && !text.contains("\"world\"") {
        return Err(FileError::new(
            path,
            "it is not a Tiled world: it has neither `maps` nor `patterns`",
        ));
    }
    Ok(world)
}

fn is_map(file: &Path) -> bool {
    matches!(
        Format::from_path(file),
        Some(Format::Tmx | Format::Tmj | Format::Json)
    )
}

fn open_map(file: &Path) -> Result<Document, FileError> {
    if !is_map(file) {
        return Err(FileError::new(file, "it is not a Tiled map"));
    }
    Ok(crate::open(file, &mut Ids::by_name(), &Progress::default())?.document)
}

/// The point of a map that a world places it by, in pixels.
fn origin_of(map: &Linked<Document>) -> Vec2 {
    map.content.as_ref().map_or(Vec2::ZERO, |map| {
        let extent = Extent::of(&Graph::new(map));
        super::grid::picture_origin(extent.grid, extent.size.y)
    })
}
