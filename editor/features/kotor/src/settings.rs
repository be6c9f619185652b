//! KotOR's part of the settings.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_kotor::Installation;
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::settings::ChangeSection,
    error::{CommandResult, Reason},
    files::{changed_files::reload_tab, dialog::FileDialog, work::or_alert},
    settings::Section,
};
use serde::{Deserialize, Serialize};

use crate::{
    catalogue::GameIndex,
    formats::KotorFormat,
    state::{Kotor, ModuleState},
};

/// KotOR's settings. The names of the fields are in users' files: add to them, and never change
/// one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KotorSettings {
    /// The folder of an installation.
    pub game: Option<PathBuf>,
    /// A folder of Holocron kits.
    pub kits: Option<PathBuf>,
    /// Whether a module opens with only the floors of its rooms, until their models are asked for.
    pub defers_rooms: bool,
    /// The game to build for: `k1`, `k2`, or empty for the level's own.
    pub target: String,
    /// The command that starts the game, or nothing for the usual one.
    pub launch_command: String,
    /// The command that opens a script, a dialogue or a table, or nothing for the usual one.
    pub editor_command: String,
}

impl Section for KotorSettings {}

/// Chooses an installation, by its `chitin.key`.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseGame(pub Option<PathBuf>);

impl Command for ChooseGame {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose the Game's chitin.key", "Choose", &["key"]);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let game = path.parent().map(Path::to_owned);
        bench.try_run(ChangeSection(KotorSettings {
            game,
            ..bench.settings.section()
        }))
    }
}

/// Applies the folders of the settings to every file that is opened from now on.
pub fn use_kotor_folders(bench: &mut Workbench, old: &KotorSettings) {
    let new: KotorSettings = bench.settings.section();
    let (game, formats) = (new.game.clone(), bench.formats.clone());
    KotorFormat::of(&formats).defer_rooms(new.defers_rooms);
    if new.kits != old.kits {
        KotorFormat::of(&formats).change_sources(|sources| sources.kits.clone_from(&new.kits));
    }
    if game == old.game {
        return;
    }
    bench.jobs.read(
        "Reading the installation".to_owned(),
        bench.now,
        move |_| {
            let opened = game.as_deref().map(Installation::open).transpose();
            let opened = opened.map(|game| {
                KotorFormat::of(&formats)
                    .change_sources(|sources| sources.game = game.map(Arc::new))
            });
            or_alert(
                opened,
                "Cannot use this installation".to_owned(),
                |bench, ()| {
                    bench.state_mut::<Kotor>().game_index = GameIndex::default();
                    let (dirty, clean): (Vec<_>, Vec<_>) = bench
                        .tabs
                        .iter()
                        .filter(|tab| tab.state::<ModuleState>().library.is_some())
                        .partition(|tab| tab.is_dirty());
                    let (has_dirty, clean) = (
                        !dirty.is_empty(),
                        Vec::from_iter(clean.iter().map(|tab| tab.id)),
                    );
                    clean.into_iter().for_each(|id| reload_tab(bench, id));
                    if has_dirty {
                        bench.toast(
                            Severity::Info,
                            "A module with unsaved changes will use it when it is next opened.",
                        );
                    }
                },
            )
        },
    );
}
