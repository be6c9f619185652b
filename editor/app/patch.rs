//! `maquette patch`, `install-patch` and `uninstall-patch`.

use std::{path::Path, sync::Arc};

use maquette_kotor::{
    Installation, Sources,
    patch::{self, Contents, Patch},
};
use maquette_scene::Progress;
use maquette_workbench::{files::paths::file_name, units::counted};

use crate::outcome::{Answer, Outcome, print, say};

pub fn make(sources: &Sources, base: &Path, edited: &Path, output: &Path) -> Outcome {
    let (game, title) = (
        sources.installation_for(Some(base)),
        file_name(&std::path::absolute(output)?),
    );
    let patch = Patch::between(
        &Contents::read(base)?,
        Contents::read(edited)?,
        game.as_deref(),
        &title,
    );
    let patch = patch.map_err(|fault| fault.in_file(edited))?;
    patch.notes.iter().for_each(|note| say!("warning: {note}"));
    if patch.is_empty() {
        say!("there is no difference that a patch can hold, so nothing was written");
        return Ok(Answer::No);
    }
    patch.write(output)?;
    patch.summary.iter().for_each(print);
    Ok(Answer::Yes)
}

pub fn install(sources: &Sources, folder: &Path) -> Outcome {
    let installed = patch::install(folder, named_game(sources)?.root(), &Progress::default())?;
    print(format!(
        "installed {}: {}",
        installed.title,
        counted(installed.files.len(), "file")
    ));
    Ok(Answer::Yes)
}

pub fn uninstall(sources: &Sources) -> Outcome {
    let removed = patch::uninstall(named_game(sources)?.root())?;
    print(format!(
        "took out {}: {}",
        removed.title,
        counted(removed.files.len(), "file")
    ));
    Ok(Answer::Yes)
}

/// A game that was only found is never changed.
fn named_game(sources: &Sources) -> Outcome<&Arc<Installation>> {
    Ok(sources
        .game
        .as_ref()
        .ok_or("name the installation with --game")?)
}
