//! Writing a module as an archive, or as the game's several.

use std::path::Path;

use maquette_scene::FileError;

use super::{
    area::rename_area,
    plan::{Plan, beside, in_the_way},
};
use crate::{
    assembly::Packer,
    folder,
    formats::{Archive, ArchiveKind, Blob, ResName, ResType},
};

pub fn archive_kind(path: &Path) -> Option<ArchiveKind> {
    match ResType::of_path(path)? {
        ResType::MOD => Some(ArchiveKind::Mod),
        ResType::ERF => Some(ArchiveKind::Erf),
        ResType::RIM => Some(ArchiveKind::Rim),
        _ => None,
    }
}

/// Writes the archive at `path`, with the rest of a plan. Returns how many resources there are.
pub fn write(packer: &mut Packer, mut plan: Plan, path: &Path) -> Result<usize, FileError> {
    let library = packer.library;
    let archives = fill(packer, archive_kind(path).unwrap_or(ArchiveKind::Mod));
    let entries = archives.iter().flat_map(|(_, archive)| &archive.entries);
    let names = Vec::from_iter(entries.map(|entry| &entry.name));
    for hidden in names
        .iter()
        .filter(|name| !name.kind().is_shared())
        .filter_map(|name| library.installation()?.override_of(name))
    {
        packer.warn(format!(
            "the game takes {} in place of the module's",
            hidden.display()
        ));
    }
    let stem = folder::stem(path);
    let stem = stem.strip_suffix("_s").unwrap_or(&stem);
    let mut main = Blob::default();
    for (file, archive) in &archives {
        let untouched = library
            .archives
            .iter()
            .find(|(known, _, original)| known == file && original == archive);
        let bytes = match untouched {
            Some((_, bytes, _)) => bytes.clone(),
            None => archive.write().map_err(|fault| fault.in_file(path))?.into(),
        };
        let ending = ["_s.rim", "_dlg.erf"]
            .into_iter()
            .find(|ending| file.ends_with(ending));
        let name = format!("{stem}{}", ending.unwrap_or(".rim"));
        if archives.len() == 1
            || path
                .file_name()
                .is_some_and(|own| own.eq_ignore_ascii_case(&name))
        {
            main = bytes;
            continue;
        }
        let other = beside(path, &name);
        if other.exists() && !path.exists() {
            return Err(in_the_way(path, &other));
        }
        plan.add(&other, &bytes)?;
    }
    plan.write(&main).map(|()| names.len())
}

/// The archives with all that has been packed, each with the name of the file that it was read from.
fn fill<'a>(packer: &Packer<'a>, kind: ArchiveKind) -> Vec<(&'a str, Archive)> {
    let library = packer.library;
    let opened = library.archives.iter();
    let mut archives =
        Vec::from_iter(opened.map(|(name, _, archive)| (name.as_str(), archive.clone())));
    let mut files = packer.files.clone();
    if archives.is_empty() {
        archives.push(("", Archive::new(kind)));
        for (name, bytes) in &library.own {
            files.entry(name.clone()).or_insert_with(|| bytes.clone());
        }
        // A loose file can have any name, and a resource cannot.
        if ResName::objection(&packer.area).is_some() {
            rename_area(&mut files, &packer.area, &ResName::stem_like(&packer.area));
        }
    }
    if kind != ArchiveKind::Rim || archives[0].1.kind != ArchiveKind::Rim {
        for (_, other) in archives.split_off(1) {
            let entries = other.entries.into_iter();
            let entries =
                Vec::from_iter(entries.filter(|entry| archives[0].1.get(&entry.name).is_none()));
            archives[0].1.entries.extend(entries);
        }
        archives[0].1.kind = kind;
    }
    for (name, bytes) in files {
        let holder = archives
            .iter()
            .position(|(_, archive)| archive.get(&name).is_some());
        let is_area = [ResType::ARE, ResType::GIT, ResType::IFO].contains(&name.kind());
        let usual = archives
            .iter()
            .position(|(file, _)| !is_area && file.ends_with("_s.rim"));
        archives[holder.or(usual).unwrap_or(0)].1.set(name, bytes);
    }
    archives
}
