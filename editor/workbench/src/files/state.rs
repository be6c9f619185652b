//! What the editor remembers of files, apart from those that are open.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    consent::Consent,
    files::{
        path_list::{PathList, picked_folders},
        recovery::Recovery,
        work::on_disk,
    },
    formats::Formats,
    workbench::Workbench,
};

const MOST_RECENT: usize = 10;
const MOST_EXPORTS: usize = 500;

#[derive(Default)]
pub struct Files {
    /// The folder for the editor's own files. A script has none.
    pub data_folder: Option<PathBuf>,
    /// The folder for the files that others send. A script has one too, for the documents that it saves to link to.
    pub cache_folder: Option<PathBuf>,
    pub recent: PathList,
    /// The folders from which the user has opened or picked a file.
    pub(crate) picked: PathList,
    /// The exports that the user has made or agreed to, each as a document and its export.
    pub(crate) exports: PathList,
    /// What the user has agreed to export, apart from the files in those folders.
    pub consent: Consent,
    /// The file dialog's last folder for reading, and its last for writing. They are separate
    /// because a new document does not belong beside whatever was last opened.
    pub(crate) folders: [PathBuf; 2],
    /// The writer of recovery files, or `None` if the editor has no data folder, as in a script.
    pub(crate) recovery: Option<Arc<Recovery>>,
}

impl Files {
    /// Reads the lists that are kept in the data folder. The file dialog starts in `folder`.
    pub fn new(
        formats: &Formats,
        data_folder: Option<&Path>,
        folder: PathBuf,
        consent: Consent,
    ) -> Self {
        Self {
            data_folder: data_folder.map(Path::to_owned),
            cache_folder: data_folder.map(Path::to_owned),
            recent: PathList::load(data_folder, "recent.txt", MOST_RECENT),
            picked: picked_folders(data_folder),
            exports: PathList::load(data_folder, "exports.txt", MOST_EXPORTS),
            consent,
            folders: [folder.clone(), folder],
            recovery: data_folder
                .map(|data| Arc::new(Recovery::new(data.join("recovery"), formats.clone()))),
        }
    }

    /// Makes the file dialog start in this folder again.
    pub fn return_to(&mut self, folder: &Path) {
        self.folders.fill(folder.to_owned());
    }

    /// The folder in which a file was last chosen.
    pub fn last_folder(&self) -> &Path {
        &self.folders[0]
    }
}

/// Puts a file first in the list of recent ones.
pub(crate) fn remember_file(bench: &mut Workbench, path: &Path) {
    // A kiosk must not show one visitor's files to the next.
    if bench.kiosk.is_none() {
        let write = bench.state_mut::<Files>().recent.add(path);
        on_disk(bench, write);
    }
}

/// Remembers that the user has taken a file from a folder, which is consent to export its files.
pub fn note_picked(bench: &mut Workbench, folder: &Path) {
    if !bench.state::<Files>().picked.contains(folder) {
        let write = bench.state_mut::<Files>().picked.add(folder);
        on_disk(bench, write);
    }
}
