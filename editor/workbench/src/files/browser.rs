//! The file dialog. It is our own, so that it works with no desktop portal.

pub mod widgets;

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use maquette_scene::{FileError, Workspace, sample_name};

use crate::{
    Workbench,
    files::{FileCommand, OUTSIDE_KIOSK, PICTURES, Purpose, file_name},
    formats::{FileKind, Formats, has_extension, is_misnamed},
    kiosk::Kiosk,
    modals::Ending,
    tab::Tab,
};

pub struct Browser {
    purpose: Purpose,
    kiosk: Option<Kiosk>,
    folder: PathBuf,
    entries: Vec<Entry>,
    cursor: Option<usize>,
    name: String,
    /// Counts the times that `name` was set from outside its field, which then has to start again.
    name_resets: u32,
    /// What a name is given when it has no extension that suits.
    extension: &'static str,
    /// The kind of another program's file that the document is, if it can be saved as that again.
    own_kind: Option<FileKind>,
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
    pub fn new(bench: &Workbench, purpose: Purpose, folder: PathBuf, tab: Option<&Tab>) -> Self {
        let formats = bench.files.formats.clone();
        let workspace = tab.map_or(Workspace::Prop, |tab| tab.document().workspace());
        let save_path =
            tab.and_then(|tab| formats.save_path(tab.document(), tab.file.origin.path()?));
        let own_kind = save_path.as_ref().and_then(|path| formats.kind_of(path));
        let extension = match (purpose, workspace) {
            (Purpose::Export, Workspace::Prop) => "svg",
            (Purpose::Export, _) if tab.is_some_and(|tab| is_misnamed(tab.document())) => "tmj",
            (Purpose::Export, Workspace::Puzzle) => {
                let came_as = |extension: &&str| {
                    tab.and_then(|tab| tab.file.origin.path())
                        .is_some_and(|path| has_extension(path, extension))
                };
                ["tmx", "tmj", "xsb", "sok"]
                    .into_iter()
                    .find(came_as)
                    .unwrap_or("json")
            }
            (Purpose::Export, _) => "glb",
            (Purpose::Screenshot, _) => "png",
            (Purpose::Feature(purpose), _) => purpose
                .extensions(&formats)
                .first()
                .copied()
                .unwrap_or_default(),
            (Purpose::Save(..), _) if let Some(kind) = own_kind => kind.extensions[0],
            (Purpose::Prefab, _) if tab.is_some_and(holds_joints) => {
                Workspace::Character.extension()
            }
            (Purpose::Prefab, _) => Workspace::Prop.extension(),
            _ => workspace.extension(),
        };
        let (entries, name) = Default::default();
        let mut browser = Self {
            purpose,
            kiosk: bench.kiosk.clone(),
            folder: folder.clone(),
            entries,
            cursor: None,
            name,
            name_resets: 0,
            extension,
            own_kind,
            formats,
            error: None,
            replacing: None,
        };
        if let Some(tab) = tab.filter(|_| purpose.writes()) {
            let stem = tab
                .file
                .origin
                .path()
                .and_then(Path::file_stem)
                .map(|stem| stem.to_string_lossy().into_owned());
            let selected = tab
                .selection()
                .active()
                .and_then(|active| tab.document().resolve(active))
                .filter(|_| purpose == Purpose::Prefab);
            let stem = selected
                .map(|node| node.name.replace(['/', '\\'], " "))
                .or(stem);
            let stem = stem.unwrap_or_else(|| tab.title().replace(['/', '\\'], " "));
            browser.name = match purpose {
                Purpose::Feature(purpose)
                    if let Some(name) = purpose.suggested_name(bench, &stem) =>
                {
                    name
                }
                Purpose::Save(..) if let Some(path) = save_path => file_name(&path),
                _ => format!("{stem}.{extension}"),
            };
        }
        let still_there = folder.ancestors().find(|folder| folder.is_dir());
        browser.enter(still_there.unwrap_or(&folder));
        browser
    }

    /// The extensions that are listed. If there are none, every file is.
    fn extensions(&self) -> Vec<&'static str> {
        let suits = |kind: &FileKind| match self.purpose {
            Purpose::Prefab => kind.is_native(),
            Purpose::Save(..) => kind.is_native() || Some(*kind) == self.own_kind,
            Purpose::Export => !kind.is_native(),
            _ => kind.can_open,
        };
        match self.purpose {
            Purpose::Reference => PICTURES.to_vec(),
            Purpose::Screenshot => vec!["png"],
            Purpose::Theme => vec!["ron"],
            Purpose::Feature(purpose) => purpose.extensions(&self.formats),
            _ => (self.formats.kinds().filter(suits))
                .flat_map(|kind| kind.extensions)
                .copied()
                .collect(),
        }
    }

    fn suits(&self, path: &Path) -> bool {
        let extensions = self.extensions();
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
            !entry.name.starts_with('.') && (entry.is_folder || self.suits(&entry.path))
        }));
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        (self.folder, self.entries, self.cursor, self.error) =
            (folder.to_owned(), entries, None, None);
        if !self.purpose.writes() {
            self.name.clear();
        }
        self.name_resets += 1;
    }

    /// Pointing at a folder leaves the name alone, so that it is still there to save under.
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

    /// A typed path, which may be relative to the folder or start with `~`.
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

    /// Goes into a folder, asks before replacing, or complains. Otherwise returns the file.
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
        if self.purpose == Purpose::Open && sample_name(typed).is_some() {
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
        if self.purpose.writes() && !self.suits(&path) {
            path.as_mut_os_string().push(format!(".{}", self.extension));
        }
        if let Some(Err(reason)) = self
            .kiosk
            .as_ref()
            .map(|kiosk| kiosk.permit(self.purpose, &path))
        {
            self.error = Some(reason.to_owned());
            return None;
        }
        if self.purpose.writes() && path.exists() {
            self.replacing = Some(path);
            return None;
        }
        Some(path)
    }

    fn complaint(&self, path: &Path) -> Option<String> {
        if !self.may_reach(path) {
            return Some(OUTSIDE_KIOSK.to_owned());
        }
        if !self.purpose.writes() {
            return (!path.exists()).then(|| format!("There is no file {}.", path.display()));
        }
        if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
            return Some(format!("There is no folder {}.", folder.display()));
        }
        if let Purpose::Feature(purpose) = self.purpose
            && let Some(complaint) = purpose.complaint(path)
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
        Ending::With(FileCommand::Chosen(self.purpose, path).into())
    }
}

fn holds_joints(tab: &Tab) -> bool {
    let graph = tab.graph();
    let mut nodes = tab
        .selection()
        .iter()
        .filter_map(|address| graph.find(address))
        .flat_map(|slot| graph.subtree(slot));
    nodes.any(|slot| graph[slot].node.joint().is_some())
}
