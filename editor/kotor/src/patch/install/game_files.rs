//! A game's files as a patch has changed them so far, before any is written.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use maquette_scene::read_bytes;

use crate::{
    folder,
    formats::{Archive, Blob, Fault, ResName, ResType},
};

pub struct GameFiles {
    root: PathBuf,
    /// The files that have changed, by their paths from the root.
    changed: BTreeMap<PathBuf, Blob>,
    /// The modules whose resources have been looked at, and whether any has changed.
    archives: BTreeMap<PathBuf, (Archive, bool)>,
    /// The path that each path of the patch stands for, by that in lower case.
    spellings: BTreeMap<String, PathBuf>,
}

impl GameFiles {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            changed: BTreeMap::new(),
            archives: BTreeMap::new(),
            spellings: BTreeMap::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A file in a folder, or a resource in a module.
    pub fn get(&mut self, destination: &str, name: &str) -> Result<Option<Blob>, String> {
        match self.archive(destination)? {
            Some((archive, _)) => Ok(archive.get(&resource_name(name)?).cloned()),
            None => {
                let path = self.locate(&format!("{destination}/{name}"))?;
                self.read(&path)
            }
        }
    }

    pub fn put(&mut self, destination: &str, name: &str, bytes: Blob) -> Result<(), String> {
        if let Some((archive, is_changed)) = self.archive(destination)? {
            archive.set(resource_name(name)?, bytes);
            *is_changed = true;
            return Ok(());
        }
        let path = self.locate(&format!("{destination}/{name}"))?;
        refuse_the_games_own(&path)?;
        // A patch is data for the game. Whatever else it copied could be run with the player's rights.
        let is_media = path.extension().is_some_and(|ending| {
            ["bik", "mp3"]
                .iter()
                .any(|it| ending.eq_ignore_ascii_case(it))
        });
        if ResType::of_path(&path).is_none() && !is_media {
            return Err(format!(
                "{name} is not one of the game's kinds of file, so Maquette does not install it"
            ));
        }
        self.archives.remove(&path);
        self.changed.insert(path, bytes);
        Ok(())
    }

    /// The files that differ from those on disk.
    pub fn finish(mut self) -> Result<BTreeMap<PathBuf, Blob>, Fault> {
        for (path, (archive, _)) in self
            .archives
            .into_iter()
            .filter(|(_, (_, is_changed))| *is_changed)
        {
            self.changed.insert(path, archive.write()?.into());
        }
        self.changed.retain(|path, bytes| {
            !read_bytes(&self.root.join(path)).is_ok_and(|old| old == **bytes)
        });
        Ok(self.changed)
    }

    /// The module that a destination names, unless it names a folder.
    fn archive(&mut self, destination: &str) -> Result<Option<&mut (Archive, bool)>, String> {
        let path = self.locate(destination)?;
        refuse_the_games_own(&path)?;
        if ResType::of_path(&path) != Some(ResType::MOD) {
            return Ok(None);
        }
        if !self.archives.contains_key(&path) {
            let bytes = self
                .read(&path)?
                .ok_or_else(|| format!("the game has no {destination}"))?;
            let archive = Archive::read(&bytes)
                .map_err(|fault| format!("{destination} is damaged: {fault}"))?;
            self.archives.insert(path.clone(), (archive, false));
        }
        Ok(self.archives.get_mut(&path))
    }

    fn read(&self, path: &Path) -> Result<Option<Blob>, String> {
        let file = self.root.join(path);
        let on_disk = || {
            file.exists().then(|| {
                read_bytes(&file)
                    .map(Blob::from)
                    .map_err(|error| error.to_string())
            })
        };
        self.changed
            .get(path)
            .cloned()
            .map(Ok)
            .or_else(on_disk)
            .transpose()
    }

    /// A path of the patch as one from the root, in the letter case that the game has it in.
    fn locate(&mut self, written: &str) -> Result<PathBuf, String> {
        let (mut path, mut key) = (PathBuf::new(), String::new());
        for step in written
            .split(['\\', '/'])
            .filter(|step| !["", "."].contains(step))
        {
            if step.trim_matches(['.', ' ']).is_empty() || step.contains(':') {
                return Err(format!("{written} is outside the game's folder"));
            }
            key += &format!("/{}", step.to_lowercase());
            let find = || {
                let found = folder::find(&self.root.join(&path), step);
                // The ports for Linux and macOS look only for names in lower case.
                path.join(
                    found
                        .as_deref()
                        .and_then(Path::file_name)
                        .unwrap_or(step.to_lowercase().as_ref()),
                )
            };
            path = self
                .spellings
                .entry(key.clone())
                .or_insert_with(find)
                .clone();
        }
        Ok(path)
    }
}

fn resource_name(name: &str) -> Result<ResName, String> {
    ResName::parse(name).ok_or_else(|| format!("{name} cannot be in a module"))
}

fn refuse_the_games_own(path: &Path) -> Result<(), String> {
    match ResType::of_path(path) {
        Some(ResType::RIM | ResType::ERF | ResType::BIF | ResType::KEY) => Err(format!(
            "{} is one of the game's own archives, which Maquette never writes: use HoloPatcher",
            path.display()
        )),
        _ => Ok(()),
    }
}
