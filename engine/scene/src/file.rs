//! The native file format: `.prop`, `.character` and `.level` are all this one.
//!
//! A file is RON with a version, a flat list of nodes in drawing order, one to a line, and the
//! resources that they use. Defaults are left out. Loading and then saving gives the same bytes.

mod disk;
mod error;
mod links;
mod read;
mod records;
mod write;

use std::path::Path;

use self::links::Links;
pub use self::{
    disk::{decode_text, read_text, write_atomically},
    error::{FileError, Place},
    links::{load_image, load_prefab},
    write::to_text,
};
use crate::{Document, Progress};

/// The version that is written, and the newest that can be read.
pub const FORMAT_VERSION: u32 = 1;

/// A document read from a file.
#[derive(Debug)]
pub struct Loaded {
    pub document: Document,
    /// What the file held that the document could not keep, as sentences for the user.
    pub notes: Vec<String>,
}

/// Reads a native file with all that it links to. A link that fails becomes a placeholder.
pub fn load(path: &Path, progress: &Progress) -> Result<Document, FileError> {
    from_text(&read_text(path)?, path, progress)
}

/// Reads a document from text. Errors name `path`, and links are relative to its folder.
pub fn from_text(text: &str, path: &Path, progress: &Progress) -> Result<Document, FileError> {
    read::read(text, path, progress, &mut Links::from_file(path))
}

/// Writes a native file. Whatever goes wrong, the file is either the old one or the new one.
pub fn save(document: &Document, path: &Path) -> Result<(), FileError> {
    write_atomically(path, to_text(document, Some(path)).as_bytes())
}
