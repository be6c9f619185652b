//! The documents that are built into the program.

use std::path::Path;

use maquette_assets::SAMPLES;
use maquette_scene::{FileError, Ids, Loaded, Progress, from_text};

/// What a path starts with when it names a sample.
pub const PREFIX: &str = "sample:";

pub fn sample_names() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|&(name, _)| name)
}

/// Reads a file in any format that we know, or `sample:NAME`.
pub fn open(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let Some(name) = name_in(path) else {
        return maquette_interchange::open(path, ids, progress);
    };
    let Some((_, text)) = SAMPLES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        let names = Vec::from_iter(sample_names()).join(", ");
        return Err(FileError::new(
            path,
            format!("there is no such sample; there are {names}"),
        ));
    };
    Ok(Loaded {
        document: from_text(text, path, progress)?,
        notes: Vec::new(),
    })
}

pub fn name_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(PREFIX)
}
