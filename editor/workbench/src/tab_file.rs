//! The file that a tab's document came from, and whether either has changed since.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use maquette_scene::{Ids, Version};
use serde::{Deserialize, Serialize};

use crate::formats::Formats;

/// Names a tab for as long as the editor runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TabId(pub u32);

pub struct TabFile {
    /// The formats that the document is read and written with.
    pub formats: Formats,
    pub origin: Origin,
    /// The version of the document that is on disk. A recovered document has none.
    pub saved: Option<Version>,
    pub stamp: Stamp,
    /// Notes on what was lost when the file was opened.
    pub notes: Vec<String>,
    /// The source of ids as it was when the file was read. Another program's file has no ids, so
    /// it is read again with the same source, and the nodes that have not changed keep theirs.
    pub ids: Option<Ids>,
    /// What the user has agreed that saving in another editor's format may leave out.
    pub accepted_losses: Vec<String>,
}

/// Where a document came from, which decides what Save does.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Untitled,
    /// Another program's file. Writing it back could drop what it held, so Save asks for a name.
    Imported(PathBuf),
    /// A file that Save writes: a native file, or another program's that can be written without
    /// loss.
    Native(PathBuf),
}

/// The time and length of a file when this editor last read or wrote it. It is shared with the
/// workers because writes run on them in turn, and each must see what the one before it left.
#[derive(Clone, Default)]
pub struct Stamp(Arc<Mutex<Option<Age>>>);

/// When a file was last written, and its length.
pub type Age = (SystemTime, u64);

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Untitled => None,
            Self::Imported(path) | Self::Native(path) => Some(path),
        }
    }
}

impl Stamp {
    pub(crate) fn of(age: Option<Age>) -> Self {
        Self(Arc::new(Mutex::new(age)))
    }

    pub fn take_from(&self, path: &Path) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Self::age_of(path);
    }

    /// Whether something else has written the file since. A file that has gone is not outdated.
    pub(crate) fn is_outdated(&self, path: &Path) -> bool {
        let known = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .zip(Self::age_of(path))
            .is_some_and(|(then, now)| then != now)
    }

    /// Whether the file existed when the stamp was taken, and has been deleted since.
    pub(crate) fn is_gone(&self, path: &Path) -> bool {
        let known = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.is_some() && !path.exists()
    }

    /// The age of a file, together with those that are saved as parts of it.
    pub fn age_of(path: &Path) -> Option<Age> {
        let parts = maquette_interchange::part_files(path).into_iter();
        let parts = parts.filter_map(|part| Self::own_age_of(&part));
        Some(parts.fold(Self::own_age_of(path)?, |(time, length), part| {
            (time.max(part.0), length + part.1)
        }))
    }

    fn own_age_of(path: &Path) -> Option<Age> {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}
