//! Building the active level as a module, and starting the game with it.

use std::{
    path::{Path, PathBuf},
    thread,
};

use maquette_draw::Icon;
use maquette_kotor::{
    BuildOptions, Built, Installation, Library, Note,
    formats::{Game, ResName},
};
use maquette_scene::{Document, Progress, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench, check,
    command::Command,
    docking::show_panel,
    error::{CommandResult, Reason, require},
    files::{
        asking_consent::consent_check,
        dialog::{FileDialog, NewFile, stem_of},
        opening::tab_with,
        paths::file_name,
    },
    formats::Embeds,
    jobs::JobId,
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    units::counted,
};
use serde::{Deserialize, Serialize};

use crate::{
    commands::{IN_KIOSK, level_tab},
    formats::library_for,
    panels::BUILD_LOG,
    settings::KotorSettings,
    state::{Kotor, ModuleState},
};

const TITLE: &str = "Building the module";

/// The job that builds a module, which is kept so that only one runs at a time.
#[derive(Default)]
pub struct BuildJob(pub Option<JobId>);

/// Builds the level as the module that it was last built as. It asks for a name the first time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub launches: bool,
}

impl NamedCommand for Build {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("kotor.build", "Build Module", Self { launches: false })
                .icon(Icon::Hammer)
                .keys("Ctrl+B"),
        ]
    }
}

impl Command for Build {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench)?;
        require(!self.launches || bench.kiosk.is_none(), IN_KIOSK)?;
        require(
            !bench.jobs.is_running(bench.state::<BuildJob>().0),
            "A build is under way",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        match tab.state::<ModuleState>().built_as.clone() {
            Some(path) => build_module(bench, path, self.launches),
            None => bench.try_run(BuildAs {
                path: None,
                launches: self.launches,
            })?,
        }
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BuildAs {
    path: Option<PathBuf>,
    #[serde(skip)]
    launches: bool,
}

impl NamedCommand for BuildAs {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "kotor.build_to",
        example: r#""cave.mod""#,
        summary: "Builds the level as a module with this name.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new(
            "kotor.build_as",
            "Build Module As…",
            Self {
                path: None,
                launches: false,
            },
        )]
    }
}

impl Command for BuildAs {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let launches = self.launches;
        Build { launches }.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, launches) = (bench.require_tab()?, self.launches);
        let saves_back = |path| bench.formats.save_path(tab.document(), path).is_some();
        let is_taken = tab.file.origin.path().is_some_and(saves_back);
        let new_file = NewFile {
            name: format!("{}.mod", warp_code(&stem_of(tab), is_taken)),
            complaint: objection_to_name,
            ..NewFile::after(None, "mod")
        };
        let dialog = FileDialog::writing("Build a Module", "Build", &["mod"], new_file);
        if let Some(path) = dialog.path(bench, &self.path, move |path| Self { path, launches })? {
            build_module(bench, path, launches);
        }
        Ok(())
    }
}

