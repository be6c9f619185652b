//! A node's `extras`: its custom fields and, under one key, what glTF has no place for.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use maquette_scene::{Anchor, Joint, JointKind, Kind, Node, NodeId, Room, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    kept::is_bookkeeping,
    schema::{is_default, to_json},
    space::{Axes, widened},
    units::Units,
};
use crate::{
    anchor,
    notes::Notes,
    walkmesh::{self, Transition},
};

pub const OWN_KEY: &str = "maquette";
const CLASS_KEY: &str = "class";

/// The field of the root that stands for `asset.copyright`, so that credit goes with a model.
pub const COPYRIGHT_FIELD: &str = "copyright";

/// What `extras.maquette` holds. Its vectors are in glTF's axes, like the rest of the file.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Own {
    /// The document's, on a scene.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// What the intensities of lights mean, on a scene, unless they are lux and candelas.
    #[serde(skip_serializing_if = "is_default")]
    pub light_units: Units,
    /// What references call the node. Every entity has one, and whatever else is referred to.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// Says that the node's `class` is that of an entity.
    #[serde(rename = "entity", skip_serializing_if = "is_default")]
    is_entity: bool,
    /// The class of an entity, if it has a field that takes the key `class`.
    #[serde(skip_serializing_if = "is_default")]
    class: Option<String>,
    /// The polygons of the ground that an entity covers, in its own space.
    #[serde(skip_serializing_if = "is_default")]
    pub outline: Vec<Vec<Vec3>>,
    /// Marks a node that is there only because its parent's class looks like it.
    #[serde(skip_serializing_if = "is_default")]
    pub look: bool,
    #[serde(skip_serializing_if = "is_default")]
    joint: Option<JointRecord>,
    #[serde(skip_serializing_if = "is_default")]
    anchor: Option<AnchorRecord>,
    #[serde(skip_serializing_if = "is_default")]
    locked: bool,
    #[serde(skip_serializing_if = "is_default")]
    hidden: bool,
    /// The fields whose text is a colour.
    #[serde(skip_serializing_if = "is_default")]
    colors: Vec<String>,
    /// The fields whose three numbers are a point.
    #[serde(skip_serializing_if = "is_default")]
    points: Vec<String>,
    /// The fields whose text is the id of a node.
    #[serde(skip_serializing_if = "is_default")]
    pub references: Vec<String>,
    /// The fields whose array is a list of values, and not text that happens to be JSON.
    #[serde(skip_serializing_if = "is_default")]
    lists: Vec<String>,
    /// Where a skinned mesh belongs, since glTF wants it at the top of the scene.
    #[serde(skip_serializing_if = "is_default")]
    pub home: Option<Home>,
    /// Marks a node that is there only to give bones a common root.
    #[serde(skip_serializing_if = "is_default")]
    pub wrapper: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<RoomRecord>,
    /// A walkmesh's. They go by place, since other programs renumber vertices.
    #[serde(skip_serializing_if = "is_default")]
    transitions: Vec<Transition>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct RoomRecord {
    /// What this file's transitions and other rooms call it.
    pub id: NodeId,
    sees: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Home {
    pub parent: usize,
    /// How many of the parent's children come before it.
    pub place: usize,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct JointRecord {
    kind: JointKind,
    rest_position: Vec3,
    rest_rotation: Quat,
    axis: Vec3,
    secondary_axis: Vec3,
    hinge: [f32; 2],
    swing: f32,
    twist: [f32; 2],
    primary: [f32; 2],
    secondary: [f32; 2],
    travel: [f32; 2],
    stiffness: f32,
    damping: f32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnchorRecord {
    role: String,
    hands: String,
    z_offset: i8,
}

/// Makes a joint from its record or a record from its joint, which have the same fields.
macro_rules! convert_joint {
    ($source:expr => $target:ident, $axes:expr) => {
        $target {
            kind: $source.kind,
            rest_position: $axes.vector($source.rest_position),
            rest_rotation: $axes.rotation($source.rest_rotation),
            axis: $axes.vector($source.axis),
            secondary_axis: $axes.vector($source.secondary_axis),
            hinge: $source.hinge,
            swing: $source.swing,
            twist: $source.twist,
            primary: $source.primary,
            secondary: $source.secondary,
            travel: $source.travel,
            stiffness: $source.stiffness,
            damping: $source.damping,
        }
    };
}

impl Own {
    pub fn of(node: &Node) -> Self {
        let keys_where = |test: fn(&Value) -> bool| {
            let passes = |value: &Value| test(value) || value.items().iter().any(test);
            let found = node.fields.iter().filter(|(_, value)| passes(value));
            found.map(|(key, _)| key.clone()).collect()
        };
        Self {
            is_entity: matches!(node.kind, Kind::Entity(_)),
            class: match &node.kind {
                Kind::Entity(class) if node.fields.contains_key(CLASS_KEY) => Some(class.clone()),
                _ => None,
            },
            joint: (node.joint()).map(|joint| convert_joint!(joint => JointRecord, Axes::Gltf)),
            anchor: match node.kind {
                Kind::Anchor(settings) => Some(AnchorRecord {
                    role: anchor::role_name(settings.role).to_owned(),
                    hands: anchor::hands_name(settings.hands).to_owned(),
                    z_offset: settings.z_offset,
                }),
                _ => None,
            },
            locked: node.locked,
            hidden: !node.visible,
            colors: keys_where(|value| matches!(value, Value::Color(_))),
            points: keys_where(|value| matches!(value, Value::Point(_))),
            references: keys_where(|value| matches!(value, Value::Node(_))),
            lists: keys_where(|value| matches!(value, Value::List(_))),
            transitions: match &node.kind {
                Kind::Walkmesh(mesh) => walkmesh::transitions(mesh)
                    .map(|side| turned(side, Axes::Gltf))
                    .collect(),
                _ => Vec::new(),
            },
            ..Self::default()
        }
    }

    pub fn set_room(&mut self, id: NodeId, node: &Node) {
        self.room = node.room.as_ref().map(|room| RoomRecord {
            id,
            sees: room.sees.clone(),
        });
    }

    /// Its links are still to the file's ids.
    pub fn room(&self) -> Option<Room> {
        self.room.as_ref().map(|room| Room {
            sees: room.sees.clone(),
        })
    }

    pub fn transitions(&self) -> Vec<Transition> {
        self.transitions
            .iter()
            .map(|&side| turned(side, Axes::Ours))
            .collect()
    }

    /// Another program may have changed it, so whatever makes no sense is only noted.
    pub fn read(extras: &Json, notes: &mut Notes, place: impl FnOnce() -> String) -> Self {
        let own = extras.get(OWN_KEY).map(Self::deserialize).transpose();
        own.unwrap_or_else(|cause| {
            notes.add(&format!("`extras.{OWN_KEY}` was left out: {cause}"), place);
            None
        })
        .unwrap_or_default()
    }

    /// The `extras` for this and a node's fields, whose references must start from the document's root.
    pub fn write(&self, node: &Node, notes: &mut Notes) -> Json {
        let fields = node.fields.iter().filter(|(key, _)| !is_bookkeeping(key));
        let mut extras =
            serde_json::Map::from_iter(fields.map(|(key, value)| (key.clone(), json_of(value))));
        if extras.remove(OWN_KEY).is_some() {
            notes.add_for(
                &format!("Custom fields called `{OWN_KEY}` were left out"),
                node,
            );
        }
        if let Kind::Entity(class) = &node.kind {
            extras.entry(CLASS_KEY).or_insert(class.as_str().into());
        }
        if !is_default(self) {
            extras.insert(OWN_KEY.to_owned(), to_json(self));
        }
        if extras.is_empty() {
            Json::Null
        } else {
            extras.into()
        }
    }

    /// Gives a node the fields in `extras`, and its lock and visibility.
    pub fn restore(&self, extras: &Json, node: &mut Node) {
        (node.locked, node.visible) = (self.locked, !self.hidden);
        node.fields.extend(fields_of(extras));
        for key in [&self.lists, &self.colors, &self.points]
            .into_iter()
            .flatten()
        {
            if let Some((json, value)) = extras.get(key).zip(node.fields.get_mut(key)) {
                *value = match json {
                    Json::Array(items) if self.lists.contains(key) => {
                        Value::List(items.iter().map(|item| self.item(key, item)).collect())
                    }
                    single => self.item(key, single),
                };
            }
        }
    }

    /// Makes a node the entity that its `extras` say it is. The `class` of another program's file
    /// counts only if `is_known` takes it, since that key could mean anything.
    pub fn restore_class(&self, node: &mut Node, is_known: impl Fn(&str) -> bool) {
        let class = match (&self.class, node.fields.get(CLASS_KEY)) {
            (Some(class), _) => class.clone(),
            (None, Some(Value::Text(class))) if self.is_entity || is_known(class) => {
                let class = class.clone();
                node.fields.remove(CLASS_KEY);
                class
            }
            _ => return,
        };
        node.kind = Kind::Entity(class);
    }

    /// A field's value, or an item of its list. One that is not what it is said to be stays as it is.
    fn item(&self, key: &String, json: &Json) -> Value {
        if let Some(Ok(color)) = json
            .as_str()
            .filter(|_| self.colors.contains(key))
            .map(str::parse)
        {
            return Value::Color(color);
        }
        match Vec3::deserialize(json) {
            Ok(point) if self.points.contains(key) && point.is_finite() => {
                Value::Point(Axes::Ours.vector(point))
            }
            _ => value_of(json),
        }
    }

    /// The joint or anchor that it describes, or what is wrong with that.
    pub fn kind(&self) -> Result<Option<Kind>, &'static str> {
        if let Some(record) = &self.joint {
            let joint = convert_joint!(record => Joint, Axes::Ours);
            joint.check()?;
            return Ok(Some(Kind::Joint(Box::new(joint))));
        }
        let anchor = self
            .anchor
            .as_ref()
            .map(AnchorRecord::checked)
            .transpose()?;
        Ok(anchor.map(Kind::Anchor))
    }
}

impl AnchorRecord {
    fn checked(&self) -> Result<Anchor, &'static str> {
        anchor::from_text(&format!("{} {} {}", self.role, self.hands, self.z_offset))
            .ok_or("its anchor's role, hands or Z offset is not one that an anchor can have")
    }
}

fn turned((from, to, room): Transition, axes: Axes) -> Transition {
    (axes.vector(from), axes.vector(to), room)
}

pub fn fields_of(extras: &Json) -> BTreeMap<String, Value> {
    match extras {
        Json::Null => BTreeMap::new(),
        Json::Object(entries) => (entries.iter().filter(|&(key, _)| key != OWN_KEY))
            .map(|(key, value)| (key.clone(), value_of(value)))
            .collect(),
        other => [("extras".to_owned(), value_of(other))].into(),
    }
}

fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => Value::None,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => number.as_f64().map_or(Value::None, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(_) | Json::Object(_) => Value::Text(json.to_string()),
    }
}

/// A field's JSON stays text if it is nested deeper than this, since readers have limits.
const DEEPEST: usize = 64;

fn depth(json: &Json) -> usize {
    let inside = match json {
        Json::Array(items) => items.iter().map(depth).max(),
        Json::Object(members) => members.values().map(depth).max(),
        _ => return 0,
    };
    1 + inside.unwrap_or(0)
}

pub fn json_of(value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Bool(truth) => (*truth).into(),
        // A game may well refuse 3.0 where it expects a count.
        &Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => {
            (number as i64).into()
        }
        Value::Number(number) => (*number).into(),
        Value::Color(color) => color.to_string().into(),
        &Value::Point(offset) => Axes::Gltf.vector(offset).to_array().map(widened).into(),
        Value::Node(address) => address.to_string().into(),
        Value::List(items) => (items.iter())
            .map(|item| match item {
                Value::Text(text) => text.as_str().into(),
                other => json_of(other),
            })
            .collect(),
        Value::Text(text) => match text.parse() {
            Ok(nested @ (Json::Array(_) | Json::Object(_))) if depth(&nested) <= DEEPEST => nested,
            _ => text.as_str().into(),
        },
    }
}
