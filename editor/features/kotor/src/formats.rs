//! KotOR's files, and the installation and kits that they are read with.

use std::{
    path::{Path, PathBuf},
    sync::{
        PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
};

use maquette_kotor::{Installation, Library, Rooms, Sources, is_link, is_module};
use maquette_scene::{
    Document, FileError, ForeignReader, Ids, Loaded, Progress, Reader, real_path,
};
use maquette_workbench::{
    consent::consent_covers,
    formats::{Embeds, FileKind, Format, Formats, KitFiles, Writer, has_extension},
    states::States,
};

use crate::state::ModuleState;

/// KotOR's formats, with one editor's installation and kits.
#[derive(Default)]
pub struct KotorFormat {
    sources: RwLock<Sources>,
    defers_rooms: AtomicBool,
}

impl KotorFormat {
    /// Finds this format among an editor's. Panics if KotOR is not registered.
    pub fn of(formats: &Formats) -> &Self {
        formats.get().expect("KotOR is registered")
    }

    /// The installation and the kits that files are read with.
    pub fn sources(&self) -> Sources {
        self.sources
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Changes what every file that is opened from now on is read with.
    pub fn change_sources(&self, change: impl FnOnce(&mut Sources)) {
        change(&mut self.sources.write().unwrap_or_else(PoisonError::into_inner));
    }

    /// Sets whether modules open with only the floors of their rooms, until their models are asked
    /// for.
    pub fn defer_rooms(&self, defers: bool) {
        self.defers_rooms.store(defers, Ordering::Relaxed);
    }
}

impl Format for KotorFormat {
    fn kinds(&self) -> Vec<FileKind> {
        let kind = |maquette_kotor::Format { title, extensions }| FileKind {
            title,
            extensions,
            can_open: true,
        };
        maquette_kotor::Format::ALL.map(kind).into()
    }

    fn open(
        &self,
        path: &Path,
        reader: Reader,
        ids: &mut Ids,
        progress: &Progress,
    ) -> Result<Loaded, FileError> {
        let rooms = if self.defers_rooms.load(Ordering::Relaxed) {
            Rooms::Deferred
        } else {
            Rooms::Loaded
        };
        let document =
            maquette_kotor::open_with_reader(reader, path, &self.sources(), rooms, ids, progress)?;
        Ok(Loaded {
            document,
            notes: Vec::new(),
        })
    }

    fn export(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        maquette_kotor::save(document, &self.sources().library(document), path)
    }

    fn embeds(&self) -> Embeds {
        Embeds::MODEL
    }

    fn save_path(&self, document: &Document, path: &Path) -> Option<PathBuf> {
        is_module(document).then(|| maquette_kotor::save_path(path))
    }

    fn writer(&self, states: &States) -> Option<Writer> {
        let library = states.get::<ModuleState>().library.clone()?;
        Some(Box::new(move |document, path| {
            maquette_kotor::save(document, &library, path)
        }))
    }

    fn is_part(&self, path: &Path) -> bool {
        is_link(path)
    }

    fn is_model(&self, path: &Path) -> bool {
        has_extension(path, "mdl")
    }

    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>> {
        self.sources().read_link(path)
    }

    /// Reads a Holocron kit, or a module or a layout whose rooms become the kit's pieces.
    fn read_kit(&self, path: &Path, progress: &Progress) -> Option<Result<KitFiles, FileError>> {
        let is_ours =
            has_extension(path, "json") || maquette_kotor::Format::from_path(path).is_some();
        (is_ours && path.is_file())
            .then(|| maquette_kotor::read_pieces(path, &self.sources(), progress))
    }

    fn kits_folder(&self) -> Option<PathBuf> {
        self.sources().kits
    }

    fn trusts(&self, file: &Path) -> bool {
        let Sources { game, kits, .. } = self.sources();
        let mut folders = game
            .map(|game| game.root().to_owned())
            .into_iter()
            .chain(kits);
        folders.any(|folder| consent_covers(&real_path(&folder), file))
            || Installation::around(file).is_some()
    }
}

/// An up-to-date library for a document. If `known` is `None` it reads the disk, so call it on a
/// worker.
pub fn library_for(formats: &Formats, document: &Document, known: Option<Library>) -> Library {
    known.map_or_else(
        || KotorFormat::of(formats).sources().library(document),
        |library| library.refreshed(document),
    )
}
