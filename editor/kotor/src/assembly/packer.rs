//! The resources that are to be written, their names, and the log.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use glam::Vec3;
use maquette_scene::{Address, read_bytes};

use crate::{
    Library,
    formats::{Blob, Game, Model, ResName, ResType},
    module::verify,
    side_file::Item,
};

/// A line of a build's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Whether something did not carry over, or may not work in the game.
    pub is_warning: bool,
    /// What happened, in words for the modder.
    pub text: String,
}

/// What the document's nodes have become in the game's files.
#[derive(Default)]
pub struct Origins {
    /// A mesh may have become several parts of a model.
    pub items: Vec<(Address, Item)>,
    /// The middle of each run of edges that lead to another room.
    pub doorways: Vec<Vec3>,
}

pub struct Packer<'a> {
    pub library: &'a Library,
    pub files: BTreeMap<ResName, Blob>,
    pub game: Game,
    /// The name of the area.
    pub area: String,
    pub origins: Origins,
    /// The names that other people's files have where the resources are going.
    pub reserved: BTreeSet<ResName>,
    /// The types of the area's files that an earlier save left where the resources are going. They
    /// are written even if they are empty, or what has been undone since would come back.
    pub outdated: BTreeSet<ResType>,
    /// The files in `override/` that are used, and are not packed.
    pub left_in_override: BTreeSet<ResName>,
    /// What the names that are made up start with.
    pub(super) prefix: String,
    /// The pictures that have been packed, by their files, with the names that they were given.
    pictures: Vec<(Vec<(ResType, Blob)>, String)>,
    /// The next number to try, for each kind of name.
    counts: BTreeMap<&'static str, usize>,
    warned: Vec<String>,
    log: &'a mut dyn FnMut(Note),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.is_warning { "warning: " } else { "" },
            self.text
        )
    }
}

impl<'a> Packer<'a> {
    pub fn new(library: &'a Library, log: &'a mut dyn FnMut(Note)) -> Self {
        Self {
            library,
            files: library.edited.clone(),
            game: Game::K1,
            area: String::new(),
            origins: Origins::default(),
            reserved: BTreeSet::new(),
            outdated: BTreeSet::new(),
            left_in_override: BTreeSet::new(),
            prefix: String::new(),
            pictures: Vec::new(),
            counts: BTreeMap::new(),
            warned: Vec::new(),
            log,
        }
    }

    pub fn log(&mut self, text: impl Into<String>) {
        (self.log)(Note {
            is_warning: false,
            text: text.into(),
        });
    }

    /// Each warning is given once.
    pub fn warn(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.warned.contains(&text) {
            self.warned.push(text.clone());
            (self.log)(Note {
                is_warning: true,
                text,
            });
        }
    }

    /// A resource that could not be read is never written over.
    pub(super) fn replace(&mut self, name: ResName, bytes: impl Into<Blob>) {
        if self.library.held(&name).is_some() && verify(self.library, &name).is_err() {
            self.warn(format!("{name} is damaged and is kept as it is, so the changes that belong in it are not written"));
        } else {
            self.files.insert(name, bytes.into());
        }
    }

    /// Packs a resource, unless the module has one of its name.
    pub(super) fn add(&mut self, name: ResName, bytes: impl Into<Blob>) {
        if !self.library.own.contains_key(&name) {
            self.files.entry(name).or_insert_with(|| bytes.into());
        }
    }

    /// Notes what a node has become.
    pub(super) fn record(&mut self, node: &Address, item: Item) {
        self.origins.items.push((node.clone(), item));
    }

    /// Packs the files beside the opened one that the module uses, or that `more` resources do.
    pub fn add_loose_files(&mut self, more: impl Iterator<Item = ResName>) {
        let library = self.library;
        let made = self.files.iter().filter(|(name, _)| name.kind().is_gff());
        let made = Vec::from_iter(made.flat_map(|(name, bytes)| library.references(name, bytes)));
        for name in library.used_by(library.names().into_iter().chain(made).chain(more)) {
            if library.held(&name).is_some() {
                continue;
            }
            if library.is_overridden(&name) {
                self.left_in_override.insert(name.clone());
            }
            if let Some(bytes) = library
                .loose_file(&name)
                .and_then(|path| read_bytes(path).ok())
            {
                self.add(name, bytes);
            }
        }
    }

    /// Warns of the edited tables and the journal, which the game does not look for in a module.
    pub fn note_shared_files(&mut self) {
        for name in self
            .library
            .edited
            .keys()
            .filter(|name| name.kind().is_shared())
        {
            self.warn(format!(
                "{name} is for the whole game, and reaches it only through Export Patch"
            ));
        }
    }

    /// Checks that everything which has been made can be read again.
    pub fn verify(&self) -> Result<(), String> {
        let mut written = self.library.clone();
        written.edited.extend(self.files.clone());
        let is_copy = |name: &ResName, bytes: &Blob| match self.library.held(name) {
            Some(held) => held == bytes,
            None => self.library.nearby.contains_key(name),
        };
        let mut made = self
            .files
            .iter()
            .filter(|(name, bytes)| !is_copy(name, bytes));
        made.try_for_each(|(name, _)| {
            verify(&written, name)
                .map_err(|fault| format!("{name} could not be opened again: {fault}"))
        })
    }

    pub(super) fn put_model(&mut self, name: &str, mut model: Model) {
        if (model.game, self.game) == (Game::K2, Game::K1) {
            self.warn("KotOR 1 has no dirt on meshes, nor hiding in holograms, so converted models lose those");
        }
        model.game = self.game;
        let (mdl, mdx) = model.write();
        self.files.extend([
            (ResType::MDL.named(name), mdl.into()),
            (ResType::MDX.named(name), mdx.into()),
        ]);
    }

    /// Packs a picture's files under a new name, once, and returns that name.
    pub(super) fn put_picture(
        &mut self,
        role: &'static str,
        files: Vec<(ResType, Blob)>,
    ) -> String {
        if let Some((_, name)) = self.pictures.iter().find(|(known, _)| *known == files) {
            return name.clone();
        }
        let name = self.fresh_name(role, &[ResType::TGA, ResType::TPC, ResType::TXI]);
        self.files.extend(
            files
                .iter()
                .map(|(kind, bytes)| (kind.named(&name), bytes.clone())),
        );
        self.pictures.push((files, name.clone()));
        name
    }

    /// `ID_role<n>`, with the lowest number that no resource of these types has.
    pub(super) fn fresh_name(&mut self, role: &'static str, kinds: &[ResType]) -> String {
        loop {
            let count = self.counts.entry(role).or_default();
            let ending = if role == "dor" {
                format!("_{role}{count:02}")
            } else {
                format!("_{role}{count}")
            };
            *count += 1;
            let name = String::from_iter(self.prefix.chars().take(ResName::LONGEST - ending.len()))
                + &ending;
            let is_taken = |name: ResName| {
                self.library.held(&name).is_some()
                    || self.library.nearby.contains_key(&name)
                    || self.reserved.contains(&name)
                    || self.files.contains_key(&name)
            };
            if !kinds.iter().any(|kind| is_taken(kind.named(&name))) {
                return name;
            }
        }
    }
}
