//! The project's file and its other documents.

use std::fs;

use maquette_scene::Value;
use maquette_ui::Event;

use crate::harness::Harness;

const OTHER: &str = r#"(version: 2, workspace: Level, nodes: [
    (id: "a", name: "Far", kind: Entity("Portal"), fields: {"delay": Number(7)})])"#;

impl Harness {
    fn come_back(&mut self) {
        self.send(Event::FocusChanged(false));
        self.send(Event::FocusChanged(true));
    }

    fn rewrite_project(&mut self, from: &str, to: &str) {
        self.come_back();
        let text = self.read("maquette.ron");
        assert!(text.contains(from), "{text}");
        fs::write(self.path("maquette.ron"), text.replace(from, to)).unwrap();
    }
}

#[test]
fn a_renaming_reaches_closed_documents_and_so_does_its_undoing() {
    let mut app = Harness::with_portals();
    fs::create_dir(app.path("deep")).unwrap();
    fs::write(app.path("deep/far.level"), OTHER).unwrap();
    let untouched = OTHER.replace("\"delay\"", "\"mine\"");
    fs::write(app.path("near.level"), &untouched).unwrap();

    app.run("classes.rename_field", r#"("Portal", "delay", "wait")"#)
        .unwrap();
    assert!(
        app.read("deep/far.level")
            .contains(r#"{"wait": Number(7.0)}"#)
    );
    assert_eq!(app.read("near.level"), untouched);
    app.command("edit.undo");
    assert!(
        app.read("deep/far.level")
            .contains(r#"{"delay": Number(7.0)}"#)
    );
}

#[test]
fn a_renaming_reaches_other_tabs_with_their_histories_and_their_prefabs() {
    let mut app = Harness::with_portals();
    app.run("edit.set_field", r#"("delay", Number(3))"#)
        .unwrap();
    app.run("edit.set_field", r#"("delay", Number(4))"#)
        .unwrap();
    fs::write(app.path("far.level"), OTHER).unwrap();
    app.with_file("add.instance_of", "far.level");
    app.select(&["Far"]);
    app.run("edit.set_field", r#"("delay", Number(2))"#)
        .unwrap();

    app.command("file.new_level");
    app.run("classes.rename_field", r#"("Portal", "delay", "wait")"#)
        .unwrap();
    app.command("file.previous_tab");
    assert_eq!(
        ["Portal", "Far"].map(|name| app.value(name, "wait")),
        [4.0, 2.0].map(Value::Number)
    );
    (0..3).for_each(|_| app.command("edit.undo"));
    assert_eq!(app.value("Portal", "wait"), Value::Number(3.0));
}

#[test]
fn a_project_that_is_broken_and_then_mended_outside_is_followed() {
    let mut app = Harness::with_portals();
    app.run("edit.set_field", r#"("delay", Number(3))"#)
        .unwrap();
    app.rewrite_project("Reference", "Refrence");
    app.come_back();
    assert!(app.shows("maquette.ron, line") && app.document_text().contains("Number(3.0)"));
    assert!(
        app.run("classes.new", "")
            .unwrap_err()
            .contains("cannot be read")
    );

    app.rewrite_project("Refrence", "Text");
    app.come_back();
    assert_eq!(app.value("Portal", "target"), Value::Text(String::new()));
}

#[test]
fn a_change_that_another_program_made_is_never_overwritten() {
    let mut app = Harness::with_portals();
    app.rewrite_project("stops", "route");
    app.run("classes.define", r#"(id: "Late")"#).unwrap();
    let text = app.read("maquette.ron");
    assert!(text.contains("route") && !text.contains("Late"));
    assert!(app.shows("another program has changed it"));
    assert_eq!(app.value("Portal", "route"), Value::List(Vec::new()));
}

#[test]
fn a_tiled_projects_classes_are_imported_in_one_step() {
    let mut app = Harness::with_level();
    let project = include_str!("../../../../../tests/fixtures/game.tiled-project");
    fs::write(app.path("game.tiled-project"), project).unwrap();
    app.command("classes.import");
    app.fill("File name", "game.tiled-project");
    assert!(app.shows("Imported 1 class and 1 enum"));
    app.run("add.at", r#"("Coin", (0, 0, 0))"#).unwrap();
    assert_eq!(
        [app.widget("metal").value, app.widget("worth").value],
        ["Iron", "5"]
    );
    app.keys("Ctrl+Z Ctrl+Z");
    assert!(!app.read("maquette.ron").contains("Coin"));
}
