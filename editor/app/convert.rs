//! `maquette convert`, and the reading that every command starts with.

use std::path::Path;

use maquette_scene::{Document, FileError, Ids, Loaded, Progress};

use crate::{
    outcome::{Answer, Outcome, say},
    output::OutputOptions,
};

pub fn run(input: &Path, output: &Path, options: OutputOptions) -> Outcome {
    let mut document = read_and_warn(input)?;
    options.check(&document, output, maquette_core::embedded_in(output))?;
    maquette_core::rebase_stairs(&mut document, output);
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
