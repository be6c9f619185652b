//! Resources, as a file holds them.

use std::{borrow::Cow, collections::BTreeMap, path::Path, sync::Arc};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use maquette_geom::{
    Camera, Color, Factors, Influence, MapKind, MeshError, Morph, Placement, Sampling, TriMesh,
};
use serde::{Deserialize, Serialize};

use super::{clip::TrackRecord, is_default, tiles::TileSetRecord, unless};
use crate::{
    Bone, Class, Clip, ClipEvent, Enum, ExportTarget, FileError, KeptMaterial, Layer, Linked, Map,
    Material, NodeId, Resource, ResourceId, Skin, Surface, Surfaces,
    file::{
        bake,
        links::{self, Links},
        project::own_classes,
    },
};

const UNREAD: &str = "it has not been read";
const BAD_BOOKMARK: &str =
    "a bookmark needs finite numbers, a pitch within a quarter turn and a distance above zero";

#[derive(Serialize, Deserialize)]
#[serde(rename = "Resource", deny_unknown_fields)]
pub enum ResourceRecord<'a> {
    Material {
        id: ResourceId,
        name: String,
        color: Color,
        #[serde(default, skip_serializing_if = "is_default")]
        texture: Option<ResourceId>,
        #[serde(default, skip_serializing_if = "is_default")]
        sampling: Sampling,
        #[serde(default, skip_serializing_if = "is_default")]
        placement: Placement,
        #[serde(default, skip_serializing_if = "is_default")]
        uv_set: u8,
        #[serde(default, skip_serializing_if = "is_default")]
        emission: Option<Color>,
        #[serde(default, skip_serializing_if = "is_default")]
        lightmap: Option<ResourceId>,
        #[serde(default, skip_serializing_if = "is_default")]
        factors: Factors,
        #[serde(default, skip_serializing_if = "is_default")]
        maps: BTreeMap<MapKind, Map>,
        #[serde(default, skip_serializing_if = "is_default")]
        one_sided: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        kept: Option<Arc<KeptMaterial>>,
    },
    Geometry {
        id: ResourceId,
        positions: Cow<'a, [Vec3]>,
        #[serde(default, skip_serializing_if = "is_default")]
        normals: Cow<'a, [Vec3]>,
        #[serde(default, skip_serializing_if = "is_default")]
        tangents: Cow<'a, [Vec4]>,
        #[serde(default, skip_serializing_if = "is_default")]
        uvs: Cow<'a, [Vec2]>,
        #[serde(default, skip_serializing_if = "is_default")]
        further_uvs: Cow<'a, [Vec<Vec2>]>,
        #[serde(default, skip_serializing_if = "is_default")]
        lightmap_uvs: Cow<'a, [Vec2]>,
        #[serde(default, skip_serializing_if = "is_default")]
        colors: Cow<'a, [Color]>,
        /// Four bones and four weights to a vertex.
        #[serde(default, skip_serializing_if = "is_default")]
        influences: Vec<([u16; 4], [f32; 4])>,
        #[serde(default, skip_serializing_if = "is_default")]
        morphs: Cow<'a, [Morph]>,
        triangles: Cow<'a, [[u32; 3]]>,
        #[serde(default, skip_serializing_if = "is_default")]
        lines: Cow<'a, [[u32; 2]]>,
        #[serde(default, skip_serializing_if = "is_default")]
        points: Cow<'a, [u32]>,
    },
    Image {
        id: ResourceId,
        path: String,
        /// The picture's own file, in base64, if the document carries it.
        #[serde(default, skip_serializing_if = "is_default")]
        data: Option<String>,
    },
    Prefab {
        id: ResourceId,
        path: String,
    },
    Skin {
        id: ResourceId,
        /// Each bone, and the four columns of its inverse bind matrix.
        bones: Vec<(NodeId, [f32; 12])>,
    },
    Clip {
        id: ResourceId,
        name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        frame_rate: Option<u16>,
        #[serde(default, skip_serializing_if = "is_default")]
        loops: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        edited: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        events: Vec<ClipEvent>,
        tracks: Vec<TrackRecord>,
    },
    TileSet(TileSetRecord),
    Bookmark {
        id: ResourceId,
        number: u8,
        camera: Camera,
    },
    Surfaces {
        id: ResourceId,
        rows: Vec<Surface>,
    },
    Layers {
        id: ResourceId,
        layers: Vec<Layer>,
    },
    Export {
        id: ResourceId,
        path: String,
        #[serde(default, skip_serializing_if = "is_default")]
        on_save: bool,
    },
    Bake {
        path: String,
    },
    Classes {
        #[serde(default, skip_serializing_if = "is_default")]
        enums: Vec<Enum>,
        classes: Vec<Class>,
    },
    Opaque {
        id: ResourceId,
        name: String,
        /// In base64.
        data: String,
    },
}

