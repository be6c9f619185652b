//! Saving, and the questions that come before closing.

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_scene::{Address, FileError, Value};
use maquette_ui::{Label, ModalWindow, Severity, Ui};
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command, Recording},
    commands::steps::edit_nodes,
    edits::fields::SetField,
    error::{CommandResult, NO_DOCUMENT, Reason},
    files::{
        asking_consent::consent_check,
        dialog::{FileDialog, NewFile},
        losses::Losses,
        opening::{UNTITLED, tab_with},
        paths::file_name,
        state::remember_file,
        watching::note_written,
        work::list_losses,
    },
    formats::{Formats, can_be_saved, is_native},
    kiosk::operator::as_operator,
    menus::{Action, NamedCommand, ScriptInfo},
    modal::{Ending, Message, Modal},
    tab::Tab,
    tab_file::{Origin, TabId},
    widgets::modal::ask,
    workbench::{Request, Workbench},
};

/// Writes the active tab to its file, or asks for a name if it has none that Save may write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save;

impl NamedCommand for Save {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.save", "Save", Self)
                .icon(Icon::Save)
                .keys("Ctrl+S"),
        ]
    }
}

impl Command for Save {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?.id;
        bench.try_run(SaveTab {
            tab,
            asks_for_name: false,
            then: Then::Stay,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SaveAs(pub Option<PathBuf>);

impl NamedCommand for SaveAs {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "file.save_to",
        example: r#""tiger.prop""#,
        summary: "Saves the document under this name, replacing any file that has it.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("file.save_as", "Save As…", Self(None)).keys("Ctrl+Shift+S")]
    }
}

impl Command for SaveAs {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, then) = (bench.require_tab()?.id, Then::Stay);
        match self.0.clone() {
            None => bench.try_run(SaveTab {
                tab,
                asks_for_name: true,
                then,
            }),
            path => bench.try_run(SaveTabAs { tab, then, path }),
        }
    }
}

/// Saves a tab, after any question that a feature has about it.
#[derive(Clone, Debug, PartialEq)]
struct SaveTab {
    tab: TabId,
    asks_for_name: bool,
    then: Then,
}

impl Command for SaveTab {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let (then, again) = (self.then, self.clone().into());
        let Some(tab) = bench.find(self.tab) else {
            return Ok(());
        };
        let may_write = |path| (bench.kiosk.iter()).all(|kiosk| kiosk.permit(path, true).is_ok());
        match &tab.file.origin {
            _ if let Some(question) = bench
                .app_hooks()
                .find_map(|hook| hook.question_before_saving(tab, &again)) =>
            {
                bench.modals.push(question)
            }
            Origin::Native(path) if !self.asks_for_name && may_write(path) => {
                save_tab(bench, self.tab, path.clone(), Replace::OnlyOurOwn, then)
            }
            _ => bench.try_run(SaveTabAs {
                tab: self.tab,
                then,
                path: None,
            })?,
        }
        Ok(())
    }
}

/// Saves a tab under a name, which it asks for if it has none.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveTabAs {
    pub tab: TabId,
    pub then: Then,
    pub path: Option<PathBuf>,
}

impl Command for SaveTabAs {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self { tab: id, then, .. } = *self;
        let Some(tab) = bench.find(id) else {
            return Ok(());
        };
        let again = move |path| Self {
            tab: id,
            then,
            path,
        };
        let own_path =
            (tab.file.origin.path()).and_then(|file| bench.formats.save_path(tab.document(), file));
        if let Some(path) =
            save_dialog(&bench.formats, tab, own_path).path(bench, &self.path, again)?
        {
            name_after(bench, id, &path);
            bench
                .app_hooks()
                .for_each(|hook| hook.saving_as(bench, id, &path));
            save_tab(bench, id, path, Replace::Anything, then);
        }
        Ok(())
    }
}

/// Closes a tab, or with `None` the active one. It first asks about any unsaved changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloseTab(pub Option<TabId>);

impl NamedCommand for CloseTab {
    fn actions() -> Vec<Action> {
        vec![Action::new("file.close", "Close", Self(None)).keys("Ctrl+W")]
    }
}

