//! Opening, saving, exporting and closing.

use std::fs;

use glam::{UVec2, Vec3};
use maquette_geom::Bitmap;
use maquette_scene::{Drawable, Outputs};
use maquette_ui::{Button, Event};

use crate::{
    harness::{Harness, assert_near},
    picture::write_png,
};

const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20">
  <rect id="Plank" width="40" height="20" fill="#804000"/>
  <script>swing()</script>
</svg>"##;

fn answer_with(app: &mut Harness, name: &str) {
    app.fill("File name", name);
}

#[test]
fn a_saved_document_opens_as_it_was() {
    let mut app = Harness::sample("courtyard");
    app.select(&["Fountain"]);
    app.keys("Ctrl+D Shift+Left Ctrl+S");
    answer_with(&mut app, "yard");
    assert!(!app.editor.is_dirty());
    let saved = app.document_text();

    app.keys("Ctrl+W Ctrl+O");
    app.click_all(&["yard.level", "Open"]);
    assert_eq!(app.document_text(), saved);
}

#[test]
fn saving_counts_what_is_being_typed_and_undo_past_it_is_dirty() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.keys("Ctrl+S Enter");
    app.click("Position X");
    app.type_text("4.25");
    app.keys("Ctrl+S");
    assert!(
        fs::read_to_string(app.path("Untitled level.level"))
            .unwrap()
            .contains("4.25")
    );

    app.click("Undo");
    assert!(app.editor.is_dirty());
    app.click("Redo");
    assert!(!app.editor.is_dirty());
}

#[test]
fn an_import_lists_its_losses_and_save_asks_before_it_overwrites_it() {
    let mut app = Harness::new();
    let path = app.path("sign.SVG");
    fs::write(&path, DRAWING).unwrap();
    app.send(Event::FileDropped(path.clone()));
    app.send(Event::Woken);
    assert!(app.tree().contains("Plank") && app.shows("line 3"));

    app.keys("Ctrl+S");
    assert!(app.shows("cannot hold everything"));
    app.click("Save As…");
    assert_eq!(app.widget("File name").value, "sign.prop");
    assert_eq!(fs::read_to_string(path).unwrap(), DRAWING);
}

#[test]
fn a_bad_file_is_named_with_its_place_and_leaves_open_documents_alone() {
    for (name, text, place) in [
        ("bad.svg", "<svg>\n<g></svg>", "line 2"),
        ("bad.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n", "line 3"),
        ("bad.level", "(\nversion: 1,\nworkspace: Moon", "line 3"),
    ] {
        let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
        let (path, before) = (app.path(name), app.document_text());
        fs::write(&path, text).unwrap();

        let message = app.open(&path).unwrap_err();
        assert!(
            message.contains(name) && message.contains(place),
            "{message}"
        );
        app.click("OK");
        assert_eq!(app.document_text(), before);
    }
}

#[test]
fn a_failed_save_is_loud_and_stays_dirty() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    fs::create_dir(app.path("gone")).unwrap();
    app.keys("Ctrl+S");
    answer_with(&mut app, "gone/star");
    fs::remove_dir_all(app.path("gone")).unwrap();

    app.keys("Right Ctrl+W");
    app.click("Save");
    assert!(app.shows("star.prop was not saved") && app.editor.is_dirty());
    assert!(app.shows("its folder does not exist"));

    app.click("Save As…");
    assert!(!app.shows("cannot open this folder"));
    answer_with(&mut app, "star");
    assert!(app.path("star.prop").is_file() && app.editor.document().is_none());
}

#[test]
fn a_sample_opens_by_its_name() {
    let mut app = Harness::new();
    app.keys("Ctrl+O");
    answer_with(&mut app, "sample:courtyard");
    assert!(app.tree().contains("Crate"));
}

#[test]
fn replacing_a_file_asks_first() {
    let mut app = Harness::sample("rocket");
    fs::write(app.path("Rocket.svg"), "old").unwrap();
    app.keys("Ctrl+E Enter");
    app.click("Cancel");
    assert_eq!(fs::read_to_string(app.path("Rocket.svg")).unwrap(), "old");

    app.click_all(&["Export", "Replace"]);
    assert!(
        fs::read_to_string(app.path("Rocket.svg"))
            .unwrap()
            .contains("Porthole")
    );
}

