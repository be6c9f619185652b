//! What a file is being chosen for.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::{
    Workbench,
    commands::{Reason, feature::Recording},
    comparable::Comparable,
    files::Then,
    formats::Formats,
    tab::TabId,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    Link,
    /// To take the place of the selected instance's file.
    Relink,
    /// To put in the selected socket.
    Hold,
    /// To save the selection in.
    Prefab,
    Reference,
    Save(TabId, Then),
    Export,
    Screenshot,
    Theme,
    Feature(&'static dyn FilePurpose),
}

/// Something that a feature does with a file that the user chooses.
pub trait FilePurpose: Comparable {
    /// The title of the file dialog, and that of its button.
    fn words(&self) -> (&'static str, &'static str);

    /// The extensions that are listed, with the usual one first. If there are none, every file is.
    fn extensions(&self, formats: &Formats) -> Vec<&'static str> {
        let kinds = formats.kinds().filter(|kind| kind.can_open);
        kinds.flat_map(|kind| kind.extensions).copied().collect()
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf);

    /// Whether the file is written, so that it need not exist and may be replaced.
    fn writes(&self) -> bool {
        false
    }

    /// Says why no file can be chosen now, if none can. By default it needs an open document.
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.require_tab().map(drop)
    }

    /// The folder that the dialog starts in, if that is not the usual one.
    fn folder(&self, _bench: &Workbench) -> Option<PathBuf> {
        None
    }

    /// The name that is offered for a file to write. `stem` is that of the document's file.
    fn suggested_name(&self, _bench: &Workbench, _stem: &str) -> Option<String> {
        None
    }

    /// What is wrong with the name of a file to write, if anything is.
    fn complaint(&self, _path: &Path) -> Option<String> {
        None
    }

    /// The scripted command that does the same with a path, for recordings.
    fn script_name(&self) -> Option<&'static str> {
        None
    }

    fn recording(&self) -> Recording {
        Recording::Step
    }
}

/// Places some kinds of file in a level in its own way, and not as linked instances.
#[derive(Clone, Copy)]
pub struct Placer {
    pub takes: fn(&Path) -> bool,
    /// It is given the point in the world.
    pub place: fn(&mut Workbench, PathBuf, Vec3),
}

impl PartialEq for dyn FilePurpose {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Purpose {
    pub fn writes(self) -> bool {
        match self {
            Self::Feature(purpose) => purpose.writes(),
            _ => matches!(
                self,
                Self::Save(..) | Self::Export | Self::Prefab | Self::Screenshot
            ),
        }
    }

    /// The title of the file dialog, and that of its button.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a File", "Open"),
            Self::Import => ("Import into This Document", "Import"),
            Self::Link => ("Place a Linked File", "Link"),
            Self::Relink => ("Locate the Linked File", "Link"),
            Self::Hold => ("Choose a Prop to Hold", "Hold"),
            Self::Prefab => ("Save Selection as Prefab", "Save"),
            Self::Reference => ("Choose a Picture to Trace", "Choose"),
            Self::Save(..) => ("Save As", "Save"),
            Self::Export => ("Export a Copy", "Export"),
            Self::Screenshot => ("Save a Screenshot", "Save"),
            Self::Theme => ("Choose a Theme", "Choose"),
            Self::Feature(purpose) => purpose.words(),
        }
    }
}

/// The placer that takes a file, if one does.
pub fn placer_for(bench: &Workbench, path: &Path) -> Option<Placer> {
    let mut placers = bench.registry.placers.iter().copied();
    placers.find(|placer| (placer.takes)(path))
}
