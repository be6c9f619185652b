//! The one way in which the files of a save or an export reach the disk.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    FileError,
    disk::{StagedFile, check_readable_size, read_bytes, read_text, write_atomically},
    links::identity,
    side_folder::SideFolder,
};
use crate::Document;

/// What comes before the checksum in a [receipt](Outputs::receipts).
const RECEIPT_PREFIX: &str = "maquette-side-file:";

/// The files that one save or export is to write: a main file, and side files such as textures.
///
/// Nothing touches the disk until [`write`](Self::write), which writes all of them or none. No
/// file that the document reads can be among them.
pub struct Outputs {
    path: PathBuf,
    /// Where the files that the document reads really are.
    inputs: BTreeSet<PathBuf>,
    side_files: BTreeMap<PathBuf, Vec<u8>>,
    /// The receipts in the file that the main one is about to replace.
    earlier_receipts: OnceCell<BTreeSet<String>>,
    /// The folder for side files, once the format has asked for it.
    folder: OnceCell<SideFolder>,
}

impl Outputs {
    /// Plans to write a document to `path`, unless that is one of its [inputs](Document::inputs).
    pub fn new(document: &Document, path: &Path) -> Result<Self, FileError> {
        let inputs = document.inputs().into_iter();
        let outputs = Self {
            inputs: inputs.map(|input| identity(&input.path)).collect(),
            ..Self::without_inputs(path)
        };
        outputs.refuse_input(path)?;
        Ok(outputs)
    }