impl Command for CloseTab {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.0.or(bench.active).map(drop).ok_or(NO_DOCUMENT)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        resume(
            bench,
            self.0.or(bench.active).ok_or(NO_DOCUMENT)?,
            Then::Close,
        );
        Ok(())
    }
}

/// Ends the program, after asking about unsaved changes. A kiosk first asks for its operator's key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quit;

impl NamedCommand for Quit {
    fn actions() -> Vec<Action> {
        vec![Action::new("file.quit", "Quit", Self).keys("Ctrl+Q")]
    }
}

impl Command for Quit {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        as_operator(bench, Discard(None, Then::Quit));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Closes a tab without saving it, if it names one, and then goes on with quitting if that was
/// asked for.
#[derive(Clone, Debug, PartialEq)]
struct Discard(Option<TabId>, Then);

impl Command for Discard {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        self.0.into_iter().for_each(|id| remove_tab(bench, id));
        if self.1 == Then::Quit {
            quit(bench);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        if self.0.is_some() {
            Recording::Step
        } else {
            Recording::Skipped
        }
    }
}

/// What is done once a tab has been saved or discarded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Then {
    Stay,
    Close,
    Quit,
}

/// Whether the user has agreed to lose what is in a file.
#[derive(Clone, Copy, PartialEq)]
enum Replace {
    Anything,
    OnlyOurOwn,
}

/// Offers our own formats, and that of `own_path`, where Save may write the document back.
pub(super) fn save_dialog(formats: &Formats, tab: &Tab, own_path: Option<PathBuf>) -> FileDialog {
    let (document, file) = (tab.document(), tab.file.origin.path());

    let own_kind = own_path.as_ref().and_then(|path| formats.kind_of(path));
    let mut new_file = NewFile::after(
        Some(tab),
        own_kind.map_or(document.workspace().extension(), |kind| kind.extensions[0]),
    );
    new_file.name = own_path.map_or(new_file.name, |path| file_name(&path));
    let extensions = formats.extensions(|kind| kind.is_native() || Some(*kind) == own_kind);
    FileDialog {
        folder: file.and_then(Path::parent).map(Path::to_owned),
        ..FileDialog::writing("Save As", "Save", &extensions, new_file)
    }
}

/// Names an untitled document after the file that it is first saved to.
fn name_after(bench: &mut Workbench, id: TabId, path: &Path) {
    let is_nameless = |tab: &Tab| {
        tab.id == id && tab.file.origin == Origin::Untitled && tab.title().starts_with(UNTITLED)
    };
    if let Some(stem) = path
        .file_stem()
        .filter(|_| bench.tab().is_some_and(is_nameless))
    {
        let name = Value::Text(stem.to_string_lossy().into());
        bench.run(edit_nodes(Address::root(), SetField::new("name", name)));
    }
}

