//! Opening, saving and closing documents. The disk is touched only on workers.

pub mod autosave;
pub mod browser;
pub mod choosing;
pub mod commands;
pub mod exporting;
pub mod path_list;
pub mod prefabs;
pub mod purpose;
pub mod recovery;
pub mod saving;
pub mod screenshot;
pub mod watching;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{
    Address, Document, FileError, Ids, Kind, Progress, Role, SAMPLE_PREFIX, Workspace, sample_name,
};
use maquette_ui::Severity;

use self::{autosave::Autosave, recovery::Recovery, watching::Watch};
pub use self::{
    commands::{FileCommand, Then},
    path_list::PathList,
    purpose::Purpose,
    recovery::RecoveryFile,
    saving::{Age, Saving, Stamp},
    screenshot::ScreenshotRenderer,
};
use crate::{
    Workbench,
    assets::Assets,
    commands::Reason,
    consent::Consent,
    files::{
        autosave::recover,
        choosing::{browse, use_file},
        exporting::export_without_asking,
        saving::{begin_saving, quit, remove_tab, resume},
        watching::reload_tab,
    },
    formats::{Formats, is_native},
    jobs::{Outcome, Wake},
    samples::open_sample,
    tab::{Origin, Tab, TabId},
    units::counted,
};

const MOST_RECENT: usize = 10;
const MOST_PICKED_FOLDERS: usize = 500;
const UNTITLED: &str = "Untitled";
pub const OUTSIDE_KIOSK: Reason = "That is outside this kiosk's folder";
pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp"];

pub struct Files {
    pub formats: Formats,
    pub recent: PathList,
    /// The folders from which the user has opened or picked a file.
    picked: PathList,
    /// What the user has agreed to export, apart from the files in those folders.
    pub consent: Consent,
    /// Where the file dialog last was for reading, and for writing. A new document does not belong
    /// beside whatever was last looked at.
    folders: [PathBuf; 2],
    /// `None` if the editor has no data folder, as in a script.
    recovery: Option<Arc<Recovery>>,
    autosave: Autosave,
    watch: Watch,
    screenshot_renderer: Option<ScreenshotRenderer>,
    pub(crate) tabs_opened: u32,
}

impl Files {
    pub fn new(
        formats: Formats,
        data_folder: Option<&Path>,
        folder: PathBuf,
        wake: Wake,
        screenshot_renderer: Option<ScreenshotRenderer>,
    ) -> Self {
        Self {
            recent: PathList::load(data_folder, "recent.txt", MOST_RECENT),
            picked: picked_folders(data_folder),
            consent: Consent::default(),
            folders: [folder.clone(), folder],
            recovery: data_folder
                .map(|data| Arc::new(Recovery::new(data.join("recovery"), formats.clone()))),
            autosave: Autosave::default(),
            watch: Watch::new(data_folder.map(|_| wake)),
            screenshot_renderer,
            tabs_opened: 0,
            formats,
        }
    }

    pub fn return_to(&mut self, folder: &Path) {
        self.folders.fill(folder.to_owned());
    }

    /// Where a file was last chosen.
    pub fn last_folder(&self) -> &Path {
        &self.folders[0]
    }
}

pub fn run_file_command(bench: &mut Workbench, command: FileCommand) {
    bench.interrupt();
    bench.finish_input();
    match command {
        FileCommand::New(workspace) => {
            let name = untitled_name(bench, workspace);
            bench.open_untitled(Document::new(workspace, &name));
        }
        FileCommand::NewFrom(template) => {
            let path = PathBuf::from(format!("{SAMPLE_PREFIX}level/{template}"));
            let mut document =
                open_sample(&path, &mut bench.ids.fork()).expect("the templates are valid");
            let name = untitled_name(bench, Workspace::Level);
            _ = document.alter(|tx| tx.edit(&Address::root(), |root| root.name = name));
            bench.open_untitled(document);
        }
        FileCommand::Browse(purpose) => browse(bench, purpose),
        FileCommand::Chosen(purpose, path) => use_file(bench, purpose, path),
        FileCommand::Save(id, then) => id.or(bench.active).into_iter().for_each(|tab| {
            begin_saving(
                bench,
                Saving {
                    tab,
                    asks_for_name: false,
                    then,
                },
            )
        }),
        FileCommand::SaveAs => bench.active.into_iter().for_each(|tab| {
            begin_saving(
                bench,
                Saving {
                    tab,
                    asks_for_name: true,
                    then: Then::Stay,
                },
            )
        }),
        FileCommand::GoOnSaving(saving) => begin_saving(bench, saving),
        FileCommand::ReplaceOriginal(path) => export_without_asking(bench, path),
        FileCommand::Consent(files, retry) => {
            bench.files.consent.files.extend(files);
            bench.run(*retry);
        }
        FileCommand::Close(id) => id
            .or(bench.active)
            .into_iter()
            .for_each(|id| resume(bench, id, Then::Close)),
        FileCommand::Discard(id, then) => {
            remove_tab(bench, id);
            resume(bench, id, then);
        }
        FileCommand::OpenLinked => bench
            .tab()
            .and_then(linked_file)
            .into_iter()
            .for_each(|path| open_tab(bench, path)),
        FileCommand::Reload(id) => reload_tab(bench, id),
        FileCommand::Quit => quit(bench),
        FileCommand::ShowTab(id) => bench.activate(id),
        FileCommand::CycleTabs(step) => {
            let index = bench
                .tabs
                .iter()
                .position(|tab| Some(tab.id) == bench.active);
            let next = index.map_or(0, |index| {
                (index as isize + step).rem_euclid(bench.tabs.len() as isize)
            });
            bench.activate(bench.tabs.get(next as usize).map(|tab| tab.id));
        }
        FileCommand::Recover(recovery_file) => recover(bench, recovery_file),
        FileCommand::DiscardRecoveryFile(recovery_file) => {
            on_disk(bench, move || recovery_file.discard())
        }
        FileCommand::CancelJob => bench.jobs.cancel_foremost(),
    }
}

