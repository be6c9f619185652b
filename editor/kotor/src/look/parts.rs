//! From a model's parts to nodes, meshes and materials.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use glam::{Vec2, Vec3};
use maquette_geom::{Alpha, Color, Influence, MapKind, Transform, TriMesh};
use maquette_scene::{
    Address, Bone, Class, EditError, Kind, Map, Material, Mesh, MeshSource, Node, NodeId, Position,
    Resource, ResourceId, Skin, Transaction, Value,
};

use super::Picture;
use crate::{
    Library,
    fields::{Fields, IS_STAND_IN, KEPT_LAMP, LOST_LIGHTMAPS, LOST_TEXTURES, MODEL, PART, text},
    formats::{Channel, Model, ModelMesh, Part},
    library::{Found, ResourceOrigin},
};

/// Fills the document of one model.
pub(crate) struct ModelParts<'a> {
    library: &'a Library,
    pictures: BTreeMap<String, (Arc<Picture>, ResourceId)>,
    /// The textures that are used as further maps.
    maps: BTreeMap<(String, MapKind), ResourceId>,
    materials: Vec<(Material, ResourceId)>,
    lost_textures: BTreeSet<String>,
    lost_lightmaps: BTreeSet<String>,
}

impl<'a> ModelParts<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self {
            library,
            pictures: BTreeMap::new(),
            maps: BTreeMap::new(),
            materials: Vec::new(),
            lost_textures: BTreeSet::new(),
            lost_lightmaps: BTreeSet::new(),
        }
    }

    /// Returns each part's node. `texture` takes the place of those that the meshes name.
    pub fn add_model(
        &mut self,
        tx: &mut Transaction,
        parent: NodeId,
        model: &Model,
        texture: Option<&str>,
    ) -> Result<Vec<NodeId>, EditError> {
        let (mut nodes, mut skins) = (Vec::new(), Vec::new());
        for (index, part) in model.parts().iter().enumerate() {
            let mut kind = Kind::Group;
            if let Some(mesh) = part
                .mesh
                .as_ref()
                .filter(|mesh| mesh.is_drawn() && !part.is_walkmesh())
                && let Some((triangles, bones)) = geometry(part, mesh, model.parts().len())
            {
                let source =
                    MeshSource::Geometry(tx.add_resource(Resource::Geometry(Arc::new(triangles))));
                kind = Kind::Mesh(Mesh {
                    material: Some(self.material(tx, part, mesh, texture)),
                    ..Mesh::new(source)
                });
                skins.extend((!bones.is_empty()).then_some((index, bones)));
            }
            let mut node =
                Node::new(model.name_of(part), kind).with(PART, Value::Number(index as f64));
            // The game puts the root wherever the model is placed.
            if part.parent().is_some() {
                let scale = part
                    .constant(Channel::Scale)
                    .map(|scale| scale.x)
                    .filter(|scale| (1e-6..1e6).contains(scale));
                node.transform = Transform {
                    translation: part.position(),
                    rotation: part.orientation(),
                    scale: Vec3::splat(scale.unwrap_or(1.0)),
                };
            }
            nodes.push(tx.insert(
                Position::LastIn(part.parent().map_or(parent, |above| nodes[above])),
                node,
            )?);
            if let Some(lamp) = lamp(part).filter(|_| !model.name_of(part).starts_with(KEPT_LAMP)) {
                tx.insert(Position::LastIn(nodes[index]), lamp)?;
            }
        }
        for (index, bones) in skins {
            let world = |part: usize| tx.world_from_node(&nodes[part].into());
            let bones = bones.into_iter().map(|part| Bone {
                node: nodes[part],
                bone_from_mesh: world(part).inverse() * world(index),
            });
            let skin = Skin {
                bones: bones.collect(),
            };
            let skin = tx.add_resource(Resource::Skin(Arc::new(skin)));
            tx.edit(&nodes[index].into(), |node| {
                if let Kind::Mesh(mesh) = &mut node.kind {
                    mesh.skin = Some(skin);
                }
            })?;
        }
        Ok(nodes)
    }

    /// Notes what was not found, and keeps the files that a build would need to use the model:
    /// those that are shown, and those that `override/` hides. Returns the files that were read.
    pub fn finish(
        self,
        tx: &mut Transaction,
        name: &str,
        model: &[Found],
    ) -> Result<Vec<PathBuf>, EditError> {
        let mut files = picture_files(self.library, self.pictures.keys());
        if files
            .iter()
            .any(|file| file.origin == ResourceOrigin::Override)
        {
            files.extend(picture_files(
                &self.library.without_overrides(),
                self.pictures.keys(),
            ));
        }
        for file in files.iter().chain(model) {
            file.origin.put(tx, &file.name, file.bytes.to_shared());
        }
        tx.edit(&Address::root(), |root| {
            root.set(MODEL, text(name));
            for (key, lost) in [
                (LOST_TEXTURES, self.lost_textures),
                (LOST_LIGHTMAPS, self.lost_lightmaps),
            ] {
                if !lost.is_empty() {
                    root.set(key, text(Vec::from_iter(lost).join(" ")));
                }
            }
        })?;
        let read = files
            .iter()
            .chain(model)
            .filter_map(|found| found.file.clone());
        Ok(read.chain([self.library.container.clone()]).collect())
    }

    fn material(
        &mut self,
        tx: &mut Transaction,
        part: &Part,
        mesh: &ModelMesh,
        texture: Option<&str>,
    ) -> ResourceId {
        let name = mesh.texture().map(|own| texture.map_or(own, str::to_owned));
        let picture = name.as_ref().and_then(|name| self.picture(tx, name));
        let lightmap = mesh.lightmap().and_then(|name| self.picture(tx, &name));
        self.lost_textures
            .extend(name.clone().filter(|_| picture.is_none()));
        self.lost_lightmaps
            .extend(mesh.lightmap().filter(|_| lightmap.is_none()));
        let color = match (&name, &picture) {
            (None, _) => Color::from_unit(mesh.diffuse().extend(1.0)),
            (_, None) => Material::PLAIN,
            _ => Color::WHITE,
        };
        let opacity = part
            .constant(Channel::Alpha)
            .map_or(1.0, |alpha| alpha.x.clamp(0.0, 1.0));
        let mut material = Material {
            color: color.faded(opacity),
            texture: picture.as_ref().map(|&(_, id)| id),
            sampling: picture
                .as_ref()
                .map(|(picture, _)| picture.sampling(mesh.is_transparent()))
                .unwrap_or_default(),
            emission: Color::from_unit(
                part.constant(Channel::SelfIllumination)
                    .unwrap_or_default()
                    .with_w(1.0),
            ),
            lightmap: lightmap.map(|(_, id)| id),
            ..Material::plain(name.unwrap_or_else(|| "Plain".to_owned()))
        };
        if let Some((picture, _)) = picture {
            self.add_maps(tx, &picture, &mut material);
        }
        if let Some(&(_, id)) = self.materials.iter().find(|(known, _)| *known == material) {
            return id;
        }
        let id = tx.add_resource(Resource::Material(material.clone()));
        self.materials.push((material, id));
        id
    }

    /// Gives a material the environment map and the bump map that its texture names.
    fn add_maps(&mut self, tx: &mut Transaction, texture: &Picture, material: &mut Material) {
        let mut find = |kind: MapKind, name: Option<&str>| {
            let picture = self.library.picture(name?)?;
            let entry = self.maps.entry((name?.to_ascii_lowercase(), kind));
            let image =
                *entry.or_insert_with(|| tx.add_resource(Resource::Image(picture.image(kind))));
            Some((Map::new(image), picture))
        };
        if material.sampling.alpha == Alpha::Ignore
            && let Some((map, _)) = find(MapKind::Environment, texture.environment())
        {
            material.sampling.alpha = Alpha::Reflects;
            material.set_map(MapKind::Environment, Some(map));
        }
        if let Some((map, bumps)) = find(MapKind::Normal, texture.txi.get("bumpmaptexture")) {
            let scaling = bumps
                .txi
                .get("bumpmapscaling")
                .and_then(|text| text.parse().ok());
            material.factors.normal_strength = scaling
                .filter(|it| (0.0..=100.0).contains(it))
                .unwrap_or(1.0);
            material.set_map(MapKind::Normal, Some(map));
        }
    }

    fn picture(&mut self, tx: &mut Transaction, name: &str) -> Option<(Arc<Picture>, ResourceId)> {
        if !self.pictures.contains_key(name) {
            let picture = self.library.picture(name)?;
            let id = tx.add_resource(Resource::Image(picture.image(MapKind::Color)));
            self.pictures.insert(name.to_owned(), (picture, id));
        }
        self.pictures.get(name).cloned()
    }
}

