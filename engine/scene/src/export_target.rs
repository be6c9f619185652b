//! The export that a document remembers.

use std::path::PathBuf;

use crate::{Document, Resource, Transaction};

/// The file that a document was last exported as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportTarget {
    /// Absolute in memory. A document's file holds it relative to its own folder.
    pub path: PathBuf,
    /// Whether every save exports the document again.
    pub follows_saves: bool,
}

impl Document {
    /// The export that it remembers.
    pub fn export_target(&self) -> Option<&ExportTarget> {
        self.resources().find_map(|(_, resource)| match resource {
            Resource::Export(target) => Some(target),
            _ => None,
        })
    }
}

impl Transaction<'_> {
    /// Remembers an export in place of any earlier one.
    pub fn set_export_target(&mut self, target: ExportTarget) {
        if self.export_target() != Some(&target) {
            self.set_sole_resource(Resource::Export(target));
        }
    }
}
