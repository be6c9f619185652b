//! Projects of the LDtk editor.
//!
//! A document keeps the text of its project, since most of that, such as the rules, has no other place
//! in it. An export compares the document with that text, and changes it only where they differ.
//! `records` are the parts that are understood, and `project` holds them for all of a project's files.

mod auto_layers;
mod classes;
mod export;
mod import;
mod planes;
mod project;
mod records;
mod rules;
mod sets;
mod solids;
mod values;

use glam::{Vec2, Vec3};
use maquette_scene::{Node, TileSet, Value};

pub use self::{auto_layers::AutoLayers, classes::read_classes, export::draft, import::import};
use crate::plan::PIXELS_FROM_METRES;

/// What the keys of the fields start with that tie nodes to the parts of their project.
pub const PREFIX: &str = "ldtk.";
/// The field of a level or an entity that has its `iid`.
const IID: &str = "ldtk.iid";
/// The field of a layer that has the `uid` of its definition.
const LAYER: &str = "ldtk.layer";
/// The same for the group that holds what a layer's rules make.
const RULES: &str = "ldtk.rules";
/// The field of a tile set that has the `uid` of its definition, or that of the IntGrid that it is for.
const UID: &str = "ldtk.uid";
/// The field that marks a level's background: `color` for its rectangle, or `picture`.
const BACKGROUND: &str = "ldtk.background";
/// The field that makes a group at the top of a tile map a level.
const LEVEL: &str = "level";

/// Whether a tile layer is an IntGrid, given a set that it uses.
pub fn is_int_grid(layer: &Node, set: &TileSet) -> bool {
    uid_of(&layer.fields, LAYER).is_some_and(|uid| uid_of(&set.fields, UID) == Some(uid))
}

/// Whether a field serves only to write its node back into a project.
pub fn is_bookkeeping(key: &str) -> bool {
    [LAYER, RULES, BACKGROUND, planes::PLANE].contains(&key)
}

fn text_of<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    match node.fields.get(key)? {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

fn uid_of(fields: &maquette_scene::Fields, key: &str) -> Option<i64> {
    match fields.get(key)? {
        &Value::Number(number) => Some(number as i64),
        _ => None,
    }
}

/// The key under which a level has one of its own fields.
fn level_key(identifier: &str) -> String {
    match identifier {
        LEVEL => format!("{PREFIX}{LEVEL}"),
        _ => identifier.to_owned(),
    }
}

fn in_metres(pixels: Vec2) -> Vec3 {
    (pixels / PIXELS_FROM_METRES + 0.0).extend(0.0)
}

fn in_pixels(point: impl Into<Vec3>) -> Vec2 {
    point.into().truncate() * PIXELS_FROM_METRES
}