#[test]
fn quitting_asks_about_each_dirty_document() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    app.keys("Ctrl+Shift+N");
    app.command("add.cube");

    app.send(Event::CloseRequested);
    app.click("Cancel");
    assert!(!app.effects().quit);

    app.send(Event::CloseRequested);
    app.click_all(&["Discard", "Save", "Save"]);
    app.send(Event::Woken);
    assert!(app.effects().quit);
    assert!(app.path("Untitled level.level").exists() && !app.path("Untitled prop.prop").exists());
}

#[test]
fn an_exported_level_imports_to_the_same_place() {
    let mut app = Harness::sample("lighthouse");
    let bounds = app
        .graph()
        .hull(maquette_scene::Slot::ROOT)
        .fold(Vec3::ZERO, Vec3::max);
    app.keys("Ctrl+E");
    answer_with(&mut app, "Lighthouse.obj");
    app.keys("Esc Ctrl+Shift+N Ctrl+I");
    answer_with(&mut app, "Lighthouse.obj");
    assert_near(app.bounds("Lighthouse").max, bounds);
}

#[test]
fn a_texture_is_linked_by_a_relative_path_and_missed_when_it_goes() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let picture = Bitmap::new(UVec2::ONE, vec![0, 200, 0, 255]).unwrap();
    write_png(Outputs::without_inputs(&app.path("moss.png")), &picture).unwrap();
    app.click_all(&["Add a picture…", "Other File…", "moss.png", "Choose"]);
    assert!(
        matches!(&app.node("Cube").drawable, Some(Drawable::Mesh { texture: Some(shown), .. }) if *shown.bitmap == picture)
    );

    app.keys("Ctrl+S Enter Ctrl+W");
    let level = app.path("Untitled level.level");
    assert!(
        fs::read_to_string(&level)
            .unwrap()
            .contains(r#"path: "moss.png""#)
    );
    fs::remove_file(app.path("moss.png")).unwrap();
    app.open(&level).unwrap();
    assert!(app.shows("“Cube” has lost its texture"));
    app.click("Remove Texture");
    assert!(app.shows("No problems found"));
}

#[test]
fn a_part_of_a_linked_file_can_be_moved_but_not_deleted() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.keys("Ctrl+S");
    answer_with(&mut app, "part");
    app.keys("Ctrl+Shift+N Q");
    app.click_all(&["Add", "Linked File…", "part.level", "Link"]);
    app.keys("Esc");
    for expected in ["part", "Cube"] {
        app.click_at(Button::Left, Vec3::Z * 0.5);
        assert_eq!(app.selected(), [expected]);
    }

    app.fill("Position Z", "2");
    app.keys("Delete");
    assert!(app.shows("part of a linked file"));
    assert_near(app.position("Cube"), [0.0, 0.0, 2.0]);
    assert!(app.document_text().contains("overrides"));
}

#[test]
fn a_file_that_changed_on_disk_is_not_replaced_unasked() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let path = app.path("Untitled level.level");
    app.keys("Ctrl+S Enter Right Ctrl+S");
    fs::write(&path, "someone else's work").unwrap();

    app.keys("Right Ctrl+S");
    app.click("Cancel");
    assert_eq!(fs::read_to_string(&path).unwrap(), "someone else's work");
    app.keys("Ctrl+S");
    app.click("Replace It");
    assert_eq!(fs::read_to_string(&path).unwrap(), app.document_text());
}

#[test]
fn exporting_an_obj_leaves_the_materials_file_beside_it() {
    let mut app = Harness::sample("courtyard");
    fs::write(app.path("Courtyard.mtl"), "old").unwrap();
    app.keys("Ctrl+E");
    answer_with(&mut app, "Courtyard.obj");
    assert_eq!(
        fs::read_to_string(app.path("Courtyard.mtl")).unwrap(),
        "old"
    );
    assert!(app.path("Courtyard-2.mtl").is_file());
}

#[test]
fn a_file_dialog_does_not_outlive_the_tab_that_it_was_for() {
    let mut app = Harness::sample("hammer");
    app.keys("Ctrl+E");
    app.send(Event::FileDropped("sample:sword".into()));
    assert!(app.tree().contains("Blade") && !app.shows("Export a Copy"));
}
