//! The files that were opened or saved last.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_text, write_atomically};

const MOST: usize = 10;

pub struct Recent {
    /// The newest comes first.
    paths: Vec<PathBuf>,
    /// One path to a line.
    file: Option<PathBuf>,
}

impl Recent {
    /// A list that is missing or damaged is an empty one: nothing of the user's is in it.
    pub fn load(data_folder: Option<&Path>) -> Self {
        let file = data_folder.map(|folder| folder.join("recent.txt"));
        let text = file
            .as_deref()
            .and_then(|file| read_text(file).ok())
            .unwrap_or_default();
        let paths = text
            .lines()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        Self {
            paths: paths.take(MOST).collect(),
            file,
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Returns the write that makes the change last.
    pub fn add(&mut self, path: &Path) -> impl FnOnce() -> Result<(), FileError> + Send + use<> {
        self.paths.retain(|known| known != path);
        self.paths.insert(0, path.to_owned());
        self.paths.truncate(MOST);
        let text = String::from_iter(
            self.paths
                .iter()
                .map(|path| format!("{}\n", path.display())),
        );
        let file = self.file.clone();
        move || {
            let Some(file) = file else { return Ok(()) };
            // If the folder cannot be made, the write says so.
            file.parent()
                .iter()
                .for_each(|folder| _ = fs::create_dir_all(folder));
            write_atomically(&file, text.as_bytes())
        }
    }
}
