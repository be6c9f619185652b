//! What files are chosen for.

use std::path::PathBuf;

use glam::UVec2;
use maquette_scene::{Class, Value, spell_link};
use maquette_workbench::{
    Workbench,
    edits::Edit,
    files::{
        PICTURES,
        choosing::{bring_in, read_picture},
        purpose::FilePurpose,
    },
    formats::Formats,
};

use crate::{edits::TileEdit, state::active_layer};

/// A picture that becomes a tile set.
#[derive(Debug, PartialEq)]
pub struct ChooseTileSheet;

impl FilePurpose for ChooseTileSheet {
    fn words(&self) -> (&'static str, &'static str) {
        ("Choose a Sheet of Tiles", "Choose")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        PICTURES.to_vec()
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        let layer = bench.tab().and_then(active_layer);
        let size = layer.map_or(UVec2::splat(Class::CELL), |layer| layer.tiles.cell);
        bring_in(bench, path, read_picture, move |_, sheet| {
            TileEdit::AddSet(sheet, size).into()
        });
    }

    fn script_name(&self) -> Option<&'static str> {
        Some("add.tile_set_from")
    }
}

/// The level that the selected stairs lead to.
#[derive(Debug, PartialEq)]
pub struct ChooseDestination;

impl FilePurpose for ChooseDestination {
    fn words(&self) -> (&'static str, &'static str) {
        ("Choose Where the Stairs Lead", "Choose")
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        let holder = bench.tab().and_then(|tab| tab.file.origin.path());
        bench.run(Edit::set("level", Value::Text(spell_link(holder, &path))).into());
    }
}
