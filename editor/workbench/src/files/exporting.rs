//! Exporting a copy of a document in another program's format.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_scene::{Document, Workspace, is_same_file};
use maquette_ui::Severity;
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    error::CommandResult,
    files::{
        asking_consent::consent_check,
        dialog::{FileDialog, NewFile},
        last_export::{self, LastExport},
        paths::file_name,
        watching::note_written,
        work::{list_losses, or_alert},
    },
    formats::{Formats, is_misnamed},
    menus::{Action, NamedCommand, ScriptInfo},
    modal::Question,
    tab_file::TabId,
    workbench::Workbench,
};

const MOST_TOASTED_NOTES: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Export(pub Option<PathBuf>);

impl NamedCommand for Export {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "file.export_to",
        example: r#""level.obj""#,
        summary: "Exports the document in the format that the extension names.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.export", "Export…", Self(None))
                .icon(Icon::FileOutput)
                .keys("Ctrl+E"),
        ]
    }
}

impl Command for Export {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, formats) = (bench.require_tab()?, &bench.formats);
        let new_file = NewFile {
            kinds: formats.kinds().filter(|kind| !kind.is_native()).collect(),
            ..NewFile::after(Some(tab), usual_extension(formats, tab.document()))
        };
        let (id, extensions) = (tab.id, formats.extensions(|kind| !kind.is_native()));
        let dialog = FileDialog::writing("Export a Copy", "Export", &extensions, new_file);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            export_tab(bench, id, path, Occasion::Chosen);
        }
        Ok(())
    }
}

/// Why a document is being exported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Occasion {
    /// The user has just named the file, so the document remembers it.
    Chosen,
    /// It is the export that the document remembers, so the same losses are not listed again.
    Repeated,
}

/// Exports, even if that replaces the file that was opened and loses some of what it held.
#[derive(Clone, Debug, PartialEq)]
struct ReplaceOriginal(TabId, PathBuf, Occasion);

impl Command for ReplaceOriginal {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        export_without_asking(bench, self.0, self.1.clone(), self.2);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn usual_extension(formats: &Formats, document: &Document) -> &'static str {
    match document.workspace() {
        Workspace::Prop => "svg",
        _ if is_misnamed(document) => "tmj",
        _ => (formats
            .added()
            .find_map(|format| format.usual_export(document)))
        .unwrap_or("glb"),
    }
}

pub(crate) fn export_tab(bench: &mut Workbench, id: TabId, path: PathBuf, occasion: Occasion) {
    let Some(tab) = bench.find(id) else { return };
    let is_own_file = (tab.file.origin.path()).is_some_and(|own| is_same_file(own, &path));
    if !is_own_file || tab.file.notes.is_empty() {
        return export_without_asking(bench, id, path, occasion);
    }
    bench.show_modal(Question {
        title: format!("Replace the original “{}”?", file_name(&path)),
        explanation: "When it was opened, not all of it could be kept as it was.".to_owned(),
        lines: tab.file.notes.clone(),
        verb: "Replace It",
        command: ReplaceOriginal(id, path, occasion).into(),
    });
}

fn export_without_asking(bench: &mut Workbench, id: TabId, path: PathBuf, occasion: Occasion) {
    let formats = bench.formats.clone();
    let Some(tab) = bench.find(id) else { return };
    let (mut document, name) = (tab.document().clone(), file_name(&path));
    let check = consent_check(bench, ReplaceOriginal(id, path.clone(), occasion));
    bench
        .jobs
        .write(format!("Exporting {name}"), bench.now, move || {
            if let Some(question) = check.question(&document, formats.embedded_in(&path)) {
                return question;
            }
            // The original's companion files are replaced with it, so those of an earlier export
            // may be overwritten.
            let is_original = document.file().is_some_and(|own| is_same_file(own, &path));
            if is_original && !is_misnamed(&document) {
                document = document.with_sources([]);
            }
            or_alert(
                formats.save(&document, &path),
                format!("{name} was not exported"),
                move |bench, notes| {
                    note_written(bench, &path);
                    if occasion == Occasion::Chosen && !is_original {
                        last_export::remember(bench, id, &path);
                    }
                    let notes = notes_to_report(bench, id, notes, occasion);
                    report_export(bench, &name, notes);
                },
            )
        });
}

/// Keeps an export's notes for the next one, and returns those that the user should see now.
fn notes_to_report(
    bench: &mut Workbench,
    id: TabId,
    mut notes: Vec<String>,
    occasion: Occasion,
) -> Vec<String> {
    let Some(tab) = bench.find_mut(id) else {
        return notes;
    };
    let earlier = std::mem::replace(&mut tab.state_mut::<LastExport>().notes, notes.clone());
    notes.retain(|note| occasion == Occasion::Chosen || !earlier.contains(note));
    notes
}

fn report_export(bench: &mut Workbench, name: &str, notes: Vec<String>) {
    // A minor loss, such as the anchors in a PNG, deserves a toast but not a dialog.
    if notes.len() <= MOST_TOASTED_NOTES {
        let lines = [vec![format!("Exported {name}")], notes].concat();
        bench.toast(Severity::Info, lines.join("\n"));
    } else {
        let title = format!("Exported {name}, which cannot hold everything");
        list_losses(bench, title, notes);
    }
}
