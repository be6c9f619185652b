//! Keeping what a patch replaces, and putting that back.
//!
//! Each installation has a numbered folder under `maquette-backups` in the game's folder. It holds the
//! replaced files under their places in a list, and that list.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
};

use maquette_scene::{FileError, Outputs, read_bytes, real_path, write_atomically};
use serde::{Deserialize, Serialize};

use super::Installed;
use crate::{folder, formats::Blob};

const BACKUPS: &str = "maquette-backups";
const LIST: &str = "installed.json";

#[derive(Serialize, Deserialize)]
struct Record {
    title: String,
    /// The `changes.ini` that it was installed from.
    source: PathBuf,
    files: Vec<Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    /// The path from the game's folder.
    path: PathBuf,
    /// Whether there was a file before, of which the backup then has a copy.
    is_replacement: bool,
    /// The CRC-32 of what was written.
    checksum: u32,
}

/// Writes files into a game, all or none, once their backup is whole.
pub(super) fn write_with_backup(
    game: &Path,
    title: &str,
    source: &Path,
    files: &BTreeMap<PathBuf, Blob>,
) -> Result<(), FileError> {
    let backup = game
        .join(BACKUPS)
        .join(latest(game).map_or(1, |(number, _)| number + 1).to_string());
    let make_folder = |folder: &Path| {
        fs::create_dir_all(folder)
            .map_err(|error| FileError::io(folder, "make this folder", &error))
    };
    let write = || {
        make_folder(&backup)?;
        let (mut outputs, mut written) = (
            Outputs::without_inputs(&backup.join("complete")),
            Vec::new(),
        );
        for (place, (path, bytes)) in files.iter().enumerate() {
            let file = game.join(path);
            if file.exists() {
                write_atomically(&backup.join(place.to_string()), &read_bytes(&file)?)?;
            }
            written.push(Written {
                path: path.clone(),
                is_replacement: file.exists(),
                checksum: crc32fast::hash(bytes),
            });
            make_folder(&folder::around(&file))?;
            outputs.add(&file, bytes.to_vec())?;
        }
        let list = serde_json::to_vec_pretty(&Record {
            title: title.to_owned(),
            source: real_path(source),
            files: written,
        });
        write_atomically(
            &backup.join(LIST),
            &list.map_err(|error| FileError::new(&backup, error))?,
        )?;
        outputs.write(&[])
    };
    write().inspect_err(|_| _ = fs::remove_dir_all(&backup))
}

/// The title of the patch that [`uninstall`] would take out of a game.
pub fn last_installed(game: &Path) -> Option<String> {
    Some(read_record(&latest(game)?.1).ok()?.title)
}

/// Takes the patch that was installed last out of a game. It refuses if any of its files has been changed
/// since, because that change would be lost.
pub fn uninstall(game: &Path) -> Result<Installed, FileError> {
    let (_, backup) =
        latest(game).ok_or_else(|| FileError::new(game, "Maquette has installed no patch here"))?;
    let Record { title, files, .. } = read_record(&backup)?;
    let mut outputs = Outputs::without_inputs(&backup.join("undone"));
    for (
        place,
        Written {
            path,
            is_replacement,
            checksum,
        },
    ) in files.iter().enumerate()
    {
        if !path
            .components()
            .all(|step| matches!(step, Component::Normal(_)))
        {
            return Err(FileError::new(
                &backup.join(LIST),
                "it names a file outside the game's folder",
            ));
        }
        let (file, original) = (
            game.join(path),
            is_replacement
                .then(|| read_bytes(&backup.join(place.to_string())))
                .transpose()?,
        );
        let now = file.exists().then(|| read_bytes(&file)).transpose()?;
        if now != original && now.is_some_and(|bytes| crc32fast::hash(&bytes) != *checksum) {
            return Err(FileError::new(
                &file,
                format!(
                    "it has been changed since “{title}” was installed: take that change out first"
                ),
            ));
        }
        original.map_or(Ok(()), |bytes| outputs.add(&file, bytes))?;
    }
    outputs.write(&[])?;
    let added = files
        .iter()
        .filter(|file| !file.is_replacement)
        .map(|file| game.join(&file.path));
    for file in added.filter(|file| file.exists()) {
        fs::remove_file(&file).map_err(|error| FileError::io(&file, "remove it", &error))?;
    }
    fs::remove_dir_all(&backup).map_err(|error| FileError::io(&backup, "remove it", &error))?;
    // This fails, as it should, while other backups are in there.
    _ = fs::remove_dir(game.join(BACKUPS));
    Ok(Installed {
        title,
        files: files.into_iter().map(|file| file.path).collect(),
    })
}

/// Takes out an earlier installation of a patch, so that its additions are not made twice. Returns
/// whether there was one. It fails if other patches have been installed over that one.
pub(super) fn take_out_earlier(game: &Path, source: &Path) -> Result<bool, FileError> {
    let is_from_it = |backup: &PathBuf| {
        read_record(backup).is_ok_and(|record| record.source == real_path(source))
    };
    match latest(game) {
        Some((_, backup)) if is_from_it(&backup) => uninstall(game).map(|_| true),
        _ if folder::entries(&game.join(BACKUPS)).iter().any(is_from_it) => Err(FileError::new(
            source,
            "it is installed already, under other patches: uninstall those first",
        )),
        _ => Ok(false),
    }
}

/// The number and the folder of the newest backup that is whole.
fn latest(game: &Path) -> Option<(u32, PathBuf)> {
    let folders = folder::entries(&game.join(BACKUPS))
        .into_iter()
        .filter(|folder| folder.join(LIST).exists());
    folders
        .filter_map(|folder| Some((folder::stem(&folder).parse().ok()?, folder)))
        .max()
}

fn read_record(backup: &Path) -> Result<Record, FileError> {
    let list = backup.join(LIST);
    serde_json::from_slice(&read_bytes(&list)?).map_err(|error| FileError::new(&list, error))
}
