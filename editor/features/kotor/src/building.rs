//! Building the active level as a module, and starting the game with it.

use std::{
    path::{Path, PathBuf},
    thread,
};

use maquette_kotor::{BuildOptions, Built, Installation, Library, Note, formats::Game};
use maquette_scene::{Document, Progress};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench, checks,
    consent::Embeds,
    docking::show_panel,
    files::{exporting::consent_check, file_name, tab_with},
    jobs::JobId,
    settings::Settings,
    units::counted,
};

use crate::{
    formats::library_for,
    panels::BUILD_LOG,
    purposes::build_purpose,
    state::{Kotor, ModuleState},
};

const TITLE: &str = "Building the module";

pub fn build_module(bench: &mut Workbench, path: PathBuf, launches: bool) {
    let formats = bench.files.formats.clone();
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
        bench.settings.clone(),
    );
    // Our own checks are about the level, and say more than a build could of what is wrong with it.
    let errors = tab.analysis().problems().filter(|problem| {
        problem.severity == checks::Severity::Error && tab.state::<ModuleState>().library.is_none()
    });
    let mut log = Vec::from_iter(errors.map(|problem| Note {
        is_warning: true,
        text: problem.message.clone(),
    }));
    let check = consent_check(bench, build_purpose(launches), path.clone());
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
    settings: &Settings,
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
    settings: &Settings,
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

/// The job that is under way, since only one may be.
#[derive(Default)]
pub struct BuildJob(pub Option<JobId>);
