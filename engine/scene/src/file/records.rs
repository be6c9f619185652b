//! The structures of a file. They are kept apart from those in memory, which are free to change.

mod clip;
mod joint;
mod kind;
mod resource;
mod room;
mod shape;
mod terrain;
mod text;
mod tiles;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use maquette_geom::Transform;
use serde::{Deserialize, Serialize};

use self::room::RoomRecord;
pub use self::{
    kind::KindRecord,
    resource::ResourceRecord,
    terrain::{chunk_text, set_chunk_text},
};
use crate::{
    Address, Compositing, Kind, Node, NodeId, Room, Value, Workspace, node::OrderKey,
    value::is_default,
};

pub fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRecord {
    pub version: u32,
    pub workspace: Workspace,
    pub nodes: Vec<NodeRecord>,
    #[serde(default)]
    pub resources: Vec<ResourceRecord<'static>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
pub struct NodeRecord {
    pub id: NodeId,
    /// Absent for the root and for its children.
    #[serde(default, skip_serializing_if = "is_default")]
    parent: Option<NodeId>,
    /// The part of its parent, an instance, that it hangs from.
    #[serde(default, skip_serializing_if = "is_default")]
    mount: Option<Address>,
    #[serde(default, skip_serializing_if = "is_default")]
    order: f64,
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    position: Vec3Record,
    #[serde(default, skip_serializing_if = "is_default")]
    rotation: Option<[f32; 4]>,
    #[serde(default, skip_serializing_if = "is_default")]
    scale: Option<Vec3Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    locked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    opacity: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    effects: Compositing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    room: Option<RoomRecord>,
    /// Absent for a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<KindRecord>,
}

type Vec3Record = [f32; 3];

impl NodeRecord {
    pub fn new(id: NodeId, node: &Node) -> Self {
        let Transform {
            translation,
            rotation,
            scale,
        } = node.transform;
        Self {
            id,
            parent: node.parent.and_then(|parent| unless(parent, NodeId::ROOT)),
            mount: node.mount.clone(),
            order: node.order.0,
            name: node.name.clone(),
            position: translation.into(),
            rotation: unless(rotation, Quat::IDENTITY).map(Quat::into),
            scale: unless(scale, Vec3::ONE).map(Vec3::into),
            hidden: !node.visible,
            locked: node.locked,
            opacity: unless(node.opacity, 1.0),
            effects: node.compositing,
            fields: node.fields.clone(),
            room: node.room.clone().map(|Room { sees }| RoomRecord { sees }),
            kind: (node.kind != Kind::Group).then(|| (&node.kind).into()),
        }
    }

    /// How many of its outermost levels are written with one element to a line.
    pub fn spread(&self) -> usize {
        if matches!(&self.kind, Some(KindRecord::Tiles(layer)) if !layer.0.is_empty())
            || matches!(
                self.kind,
                Some(KindRecord::Walkmesh(_) | KindRecord::Terrain(_))
            )
        {
            3
        } else {
            0
        }
    }

    pub fn into_node(self) -> Node {
        Node {
            name: self.name,
            transform: Transform {
                translation: self.position.into(),
                rotation: self.rotation.map_or(Quat::IDENTITY, Quat::from_array),
                scale: self.scale.map_or(Vec3::ONE, Vec3::from),
            },
            visible: !self.hidden,
            locked: self.locked,
            opacity: self.opacity.unwrap_or(1.0),
            compositing: self.effects,
            kind: self.kind.map_or(Kind::Group, Kind::from),
            fields: self.fields,
            room: self.room.map(|RoomRecord { sees }| Room { sees }),
            parent: self
                .parent
                .or((self.id != NodeId::ROOT).then_some(NodeId::ROOT)),
            order: OrderKey(self.order),
            mount: self.mount,
            own_class: None,
        }
    }
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}
