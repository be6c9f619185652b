//! The resources that a document can use: its own, those beside its file, and the game's.
//!
//! A document keeps resources as opaque bytes, under names that say how it came by them. What was
//! read is never changed, so saving can always tell what has been edited since.

mod text;
mod uses;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use maquette_scene::{Document, FileError, Resource, ResourceId, Transaction, read_bytes};

use crate::{
    Installation,
    fields::{FILE, Fields, GAME},
    folder,
    formats::{Archive, Blob, Fault, Game, Gff, Model, ResName, ResType, TwoDa},
    installation::module_files,
    look::Picture,
};

/// A snapshot. It is cheap to clone and to send to a worker, and clones share decoded textures.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The archive or the loose file that was opened.
    pub(crate) container: PathBuf,
    /// Each with its file's name and its bytes.
    pub(crate) archives: Vec<(String, Blob, Archive)>,
    pub(crate) own: BTreeMap<ResName, Blob>,
    pub(crate) borrowed: BTreeMap<ResName, Blob>,
    pub(crate) edited: BTreeMap<ResName, Blob>,
    pub(crate) nearby: Arc<BTreeMap<ResName, PathBuf>>,
    installation: Option<Arc<Installation>>,
    ignores_overrides: bool,
    tables: Cache<TwoDa>,
    pictures: Cache<Picture>,
}

type Cache<T> = Arc<Mutex<BTreeMap<String, Option<Arc<T>>>>>;

/// How a document came by some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResourceOrigin {
    Archive,
    /// Players do not have it, unless it is packed for them.
    File,
    /// It is a part of the game.
    Game,
    Edited,
    /// It is in the game's `override/`, where other people's mods are, so it is shown and not packed.
    Override,
    /// It is what a table or the journal was when it was first edited, which a patch is measured from.
    Baseline,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub name: ResName,
    pub bytes: Blob,
    pub origin: ResourceOrigin,
    /// The loose file that it was read from, if it was.
    pub file: Option<PathBuf>,
}

impl ResourceOrigin {
    pub fn prefix(self) -> &'static str {
        [
            "archive/",
            "file/",
            "game/",
            "edited/",
            "override/",
            "baseline/",
        ][self as usize]
    }

    /// Replaces what the document has from this origin under a name.
    pub fn put(self, tx: &mut Transaction, name: impl ToString, bytes: Arc<[u8]>) {
        let name = format!("{}{}", self.prefix(), name.to_string());
        match find_opaque(tx, &name) {
            Some(id) => tx.set_resource(id, Resource::Opaque { name, bytes }),
            None => tx.add_singleton(&name.clone(), Resource::Opaque { name, bytes }),
        }
    }

    /// Copies all that another document has from this origin. Returns whether there was any.
    pub fn copy(self, tx: &mut Transaction, from: &Document) -> bool {
        self.contents(from)
            .map(|(name, bytes)| self.put(tx, name, bytes.to_shared()))
            .count()
            > 0
    }

    pub fn remove(self, tx: &mut Transaction, name: &ResName) {
        if let Some(id) = find_opaque(tx, &format!("{}{name}", self.prefix())) {
            tx.remove_resource(id);
        }
    }

    pub fn contents(self, document: &Document) -> impl Iterator<Item = (&str, Blob)> {
        document
            .resources()
            .filter_map(move |(_, resource)| match resource {
                Resource::Opaque { name, bytes } => {
                    Some((name.strip_prefix(self.prefix())?, bytes.clone().into()))
                }
                _ => None,
            })
    }

    pub fn resources(self, document: &Document) -> impl Iterator<Item = (ResName, Blob)> {
        self.contents(document)
            .filter_map(|(name, bytes)| Some((ResName::parse(name)?, bytes)))
    }
}

impl Library {
    /// Gathers what a document can use, with or without a game.
    pub fn new(document: &Document, installation: Option<Arc<Installation>>) -> Self {
        let container = PathBuf::from(document.root().text(FILE).unwrap_or_default());
        let is_loose = ResType::of_path(&container).is_some()
            && ResourceOrigin::Archive.contents(document).next().is_none();
        let nearby = if is_loose {
            beside(&folder::around(&container))
        } else {
            Arc::default()
        };
        Self {
            container,
            nearby,
            installation,
            ..Self::default()
        }
        .refreshed(document)
    }

    /// The library of the same document after an edit or an undo. It reads nothing from disk.
    pub fn refreshed(&self, document: &Document) -> Self {
        let mut library = Self {
            container: self.container.clone(),
            own: ResourceOrigin::File.resources(document).collect(),
            borrowed: ResourceOrigin::Game.resources(document).collect(),
            edited: ResourceOrigin::Edited.resources(document).collect(),
            nearby: self.nearby.clone(),
            installation: self.installation.clone(),
            ..Self::default()
        };
        for (name, bytes) in BTreeMap::from_iter(ResourceOrigin::Archive.contents(document)) {
            _ = library.mount(name, bytes);
        }
        let is_cached =
            |(name, _): &(&ResName, &Blob)| !name.kind().is_gff() && name.kind() != ResType::NSS;
        if library
            .edited
            .iter()
            .filter(is_cached)
            .eq(self.edited.iter().filter(is_cached))
        {
            (library.tables, library.pictures) = (self.tables.clone(), self.pictures.clone());
        }
        library
    }

