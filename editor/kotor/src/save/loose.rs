//! Writing an area, or one of its files, as loose files in a folder that may hold others.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, is_same_file, read_bytes};

use super::{
    area::{AREA_FILES, rename_area},
    plan::{Inputs, Plan, in_the_way},
};
use crate::{
    Library,
    assembly::Packer,
    folder,
    formats::{Blob, ResName, ResType},
    module::gather,
};

/// A loose file that is to be written, and what is in its folder already.
pub struct Target<'a> {
    path: &'a Path,
    name: ResName,
    /// Whether the area's other files go with it, as they do with a layout, and with any file that
    /// is saved where it was opened.
    pub is_whole: bool,
    in_folder: BTreeMap<ResName, PathBuf>,
    /// Those that are there for the file which is being replaced.
    earlier: BTreeSet<ResName>,
}

impl<'a> Target<'a> {
    pub fn new(library: &Library, path: &'a Path, name: ResName) -> Self {
        let earlier = Library::of_file(path, None).and_then(|library| gather(path, library));
        let earlier = earlier.map(|(library, _)| library.used_by(library.names().into_iter()));
        Self {
            path,
            is_whole: name.kind() == ResType::LYT || is_same_file(path, &library.container),
            name,
            in_folder: folder::resources(&folder::around(path), 0),
            earlier: earlier.unwrap_or_default(),
        }
    }

    /// Tells a packer which names are other people's here, and which files are out of date.
    pub fn prepare(&self, inputs: &Inputs, packer: &mut Packer) {
        let library = packer.library;
        for (name, path) in &self.in_folder {
            let is_found_here = library.held(name).is_none()
                && library
                    .nearby
                    .get(name)
                    .is_some_and(|found| is_same_file(found, path));
            let is_made_for_area =
                AREA_FILES.contains(&name.kind()) || name.stem().starts_with("lbl_map");
            if !self.earlier.contains(name)
                || inputs.has(path)
                || is_found_here && !is_made_for_area
            {
                packer.reserved.insert(name.clone());
            } else if self.is_whole && name.stem() == self.name.stem() {
                packer.outdated.insert(name.kind());
            }
        }
    }

    /// Writes it and the files that go with it, with the rest of a plan.
    pub fn write(&self, packer: &mut Packer, mut plan: Plan) -> Result<(), FileError> {
        let library = packer.library;
        // What is the game's own stays there, unless it is needed here under another name.
        let is_the_games =
            |name: &ResName| !library.own.contains_key(name) && !packer.files.contains_key(name);
        let mut files = BTreeMap::from_iter(
            (library
                .borrowed
                .iter()
                .chain(&library.own)
                .chain(&packer.files))
            .map(|(name, bytes)| (name.clone(), bytes.clone())),
        );
        let main = self.main_among(&files, &packer.area)?;
        let bytes = files.remove(&main).unwrap_or_default();
        let is_area = AREA_FILES.contains(&main.kind());
        files.retain(|name, _| {
            let is_renamed =
                is_area && name.stem() == main.stem() && main.stem() != self.name.stem();
            !is_the_games(name)
                || is_renamed
                || self.earlier.contains(name) && self.in_folder.contains_key(name)
                || main.kind() == ResType::MDL
        });
        let mdx = (main.kind() == ResType::MDL)
            .then(|| files.remove(&ResType::MDX.named(main.stem())))
            .flatten();
        if !self.is_whole {
            let left_out = files
                .keys()
                .filter(|name| packer.files.contains_key(name))
                .count();
            if left_out > 0 {
                packer.warn(format!("{left_out} other resources are new or changed, and are left out: save a .lyt or a .mod to keep them"));
            }
            files.clear();
        } else if is_area {
            rename_area(&mut files, main.stem(), self.name.stem());
        }
        files.extend(mdx.map(|mdx| (ResType::MDX.named(self.name.stem()), mdx)));
        if let Some(objection) =
            ResName::objection(self.name.stem()).filter(|_| main.stem() != self.name.stem())
        {
            packer.warn(format!(
                "the game cannot load it as `{}`, which {objection}",
                self.name.stem()
            ));
        }
        for (name, bytes) in &files {
            self.add(packer, &mut plan, name, bytes)?;
        }
        plan.write(&bytes)
    }

    /// The resource that the file is to hold.
    fn main_among(
        &self,
        files: &BTreeMap<ResName, Blob>,
        area: &str,
    ) -> Result<ResName, FileError> {
        let kind = self.name.kind();
        let of_kind = Vec::from_iter(files.keys().filter(|name| name.kind() == kind));
        let named = [self.name.clone(), kind.named(area)]
            .into_iter()
            .find(|name| files.contains_key(name));
        let cause = match (named, &of_kind[..]) {
            (Some(name), _) => return Ok(name),
            (None, &[only]) => return Ok(only.clone()),
            (None, []) => format!("the level has nothing to put in a .{kind}"),
            (None, [first, ..]) => format!(
                "the level has {} such files, and this can be only one: name it after one, such as {first}, or save a .lyt or a .mod",
                of_kind.len()
            ),
        };
        Err(FileError::new(self.path, cause))
    }

    /// Adds a further file, which replaces only one that is the area's own.
    fn add(
        &self,
        packer: &mut Packer,
        plan: &mut Plan,
        name: &ResName,
        bytes: &[u8],
    ) -> Result<(), FileError> {
        if let Some(objection) =
            ResName::objection(name.stem()).filter(|_| name.stem() != self.name.stem())
        {
            packer.warn(format!("{name} is left out: its name {objection}"));
            return Ok(());
        }
        let Some(file) = self.in_folder.get(name) else {
            return plan.add(&self.path.with_file_name(name.to_string()), bytes);
        };
        if read_bytes(file).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let library = packer.library;
        let is_opened = library.held(name).is_some()
            && library
                .nearby
                .get(name)
                .is_some_and(|own| is_same_file(own, file));
        let is_shared = [
            ResType::TGA,
            ResType::TPC,
            ResType::TXI,
            ResType::TWO_DA,
            ResType::IFO,
        ]
        .contains(&name.kind());
        let is_own = is_opened && is_same_file(self.path, &library.container)
            || !packer.reserved.contains(name);
        if is_own {
            plan.add(file, bytes)
        } else if is_shared && !library.edited.contains_key(name) {
            packer.warn(format!(
                "{name} is left out, since the folder has another of that name"
            ));
            Ok(())
        } else {
            Err(in_the_way(self.path, file))
        }
    }
}
