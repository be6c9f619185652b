//! The Prop workspace: its sections, its origin, its checks and its exports.

use std::fs;

use glam::Vec3;
use maquette_scene::load_image;
use maquette_ui::Button;

use super::{attaching, px};
use crate::harness::{Harness, assert_near};

const HINT: &str = "Right-click to add a shape";

fn in_each_mode<T>(app: &mut Harness, mut look: impl FnMut(&mut Harness) -> T) -> [T; 3] {
    [(); 3].map(|()| {
        let seen = look(app);
        app.keys("Space");
        seen
    })
}

fn astray() -> Harness {
    let mut app = Harness::scene("prop", &[("rectangle", [1.0, 0.5, 0.0])]);
    app.click("Add a Grip");
    app.command("arrange.nudge_right");
    app
}

#[test]
fn the_origin_is_marked_in_every_mode_and_has_no_caption() {
    let mut app = Harness::sample("hammer");
    assert_eq!(
        in_each_mode(&mut app, |app| app.marks_origin()
            && !app.draws_text("0,0")
            && !app.draws_text("0, 0\"")),
        [true; 3]
    );
}

#[test]
fn only_an_empty_canvas_in_arrange_has_the_hint() {
    let mut app = Harness::scene("prop", &[]);
    assert_eq!(
        in_each_mode(&mut app, |app| (app.shows(HINT), app.marks_origin())),
        [(true, true), (false, true), (false, true)]
    );

    app.click_at(Button::Right, px(100.0, 50.0));
    app.click("Triangle");
    assert_near(app.position("Triangle"), px(100.0, 50.0));
    assert!(!app.shows(HINT));
    app.click("Erase Shape");
    assert!(app.shows(HINT));
}

#[test]
fn the_material_is_hidden_in_attach_and_keeps_its_preset() {
    let mut app = Harness::sample("hammer");
    app.click_all(&["Preset", "Rubber"]);
    assert_eq!(
        in_each_mode(&mut app, |app| app.has("Preset")),
        [true, true, false]
    );
    app.keys("Esc");
    assert_eq!(app.widget("Preset").value, "Rubber");
    assert!(app.has("Mass 1 kg · friction 0.9 · bounce 0.8"));
}

#[test]
fn each_mode_shows_its_own_sections() {
    for (label, expected) in [
        ("Fill style", [true, true, false]),
        ("Erase Shape", [true, false, false]),
        ("Add Circle", [true, false, false]),
        ("Add Anchor", [false, false, true]),
        ("Show Other Markers", [false, false, true]),
        ("Holding Preview", [false, false, true]),
        ("Prop Name", [true; 3]),
    ] {
        let mut app = Harness::sample("hammer");
        app.select(&["Band"]);
        assert_eq!(
            in_each_mode(&mut app, |app| app.has(label)),
            expected,
            "{label}"
        );
    }
}

#[test]
fn center_prop_moves_shapes_and_anchors_together_in_one_step() {
    let mut app = astray();
    let before = app.document_text();
    app.click("Center Prop");
    assert_near(app.position("Rectangle"), Vec3::ZERO);
    assert_near(app.position("grip"), px(1.0, 0.0));

    app.click("Center Prop");
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);
}

#[test]
fn saving_a_prop_away_from_its_origin_offers_to_centre_it() {
    let mut app = astray();
    app.keys("Ctrl+S");
    app.click("Cancel");
    assert!(app.editor.is_dirty());

    app.keys("Ctrl+S Enter Enter");
    assert_near(app.position("Rectangle"), Vec3::ZERO);
    assert_eq!(
        fs::read_to_string(app.path("Untitled prop.prop")).unwrap(),
        app.document_text()
    );
}

#[test]
fn save_as_is_is_remembered_until_the_document_closes() {
    let mut app = astray();
    app.keys("Ctrl+S");
    app.click_all(&["Save As Is", "Save"]);
    app.keys("Right Ctrl+S");
    assert!(!app.editor.is_dirty());
    assert_near(app.position("Rectangle"), [1.0, 0.5, 0.0]);

    app.keys("Ctrl+W Ctrl+O Down Enter Ctrl+S");
    assert!(app.has("Save As Is"));
}

#[test]
fn a_missing_grip_and_a_far_origin_are_problems_with_fixes() {
    let mut app = Harness::scene("prop", &[("circle", [2.0, 0.0, 0.0])]);
    assert!(app.shows("no grip") && app.shows("away from its origin"));
    app.click_all(&["Add a Grip", "Center It"]);
    assert!(app.shows("No problems found"));
    assert_near(app.position("grip"), Vec3::ZERO);
}

#[test]
fn a_prop_is_named_and_exported_for_a_game() {
    let mut app = attaching();
    app.fill("Prop Name", "Mallet");
    for name in ["out.svg", "out.png", "out.json"] {
        app.keys("Ctrl+E");
        app.fill("File name", name);
    }
    let json: serde_json::Value =
        serde_json::from_str(&fs::read_to_string(app.path("out.json")).unwrap()).unwrap();
    assert_eq!(
        [
            &json["name"],
            &json["material"]["id"],
            &json["anchors"][0]["id"]
        ],
        ["Mallet", "metal", "main_handle"]
    );
    assert!(json["shapes"][0].is_object() && !json["collision"].is_null());
    assert!(
        fs::read_to_string(app.path("out.svg"))
            .unwrap()
            .contains("linearGradient")
    );
    let picture = load_image(&app.path("out.png")).content.unwrap();
    let alphas = Vec::from_iter(picture.rgba().chunks(4).map(|pixel| pixel[3]));
    assert!(alphas.contains(&0) && alphas.contains(&255));
}

#[test]
fn a_nameless_prop_takes_the_name_of_its_first_file() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    app.keys("Ctrl+S");
    app.fill("File name", "badge");
    assert!(app.widget("Prop Name").value == "badge" && !app.editor.is_dirty());
}

#[test]
fn erase_shape_leaves_a_selected_anchor() {
    let mut app = Harness::sample("hammer");
    let anchor = app
        .graph()
        .iter()
        .find(|(_, placed)| matches!(placed.node.kind, maquette_scene::Kind::Anchor(_)));
    let anchor = anchor.unwrap().1.node.name.clone();
    for (selected, has_band) in [(vec![&*anchor], true), (vec![&*anchor, "Band"], false)] {
        app.select(&selected);
        if app.has("Erase Shape") {
            app.click("Erase Shape");
        }
        assert!(app.tree().contains(&anchor));
        assert_eq!(app.tree().contains("Band"), has_band);
    }
}

#[test]
fn erasing_a_shape_spares_a_selected_anchor_that_hangs_from_it() {
    let mut app = Harness::new();
    let path = app.path("a.prop");
    let text = r#"(version: 1, workspace: Prop, nodes: [
        (id: "2", name: "Disc", kind: Shape(outline: Ellipse(size: (1, 1)))),
        (id: "3", parent: "2", name: "grip", kind: Anchor(role: Grip)),
    ])"#;
    std::fs::write(&path, text).unwrap();
    app.open(&path).unwrap();
    app.select(&["Disc", "grip"]);
    app.click("Erase Shape");
    assert!(app.tree().contains("grip") && !app.tree().contains("Disc"));
}
