//! Reading documents together with their projects.

use std::path::Path;

use super::{FileError, Reader, links::Links, read::read, read_text, save};
use crate::{Class, Document, Progress, Resource};

impl Reader<'_> {
    /// Puts a document in the project that a file is in, if any. A native file is read that way already.
    pub fn join_project(self, document: &mut Document, file: &Path) {
        Links::new(self, Some(file)).join_project(document, file);
    }

    /// Reads the pictures and the documents that classes look like, for `Transaction::link_look`.
    pub fn looks<'c>(self, classes: impl Iterator<Item = &'c Class>) -> Vec<Resource> {
        Links::new(self, None).looks(classes)
    }

    /// Saves a native file again if it was written for an earlier version of its classes. Returns
    /// whether it was.
    pub fn migrate(self, path: &Path) -> Result<bool, FileError> {
        let mut links = Links::new(self, Some(path));
        let document = read(&read_text(path)?, path, &Progress::default(), &mut links)?;
        if links.is_migrated {
            save(&document.with_file(Some(path)), path)?;
        }
        Ok(links.is_migrated)
    }
}
