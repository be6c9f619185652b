//! Layout mode's tools, tile sets and wires.

use glam::{UVec2, vec2};
use maquette_geom::{Bitmap, Flip};
use maquette_scene::{Value, WangSet};
use maquette_ui::Button;

use super::{FLOOR, WALL, WEAK_WALL, at};
use crate::harness::Harness;

#[test]
fn a_stroke_leaves_no_gaps_and_is_one_step_that_escape_takes_back() {
    let mut app = Harness::puzzle();
    app.sweep([0, 0], [9, 0]);
    assert_eq!(app.sketch("Walls"), "3333333333");

    let from = app.pixel(at([0, 1]));
    app.pull_from(from, vec2(200.0, 0.0));
    assert!(app.tile("Walls", [2, 1]).is_some());
    app.keys("Esc");
    app.release();
    app.keys("E");
    app.sweep([2, 0], [7, 0]);
    assert_eq!(app.sketch("Walls"), "33......33");
    app.keys("Ctrl+Z Ctrl+Z");
    assert!(!app.editor.is_dirty());
}

#[test]
fn a_tile_goes_on_its_own_layer_and_a_fill_stops_at_walls() {
    let mut app = Harness::puzzle();
    app.keys("R");
    app.hold("Shift").unwrap();
    app.sweep([1, 1], [6, 4]);
    app.hold("").unwrap();
    app.keys("L");
    app.sweep([4, 1], [4, 4]);
    app.take_tile(FLOOR + 1);
    app.keys("F");
    app.dab([2, 2]);
    app.take_tile(WEAK_WALL);
    app.dab([1, 1]);
    assert_eq!(
        [app.sketch("Floor"), app.sketch("Walls")],
        ["11 11", "777777 7..7.7 7..7.7 777777"]
    );
}

