//! Exporting, and the questions that may come before it.

use std::path::PathBuf;

use maquette_scene::{Document, is_same_file};
use maquette_ui::Severity;

use super::{FileCommand, Purpose, file_name, or_alert};
use crate::{
    Workbench,
    commands::Command,
    consent::{Consent, Embeds},
    files::{prefabs::note_written, saving::list_losses},
    formats::{Formats, is_misnamed},
    jobs::Outcome,
    modals::{Modal, Question},
    tab::TabId,
};

const MOST_TOASTED_NOTES: usize = 3;

/// Asks for consent on a worker, before a tab's document is written.
pub struct ConsentCheck {
    consent: Consent,
    formats: Formats,
    tab: Option<TabId>,
    /// What is done again once the user has agreed.
    retry: Command,
}

impl ConsentCheck {
    /// Returns the question to ask in place of writing, if there is one.
    pub fn question(self, document: &Document, embeds: Embeds) -> Option<Outcome> {
        let files = self.consent.missing_for(&self.formats, document, embeds);
        (!files.is_empty()).then(|| -> Outcome {
            Box::new(move |bench| ask_for_consent(bench, self.tab, files, self.retry))
        })
    }
}

/// Prepares to ask before the file that was chosen for a purpose is used.
pub fn consent_check(bench: &Workbench, purpose: Purpose, path: PathBuf) -> ConsentCheck {
    ConsentCheck {
        consent: given_consent(bench),
        formats: bench.files.formats.clone(),
        tab: bench.active,
        retry: FileCommand::Chosen(purpose, path).into(),
    }
}

/// Whether a command may go on to copy what is in a document's linked files to where nothing
/// says that it came from them. If not, the user is asked, and agreeing runs the command again.
pub fn may_copy(
    bench: &mut Workbench,
    document: &Document,
    embeds: Embeds,
    command: Command,
) -> bool {
    let files = given_consent(bench).missing_for(&bench.files.formats, document, embeds);
    let is_allowed = files.is_empty();
    if !is_allowed {
        ask_for_consent(bench, bench.active, files, command);
    }
    is_allowed
}

fn given_consent(bench: &Workbench) -> Consent {
    bench
        .files
        .consent
        .clone()
        .with_folders(&bench.files.picked)
}

pub(super) fn export_tab(bench: &mut Workbench, path: PathBuf) {
    let Some(tab) = bench.tab() else { return };
    let is_own_file = (tab.file.origin.path()).is_some_and(|own| is_same_file(own, &path));
    if !is_own_file || tab.file.notes.is_empty() {
        return export_without_asking(bench, path);
    }
    bench.modals.push(Modal::Question(Question {
        title: format!("Replace the original “{}”?", file_name(&path)),
        explanation: "When it was opened, not all of it could be kept as it was.".to_owned(),
        lines: tab.file.notes.clone(),
        verb: "Replace It",
        command: FileCommand::ReplaceOriginal(path).into(),
    }));
}

pub(super) fn export_without_asking(bench: &mut Workbench, path: PathBuf) {
    let formats = bench.files.formats.clone();
    let Some(tab) = bench.tab() else { return };
    let (mut document, name) = (tab.document().clone(), file_name(&path));
    let check = ConsentCheck {
        retry: FileCommand::ReplaceOriginal(path.clone()).into(),
        ..consent_check(bench, Purpose::Export, path.clone())
    };
    bench
        .jobs
        .write(format!("Exporting {name}"), bench.now, move || {
            if let Some(question) = check.question(&document, formats.embedded_in(&path)) {
                return question;
            }
            // The original's side files go with it, so those of an earlier export can be replaced.
            if document.file().is_some_and(|own| is_same_file(own, &path))
                && !is_misnamed(&document)
            {
                document = document.with_sources([]);
            }
            or_alert(
                formats.save(&document, &path),
                format!("{name} was not exported"),
                move |bench, notes| {
                    note_written(bench, &path);
                    report_export(bench, &name, notes);
                },
            )
        });
}

fn report_export(bench: &mut Workbench, name: &str, notes: Vec<String>) {
    // That a PNG has no anchors is worth a word, but not worth stopping for.
    if notes.len() <= MOST_TOASTED_NOTES {
        let lines = [vec![format!("Exported {name}")], notes].concat();
        bench.toast(Severity::Info, lines.join("\n"));
    } else {
        let title = format!("Exported {name}, which cannot hold everything");
        list_losses(bench, title, notes);
    }
}

fn ask_for_consent(bench: &mut Workbench, tab: Option<TabId>, files: Vec<PathBuf>, retry: Command) {
    if bench.kiosk.is_some() {
        let cause = "The document links to files that are outside this kiosk's folder.";
        return bench.alert("Nothing was copied", cause);
    }
    if tab.is_none_or(|id| bench.find(id).is_none()) {
        return;
    }
    bench.activate(tab);
    bench.modals.push(Modal::Question(Question {
        title: "Include files from outside the document's folders?".to_owned(),
        explanation: "The document links to these, and whoever gets the result gets them too."
            .to_owned(),
        lines: (files.iter().map(|file| file.display().to_string())).collect(),
        verb: "Include Them",
        command: FileCommand::Consent(files, Box::new(retry)).into(),
    }));
}
