//! The documents that are built into the program.

use std::path::{Path, PathBuf};

use maquette_assets::SAMPLES;
use maquette_scene::{Document, FileError, Ids, Progress, SAMPLE_PREFIX};

/// What can follow `sample:`, in the order of the start screen.
pub fn sample_names() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|&(name, _)| name)
}

pub fn paths() -> impl Iterator<Item = PathBuf> {
    sample_names().map(|name| format!("{SAMPLE_PREFIX}{name}").into())
}

/// Reads a built-in file, which links only to other built-in files.
pub fn open_sample(path: &Path, ids: &mut Ids) -> Result<Document, FileError> {
    maquette_interchange::open(path, ids, &Progress::default()).map(|loaded| loaded.document)
}
