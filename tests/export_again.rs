//! The export that a document remembers.

use std::fs;

use crate::harness::Harness;

/// A level that has been saved as `yard.level` and exported as `game/yard.tscn`.
fn exported() -> Harness {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    fs::create_dir(app.path("game")).unwrap();
    with_path(&mut app, "file.save_to", "yard.level");
    with_path(&mut app, "file.export_to", "game/yard.tscn");
    app
}

fn with_path(app: &mut Harness, command: &str, name: &str) {
    let path = format!("{:?}", app.path(name));
    app.run(command, &path).unwrap();
}

fn text(app: &Harness, name: &str) -> String {
    fs::read_to_string(app.path(name)).unwrap()
}

#[test]
fn one_key_exports_again_also_after_the_document_is_opened_again() {
    let mut app = exported();
    app.keys("Ctrl+S Ctrl+W");
    assert!(text(&app, "yard.level").contains(r#"path: "game/yard.tscn""#));
    with_path(&mut app, "file.open_path", "yard.level");
    app.command("add.sphere");
    app.keys("Ctrl+Shift+E");
    assert!(text(&app, "game/yard.tscn").contains("Sphere"));
}

#[test]
fn with_nothing_to_repeat_it_asks_for_a_file() {
    let mut app = Harness::sample("courtyard");
    app.keys("Ctrl+Shift+E");
    assert!(app.shows("Export a Copy"));
}

#[test]
fn saving_exports_only_while_the_switch_is_on() {
    let mut app = exported();
    app.command("add.sphere");
    app.keys("Ctrl+S");
    assert!(!text(&app, "game/yard.tscn").contains("Sphere"));
    app.command("file.export_on_save");
    app.keys("Ctrl+S");
    assert!(text(&app, "game/yard.tscn").contains("Sphere") && !app.editor.is_dirty());

    app.command("add.cone");
    app.keys("Ctrl+W");
    app.click("Save");
    assert!(text(&app, "game/yard.tscn").contains("Cone"));
    assert!(text(&app, "yard.level").contains("on_save: true"));
}

#[test]
fn a_sample_stays_clean_and_takes_its_export_into_its_first_file() {
    let mut app = Harness::sample("courtyard");
    with_path(&mut app, "file.export_to", "yard.glb");
    assert!(!app.editor.is_dirty());
    with_path(&mut app, "file.save_to", "yard.level");
    assert!(text(&app, "yard.level").contains(r#"path: "yard.glb""#) && !app.editor.is_dirty());
    fs::remove_file(app.path("yard.glb")).unwrap();
    app.keys("Ctrl+Shift+E");
    assert!(app.path("yard.glb").exists());
}

#[test]
fn a_copy_or_somebody_elses_document_asks_before_its_first_export() {
    let mut app = exported();
    app.command("file.export_on_save");
    app.keys("Ctrl+S");
    fs::copy(app.path("yard.level"), app.path("theirs.level")).unwrap();
    with_path(&mut app, "file.open_path", "theirs.level");
    app.command("add.sphere");
    app.keys("Ctrl+S");
    assert!(app.shows("you have not made it from this file"));
    app.click("Cancel");
    assert!(!text(&app, "game/yard.tscn").contains("Sphere"));

    app.keys("Ctrl+Shift+E");
    app.click("Export");
    app.command("add.cone");
    app.keys("Ctrl+S");
    assert!(text(&app, "game/yard.tscn").contains("Cone"));
}

#[test]
fn another_programs_file_has_its_export_and_its_switch_when_it_is_opened_again() {
    let mut app = Harness::sample("cellar");
    with_path(&mut app, "file.export_to", "map.tmx");
    with_path(&mut app, "file.open_path", "map.tmx");
    with_path(&mut app, "file.export_to", "map.png");
    for is_on in [true, false, true] {
        app.command("file.export_on_save");
        app.keys("Ctrl+W");
        fs::remove_file(app.path("map.png")).unwrap();
        with_path(&mut app, "file.open_path", "map.tmx");
        app.keys("Ctrl+S");
        assert_eq!(app.path("map.png").exists(), is_on);
        app.keys("Ctrl+Shift+E");
    }
}
