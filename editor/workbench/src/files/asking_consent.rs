//! Asking the user before linked files from far away are copied into something else.

use std::path::PathBuf;

use maquette_scene::Document;

use crate::{
    command::{AnyCommand, Command, Recording},
    consent::Consent,
    error::{CommandResult, Reason},
    files::state::Files,
    formats::{Embeds, Formats},
    hooks::AppHook,
    modal::Question,
    tab_file::TabId,
    workbench::{Outcome, Workbench},
};

/// Asks for consent on a worker, before a tab's document is written.
pub struct ConsentCheck {
    consent: Consent,
    formats: Formats,
    tab: Option<TabId>,
    /// The command that is run again once the user has agreed.
    retry: AnyCommand,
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

/// Prepares to ask. `retry` is the command that is run again if the user agrees.
pub fn consent_check(bench: &Workbench, retry: impl Into<AnyCommand>) -> ConsentCheck {
    ConsentCheck {
        consent: given_consent(bench),
        formats: bench.formats.clone(),
        tab: bench.active,
        retry: retry.into(),
    }
}

/// Asks before any command that [copies](Command::copied) out of linked files.
pub(crate) struct ConsentHook;

impl AppHook for ConsentHook {
    fn intercept(&self, bench: &mut Workbench, command: &AnyCommand) -> bool {
        let Some((document, embeds)) = bench.tab().and_then(|tab| command.copied(tab)) else {
            return false;
        };
        let question = consent_check(bench, command.clone()).question(&document, embeds);
        question.map(|ask| ask(bench)).is_some()
    }
}

/// Allows some linked files to be copied, and then runs the command that needed them. A script
/// stops at the question instead.
#[derive(Clone, Debug, PartialEq)]
struct GiveConsent {
    files: Vec<PathBuf>,
    retry: AnyCommand,
}

impl Command for GiveConsent {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .state_mut::<Files>()
            .consent
            .files
            .extend_from_slice(&self.files);
        bench.run(self.retry.clone());
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn given_consent(bench: &Workbench) -> Consent {
    let files = bench.state::<Files>();
    files.consent.clone().with_folders(&files.picked)
}

fn ask_for_consent(
    bench: &mut Workbench,
    tab: Option<TabId>,
    files: Vec<PathBuf>,
    retry: AnyCommand,
) {
    if bench.kiosk.is_some() {
        let cause = "The document links to files that are outside this kiosk's folder.";
        return bench.alert("Nothing was copied", cause);
    }
    if tab.is_none_or(|id| bench.find(id).is_none()) {
        return;
    }
    bench.activate(tab);
    bench.show_modal(Question {
        title: "Include files from outside the document's folders?".to_owned(),
        explanation: "The document links to these, and whoever gets the result gets them too."
            .to_owned(),
        lines: (files.iter().map(|file| file.display().to_string())).collect(),
        verb: "Include Them",
        command: GiveConsent { files, retry }.into(),
    });
}
