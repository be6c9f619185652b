//! The game's models as documents.

mod appearance;
mod clips;
mod maps;
mod parts;
mod picture;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_geom::{Color, TriMesh};
use maquette_scene::{
    Address, Document, EditError, Ids, Instance, Kind, Linked, Mesh, MeshSource, Node, NodeId,
    Position, Resource, ResourceId, Transaction, Value, Workspace,
};

pub use self::picture::Picture;
pub(crate) use self::{clips::add as add_clips, parts::ModelParts};
use crate::{
    Library,
    fields::{Fields, IS_COLLISION, LOST_LIGHTMAPS, LOST_TEXTURES},
    folder,
    formats::{Bwm, ResName, ResType},
    library::ResourceOrigin,
};

/// A model, and what a creature changes about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ModelBuilder {
    pub model: String,
    pub texture: Option<String>,
    pub head: Option<String>,
}

/// Whether a node is a door's or a placeable's collision mesh. Those start out hidden.
pub fn is_collision(node: &Node) -> bool {
    node.has(IS_COLLISION)
}

impl ModelBuilder {
    pub fn plain(model: &str) -> Self {
        Self {
            model: model.to_ascii_lowercase(),
            ..Self::default()
        }
    }

    /// From the stem of its link.
    pub fn parse(stem: &str) -> Self {
        let mut words = stem
            .split('+')
            .map(|word| Some(word.to_owned()).filter(|word| !word.is_empty()));
        let mut next = || words.next().flatten();
        Self {
            model: next().unwrap_or_default(),
            texture: next(),
            head: next(),
        }
    }

    /// A path that goes through the file that the model is in, as if that were a folder.
    pub fn link(&self, library: &Library) -> PathBuf {
        let is_own = [&library.own, &library.edited]
            .iter()
            .any(|origin| origin.contains_key(&ResType::MDL.named(&self.model)));
        let is_shared = !is_own
            && !library
                .nearby
                .contains_key(&ResType::MDL.named(&self.model));
        let container = library
            .installation()
            .filter(|_| is_shared)
            .map_or(&*library.container, |game| game.key_file());
        let words = [Some(&self.model), self.texture.as_ref(), self.head.as_ref()]
            .map(|word| word.map_or("", String::as_str));
        container.join(format!(
            "{}.mdl",
            words
                .join("+")
                .trim_end_matches('+')
                .replace(['/', '\\'], "_")
        ))
    }

    pub fn document(&self, library: &Library) -> Result<Document, String> {
        let (model, files) = library.model(&self.model)?;
        let mut sources = Vec::new();
        let fill = |tx: &mut Transaction| {
            let mut scenery = ModelParts::new(library);
            let nodes = scenery.add_model(tx, NodeId::ROOT, &model, self.texture.as_deref())?;
            clips::add(tx, library, &model, &nodes);
            let hook = model
                .parts()
                .iter()
                .position(|part| model.name_of(part).eq_ignore_ascii_case("headhook"));
            if let Some((hook, (head, _))) =
                hook.zip(self.head.as_ref().and_then(|head| library.model(head).ok()))
            {
                scenery.add_model(tx, nodes[hook], &head, None)?;
            }
            add_collision(tx, library, &self.model)?;
            scenery
                .finish(tx, &self.model, &files)
                .map(|read| sources = read)
        };
        Document::build(Workspace::Level, &self.model, &mut Ids::by_name(), fill)
            .map(|document| document.with_sources(sources))
            .map_err(|error| error.to_string())
    }

    /// The resource for it in a document, which is added if it is not there.
    pub fn prefab(&self, tx: &mut Transaction, library: &Library) -> Result<ResourceId, String> {
        let path = self.link(library);
        match prefab_at(tx, &path) {
            Some(id) => Ok(id),
            None => Ok(tx.add_resource(Resource::Prefab(Linked::new(
                path,
                Ok::<_, String>(self.document(library)?),
            )))),
        }
    }
}