fn save_tab(bench: &mut Workbench, id: TabId, path: PathBuf, replace: Replace, then: Then) {
    let Some(tab) = bench.find(id) else { return };
    let (document, version, name) = (
        tab.document().clone(),
        tab.history().version(),
        file_name(&path),
    );
    let stamp = tab.file.stamp.clone();
    let formats = bench.formats.clone();
    let format =
        (formats.format_of(&path)).filter(|format| format.save_path(&document, &path).is_some());
    let writer = format.and_then(|format| format.writer(tab.states()));
    let (accepted, source) = (tab.file.accepted_losses.clone(), tab.file.origin.path());
    let saves_back = can_be_saved(&path)
        && source.is_some_and(|source| formats.kind_of(source) == formats.kind_of(&path));
    let refusal = if format.is_none() && !is_native(&path) && !saves_back {
        Some("Save writes .prop, .character and .level files; use Export for other formats")
    } else {
        tab_with(bench, &path)
            .filter(|&other| other != id)
            .map(|_| "it is open in another tab; close that first")
    };
    let check = consent_check(
        bench,
        SaveTabAs {
            tab: id,
            then,
            path: Some(path.clone()),
        },
    );
    bench
        .jobs
        .write(format!("Saving {name}"), bench.now, move || {
            if replace == Replace::OnlyOurOwn && stamp.is_outdated(&path) {
                return Box::new(move |bench| {
                    bench.show_modal(ChangedOnDisk {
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
                None if saves_back => match formats.draft(&document, &path) {
                    Ok(draft) if draft.notes.iter().any(|note| !accepted.contains(note)) => {
                        let losses = Losses {
                            tab: id,
                            path,
                            then,
                            lines: draft.notes,
                        };
                        return Box::new(|bench| bench.show_modal(losses));
                    }
                    draft => draft.and_then(|draft| draft.write()).map(|_| Vec::new()),
                },
                None if is_native(&path) => {
                    maquette_scene::save(&document, &path).map(|()| Vec::new())
                }
                None => formats.save(&document, &path),
            };
            let saved = saved.inspect(|_| stamp.take_from(&path));
            Box::new(move |bench| match saved {
                Err(error) => bench.show_modal(Message {
                    title: format!("{name} was not saved"),
                    is_error: true,
                    lines: vec![error.to_string()],
                    remedy: Some((
                        "Save As…",
                        SaveTabAs {
                            tab: id,
                            then,
                            path: None,
                        }
                        .into(),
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
                    bench
                        .app_hooks()
                        .for_each(|hook| hook.saved(bench, id, &document));
                    resume(bench, id, then);
                }
            })
        });
}

/// Continues closing or quitting, which may have to ask again.
fn resume(bench: &mut Workbench, id: TabId, then: Then) {
    match then {
        Then::Stay => {}
        Then::Close if bench.find(id).is_some_and(Tab::is_dirty) => ask_to_save(bench, id, then),
        Then::Close => remove_tab(bench, id),
        Then::Quit => quit(bench),
    }
}

fn quit(bench: &mut Workbench) {
    // Wait for any save that is under way, since it may leave its document with no unsaved changes.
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
        .retain(|dialog| dialog.downcast::<Unsaved>().is_none());
    bench.show_modal(Unsaved { tab, then });
}

pub(crate) fn remove_tab(bench: &mut Workbench, id: TabId) {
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

/// Asks what to do with the unsaved changes of a tab that is about to close.
struct Unsaved {
    tab: TabId,
    then: Then,
}

impl Modal for Unsaved {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (Some(tab), then) = (bench.find(self.tab), self.then) else {
            return Some(Ending::Dismissed);
        };
        let title = format!("Save changes to “{}”?", tab.title());
        let answer = ask(
            ui,
            ModalWindow::new(&title),
            &["Discard", "Cancel", "Save"],
            |ui| {
                Label::new("If you discard them, they cannot be recovered.")
                    .muted()
                    .wrap()
                    .show(ui);
            },
        );
        Some(match answer? {
            "Save" => Ending::with(SaveTab {
                tab: tab.id,
                asks_for_name: false,
                then,
            }),
            "Discard" => Ending::with(Discard(Some(tab.id), then)),
            _ => Ending::Dismissed,
        })
    }
}

/// Asks before Save replaces what another program has written.
struct ChangedOnDisk {
    tab: TabId,
    path: PathBuf,
    then: Then,
}

impl Modal for ChangedOnDisk {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (tab, then, path) = (self.tab, self.then, &self.path);
        let title = format!("“{}” has changed on disk", file_name(path));
        let answer = ask(
            ui,
            ModalWindow::new(&title),
            &["Replace It", "Cancel", "Save As…"],
            |ui| {
                Label::new(
                "Something else has written it since it was opened. Replacing it loses that work.",
            )
            .muted()
            .wrap()
            .show(ui);
            },
        );
        Some(match answer? {
            "Replace It" => Ending::with(SaveTabAs {
                tab,
                then,
                path: Some(path.clone()),
            }),
            "Save As…" => Ending::with(SaveTabAs {
                tab,
                then,
                path: None,
            }),
            _ => Ending::Dismissed,
        })
    }
}
