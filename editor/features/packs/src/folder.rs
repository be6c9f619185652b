//! The `packs` folder beside a document, in which each installed pack has a folder of its own.
//!
//! Packs go with the project and not with the user, so that the documents which link to them open
//! on any machine that has the project.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, Progress, read_bytes};
use serde::{Deserialize, Serialize};

use crate::{
    archive::{Sums, unpack},
    fetch::measure,
    index::Listing,
    manifest::{Manifest, parse_json},
};

/// The file in a pack's folder that says what was installed there.
const RECEIPT: &str = ".installed.json";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackFolder(pub PathBuf);

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub manifest: Manifest,
    /// The sum of the archive, by which an index shows that it has another version.
    pub sha256: String,
    files: Sums,
}

impl PackFolder {
    pub fn installed(&self) -> Vec<Receipt> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut receipts =
            Vec::from_iter(entries.filter_map(|entry| self.receipt(entry.file_name().to_str()?)));
        receipts.sort_by(|a, b| a.manifest.name.cmp(&b.manifest.name));
        receipts
    }

    /// Installs a pack, in place of any other version. Nothing changes unless all of it has arrived.
    /// Returns the folder in which the user's changes to the other version were kept, if there were any.
    pub fn install(
        &self,
        listing: &Listing,
        progress: &Progress,
    ) -> Result<Option<PathBuf>, FileError> {
        let (id, name) = (&listing.manifest.id, Path::new(&listing.url));
        let (home, cannot_write) = (self.0.join(id), |error| {
            FileError::io(&self.0, "write in it", &error)
        });
        if home.symlink_metadata().is_ok() && self.receipt(id).is_none() {
            return Err(FileError::new(
                &home,
                "it is in the way, and is not an installed pack",
            ));
        }
        let archive = listing.download(progress)?;
        fs::create_dir_all(&self.0).map_err(cannot_write)?;
        let staging = tempfile::tempdir_in(&self.0).map_err(cannot_write)?;
        let fresh = staging.path().join(id);
        let (manifest, files) = unpack(archive, name, &fresh, progress)?;
        if manifest.id != *id {
            return Err(FileError::new(
                name,
                format!("it is the pack “{}”, and not “{id}”", manifest.id),
            ));
        }
        let receipt = Receipt {
            manifest,
            sha256: listing.sha256.to_ascii_lowercase(),
            files,
        };
        let text = serde_json::to_vec_pretty(&receipt).expect("it is all text");
        fs::write(fresh.join(RECEIPT), text).map_err(cannot_write)?;
        progress
            .report(1.0)
            .map_err(|stop| FileError::new(name, stop))?;
        let kept = self.remove(id)?;
        fs::rename(fresh, home).map_err(cannot_write)?;
        Ok(kept)
    }

    /// Removes a pack. Files that the user has changed or added move to a folder beside it, which is returned.
    pub fn remove(&self, id: &str) -> Result<Option<PathBuf>, FileError> {
        let Some(receipt) = self.receipt(id) else {
            return Ok(None);
        };
        let home = self.0.join(id);
        let names = (1..).map(|number| self.0.join(format!("{id} (your changes {number})")));
        let aside = names
            .into_iter()
            .find(|path| path.symlink_metadata().is_err())
            .expect("the numbers do not end");
        fs::rename(&home, &aside)
            .and_then(|()| fs::remove_file(aside.join(RECEIPT)))
            .and_then(|()| remove_unchanged(&aside, "", &receipt.files))
            .map_err(|error| FileError::io(&home, "remove it", &error))?;
        Ok(aside.exists().then_some(aside))
    }

    fn receipt(&self, id: &str) -> Option<Receipt> {
        let home = Some(self.0.join(id)).filter(|home| !home.is_symlink())?;
        let file = home.join(RECEIPT);
        let receipt: Receipt = parse_json(&file, read_bytes(&file).ok()?).ok()?;
        (receipt.manifest.id == id && receipt.manifest.check().is_ok()).then_some(receipt)
    }
}

/// Removes the files that still have their sums, and the folders that this leaves empty. It follows no link.
fn remove_unchanged(folder: &Path, prefix: &str, sums: &Sums) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (
            format!("{prefix}{}", entry.file_name().to_string_lossy()),
            entry.file_type()?,
        );
        if kind.is_dir() {
            remove_unchanged(&entry.path(), &format!("{path}/"), sums)?;
        } else if kind.is_file() && sums.get(&path) == Some(&measure(&entry.path())?.sha256) {
            fs::remove_file(entry.path())?;
        }
    }
    // Only an empty folder can be removed, which is just what is wanted.
    _ = fs::remove_dir(folder);
    Ok(())
}
