//! Making a playable module of any level.

use std::path::{Path, PathBuf};

use maquette_scene::{Document, FileError, Progress};

use crate::{
    Library, Note, Problem,
    assembly::{Packer, Purpose, assemble},
    check_build, folder,
    formats::{Game, ResName},
    module::Stopped,
    save::{Inputs, Plan, archive_kind, refuse_the_games_own, write_archive},
};

/// The problems that a build mends, or reports in its own way.
const HANDLED: [&str; 5] = [
    "incomplete_module",
    "missing_texture",
    "missing_lightmap",
    "overridden",
    "no_blueprint",
];

/// How a module is to be built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BuildOptions {
    /// Without one, it is the document's game, or the installation's, or that of the first model.
    pub target: Option<Game>,
}

/// A module that has been written.
#[derive(Clone, Debug, PartialEq)]
pub struct Built {
    /// Where it was written.
    pub path: PathBuf,
    /// The game that it is for.
    pub game: Game,
    /// What to type in the game's console.
    pub warp: String,
    /// How many resources it holds.
    pub resources: usize,
    /// The files that installing it must not replace.
    pub(crate) inputs: Inputs,
}

/// Checks a document, and writes a module whose id is the stem of `path`. Nothing is written if
/// it fails or is cancelled.
pub fn build(
    document: &Document,
    library: &Library,
    path: &Path,
    options: &BuildOptions,
    progress: &Progress,
    log: &mut dyn FnMut(Note),
) -> Result<Built, FileError> {
    let (library, id) = (library.refreshed(document), folder::stem(path));
    archive_kind(path).ok_or_else(|| FileError::new(path, "a module's name must end in .mod"))?;
    refuse_the_games_own(path)?;
    if let Some(objection) = ResName::objection(&id) {
        return Err(FileError::new(
            path,
            format!("the module's name, `{id}`, {objection}"),
        ));
    }
    let (plan, mut packer) = (
        Plan::new(&Inputs::of(document), path)?,
        Packer::new(&library, log),
    );
    vet(document, &mut packer, path, options.target)?;
    let assembled = assemble(
        document,
        &mut packer,
        &id,
        options.target,
        Purpose::Build,
        progress,
    );
    assembled
        .map_err(|Stopped(cause)| FileError::new(path, format!("it was not built: {cause}")))?;
    packer.note_shared_files();
    log_contents(&mut packer);
    let resources = write_archive(&mut packer, plan, path)?;
    packer.log(format!(
        "wrote {resources} resources for {}",
        packer.game.title()
    ));
    Ok(Built {
        path: path.to_owned(),
        game: packer.game,
        warp: format!("warp {id}"),
        resources,
        // The module that was opened is the one that the game is to load the changes to.
        inputs: Inputs::for_saving(document, &library, &library.container),
    })
}

/// Fails if a problem stops a build, and logs the others.
pub(crate) fn vet(
    document: &Document,
    packer: &mut Packer,
    path: &Path,
    target: Option<Game>,
) -> Result<(), FileError> {
    let (blocking, others): (Vec<_>, Vec<_>) = check_build(document, packer.library, path, target)
        .into_iter()
        .partition(Problem::stops_a_build);
    if let Some(first) = blocking.first() {
        let more = if blocking.len() > 1 {
            format!(" (and {} more such errors)", blocking.len() - 1)
        } else {
            String::new()
        };
        return Err(FileError::new(
            path,
            format!("it was not built: {}{more}", first.message),
        ));
    }
    others
        .into_iter()
        .filter(|problem| !HANDLED.contains(&problem.code))
        .for_each(|problem| packer.warn(problem.message));
    Ok(())
}

/// Says what a module has that it was not opened with, and what it uses and does not have.
fn log_contents(packer: &mut Packer) {
    let library = packer.library;
    let (changed, added): (Vec<_>, Vec<_>) =
        (packer.files.keys().cloned()).partition(|name| library.original(name).is_some());
    let left = Vec::from_iter(packer.left_in_override.iter().cloned());
    if changed.is_empty() && added.is_empty() {
        packer.log("nothing was changed or added");
    }
    for (heading, names) in [
        ("changed", changed),
        ("added", added),
        (
            "not packed, since they are in override/ (add any that are yours as resources)",
            left,
        ),
    ] {
        if !names.is_empty() {
            let names = Vec::from_iter(names.iter().map(ResName::to_string));
            packer.log(format!("{heading}: {}", names.join(", ")));
        }
    }
}
