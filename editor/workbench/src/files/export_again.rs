//! Repeating the export that a document remembers, on a key or after every save.
//!
//! A document from someone else can remember any path. So the first repeat of an export that the user
//! has not made, from that file on this computer, asks before it writes anything.

use std::path::{Path, PathBuf};

use maquette_scene::{Document, ExportTarget};
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    error::{CommandResult, Reason},
    files::{
        exporting::{Export, Occasion, export_tab},
        last_export::{self, LastExport},
        paths::file_name,
    },
    formats::is_native,
    hooks::AppHook,
    menus::{Action, NamedCommand},
    modal::Question,
    tab_file::TabId,
    workbench::Workbench,
};

/// Exports to where the document was last exported. With no such place it asks for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportAgain;

impl NamedCommand for ExportAgain {
    fn actions() -> Vec<Action> {
        vec![Action::new("file.export_again", "Export Again", Self).keys("Ctrl+Shift+E")]
    }
}

impl Command for ExportAgain {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let tab = bench.require_tab()?;
        match last_export::target_of(tab) {
            Some(target) => repeat(bench, tab.id, target.path.clone()),
            None => bench.try_run(Export(None)),
        }
    }
}

/// Switches whether every save of the document also exports it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleExportOnSave;

impl NamedCommand for ToggleExportOnSave {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "file.export_on_save",
            "Export on Every Save",
            Self,
        )]
    }
}

impl Command for ToggleExportOnSave {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let target = last_export::target_of(bench.require_tab()?);
        target.map(drop).ok_or("Export the document once first")
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(last_export::target_of(bench.tab()?).is_some_and(|target| target.follows_saves))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let Some(target) = last_export::target_of(tab) else {
            return Ok(());
        };
        let switched = ExportTarget {
            follows_saves: !target.follows_saves,
            ..target.clone()
        };
        last_export::set_target(bench, tab.id, switched);
        Ok(())
    }
}

/// Repeats an export that the user has just agreed to.
#[derive(Clone, Debug, PartialEq)]
struct AgreeToExport(TabId, PathBuf);

impl Command for AgreeToExport {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        last_export::agree_to(bench, self.0, &self.1);
        export_tab(bench, self.0, self.1.clone(), Occasion::Repeated);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub(crate) struct ExportHook;

impl AppHook for ExportHook {
    /// An untitled or imported document takes its export along into its first file.
    fn saving_as(&self, bench: &mut Workbench, id: TabId, path: &Path) {
        let held = bench
            .find(id)
            .and_then(|tab| tab.state::<LastExport>().held.clone());
        if let Some(target) = held.filter(|_| is_native(path)) {
            last_export::agree_for(bench, path, &target.path);
            last_export::put_in_document(bench, id, target);
        }
    }

    fn saved(&self, bench: &mut Workbench, id: TabId, _: &Document) {
        let target = bench.find(id).and_then(last_export::target_of);
        if let Some(path) = target
            .filter(|it| it.follows_saves)
            .map(|it| it.path.clone())
            && let Err(cause) = repeat(bench, id, path.clone())
        {
            bench.alert(&format!("{} was not exported", file_name(&path)), cause);
        }
    }
}

fn repeat(bench: &mut Workbench, id: TabId, path: PathBuf) -> CommandResult {
    (bench.kiosk.iter()).try_for_each(|kiosk| kiosk.permit(&path, true))?;
    if last_export::is_agreed(bench, id, &path) {
        export_tab(bench, id, path, Occasion::Repeated);
        return Ok(());
    }
    bench.show_modal(Question {
        title: format!("Export to “{}”?", file_name(&path)),
        explanation: "The document remembers this export, but you have not made it from this file \
                      before. It replaces whatever is there."
            .to_owned(),
        lines: vec![path.display().to_string()],
        verb: "Export",
        command: AgreeToExport(id, path).into(),
    });
    Ok(())
}
