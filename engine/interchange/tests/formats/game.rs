//! A small Godot project with classes of its own, which the exports for games are tried on.

use std::{fs, path::Path};

use maquette_interchange::{open, save};
use maquette_scene::{Document, Ids, Progress};

use crate::folder::Folder;

const FILES: [&str; 5] = [
    "maquette.ron",
    "teleporter.tscn",
    "yard.level",
    "map.level",
    "parts/crate.level",
];

pub fn game() -> Folder {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/game");
    let folder = Folder::new();
    for name in FILES {
        folder.write(name, fs::read(fixtures.join(name)).unwrap());
    }
    folder.write("project.godot", "");
    folder
}

pub fn sample(name: &str) -> Document {
    let path = format!("sample:{name}");
    let loaded = open(path.as_ref(), &mut Ids::seeded(0), &Progress::default());
    loaded.unwrap().document
}

impl Folder {
    /// Exports one of the folder's files, and returns the notes as one text.
    pub fn convert(&self, from: &str, to: &str) -> String {
        let document = self.open(from).unwrap().document;
        save(&document, &self.path(to)).unwrap().join("\n")
    }

    /// Changes the text of a file, which must have what is to be replaced.
    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replace(old, new));
    }
}
