//! `maquette convert`, and the reading that every command starts with.

use std::path::Path;

use maquette_interchange::Format;
use maquette_scene::{Document, FileError, Ids, Loaded, Progress};

use crate::outcome::{Answer, Outcome, say};

pub fn run(input: &Path, output: &Path) -> Outcome {
    let is_native = Format::from_path(input).is_some_and(Format::is_native);
    if !is_native
        && input
            .canonicalize()
            .is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output))
    {
        return Err(FileError::new(
            output,
            "it is also the input, and converting it could drop what it holds",
        )
        .into());
    }
    let mut document = read_and_warn(input)?;
    maquette_core::rebase_stairs(&mut document, input, output);
    let notes = maquette_core::save(&document, output)?;
    warn(output, &notes);
    Ok(Answer::Yes)
}

/// The ids are seeded, so that converting a file twice gives the same bytes.
pub fn read(path: &Path) -> Result<Loaded, FileError> {
    maquette_core::open(path, &mut Ids::seeded(0), &Progress::default())
}

/// Reads a file, and lists on standard error whatever could not be kept.
pub fn read_and_warn(path: &Path) -> Result<Document, FileError> {
    let Loaded { document, notes } = read(path)?;
    warn(path, &notes);
    Ok(document)
}

fn warn(path: &Path, notes: &[String]) {
    notes
        .iter()
        .for_each(|note| say!("note: {}: {note}", path.display()));
}