    /// Plans to write something that is made of no document.
    pub fn without_inputs(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            inputs: BTreeSet::new(),
            side_files: BTreeMap::new(),
            earlier_receipts: OnceCell::new(),
            folder: OnceCell::new(),
        }
    }

    /// The main file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a file that must have exactly this path, and so replaces whatever is there.
    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) -> Result<(), FileError> {
        self.refuse_input(path)?;
        self.side_files.insert(path.to_owned(), bytes);
        Ok(())
    }

    /// Adds a file beside the main one, and returns the name that it gets.
    ///
    /// That is `STEM.EXTENSION` if the name is free, already has these bytes, or is this export's
    /// own [earlier output](Self::receipts). Otherwise it is `STEM-2.EXTENSION`, and so on.
    pub fn add_beside(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        let beside = self.path.with_file_name("");
        self.add_numbered(&beside, stem, extension, bytes)
    }

    /// The folder `NAME_files` beside the main file, for a format that has many side files.
    pub fn folder(&self) -> &Path {
        &self.side_folder().path
    }

    /// Like [`add_beside`](Self::add_beside), in the [folder](Self::folder). The main file must then
    /// be written by [`write_with_folder`](Self::write_with_folder).
    pub fn add_in_folder(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        let folder = self.folder().to_owned();
        self.add_numbered(&folder, stem, extension, bytes)
    }

    /// Writes the main file and its [folder](Self::folder), and removes the files of the last export
    /// that this one does not have. It returns a sentence for each file that somebody else has changed.
    ///
    /// Such a side file is left alone. Such a main file is copied into the folder before it is replaced.
    pub fn write_with_folder(mut self, bytes: &[u8]) -> Result<Vec<String>, FileError> {
        let folder = self.side_folder();
        let (list, content) = folder.list(bytes, self.side_files.iter());
        let mut earlier = folder.earlier_files();
        earlier.retain(|file| !self.side_files.contains_key(file) && !self.is_input(file));
        let (stale, changed): (Vec<_>, Vec<_>) =
            (earlier.into_iter()).partition(|file| folder.is_untouched(file));
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let (path, folder_name) = (folder.path.clone(), name(&folder.path));
        let mut notes = Vec::from_iter(changed.iter().map(|file| {
            let file = name(file);
            format!("{folder_name}/{file} was changed by another program, so it was left as it is and is no longer used.")
        }));
        if let Ok(old) = read_bytes(&self.path)
            && old != bytes
            && !folder.wrote_main(&old)
        {
            let main = name(&self.path);
            let copy = self.add_in_folder(&main, "bak", old);
            notes.push(format!(
                "{main} was changed by another program, so it was kept as {folder_name}/{copy}."
            ));
        }
        // The user has not named this file, so it must not lead the export to some other one.
        if list.is_symlink() {
            return Err(FileError::new(&list, "it is a symbolic link: remove it"));
        }
        self.add(&list, content)?;

        let is_new = !path.is_dir() && fs::create_dir(&path).is_ok();
        if path.exists() && !path.is_dir() {
            let cause = "the side files belong in a folder of this name: choose another name";
            return Err(FileError::new(&path, cause));
        }
        let written = self.write(bytes);
        match written {
            // A stale file that cannot be removed does no harm.
            Ok(()) => stale.iter().for_each(|file| _ = fs::remove_file(file)),
            Err(_) if is_new => _ = fs::remove_dir(&path),
            Err(_) => {}
        }
        written.map(|()| notes)
    }

    /// Gives up the side files that turn out not to be needed.
    pub fn retain(&mut self, is_needed: impl Fn(&Path) -> bool) {
        self.side_files.retain(|path, _| is_needed(path));
    }

    /// A word for each side file so far, made of a checksum of its name and content.
    ///
    /// A format that puts these anywhere in its main file lets the next export to that path
    /// replace those side files, provided that nobody has changed them since.
    pub fn receipts(&self) -> Vec<String> {
        let files = self.side_files.iter();
        files.map(|(path, bytes)| receipt(path, bytes)).collect()
    }

    /// Writes the main file and the side files. If anything fails, every file is left as it was.
    pub fn write(self, bytes: &[u8]) -> Result<(), FileError> {
        check_readable_size(bytes.len() as u64).map_err(|error| {
            FileError::new(&self.path, format!("it could not be opened again: {error}"))
        })?;
        self.write_with(|file| file.write_all(bytes))
    }

    /// Like [`write`](Self::write), for a main file that is too large to be held in memory.
    pub fn write_with(
        self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let main = StagedFile::new(&self.path, fill)?;
        let mut changes = Vec::new();
        for (path, bytes) in &self.side_files {
            let old = path.is_file().then(|| read_bytes(path)).transpose()?;
            if old.as_ref() != Some(bytes) {
                let staged = StagedFile::new(path, |file| file.write_all(bytes))?;
                changes.push((path, old, staged));
            }
        }
        // Only renames are left, which seldom fail. The main file goes last, so that it never
        // names a side file that is not there yet.
        let mut replaced = Vec::new();
        let committed = changes.into_iter().try_for_each(|(path, old, staged)| {
            staged.commit().map(|()| replaced.push((path, old)))
        });
        committed.and_then(|()| main.commit()).inspect_err(|_| {
            for (path, old) in replaced {
                match old {
                    Some(bytes) => _ = write_atomically(path, &bytes),
                    None => _ = fs::remove_file(path),
                }
            }
        })
    }

    fn side_folder(&self) -> &SideFolder {
        self.folder.get_or_init(|| SideFolder::of(&self.path))
    }

    fn add_numbered(
        &mut self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: Vec<u8>,
    ) -> String {
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        let name = [format!("{stem}.{extension}")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.may_hold(&folder.join(name), &bytes))
            .expect("a folder does not hold every name");
        let path = folder.join(&name);
        if !self.is_input(&path) {
            self.side_files.insert(path, bytes);
        }
        name
    }

    fn is_input(&self, path: &Path) -> bool {
        // An input may be a part of a file, as a model is a part of its archive.
        let real = identity(path);
        let next = self.inputs.range(real.clone()..).next();
        next.is_some_and(|input| input.starts_with(&real)) && !path.is_dir()
    }

    fn refuse_input(&self, path: &Path) -> Result<(), FileError> {
        if self.is_input(path) {
            let cause = "the document uses this file, so it is not replaced: choose another name";
            return Err(FileError::new(path, cause));
        }
        Ok(())
    }

    /// Whether putting these bytes in a side file would lose nothing.
    fn may_hold(&self, path: &Path, bytes: &[u8]) -> bool {
        if let Some(planned) = self.side_files.get(path) {
            return planned == bytes;
        }
        if path.symlink_metadata().is_err() {
            return path != self.path && !self.is_input(path);
        }
        let is_earlier_output = |old: &[u8]| {
            let is_listed = match self.folder.get() {
                Some(folder) => folder.wrote(path, old),
                None => self.earlier_receipts().contains(&receipt(path, old)),
            };
            is_listed && !self.is_input(path)
        };
        read_bytes(path).is_ok_and(|old| old == bytes || is_earlier_output(&old))
    }

    fn earlier_receipts(&self) -> &BTreeSet<String> {
        self.earlier_receipts.get_or_init(|| {
            let text = read_text(&self.path).unwrap_or_default();
            let checksums = text.split(RECEIPT_PREFIX).skip(1);
            checksums
                .filter_map(|rest| Some(format!("{RECEIPT_PREFIX}{}", rest.get(..8)?)))
                .collect()
        })
    }
}

fn receipt(path: &Path, bytes: &[u8]) -> String {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(bytes);
    format!("{RECEIPT_PREFIX}{:08x}", checksum.finalize())
}
