//! Kiosk mode, for an unattended editor: it is confined to one folder, cannot be quit, and resets
//! after each visitor.

pub mod operator;
pub mod profile;
pub mod reset;
mod rules;
pub mod visit;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use maquette_scene::{FileError, is_same_file, sample_name};

use self::profile::Profile;
use crate::error::{Reason, require};

pub(crate) const OUTSIDE_KIOSK: Reason = "That is outside this kiosk's folder";

/// The restrictions and state of kiosk mode.
#[derive(Clone, Debug)]
pub struct Kiosk {
    /// The folder that visitors are confined to, with no symbolic links in its path.
    folder: PathBuf,
    idle_timeout: Duration,
    /// When the last input came, or `None` if the kiosk has been reset since.
    pub last_input: Option<Duration>,
    /// The files that this visitor has made, which are the only ones that they may replace.
    made: Vec<PathBuf>,
    /// What the operator has limited the editor to. Without a profile, visitors get all of it.
    pub profile: Option<Profile>,
    /// Whether somebody has touched the attract screen since the last reset.
    pub has_visitor: bool,
}

impl Kiosk {
    /// Makes a kiosk that goes back to the start screen after `idle_timeout` with no input.
    pub fn new(folder: &Path, idle_timeout: Duration) -> Result<Self, FileError> {
        let folder = folder
            .canonicalize()
            .map_err(|error| FileError::io(folder, "open this folder", &error))?;
        if !folder.is_dir() {
            return Err(FileError::new(&folder, "it is not a folder"));
        }
        Ok(Self {
            folder,
            idle_timeout,
            last_input: None,
            made: Vec::new(),
            profile: None,
            has_visitor: false,
        })
    }

    /// The folder that visitors are confined to, as an absolute path with no symbolic links.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns an error with the reason if a visitor may not read a file or, with `writes`, write
    /// it.
    pub(crate) fn permit(&self, path: &Path, writes: bool) -> Result<(), Reason> {
        require(
            sample_name(path).is_some() && !writes || self.holds(path),
            OUTSIDE_KIOSK,
        )?;
        let is_anothers =
            |path: &Path| path.exists() && !self.made.iter().any(|made| is_same_file(made, path));
        require(
            !writes || !is_anothers(path),
            "That file is somebody else's: choose another name",
        )
    }

    pub(crate) fn note_made(&mut self, path: &Path) {
        self.made.push(path.to_owned());
    }

    /// Whether a file, which need not exist yet, is really inside the folder.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let is_new = || path.symlink_metadata().is_err() && path.file_name().is_some();
        let real = path
            .canonicalize()
            .ok()
            .or_else(|| path.parent().filter(|_| is_new())?.canonicalize().ok());
        real.is_some_and(|real| real.starts_with(&self.folder))
    }
}
