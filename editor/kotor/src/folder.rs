//! Finding files whatever their letter case.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use crate::formats::ResName;

/// In order of name. A folder that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// What is at a path of names with `/` between them. It never leads out of the folder.
pub fn find(folder: &Path, relative: &str) -> Option<PathBuf> {
    relative
        .split('/')
        .try_fold(folder.to_owned(), |folder, name| {
            let is_it = |path: &PathBuf| {
                path.file_name()
                    .is_some_and(|found| found.eq_ignore_ascii_case(name))
            };
            entries(&folder).into_iter().find(is_it)
        })
}

/// The files of known types in a folder and, to a depth, in those under it.
pub fn resources(folder: &Path, depth: usize) -> BTreeMap<ResName, PathBuf> {
    let mut found = BTreeMap::new();
    for path in entries(folder) {
        match ResName::of_path(&path) {
            Some(name) => _ = found.insert(name, path),
            None if depth > 0 => resources(&path, depth - 1)
                .into_iter()
                .for_each(|(name, path)| _ = found.entry(name).or_insert(path)),
            None => {}
        }
    }
    found
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder that a file is in.
pub fn around(file: &Path) -> PathBuf {
    absolute(file)
        .parent()
        .map(Path::to_owned)
        .unwrap_or_default()
}

/// In lower case.
pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}