    /// The game that it falls back on.
    pub fn installation(&self) -> Option<&Arc<Installation>> {
        self.installation.as_ref()
    }

    /// What the module holds, with all that has been added to it.
    pub fn names(&self) -> Vec<ResName> {
        let added = self
            .edited
            .keys()
            .filter(|name| !self.own.contains_key(name));
        let mut names = Vec::from_iter(self.own.keys().chain(added).cloned());
        names.sort();
        names
    }

    /// A resource as the game would find it, but for two things. An edit comes before an override,
    /// and so does a GFF that the module holds, since that is the one that saving writes.
    pub fn get(&self, name: &ResName) -> Option<Blob> {
        self.find(std::slice::from_ref(name))
            .map(|found| found.bytes)
    }

    /// Whether a resource is to be had, without reading it.
    pub fn has(&self, name: &ResName) -> bool {
        [&self.edited, &self.own, &self.borrowed]
            .iter()
            .any(|origin| origin.contains_key(name))
            || self.nearby.contains_key(name)
            || self
                .installation
                .as_ref()
                .is_some_and(|game| game.has(name))
    }

    /// A 2DA, by its resref.
    pub fn table(&self, name: &str) -> Option<Arc<TwoDa>> {
        cached(&self.tables, name, || {
            TwoDa::read(&self.get(&ResType::TWO_DA.named(name))?).ok()
        })
    }

    /// A TGA or a TPC, by its resref.
    pub fn picture(&self, name: &str) -> Option<Arc<Picture>> {
        cached(&self.pictures, name, || Picture::read(self, name))
    }

    /// Falls back on an installation that has been read again, if it is the one that was in use.
    pub fn follow_installation(&mut self, game: &Arc<Installation>) {
        if self
            .installation
            .as_ref()
            .is_some_and(|old| old.root() == game.root())
        {
            (self.installation, self.tables, self.pictures) =
                (Some(game.clone()), Cache::default(), Cache::default());
        }
    }

    /// The game that new fields are made for: the document's, or else the first.
    pub fn game_for(&self, document: &Document) -> Game {
        self.game_of(document).unwrap_or(Game::K1)
    }

    /// The library of an archive, a loose file or an installation's KEY, with no document.
    pub(crate) fn of_file(
        path: &Path,
        installation: Option<Arc<Installation>>,
    ) -> Result<Self, FileError> {
        let mut library = Self {
            container: folder::absolute(path),
            installation,
            ..Self::default()
        };
        match ResType::of_path(path) {
            Some(ResType::MOD | ResType::RIM | ResType::ERF) => {
                for file in module_files(path) {
                    let name = file
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .to_lowercase();
                    library
                        .mount(&name, read_bytes(&file)?.into())
                        .map_err(|fault| fault.in_file(&file))?;
                }
            }
            Some(ResType::KEY) | None => {}
            Some(_) => library.nearby = beside(&folder::around(path)),
        }
        Ok(library)
    }

    /// The library as it would be if `override/` were empty.
    pub(crate) fn without_overrides(&self) -> Self {
        Self {
            ignores_overrides: true,
            tables: Cache::default(),
            pictures: Cache::default(),
            ..self.clone()
        }
    }

    /// Whether what is found under a name is a file in `override/` that the document did not open.
    pub(crate) fn is_overridden(&self, name: &ResName) -> bool {
        self.overriding_file(name).is_some()
    }

    /// The game that a document is for, unless it does not say.
    pub(crate) fn game_of(&self, document: &Document) -> Option<Game> {
        document
            .root()
            .text(GAME)
            .and_then(Game::from_id)
            .or(self.installation.as_ref().map(|game| game.game()))
    }

    /// A resource as it was when the document was opened.
    pub(crate) fn original(&self, name: &ResName) -> Option<&Blob> {
        self.own.get(name).or(self.borrowed.get(name))
    }

    /// What the document holds under a name now.
    pub(crate) fn held(&self, name: &ResName) -> Option<&Blob> {
        self.edited.get(name).or(self.original(name))
    }

    pub(crate) fn gff(&self, name: &ResName) -> Option<Gff> {
        Gff::read(&self.get(name)?).ok()
    }