/// The light of a part, which is only shown. Like the game's, it has no marker and passes through walls.
fn lamp(part: &Part) -> Option<Node> {
    let color = part
        .is_lamp()
        .then(|| part.constant(Channel::LightColor))??;
    let radius = part.constant(Channel::LightRadius)?.x.min(1e4);
    let strength = part
        .constant(Channel::LightMultiplier)
        .map_or(1.0, |it| it.x.min(1e4));
    (radius > 0.0 && strength > 0.0).then(|| {
        Node::new("Light", Kind::Entity("point_light".to_owned()))
            .with("colour", Value::Color(Color::from_unit(color.with_w(1.0))))
            .with("radius", Value::Number(radius.into()))
            .with("strength", Value::Number(strength.into()))
            .with("shadows", Value::Bool(false))
            .with(Class::OWN_MODEL, Value::Bool(true))
            .with(IS_STAND_IN, Value::Bool(true))
    })
}

/// The files of some pictures, and of those that their TXIs name.
fn picture_files<'a>(library: &Library, names: impl Iterator<Item = &'a String>) -> Vec<Found> {
    let pictures = Vec::from_iter(names.filter_map(|name| library.picture(name)));
    let linked = pictures.iter().flat_map(|picture| picture.txi.textures());
    let linked = Vec::from_iter(linked.filter_map(|name| library.picture(name)));
    let all = pictures.iter().chain(&linked);
    all.flat_map(|picture| picture.files.clone()).collect()
}

