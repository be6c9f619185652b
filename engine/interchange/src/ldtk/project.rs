//! A project with all of its files, as read from the disk or from the document that keeps them.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::IVec2;
use maquette_scene::{
    Document, FileError, Resource, StoredText, decode_text, read_bytes, resolve_link,
};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::records::{Definitions, Level, Pixels, ProjectRecord, Rule};
use crate::json_text;

/// What the names of the resources start with that hold a project's file and those of its levels.
const PROJECT_RESOURCE: &str = "ldtk.project:";
const LEVEL_RESOURCE: &str = "ldtk.level:";

/// The most cells that a layer can have.
pub const MOST_CELLS: i64 = 1 << 24;
/// The gap between the levels of a linear world, and the one between worlds or depths, in pixels.
const LEVEL_GAP: i32 = 32;
const WORLD_GAP: i32 = 256;

pub struct Project {
    /// The name of the file that it was read from.
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// Its levels have been taken out.
    pub record: ProjectRecord,
    pub worlds: Vec<WorldSource>,
    pub levels: Vec<LevelSource>,
    by_iid: FxHashMap<String, usize>,
}

pub struct WorldSource {
    pub iid: String,
    pub name: String,
    /// The way in which its levels follow one another, if they have no places of their own.
    pub line: Option<IVec2>,
}

pub struct LevelSource {
    pub level: Level,
    pub world: usize,
    /// Its place in its world's list.
    pub place: usize,
    /// Where it lies in its world, in pixels.
    pub corner: IVec2,
    /// How far its world, at its depth, is moved so as to lie clear of the others.
    pub shift: IVec2,
    /// The link to its own file, and the bytes of that.
    pub file: Option<(String, Arc<[u8]>)>,
}

#[derive(Deserialize)]
struct Version {
    #[serde(rename = "jsonVersion")]
    version: String,
}

