//! A game's own files, which must not be passed on with a document that uses them.

use crate::{Document, Linked, Resource};

/// What is known of one game on this computer.
pub trait GameFiles: Send + Sync {
    /// The name by which any copy of the game has a linked file, if it is one of the game's own.
    fn name_of(&self, link: &Linked<Document>) -> Option<String>;

    /// Reads the file of such a name, if the game is installed. The name has no folder in it.
    fn read(&self, name: &str) -> Option<Linked<Document>>;

    /// Whether one of a document's resources is a copy of one of the game's own files.
    fn owns(&self, document: &Document, resource: &Resource) -> bool;

    /// Gives a document from another computer the game's files that it came without.
    fn complete(&self, document: &mut Document);

    /// The field of a root that has the path of the game's file that the document was read from.
    fn path_field(&self) -> &'static str;
}
