//! Projects: folders whose documents share classes.

use std::path::PathBuf;

use crate::{Classes, FileError};

/// What the file of a project holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The file, which need not exist yet.
    pub file: PathBuf,
    /// The classes, or why the file cannot be read.
    pub classes: Result<Classes, FileError>,
}
