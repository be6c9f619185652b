//! The structures of a file. They are kept apart from those in memory, which are free to change.

use std::{borrow::Cow, collections::BTreeMap};

use glam::{Quat, Vec2, Vec3};
use maquette_geom::{Cap, Color, Contour, FillRule, Join, Knot, Path, Pen, Solid, Transform};
use serde::{Deserialize, Serialize};

use crate::{
    Address, Instance, Kind, Mesh, MeshSource, Node, NodeId, Outline, ResourceId, Shape, Value,
    Workspace, instance::Override, node::OrderKey,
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
    fields: BTreeMap<String, Value>,
    /// Absent for a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<KindRecord>,
}

type Vec3Record = [f32; 3];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Kind", deny_unknown_fields)]
enum KindRecord {
    Group,
    Shape {
        #[serde(default, skip_serializing_if = "is_default")]
        fill: Option<Color>,
        #[serde(default, skip_serializing_if = "is_default")]
        fill_rule: FillRule,
        #[serde(default, skip_serializing_if = "is_default")]
        stroke: Option<Color>,
        #[serde(default, skip_serializing_if = "is_default")]
        width: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        cap: Cap,
        #[serde(default, skip_serializing_if = "is_default")]
        join: Join,
        #[serde(default, skip_serializing_if = "is_default")]
        mitre_limit: Option<f32>,
        outline: OutlineRecord,
    },
    Mesh {
        source: SourceRecord,
        #[serde(default, skip_serializing_if = "is_default")]
        material: Option<ResourceId>,
        #[serde(default, skip_serializing_if = "is_default")]
        tint: Option<Color>,
    },
    Instance {
        prefab: ResourceId,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        overrides: BTreeMap<Address, OverrideRecord>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline", deny_unknown_fields)]
enum OutlineRecord {
    Rectangle {
        size: [f32; 2],
        #[serde(default, skip_serializing_if = "is_default")]
        corner_radius: f32,
    },
    Ellipse {
        size: [f32; 2],
    },
    Path(Vec<ContourRecord>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contour")]
enum ContourRecord {
    Open(Vec<KnotRecord>),
    Closed(Vec<KnotRecord>),
}

/// `[x, y]` for a corner. Otherwise the handle before, the point, and the handle after.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
struct KnotRecord(Knot);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Source")]
enum SourceRecord {
    Solid(Solid),
    Geometry(ResourceId),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Override", default, deny_unknown_fields)]
struct OverrideRecord {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<String>,
    /// Position, rotation and scale.
    #[serde(skip_serializing_if = "is_default")]
    transform: Option<(Vec3Record, [f32; 4], Vec3Record)>,
    #[serde(skip_serializing_if = "is_default")]
    hidden: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    locked: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    opacity: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    fields: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<KindRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Resource", deny_unknown_fields)]
pub enum ResourceRecord<'a> {
    Material {
        id: ResourceId,
        name: String,
        color: Color,
        #[serde(default, skip_serializing_if = "is_default")]
        texture: Option<ResourceId>,
    },
    Geometry {
        id: ResourceId,
        positions: Cow<'a, [Vec3]>,
        #[serde(default, skip_serializing_if = "is_default")]
        normals: Cow<'a, [Vec3]>,
        #[serde(default, skip_serializing_if = "is_default")]
        uvs: Cow<'a, [Vec2]>,
        triangles: Cow<'a, [[u32; 3]]>,
    },
    Image {
        id: ResourceId,
        path: String,
    },
    Prefab {
        id: ResourceId,
        path: String,
    },
}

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
            order: node.order.0,
            name: node.name.clone(),
            position: translation.into(),
            rotation: unless(rotation, Quat::IDENTITY).map(Quat::into),
            scale: unless(scale, Vec3::ONE).map(Vec3::into),
            hidden: !node.visible,
            locked: node.locked,
            opacity: unless(node.opacity, 1.0),
            fields: node.fields.clone(),
            kind: (node.kind != Kind::Group).then(|| (&node.kind).into()),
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
            kind: self.kind.map_or(Kind::Group, Kind::from),
            fields: self.fields,
            parent: self
                .parent
                .or((self.id != NodeId::ROOT).then_some(NodeId::ROOT)),
            order: OrderKey(self.order),
        }
    }
}

impl From<&Kind> for KindRecord {
    fn from(kind: &Kind) -> Self {
        match kind {
            Kind::Group => Self::Group,
            &Kind::Shape(Shape {
                ref outline,
                fill,
                fill_rule,
                stroke,
                pen,
            }) => Self::Shape {
                fill,
                fill_rule,
                stroke,
                width: unless(pen.width, Shape::DEFAULT_PEN.width),
                cap: pen.cap,
                join: pen.join,
                mitre_limit: unless(pen.mitre_limit, Shape::DEFAULT_PEN.mitre_limit),
                outline: outline.into(),
            },
            Kind::Mesh(mesh) => Self::Mesh {
                source: match mesh.source {
                    MeshSource::Solid(solid) => SourceRecord::Solid(solid),
                    MeshSource::Geometry(id) => SourceRecord::Geometry(id),
                },
                material: mesh.material,
                tint: unless(mesh.tint, Color::WHITE),
            },
            Kind::Instance(Instance { prefab, overrides }) => Self::Instance {
                prefab: *prefab,
                overrides: overrides
                    .iter()
                    .map(|(at, edit)| (at.clone(), edit.into()))
                    .collect(),
            },
        }
    }
}

impl From<KindRecord> for Kind {
    fn from(record: KindRecord) -> Self {
        match record {
            KindRecord::Group => Self::Group,
            KindRecord::Shape {
                fill,
                fill_rule,
                stroke,
                width,
                cap,
                join,
                mitre_limit,
                outline,
            } => {
                let width = width.unwrap_or(Shape::DEFAULT_PEN.width);
                let mitre_limit = mitre_limit.unwrap_or(Shape::DEFAULT_PEN.mitre_limit);
                let pen = Pen {
                    width,
                    cap,
                    join,
                    mitre_limit,
                };
                Self::Shape(Shape {
                    outline: outline.into(),
                    fill,
                    fill_rule,
                    stroke,
                    pen,
                })
            }
            KindRecord::Mesh {
                source,
                material,
                tint,
            } => Self::Mesh(Mesh {
                source: match source {
                    SourceRecord::Solid(solid) => MeshSource::Solid(solid),
                    SourceRecord::Geometry(id) => MeshSource::Geometry(id),
                },
                material,
                tint: tint.unwrap_or(Color::WHITE),
            }),
            KindRecord::Instance { prefab, overrides } => Self::Instance(Instance {
                prefab,
                overrides: overrides
                    .into_iter()
                    .map(|(at, edit)| (at, edit.into()))
                    .collect(),
            }),
        }
    }
}

impl From<&Outline> for OutlineRecord {
    fn from(outline: &Outline) -> Self {
        let contour = |contour: &Contour| {
            let knots = contour.knots.iter().copied().map(KnotRecord).collect();
            if contour.closed {
                ContourRecord::Closed(knots)
            } else {
                ContourRecord::Open(knots)
            }
        };
        match *outline {
            Outline::Rectangle {
                size,
                corner_radius,
            } => Self::Rectangle {
                size: size.into(),
                corner_radius,
            },
            Outline::Ellipse { size } => Self::Ellipse { size: size.into() },
            Outline::Path(ref path) => Self::Path(path.contours.iter().map(contour).collect()),
        }
    }
}

impl From<OutlineRecord> for Outline {
    fn from(record: OutlineRecord) -> Self {
        let contour = |record| {
            let closed = matches!(record, ContourRecord::Closed(_));
            let (ContourRecord::Open(knots) | ContourRecord::Closed(knots)) = record;
            Contour {
                knots: knots.into_iter().map(|knot| knot.0).collect(),
                closed,
            }
        };
        match record {
            OutlineRecord::Rectangle {
                size,
                corner_radius,
            } => Self::Rectangle {
                size: size.into(),
                corner_radius,
            },
            OutlineRecord::Ellipse { size } => Self::Ellipse { size: size.into() },
            OutlineRecord::Path(contours) => Path {
                contours: contours.into_iter().map(contour).collect(),
            }
            .into(),
        }
    }
}

impl From<KnotRecord> for Vec<f32> {
    fn from(KnotRecord(knot): KnotRecord) -> Self {
        let points = if knot.is_corner() {
            &[knot.at][..]
        } else {
            &knot.points()
        };
        points.iter().flat_map(Vec2::to_array).collect()
    }
}

impl TryFrom<Vec<f32>> for KnotRecord {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        let point = |index: usize| Vec2::from_slice(&numbers[2 * index..]);
        match numbers.len() {
            2 => Ok(Self(Knot::corner(point(0)))),
            6 => Ok(Self(Knot {
                before: point(0),
                at: point(1),
                after: point(2),
            })),
            other => Err(format!(
                "a point has 2 numbers, or 6 with its handles, not {other}"
            )),
        }
    }
}

impl From<&Override> for OverrideRecord {
    fn from(edit: &Override) -> Self {
        Self {
            name: edit.name.clone(),
            transform: edit
                .transform
                .map(|t| (t.translation.into(), t.rotation.into(), t.scale.into())),
            hidden: edit.visible.map(|visible| !visible),
            locked: edit.locked,
            opacity: edit.opacity,
            fields: edit.fields.clone(),
            kind: edit.kind.as_ref().map(KindRecord::from),
        }
    }
}

impl From<OverrideRecord> for Override {
    fn from(record: OverrideRecord) -> Self {
        Self {
            name: record.name,
            transform: record
                .transform
                .map(|(position, rotation, scale)| Transform {
                    translation: position.into(),
                    rotation: Quat::from_array(rotation),
                    scale: scale.into(),
                }),
            visible: record.hidden.map(|hidden| !hidden),
            locked: record.locked,
            opacity: record.opacity,
            kind: record.kind.map(Kind::from),
            fields: record.fields,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}
