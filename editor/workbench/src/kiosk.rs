//! An editor left to visitors: it keeps to one folder, cannot be left, and tidies up after each.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use maquette_scene::{FileError, is_same_file, sample_name};
use maquette_ui::Modifiers;

use crate::{
    Workbench,
    commands::{Command, Reason, require},
    docking::Docking,
    files::{FileCommand, OUTSIDE_KIOSK, Purpose, Then},
    modals::Modal,
};

/// The folder, inside the kiosk's, for what visitors leave unsaved.
const VISITORS: &str = "Visitors";

/// The rules of an editor that is left to visitors.
#[derive(Clone, Debug)]
pub struct Kiosk {
    /// The folder that visitors are kept to, with no symbolic links in its path.
    folder: PathBuf,
    patience: Duration,
    /// When the last input came, unless the kiosk has been tidied since.
    pub last_input: Option<Duration>,
    /// The files that this visitor has made, which are the only ones that they may replace.
    made: Vec<PathBuf>,
}

impl Kiosk {
    /// `patience` is how long it waits with no input before it goes back to the start screen.
    pub fn new(folder: &Path, patience: Duration) -> Result<Self, FileError> {
        let folder = folder
            .canonicalize()
            .map_err(|error| FileError::io(folder, "open this folder", &error))?;
        if !folder.is_dir() {
            return Err(FileError::new(&folder, "it is not a folder"));
        }
        Ok(Self {
            folder,
            patience,
            last_input: None,
            made: Vec::new(),
        })
    }

    /// The one that visitors are kept to, as an absolute path with no links in it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn permit(&self, purpose: Purpose, path: &Path) -> Result<(), Reason> {
        require(
            sample_name(path).is_some() && !purpose.writes() || self.holds(path),
            OUTSIDE_KIOSK,
        )?;
        let is_anothers =
            |path: &Path| path.exists() && !self.made.iter().any(|made| is_same_file(made, path));
        require(
            !purpose.writes() || !is_anothers(path),
            "That file is somebody else's: choose another name",
        )
    }

    pub(crate) fn note_use(&mut self, purpose: Purpose, path: &Path) {
        self.made.extend(purpose.writes().then(|| path.to_owned()));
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

pub fn may_use(bench: &Workbench, purpose: Purpose, path: &Path) -> Result<(), Reason> {
    bench
        .kiosk
        .as_ref()
        .map_or(Ok(()), |kiosk| kiosk.permit(purpose, path))
}

/// Runs a command that is the operator's, after asking for the key if this is a kiosk.
pub fn as_operator(bench: &mut Workbench, command: Command) {
    if bench.kiosk.is_none() {
        return bench.run(command);
    }
    bench
        .modals
        .retain(|dialog| !matches!(dialog, Modal::Unlock { .. }));
    bench.modals.push(Modal::Unlock {
        then: command,
        typed: String::new(),
        wrong_tries: 0,
    });
}

pub fn kiosk_reset_due(bench: &Workbench) -> Option<Duration> {
    let kiosk = bench.kiosk.as_ref()?;
    Some(kiosk.last_input? + kiosk.patience)
}

/// Saves what the visitor has left, each as a new file, and goes back to the start screen.
pub fn reset_kiosk(bench: &mut Workbench) {
    let Some(kiosk) = &mut bench.kiosk else {
        return;
    };
    kiosk.last_input = None;
    let folder = kiosk.folder.join(VISITORS);
    bench.interrupt();
    bench.finish_input();
    bench.modals.clear();
    (*bench.state_mut::<Docking>(), bench.screen.latched) =
        (Docking::usual(bench.registry), Modifiers::default());
    let mut taken = Vec::new();
    for id in Vec::from_iter(bench.tabs.iter().map(|tab| tab.id)) {
        let Some(tab) = bench.find(id).filter(|tab| tab.is_dirty()) else {
            bench.run(FileCommand::Discard(id, Then::Stay).into());
            continue;
        };
        // If the folder cannot be made, the save says so and the tab stays.
        _ = fs::create_dir_all(&folder);
        let name = String::from_iter(
            tab.document()
                .root()
                .name
                .chars()
                .filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter))
                .take(60),
        );
        let mut paths = (1..).map(|number| {
            folder.join(format!(
                "{} {number}.{}",
                name.trim(),
                tab.document().workspace().extension()
            ))
        });
        let Some(path) =
            paths.find(|path| path.symlink_metadata().is_err() && !taken.contains(path))
        else {
            continue;
        };
        taken.push(path.clone());
        bench.run(FileCommand::Chosen(Purpose::Save(id, Then::Close), path).into());
    }
    bench
        .files
        .return_to(bench.kiosk.as_ref().map_or(&folder, |kiosk| &kiosk.folder));
    bench.activate(None);
    bench.kiosk.iter_mut().for_each(|kiosk| kiosk.made.clear());
}
