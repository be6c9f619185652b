//! Rooms and walkmeshes in files, and kits in folders.

use std::{fs, path::Path};

use maquette_scene::{Progress, from_text, to_text};

use super::level;
use crate::harness::Harness;

const LINKED: &str = r#"(version: 1, workspace: Level, nodes: [
    (id: "a", name: "A", room: (sees: ["b"]), kind: Walkmesh((
        vertices: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], faces: [(0, 1, 2, 4)], transitions: [(0, 1, "b")]))),
    (id: "b", name: "B", room: (sees: ["a", "dead"])),
])"#;

fn parse(text: &str) -> Result<String, String> {
    let document = from_text(text, Path::new("rooms.level"), &Progress::default());
    document
        .map(|document| to_text(&document, None))
        .map_err(|error| error.to_string())
}

#[test]
fn a_walkmesh_keeps_its_transitions_and_bad_indices_are_refused() {
    let saved = parse(LINKED).unwrap();
    assert!(saved.contains(r#"(0, 1, "b")"#), "{saved}");
    assert_eq!(parse(&saved).unwrap(), saved);
    for (good, bad, cause) in [
        ("(0, 1, 2, 4)", "(0, 1, 9, 4)", "names vertex 9"),
        ("(0, 1, \"b\")", "(0, 3, \"b\")", "edge 3 of face 0"),
    ] {
        let error = parse(&LINKED.replace(good, bad)).unwrap_err();
        assert!(
            error.contains("rooms.level") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_link_to_a_lost_room_is_reported_and_a_deleted_room_leaves_none() {
    let mut app = Harness::new();
    let path = app.path("linked.level");
    fs::write(&path, LINKED).unwrap();
    app.open(&path).unwrap();
    app.click("Forget It");
    assert_eq!(app.problem_codes(), ["no_entry_point", "stray_transition"]);
    app.select(&["B"]);
    app.command("edit.delete");
    assert!(!app.document_text().contains("\"b\""));
}

#[test]
fn any_folder_of_files_with_hooks_is_a_kit() {
    let mut app = level();
    let folder = app.path("castle");
    fs::create_dir(&folder).unwrap();
    let cell = r#"(version: 1, workspace: Level, nodes: [
        (id: "a", name: "Floor", scale: (6, 6, 0.1), kind: Mesh(source: Solid(Cube))),
        (id: "b", name: "door", position: (3, 0, 0), kind: Anchor(role: Hook))])"#;
    fs::write(folder.join("cell.level"), cell).unwrap();
    fs::write(folder.join("broken.level"), "(").unwrap();
    app.run("rooms.use_kit", &format!("{:?}", folder.join("cell.level")))
        .unwrap();
    assert!(app.shows("broken.level") && !app.shows("Place Hall"));
    app.place_room("cell", 0.0, 0.0);
    app.place_room("cell", 5.0, 0.0);
    assert!(app.are_joined("cell", "cell 2"));
}