/// The triangles, and the parts that bend them. `None` if there is nothing that can be drawn.
fn geometry(part: &Part, mesh: &ModelMesh, part_count: usize) -> Option<(TriMesh, Vec<usize>)> {
    let vertices = Some(mesh.vertices()).filter(|_| mesh.faces().len() > 0)?;
    let downwards = |uvs: Vec<Vec2>| {
        Vec::from_iter(uvs.into_iter().map(|uv| {
            if uv.is_finite() {
                Vec2::new(uv.x, 1.0 - uv.y)
            } else {
                Vec2::ZERO
            }
        }))
    };
    let normals = vertices
        .normals
        .into_iter()
        .map(|normal| normal.normalize_or(Vec3::Z));
    let triangles = mesh.faces().map(|(corners, _)| corners).collect();
    let triangles = TriMesh::new(
        vertices.positions,
        normals.collect(),
        downwards(vertices.uvs),
        triangles,
    )
    .ok()?;
    let weights = part.weights().unwrap_or_default();
    let bones = weights
        .iter()
        .flatten()
        .map(|&(bone, _)| bone)
        .filter(|&bone| bone < part_count);
    let bones = Vec::from_iter(BTreeSet::from_iter(bones));
    let influences = weights.iter().map(|shares| Influence {
        bones: shares.map(|(bone, _)| bones.binary_search(&bone).unwrap_or(0) as u16),
        weights: shares.map(|(_, weight)| if weight.is_finite() { weight } else { 0.0 }),
    });
    let triangles = triangles
        .one_sided()
        .with_lightmap_uvs(downwards(vertices.lightmap_uvs))
        .ok()?;
    Some((triangles.with_influences(influences.collect()).ok()?, bones))
}