impl Project {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
        Self::parse(name, read_bytes(path)?.into(), path, |link| {
            let bytes = read_bytes(&resolve_link(path, link));
            bytes.map(Arc::from).map_err(|error| {
                FileError::new(path, format!("it needs the level {link}: {}", error.cause))
            })
        })
    }

    /// The project that a document came from, if it did. Errors name `path`.
    pub fn of(document: &Document, path: &Path) -> Option<Result<Self, FileError>> {
        let (name, bytes) = kept_files(document, PROJECT_RESOURCE).next()?;
        let levels = BTreeMap::from_iter(kept_files(document, LEVEL_RESOURCE));
        Some(Self::parse(name.into(), bytes.clone(), path, |link| {
            let bytes = levels.get(link).copied().cloned();
            bytes.ok_or_else(|| {
                FileError::new(path, format!("the document has lost its copy of {link}"))
            })
        }))
    }

    pub fn parse(
        name: String,
        bytes: Arc<[u8]>,
        path: &Path,
        level_file: impl Fn(&str) -> Result<Arc<[u8]>, FileError>,
    ) -> Result<Self, FileError> {
        let mut record = parse_record(&decode_text(bytes.to_vec()), path)?;
        let mut lists = Vec::from_iter(
            record
                .worlds
                .drain(..)
                .map(|it| (it.iid, it.identifier, it.world_layout, it.levels)),
        );
        if lists.is_empty() {
            let levels = std::mem::take(&mut record.levels);
            lists.push((
                record.dummy_world_iid.clone(),
                String::new(),
                record.world_layout.clone(),
                levels,
            ));
        } else if !record.levels.is_empty() {
            return Err(FileError::new(
                path,
                "it has levels both in its `worlds` and outside them",
            ));
        }
        let (mut worlds, mut levels, mut by_iid) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (world, (iid, name, layout, list)) in lists.into_iter().enumerate() {
            let line = match layout.as_deref() {
                Some("LinearHorizontal") => Some(IVec2::X),
                Some("LinearVertical") => Some(IVec2::Y),
                _ => None,
            };
            worlds.push(WorldSource { iid, name, line });
            let mut next = IVec2::ZERO;
            for (place, mut level) in list.into_iter().enumerate() {
                let mut file = None;
                if let Some(link) = level
                    .external_rel_path
                    .clone()
                    .filter(|_| level.layer_instances.is_none())
                {
                    let bytes = level_file(&link)?;
                    level = json_text::parse(
                        &decode_text(bytes.to_vec()),
                        &resolve_link(path, &link),
                        "an LDtk level",
                    )?;
                    file = Some((link, bytes));
                }
                let refusal = |cause| {
                    FileError::new(path, format!("the level “{}”: {cause}", level.identifier))
                };
                check_level(&level, &record.defs).map_err(refusal)?;
                if by_iid.insert(level.iid.clone(), levels.len()).is_some() {
                    return Err(refusal("another level has the same `iid`".into()));
                }
                let corner = line.map_or(Pixels::pair([level.world_x, level.world_y]), |_| next);
                next = next.saturating_add(line.unwrap_or_default() * (level.size() + LEVEL_GAP));
                levels.push(LevelSource {
                    level,
                    world,
                    place,
                    corner,
                    shift: IVec2::ZERO,
                    file,
                });
            }
        }
        spread(&mut levels);
        if levels
            .iter()
            .any(|it| it.corner.saturating_add(it.shift).max_element() > Pixels::FARTHEST)
        {
            return Err(FileError::new(
                path,
                "its levels, side by side, come to over 16 million pixels",
            ));
        }
        Ok(Self {
            name,
            bytes,
            record,
            worlds,
            levels,
            by_iid,
        })
    }

    /// The resources in which a document keeps its files.
    pub fn resources(&self) -> impl Iterator<Item = Resource> {
        let levels = self.levels.iter().filter_map(|level| level.file.as_ref());
        let levels = levels.map(|(link, bytes)| (format!("{LEVEL_RESOURCE}{link}"), bytes));
        [(format!("{PROJECT_RESOURCE}{}", self.name), &self.bytes)]
            .into_iter()
            .chain(levels)
            .map(|(name, bytes)| Resource::Opaque {
                name,
                bytes: bytes.clone(),
            })
    }

    /// Whether it is what a document keeps now.
    pub fn is_of(&self, document: &Document) -> bool {
        let is_own = |bytes: &Arc<[u8]>| Arc::ptr_eq(bytes, &self.bytes) || *bytes == self.bytes;
        let files = self.levels.iter().filter_map(|level| level.file.as_ref());
        let mut kept = Vec::from_iter(kept_files(document, LEVEL_RESOURCE));
        kept.sort_by_key(|&(link, _)| link);
        let has = |(link, bytes): &(String, Arc<[u8]>)| {
            let found = kept.binary_search_by_key(&link.as_str(), |&(link, _)| link);
            found.is_ok_and(|place| Arc::ptr_eq(kept[place].1, bytes) || kept[place].1 == bytes)
        };
        kept_files(document, PROJECT_RESOURCE)
            .next()
            .is_some_and(|(_, bytes)| is_own(bytes))
            && files.into_iter().all(has)
    }

    pub fn level(&self, iid: &str) -> Option<&LevelSource> {
        self.levels.get(self.place_of(iid)?)
    }

    /// The place of a level among all of the project's.
    pub fn place_of(&self, iid: &str) -> Option<usize> {
        self.by_iid.get(iid).copied()
    }
}

