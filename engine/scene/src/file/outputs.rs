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
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        let name = [format!("{stem}.{extension}")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.may_hold(&self.path.with_file_name(name), &bytes))
            .expect("a folder does not hold every name");
        let path = self.path.with_file_name(&name);
        if !self.is_input(&path) {
            self.side_files.insert(path, bytes);
        }
        name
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
            !self.is_input(path) && self.earlier_receipts().contains(&receipt(path, old))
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
