//! Moving and copying what has been painted, and leading stairs to other files.

use std::fs;

use maquette_scene::Value;

use super::{WALL, WEAK_WALL, at};
use crate::harness::Harness;

#[test]
fn selected_cells_float_over_what_they_pass() {
    let mut app = Harness::puzzle();
    app.sweep([1, 1], [1, 2]);
    app.take_tile(WEAK_WALL);
    app.dab([2, 1]);
    app.place("Box", &[[2, 2]]);
    let before = app.document_text();
    app.keys("M");
    app.click("All Layers");
    app.sweep([1, 1], [1, 2]);
    app.keys("Right Right");
    assert_eq!(
        (app.sketch("Walls").as_str(), app.cell("Box")),
        ("73 .3", [2, 2])
    );
    app.sweep([3, 1], [2, 1]);
    app.keys("Left");
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_wall_and_water_replace_each_other() {
    let mut app = Harness::puzzle();
    app.sweep([1, 1], [3, 1]);
    app.click("Water brush");
    app.sweep([2, 1], [2, 3]);
    assert_eq!(app.sketch("Walls"), "3.3");
    app.take_tile(WALL);
    app.dab([2, 3]);
    assert_eq!(app.tile("Water", [2, 3]), None);
}

#[test]
fn an_entity_is_dragged_from_cell_to_cell() {
    let mut app = Harness::puzzle();
    app.place("Box", &[[2, 2]]);
    app.place("Duck", &[[5, 5], [2, 2]]);
    assert_eq!(app.selected(), ["Box"]);
    app.keys("M");
    app.sweep([5, 5], [7, 4]);
    assert_eq!(app.cell("Duck"), [7, 4]);
}

#[test]
fn a_room_is_cut_and_pasted_with_all_its_layers() {
    let mut app = Harness::puzzle();
    app.sweep([1, 1], [2, 1]);
    app.place("Key (Red)", &[[2, 2]]);
    app.keys("M");
    app.click("All Layers");
    app.sweep([1, 1], [2, 2]);
    app.keys("Ctrl+X");
    let cut = app.document_text();
    assert_eq!(
        (app.sketch("Walls").as_str(), app.tree().as_str()),
        ("", "Floor Walls Water Entities")
    );
    let pixel = app.pixel(at([6, 5]));
    app.move_to(pixel);
    app.keys("Ctrl+V");
    assert!(app.tile("Walls", [7, 5]).is_some());
    assert_eq!(
        (app.cell("Key"), app.field("Key", "colour")),
        ([7, 6], Value::Text("Red".into()))
    );
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), cut);
}

#[test]
fn stairs_are_checked_against_their_level_and_follow_a_save_elsewhere() {
    let mut app = Harness::sample("cellar");
    app.keys("Ctrl+S Enter");
    app.command("file.new_puzzle");
    app.place("Stairs (Down)", &[[2, 2]]);
    app.keys("M Ctrl+S");
    app.fill("File name", "top");
    app.click("Choose Level…");
    app.fill("File name", "Cellar.level");
    app.fill("At spawn", "exit");
    assert!(app.shows("“exit”, which “Cellar.level” does not have"));
    app.click("At entrance");
    assert!(!app.shows("does not have") && !app.shows("lead nowhere"));

    fs::create_dir(app.path("deeper")).unwrap();
    app.keys("Ctrl+Shift+S");
    app.fill("File name", "deeper/top");
    assert_eq!(
        app.field("Stairs", "level"),
        Value::Text("../Cellar.level".into())
    );
    assert!(!app.editor.is_dirty());
}

#[test]
fn a_problem_in_another_level_brings_it_into_view() {
    let mut app = Harness::new();
    let level = "#####\n#@$.#\n#####\n\n";
    fs::write(app.path("set.xsb"), level.repeat(12)).unwrap();
    let path = app.path("set.xsb");
    app.open(&path).unwrap();
    let (start, cell) = (
        app.editor.viewpoint(),
        app.graph()
            .iter()
            .find(|(_, placed)| placed.node.name == "Heavy Box")
            .unwrap()
            .1
            .world_from_node
            .translation,
    );
    app.click_at(maquette_ui::Button::Left, cell.into());
    app.keys("PageUp");
    assert_ne!(app.editor.viewpoint(), start);
    let problem = app
        .editor
        .widgets()
        .into_iter()
        .find(|widget| widget.label.starts_with("Level 1: "))
        .unwrap();
    app.click(&problem.label);
    assert_eq!(app.editor.viewpoint(), start);
}
