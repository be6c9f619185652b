//! The kinds of node, as a file holds them.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine2, Quat};
use maquette_geom::{Cap, Color, Dash, FillRule, Join, Pen, Rect, Solid, Transform};
use serde::{Deserialize, Serialize};

use super::{
    Vec3Record, is_default,
    joint::JointRecord,
    room::WalkmeshRecord,
    shape::{GradientRecord, OutlineRecord},
    terrain::TerrainRecord,
    tiles::{TilesRecord, flip_letters, flip_of},
    unless,
};
use crate::{
    Address, Anchor, Artwork, Compositing, Hands, Instance, Kind, Mesh, MeshSource, Picture,
    Reference, ResourceId, Role, Shape, Tile, Value, instance::Override,
};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Kind", deny_unknown_fields)]
pub enum KindRecord {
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
        #[serde(default, skip_serializing_if = "is_default")]
        thickness: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gradient: Option<GradientRecord>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        stroke_gradient: Option<GradientRecord>,
        #[serde(default, skip_serializing_if = "is_default")]
        dashes: Vec<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        dash_offset: f32,
        #[serde(default, skip_serializing_if = "is_default")]
        stroke_behind: bool,
        outline: OutlineRecord,
    },
    Picture {
        image: ResourceId,
        size: [f32; 2],
        #[serde(default, skip_serializing_if = "is_default")]
        crisp: bool,
    },
    Artwork {
        matrix: [f32; 6],
        bounds: [[f32; 2]; 2],
        reach: [[f32; 2]; 2],
        source: Arc<str>,
    },
    Mesh {
        source: SourceRecord,
        #[serde(default, skip_serializing_if = "is_default")]
        material: Option<ResourceId>,
        #[serde(default, skip_serializing_if = "is_default")]
        tint: Option<Color>,
        #[serde(default, skip_serializing_if = "is_default")]
        skin: Option<ResourceId>,
    },
    Instance {
        prefab: ResourceId,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        overrides: BTreeMap<Address, OverrideRecord>,
    },
    Anchor {
        #[serde(default, skip_serializing_if = "is_default")]
        role: Role,
        #[serde(default, skip_serializing_if = "is_default")]
        hands: Hands,
        #[serde(default, skip_serializing_if = "is_default")]
        z_offset: Option<i8>,
    },
    Joint(JointRecord),
    Reference {
        image: ResourceId,
        size: [f32; 2],
    },
    Tiles(TilesRecord),
    Sprite {
        set: ResourceId,
        index: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        flip: String,
    },
    Entity(String),
    Walkmesh(WalkmeshRecord),
    Terrain(TerrainRecord),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Source")]
