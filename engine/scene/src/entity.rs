//! Things that a game gives meaning to. Their classes are data: fields, and either a sprite for
//! each state or a model.

mod model;

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{LazyLock, OnceLock},
};

use glam::{Affine3A, IVec2, UVec2, Vec3};
use maquette_geom::{Color, Transform};
use serde::Deserialize;

use self::model::Model;
use crate::{
    Atlas, Drawable, FieldType, Ids, Kind, Node, PIXELS_PER_METRE, TileSource, Unit, Value,
    load_image,
};

/// A kind of entity.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// What files and scripts call it.
    pub id: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// Entities of a higher level are drawn over those of a lower one.
    #[serde(default)]
    pub level: u8,
    /// A sprite's name, in which `{key}` stands for that field's value.
    #[serde(default)]
    sprite: &'static str,
    /// The document that it looks like. A class that has one stands freely, and is no piece.
    #[serde(default)]
    model: &'static str,
    /// Multiplies the model's colours.
    #[serde(default)]
    pub tint: Option<Color>,
    /// Whether a shape under it says what ground it covers.
    #[serde(default)]
    pub has_outline: bool,
    /// How high over a surface it is placed, in metres.
    #[serde(default)]
    pub lift: f32,
    /// How far it looks down when it is placed, in degrees.
    #[serde(default)]
    pub pitch: f32,
    #[serde(skip)]
    loaded: OnceLock<Option<Model>>,
    /// The sprites of the states that it can come to be in.
    #[serde(default)]
    states: BTreeMap<&'static str, &'static str>,
    /// What can be set on one.
    #[serde(default)]
    pub fields: Vec<ClassField>,
}

/// A field of a class. An entity has its value among its own fields, unless that is the default.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassField {
    /// What files and scripts call it.
    pub key: &'static str,
    /// What people call it.
    pub label: &'static str,
    /// The value that an entity starts with, which also gives the type.
    pub default: Value,
    /// The unit of a number. Without one, the number is whole.
    #[serde(default)]
    unit: Option<Unit>,
    /// The texts that it may hold. With none, any will do.
    #[serde(default)]
    pub choices: Vec<&'static str>,
    /// Whether its text is the path of a file, from the document's folder.
    #[serde(default)]
    is_file: bool,
    /// It matters only while another field has this text.
    #[serde(default)]
    when: Option<(&'static str, &'static str)>,
}

/// The classes that stand in cells, and the one picture that has all of their sprites.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceSet {
    /// The path of the picture.
    pub sheet: &'static str,
    /// Another program's map is taken to be made of these pieces if it has one of this class.
    pub telltale_class: &'static str,
    /// A tile set is taken to be made for these pieces if any of its tiles has this field.
    pub telltale_tile_field: &'static str,
    /// The sheet's sprites, in reading order.
    sprites: Vec<&'static str>,
    classes: Vec<Class>,
    #[serde(skip)]
    atlas: OnceLock<Atlas>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'static")]
struct LevelClasses {
    /// The fields that every class ends with.
    common: Vec<ClassField>,
    classes: Vec<Class>,
}

static PIECES: LazyLock<PieceSet> = LazyLock::new(|| {
    ron::from_str(maquette_assets::PIECE_CLASSES).expect("the built-in classes are valid")
});

static LEVEL_CLASSES: LazyLock<Vec<Class>> = LazyLock::new(|| {
    let LevelClasses {
        common,
        mut classes,
    } = ron::from_str(maquette_assets::LEVEL_CLASSES).expect("the built-in classes are valid");
    classes
        .iter_mut()
        .for_each(|class| class.fields.extend(common.clone()));
    classes
});

impl PieceSet {
    /// The set that is built in.
    pub fn built_in() -> &'static Self {
        &PIECES
    }
}

impl Class {
    /// The side of the cells that entities stand in the middle of, in pixels.
    pub const CELL: u32 = 16;

