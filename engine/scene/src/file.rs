//! The native file format: `.prop`, `.character` and `.level` are all this one.
//!
//! A file is RON with a version, a flat list of nodes in drawing order, one to a line, and the
//! resources that they use. Defaults are left out. Loading and then saving gives the same bytes.

mod bake;
mod disk;
mod error;
mod links;
mod outputs;
mod parallel;
mod parts;
mod pictures;
mod project;
mod read;
mod records;
mod side_folder;
mod with_project;
mod write;

use std::path::Path;

use self::links::Links;
pub(crate) use self::links::is_same_folder;
pub use self::{
    bake::{BakeFiles, radiance_file},
    disk::{StoredText, decode_text, read_bytes, read_text, write_atomically},
    error::{FileError, Place},
    links::{identity as real_path, is_same_file, resolve as resolve_link, spell as spell_link},
    outputs::Outputs,
    parts::Part,
    pictures::{embed_image, image_size, load_image},
    write::{to_text, to_text_with_bake},
};
use crate::{Document, Progress};

/// The version that is written, and the newest that can be read.
pub const FORMAT_VERSION: u32 = 2;

/// A document read from a file.
#[derive(Debug)]
pub struct Loaded {
    /// What was read.
    pub document: Document,
    /// What the file held that the document could not keep, as sentences for the user.
    pub notes: Vec<String>,
}

/// Reads native files, and follows their links to files in any format that it is taught.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// Reads the linked files that are not native.
    pub foreign: &'a dyn ForeignReader,
}

/// Reads linked files that are in other formats. Any function with this signature is one.
pub trait ForeignReader: Sync {
    /// Reads a linked file, or returns `None` to have it read as a native one.
    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>>;
}

impl<F: Fn(&Path) -> Option<Result<Document, FileError>> + Sync> ForeignReader for F {
    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>> {
        self(path)
    }
}

impl Reader<'_> {
    /// It reads only Maquette's own files.
    pub const NATIVE: Self = Self {
        foreign: &|_: &Path| None,
    };

    /// Reads a native file with all that it links to. A link that fails becomes a placeholder.
    pub fn load(self, path: &Path, progress: &Progress) -> Result<Document, FileError> {
        self.parse(&read_text(path)?, path, progress)
    }

    /// Reads a document from text. Errors name `path`, and links are relative to its folder.
    pub fn parse(
        self,
        text: &str,
        path: &Path,
        progress: &Progress,
    ) -> Result<Document, FileError> {
        read::read(text, path, progress, &mut Links::new(self, Some(path)))
            .map(|document| document.with_file(Some(path)))
    }
}

/// [`Reader::load`], for a file that links only to native ones.
pub fn load(path: &Path, progress: &Progress) -> Result<Document, FileError> {
    Reader::NATIVE.load(path, progress)
}

/// [`Reader::parse`], for a document that links only to native files.
pub fn from_text(text: &str, path: &Path, progress: &Progress) -> Result<Document, FileError> {
    Reader::NATIVE.parse(text, path, progress)
}

/// Reads a document from text, and touches no other file. Each link keeps the path that it is written
/// with, and [`to_text`] with no file writes it back the same. Errors name `path`.
pub fn from_text_unlinked(
    text: &str,
    path: &Path,
    progress: &Progress,
) -> Result<Document, FileError> {
    read::read(text, path, progress, &mut Links::unfollowed())
}

/// Writes a native file, and any bake beside it. Whatever goes wrong, the files are either the old
/// ones or the new ones.
pub fn save(document: &Document, path: &Path) -> Result<(), FileError> {
    if document.places(path) {
        return Err(FileError::new(
            path,
            "this document has that file placed in it, and a file cannot be inside itself: choose another name",
        ));
    }
    // What could not be opened again must not replace what can.
    read::check_node_count(document, path)?;
    let document = document.rebased(Some(path));
    bake::save_with_bake(&document, Outputs::new(&document, path)?)
}
