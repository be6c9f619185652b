//! Which linked files may be copied into an output without asking.
//!
//! A document from someone else can link any file that the user can read. Exporting it and sending
//! the result back would then hand that file over.

use std::path::{Path, PathBuf};

use maquette_scene::{Document, real_path};

use crate::{
    files::path_list::{PathList, picked_folders},
    formats::{Embeds, Formats},
};

/// The linked files that the user allows in an output, besides those near the document.
#[derive(Clone, Debug, Default)]
pub struct Consent {
    /// Whether the user has agreed to every file, as with `--allow-outside`.
    pub allows_all: bool,
    /// Folders from which the user has opened or picked a file.
    pub folders: Vec<PathBuf>,
    /// Files that the user has been asked about, and has agreed to.
    pub files: Vec<PathBuf>,
}

impl Consent {
    /// Loads the folders that the user has picked files from, which are listed in the data folder.
    pub fn remembered(data_folder: Option<&Path>) -> Self {
        Self::default().with_folders(&picked_folders(data_folder))
    }

    pub(crate) fn with_folders(mut self, folders: &PathList) -> Self {
        self.folders.extend_from_slice(folders.paths());
        self
    }

    /// The files that an output would copy in, and that the user must first agree to.
    pub fn missing_for(
        &self,
        formats: &Formats,
        document: &Document,
        embeds: Embeds,
    ) -> Vec<PathBuf> {
        if self.allows_all {
            return Vec::new();
        }
        let folders = Vec::from_iter(self.folders.iter().map(|folder| real_path(folder)));
        let mut files = Vec::new();
        for input in document.inputs() {
            let file = real_path(&input.path);
            // A link may name a part of a file, as a model is a part of its archive.
            let exists = file.ancestors().take(2).any(Path::is_file);
            let is_allowed = || {
                (input.named_by.as_deref()).is_some_and(|by| is_near(&real_path(by), &file))
                    || folders.iter().any(|folder| consent_covers(folder, &file))
                    || self.files.contains(&file)
                    || formats.added().any(|format| format.trusts(&file))
            };
            if exists && embeds.includes(document, &input) && !is_allowed() {
                files.push(file);
            }
        }
        files.sort();
        files.dedup();
        files
    }
}

/// Whether the nearest folder that holds two files is neither the home folder nor above it.
fn is_near(a: &Path, b: &Path) -> bool {
    let shared = a.ancestors().skip(1).find(|folder| b.starts_with(folder));
    shared.is_some_and(|folder| !home().starts_with(folder))
}

/// Whether picking a file from a folder counts as consent for another file. The home folder and
/// those above it hold everything, so they count only for the files that are directly in them.
pub fn consent_covers(folder: &Path, file: &Path) -> bool {
    if home().starts_with(folder) {
        file.parent() == Some(folder)
    } else {
        file.starts_with(folder)
    }
}

fn home() -> PathBuf {
    real_path(&std::env::home_dir().unwrap_or_else(|| "/".into()))
}
