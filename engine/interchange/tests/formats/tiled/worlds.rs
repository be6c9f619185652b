//! Worlds of maps.

use glam::{Vec2, Vec3, vec2};
use maquette_interchange::draft;
use maquette_scene::{Document, Graph};

use super::{assert_noted, export::edit, folder, map_of_data};
use crate::folder::{named, outline, refusal};

const WORLD: &str = r#"{
    "maps": [
        {
            "fileName": "home.tmx",
            "x": 16,
            "y": -8
        },
        { "fileName": "gone.tmx", "x": 0, "y": 0 }
    ],
    "patterns": [{ "regexp": "ow-(\\d+)-(\\d+)\\.tmx", "multiplierX": 8, "multiplierY": 8, "offsetX": 100 }],
    "type": "world"
}"#;

fn place(document: &Document, name: &str) -> Vec2 {
    (named(document, name).transform.translation.truncate() * vec2(200.0, -200.0)).round()
}

#[test]
fn a_world_places_its_maps_and_saves_their_moves() {
    let (folder, map) = (folder(), map_of_data("<data>1,0,0,2</data>"));
    folder
        .write("home.tmx", &map)
        .write("ow-2-3.tmx", &map)
        .write("a.world", WORLD);
    let mut document = folder.open("a.world").unwrap().document;
    assert_eq!(outline(&document), "home, gone, ow-2-3");
    assert_eq!(
        [place(&document, "home"), place(&document, "ow-2-3")],
        [vec2(16.0, -8.0), vec2(116.0, 24.0)]
    );
    assert_eq!(
        Graph::new(&document)
            .iter()
            .filter(|(_, it)| it.node.tiles().is_some())
            .count(),
        2
    );
    assert_eq!(folder.changed_lines(&document, "a.world"), [""; 0]);

    edit(&mut document, "home", |node| {
        node.transform.translation += Vec3::X
    });
    assert_eq!(
        folder.changed_lines(&document, "a.world"),
        ["-\"x\": 16,", "+\"x\": 216,"]
    );
    edit(&mut document, "ow-2-3", |node| {
        node.transform.translation += Vec3::X
    });
    assert_noted(
        &draft(&document, &folder.path("a.world")).unwrap().notes,
        &["Maps that a pattern places stay"],
    );
}

#[test]
fn a_broken_world_is_refused_with_its_cause() {
    for (text, cause) in [
        (
            "{\n\"maps\": [{\"x\": 1}]}",
            "a.world, line 2, column 17: it is not a Tiled world: missing field `fileName`",
        ),
        (
            "{}",
            "a.world: it is not a Tiled world: it has neither `maps` nor `patterns`",
        ),
        (
            r#"{"patterns": [{"regexp": "(a)"}]}"#,
            "a.world: the pattern `(a)` must capture two numbers",
        ),
    ] {
        assert_eq!(refusal("a.world", text), cause);
    }
}
