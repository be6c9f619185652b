//! Tiled maps.

mod classes;
pub mod export;
mod grids;
mod import;
mod in_place;
mod pictures;
mod refusals;
mod unedited;
mod worlds;

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use maquette_scene::{Document, Kind, Loaded, Tiles};

use crate::folder::{Folder, named};

const EVERYTHING: &str = include_str!("everything.tmx");

const SHEET: &str = r#"<tileset firstgid="1" name="Sheet" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>"#;

/// A folder with `sheet.png`, which is 12 × 12 and has each pixel's place as its red and green.
pub fn folder() -> Folder {
    let picture = RgbaImage::from_fn(12, 12, |x, y| Rgba([x as u8, y as u8, 200, 255]));
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    let folder = Folder::new();
    folder.write("sheet.png", file.into_inner());
    folder
}

/// A map of 2 × 2 cells, whose contents start on line 2.
fn map(contents: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"2\" height=\"2\" tilewidth=\"4\" tileheight=\"4\">\n{contents}\n</map>"
    )
}

/// A map with the sheet, and on line 3 the `data` of a layer called Floor.
fn map_of_data(data: &str) -> String {
    map(&format!(
        "{SHEET}<layer name=\"Floor\" width=\"2\" height=\"2\">\n{data}</layer>"
    ))
}

fn load(text: &str) -> Loaded {
    folder().write("a.tmx", text).open("a.tmx").unwrap()
}

fn layer<'a>(document: &'a Document, name: &str) -> &'a Tiles {
    match &named(document, name).kind {
        Kind::Tiles(layer) => layer,
        other => panic!("{name} is {other:?}"),
    }
}

/// Each tile as `x,y=index`, with its flips.
pub fn cells(document: &Document, name: &str) -> String {
    let spelled = layer(document, name).iter().map(|(cell, tile)| {
        let flips = [
            (tile.flip.x, 'h'),
            (tile.flip.y, 'v'),
            (tile.flip.swap, 'd'),
        ];
        let flips = String::from_iter(
            flips
                .iter()
                .filter(|(is_set, _)| *is_set)
                .map(|flip| flip.1),
        );
        format!("{},{}={}{flips}", cell.x, cell.y, tile.index)
    });
    Vec::from_iter(spelled).join(" ")
}

#[track_caller]
pub fn assert_noted(notes: &[String], starts: &[&str]) {
    let is_alike = notes.len() == starts.len()
        && starts
            .iter()
            .all(|start| notes.iter().any(|note| note.starts_with(start)));
    assert!(is_alike, "{notes:#?}");
}
