//! Lists of files that last from one run to the next: the recent ones, and the favourites.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_text, sample_name, write_atomically};

#[derive(Default)]
pub struct PathList {
    /// The paths, newest first.
    paths: Vec<PathBuf>,
    most: usize,
    /// The file that keeps the list, with one path to a line.
    file: Option<PathBuf>,
}

impl PathList {
    /// Reads a list. One that is missing or damaged is empty, since none of the user's work is in
    /// it.
    pub fn load(data_folder: Option<&Path>, name: &str, most: usize) -> Self {
        let file = data_folder.map(|folder| folder.join(name));
        let text = file
            .as_deref()
            .and_then(|file| read_text(file).ok())
            .unwrap_or_default();
        let paths = text
            .lines()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute() || sample_name(path).is_some());
        Self {
            paths: paths.take(most).collect(),
            most,
            file,
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.paths.iter().any(|known| known == path)
    }

    /// Puts a path first. Returns a closure that saves the list.
    pub fn add(&mut self, path: &Path) -> impl FnOnce() -> Result<(), FileError> + Send + use<> {
        self.set(path, true)
    }

    /// Adds a path or removes it. Returns a closure that saves the list.
    pub fn toggle(&mut self, path: &Path) -> impl FnOnce() -> Result<(), FileError> + Send + use<> {
        self.set(path, !self.contains(path))
    }

    fn set(
        &mut self,
        path: &Path,
        is_listed: bool,
    ) -> impl FnOnce() -> Result<(), FileError> + Send + use<> {
        self.paths.retain(|known| known != path);
        self.paths.splice(..0, is_listed.then(|| path.to_owned()));
        self.paths.truncate(self.most);
        let text = String::from_iter(
            self.paths
                .iter()
                .map(|path| format!("{}\n", path.display())),
        );
        let file = self.file.clone();
        move || {
            let Some(file) = file else { return Ok(()) };
            // If the folder cannot be created, the write reports the error.
            file.parent()
                .iter()
                .for_each(|folder| _ = fs::create_dir_all(folder));
            write_atomically(&file, text.as_bytes())
        }
    }
}

/// The saved list of the folders from which the user has opened or picked a file.
pub fn picked_folders(data_folder: Option<&Path>) -> PathList {
    const MOST: usize = 500;
    PathList::load(data_folder, "folders.txt", MOST)
}
