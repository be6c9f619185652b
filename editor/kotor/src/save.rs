//! Writing a document to the game's files.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{Document, FileError, Progress, is_same_file, read_bytes, write_atomically};

use crate::{
    BuildOptions, Installation, Library, Note,
    assembly::{Packer, Purpose, assemble},
    build,
    checks::exceeded_limits,
    fields::{AREA, Fields},
    folder,
    formats::{Archive, ArchiveKind, Blob, ResName, ResType},
    kit::indoor,
    module::Stopped,
};

/// Writes a file in the [`Format`](crate::Format) of its extension, and returns what could not be
/// kept. A level that was not opened from the game's files is built.
pub fn save(document: &Document, library: &Library, path: &Path) -> Result<Vec<String>, FileError> {
    let library = &library.refreshed(document);
    if indoor::is_one(path) {
        let (bytes, notes) = indoor::write(document, library, path);
        return overwrite(path, &bytes).map(|()| notes);
    }
    refuse_the_games_own(path)?;
    let name = ResName::of_path(path)
        .ok_or_else(|| FileError::new(path, "it is not one of KotOR's kinds of file"))?;
    let is_archive = archive_kind(path).is_some();
    let is_module = document.root().has(AREA);
    let mut notes = Vec::new();
    let mut log = |note: Note| notes.extend(note.is_warning.then_some(note.text));
    if is_archive && !is_module {
        build(
            document,
            library,
            path,
            &BuildOptions::default(),
            &Progress::default(),
            &mut log,
        )?;
        return Ok(notes);
    }
    let mut packer = Packer::new(library, &mut log);
    let purpose = if is_module {
        Purpose::Save
    } else {
        Purpose::Build
    };
    assemble(
        document,
        &mut packer,
        name.stem(),
        None,
        purpose,
        &Progress::default(),
    )
    .map_err(|Stopped(cause)| FileError::new(path, cause))?;
    exceeded_limits(document)
        .into_iter()
        .for_each(|problem| packer.warn(problem.message));
    if is_archive {
        write_archive(&mut packer, path)?;
    } else {
        write_loose(document, &mut packer, &name, path)?;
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

/// Writes one resource as saving the module would, edits and all.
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
    let bytes = packer
        .files
        .remove(name)
        .or_else(|| library.held(name).cloned())
        .or_else(|| library.get(name));
    write_atomically(
        path,
        &bytes.ok_or_else(|| FileError::new(path, format!("there is no {name} to export")))?,
    )
}

pub(crate) fn archive_kind(path: &Path) -> Option<ArchiveKind> {
    match ResType::of_path(path)? {
        ResType::MOD => Some(ArchiveKind::Mod),
        ResType::ERF => Some(ArchiveKind::Erf),
        ResType::RIM => Some(ArchiveKind::Rim),
        _ => None,
    }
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

/// Returns how many resources there are.
pub(crate) fn write_archive(packer: &mut Packer, path: &Path) -> Result<usize, FileError> {
    let (library, kind) = (
        packer.library,
        archive_kind(path).unwrap_or(ArchiveKind::Mod),
    );
    let mut archives = Vec::from_iter(
        library
            .archives
            .iter()
            .map(|(name, _, archive)| (name.as_str(), archive.clone())),
    );
    if archives.is_empty() {
        let loose = &mut archives.push_mut(("", Archive::new(kind))).1;
        library
            .own
            .iter()
            .for_each(|(name, bytes)| loose.set(name.clone(), bytes.clone()));
    }
    if kind != ArchiveKind::Rim || archives[0].1.kind != ArchiveKind::Rim {
        for (_, other) in archives.split_off(1) {
            let entries = Vec::from_iter(
                other
                    .entries
                    .into_iter()
                    .filter(|entry| archives[0].1.get(&entry.name).is_none()),
            );
            archives[0].1.entries.extend(entries);
        }
        archives[0].1.kind = kind;
    }
    for (name, bytes) in &packer.files {
        let holder = archives
            .iter()
            .position(|(_, archive)| archive.get(name).is_some());
        let is_area = [ResType::ARE, ResType::GIT, ResType::IFO].contains(&name.kind());
        let usual = archives
            .iter()
            .position(|(file, _)| !is_area && file.ends_with("_s.rim"));
        archives[holder.or(usual).unwrap_or(0)]
            .1
            .set(name.clone(), bytes.clone());
    }
    let names = Vec::from_iter(
        archives
            .iter()
            .flat_map(|(_, archive)| &archive.entries)
            .map(|entry| entry.name.clone()),
    );
    for hidden in names
        .iter()
        .filter_map(|name| library.installation()?.override_of(name))
    {
        packer.warn(format!(
            "the game takes {} in place of the module's",
            hidden.display()
        ));
    }
    let mut files = Vec::new();
    for (file, archive) in &archives {
        let untouched = library
            .archives
            .iter()
            .find(|(known, _, original)| known == file && original == archive);
        let bytes = untouched
            .map_or_else(
                || archive.write().map(Blob::from),
                |(_, bytes, _)| Ok(bytes.clone()),
            )
            .map_err(|fault| fault.in_file(path))?;
        let ending = ["_s.rim", "_dlg.erf"]
            .into_iter()
            .find(|ending| archives.len() > 1 && file.ends_with(ending));
        let stem = folder::stem(path);
        let stem = stem.strip_suffix("_s").unwrap_or(&stem);
        files.push((
            if archives.len() > 1 {
                beside(path, &format!("{stem}{}", ending.unwrap_or(".rim")))
            } else {
                path.to_owned()
            },
            bytes,
        ));
    }
    files
        .iter()
        .try_for_each(|(path, bytes)| overwrite(path, bytes))?;
    Ok(names.len())
}

/// A layout takes all the area's files along, and so does any file that is saved where it was opened.
fn write_loose(
    document: &Document,
    packer: &mut Packer,
    target: &ResName,
    path: &Path,
) -> Result<(), FileError> {
    let library = packer.library;
    let mut all = BTreeMap::from_iter(
        library
            .borrowed
            .iter()
            .chain(&library.own)
            .chain(&packer.files)
            .map(|(name, bytes)| (name.clone(), bytes.clone())),
    );
    let of_kind = Vec::from_iter(
        all.keys()
            .filter(|name| name.kind() == target.kind())
            .cloned(),
    );
    let area = document
        .root()
        .text(AREA)
        .map(|area| target.kind().named(area));
    let main = [Some(target.clone()), area]
        .into_iter()
        .flatten()
        .find(|name| all.contains_key(name));
    let main = main.or_else(|| of_kind.first().cloned().filter(|_| of_kind.len() == 1)).ok_or_else(|| {
        let cause = match of_kind.first() {
            Some(first) => format!("the level has {} such files, and this can be only one: name it after one, such as {first}, or save a .lyt or a .mod", of_kind.len()),
            None => format!("the level has nothing to put in a .{}", target.kind()),
        };
        FileError::new(path, cause)
    })?;
    let is_whole = target.kind() == ResType::LYT || is_same_file(path, &library.container);
    let (mut files, mut left_out) = (
        vec![(path.to_owned(), all.remove(&main).unwrap_or_default())],
        0,
    );
    for (name, bytes) in all {
        let is_twin = name.stem() == main.stem()
            && (name.kind() == ResType::MDX) == (main.kind() == ResType::MDL);
        let is_area = [
            ResType::LYT,
            ResType::VIS,
            ResType::GIT,
            ResType::ARE,
            ResType::PTH,
            ResType::MDX,
        ]
        .contains(&name.kind());
        let name_there = if is_twin && is_area {
            name.kind().named(target.stem())
        } else {
            name.clone()
        };
        let file = beside(path, &name_there.to_string());
        let is_ours = library.own.contains_key(&name) || packer.files.contains_key(&name);
        if let Some(objection) =
            ResName::objection(name_there.stem()).filter(|_| name_there.stem() != target.stem())
        {
            packer.warn(format!("{name} is left out: its name {objection}"));
        } else if is_twin && main.kind() == ResType::MDL
            || is_whole && (is_ours || name_there != name || file.exists())
        {
            files.push((file, bytes));
        } else {
            left_out += usize::from(packer.files.contains_key(&name));
        }
    }
    if left_out > 0 {
        packer.warn(format!("{left_out} other resources are new or changed, and are left out: save a .lyt or a .mod to keep them"));
    }
    files
        .iter()
        .try_for_each(|(path, bytes)| overwrite(path, bytes))
}

/// A file in the same folder, in the letter case that it already has.
fn beside(path: &Path, name: &str) -> PathBuf {
    folder::find(&folder::around(path), name).unwrap_or_else(|| path.with_file_name(name))
}

/// Replaces a file that differs. The first time, it is kept as `NAME.bak`.
pub(crate) fn overwrite(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let backup = path.with_added_extension("bak");
    if path.exists() {
        let old = read_bytes(path)?;
        if old == bytes {
            return Ok(());
        } else if !backup.exists() {
            write_atomically(&backup, &old)?;
        }
    }
    write_atomically(path, bytes)
}
