//! What can be asked for with files and tabs, and when.

use std::path::PathBuf;

use maquette_scene::Workspace;

use super::{RecoveryFile, Saving, linked_file, selected_socket};
use crate::{
    Workbench,
    commands::{Command, Reason},
    files::Purpose,
    kiosk::may_use,
    tab::{Tab, TabId},
};

/// Where a tab is optional, `None` means the active one.
#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
    New(Workspace),
    /// A new level, from one of the built-in files.
    NewFrom(&'static str),
    /// Asks for a file, and then goes on as `Chosen`.
    Browse(Purpose),
    Chosen(Purpose, PathBuf),
    Save(Option<TabId>, Then),
    SaveAs,
    /// The file of the selected instance.
    OpenLinked,
    /// Goes on with a save that a question has interrupted.
    GoOnSaving(Saving),
    /// Exports, even if that replaces the file that was opened and loses some of what it held.
    ReplaceOriginal(PathBuf),
    /// Agrees to pass these linked files on, and then does what needed them.
    Consent(Vec<PathBuf>, Box<Command>),
    /// Reads a tab's file again, in place of its edits.
    Reload(TabId),
    Close(Option<TabId>),
    Discard(TabId, Then),
    Quit,
    /// `None` is the start screen.
    ShowTab(Option<TabId>),
    CycleTabs(isize),
    Recover(RecoveryFile),
    DiscardRecoveryFile(RecoveryFile),
    CancelJob,
}

/// What was interrupted to ask about unsaved changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Then {
    Stay,
    Close,
    Quit,
}

impl FileCommand {
    pub fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        match self {
            Self::CycleTabs(_) if bench.tabs.len() <= usize::from(bench.active.is_some()) => {
                Err("No other document is open")
            }
            Self::Chosen(purpose, path) if let Err(reason) = may_use(bench, *purpose, path) => {
                Err(reason)
            }
            Self::Browse(Purpose::Feature(purpose))
            | Self::Chosen(Purpose::Feature(purpose), _) => purpose.available(bench),
            Self::Browse(Purpose::Open | Purpose::Theme)
            | Self::Chosen(Purpose::Open | Purpose::Theme | Purpose::Save(..), _) => Ok(()),
            Self::Browse(Purpose::Prefab) | Self::Chosen(Purpose::Prefab, _) => {
                let selection = bench
                    .tab()
                    .map(Tab::selection)
                    .filter(|selection| !selection.is_empty())
                    .ok_or("Nothing is selected")?;
                selection
                    .iter()
                    .all(|address| address.own().is_some())
                    .then_some(())
                    .ok_or("A part of an instance is in a file already")
            }
            Self::Browse(Purpose::Hold) | Self::Chosen(Purpose::Hold, _) => bench
                .tab()
                .and_then(selected_socket)
                .map(drop)
                .ok_or("Select a socket"),
            Self::Browse(Purpose::Screenshot) | Self::Chosen(Purpose::Screenshot, _)
                if bench.files.screenshot_renderer.is_none() =>
            {
                Err("This editor has nothing to draw with")
            }
            Self::OpenLinked | Self::Browse(Purpose::Relink) => bench
                .tab()
                .and_then(linked_file)
                .map(drop)
                .ok_or("Select an instance"),
            Self::Browse(_)
            | Self::Chosen(..)
            | Self::Save(None, _)
            | Self::SaveAs
            | Self::Close(None) => bench.active.map(drop).ok_or("No document is open"),
            _ => Ok(()),
        }
    }
}
