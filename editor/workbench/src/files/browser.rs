//! The file dialog. It is built in, so that it works with no desktop portal.

pub mod widgets;

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use maquette_scene::{FileError, sample_name};

use crate::{
    command::AnyCommand,
    files::{
        dialog::{FileDialog, NewFile},
        paths::{file_name, is_bake_page},
    },
    formats::{Formats, has_extension},
    kiosk::{Kiosk, OUTSIDE_KIOSK},
    modal::Ending,
    workbench::Workbench,
};

pub(crate) struct Browser {
    dialog: FileDialog,
    /// Makes the command that takes the chosen file.
    use_file: Box<dyn Fn(PathBuf) -> AnyCommand>,
    kiosk: Option<Kiosk>,
    folder: PathBuf,
    entries: Vec<Entry>,
    cursor: Option<usize>,
    name: String,
    /// How many times `name` was set from outside its text field. Each change resets the field.
    name_resets: u32,
    formats: Formats,
    error: Option<String>,
    /// A file that exists, and is to be replaced if the user agrees.
    replacing: Option<PathBuf>,
}

struct Entry {
    path: PathBuf,
    name: String,
    is_folder: bool,
}

impl Browser {
    pub fn new(
        bench: &Workbench,
        dialog: FileDialog,
        folder: &Path,
        use_file: Box<dyn Fn(PathBuf) -> AnyCommand>,
    ) -> Self {
        let name = dialog.new_file.as_ref().map(|file| file.name.clone());
        let mut browser = Self {
            dialog,
            use_file,
            kiosk: bench.kiosk.clone(),
            folder: folder.to_owned(),
            entries: Vec::new(),
            cursor: None,
            name: name.unwrap_or_default(),
            name_resets: 0,
            formats: bench.formats.clone(),
            error: None,
            replacing: None,
        };
        let still_there = folder.ancestors().find(|folder| folder.is_dir());
        browser.enter(still_there.unwrap_or(folder));
        browser
    }

    fn writes(&self) -> bool {
        self.dialog.new_file.is_some()
    }

    fn suits(&self, path: &Path) -> bool {
        let extensions = &self.dialog.extensions;
        extensions.is_empty() || extensions.iter().any(|known| has_extension(path, known))
    }

    fn may_reach(&self, path: &Path) -> bool {
        self.kiosk.as_ref().is_none_or(|kiosk| kiosk.holds(path))
    }

    fn enter(&mut self, folder: &Path) {
        if !self.may_reach(folder) {
            return self.error = Some(OUTSIDE_KIOSK.to_owned());
        }
        let listing = match fs::read_dir(folder) {
            Ok(listing) => listing,
            Err(error) => {
                return self.error =
                    Some(FileError::io(folder, "open this folder", &error).to_string());
            }
        };
        let entries = listing
            .flatten()
            .map(|entry| entry.path())
            .map(|path| Entry {
                name: file_name(&path),
                is_folder: path.is_dir(),
                path,
            });
        let mut entries = Vec::from_iter(entries.filter(|entry| {
            !entry.name.starts_with('.')
                && (entry.is_folder || (self.suits(&entry.path) && !is_bake_page(&entry.path)))
        }));
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        (self.folder, self.entries, self.cursor, self.error) =
            (folder.to_owned(), entries, None, None);
        if !self.writes() {
            self.name.clear();
        }
        self.name_resets += 1;
    }

    /// Moves the cursor to a row. A folder's row leaves the typed name unchanged, so that it can
    /// still be saved under.
    fn point_at(&mut self, row: usize) {
        self.cursor = Some(row);
        if !self.entries[row].is_folder {
            self.set_name(self.entries[row].name.clone());
        }
    }

    fn set_name(&mut self, name: String) {
        self.name = name;
        self.name_resets += 1;
    }

    /// Resolves a typed path, which may be relative to the folder or start with `~`.
    fn resolve(&self, typed: &str) -> PathBuf {
        let typed = Path::new(typed.trim().trim_matches('"'));
        let from_home = typed
            .strip_prefix("~")
            .ok()
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        from_home
            .unwrap_or_else(|| self.folder.join(typed))
            .components()
            .fold(PathBuf::new(), |mut path, component| {
                if component == Component::ParentDir {
                    _ = path.pop()
                } else {
                    path.push(component)
                }
                path
            })
    }

    /// Acts on what has been chosen or typed. It returns the file, unless it enters a folder, asks
    /// before replacing or shows an error.
    fn submit(&mut self) -> Option<PathBuf> {
        if let Some(entry) = self
            .cursor
            .map(|row| &self.entries[row])
            .filter(|entry| entry.is_folder)
        {
            self.enter(&entry.path.clone());
            return None;
        }
        if self.name.trim().is_empty() {
            self.error = Some("Choose a file, or type its name.".to_owned());
            return None;
        }
        let typed = Path::new(self.name.trim());
        if self.dialog.takes_samples && sample_name(typed).is_some() {
            return Some(typed.to_owned());
        }
        let mut path = self.cursor.map_or_else(
            || self.resolve(&self.name),
            |row| self.entries[row].path.clone(),
        );
        if path.is_dir() {
            self.name.clear();
            self.enter(&path);
            return None;
        }
        if let Some(complaint) = self.complaint(&path) {
            self.error = Some(complaint);
            return None;
        }
        if let Some(NewFile { extension, .. }) = &self.dialog.new_file
            && !extension.is_empty()
            && !self.suits(&path)
        {
            path.as_mut_os_string().push(format!(".{extension}"));
        }
        if let Some(Err(reason)) = self
            .kiosk
            .as_ref()
            .map(|kiosk| kiosk.permit(&path, self.writes()))
        {
            self.error = Some(reason.to_owned());
            return None;
        }
        if self.writes() && path.exists() {
            self.replacing = Some(path);
            return None;
        }
        Some(path)
    }

    fn complaint(&self, path: &Path) -> Option<String> {
        if !self.may_reach(path) {
            return Some(OUTSIDE_KIOSK.to_owned());
        }
        if !self.writes() {
            return (!path.exists()).then(|| format!("There is no file {}.", path.display()));
        }
        if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
            return Some(format!("There is no folder {}.", folder.display()));
        }
        if let Some(complaint) =
            (self.dialog.new_file.as_ref()).and_then(|file| (file.complaint)(path))
        {
            return Some(complaint);
        }
        let format = self.formats.kind_of(path).filter(|_| !self.suits(path))?;
        Some(format!(
            "To write this kind of file, use File > {}.",
            if format.is_native() {
                "Save As"
            } else {
                "Export"
            }
        ))
    }

    fn choose(&self, path: PathBuf) -> Ending {
        Ending::With((self.use_file)(path))
    }
}