fn build_module(bench: &mut Workbench, path: PathBuf, launches: bool) {
    let formats = bench.formats.clone();
    let Some(tab) = bench.tab() else { return };
    if tab_with(bench, &path).is_some() {
        return bench.alert(
            "The module was not built",
            format!(
                "{} is open here. Save it, or build under another name.",
                file_name(&path)
            ),
        );
    }
    let (id, document, library, settings) = (
        tab.id,
        tab.document().clone(),
        tab.state::<ModuleState>().library.clone(),
        bench.settings.section(),
    );
    // The editor's checks describe problems with the level better than the build's errors would.
    let errors = tab.analysis().problems().filter(|problem| {
        problem.severity == check::Severity::Error && tab.state::<ModuleState>().library.is_none()
    });
    let mut log = Vec::from_iter(errors.map(|problem| Note {
        is_warning: true,
        text: problem.message.clone(),
    }));
    let check = consent_check(
        bench,
        BuildAs {
            path: Some(path.clone()),
            launches,
        },
    );
    let job = bench
        .jobs
        .aside(TITLE.to_owned(), bench.now, move |progress| {
            if let Some(question) = check.question(&document, Embeds::MODEL) {
                return question;
            }
            let library = library_for(&formats, &document, library);
            let result = build(
                &document, &library, &path, launches, &settings, progress, &mut log,
            );
            Box::new(move |bench| {
                let warnings = log.iter().filter(|note| note.is_warning).count();
                log.extend(result.as_ref().err().map(|cause| Note {
                    is_warning: true,
                    text: cause.clone(),
                }));
                bench.state_mut::<Kotor>().log = log;
                show_panel(bench, BUILD_LOG);
                match result {
                    Ok(built) => {
                        bench.find_mut(id).into_iter().for_each(|tab| {
                            tab.state_mut::<ModuleState>().built_as = Some(path.clone())
                        });
                        let warned = if warnings > 0 {
                            format!(", with {}", counted(warnings, "warning"))
                        } else {
                            String::new()
                        };
                        bench.toast(
                            Severity::Info,
                            format!(
                                "Built {} for {}{warned}. In the game's console, type: {}",
                                file_name(&path),
                                built.game.title(),
                                built.warp
                            ),
                        );
                        bench.state_mut::<Kotor>().log.push(Note {
                            is_warning: false,
                            text: format!("In the game's console, type: {}", built.warp),
                        });
                    }
                    Err(cause) => bench.alert(
                        if launches {
                            "The game was not started"
                        } else {
                            "The module was not built"
                        },
                        cause,
                    ),
                }
            })
        });
    *bench.state_mut() = BuildJob(Some(job));
}

fn build(
    document: &Document,
    library: &Library,
    path: &Path,
    launches: bool,
    settings: &KotorSettings,
    progress: &Progress,
    log: &mut Vec<Note>,
) -> Result<Built, String> {
    let launcher = launches.then(|| launcher(library, settings)).transpose()?;
    let target = launcher
        .as_ref()
        .map(|(game, _)| game.game())
        .or(Game::from_id(&settings.target));
    let built = maquette_kotor::build(
        document,
        library,
        path,
        &BuildOptions { target },
        progress,
        &mut |note| log.extend((!log.contains(&note)).then_some(note)),
    );
    let built = built.map_err(|error| error.to_string())?;
    if let Some((game, command)) = launcher {
        progress.report(1.0).map_err(|stop| stop.to_string())?;
        let installed = maquette_kotor::install(&built, game).map_err(|error| error.to_string())?;
        log.push(Note {
            is_warning: false,
            text: format!("installed {}", installed.display()),
        });
        let mut running = maquette_kotor::launch(&command, &built, game)?;
        thread::spawn(move || running.wait());
    }
    Ok(built)
}

fn launcher<'a>(
    library: &'a Library,
    settings: &KotorSettings,
) -> Result<(&'a Installation, String), &'static str> {
    let game = library
        .installation()
        .ok_or("There is no installation to start. Choose one in Settings, under KotOR.")?;
    let chosen = Some(settings.launch_command.clone()).filter(|command| !command.trim().is_empty());
    let command = chosen
        .or_else(|| std::env::var("MAQUETTE_LAUNCH").ok())
        .or_else(|| maquette_kotor::launch_command(game));
    Ok((
        game,
        command.ok_or(
            "It is not clear how to start this game. Give a command in Settings, under KotOR.",
        )?,
    ))
}

fn objection_to_name(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_string_lossy();
    ResName::objection(&stem)
        .map(|objection| format!("The name is the warp code, and “{stem}” {objection}."))
}

/// Makes a module name that the game can load. With `is_taken` it ends in `_new`, since an open
/// module cannot be built over.
pub fn warp_code(title: &str, is_taken: bool) -> String {
    let letters = title.chars().map(|letter| {
        if letter.is_ascii_alphanumeric() {
            letter.to_ascii_lowercase()
        } else {
            '_'
        }
    });
    let ending = if is_taken { "_new" } else { "" };
    letters
        .take(ResName::LONGEST - ending.len())
        .chain(ending.chars())
        .collect()
}
