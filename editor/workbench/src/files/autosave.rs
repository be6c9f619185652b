//! When recovery files are written, removed and offered.

use std::time::Duration;

use maquette_scene::Version;
use maquette_ui::{Label, ModalWindow, Severity, Ui};
use rustc_hash::FxHashMap;

use crate::{
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    files::{
        opening::tab_with, paths::file_name, recovery::RecoveryFile, saving::remove_tab,
        state::Files, work::on_disk,
    },
    modal::{Ending, Modal},
    tab::Tab,
    tab_file::TabId,
    widgets::modal::ask,
    workbench::Workbench,
};

const AFTER_LAST_EDIT: Duration = Duration::from_secs(2);
const AFTER_FIRST_EDIT: Duration = Duration::from_secs(30);

/// The state of the recovery file of each tab that has unsaved changes.
#[derive(Default)]
pub struct Autosave(FxHashMap<TabId, Unsaved>);

struct Unsaved {
    seen: Version,
    /// The times of the first and last edits that the recovery file lacks.
    pending: Option<(Duration, Duration)>,
}

/// Writes the recovery files that are due, and removes those that are no longer needed.
/// Returns when to call again.
pub fn autosave(bench: &mut Workbench) -> Option<Duration> {
    let recovery = bench.state::<Files>().recovery.clone()?;
    let dirty = Vec::from_iter(
        bench
            .tabs
            .iter()
            .filter(|tab| tab.is_dirty())
            .map(|tab| (tab.id, tab.history().version())),
    );
    let settled = bench
        .state_mut::<Autosave>()
        .0
        .extract_if(|id, _| dirty.iter().all(|(dirty, _)| dirty != id));
    for id in Vec::from_iter(settled.map(|(id, _)| id)) {
        let recovery = recovery.clone();
        on_disk(bench, move || recovery.remove(id));
    }

    let (now, is_busy) = (bench.now, bench.tabs.iter().any(Tab::is_revising));
    let due_times = dirty.into_iter().filter_map(|(id, version)| {
        let fresh = Unsaved {
            seen: version,
            pending: Some((now, now)),
        };
        let unsaved = bench.state_mut::<Autosave>().0.entry(id).or_insert(fresh);
        if std::mem::replace(&mut unsaved.seen, version) != version {
            unsaved.pending = Some((unsaved.pending.map_or(now, |(first, _)| first), now));
        }
        // Do not save during a drag. The event that ends the drag calls this again.
        let (first, last) = unsaved.pending.filter(|_| !is_busy)?;
        let due = (last + AFTER_LAST_EDIT).min(first + AFTER_FIRST_EDIT);
        if now < due {
            return Some(due);
        }
        unsaved.pending = None;
        let tab = bench.find(id)?;
        let (recovery, document, origin) = (
            recovery.clone(),
            tab.document().clone(),
            tab.file.origin.clone(),
        );
        on_disk(bench, move || recovery.write(id, &document, &origin));
        None
    });
    due_times.min()
}

/// Writes a recovery file for every unsaved document at once, on this thread, when the program is
/// crashing.
pub fn rescue(bench: &mut Workbench) {
    let Some(recovery) = bench.state::<Files>().recovery.clone() else {
        return;
    };
    bench.jobs.await_writes();
    for tab in bench.tabs.iter().filter(|tab| tab.is_dirty()) {
        match recovery.write_if_sound(tab.id, tab.document(), &tab.file.origin) {
            Ok(()) => log::error!(
                "“{}” will be offered for recovery at the next start",
                tab.title()
            ),
            Err(error) => log::error!("{error}"),
        }
    }
}

/// Looks for work that an earlier run left unsaved, and offers it.
pub fn offer_recovery(bench: &mut Workbench) {
    let Some(recovery) = bench.state::<Files>().recovery.clone() else {
        return;
    };
    bench.jobs.write(String::new(), bench.now, move || {
        let (abandoned_files, complaints) = recovery.abandoned_files();
        Box::new(|bench| {
            complaints
                .into_iter()
                .for_each(|complaint| bench.alert("A recovery file cannot be read", complaint));
            for file in abandoned_files {
                bench.show_modal(OfferRecovery(file));
            }
        })
    });
}

fn recover(bench: &mut Workbench, recovery_file: RecoveryFile) {
    let Some(recovery) = bench.state::<Files>().recovery.clone() else {
        return;
    };
    let mut tab = Tab::new(
        &bench.formats.clone(),
        bench.new_tab_id(),
        recovery_file.document().clone(),
        recovery_file.origin().clone(),
    );
    let id = tab.id;
    tab.file.saved = None;
    tab.file.stamp = recovery_file.stamp();
    // The original file may have been opened at start-up. Two tabs must not save over each other.
    let twin = tab
        .file
        .origin
        .path()
        .and_then(|path| tab_with(bench, path));
    if let Some(twin) = twin.filter(|&twin| bench.find(twin).is_some_and(|tab| !tab.is_dirty())) {
        remove_tab(bench, twin);
    }
    bench.toast(
        Severity::Info,
        format!("Recovered “{}”. Save it to keep the changes.", tab.title()),
    );
    bench.add_tab(tab);
    on_disk(bench, move || recovery.adopt(&recovery_file, id));
}

/// Offers work that an earlier run left unsaved.
struct OfferRecovery(RecoveryFile);

impl Modal for OfferRecovery {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let recovery_file = &self.0;
        let path = recovery_file.origin().path();
        let title = format!(
            "Recover “{}”?",
            path.map_or_else(|| recovery_file.document().root().name.clone(), file_name)
        );
        let answer = ask(
            ui,
            ModalWindow::new(&title),
            &["Discard", "Later", "Recover"],
            |ui| {
                Label::new("Maquette stopped before changes to this document were saved.")
                    .wrap()
                    .show(ui);
                if let Some(path) = path {
                    Label::new(&path.to_string_lossy()).muted().wrap().show(ui);
                }
            },
        );
        Some(match answer? {
            "Recover" => Ending::with(Recover(recovery_file.clone())),
            "Discard" => Ending::with(DiscardRecoveryFile(recovery_file.clone())),
            _ => Ending::Dismissed,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Recover(RecoveryFile);

impl Command for Recover {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        recover(bench, self.0.clone());
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct DiscardRecoveryFile(RecoveryFile);

impl Command for DiscardRecoveryFile {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let file = self.0.clone();
        on_disk(bench, move || file.discard());
        Ok(())
    }
}
