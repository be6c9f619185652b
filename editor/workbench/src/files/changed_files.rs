//! Responding when another program changes or removes a tab's own file.

use std::path::{Path, PathBuf};

use maquette_ui::{Label, ModalWindow, Severity, Ui};

use crate::{
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    files::{
        opening::read_tab,
        paths::file_name,
        saving::{SaveTabAs, Then},
        watching::FileWatch,
    },
    modal::{Ending, Modal},
    tab::Tab,
    tab_file::{Origin, TabId},
    widgets::modal::ask,
    workbench::Workbench,
};

/// Replaces a tab's document with the current contents of its file.
pub fn reload_tab(bench: &mut Workbench, id: TabId) {
    let formats = bench.formats.clone();
    let Some((tab, path)) = bench
        .find(id)
        .and_then(|tab| Some((tab, tab.file.origin.path()?.to_owned())))
    else {
        return;
    };
    let (version, name) = (tab.history().version(), file_name(&path));
    let ids = tab.file.ids.clone().unwrap_or_else(|| bench.ids.fork());
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |progress| {
            let opened = read_tab(&formats, id, &path, ids, progress);
            Box::new(move |bench| match (opened, bench.find_mut(id)) {
                (_, None) => {}
                (Err(error), _) => bench.alert(
                    &format!("{name} has changed on disk, and cannot be read"),
                    error,
                ),
                (Ok(_), Some(tab)) if tab.history().version() != version => {
                    handle_changed_file(bench, id, path)
                }
                (Ok(fresh), Some(tab)) => {
                    match tab.reload(fresh) {
                        Ok(()) => bench.toast(Severity::Info, format!("Reloaded {name}")),
                        Err(fresh) => {
                            (tab.file.origin, tab.file.saved) = (Origin::Untitled, None);
                            open_beside(bench, *fresh);
                        }
                    }
                    bench.state_mut::<FileWatch>().list_again();
                }
            })
        });
}

/// Shows a file in a tab of its own, because it now holds another kind of document than its old tab.
fn open_beside(bench: &mut Workbench, mut fresh: Tab) {
    fresh.id = bench.new_tab_id();
    let message = format!(
        "“{}” now holds another kind of document. The old one is still open, and is not saved.",
        fresh.title()
    );
    bench.add_tab(fresh);
    bench.toast(Severity::Warning, message);
}

pub(super) fn handle_changed_file(bench: &mut Workbench, tab: TabId, path: PathBuf) {
    if !bench.find(tab).is_some_and(Tab::is_dirty) {
        return reload_tab(bench, tab);
    }
    bench.modals.retain(|dialog| {
        dialog
            .downcast::<Outdated>()
            .is_none_or(|asked| asked.tab != tab)
    });
    bench.show_modal(Outdated { tab, path });
}

/// Marks a tab as unsaved, since its file is gone and it now has the only copy.
pub(super) fn handle_deleted_file(bench: &mut Workbench, id: TabId, path: &Path) {
    let tab = bench
        .find_mut(id)
        .filter(|tab| tab.file.origin.path() == Some(path));
    if tab.and_then(|tab| tab.file.saved.take()).is_some() {
        let name = file_name(path);
        bench.toast(
            Severity::Warning,
            format!("“{name}” has been moved or deleted. Save it to keep it."),
        );
    }
}

/// The dialog that asks what to do when a tab has unsaved edits and its file has changed.
struct Outdated {
    tab: TabId,
    path: PathBuf,
}

impl Modal for Outdated {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (tab, path) = (self.tab, &self.path);
        let title = format!("“{}” has changed on disk", file_name(path));
        let answer = ask(
            ui,
            ModalWindow::new(&title),
            &["Reload It", "Save As…", "Keep Mine"],
            |ui| {
                Label::new("It also has unsaved changes here, which reloading replaces until you undo it. If you keep them, Save asks before it replaces the file.").muted().wrap().show(ui);
            },
        );
        Some(match answer? {
            "Reload It" => Ending::with(Reload(tab)),
            "Save As…" => Ending::with(SaveTabAs {
                tab,
                then: Then::Stay,
                path: None,
            }),
            _ => Ending::Dismissed,
        })
    }
}

/// Reads a tab's file again, replacing its edits.
#[derive(Clone, Debug, PartialEq)]
struct Reload(TabId);

impl Command for Reload {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        reload_tab(bench, self.0);
        Ok(())
    }
}
