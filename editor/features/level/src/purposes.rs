//! What files are chosen for.

use std::path::PathBuf;

use maquette_workbench::{
    Workbench,
    files::{
        PICTURES,
        choosing::{bring_in, read_picture},
        purpose::FilePurpose,
    },
    formats::Formats,
};

use crate::{
    edits::material::{Change, MaterialEdit, material_edit},
    rooms::kit::read_kit,
};

/// A picture for the selected meshes or faces.
#[derive(Debug, PartialEq)]
pub struct ChooseTextureFile;

impl FilePurpose for ChooseTextureFile {
    fn words(&self) -> (&'static str, &'static str) {
        ("Choose a Texture", "Choose")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        PICTURES.to_vec()
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        bring_in(bench, path, read_picture, |tab, picture| {
            material_edit(tab, MaterialEdit::Change(Change::Texture(Some(picture))))
        });
    }
}

/// Any room of a kit, or a file that holds a whole kit.
#[derive(Debug, PartialEq)]
pub struct ChooseKit;

impl FilePurpose for ChooseKit {
    fn words(&self) -> (&'static str, &'static str) {
        (
            "Choose a Room of a Kit, a Holocron Kit or a Module",
            "Choose",
        )
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        vec![
            "level", "prop", "glb", "gltf", "json", "mod", "rim", "erf", "lyt",
        ]
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        read_kit(bench, Some(path));
    }

    fn folder(&self, bench: &Workbench) -> Option<PathBuf> {
        let mut formats = bench.files.formats.added();
        (formats.find_map(|format| format.kits_folder())).filter(|_| bench.kiosk.is_none())
    }
}
