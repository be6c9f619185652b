//! What can be asked for with files and tabs, and when.

use std::path::PathBuf;

use maquette_scene::Workspace;

use super::{Centring, Orphan, Saving, linked_file, selected_socket};
use crate::{
    features::kotor::commands::KotorCommand,
    shell::macros::{MacroCommand, Macros},
    workbench::{
        Workbench,
        commands::{Command, Reason, feature::FeatureCommand, require},
        kiosk::may_use,
        tab::{Tab, TabId},
    },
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
    GoOnSaving(Saving, Centring),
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
    Recover(Orphan),
    DiscardOrphan(Orphan),
    CancelJob,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    Link,
    /// In place of the selected instance's.
    Relink,
    /// To put in the selected socket.
    Hold,
    /// For the mannequin that walks.
    Carry,
    /// To save the selection in.
    Prefab,
    /// For the selected meshes or faces.
    Texture,
    TileSet,
    /// Any room of a kit.
    Kit,
    /// For the selected stairs to lead to.
    Destination,
    Reference,
    Save(TabId, Then),
    Export,
    Screenshot,
    Theme,
    /// To play.
    Macro,
    /// To save the latest recording in.
    Recording,
    /// The `chitin.key` of an installation.
    Game,
    Build {
        launches: bool,
    },
    AddResource,
    ExportResource,
}

/// What was interrupted to ask about unsaved changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Then {
    Stay,
    Close,
    Quit,
}

impl Purpose {
    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Save(..)
                | Self::Export
                | Self::Prefab
                | Self::Screenshot
                | Self::Recording
                | Self::Build { .. }
                | Self::ExportResource
        )
    }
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
            Self::Browse(Purpose::Macro) | Self::Chosen(Purpose::Macro, _) => MacroCommand::Stop
                .available(bench)
                .and(bench.state::<Macros>().can_play()),
            Self::Browse(Purpose::Recording) | Self::Chosen(Purpose::Recording, _) => {
                bench.state::<Macros>().can_save()
            }
            Self::Browse(Purpose::Open | Purpose::Theme | Purpose::Game)
            | Self::Chosen(Purpose::Open | Purpose::Theme | Purpose::Game | Purpose::Save(..), _) => {
                Ok(())
            }
            Self::Browse(Purpose::Build { launches })
            | Self::Chosen(Purpose::Build { launches }, _) => Command::from(KotorCommand::Build {
                launches: *launches,
            })
            .available(bench),
            Self::Browse(Purpose::AddResource) => require(
                bench
                    .tab()
                    .is_some_and(|tab| tab.document().workspace() == Workspace::Level),
                "Only a level can be a module",
            ),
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
                if bench.files.photographer.is_none() =>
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
