//! Exporting a patch that others can install, and installing one into the game.

use std::{path::PathBuf, sync::Arc};

use maquette_draw::Icon;
use maquette_kotor::{
    Installation, Note, is_module,
    patch::{self, Contents, Patch},
};
use maquette_scene::FileError;
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    docking::show_panel,
    error::{CommandResult, Reason, require},
    files::{
        asking_consent::consent_check,
        dialog::{FileDialog, NewFile, stem_of},
        paths::file_name,
        work::or_alert,
    },
    formats::Embeds,
    menus::{Action, NamedCommand, ScriptInfo},
    modal::Question,
    units::counted,
};
use serde::{Deserialize, Serialize};

use crate::{
    building::warp_code,
    commands::level_tab,
    formats::{KotorFormat, library_for},
    panels::BUILD_LOG,
    state::{Kotor, ModuleState},
};

/// Writes a patch into a folder. For a module it holds the differences from `base`, which is that module
/// as players have it. For a level it holds the whole module that the level is built as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportPatch {
    #[serde(default)]
    base: Option<PathBuf>,
    folder: Option<PathBuf>,
}

impl NamedCommand for ExportPatch {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "kotor.export_patch_to",
        example: r#"(folder: Some("my_mod"))"#,
        summary: "Writes a patch into a folder. A module also needs a base, which is its original.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "kotor.export_patch",
                "Export Patch…",
                Self {
                    base: None,
                    folder: None,
                },
            )
            .icon(Icon::Package),
        ]
    }
}

impl Command for ExportPatch {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let (stem, folder, mut base) = (stem_of(tab), self.folder.clone(), None);
        if is_module(tab.document()) {
            let dialog = FileDialog::reading(
                "Choose the Module as Players Have It",
                "Next",
                &["mod", "rim", "erf"],
            );
            base = dialog.path(bench, &self.base, move |base| Self {
                base,
                folder: folder.clone(),
            })?;
            if base.is_none() {
                return Ok(());
            }
        }
        let new_folder = NewFile {
            name: format!("{stem} patch"),
            ..NewFile::after(None, "")
        };
        let dialog = FileDialog::writing("Name the Patch's Folder", "Export", &["ini"], new_folder);
        let chosen = base.clone();
        match dialog.path(bench, &self.folder, move |folder| Self {
            base: chosen.clone(),
            folder,
        })? {
            Some(folder) => export(bench, base, folder),
            None => Ok(()),
        }
    }
}

fn export(bench: &mut Workbench, base: Option<PathBuf>, chosen: PathBuf) -> CommandResult {
    let (tab, formats) = (bench.require_tab()?, bench.formats.clone());
    let (document, state) = (tab.document().clone(), tab.state::<ModuleState>());
    let built_as = state
        .built_as
        .as_deref()
        .and_then(std::path::Path::file_stem);
    let name = built_as.map_or_else(
        || warp_code(&stem_of(tab), false),
        |stem| stem.to_string_lossy().into(),
    );
    let library = state.library.clone();
    let check = consent_check(
        bench,
        ExportPatch {
            base: base.clone(),
            folder: Some(chosen.clone()),
        },
    );
    // Choosing the `changes.ini` of an earlier export stands for its folder.
    let earlier = chosen
        .ancestors()
        .nth(2)
        .filter(|_| chosen.ends_with("tslpatchdata/changes.ini"));
    let folder = earlier.unwrap_or(&chosen).to_owned();
    bench.jobs.aside(
        "Exporting the patch".to_owned(),
        bench.now,
        move |progress| {
            if let Some(question) = check.question(&document, Embeds::MODEL) {
                return question;
            }
            let (library, mut log) = (library_for(&formats, &document, library), Vec::new());
            let mut make = || {
                let before = base
                    .as_deref()
                    .map(Contents::read)
                    .transpose()?
                    .unwrap_or_default();
                let after =
                    Contents::of_document(&document, &library, &name, progress, &mut |note| {
                        log.push(note)
                    })?;
                let patch = Patch::between(
                    &before,
                    after,
                    library.installation().map(Arc::as_ref),
                    &file_name(&folder),
                );
                match patch.map_err(|fault| fault.in_file(&folder))? {
                    patch if patch.is_empty() => Err(FileError::new(
                        &folder,
                        "there is no difference to put in it",
                    )),
                    patch => patch.write(&folder).map(|()| patch),
                }
            };
            or_alert(
                make(),
                "The patch was not exported".to_owned(),
                move |bench, patch| {
                    let notes = |lines: Vec<String>, is_warning| {
                        lines.into_iter().map(move |text| Note { is_warning, text })
                    };
                    log.extend(notes(patch.summary, false).chain(notes(patch.notes, true)));
                    bench.state_mut::<Kotor>().log = log;
                    show_panel(bench, BUILD_LOG);
                    bench.toast(
                        Severity::Info,
                        format!("Exported the patch “{}”", file_name(&folder)),
                    );
                },
            )
        },
    );
    Ok(())
}

