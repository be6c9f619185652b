//! The layout of a level's JSON. `docs/level.schema.json` describes it, and must change with it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use crate::json::Number;

pub type Point = [Number; 3];
pub type Fields = BTreeMap<String, Json>;

#[derive(Serialize)]
pub struct Level<'a> {
    pub format: &'static str,
    pub version: u32,
    pub name: &'a str,
    pub units: &'static str,
    pub axes: &'static str,
    /// The name of the GLB file beside this one.
    pub model: String,
    pub side_files: Vec<String>,
    pub fields: Fields,
    pub classes: BTreeMap<&'a str, Class<'a>>,
    pub entities: Vec<Node<'a>>,
    pub nodes: Vec<Node<'a>>,
    pub walkmesh: Walkmesh<'a>,
}

#[derive(Serialize)]
pub struct Class<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    pub scene: &'a str,
    pub fields: BTreeMap<&'a str, ClassField<'a>>,
}

#[derive(Serialize)]
pub struct ClassField<'a> {
    pub r#type: &'static str,
    pub list: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub values: &'a [String],
}

/// Its place is in the world, whatever its parent's is.
#[derive(Serialize)]
pub struct Node<'a> {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<&'a str>,
    pub name: &'a str,
    /// The nearest node above it that the file lists.
    pub parent: Option<String>,
    pub position: Point,
    pub rotation: [Number; 4],
    pub scale: Point,
    pub visible: bool,
    pub fields: Fields,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<Room>,
}

#[derive(Serialize)]
pub struct Area {
    pub polygons: Vec<Vec<Point>>,
    pub height: Number,
}

#[derive(Serialize)]
pub struct Anchor {
    pub role: &'static str,
    pub hands: &'static str,
    pub z_offset: i8,
}

#[derive(Serialize)]
pub struct Room {
    pub sees: Vec<String>,
}

#[derive(Serialize)]
pub struct Walkmesh<'a> {
    pub vertices: Vec<Point>,
    pub triangles: Vec<Triangle<'a>>,
}

#[derive(Serialize)]
pub struct Triangle<'a> {
    pub corners: [u32; 3],
    /// An edge that has no triangle across it has -1.
    pub neighbours: [i64; 3],
    pub surface: &'a str,
    pub room: Option<String>,
}
