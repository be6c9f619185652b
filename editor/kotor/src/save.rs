//! Writing a document to the game's files.

mod archive;
mod area;
mod loose;
mod plan;

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{Document, FileError, Progress, Reader, to_text};

pub(crate) use self::{
    archive::{archive_kind, write as write_archive},
    plan::{Inputs, Plan},
};
use self::{
    loose::Target,
    plan::{beside, in_the_way},
};
use crate::{
    BuildOptions, Installation, Library, Note,
    assembly::{Packer, Purpose, assemble, terrain},
    build::{build, vet},
    checks::check_save,
    folder,
    formats::{ResName, ResType},
    is_module,
    kit::indoor,
    library::ResourceOrigin,
    module::{Area, Stopped},
    side_file,
};

/// Writes a file in the [`Format`](crate::Format) of its extension, and returns what could not be
/// kept. A level that was not opened from the game's files is built. A module that was has a side
/// file written with it, for whatever it holds that the game's formats cannot.
pub fn save(document: &Document, library: &Library, path: &Path) -> Result<Vec<String>, FileError> {
    let library = &library.refreshed(document);
    let inputs = Inputs::for_saving(document, library, path);
    if indoor::is_one(path) {
        let (bytes, notes) = indoor::write(document, library, path);
        return Plan::new(&inputs, path)?.write(&bytes).map(|()| notes);
    }
    refuse_the_games_own(path)?;
    let name = ResName::of_path(path)
        .ok_or_else(|| FileError::new(path, "it is not one of KotOR's kinds of file"))?;
    let mut notes = Vec::new();
    let mut log = |note: Note| notes.extend(note.is_warning.then_some(note.text));
    let (is_module, progress) = (is_module(document), Progress::default());
    if archive_kind(path).is_some() && !is_module {
        build(
            document,
            library,
            path,
            &BuildOptions::default(),
            &progress,
            &mut log,
        )?;
        return Ok(notes);
    }

    let (mut plan, mut packer) = (Plan::new(&inputs, path)?, Packer::new(library, &mut log));
    let loose = archive_kind(path)
        .is_none()
        .then(|| Target::new(library, path, name.clone()));
    let is_whole = loose.as_ref().is_none_or(|target| target.is_whole);
    if is_whole && !is_module {
        vet(document, &mut packer, path, None)?;
    } else {
        for problem in check_save(document, library, path) {
            packer.warn(problem.message);
        }
    }
    if let Some(target) = &loose {
        target.prepare(&inputs, &mut packer);
    }
    // The side file must know the rooms that terrain becomes, or it would bring the terrain back over them.
    let as_rooms =
        (is_module && terrain::has_terrain(document)).then(|| terrain::as_rooms(document));
    if as_rooms.is_some() {
        packer.warn("terrain became rooms of meshes: save a .level too, to sculpt it again");
    }
    let document = as_rooms.as_ref().unwrap_or(document);
    let purpose = if is_module {
        Purpose::Save
    } else {
        Purpose::Build
    };
    assemble(document, &mut packer, name.stem(), None, purpose, &progress)
        .map_err(|Stopped(cause)| FileError::new(path, cause))?;
    if is_whole && (loose.is_none() || folder::around(path) != folder::around(&library.container)) {
        packer.add_loose_files(std::iter::empty());
    }
    if is_module && (is_whole || Area::of(document, library).lone == Some(name.kind())) {
        add_side_file(document, &mut packer, &mut plan, path)?;
    }
    match loose {
        Some(target) => target.write(&mut packer, plan)?,
        None => _ = write_archive(&mut packer, plan, path)?,
    }
    Ok(notes)
}

/// Where Save should write a file that was opened: there, or for one of the game's own archives
/// to the `.mod` that takes its place.
pub fn save_path(opened: &Path) -> PathBuf {
    let Some(root) = the_games_own(opened) else {
        return opened.to_owned();
    };
    let stem = folder::stem(opened);
    let modules = folder::find(&root, "modules").unwrap_or_else(|| root.join("modules"));
    modules.join(format!(
        "{}.mod",
        stem.strip_suffix("_s")
            .or(stem.strip_suffix("_dlg"))
            .unwrap_or(&stem)
    ))
}

/// Writes one resource as saving the module would, edits and all. A model takes its MDX along.
pub fn export_resource(
    document: &Document,
    library: &Library,
    name: &ResName,
    path: &Path,
) -> Result<(), FileError> {
    refuse_the_games_own(path)?;
    let (library, mut log) = (library.refreshed(document), drop);
    let mut packer = Packer::new(&library, &mut log);
    assemble(
        document,
        &mut packer,
        name.stem(),
        None,
        Purpose::Save,
        &Progress::default(),
    )
    .map_err(|Stopped(cause)| FileError::new(path, cause))?;
    let bytes = |name: &ResName| {
        let held = packer.files.get(name).or(library.held(name));
        held.cloned().or_else(|| library.get(name))
    };
    let mut plan = Plan::new(&Inputs::of(document), path)?;
    if let Some(mdx) =
        bytes(&ResType::MDX.named(name.stem())).filter(|_| name.kind() == ResType::MDL)
    {
        let file = beside(path, &format!("{}.mdx", folder::stem(path)));
        if file.exists() && !path.exists() {
            return Err(in_the_way(path, &file));
        }
        plan.add(&file, &mdx)?;
    }
    plan.write(
        &bytes(name)
            .ok_or_else(|| FileError::new(path, format!("there is no {name} to export")))?,
    )
}

pub(crate) fn refuse_the_games_own(path: &Path) -> Result<(), FileError> {
    match the_games_own(path) {
        Some(_) => Err(FileError::new(
            path,
            format!(
                "the game's own archives are never written: save {}, which it loads in their place",
                save_path(path).display()
            ),
        )),
        None => Ok(()),
    }
}

/// The installation in which a path is, or would be taken for, one of the game's own archives.
fn the_games_own(path: &Path) -> Option<PathBuf> {
    // A symbolic link is followed when writing, whatever it is called.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    ResType::of_path(&target)
        .filter(|kind| [ResType::RIM, ResType::ERF, ResType::BIF, ResType::KEY].contains(kind))?;
    Installation::around(&target)
}

/// A module that has nothing for a side file gets none, but one that is there is brought up to date.
fn add_side_file(
    document: &Document,
    packer: &mut Packer,
    plan: &mut Plan,
    module: &Path,
) -> Result<(), FileError> {
    let path = side_file::path_for(module);
    let mut kept =
        side_file::keep(document, &packer.origins).map_err(|error| FileError::new(&path, error))?;
    kept.is_needed |= kept
        .document
        .alter(|tx| ResourceOrigin::Baseline.copy(tx, document));
    for name in kept.lost {
        packer.warn(format!("“{name}” is left out: unpack the prefab that it is in, and take out of it whatever the game stores"));
    }
    if path.exists() && Reader::NATIVE.load(&path, &Progress::default()).is_err() {
        plan.set_aside(&path)?;
    }
    if kept.is_needed || path.exists() {
        plan.add(&path, to_text(&kept.document, Some(&path)).as_bytes())?;
    }
    Ok(())
}
