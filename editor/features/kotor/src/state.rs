//! What the editor and its tabs remember of KotOR.

use std::path::PathBuf;

use maquette_kotor::{Library, Note};

use crate::{
    catalogue::GameIndex, dialogs::picker::Preview, external_edit::ExternalFile,
    panels::start::StartListing,
};

/// What a tab remembers of KotOR. A module is an ordinary level, and only its library sets its tab
/// apart.
#[derive(Default)]
pub struct ModuleState {
    /// The library that finds the game's files, if the document has any KotOR data.
    pub library: Option<Library>,
    /// The module that the document was last built as.
    pub built_as: Option<PathBuf>,
}

#[derive(Default)]
pub struct Kotor {
    pub game_index: GameIndex,
    /// The log of the latest build or patch.
    pub log: Vec<Note>,
    pub preview: Preview,
    pub start_listing: StartListing,
    pub external_files: Vec<ExternalFile>,
}