impl<'a> ResourceRecord<'a> {
    /// Links are spelled from the folder of `file`. A project has no record.
    pub fn new(
        id: ResourceId,
        resource: &'a Resource,
        file: Option<&Path>,
        bake_file: Option<&Path>,
    ) -> Option<Self> {
        Some(match resource {
            Resource::Project(_) => return None,
            Resource::Bake(bake) => {
                let path = match bake {
                    Ok(_) => std::path::absolute(bake_file?).ok()?,
                    Err(error) => error.path.clone(),
                };
                Self::Bake {
                    path: links::spell(file, &path),
                }
            }
            Resource::Classes(classes) => {
                let relative =
                    classes.with_paths(|path| links::spell(file, Path::new(path)).into());
                let (enums, classes) = relative.to_parts();
                Self::Classes { enums, classes }
            }
            Resource::Material(material) => Self::Material {
                id,
                name: material.name.clone(),
                color: material.color,
                texture: material.texture,
                sampling: material.sampling,
                placement: material.placement,
                emission: unless(material.emission, Color::BLACK),
                lightmap: material.lightmap,
                uv_set: material.uv_set,
                factors: material.factors,
                maps: material.further_maps.clone(),
                one_sided: material.is_one_sided,
                kept: material.kept.clone(),
            },
            Resource::Geometry(mesh) => Self::Geometry {
                id,
                positions: mesh.positions().into(),
                normals: mesh.normals().into(),
                uvs: mesh.uvs().into(),
                lightmap_uvs: mesh.lightmap_uvs().into(),
                colors: mesh.colors().into(),
                influences: mesh
                    .influences()
                    .iter()
                    .map(|of| (of.bones, of.weights))
                    .collect(),
                triangles: mesh.triangles().into(),
                tangents: mesh.tangents().into(),
                further_uvs: mesh.further_uvs().into(),
                morphs: mesh.morphs().into(),
                lines: mesh.lines().into(),
                points: mesh.points().into(),
            },
            Resource::Image(image) => Self::Image {
                id,
                path: links::spell(file, &image.path),
                data: image
                    .embedded
                    .as_ref()
                    .map(|bytes| BASE64_STANDARD.encode(bytes)),
            },
            Resource::Prefab(prefab) => Self::Prefab {
                id,
                path: links::spell(file, &prefab.path),
            },
            Resource::Skin(skin) => Self::Skin {
                id,
                bones: skin
                    .bones
                    .iter()
                    .map(|bone| (bone.node, bone.bone_from_mesh.to_cols_array()))
                    .collect(),
            },
            Resource::TileSet(set) => Self::TileSet(TileSetRecord::new(id, set)),
            &Resource::Bookmark(number, camera) => Self::Bookmark { id, number, camera },
            Resource::Surfaces(surfaces) => Self::Surfaces {
                id,
                rows: surfaces.rows.clone(),
            },
            Resource::Layers(layers) => Self::Layers {
                id,
                layers: layers.to_vec(),
            },
            Resource::Export(target) => Self::Export {
                id,
                path: links::spell(file, &target.path),
                on_save: target.follows_saves,
            },
            Resource::Opaque { name, bytes } => Self::Opaque {
                id,
                name: name.clone(),
                data: BASE64_STANDARD.encode(bytes),
            },
            Resource::Clip(clip) => Self::Clip {
                id,
                name: clip.name.clone(),
                frame_rate: unless(clip.frame_rate, clip.likely_frame_rate()),
                loops: clip.loops,
                edited: clip.is_edited,
                events: clip.events.clone(),
                tracks: clip.tracks.iter().map(TrackRecord::new).collect(),
            },
        })
    }

    pub fn id(&self) -> ResourceId {
        match *self {
            Self::Classes { .. } => ResourceId::CLASSES,
            Self::Bake { .. } => ResourceId::BAKE,
            Self::Material { id, .. }
            | Self::Geometry { id, .. }
            | Self::Image { id, .. }
            | Self::Prefab { id, .. }
            | Self::Skin { id, .. }
            | Self::Bookmark { id, .. }
            | Self::Clip { id, .. }
            | Self::Surfaces { id, .. }
            | Self::Layers { id, .. }
            | Self::Export { id, .. }
            | Self::Opaque { id, .. }
            | Self::TileSet(TileSetRecord { id, .. }) => id,
        }
    }

    /// How many of its outermost levels are written with one element to a line.
    pub fn spread(&self) -> usize {
        match self {
            Self::Geometry { .. }
            | Self::Skin { .. }
            | Self::Clip { .. }
            | Self::Surfaces { .. }
            | Self::Layers { .. }
            | Self::Classes { .. }
            | Self::TileSet(_) => 2,
            Self::Material { .. }
            | Self::Image { .. }
            | Self::Prefab { .. }
            | Self::Export { .. }
            | Self::Bake { .. }
            | Self::Opaque { .. }
            | Self::Bookmark { .. } => 0,
        }
    }

