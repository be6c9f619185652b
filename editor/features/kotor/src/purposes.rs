//! What files are chosen for.

use std::path::{Path, PathBuf};

use maquette_kotor::formats::ResName;
use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    commands::{Reason, feature::FeatureCommand, require},
    files::{Purpose, purpose::FilePurpose},
    formats::Formats,
    settings::{Settings, change_settings},
};

use crate::{
    building::build_module,
    commands::{KotorCommand, add_resource, export_resource},
    state::Kotor,
};

/// The `chitin.key` of an installation.
#[derive(Debug, PartialEq)]
pub struct ChooseGame;

impl FilePurpose for ChooseGame {
    fn words(&self) -> (&'static str, &'static str) {
        ("Choose the Game's chitin.key", "Choose")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        vec!["key"]
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        let game = path.parent().map(Path::to_owned);
        change_settings(
            bench,
            Settings {
                game,
                ..bench.settings.clone()
            },
        );
    }

    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }
}

/// The module that the level is built as.
#[derive(Debug, PartialEq)]
pub struct BuildAs {
    launches: bool,
}

impl FilePurpose for BuildAs {
    fn words(&self) -> (&'static str, &'static str) {
        ("Build a Module", "Build")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        vec!["mod"]
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        build_module(bench, path, self.launches);
    }

    fn writes(&self) -> bool {
        true
    }

    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let launches = self.launches;
        KotorCommand::Build { launches }.available(bench)
    }

    fn suggested_name(&self, bench: &Workbench, stem: &str) -> Option<String> {
        let tab = bench.tab()?;
        let saves_back = |path| {
            bench
                .files
                .formats
                .save_path(tab.document(), path)
                .is_some()
        };
        let is_taken = tab.file.origin.path().is_some_and(saves_back);
        Some(format!("{}.mod", warp_code(stem, is_taken)))
    }

    fn complaint(&self, path: &Path) -> Option<String> {
        let stem = path.file_stem()?.to_string_lossy();
        ResName::objection(&stem)
            .map(|objection| format!("The name is the warp code, and “{stem}” {objection}."))
    }
}

/// A file to put in the module.
#[derive(Debug, PartialEq)]
pub struct AddResource;

impl FilePurpose for AddResource {
    fn words(&self) -> (&'static str, &'static str) {
        ("Add a File to the Module", "Add")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        Vec::new()
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        add_resource(bench, path);
    }

    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let workspace = bench.tab().map(|tab| tab.document().workspace());
        require(
            workspace == Some(Workspace::Level),
            "Only a level can be a module",
        )
    }
}

/// Where one of the module's resources is copied to.
#[derive(Debug, PartialEq)]
pub struct ExportResource;

impl FilePurpose for ExportResource {
    fn words(&self) -> (&'static str, &'static str) {
        ("Export a Resource", "Export")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        Vec::new()
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        export_resource(bench, path);
    }

    fn writes(&self) -> bool {
        true
    }

    fn suggested_name(&self, bench: &Workbench, _: &str) -> Option<String> {
        (bench.state::<Kotor>().exporting.as_ref()).map(ResName::to_string)
    }
}

pub fn build_purpose(launches: bool) -> Purpose {
    Purpose::Feature(if launches {
        &BuildAs { launches: true }
    } else {
        &BuildAs { launches: false }
    })
}

/// A name that the game can load. A module that is open cannot be built over itself.
fn warp_code(title: &str, is_taken: bool) -> String {
    let letters = title.chars().map(|letter| {
        if letter.is_ascii_alphanumeric() {
            letter.to_ascii_lowercase()
        } else {
            '_'
        }
    });
    let ending = if is_taken { "_new" } else { "" };
    letters
        .take(ResName::LONGEST - ending.len())
        .chain(ending.chars())
        .collect()
}
