//! Asking the user for a file.
//!
//! A command that needs a file has an optional path. Without one it opens a dialog, which then runs
//! the same command with the path that was chosen.

use std::path::{Path, PathBuf};

use maquette_scene::sample_name;

use crate::{
    command::Command,
    error::Reason,
    files::{
        browser::Browser,
        state::{Files, note_picked},
    },
    formats::FileKind,
    tab::Tab,
    workbench::Workbench,
};

/// A request for a file dialog: its purpose, and which files it accepts.
#[derive(Clone)]
pub struct FileDialog {
    pub title: &'static str,
    /// The title of the button that accepts the file.
    pub verb: &'static str,
    /// The extensions that are listed. If there are none, every file is.
    pub extensions: Vec<&'static str>,
    /// How to name the file, if the dialog is for writing one.
    pub new_file: Option<NewFile>,
    /// The folder to start in, if that is not the usual one.
    pub folder: Option<PathBuf>,
    /// Whether `sample:NAME` can be typed in place of a file.
    pub takes_samples: bool,
}

/// The naming of a file that is to be written.
#[derive(Clone)]
pub struct NewFile {
    /// The suggested file name.
    pub name: String,
    /// The extension that is added to a name which has none that suits. It is empty for a folder.
    pub extension: &'static str,
    /// The kinds of file that the user can choose among, if there is a choice.
    pub kinds: Vec<FileKind>,
    /// Validates a name, and returns the problem if there is one.
    pub complaint: fn(&Path) -> Option<String>,
}

impl FileDialog {
    /// A dialog for a file that exists.
    pub fn reading(title: &'static str, verb: &'static str, extensions: &[&'static str]) -> Self {
        Self {
            title,
            verb,
            extensions: extensions.to_vec(),
            new_file: None,
            folder: None,
            takes_samples: false,
        }
    }

    /// A dialog for a file to write.
    pub fn writing(
        title: &'static str,
        verb: &'static str,
        extensions: &[&'static str],
        new_file: NewFile,
    ) -> Self {
        Self {
            new_file: Some(new_file),
            ..Self::reading(title, verb, extensions)
        }
    }

    /// Returns the path that a command was given, once it is known that the user may use it. If the
    /// command has none, opens the dialog, which runs `again` with the path that the user chooses.
    pub fn path<C: Command>(
        self,
        bench: &mut Workbench,
        given: &Option<PathBuf>,
        again: impl Fn(Option<PathBuf>) -> C + 'static,
    ) -> Result<Option<PathBuf>, Reason> {
        let writes = self.new_file.is_some();
        if let Some(path) = given {
            return accept(bench, path, writes).map(Some);
        }
        bench.end_input();
        let beside = bench.tab().and_then(|tab| tab.file.origin.path()?.parent());
        let last = &bench.state::<Files>().folders[usize::from(writes)];
        let folder = self.folder.as_deref().or(beside).unwrap_or(last).to_owned();
        let again = Box::new(move |path| again(Some(path)).into());
        bench.show_modal(Browser::new(bench, self, &folder, again));
        Ok(None)
    }
}

impl NewFile {
    /// A file that is named after a tab's document, if there is a tab.
    pub fn after(tab: Option<&Tab>, extension: &'static str) -> Self {
        let name = tab.map(|tab| format!("{}.{extension}", stem_of(tab)));
        Self {
            name: name.unwrap_or_default(),
            extension,
            kinds: Vec::new(),
            complaint: |_| None,
        }
    }
}

/// The name of a tab's file without its extension, or else a name that suits its document.
pub fn stem_of(tab: &Tab) -> String {
    let stem = tab.file.origin.path().and_then(Path::file_stem);
    stem.map_or_else(
        || as_file_name(&tab.title()),
        |stem| stem.to_string_lossy().into(),
    )
}

/// A name, without the characters that would make it a path.
pub(crate) fn as_file_name(name: &str) -> String {
    name.replace(['/', '\\'], " ")
}

/// Checks a path against any kiosk's rules, makes it absolute, and remembers its folder.
pub fn accept(bench: &mut Workbench, path: &Path, writes: bool) -> Result<PathBuf, Reason> {
    (bench.kiosk.iter()).try_for_each(|kiosk| kiosk.permit(path, writes))?;
    bench.end_input();
    if sample_name(path).is_some() || bench.formats.is_part(path) {
        return Ok(path.to_owned());
    }
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if let Some(folder) = path.parent() {
        bench.state_mut::<Files>().folders[..=usize::from(writes)].fill(folder.to_owned());
        if !writes {
            note_picked(bench, folder);
        }
    }
    if let Some(kiosk) = bench.kiosk.as_mut().filter(|_| writes) {
        kiosk.note_made(&path);
    }
    Ok(path)
}
