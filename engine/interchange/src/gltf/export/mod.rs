//! Writes what a document shows as one glTF file that needs no other.
//!
//! `layout` picks the nodes and `nodes` writes them, asking `skins`, `meshes` and `materials` for
//! what they refer to. `clips` follows. All of them put their records and numbers in an `Output`.

mod clips;
mod layout;
mod materials;
mod meshes;
mod nodes;
mod output;
mod skins;

use std::path::Path;

use maquette_scene::{Document, FileError, Graph, Ids, Outputs, Progress, Slot, Value};

use self::{
    layout::{NodePlan, Purpose},
    output::Output,
};
use super::{
    container::{self, Packing},
    extras::{COPYRIGHT_FIELD, Own},
    import,
    schema::{Asset, Scene},
};
use crate::{origin, tree};

pub fn export(
    document: &Document,
    outputs: Outputs,
    packing: Packing,
) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let (bytes, notes) = write(document, &graph, outputs.path(), packing, Purpose::Whole)?;
    outputs.write(&bytes)?;
    Ok(notes)
}

/// The GLB file that goes with a level's JSON, and what it could not keep.
pub fn scenery(
    document: &Document,
    graph: &Graph,
    path: &Path,
) -> Result<(Vec<u8>, Vec<String>), FileError> {
    write(document, graph, path, Packing::Binary, Purpose::Scenery)
}

fn write(
    document: &Document,
    graph: &Graph,
    path: &Path,
    packing: Packing,
    purpose: Purpose,
) -> Result<(Vec<u8>, Vec<String>), FileError> {
    let mut output = Output::new(packing);
    let layout = NodePlan::new(document, graph, purpose, &mut output.notes);
    let tops = nodes::write(&layout, &mut output);
    clips::write(&layout, &mut output);
    describe_document(&layout, tops, &mut output);

    let is_in_doubt = import::may_exceed_allowance(&output.root, output.binary.len());
    let bytes = container::pack(output.root, output.binary, packing).ok_or_else(|| {
        FileError::new(
            path,
            "it would be over 4 GB, which is more than GLB can hold",
        )
    })?;
    if is_in_doubt {
        import::read(
            path,
            bytes.clone(),
            &mut Ids::seeded(0),
            &Progress::default(),
        )
        .map_err(|error| tree::unreadable(path, &error))?;
    }
    Ok((bytes, output.notes.into_sentences()))
}

fn describe_document(layout: &NodePlan, tops: Vec<usize>, output: &mut Output) {
    let mut root = layout.with_all_fields(Slot::ROOT, &mut output.notes);
    let mut asset = Asset {
        version: "2.0".to_owned(),
        generator: Some("Maquette".to_owned()),
        ..Asset::default()
    };
    if let Some(Value::Text(holder)) = root.fields.get(COPYRIGHT_FIELD) {
        asset.copyright = Some(holder.clone());
        root.fields.remove(COPYRIGHT_FIELD);
    }
    if origin::recorded(&root).is_some() {
        (root.fields).retain(|key, _| !origin::FIELDS.contains(&key.as_str()));
    }
    let mut own = Own::of(&root);
    own.name = Some(root.name.clone());
    own.id = layout.id(Slot::ROOT);
    let scene = Scene {
        extras: own.write(&root, &mut output.notes),
        name: Some(root.name),
        nodes: tops,
    };
    (output.root.asset, output.root.scene, output.root.scenes) = (asset, Some(0), vec![scene]);
}
