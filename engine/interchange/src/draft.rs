//! A file that has been made, and is not written until the user has heard what it lacks.

use std::{fs, path::PathBuf};

use maquette_scene::{FileError, Outputs};

/// The files of a save, ready to be written.
pub struct Draft {
    /// What they do not hold of the document, as sentences for the user.
    pub notes: Vec<String>,
    pub(crate) outputs: Outputs,
    pub(crate) bytes: Vec<u8>,
    /// A folder that some side files go in, and that may not be there yet.
    pub(crate) folder: Option<PathBuf>,
}

impl Draft {
    pub(crate) fn new(outputs: Outputs, bytes: Vec<u8>, notes: Vec<String>) -> Self {
        Self {
            notes,
            outputs,
            bytes,
            folder: None,
        }
    }

    /// Writes all of the files or none, and returns the notes.
    pub fn write(self) -> Result<Vec<String>, FileError> {
        let new_folder = self.folder.filter(|folder| !folder.is_dir());
        if let Some(folder) = &new_folder {
            fs::create_dir(folder).map_err(|error| FileError::io(folder, "make it", &error))?;
        }
        let written = self.outputs.write(&self.bytes);
        if let (Err(_), Some(folder)) = (&written, new_folder) {
            _ = fs::remove_dir(folder);
        }
        written.map(|()| self.notes)
    }
}