#[test]
fn a_map_has_no_edge_and_its_file_has_a_line_for_each_row() {
    let mut app = Harness::puzzle();
    app.dab([0, 0]);
    app.keys("- - - - - -");
    app.dab([-70, -40]);
    app.dab([-68, -40]);
    let text = app.document_text();
    assert!(
        text.contains(r#"(-40, -70, "3 . 3"),"#) && text.contains(r#"(0, 0, "3"),"#),
        "{text}"
    );
}

#[test]
fn a_stamp_is_chosen_picked_flipped_and_turned() {
    let mut app = Harness::puzzle();
    let [from, to] =
        [WALL, WALL + 2].map(|index| app.hover(&format!("Palette tile {index}")).unwrap());
    app.drag(Button::Left, from, to);
    app.dab([2, 1]);
    app.keys("X");
    app.dab([2, 2]);
    app.keys("Z");
    app.dab([5, 2]);
    assert_eq!(app.sketch("Walls"), "345.5 543.4 ....3");
    assert_eq!(
        app.tile("Walls", [5, 2]).unwrap().flip,
        Flip::X.then(Flip::CLOCKWISE)
    );

    app.keys("I");
    app.sweep([1, 1], [2, 2]);
    app.keys("R");
    app.sweep([1, 4], [5, 5]);
    app.click_at(Button::Right, at([5, 2]));
    app.keys("B");
    app.dab([1, 3]);
    assert_eq!(app.sketch("Walls"), "345.5 543.4 4...3 34343 54545");
    assert_eq!(app.tile("Walls", [1, 3]), app.tile("Walls", [5, 2]));
}

#[test]
fn selected_cells_are_moved_copied_flipped_cleared_and_stamped() {
    let mut app = Harness::puzzle();
    app.dab([0, 0]);
    app.take_tile(WEAK_WALL);
    app.dab([1, 0]);
    app.place("Duck", &[[0, 1]]);
    app.keys("M");
    app.sweep([0, 0], [1, 1]);
    app.sweep([0, 0], [3, 0]);
    assert_eq!(
        (app.tile("Walls", [3, 0]).unwrap().index, app.cell("Duck")),
        (WALL, [0, 1])
    );

    app.keys("Ctrl+Z Esc");
    app.click("All Layers");
    app.sweep([0, 0], [1, 1]);
    app.hold("Ctrl").unwrap();
    app.sweep([0, 0], [3, 0]);
    app.hold("").unwrap();
    app.keys("X Right");
    assert_eq!(app.sketch("Walls"), "37..73");
    assert_eq!(
        app.graph()
            .iter()
            .filter(|(_, placed)| placed.node.class().is_some())
            .map(|(_, placed)| placed.world_from_node.translation.into())
            .collect::<Vec<glam::Vec3>>(),
        [at([0, 1]), at([5, 1])]
    );

    app.click("All Layers");
    app.keys("Ctrl+C");
    app.dab([0, 2]);
    app.keys("M");
    app.click("All Layers");
    app.sweep([4, 0], [5, 1]);
    app.keys("Delete");
    assert_eq!(
        [app.sketch("Walls"), app.tree()],
        ["37 .. 73", "Floor Walls Water Entities(Duck)"]
    );
}

#[test]
fn the_eraser_takes_the_wall_before_the_floor_under_it() {
    let mut app = Harness::puzzle();
    for tile in [3, 0] {
        app.take_tile(tile);
        app.dab([1, 1]);
    }
    assert_eq!([app.sketch("Floor"), app.sketch("Walls")], ["0", "3"]);
    app.keys("E");
    app.dab([1, 1]);
    assert_eq!([app.sketch("Floor"), app.sketch("Walls")], ["0", ""]);
}

#[test]
fn the_water_brush_chooses_every_edge_and_corner_and_mends_them_after_an_erase() {
    let mut app = Harness::puzzle();
    app.click("Water brush");
    let mut rng = fastrand::Rng::with_seed(1);
    for tool in ["B", "E"] {
        app.keys(tool);
        (0..if tool == "B" { 70 } else { 12 })
            .for_each(|_| app.dab([rng.i32(0..9), rng.i32(0..7)]));
        let water = app.node("Water").node.tiles().unwrap();
        let terrain = &app.editor.document().unwrap().tile_sets()[0].1.terrains[0];
        assert!(water.count() > 20);
        for (cell, tile) in water.iter() {
            let joins = |point: glam::IVec2| {
                [point, point.with_x(0), point.with_y(0)]
                    .iter()
                    .all(|&offset| water.get(cell + offset).is_some())
            };
            assert_eq!(
                terrain.tiles[&tile.index],
                WangSet::POINTS.map(|point| u8::from(joins(point))),
                "{cell}"
            );
        }
    }
}

#[test]
fn any_picture_becomes_a_tile_set_with_fields_and_a_terrain() {
    let mut app = Harness::puzzle();
    let sheet = Bitmap::new(UVec2::new(52, 52), [40, 160, 60, 255].repeat(52 * 52)).unwrap();
    let (size, color) = (sheet.size(), image::ColorType::Rgba8);
    image::save_buffer(app.path("grass.png"), sheet.rgba(), size.x, size.y, color).unwrap();
    app.click_all(&["New tile set", "grass.png", "Choose", "New layer"]);
    app.keys("Esc");
    app.fill("Spacing", "2");

    let [from, to] = [0, 8].map(|index| app.hover(&format!("Palette tile {index}")).unwrap());
    app.drag(Button::Left, from, to);
    app.click_all(&["In a puzzle", "Wall", "Type of the new field", "Number"]);
    app.fill("New field", "friction");
    app.fill("friction", "0.5");
    app.click("Make a Terrain");
    app.keys("R");
    app.sweep([1, 1], [4, 3]);
    assert_eq!(app.sketch("Layer"), "0112 3445 6778");

    let (before, path) = (app.document_text(), app.path("lawn.level"));
    app.run("file.save_to", &format!("{path:?}")).unwrap();
    app.keys("Ctrl+W");
    app.open(&path).unwrap();
    assert_eq!(
        app.document_text(),
        before.replace("Untitled puzzle", "lawn")
    );
    assert_eq!(
        app.editor.document().unwrap().tile_sets()[1]
            .1
            .field(8, "friction"),
        Some(&Value::Number(0.5))
    );
    assert!(
        app.shows("No problems found"),
        "a map with no entities is no puzzle"
    );

    app.keys("Ctrl+W");
    std::fs::remove_file(app.path("grass.png")).unwrap();
    app.open(&path).unwrap();
    assert!(app.shows("cannot show all of the tile set “grass”"));
}

#[test]
fn entities_keep_to_cells_and_there_is_one_player() {
    let mut app = Harness::puzzle();
    app.place("Player", &[[1, 1], [3, 2]]);
    app.place("Box", &[[3, 2], [4, 2], [4, 2]]);
    assert_eq!(
        (app.tree().as_str(), app.cell("Player")),
        ("Floor Walls Water Entities(Player Box)", [3, 2])
    );

    app.command("mode.arrange");
    app.drag_between(at([4, 2]), at([6, 4]) + 0.03);
    assert_eq!(app.position("Box"), at([6, 4]));
    app.keys("Left");
    app.fill("Cell Y", "7");
    app.run("arrange.rotate", "(0, 0, 30)").unwrap();
    assert_eq!(
        app.node("Box").world_from_node,
        glam::Affine3A::from_translation(at([5, 7]))
    );
}

#[test]
fn dragging_wires_sets_groups() {
    let mut app = Harness::puzzle();
    app.place("Pressure Plate (Red)", &[[1, 1]]);
    app.place("Secret Door", &[[5, 1]]);
    app.place("Door (Green)", &[[5, 4]]);
    let groups = |app: &Harness| {
        ["Pressure Plate", "Secret Door", "Door"].map(|name| app.field(name, "group"))
    };

    app.wire("Secret Door handle", [1, 1]);
    assert_eq!(groups(&app)[1], Value::Number(1.0));
    app.wire("Pressure Plate to Secret Door handle", [5, 4]);
    assert_eq!(
        (groups(&app), app.field("Door", "lock")),
        (
            [1.0, 2.0, 1.0].map(Value::Number),
            Value::Text("Signal".into())
        )
    );
    app.wire("Pressure Plate to Door handle", [9, 8]);
    assert_eq!(groups(&app)[2], Value::Number(3.0));
    assert!(app.hover("Pressure Plate to Door handle").is_err());
}

#[test]
fn pulling_a_wire_off_a_shared_door_parts_only_its_own_plate() {
    let mut app = Harness::puzzle();
    app.place("Pressure Plate (Heavy)", &[[1, 1]]);
    app.place("Pressure Plate (Heavy)", &[[1, 4]]);
    app.place("Secret Door", &[[5, 1]]);
    app.wire("Secret Door handle", [1, 1]);
    app.wire("Pressure Plate 2 to Secret Door handle", [9, 8]);
    let groups =
        ["Pressure Plate", "Secret Door", "Pressure Plate 2"].map(|name| app.field(name, "group"));
    assert_eq!(groups, [1.0, 1.0, 2.0].map(Value::Number));
}

#[test]
fn problems_follow_the_edits_and_select_their_culprits() {
    let mut app = Harness::sample("cellar");
    let click_problem = |app: &mut Harness, text: &str| {
        let label = app
            .editor
            .widgets()
            .into_iter()
            .find(|widget| widget.label.contains(text))
            .unwrap_or_else(|| panic!("no problem says {text}"))
            .label;
        app.click(&label);
        app.selected()
    };
    app.select(&["Player"]);
    app.keys("Ctrl+D Esc");
    assert_eq!(click_problem(&mut app, "player"), ["Player 2"]);
    app.keys("Ctrl+Z");
    app.select(&["Coin"]);
    app.keys("Ctrl+D Esc");
    assert_eq!(click_problem(&mut app, "coin"), ["Coin 2"]);
    app.keys("Ctrl+Z");

    app.select(&["Water"]);
    app.fill("Cell size X", "32");
    app.keys("Esc F5");
    assert!(app.world().is_none());
    assert_eq!(
        click_problem(&mut app, "32×16"),
        [""; 0],
        "the toast comes first"
    );
    app.keys("Ctrl+Z");
    app.select(&["Player"]);
    app.keys("Delete F5");
    assert!(app.world().is_none() && app.shows("no player"));
}
