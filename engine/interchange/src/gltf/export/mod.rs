//! Writes what a document shows as one glTF file that needs no other.
//!
//! `layout` picks the nodes and `nodes` writes them, asking `skins`, `meshes` and `materials` for
//! what they refer to. `clips` and `scenes` follow. All of them put their records and numbers in an
//! `Output`.

mod clips;
mod geometry;
mod layout;
mod lightmaps;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod output;
mod pointers;
mod scenes;
mod skins;
mod textures;
mod uv_sets;

use std::path::Path;

use maquette_scene::{Document, FileError, Graph, Ids, Outputs, Progress};

use self::{
    layout::{NodePlan, Purpose},
    output::Output,
};
use super::{
    container::{self, Packing},
    import,
    kept::Kept,
};
use crate::tree;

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
    let kept = Kept::of(document.root()).file;
    output.notes.add_sky(document);
    scenes::begin(&kept, &mut output);
    let (tops, targets) = nodes::write(&layout, kept.units, &mut output);
    clips::write(&layout, &targets, &kept, &mut output);
    scenes::finish(&layout, &kept, tops, &mut output);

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