pub enum SourceRecord {
    Solid(Solid),
    Geometry(ResourceId),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Override", default, deny_unknown_fields)]
pub struct OverrideRecord {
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
    effects: Option<Compositing>,
    #[serde(skip_serializing_if = "is_default")]
    fields: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<KindRecord>,
}

impl From<&Kind> for KindRecord {
    fn from(kind: &Kind) -> Self {
        match kind {
            Kind::Group => Self::Group,
            Kind::Tiles(layer) => Self::Tiles(TilesRecord(layer.clone())),
            &Kind::Sprite(Tile { set, index, flip }) => Self::Sprite {
                set,
                index,
                flip: flip_letters(flip).to_owned(),
            },
            Kind::Entity(class) => Self::Entity(class.clone()),
            Kind::Terrain(terrain) => Self::Terrain(TerrainRecord(terrain.clone())),
            Kind::Walkmesh(mesh) => Self::Walkmesh(WalkmeshRecord(mesh.clone())),
            &Kind::Anchor(Anchor {
                role,
                hands,
                z_offset,
            }) => Self::Anchor {
                role,
                hands,
                z_offset: unless(z_offset, Anchor::default().z_offset),
            },
            Kind::Joint(joint) => Self::Joint((&**joint).into()),
            &Kind::Reference(Reference { image, size }) => Self::Reference {
                image,
                size: size.into(),
            },
            &Kind::Shape(Shape {
                ref outline,
                fill,
                fill_rule,
                stroke,
                pen,
                ref gradient,
                ref stroke_gradient,
                ref dash,
                stroke_behind,
                thickness,
            }) => Self::Shape {
                stroke_behind,
                stroke_gradient: stroke_gradient.clone().map(GradientRecord),
                dashes: dash
                    .as_ref()
                    .map_or(Vec::new(), |dash| dash.lengths.to_vec()),
                dash_offset: dash.as_ref().map_or(0.0, |dash| dash.offset),
                thickness,
                gradient: gradient.clone().map(GradientRecord),
                fill,
                fill_rule,
                stroke,
                width: unless(pen.width, Shape::DEFAULT_PEN.width),
                cap: pen.cap,
                join: pen.join,
                mitre_limit: unless(pen.mitre_limit, Shape::DEFAULT_PEN.mitre_limit),
                outline: outline.into(),
            },
            &Kind::Picture(Picture { image, size, crisp }) => Self::Picture {
                image,
                size: size.into(),
                crisp,
            },
            Kind::Artwork(artwork) => {
                let [bounds, reach] =
                    [artwork.bounds, artwork.reach].map(|it| [it.min.into(), it.max.into()]);
                Self::Artwork {
                    matrix: artwork.node_from_source.to_cols_array(),
                    bounds,
                    reach,
                    source: artwork.source.clone(),
                }
            }
            Kind::Mesh(mesh) => Self::Mesh {
                source: match mesh.source {
                    MeshSource::Solid(solid) => SourceRecord::Solid(solid),
                    MeshSource::Geometry(id) => SourceRecord::Geometry(id),
                },
                material: mesh.material,
                tint: unless(mesh.tint, Color::WHITE),
                skin: mesh.skin,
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
            KindRecord::Tiles(layer) => Self::Tiles(layer.0),
            KindRecord::Sprite { set, index, flip } => Self::Sprite(Tile {
                set,
                index,
                flip: flip_of(&flip),
            }),
            KindRecord::Entity(class) => Self::Entity(class),
            KindRecord::Terrain(terrain) => Self::Terrain(terrain.0),
            KindRecord::Walkmesh(mesh) => Self::Walkmesh(mesh.0),
            KindRecord::Anchor {
                role,
                hands,
                z_offset,
            } => Self::Anchor(Anchor {
                role,
                hands,
                z_offset: z_offset.unwrap_or(Anchor::default().z_offset),
            }),
            KindRecord::Joint(joint) => Self::Joint(Box::new(joint.into())),
            KindRecord::Reference { image, size } => Self::Reference(Reference {
                image,
                size: size.into(),
            }),
            KindRecord::Shape {
                fill,
                fill_rule,
                stroke,
                width,
                cap,
                join,
                mitre_limit,
                thickness,
                gradient,
                stroke_gradient,
                dashes,
                dash_offset,
                stroke_behind,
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
                    gradient: gradient.map(|record| record.0),
                    stroke_gradient: stroke_gradient.map(|record| record.0),
                    stroke_behind,
                    dash: (!dashes.is_empty()).then(|| Dash {
                        lengths: dashes.into(),
                        offset: dash_offset,
                    }),
                    thickness,
                })
            }
            KindRecord::Picture { image, size, crisp } => Self::Picture(Picture {
                image,
                size: size.into(),
                crisp,
            }),
            KindRecord::Artwork {
                matrix,
                bounds,
                reach,
                source,
            } => {
                let [bounds, reach] = [bounds, reach].map(|[min, max]| Rect {
                    min: min.into(),
                    max: max.into(),
                });
                Self::Artwork(Arc::new(Artwork {
                    source,
                    node_from_source: Affine2::from_cols_array(&matrix),
                    bounds,
                    reach,
                }))
            }
            KindRecord::Mesh {
                source,
                material,
                tint,
                skin,
            } => Self::Mesh(Mesh {
                source: match source {
                    SourceRecord::Solid(solid) => MeshSource::Solid(solid),
                    SourceRecord::Geometry(id) => MeshSource::Geometry(id),
                },
                material,
                tint: tint.unwrap_or(Color::WHITE),
                skin,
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
            effects: edit.compositing,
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
            compositing: record.effects,
            kind: record.kind.map(Kind::from),
            fields: record.fields,
        }
    }
}