/// Installs the patch that has this `changes.ini` into the game that the user has chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct InstallPatch(Option<PathBuf>);

impl NamedCommand for InstallPatch {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "kotor.install_patch_from",
        example: r#""my_mod/tslpatchdata/changes.ini""#,
        summary: "Installs a patch into the chosen game, with a backup.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("kotor.install_patch", "Install Patch…", Self(None))
                .icon(Icon::PackagePlus),
        ]
    }
}

impl Command for InstallPatch {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        chosen_game(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose the Patch's changes.ini", "Install", &["ini"]);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            change_game(bench, "Installing the patch", move |game| {
                let installed =
                    patch::install(&path, game.root(), &maquette_scene::Progress::default())?;
                let files = counted(installed.files.len(), "file");
                Ok(format!(
                    "Installed “{}”: {files}. Uninstall Patch takes it out again.",
                    installed.title
                ))
            })?;
        }
        Ok(())
    }
}

/// Takes the patch that was installed last out of the game, once the user has agreed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UninstallPatch {
    is_confirmed: bool,
}

impl NamedCommand for UninstallPatch {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "kotor.uninstall_patch",
                "Uninstall Patch…",
                Self {
                    is_confirmed: false,
                },
            )
            .icon(Icon::PackageMinus),
        ]
    }
}

impl Command for UninstallPatch {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        chosen_game(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if self.is_confirmed {
            return change_game(bench, "Uninstalling the patch", |game| {
                Ok(format!(
                    "Took out “{}”",
                    patch::uninstall(game.root())?.title
                ))
            });
        }
        let title = patch::last_installed(chosen_game(bench)?.root())
            .ok_or("Maquette has installed no patch in this game")?;
        bench.show_modal(Question {
            title: format!("Take “{title}” out of the game?"),
            explanation:
                "The files that it changed are put back, and those that it added are removed."
                    .to_owned(),
            lines: Vec::new(),
            verb: "Uninstall",
            command: Self { is_confirmed: true }.into(),
        });
        Ok(())
    }
}

/// A game that was only found is never changed.
fn chosen_game(bench: &Workbench) -> Result<Arc<Installation>, Reason> {
    require(bench.kiosk.is_none(), "A kiosk does not change the game")?;
    let game = KotorFormat::of(&bench.formats).sources().game;
    game.ok_or("Choose the game in Settings, under KotOR")
}

/// Changes the game's files on a worker, and then lists them again. `change` returns what to tell the user.
fn change_game(
    bench: &mut Workbench,
    title: &'static str,
    change: impl FnOnce(&Installation) -> Result<String, FileError> + Send + 'static,
) -> CommandResult {
    let game = chosen_game(bench)?;
    bench.jobs.write(title.to_owned(), bench.now, move || {
        let changed = change(&game)
            .and_then(|message| Ok((message, Arc::new(Installation::open(game.root())?))));
        or_alert(
            changed,
            format!("{title} failed"),
            |bench, (message, game)| {
                for tab in &mut bench.tabs {
                    let library = &mut tab.state_mut::<ModuleState>().library;
                    library
                        .iter_mut()
                        .for_each(|library| library.follow_installation(&game));
                }
                KotorFormat::of(&bench.formats).change_sources(|sources| sources.game = Some(game));
                let kotor = bench.state_mut::<Kotor>();
                (kotor.game_index, kotor.start_listing) = Default::default();
                bench.toast(Severity::Info, message);
            },
        )
    });
    Ok(())
}
