//! The folder of side files that belongs to one export, and the list of what was written there.
//!
//! The list has a checksum of each file, the main one too. So the next export can tell its own files,
//! which it replaces or removes, from those that somebody has added or changed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::disk::{read_bytes, read_text};

/// Other programs pass over a file whose name starts with a dot.
const LIST_NAME: &str = ".maquette-export";

/// What the list calls the main file.
const MAIN: &str = "..";

pub(super) struct SideFolder {
    pub path: PathBuf,
    /// The checksums of the files that the last export wrote, by name.
    earlier: BTreeMap<String, u32>,
}

impl SideFolder {
    /// The folder `NAME_files` beside a main file. It need not exist.
    pub fn of(main: &Path) -> Self {
        let mut name = main.file_stem().unwrap_or_default().to_owned();
        name.push("_files");
        let path = main.with_file_name(name);
        let text = read_text(&path.join(LIST_NAME)).unwrap_or_default();
        let entries = text.lines().filter_map(|line| {
            let (checksum, name) = line.split_once(' ')?;
            Some((name.to_owned(), u32::from_str_radix(checksum, 16).ok()?))
        });
        Self {
            earlier: entries.collect(),
            path,
        }
    }

    /// Whether the last export wrote these bytes to this file of the folder.
    pub fn wrote(&self, file: &Path, bytes: &[u8]) -> bool {
        let listed = self.name_of(file).and_then(|name| self.earlier.get(name));
        listed == Some(&checksum(bytes))
    }

    /// Whether the last export wrote these bytes to the main file.
    pub fn wrote_main(&self, bytes: &[u8]) -> bool {
        self.earlier.get(MAIN) == Some(&checksum(bytes))
    }

    /// The files that the last export wrote. Going by what the folder has keeps a list from naming
    /// any file outside it.
    pub fn earlier_files(&self) -> Vec<PathBuf> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let is_listed =
            |file: &PathBuf| (self.name_of(file)).is_some_and(|it| self.earlier.contains_key(it));
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()).filter(is_listed));
        files.sort();
        files
    }

    /// Whether a file is still as the last export left it.
    pub fn is_untouched(&self, file: &Path) -> bool {
        read_bytes(file).is_ok_and(|bytes| self.wrote(file, &bytes))
    }

    /// The path and the content of the list for the next export to read.
    pub fn list<'a>(
        &self,
        main: &[u8],
        files: impl Iterator<Item = (&'a PathBuf, &'a Vec<u8>)>,
    ) -> (PathBuf, Vec<u8>) {
        let mut text = format!("{:08x} {MAIN}\n", checksum(main));
        for (file, bytes) in files {
            if let Some(name) = self.name_of(file) {
                text += &format!("{:08x} {name}\n", checksum(bytes));
            }
        }
        (self.path.join(LIST_NAME), text.into_bytes())
    }

    fn name_of<'a>(&self, file: &'a Path) -> Option<&'a str> {
        (file.parent() == Some(&self.path)).then(|| file.file_name()?.to_str())?
    }
}

/// It leaves out carriage returns, which version control may add to text.
fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    (bytes.split(|&byte| byte == b'\r')).for_each(|run| hasher.update(run));
    hasher.finalize()
}