/// Reads the text of a project's own file, and no other.
pub fn parse_record(text: &str, path: &Path) -> Result<ProjectRecord, FileError> {
    let mut record: ProjectRecord = json_text::parse(text, path, "an LDtk project").map_err(
        |error| match serde_json::from_str(text) {
            Ok(Version { version }) if version.starts_with("0.") => FileError::new(
                path,
                format!("it is from LDtk {version}: save it in version 1.0 or later first"),
            ),
            _ => error,
        },
    )?;
    for layer in &mut record.defs.layers {
        for rule in layer
            .auto_rule_groups
            .iter_mut()
            .flat_map(|group| &mut group.rules)
        {
            settle(rule).map_err(|cause| {
                FileError::new(
                    path,
                    format!(
                        "rule {} of the layer “{}”: {cause}",
                        rule.uid, layer.identifier
                    ),
                )
            })?;
        }
    }
    Ok(record)
}

/// Changes the text of a stored file from saying `old` to saying `new`, in the encoding that it has.
pub fn patched(
    bytes: &[u8],
    old: &serde_json::Value,
    new: &serde_json::Value,
    key_order: &[&str],
) -> Vec<u8> {
    if old == new {
        return bytes.to_vec();
    }
    let stored = StoredText::decode(bytes);
    let text = json_text::patched(&stored.text, old, new, key_order);
    stored.encode(&text).unwrap_or_else(|| text.into_bytes())
}

fn kept_files<'a>(
    document: &'a Document,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a Arc<[u8]>)> {
    document
        .resources()
        .filter_map(move |(_, resource)| match resource {
            Resource::Opaque { name, bytes } => Some((name.strip_prefix(prefix)?, bytes)),
            _ => None,
        })
}

/// Checks a rule, and gives one of an older project the tiles that a newer one would have.
fn settle(rule: &mut Rule) -> Result<(), &'static str> {
    if rule.size.is_multiple_of(2)
        || rule.size > 15
        || rule.pattern.len() != usize::from(rule.size).pow(2)
    {
        return Err("its pattern must be a square of an odd `size`, up to 15");
    }
    if let Some(tiles) = rule
        .tile_ids
        .take()
        .filter(|tiles| rule.tile_rects_ids.is_empty() && !tiles.is_empty())
    {
        rule.tile_rects_ids = match rule.tile_mode.as_str() {
            "Stamp" => vec![tiles],
            _ => tiles.into_iter().map(|tile| vec![tile]).collect(),
        };
    }
    Ok(())
}

fn check_level(level: &Level, definitions: &Definitions) -> Result<(), String> {
    for layer in level.layers() {
        let definition = definitions.layer(layer.layer_def_uid);
        let name = &definition
            .ok_or_else(|| format!("no layer has the `uid` {}", layer.layer_def_uid))?
            .identifier;
        let (count, held) = (
            layer.size().as_i64vec2().element_product(),
            layer.int_grid_csv.len(),
        );
        let (columns, rows) = (layer.columns, layer.rows);
        if count > MOST_CELLS {
            return Err(format!(
                "its layer “{name}” is {columns} × {rows} cells, and the most is {MOST_CELLS} in all"
            ));
        } else if held > 0 && held as i64 != count {
            return Err(format!(
                "its layer “{name}” has {held} cells, and {columns} × {rows} needs {count}"
            ));
        }
    }
    Ok(())
}

/// Puts each world, and each depth of one, below the last.
fn spread(levels: &mut [LevelSource]) {
    let mut spans = BTreeMap::<_, [i32; 2]>::new();
    for source in &*levels {
        let [top, bottom] = spans
            .entry((source.world, source.level.world_depth))
            .or_insert([i32::MAX, i32::MIN]);
        (*top, *bottom) = (
            source.corner.y.min(*top),
            source
                .corner
                .y
                .saturating_add(source.level.size().y)
                .max(*bottom),
        );
    }
    let mut next = None;
    let shifts = BTreeMap::from_iter(spans.into_iter().map(|(key, [top, bottom])| {
        let shift = next.map_or(0, |next: i32| next.saturating_sub(top));
        next = Some(bottom.saturating_add(shift).saturating_add(WORLD_GAP));
        (key, shift)
    }));
    for source in levels {
        source.shift = IVec2::Y * shifts[&(source.world, source.level.world_depth)];
    }
}
