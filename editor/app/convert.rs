//! `maquette convert`, and the reading that every command starts with.

use std::path::Path;

use maquette_light::Scene;
use maquette_scene::{Document, FileError, Graph, Ids, Loaded, Progress};
use maquette_workbench::formats::{Formats, has_extension};

use crate::{
    outcome::{Answer, Outcome, say},
    output::OutputOptions,
};

pub fn run(formats: &Formats, input: &Path, output: &Path, options: OutputOptions) -> Outcome {
    let document = read_and_warn(formats, input)?;
    options.check(formats, &document, output, formats.embedded_in(output))?;
    let notes = formats.save(&document, output)?;
    warn(input, note_on_bake(&document, output).as_slice());
    warn(output, &notes);
    Ok(Answer::Yes)
}

/// Reads a file. The ids are seeded, so that converting it twice gives the same bytes.
pub fn read(formats: &Formats, path: &Path) -> Result<Loaded, FileError> {
    formats.open(path, &mut Ids::seeded(0), &Progress::default())
}

/// Reads a file, and lists on standard error whatever could not be kept.
pub fn read_and_warn(formats: &Formats, path: &Path) -> Result<Document, FileError> {
    let Loaded { document, notes } = read(formats, path)?;
    warn(path, &notes);
    Ok(document)
}

/// What is wrong with the baked light, if the output takes that as it is.
fn note_on_bake(document: &Document, output: &Path) -> Option<String> {
    if !["glb", "gltf", "tscn"]
        .iter()
        .any(|extension| has_extension(output, extension))
    {
        return None;
    }
    if let Some(error) = document.bake_error() {
        return Some(format!("the baked light is left out: {error}"));
    }
    (document.bake()?.fingerprint != Scene::of(&Graph::new(document)).fingerprint()).then(|| {
        "the baked light is stale, since the level has changed: `maquette bake` brings it up to date".to_owned()
    })
}

fn warn(path: &Path, notes: &[String]) {
    notes
        .iter()
        .for_each(|note| say!("note: {}: {note}", path.display()));
}
