//! Tiles in the formats that are not maps.

use glam::{UVec2, Vec2, Vec3};
use maquette_geom::{Bitmap, Color, Transform};
use maquette_interchange::save;
use maquette_scene::{Document, Kind, Node, NodeId, Outline, Shape, load_image};
use resvg::tiny_skia::Pixmap;

use super::{
    export::{add, entity, puzzle},
    load, map_of_data,
};
use crate::folder::Folder;

fn png(document: &Document) -> Bitmap {
    let folder = Folder::new();
    save(document, &folder.path("a.png")).unwrap();
    Bitmap::clone(&load_image(&folder.path("a.png")).content.unwrap())
}

fn pixel(picture: &Bitmap, x: u32, y: u32) -> [u8; 4] {
    picture.rgba().as_chunks().0[(y * picture.size().x + x) as usize]
}

/// Covers the first cell of a puzzle.
fn red_square() -> Node {
    let shape = Shape {
        fill: Some(Color::rgb(0xFF0000)),
        stroke: None,
        ..Shape::new(Outline::Rectangle {
            size: Vec2::splat(0.08),
            corner_radius: 0.0,
        })
    };
    Node::new("Square", Kind::Shape(shape))
        .with_transform(Transform::at(Vec3::new(0.04, -0.04, 0.0)))
}

#[test]
fn a_png_is_the_whole_map_pixel_for_pixel() {
    let picture = png(&load(&map_of_data("<data>5,2684354565,0,0</data>")).document);
    assert_eq!(picture.size(), UVec2::splat(8));
    assert_eq!(pixel(&picture, 1, 0), [5, 4, 200, 255]);
    assert_eq!(
        pixel(&picture, 4, 0),
        [4, 7, 200, 255],
        "a quarter turn clockwise"
    );
    assert_eq!(pixel(&picture, 4, 4), [0; 4]);
}

#[test]
fn a_png_has_shapes_between_the_layers_and_the_entities() {
    let alone = png(&puzzle([entity("box", 0, 0)]));
    let mut document = puzzle([entity("box", 0, 0), entity("pressure_plate", 0, 0)]);
    add(&mut document, NodeId::ROOT, [red_square()]);
    assert_eq!(pixel(&png(&document), 8, 8), pixel(&alone, 8, 8));
    assert_eq!(pixel(&png(&puzzle([red_square()])), 8, 8), [255, 0, 0, 255]);

    let mut document = puzzle([red_square()]);
    let floor = crate::folder::named(&document, "Floor").clone();
    add(&mut document, NodeId::ROOT, [floor]);
    assert!(png(&document) == png(&puzzle([])));
}

#[test]
fn an_svg_has_a_picture_for_each_layer_and_entity() {
    let folder = Folder::new();
    let notes = save(&puzzle([entity("box", 1, 0)]), &folder.path("a.svg")).unwrap();
    assert!(
        notes[0].starts_with("Tiles and entities became pictures"),
        "{notes:?}"
    );
    let text = folder.text("a.svg");
    assert!(
        text.contains(r#"viewBox="0 0 48 16""#)
            && text.contains(r#"<image id="Box" transform="translate(16 0)""#)
    );
    let encoded = text
        .split("base64,")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    let file = base64::Engine::decode(&base64::engine::general_purpose::STANDARD, encoded).unwrap();
    assert!(Pixmap::decode_png(&file).unwrap().data() == png(&puzzle([])).rgba());
}

#[test]
fn the_other_formats_say_that_they_left_tiles_out() {
    let document = puzzle([entity("box", 0, 0), red_square()]);
    for name in ["a.obj", "a.gltf", "a.glb", "a.json"] {
        let notes = save(&document, &Folder::new().path(name)).unwrap().concat();
        assert!(notes.contains("Tiles were left out"), "{name}: {notes}");
        let keeps_entities = name.contains(".gl");
        assert_ne!(
            notes.contains("Entities were left out"),
            keeps_entities,
            "{name}: {notes}"
        );
    }
}
