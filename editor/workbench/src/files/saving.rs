//! Saving, and the questions that come before closing.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use maquette_scene::{Address, FileError, Value};
use maquette_ui::Severity;

use super::{FileCommand, Purpose, Then, UNTITLED, file_name};
use crate::{
    Request, Workbench,
    commands::Command,
    edits::Edit,
    files::{
        choosing::browse, exporting::consent_check, prefabs::note_written, remember_file, tab_with,
    },
    formats::is_native,
    kiosk::may_use,
    modals::Modal,
    tab::{Origin, Tab, TabId},
};

/// A save that the user has asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saving {
    pub tab: TabId,
    pub asks_for_name: bool,
    pub then: Then,
}

/// A file as this editor last read or wrote it. Writes run in turn on workers, and each must see
/// what the one before it left, so it is shared with them.
#[derive(Clone, Default)]
pub struct Stamp(Arc<Mutex<Option<Age>>>);

/// When a file was last written, and its length.
pub type Age = (SystemTime, u64);

impl Stamp {
    pub(super) fn of(age: Option<Age>) -> Self {
        Self(Arc::new(Mutex::new(age)))
    }

    pub fn take_from(&self, path: &Path) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Self::age_of(path);
    }

    /// Whether something else has written the file since. One that has gone is nobody's loss.
    pub(super) fn is_outdated(&self, path: &Path) -> bool {
        let known = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .zip(Self::age_of(path))
            .is_some_and(|(then, now)| then != now)
    }

    /// Whether there was a file, and is none now.
    pub(super) fn is_gone(&self, path: &Path) -> bool {
        let known = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.is_some() && !path.exists()
    }

    pub fn age_of(path: &Path) -> Option<Age> {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}

/// Whether the user has agreed to lose what is in a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Replace {
    Anything,
    OnlyOurOwn,
}

pub(super) fn begin_saving(bench: &mut Workbench, saving: Saving) {
    let Some(tab) = bench.find(saving.tab) else {
        return;
    };
    let mut hooks = bench.registry.app_hooks.iter();
    let question = hooks.find_map(|hook| hook.question_before_saving(tab, saving));
    match &tab.file.origin {
        _ if let Some(question) = question => bench.modals.push(question),
        Origin::Native(path)
            if !saving.asks_for_name
                && may_use(bench, Purpose::Save(saving.tab, saving.then), path).is_ok() =>
        {
            save_tab(
                bench,
                saving.tab,
                path.clone(),
                Replace::OnlyOurOwn,
                saving.then,
            )
        }
        _ => browse(bench, Purpose::Save(saving.tab, saving.then)),
    }
}

/// A document that still has its stand-in name takes that of its first file.
pub(super) fn name_after(bench: &mut Workbench, id: TabId, path: &Path) {
    let is_nameless = |tab: &Tab| {
        tab.id == id && tab.file.origin == Origin::Untitled && tab.title().starts_with(UNTITLED)
    };
    if let Some(stem) = path
        .file_stem()
        .filter(|_| bench.tab().is_some_and(is_nameless))
    {
        let name = Value::Text(stem.to_string_lossy().into());
        bench.run(Command::EditNodes(
            Address::root().into(),
            Edit::set("name", name),
        ));
    }
}

pub(super) fn save_tab(
    bench: &mut Workbench,
    id: TabId,
    path: PathBuf,
    replace: Replace,
    then: Then,
) {
    let Some(tab) = bench.find(id) else { return };
    let (document, version, name) = (
        tab.document().clone(),
        tab.history().version(),
        file_name(&path),
    );
    let stamp = tab.file.stamp.clone();
    let formats = bench.files.formats.clone();
    let format =
        (formats.format_of(&path)).filter(|format| format.save_path(&document, &path).is_some());
    let writer = format.and_then(|format| format.writer(tab));
    let refusal = if format.is_none() && !is_native(&path) {
        Some("Save writes .prop, .character and .level files; use Export for other formats")
    } else {
        tab_with(bench, &path)
            .filter(|&other| other != id)
            .map(|_| "it is open in another tab; close that first")
    };
    let check = consent_check(bench, Purpose::Save(id, then), path.clone());
    bench
        .jobs
        .write(format!("Saving {name}"), bench.now, move || {
            if replace == Replace::OnlyOurOwn && stamp.is_outdated(&path) {
                return Box::new(move |bench| {
                    bench.modals.push(Modal::ChangedOnDisk {
                        tab: id,
                        path,
                        then,
                    })
                });
            }
            if let Some(question) = check.question(&document, formats.embedded_in(&path)) {
                return question;
            }
            let saved = match refusal {
                Some(cause) => Err(FileError::new(&path, cause)),
                None if let Some(write) = writer => write(&document, &path),
                None if is_native(&path) => {
                    maquette_scene::save(&document, &path).map(|()| Vec::new())
                }
                None => formats.save(&document, &path),
            };
            let saved = saved.inspect(|_| stamp.take_from(&path));
            Box::new(move |bench| match saved {
                Err(error) => bench.modals.push(Modal::Message {
                    title: format!("{name} was not saved"),
                    is_error: true,
                    lines: vec![error.to_string()],
                    remedy: Some((
                        "Save As…",
                        FileCommand::Browse(Purpose::Save(id, then)).into(),
                    )),
                }),
                Ok(losses) => {
                    remember_file(bench, &path);
                    note_written(bench, &path);
                    let Some(tab) = bench.find_mut(id) else {
                        return;
                    };
                    tab.mark_saved(path, version);
                    bench.toast(Severity::Info, format!("Saved {name}"));
                    list_losses(bench, format!("Saved {name}, with warnings"), losses);
                    resume(bench, id, then);
                }
            })
        });
}

pub(super) fn list_losses(bench: &mut Workbench, title: String, lines: Vec<String>) {
    if !lines.is_empty() {
        bench.modals.push(Modal::Message {
            title,
            is_error: false,
            lines,
            remedy: None,
        });
    }
}

/// Goes on with closing or quitting, which may have to ask again.
pub(super) fn resume(bench: &mut Workbench, id: TabId, then: Then) {
    match then {
        Then::Stay => {}
        Then::Close if bench.find(id).is_some_and(Tab::is_dirty) => ask_to_save(bench, id, then),
        Then::Close => remove_tab(bench, id),
        Then::Quit => quit(bench),
    }
}

pub(super) fn quit(bench: &mut Workbench) {
    // A save that is under way may be all that stands between a document and being clean.
    while bench.jobs.is_writing()
        && let Some(outcome) = bench.jobs.wait()
    {
        let modals = bench.modals.len();
        outcome(bench);
        if bench.modals.len() > modals {
            return;
        }
    }
    match bench.tabs.iter().find(|tab| tab.is_dirty()) {
        Some(tab) => ask_to_save(bench, tab.id, Then::Quit),
        None => bench.requests.push(Request::Quit),
    }
}

fn ask_to_save(bench: &mut Workbench, tab: TabId, then: Then) {
    bench.activate(Some(tab));
    bench
        .modals
        .retain(|dialog| !matches!(dialog, Modal::Unsaved { .. }));
    bench.modals.push(Modal::Unsaved { tab, then });
}

pub(super) fn remove_tab(bench: &mut Workbench, id: TabId) {
    let Some(index) = bench.tabs.iter().position(|tab| tab.id == id) else {
        return;
    };
    bench.tabs.remove(index);
    if bench.active == Some(id) {
        bench.activate(
            bench
                .tabs
                .get(index)
                .or(bench.tabs.last())
                .map(|tab| tab.id),
        );
    }
}