    /// The built-in classes that stand in a tile map's cells.
    pub fn pieces() -> &'static [Self] {
        &PIECES.classes
    }

    /// The built-in classes that stand freely, with which 3D levels are furnished.
    pub fn objects() -> &'static [Self] {
        &LEVEL_CLASSES
    }

    /// The class with an id.
    pub fn named(id: &str) -> Option<&'static Self> {
        Self::pieces()
            .iter()
            .chain(LEVEL_CLASSES.iter())
            .find(|class| class.id == id)
    }

    /// Whether it stands in a cell of a tile map, and not freely in 3D.
    pub fn is_piece(&self) -> bool {
        self.model.is_empty()
    }

    /// Its model at a place, if it has one.
    pub fn model_drawable(&self, world_from_node: Affine3A, opacity: f32) -> Option<Drawable> {
        let model = self.loaded.get_or_init(|| {
            (!self.is_piece())
                .then(|| Model::load(self.model))
                .flatten()
        });
        let color = self.tint.unwrap_or(Color::WHITE).faded(opacity);
        Some(model.as_ref()?.drawable(world_from_node, color))
    }

    /// The field of an entity that has a model of its own among its children, and so needs no stand-in.
    pub const OWN_MODEL: &str = "own_model";

    /// A new entity in a cell.
    pub fn node(&self, cell: IVec2) -> Node {
        Node::new(self.title, Kind::Entity(self.id.to_owned()))
            .with_transform(Transform::at(Self::middle_of(cell)))
    }

    /// The cell that a point is in. As on a tile layer, Y counts down the page.
    pub fn cell_at(point: Vec3) -> IVec2 {
        (point.truncate() * glam::vec2(1.0, -1.0) * PIXELS_PER_METRE / Self::CELL as f32)
            .floor()
            .as_ivec2()
    }

    /// The middle of a cell, in metres in its level's space.
    pub fn middle_of(cell: IVec2) -> Vec3 {
        ((cell.as_vec2() + 0.5) * glam::vec2(1.0, -1.0) * Self::CELL as f32 / PIXELS_PER_METRE)
            .extend(0.0)
    }

    /// A field of one of this class's entities. A value that the field cannot have counts as none.
    pub fn value(&self, node: &Node, key: &str) -> Option<Value> {
        let field = self.fields.iter().find(|field| field.key == key)?;
        Some(
            node.fields
                .get(key)
                .and_then(|value| field.accept(value))
                .unwrap_or_else(|| field.default.clone()),
        )
    }

    pub(crate) fn is_file_field(&self, key: &str) -> bool {
        (self.fields.iter()).any(|field| field.is_file && field.key == key)
    }

    /// The fields that matter to an entity as it is now.
    pub fn fields_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a ClassField> {
        self.fields.iter().filter(|field| {
            field
                .when
                .is_none_or(|(key, text)| self.value(node, key) == Some(Value::Text(text.into())))
        })
    }

    /// The atlas and the index of an entity's picture in a state, or with none as it starts.
    pub fn sprite(&self, node: &Node, state: &str) -> (&'static Atlas, u32) {
        let mut name = (*self.states.get(state).unwrap_or(&self.sprite)).to_owned();
        for field in self.fields.iter().filter(|field| !field.choices.is_empty()) {
            if let Some(Value::Text(choice)) = self.value(node, field.key) {
                name = name.replace(&format!("{{{}}}", field.key), &choice.to_lowercase());
            }
        }
        let atlas = PIECES.atlas.get_or_init(|| {
            let picture = load_image(Path::new(PIECES.sheet)).content.ok();
            let sheet = TileSource::Sheet {
                image: Ids::seeded(0).resource(),
                size: UVec2::splat(Self::CELL),
                margin: 0,
                spacing: 0,
                transparent: None,
            };
            Atlas::new(&sheet, IVec2::ZERO, |_| picture.as_deref())
        });
        (
            atlas,
            PIECES
                .sprites
                .iter()
                .position(|known| *known == name)
                .map_or(u32::MAX, |index| index as u32),
        )
    }
}

impl ClassField {
    /// The type of its values, going by its default.
    pub fn of_type(&'static self) -> FieldType {
        match self.default {
            Value::Bool(_) => FieldType::Bool,
            Value::Number(_) => FieldType::Number(self.unit.unwrap_or(Unit::Whole)),
            Value::Color(_) => FieldType::Color,
            _ if self.choices.is_empty() => FieldType::Text,
            _ => FieldType::Choice(&self.choices),
        }
    }

    /// A value as this field holds it, if it can.
    pub fn accept(&self, value: &Value) -> Option<Value> {
        match (&self.default, value) {
            (Value::Number(_), &Value::Number(number)) => self
                .unit
                .unwrap_or(Unit::Whole)
                .range()
                .contains(&number)
                .then(|| {
                    Value::Number(if self.unit.is_some() {
                        number
                    } else {
                        number.round()
                    })
                }),
            (Value::Text(_), Value::Text(text)) if !self.choices.is_empty() => self
                .choices
                .iter()
                .find(|choice| choice.eq_ignore_ascii_case(text))
                .map(|&choice| Value::Text(choice.into())),
            (Value::Text(_), Value::Text(_))
            | (Value::Bool(_), Value::Bool(_))
            | (Value::Color(_), Value::Color(_)) => Some(value.clone()),
            _ => None,
        }
    }
}

impl Node {
    /// `None` unless it is an entity, of a class that this program knows.
    pub fn class(&self) -> Option<&'static Class> {
        if let Kind::Entity(id) = &self.kind {
            Class::named(id)
        } else {
            None
        }
    }

    /// Its class, if that stands in cells.
    pub fn piece(&self) -> Option<&'static Class> {
        self.class().filter(|class| class.is_piece())
    }

    /// Puts a piece upright in the middle of its cell.
    pub(crate) fn snap_to_cell(&mut self) {
        if self.piece().is_some() {
            self.transform =
                Transform::at(Class::middle_of(Class::cell_at(self.transform.translation)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_in_every_state_has_a_sprite_of_its_own() {
        let mut used = std::collections::BTreeSet::new();
        for class in Class::pieces() {
            let mut nodes = vec![class.node(IVec2::ZERO)];
            for field in class
                .fields
                .iter()
                .filter(|field| !field.choices.is_empty())
            {
                let with = |node: &Node, choice: &str| {
                    let mut node = node.clone();
                    node.fields
                        .insert(field.key.into(), Value::Text(choice.into()));
                    node
                };
                nodes = nodes
                    .iter()
                    .flat_map(|node| field.choices.iter().map(|choice| with(node, choice)))
                    .collect();
            }
            for (node, state) in nodes.iter().flat_map(|node| {
                class
                    .states
                    .keys()
                    .chain([&""])
                    .map(move |state| (node, state))
            }) {
                let (atlas, index) = class.sprite(node, state);
                assert!(
                    index != u32::MAX
                        && atlas.picture(index, 1).rgba().iter().any(|&byte| byte > 0),
                    "{node:?} {state}"
                );
                used.insert(index);
            }
        }
        assert_eq!(used.len(), PIECES.sprites.len());
    }
}