/// Runs a small write that the user need not hear of unless it fails.
pub fn on_disk(
    bench: &mut Workbench,
    write: impl FnOnce() -> Result<(), FileError> + Send + 'static,
) {
    bench.jobs.write(String::new(), bench.now, || {
        let failure = write().err();
        Box::new(|bench| {
            failure
                .into_iter()
                .for_each(|error| bench.toast(Severity::Error, error))
        })
    });
}

/// A name for a new document that no tab has.
pub fn untitled_name(bench: &Workbench, workspace: Workspace) -> String {
    let stem = format!("{UNTITLED} {}", workspace.name());
    let names = [stem.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem} {number}")));
    names
        .into_iter()
        .find(|name| bench.tabs.iter().all(|tab| tab.title() != *name))
        .unwrap_or_default()
}

fn open_tab(bench: &mut Workbench, path: PathBuf) {
    if let Some(id) = tab_with(bench, &path) {
        return bench.activate(Some(id));
    }
    let formats = bench.files.formats.clone();
    let (id, mut ids) = (bench.new_tab_id(), bench.ids.fork());
    bench.jobs.read(
        format!("Opening {}", file_name(&path)),
        bench.now,
        move |progress| {
            let opened = read_tab(&formats, id, &path, &mut ids, progress);
            or_alert(
                opened,
                format!("Cannot open {}", file_name(&path)),
                show_opened,
            )
        },
    );
}

fn show_opened(bench: &mut Workbench, tab: Tab) {
    if let Some(path) = tab.file.origin.path() {
        if let Some(id) = tab_with(bench, path) {
            return bench.activate(Some(id));
        }
        remember_file(bench, path);
    }
    if !tab.file.notes.is_empty() {
        let notes = counted(tab.file.notes.len(), "note");
        bench.toast(
            Severity::Warning,
            format!(
                "Not all of “{}” could be kept. Problems has {notes}.",
                tab.title()
            ),
        );
    }
    bench.add_tab(tab);
}

pub fn tab_with(bench: &Workbench, path: &Path) -> Option<TabId> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    bench
        .tabs
        .iter()
        .find(|tab| {
            tab.file
                .origin
                .path()
                .is_some_and(|open| real(open) == real(path))
        })
        .map(|tab| tab.id)
}

fn remember_file(bench: &mut Workbench, path: &Path) {
    bench.state_mut::<Assets>().outdate();
    // One visitor's work is not the next one's business.
    if bench.kiosk.is_none() {
        let write = bench.files.recent.add(path);
        on_disk(bench, write);
    }
}

/// The lasting list of the folders from which the user has opened or picked a file.
pub fn picked_folders(data_folder: Option<&Path>) -> PathList {
    PathList::load(data_folder, "folders.txt", MOST_PICKED_FOLDERS)
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into()
}

/// A dropped picture is something to trace over. Any other file is opened.
pub fn purpose_of_drop(path: &Path) -> Purpose {
    if is_picture(path) {
        Purpose::Reference
    } else {
        Purpose::Open
    }
}

pub fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|found| {
        PICTURES
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

pub fn selected_socket(tab: &Tab) -> Option<Address> {
    let placed = &tab.graph()[tab.only_selected()?];
    matches!(placed.node.kind, Kind::Anchor(anchor) if anchor.role == Role::Socket)
        .then(|| placed.address.clone())
}

fn linked_file(tab: &Tab) -> Option<PathBuf> {
    let prefab = tab
        .document()
        .instance_around(tab.selection().active()?)?
        .prefab();
    tab.document()
        .prefabs()
        .find(|&(id, _)| id == prefab)
        .map(|(_, file)| file.path.clone())
}

fn read_tab(
    formats: &Formats,
    id: TabId,
    path: &Path,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Tab, FileError> {
    let stamp = Stamp::default();
    stamp.take_from(path);
    let loaded = formats.open(path, ids, progress)?;
    let origin = origin_of(formats, path, &loaded.document);
    let mut tab = Tab::new(formats, id, loaded.document, origin);
    (tab.file.notes, tab.file.stamp) = (loaded.notes, stamp);
    formats
        .added()
        .for_each(|format| format.tab_read(&mut tab, path));
    Ok(tab)
}

fn origin_of(formats: &Formats, path: &Path, document: &Document) -> Origin {
    let is_saved_back =
        || !formats.is_part(path) && formats.save_path(document, path).as_deref() == Some(path);
    match sample_name(path) {
        Some(_) => Origin::Untitled,
        None if is_native(path) || is_saved_back() => Origin::Native(path.to_owned()),
        None => Origin::Imported(path.to_owned()),
    }
}

pub fn or_alert<T: Send + 'static>(
    result: Result<T, impl ToString + Send + 'static>,
    title: String,
    on_success: impl FnOnce(&mut Workbench, T) + Send + 'static,
) -> Outcome {
    Box::new(move |bench| match result {
        Ok(value) => on_success(bench, value),
        Err(error) => bench.alert(&title, error),
    })
}
