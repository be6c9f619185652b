//! Makes a document of a glTF file.
//!
//! `extensions` decides what can be kept. `data` finds the bytes, `draco` and `meshopt` expand them,
//! and `accessors` finds the numbers in them. `hierarchy` checks the tree and `frames` measures it.
//! `nodes` then inserts it into `scenes`, asking `meshes` and `materials` for resources as it meets
//! them. `entities` gives nodes their classes, lights and cameras. `rig` and `clips` come last, since
//! skins and clips refer to nodes.

mod accessors;
mod clips;
mod data;
mod draco;
mod entities;
mod extensions;
mod frames;
mod gloss;
mod hierarchy;
mod instances;
mod materials;
mod meshes;
mod meshopt;
mod morphs;
mod nodes;
mod records;
mod rig;
mod scenes;
mod textures;
mod uri;
mod vertices;
mod walkmeshes;

use std::path::Path;

use maquette_scene::{Document, FileError, Ids, Loaded, Progress, Workspace};

use self::{data::Data, entities::Entities, frames::Frames, hierarchy::Hierarchy, scenes::Scenes};
use super::{container, schema::Root};
use crate::{
    notes::Notes,
    origin,
    tree::{self, Failure},
    y_up::precise_z_up,
};

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    read(path, maquette_scene::read_bytes(path)?, ids, progress)
}

/// Whether a valid file of this size uses its data so often that it may be refused for that.
pub fn may_exceed_allowance(root: &Root, size: usize) -> bool {
    let count = |accessor: usize| root.accessors[accessor].count;
    let meshes = root.nodes.iter().filter_map(|node| node.mesh);
    let primitives = meshes.flat_map(|mesh| &root.meshes[mesh].primitives);
    let of_nodes = primitives.flat_map(|it| {
        let attributes = it.targets.iter().chain([&it.attributes]);
        attributes
            .flat_map(|attributes| attributes.values())
            .chain(&it.indices)
    });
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
    let (mut root, binary) = container::unpack(path, bytes)?;
    let mut notes = Notes::default();
    let document = extensions::sift(&mut root, &mut notes)
        .and_then(|()| Data::load(path, size, &mut root, binary, progress))
        .and_then(|data| build(&data, ids, &mut notes));
    Ok(Loaded {
        document: document.map_err(|Failure(cause)| FileError::new(path, cause))?,
        notes: notes.into_sentences(),
    })
}

fn build(data: &Data, ids: &mut Ids, notes: &mut Notes) -> Result<Document, Failure> {
    let root = data.root;
    let scenes = Scenes::new(root)?;
    let hierarchy = Hierarchy::new(root, &scenes, notes)?;
    materials::note_unused(root, notes);
    let frames = Frames::new(data, &hierarchy);
    let name = tree::name_of(data.path);
    let document = Document::build(Workspace::Level, &name, ids, |tx| {
        let (own, units) = scenes.describe_root(tx, notes)?;
        origin::record(tx, precise_z_up(frames.origin))?;
        let entities = Entities::new(data, units);
        let inserted = nodes::insert(tx, data, &scenes, &hierarchy, &frames, &entities, notes)?;
        walkmeshes::finish(tx, &hierarchy, &inserted)?;
        rig::add_skins(tx, data, &frames, &inserted, notes)?;
        clips::add(tx, data, &frames, &inserted, units, notes)?;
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
