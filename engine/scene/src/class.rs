//! Classes of entity, as plain data. The built-in ones and a project's own are the same type.

mod field;
mod set;
mod value_type;

use std::{collections::BTreeMap, path::PathBuf};

use maquette_geom::Color;
use serde::{Deserialize, Serialize};

pub use self::{
    field::ClassField,
    set::{ClassError, Classes, Enum},
    value_type::ValueType,
};
use crate::{Fields, ResourceId, value::is_default};

/// A kind of entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    /// What files, scripts and games call it.
    pub id: String,
    /// What people call it, if that is not its id.
    #[serde(skip_serializing_if = "is_default")]
    title: String,
    /// The ids that it had before, by which older documents still name it.
    #[serde(skip_serializing_if = "is_default")]
    pub former_ids: Vec<String>,
    /// The colour of its marker, of its outline and of its references.
    #[serde(skip_serializing_if = "is_default")]
    pub tint: Option<Color>,
    /// What it looks like in the editor.
    #[serde(skip_serializing_if = "is_default")]
    pub look: Look,
    /// Whether it is a point, or covers some ground.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Form,
    /// The game's own scene that an export places for it, such as `res://teleporter.tscn`.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: String,
    /// How high over a surface it is placed, in metres.
    #[serde(skip_serializing_if = "is_default")]
    pub lift: f32,
    /// How far it looks down when it is placed, in degrees.
    #[serde(skip_serializing_if = "is_default")]
    pub pitch: f32,
    /// Pieces of a higher level are drawn over those of a lower one.
    #[serde(skip_serializing_if = "is_default")]
    pub level: u8,
    /// What can be set on one.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<ClassField>,
}

/// What the entities of a class look like. Paths are absolute in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Look {
    /// A marker with the Lucide icon of this name.
    Icon(String),
    /// A part of a picture.
    Tile {
        /// The picture's file.
        picture: PathBuf,
        /// The left, top, width and height of the part, in pixels.
        area: [u32; 4],
    },
    /// A prop or a model, whose nodes show under each entity as an instance's do.
    File(PathBuf),
    /// A built-in model, drawn as one tinted mesh and never exported.
    StandIn(String),
    /// A sprite of the built-in pieces. Such an entity stands in a cell of a tile map.
    Piece {
        /// The sprite's name, in which `{key}` stands for that field's value.
        sprite: String,
        /// The sprites of the states that it can come to be in.
        #[serde(default)]
        states: BTreeMap<String, String>,
    },
}

/// The ground that an entity covers. That of a box or an outline is the first shape under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// It covers none.
    #[default]
    Point,
    /// Its shape starts as a rectangle.
    Box,
    /// Its shape is a path, drawn with the pen.
    Outline,
}

impl Class {
    /// The field of an entity that has a model of its own among its children, and so needs no stand-in.
    pub const OWN_MODEL: &str = "own_model";

    /// The field in which an entity has the tag that it takes from elsewhere, such as from a blueprint.
    pub const INHERITED_TAG: &str = "inherited_tag";
    /// The field that says how high the volume over an outline is, in metres.
    pub const HEIGHT: &str = "height";

    /// A class with no fields, which looks like a plain marker.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }

    /// What people call it.
    pub fn title(&self) -> &str {
        if self.title.is_empty() {
            &self.id
        } else {
            &self.title
        }
    }

    /// Whether it stands in a cell of a tile map, and not freely.
    pub fn is_piece(&self) -> bool {
        matches!(self.look, Look::Piece { .. })
    }

    /// Whether a shape under it says what ground it covers.
    pub fn has_outline(&self) -> bool {
        self.form != Form::Point
    }

    /// The field with a key.
    pub fn field(&self, key: &str) -> Option<&ClassField> {
        self.fields.iter().find(|field| field.key == key)
    }

    /// Brings values that were written for an earlier version of this class up to date, and returns
    /// whether any changed. A value that cannot be converted without loss is left as it is.
    pub(crate) fn migrate(&self, values: &mut Fields) -> bool {
        let mut has_changed = false;
        for field in &self.fields {
            if !values.contains_key(&field.key)
                && let Some(value) = field
                    .former_keys
                    .iter()
                    .rev()
                    .find_map(|key| values.remove(key))
            {
                values.insert(field.key.clone(), value);
                has_changed = true;
            }
            if let Some(value) = values.get_mut(&field.key)
                && !field.fits(value)
                && let Some(converted) = field.convert(value)
            {
                *value = converted;
                has_changed = true;
            }
        }
        has_changed
    }
}

impl Look {
    /// The picture or the document that it is read from.
    pub fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::Tile { picture: file, .. } | Self::File(file) => Some(file),
            _ => None,
        }
    }

    /// The resource in which a document holds what its [file](Self::file) has.
    pub fn resource(&self) -> Option<ResourceId> {
        self.file().map(|file| ResourceId::of_look(file))
    }
}

impl Default for Look {
    fn default() -> Self {
        Self::Icon("package".to_owned())
    }
}
