//! The resources that are to be written, their names, and the log.

use std::{collections::BTreeMap, fmt};

use crate::{
    Library,
    formats::{Blob, Game, Model, ResName, ResType},
    module::verify,
};

/// A line of a build's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Whether something did not carry over, or may not work in the game.
    pub is_warning: bool,
    /// What happened, in words for the modder.
    pub text: String,
}

pub struct Packer<'a> {
    pub library: &'a Library,
    pub files: BTreeMap<ResName, Blob>,
    pub game: Game,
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
            if !kinds.iter().any(|kind| {
                self.library.held(&kind.named(&name)).is_some()
                    || self.files.contains_key(&kind.named(&name))
            }) {
                return name;
            }
        }
    }
}
