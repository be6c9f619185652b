//! Cut, copy and paste. The clipboard holds the text of a document, so it works between editors.

use std::{path::Path, sync::Arc};

use maquette_draw::Icon;
use maquette_scene::{Document, Progress, to_text};
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    edit::Edit,
    edits::{
        add::PasteNodes,
        structure::{Delete, own_tops},
    },
    error::{CommandError, CommandResult, NO_SELECTION, Reason, require},
    formats::Embeds,
    menus::{Action, NamedCommand},
    tab::Tab,
    workbench::{Request, Workbench},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CutNodes;

impl NamedCommand for CutNodes {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.cut", "Cut", Self)
                .icon(Icon::Scissors)
                .keys("Ctrl+X"),
        ]
    }
}

impl Command for CutNodes {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        Delete.can_apply(tab)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let text = clipboard_text(bench, true)?;
        bench.edit(&Delete, None)?;
        bench.requests.push(Request::Copy(text));
        Ok(())
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        imported_content(tab)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyNodes;

impl NamedCommand for CopyNodes {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.copy", "Copy", Self)
                .icon(Icon::Copy)
                .keys("Ctrl+C"),
        ]
    }
}

impl Command for CopyNodes {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let text = clipboard_text(bench, false)?;
        bench.requests.push(Request::Copy(text));
        Ok(())
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        imported_content(tab)
    }
}

/// Asks the platform for the clipboard, which comes back as [`PasteText`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paste;

impl NamedCommand for Paste {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.paste", "Paste", Self)
                .icon(Icon::ClipboardPaste)
                .keys("Ctrl+V"),
        ]
    }
}

impl Command for Paste {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.requests.push(Request::Paste);
        Ok(())
    }
}

/// Adds the nodes of a document that has come from the clipboard.
#[derive(Clone, Debug, PartialEq)]
pub struct PasteText(pub String);

impl Command for PasteText {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        require(
            self.0.trim_start().starts_with('('),
            "the clipboard holds no Maquette objects",
        )?;
        let reader = bench.formats.reader();
        let document = reader.parse(&self.0, Path::new("the clipboard"), &Progress::default())?;
        bench.edit(&PasteNodes(Arc::new(document.with_file(None))), None)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// The document, if any of it was imported from files that it names. It is an answer for
/// [`Command::copied`].
pub(crate) fn imported_content(tab: &Tab) -> Option<(Document, Embeds)> {
    let document = tab.document();
    (!document.sources().is_empty()).then(|| (document.clone(), Embeds::Document))
}

fn clipboard_text(bench: &mut Workbench, is_cut: bool) -> Result<String, CommandError> {
    let mut ids = bench.ids.fork();
    let tab = bench.active_tab()?;
    let mut nodes = tab.selection().clone();
    tab.tell_hooks(|hook, tab| hook.copying(tab, &mut nodes, is_cut));
    let fragment = (tab.document()).extract(&own_tops(tab.graph(), &nodes)?, &mut ids)?;
    Ok(to_text(&fragment.rebased(None), None))
}
