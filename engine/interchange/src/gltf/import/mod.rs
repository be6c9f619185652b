//! Makes a document of a glTF file.
//!
//! `data` finds the bytes and `accessors` the numbers in them. `hierarchy` checks the tree and
//! `frames` measures it. `nodes` then inserts it, asking `meshes` and `materials` for resources as
//! it meets them. `entities` gives nodes their classes, lights and cameras. `rig` comes last, since
//! skins and clips refer to nodes.

mod accessors;
mod data;
mod entities;
mod frames;
mod hierarchy;
mod instances;
mod materials;
mod meshes;
mod nodes;
mod rig;
mod uri;
mod vertices;
mod walkmeshes;

use std::path::Path;

use maquette_scene::{
    Address, Document, FileError, Ids, Loaded, Progress, Transaction, Value, Workspace,
};

use self::{data::Data, entities::Entities, frames::Frames, hierarchy::Hierarchy};
use super::{
    container,
    extras::{self, COPYRIGHT_FIELD, Own},
    schema::{LIGHTS, Root, Scene},
};
use crate::{
    notes::Notes,
    origin,
    tree::{self, Failure},
    y_up::precise_z_up,
};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const UNLIT: &str = "KHR_materials_unlit";

/// The extensions that a file may require. An unlit model is still whole when it is lit.
const SUPPORTED: [&str; 6] = [
    INSTANCING,
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    LIGHTS,
    UNLIT,
];

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    read(path, maquette_scene::read_bytes(path)?, ids, progress)
}

/// Whether a valid file of this size uses its data so often that it may be refused for that.
pub fn may_exceed_allowance(root: &Root, size: usize) -> bool {
    let count = |accessor: usize| root.accessors[accessor].count;
    let meshes = root.nodes.iter().filter_map(|node| node.mesh);
    let primitives = meshes.flat_map(|mesh| &root.meshes[mesh].primitives);
    let of_nodes = primitives.flat_map(|it| it.attributes.values().chain(&it.indices));
    let curves = (root.animations.iter()).flat_map(|it| {
        it.channels
            .iter()
            .map(|channel| &it.samplers[channel.sampler])
    });
    let of_clips = curves.flat_map(|curve| [&curve.input, &curve.output]);
    let elements: usize = of_nodes.chain(of_clips).copied().map(count).sum();
    elements > Data::allowance_for(size) / 2
}

/// Reads the bytes of a file at `path`.
pub fn read(
    path: &Path,
    bytes: Vec<u8>,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    let size = bytes.len();
    let (root, binary) = container::unpack(path, bytes)?;
    let mut notes = Notes::default();
    let document = check_extensions(&root, &mut notes)
        .and_then(|()| Data::load(path, size, &root, binary, progress))
        .and_then(|data| build(&data, ids, &mut notes));
    Ok(Loaded {
        document: document.map_err(|Failure(cause)| FileError::new(path, cause))?,
        notes: notes.into_sentences(),
    })
}

fn build(data: &Data, ids: &mut Ids, notes: &mut Notes) -> Result<Document, Failure> {
    let root = data.root;
    let scene = shown_scene(root, notes)?;
    let hierarchy = Hierarchy::new(root, scene, notes)?;
    let frames = Frames::new(data, &hierarchy);
    let name = tree::name_of(data.path);
    let document = Document::build(Workspace::Level, &name, ids, |tx| {
        let own = describe_root(tx, root, scene, notes)?;
        origin::record(tx, precise_z_up(frames.origin))?;
        let entities = Entities::new(data);
        let inserted = nodes::insert(tx, data, &hierarchy, &frames, &entities, notes)?;
        walkmeshes::finish(tx, &hierarchy, &inserted)?;
        rig::add_skins(tx, data, &frames, &inserted, notes)?;
        rig::add_clips(tx, data, &frames, &inserted, notes)?;
        entities.finish(tx, &hierarchy, &own, &inserted.ids, notes)
    })?
    .with_sources(data.files.iter().cloned());
    let has_joints = (document.subtree(maquette_scene::NodeId::ROOT))
        .any(|id| document.node(id).is_some_and(|node| node.joint().is_some()));
    Ok(match has_joints {
        true => document.with_workspace(Workspace::Character),
        false => document,
    })
}

fn check_extensions(root: &Root, notes: &mut Notes) -> Result<(), Failure> {
    let is_unknown = |name: &&str| !SUPPORTED.contains(name);
    let required = root.extensions_required.iter().map(String::as_str);
    let missing = Vec::from_iter(required.filter(is_unknown)).join(" and ");
    if !missing.is_empty() {
        return Err(Failure(format!(
            "it requires {missing}, which Maquette cannot read: export it again without that"
        )));
    }
    for name in root.extensions_used.iter().map(String::as_str) {
        if name == UNLIT {
            notes.add("Unlit materials became lit", || name.to_owned());
        } else if is_unknown(&name) {
            notes.add(&format!("What {name} adds was left out"), || {
                "extensionsUsed".to_owned()
            });
        }
    }
    Ok(())
}

fn shown_scene<'a>(root: &'a Root, notes: &mut Notes) -> Result<Option<&'a Scene>, Failure> {
    if root.scenes.is_empty() {
        return Ok(None);
    }
    let shown = root.scene.unwrap_or(0);
    for other in (0..root.scenes.len()).filter(|&index| index != shown) {
        notes.add("Other scenes were left out", || format!("scenes[{other}]"));
    }
    let scene = find(&root.scenes, "scenes", shown, || "scene".to_owned())?;
    Ok(Some(scene))
}

fn describe_root(
    tx: &mut Transaction,
    root: &Root,
    scene: Option<&Scene>,
    notes: &mut Notes,
) -> Result<Own, Failure> {
    let extras = scene.map_or(&serde_json::Value::Null, |scene| &scene.extras);
    let own = Own::read(extras, notes, || "the scene".to_owned());
    tx.edit(&Address::root(), |node| {
        node.fields.extend(extras::fields_of(&root.asset.extras));
        node.fields.extend(extras::fields_of(&root.extras));
        if let Some(holder) = &root.asset.copyright {
            node.fields
                .insert(COPYRIGHT_FIELD.to_owned(), Value::Text(holder.clone()));
        }
        own.restore(extras, node);
        if let Some(name) = &own.name {
            node.name.clone_from(name);
        }
    })?;
    Ok(own)
}

/// Follows an index into one of the file's lists. `user` is the place that holds the index.
fn find<'a, T>(
    list: &'a [T],
    list_name: &str,
    index: usize,
    user: impl FnOnce() -> String,
) -> Result<&'a T, Failure> {
    (list.get(index))
        .ok_or_else(|| Failure(format!("{}: there is no {list_name}[{index}]", user())))
}

/// A record's name, unless it has none worth showing.
fn given_name(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !name.trim().is_empty())
}

fn note_extras(extras: &serde_json::Value, notes: &mut Notes, place: impl FnOnce() -> String) {
    if !extras::fields_of(extras).is_empty() {
        notes.add(
            "The `extras` of meshes, materials and animations were left out",
            place,
        );
    }
}