    /// Follows any link from `file`.
    pub fn into_resource(self, file: &Path, links: &mut Links) -> Result<Resource, String> {
        Ok(match self {
            Self::Material {
                id: _,
                name,
                color,
                texture,
                sampling,
                placement,
                uv_set,
                emission,
                lightmap,
                factors,
                maps,
                one_sided,
                kept,
            } => {
                let material = Material {
                    name,
                    color,
                    texture,
                    sampling,
                    placement,
                    uv_set,
                    emission: emission.unwrap_or(Color::BLACK),
                    lightmap,
                    factors,
                    further_maps: maps,
                    is_one_sided: one_sided,
                    kept,
                };
                material.check()?;
                Resource::Material(material)
            }
            Self::Surfaces { rows, .. } => Resource::Surfaces(Arc::new(Surfaces { rows })),
            Self::Classes { enums, classes } => Resource::Classes(
                own_classes(enums, classes)
                    .map_err(|(_, cause)| cause)?
                    .with_paths(|path| links.resolve(file, path))
                    .into(),
            ),
            Self::Layers { layers, .. } => Resource::Layers(layers.into()),
            Self::Opaque { name, data, .. } => Resource::Opaque {
                name,
                bytes: from_base64(&data)?,
            },
            Self::Geometry {
                positions,
                normals,
                tangents,
                uvs,
                further_uvs,
                lightmap_uvs,
                colors,
                influences,
                morphs,
                triangles,
                lines,
                points,
                id: _,
            } => {
                let influences = influences
                    .into_iter()
                    .map(|(bones, weights)| Influence { bones, weights });
                let mesh = TriMesh::new(
                    positions.into(),
                    normals.into(),
                    uvs.into(),
                    triangles.into(),
                )
                .and_then(|mesh| {
                    mesh.with_colors(colors.into())?
                        .with_lightmap_uvs(lightmap_uvs.into())?
                        .with_influences(influences.collect())?
                        .with_tangents(tangents.into())?
                        .with_further_uvs(further_uvs.into())?
                        .with_morphs(morphs.into())?
                        .with_strokes(lines.into(), points.into())
                });
                Resource::Geometry(Arc::new(
                    mesh.map_err(|error: MeshError| error.to_string())?,
                ))
            }
            Self::Image {
                path, data: None, ..
            } if !links.are_followed => Resource::Image(Linked::new(path.into(), Err(UNREAD))),
            Self::Prefab { path, .. } if !links.are_followed => {
                Resource::Prefab(Linked::new(path.into(), Err(UNREAD)))
            }
            Self::Bake { path } if !links.are_followed => {
                Resource::Bake(Err(FileError::new(path.as_ref(), UNREAD)))
            }
            Self::Image {
                path, data: None, ..
            } => Resource::Image(crate::load_image(&links::resolve(file, &path))),
            Self::Image {
                path,
                data: Some(data),
                ..
            } => Resource::Image(crate::embed_image(&path, from_base64(&data)?)),
            Self::Bake { path } => Resource::Bake(bake::read(&links::resolve(file, &path))),
            Self::Export { path, on_save, .. } => Resource::Export(ExportTarget {
                path: links.resolve(file, &path),
                follows_saves: on_save,
            }),
            Self::Prefab { path, .. } => {
                Resource::Prefab(links.prefab(links::resolve(file, &path)))
            }
            Self::Skin { bones, .. } => {
                let bone = |(node, columns)| Bone {
                    node,
                    bone_from_mesh: Affine3A::from_cols_array(&columns),
                };
                let bones = Vec::from_iter(bones.into_iter().map(bone));
                if bones.iter().any(|bone| !bone.bone_from_mesh.is_finite()) {
                    return Err("a skin's matrices must be finite numbers".into());
                }
                Resource::Skin(Arc::new(Skin { bones }))
            }
            Self::TileSet(record) => record.into_set()?.into(),
            Self::Bookmark { number, camera, .. } if camera.is_valid() => {
                Resource::Bookmark(number, camera)
            }
            Self::Bookmark { .. } => return Err(BAD_BOOKMARK.into()),
            Self::Clip {
                id: _,
                name,
                frame_rate,
                loops,
                edited,
                events,
                tracks,
            } => {
                let named = |cause| format!("clip “{name}”: {cause}");
                let tracks = tracks
                    .into_iter()
                    .map(TrackRecord::into_track)
                    .collect::<Result<_, _>>();
                let plain = Clip::new(&name, tracks.map_err(named)?);
                let clip = Clip {
                    events,
                    loops,
                    frame_rate: frame_rate.unwrap_or(plain.frame_rate),
                    is_edited: edited,
                    ..plain
                };
                clip.check().map_err(named)?;
                clip.into()
            }
        })
    }
}

fn from_base64(data: &str) -> Result<Arc<[u8]>, String> {
    let bytes = BASE64_STANDARD.decode(data);
    Ok(bytes
        .map_err(|error| format!("its data is not base64: {error}"))?
        .into())
}