    /// The error completes a sentence about something that needs the model.
    pub(crate) fn model(&self, name: &str) -> Result<(Model, [Found; 2]), String> {
        let [mdl, mdx] = [ResType::MDL, ResType::MDX].map(|kind| self.find(&[kind.named(name)]));
        let mdl = mdl.ok_or_else(|| format!("there is no {name}.mdl"))?;
        let mdx = mdx.unwrap_or(Found {
            name: ResType::MDX.named(name),
            bytes: Blob::default(),
            origin: mdl.origin,
            file: None,
        });
        let model = Model::read(&mdl.bytes, &mdx.bytes)
            .map_err(|fault| format!("{name}.mdl is damaged: {fault}"))?;
        Ok((model, [mdl, mdx]))
    }

    /// The first of several names, such as a texture's two, at the first level that has any.
    pub(crate) fn find(&self, names: &[ResName]) -> Option<Found> {
        let first = |origin, get: &dyn Fn(&ResName) -> Option<Blob>| {
            names.iter().find_map(|name| {
                Some(Found {
                    bytes: get(name)?,
                    name: name.clone(),
                    origin,
                    file: None,
                })
            })
        };
        let on_disk = |origin, file_of: &dyn Fn(&ResName) -> Option<PathBuf>| {
            let found = first(origin, &|name| {
                Some(read_bytes(&file_of(name)?).ok()?.into())
            })?;
            Some(Found {
                file: file_of(&found.name),
                ..found
            })
        };
        let own_gff = |name: &ResName| self.own.get(name).filter(|_| name.kind().is_gff()).cloned();
        let overriding = |name: &ResName| {
            Some(
                self.overriding_file(name)
                    .filter(|_| !self.ignores_overrides)?
                    .to_owned(),
            )
        };
        first(ResourceOrigin::File, &|name| self.edited.get(name).cloned())
            .or_else(|| first(ResourceOrigin::File, &own_gff))
            .or_else(|| on_disk(ResourceOrigin::Override, &overriding))
            .or_else(|| first(ResourceOrigin::File, &|name| self.own.get(name).cloned()))
            .or_else(|| {
                first(ResourceOrigin::Game, &|name| {
                    self.borrowed.get(name).cloned()
                })
            })
            .or_else(|| {
                on_disk(ResourceOrigin::File, &|name| {
                    Some(self.loose_file(name)?.to_owned())
                })
            })
            .or_else(|| {
                let (name, bytes) = self.installation.as_ref()?.find_packed(names)?;
                Some(Found {
                    name,
                    bytes,
                    origin: ResourceOrigin::Game,
                    file: None,
                })
            })
    }

    /// The files that the module's own resources were read from.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let loose = self
            .own
            .keys()
            .filter_map(|name| self.nearby.get(name).cloned());
        module_files(&self.container)
            .into_iter()
            .chain(loose)
            .collect()
    }

    /// A file beside the opened one, unless that folder is `override/`.
    pub(crate) fn loose_file(&self, name: &ResName) -> Option<&Path> {
        let path = self.nearby.get(name).map(PathBuf::as_path);
        path.filter(|&path| self.overriding_file(name) != Some(path))
    }

    /// The file in `override/` that hides a resource. None hides an edit, a GFF of the module's, or
    /// what the document read from that very folder, which saving may have written over since.
    fn overriding_file(&self, name: &ResName) -> Option<&Path> {
        let path = self.installation.as_ref()?.override_of(name)?;
        let is_opened = name.kind().is_gff() || path.parent() == self.container.parent();
        let is_ours = self.edited.contains_key(name) || is_opened && self.own.contains_key(name);
        (!is_ours).then_some(path)
    }

    fn mount(&mut self, name: &str, bytes: Blob) -> Result<(), Fault> {
        let archive = Archive::read(&bytes)?;
        for entry in &archive.entries {
            self.own
                .entry(entry.name.clone())
                .or_insert_with(|| entry.bytes.clone());
        }
        self.archives.push((name.to_owned(), bytes, archive));
        Ok(())
    }
}

/// The files of a folder, and of the folders in it where kits keep their pictures and extras.
pub(crate) fn beside(folder: &Path) -> Arc<BTreeMap<ResName, PathBuf>> {
    let inner = ["skyboxes", "doorway", "always", "lightmaps", "textures"]
        .into_iter()
        .filter_map(|name| folder::find(folder, name));
    Arc::new(
        inner
            .chain([folder.to_owned()])
            .flat_map(|folder| folder::resources(&folder, 0))
            .collect(),
    )
}

fn find_opaque(document: &Document, name: &str) -> Option<ResourceId> {
    let is_it = |resource: &Resource| matches!(resource, Resource::Opaque { name: known, .. } if known == name);
    document
        .resources()
        .find(|(_, resource)| is_it(resource))
        .map(|(id, _)| id)
}

fn cached<T>(cache: &Cache<T>, name: &str, read: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    cache
        .entry(name.to_ascii_lowercase())
        .or_insert_with(|| read().map(Arc::new))
        .clone()
}
