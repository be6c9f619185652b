//! Things that a game gives meaning to: the built-in classes, and what a node has of its class.

use std::{
    path::Path,
    sync::{LazyLock, OnceLock},
};

use glam::{IVec2, UVec2};
use serde::Deserialize;

use crate::{
    Atlas, Class, ClassField, Classes, Enum, Fields, Ids, Kind, Look, Node, TileSource, Value,
    load_image,
};

/// The one picture that has the sprites of all the classes that stand in cells.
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
    enums: Vec<Enum>,
    classes: Vec<Class>,
    #[serde(skip)]
    atlas: OnceLock<Atlas>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelClasses {
    /// The fields that every class ends with.
    common: Vec<ClassField>,
    enums: Vec<Enum>,
    classes: Vec<Class>,
}

const VALID: &str = "the built-in classes are valid";

static PIECES: LazyLock<PieceSet> = LazyLock::new(|| {
    let mut set: PieceSet = ron::from_str(maquette_assets::PIECE_CLASSES).expect(VALID);
    (set.enums, set.classes) = Classes::new(set.enums, set.classes)
        .expect(VALID)
        .to_parts();
    set
});

static OBJECTS: LazyLock<Vec<Class>> = LazyLock::new(|| {
    let mut set: LevelClasses = ron::from_str(maquette_assets::LEVEL_CLASSES).expect(VALID);
    for class in &mut set.classes {
        class.fields.extend(set.common.clone());
    }
    Classes::new(set.enums, set.classes)
        .expect(VALID)
        .to_parts()
        .1
});

impl PieceSet {
    /// The side of each sprite, in pixels.
    pub const SPRITE_SIDE: u32 = 16;

    /// The set that is built in.
    pub fn built_in() -> &'static Self {
        &PIECES
    }
}

impl Class {
    /// The built-in classes that stand in a tile map's cells.
    pub fn pieces() -> &'static [Self] {
        &PIECES.classes
    }

    /// The built-in classes that stand freely, with which 3D levels are furnished.
    pub fn objects() -> &'static [Self] {
        &OBJECTS
    }

    /// The built-in class with an id. `Document::class` also finds the user's own.
    pub fn named(id: &str) -> Option<&'static Self> {
        (Self::pieces().iter().chain(Self::objects())).find(|class| class.id == id)
    }

    /// A new entity at the origin.
    pub fn node(&self) -> Node {
        Node::new(self.title(), Kind::Entity(self.id.clone()))
    }

    /// A field of one of this class's entities. A value or an item that the field cannot have counts as none.
    pub fn value(&self, node: &Node, key: &str) -> Option<Value> {
        let field = self.field(key)?;
        let own = node
            .fields
            .get(key)
            .and_then(|value| field.usable_part(value));
        Some(own.unwrap_or_else(|| field.default.clone()))
    }

    /// The fields that matter to an entity as it is now.
    pub fn fields_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a ClassField> {
        self.fields.iter().filter(|field| {
            (field.when.as_ref())
                .is_none_or(|(key, text)| self.value(node, key) == Some(Value::Text(text.clone())))
        })
    }

    /// The atlas and the index of a piece's picture in a state, or with none as it starts.
    pub fn sprite(&self, node: &Node, state: &str) -> (&'static Atlas, u32) {
        let mut name = match &self.look {
            Look::Piece { sprite, states } => states.get(state).unwrap_or(sprite).clone(),
            _ => String::new(),
        };
        for field in self
            .fields
            .iter()
            .filter(|field| !field.choices().is_empty())
        {
            if let Some(Value::Text(choice)) = self.value(node, &field.key) {
                name = name.replace(&format!("{{{}}}", field.key), &choice.to_lowercase());
            }
        }
        let atlas = PIECES.atlas.get_or_init(|| {
            let picture = load_image(Path::new(PIECES.sheet)).content.ok();
            let sheet = TileSource::Sheet {
                image: Ids::seeded(0).resource(),
                size: UVec2::splat(PieceSet::SPRITE_SIDE),
                margin: 0,
                spacing: 0,
                transparent: None,
            };
            Atlas::new(&sheet, IVec2::ZERO, |_| picture.as_deref())
        });
        let index = PIECES.sprites.iter().position(|known| *known == name);
        (atlas, index.map_or(u32::MAX, |index| index as u32))
    }
}

impl Node {
    /// `None` unless it is an entity, of a class that is built in or that its document has.
    pub fn class(&self) -> Option<&Class> {
        let Kind::Entity(id) = &self.kind else {
            return None;
        };
        self.own_class.as_deref().or_else(|| Class::named(id))
    }

    /// Its class, if that is one of the user's own.
    pub fn own_class(&self) -> Option<&Class> {
        self.own_class.as_deref()
    }

    /// Its class, if that stands in cells.
    pub fn piece(&self) -> Option<&'static Class> {
        match (&self.kind, &self.own_class) {
            (Kind::Entity(id), None) => Class::pieces().iter().find(|class| class.id == *id),
            _ => None,
        }
    }

    /// Its fields as a game should get them: its own, and the defaults of its class. Fields that are
    /// for one particular game are left out unless they have been set.
    pub fn fields_with_defaults(&self) -> Fields {
        let mut fields = self.fields.clone();
        let Some(class) = self.class() else {
            return fields;
        };
        fields.retain(|key, _| class.field(key).is_none());
        for field in class.fields_of(self) {
            if field.game.is_none() || self.fields.contains_key(&field.key) {
                let value = class.value(self, &field.key);
                fields.extend(value.map(|value| (field.key.clone(), value)));
            }
        }
        fields
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_in_every_state_has_a_sprite_of_its_own() {
        let mut used = std::collections::BTreeSet::new();
        for class in Class::pieces() {
            let Look::Piece { states, .. } = &class.look else {
                unreachable!()
            };
            let mut nodes = vec![class.node()];
            for field in class
                .fields
                .iter()
                .filter(|field| !field.choices().is_empty())
            {
                let with = |node: &Node, choice: &str| {
                    let mut node = node.clone();
                    node.fields
                        .insert(field.key.clone(), Value::Text(choice.into()));
                    node
                };
                nodes = nodes
                    .iter()
                    .flat_map(|node| field.choices().iter().map(|choice| with(node, choice)))
                    .collect();
            }
            for (node, state) in nodes.iter().flat_map(|node| {
                (states.keys().map(String::as_str))
                    .chain([""])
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
