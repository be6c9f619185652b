//! The documents that are built into the program.

use std::path::PathBuf;

use maquette_assets::SAMPLES;
use maquette_scene::SAMPLE_PREFIX;

/// What can follow `sample:`, in the order of the start screen.
pub fn sample_names() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|&(name, _)| name)
}

pub fn paths() -> impl Iterator<Item = PathBuf> {
    sample_names().map(|name| format!("{SAMPLE_PREFIX}{name}").into())
}