/// Reads again each of a document's models that uses a resource, or lacked it. One that cannot be
/// read stays as it was, as it does while only the first of its two files has been replaced. Parts
/// that were moved or hidden stay so.
pub(crate) fn reload_models(
    tx: &mut Transaction,
    library: &Library,
    changed: &ResName,
) -> Result<(), EditError> {
    let uses_it = |file: &Document| {
        let kept = [
            ResourceOrigin::File,
            ResourceOrigin::Game,
            ResourceOrigin::Override,
        ]
        .into_iter()
        .flat_map(|origin| origin.contents(file))
        .filter_map(|(name, _)| name.split('.').next());
        let lost = [LOST_TEXTURES, LOST_LIGHTMAPS]
            .into_iter()
            .filter_map(|key| file.root().text(key))
            .flat_map(str::split_whitespace);
        kept.chain(lost).any(|stem| stem == changed.stem())
    };
    let stale = tx.resources().filter_map(|(id, resource)| match resource {
        Resource::Prefab(file)
            if ResType::of_path(&file.path) == Some(ResType::MDL)
                && file.content.as_deref().is_ok_and(uses_it) =>
        {
            Some((id, file.path.clone()))
        }
        _ => None,
    });
    for (id, path) in Vec::from_iter(stale) {
        if let Ok(file) = ModelBuilder::parse(&folder::stem(&path)).document(library) {
            let fresh = tx.add_resource(Resource::Prefab(Linked::new(path, Ok::<_, String>(file))));
            relink(tx, id, fresh)?;
        }
    }
    Ok(())
}

/// Links compare equal whatever they have read, so new content needs a new resource to be noticed.
fn relink(tx: &mut Transaction, old: ResourceId, fresh: ResourceId) -> Result<(), EditError> {
    for id in Vec::from_iter(tx.subtree(NodeId::ROOT)) {
        let holder = Address::from(id);
        let Some(instance) = tx
            .instance_around(&holder)
            .filter(|instance| instance.prefab() == old)
        else {
            continue;
        };
        let edited = instance.overridden().map(|part| holder.join(part));
        let edited = Vec::from_iter(edited.filter_map(|part| Some((tx.resolve(&part)?, part))));
        tx.edit(&holder, |node| {
            node.kind = Kind::Instance(Instance::new(fresh))
        })?;
        for (before, part) in edited {
            if tx.resolve(&part).is_some() {
                tx.edit(&part, |node| {
                    (node.transform, node.visible) = (before.transform, before.visible)
                })?;
            }
        }
    }
    tx.remove_resource(old);
    Ok(())
}

fn prefab_at(document: &Document, path: &Path) -> Option<ResourceId> {
    let is_it = |resource: &Resource| matches!(resource, Resource::Prefab(known) if known.path == *path && known.content.is_ok());
    document
        .resources()
        .find(|(_, resource)| is_it(resource))
        .map(|(id, _)| id)
}

/// A plain mesh of some of a walkmesh's faces, which no tool takes for a floor.
pub(crate) fn mesh_of(
    tx: &mut Transaction,
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    tint: Color,
) -> Option<Kind> {
    let mesh = TriMesh::new(positions, Vec::new(), Vec::new(), triangles)
        .ok()
        .filter(|mesh| !mesh.triangles().is_empty())?;
    let geometry = tx.add_resource(Resource::Geometry(Arc::new(mesh)));
    Some(Kind::Mesh(Mesh {
        tint,
        ..Mesh::new(MeshSource::Geometry(geometry))
    }))
}

fn add_collision(tx: &mut Transaction, library: &Library, model: &str) -> Result<(), EditError> {
    let of_door = |state: u8| ResType::DWK.named(&format!("{model}{state}"));
    let meshes = [
        ("Collision", ResType::PWK.named(model)),
        ("Collision, closed", of_door(0)),
        ("Collision, open 1", of_door(1)),
        ("Collision, open 2", of_door(2)),
    ];
    for (title, name) in meshes {
        let Some(Bwm {
            vertices, faces, ..
        }) = library.get(&name).and_then(|bytes| Bwm::read(&bytes).ok())
        else {
            continue;
        };
        if let Some(kind) = mesh_of(
            tx,
            vertices,
            faces.iter().map(|face| face.corners).collect(),
            Color([255, 90, 90, 150]),
        ) {
            let mut node = Node::new(title, kind).with(IS_COLLISION, Value::Bool(true));
            node.visible = false;
            tx.insert(Position::LastIn(NodeId::ROOT), node)?;
        }
    }
    Ok(())
}
