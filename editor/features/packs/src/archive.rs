//! Unpacking a pack's zip file, which may come from anyone.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::Path,
};

use maquette_scene::{FileError, Progress, read_bytes};
use zip::ZipArchive;

use crate::{
    fetch,
    manifest::{LICENCES, MANIFEST, Manifest, check_file},
};

pub const LARGEST_ARCHIVE: u64 = 512 << 20;
/// The most that a pack's files can add up to.
pub const LARGEST_CONTENTS: u64 = 2 << 30;
pub const MOST_FILES: usize = 20_000;

/// The SHA-256 sum of each of a pack's files, by its path.
pub type Sums = BTreeMap<String, String>;

/// Writes the files of an archive into an empty folder. `name` is what errors call the archive.
pub fn unpack(
    archive: File,
    name: &Path,
    folder: &Path,
    progress: &Progress,
) -> Result<(Manifest, Sums), FileError> {
    let sums =
        write_files(archive, folder, progress).map_err(|cause| FileError::new(name, cause))?;
    check_contents(sums.keys()).map_err(|cause| FileError::new(name, cause))?;
    let manifest = Manifest::parse(&name.join(MANIFEST), read_bytes(&folder.join(MANIFEST))?)?;
    Ok((manifest, sums))
}

/// Checks that the paths include those that every pack has.
pub fn check_contents<'a>(
    mut paths: impl Iterator<Item = &'a String> + Clone,
) -> Result<(), String> {
    if !paths.clone().any(|path| path == MANIFEST) {
        return Err(format!("it has no {MANIFEST}"));
    }
    paths
        .any(|path| LICENCES.contains(&path.as_str()))
        .then_some(())
        .ok_or("it has no LICENSE file".to_owned())
}

fn write_files(archive: File, folder: &Path, progress: &Progress) -> io::Result<Sums> {
    let mut archive = ZipArchive::new(io::BufReader::new(archive))?;
    let (count, mut room) = (archive.len(), LARGEST_CONTENTS);
    if count > MOST_FILES {
        return Err(io::Error::other(format!(
            "it has more than {MOST_FILES} files"
        )));
    }
    // Every entry is checked before any is written.
    for index in 0..count {
        let entry = archive.by_index_raw(index)?;
        if entry.is_symlink() {
            return Err(io::Error::other(format!("“{}” is a link", entry.name())));
        }
        if !entry.is_dir() {
            check_file(entry.name()).map_err(io::Error::other)?;
        }
        let too_much = || {
            io::Error::other(format!(
                "its files add up to more than {} GiB",
                LARGEST_CONTENTS >> 30
            ))
        };
        room = room.checked_sub(entry.size()).ok_or_else(too_much)?;
    }
    let mut sums = Sums::new();
    for index in 0..count {
        let entry = archive.by_index(index)?;
        if entry.is_dir() {
            continue;
        }
        let (name, size) = (entry.name().to_owned(), entry.size());
        let path = folder.join(&name);
        let report = |_| {
            progress
                .report(0.8 + 0.2 * index as f32 / count as f32)
                .map_err(io::Error::other)
        };
        let copied = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fetch::copy(entry, File::create_new(&path)?, size, report))
            .map_err(|error| io::Error::other(format!("“{name}”: {error}")))?;
        sums.insert(name, copied.sha256);
    }
    Ok(sums)
}
