//! The files of one save, build or export, which are written all together or not at all.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use maquette_scene::{
    Document, FileError, Outputs, Workspace, is_same_file, read_bytes, real_path,
};

use crate::{
    Format, Library,
    fields::{FILE, Fields},
    folder, is_link,
};

/// The files that are to be written, and the backups of those that they replace.
pub struct Plan {
    outputs: Outputs,
}

/// The files that a document reads, which nothing may be written over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    /// A link into a module or a kit counts as the file that it goes through.
    pub fn of(document: &Document) -> Self {
        let paths = document.inputs().into_iter().map(|input| input.path);
        let file = |path: PathBuf| match path.parent() {
            Some(container) if is_link(&path) => container.to_owned(),
            _ => path,
        };
        let opened = document.root().text(FILE).filter(|_| is_opened(document));
        Self(paths.map(file).chain(opened.map(PathBuf::from)).collect())
    }

    /// Those of a document that is being saved at a path. Saved where it was opened, it may replace
    /// its own files, since it holds all their bytes. A `.level` that was made of a module may not,
    /// as it reads its models from there.
    pub fn for_saving(document: &Document, library: &Library, path: &Path) -> Self {
        let mut inputs = Self::of(document);
        if is_opened(document) && is_same_file(path, &library.container) {
            let edited = library
                .edited
                .keys()
                .filter_map(|name| library.nearby.get(name).cloned());
            let own = library.files().into_iter().chain(edited);
            let own = BTreeSet::from_iter(own.map(|file| real_path(&file)));
            inputs.0.retain(|input| !own.contains(&real_path(input)));
        }
        inputs
    }

    /// Whether a file is one of them.
    pub fn has(&self, path: &Path) -> bool {
        let name = path.file_name();
        self.0
            .iter()
            .any(|input| input.file_name() == name && is_same_file(input, path))
    }
}

impl Plan {
    /// `path` is the main file.
    pub fn new(inputs: &Inputs, path: &Path) -> Result<Self, FileError> {
        let reader = Document::new(Workspace::Level, "").with_sources(inputs.0.iter().cloned());
        Outputs::new(&reader, path).map(|outputs| Self { outputs })
    }

    /// Adds a further file, unless it is there with these bytes. The first time that a file is
    /// replaced, it is kept as `NAME.bak`.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        if self.back_up(path, bytes)? {
            self.outputs.add(path, bytes.to_vec())?;
        }
        Ok(())
    }

    /// Keeps a copy of a file as it is now, under the first name like `NAME.bak` that is free.
    pub fn set_aside(&mut self, path: &Path) -> Result<(), FileError> {
        let numbered = (2..).map(|number| format!("{number}.bak"));
        let backup = ["bak".to_owned()]
            .into_iter()
            .chain(numbered)
            .map(|ending| path.with_added_extension(ending))
            .find(|backup| backup.symlink_metadata().is_err())
            .expect("a folder does not hold every name");
        self.outputs.add(&backup, read_bytes(path)?)
    }

    /// Writes every file, with these bytes in the main one.
    pub fn write(mut self, bytes: &[u8]) -> Result<(), FileError> {
        let path = self.outputs.path().to_owned();
        self.back_up(&path, bytes)?;
        self.outputs.write(bytes)
    }

    /// Returns whether the bytes would change the file.
    fn back_up(&mut self, path: &Path, bytes: &[u8]) -> Result<bool, FileError> {
        if !path.exists() {
            return Ok(true);
        }
        let (old, backup) = (read_bytes(path)?, path.with_added_extension("bak"));
        let is_changed = old != bytes;
        if is_changed && backup.symlink_metadata().is_err() {
            self.outputs.add(&backup, old)?;
        }
        Ok(is_changed)
    }
}

/// A file in the same folder as another, in the letter case that it already has.
pub fn beside(path: &Path, name: &str) -> PathBuf {
    folder::find(&folder::around(path), name).unwrap_or_else(|| path.with_file_name(name))
}

/// The error for a further file that would replace one which the main file has nothing to do with.
pub fn in_the_way(main: &Path, other: &Path) -> FileError {
    let name = other.file_name().unwrap_or_default().display();
    FileError::new(
        main,
        format!(
            "it needs a file called {name} beside it, and that would replace one that is not its own: choose another name or folder"
        ),
    )
}

/// Whether a document came straight from the game's files, and not by way of a `.level`.
fn is_opened(document: &Document) -> bool {
    document
        .file()
        .is_none_or(|file| Format::from_path(file).is_some())
}
