//! Makes the file of a map: as a change to the one that was opened where it can, or else afresh.

use std::path::Path;

use maquette_scene::{Document, FileError, Ids, Outputs, Progress, StoredText, is_same_file};

use super::{Syntax, export::map_of, import, in_place::Pattern};
use crate::{Draft, Format, tree};

const BECOMES_INFINITE: &str =
    "The map becomes infinite, since it has tiles left of or above its corner, or too many cells.";
const WRITTEN_AFRESH: &str = "The file is written afresh, without its comments, its layout and whatever opening it left out.";

pub fn draft(document: &Document, path: &Path, syntax: Syntax) -> Result<Draft, FileError> {
    let mut outputs = Outputs::new(document, path)?;
    let (map, mut notes) = map_of(&document.rebased_with_prefabs(path), &mut outputs)?;
    let is_map = |file: &&Path| {
        matches!(
            Format::from_path(file),
            Some(Format::Tmx | Format::Tmj | Format::Json)
        )
    };
    let own_file = document.file().filter(is_map);
    if let Some(pattern) = own_file.and_then(|file| Pattern::read(file, syntax)) {
        let is_in_place = own_file.is_some_and(|file| is_same_file(file, path));
        if is_in_place && !pattern.is_infinite() && map.get("infinite") == Some("1") {
            notes.push(BECOMES_INFINITE.into());
        }
        let harmless = pattern.notes.clone();
        if let Some(bytes) = pattern.changed_into(document, &map, path, syntax) {
            notes.retain(|note| !harmless.contains(note));
            // A picture that the file holds itself needs no copy beside it.
            let text = StoredText::decode(&bytes).text;
            outputs.retain(|file| {
                file.file_name()
                    .is_some_and(|name| text.contains(&*name.to_string_lossy()))
            });
            return Ok(Draft::new(outputs, bytes, notes));
        }
        notes.extend(is_in_place.then(|| WRITTEN_AFRESH.into()));
    }
    let text = syntax.write(&map);
    drop(map);
    // Fields can put anything into a map, so only reading it shows that it will open.
    import::read(&text, path, &mut Ids::seeded(0), &Progress::default())
        .map_err(|error| tree::unreadable(path, &error))?;
    Ok(Draft::new(outputs, text.into_bytes(), notes))
}
