//! The project's file and its other documents.

use std::fs;

use maquette_scene::{Class, ClassField, Classes, Value, ValueType};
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

const LABELLED: &str = r#"(version: 2, workspace: Level, nodes: [
    (id: "a", name: "Far", kind: Entity("Sign"), fields: {"label": Text("007")})])"#;

fn with_sign() -> Harness {
    let mut app = Harness::with_level();
    let sign = r#"(id: "Sign", fields: [(key: "delay", type: Number()), (key: "label")])"#;
    app.run("classes.define", sign).unwrap();
    fs::write(app.path("far.level"), LABELLED).unwrap();
    app
}

#[test]
fn undoing_renamings_that_reused_a_name_gives_a_closed_document_its_value_back() {
    let mut app = with_sign();
    for renaming in [
        r#"("Sign", "delay", "wait")"#,
        r#"("Sign", "label", "delay")"#,
    ] {
        app.run("classes.rename_field", renaming).unwrap();
    }
    assert!(app.read("far.level").contains(r#"{"delay": Text("007")}"#));
    for _ in 0..2 {
        app.command("edit.undo");
        assert!(app.read("far.level").contains(r#"{"label": Text("007")}"#));
    }
}

#[test]
fn text_that_a_number_would_not_give_back_is_kept_and_a_removed_name_is_not_taken() {
    let mut app = with_sign();
    app.run(
        "classes.define",
        r#"(id: "Sign", fields: [(key: "delay"), (key: "label", type: Number())])"#,
    )
    .unwrap();
    app.run(
        "classes.define",
        r#"(id: "Sign", fields: [(key: "delay")])"#,
    )
    .unwrap();
    app.run("classes.rename_field", r#"("Sign", "delay", "label")"#)
        .unwrap();
    assert!(app.shows("“far.level” still has values in a field called `label`"));
    assert_eq!(app.read("far.level"), LABELLED);
}

#[test]
fn a_name_is_not_taken_while_any_document_has_it_however_it_came_there() {
    let mut app = Harness::with_portals();
    let stray = OTHER.replace(
        r#"{"delay": Number(7)}"#,
        r#"{"delay": Number(7), "wait": Text("long")}"#,
    );
    fs::write(app.path("far.level"), &stray).unwrap();
    let (project, renaming) = (app.read("maquette.ron"), r#"("Portal", "delay", "wait")"#);
    app.run("classes.rename_field", renaming).unwrap();
    assert!(app.shows("`delay` was not renamed"));
    assert_eq!(
        [app.read("far.level"), app.read("maquette.ron")],
        [stray, project]
    );

    app.keys("Enter");
    fs::write(app.path("far.level"), OTHER).unwrap();
    app.run("classes.rename_field", renaming).unwrap();
    assert!(app.read("far.level").contains(r#"{"wait": Number(7.0)}"#));
}

#[test]
fn imported_classes_reach_the_objects_of_the_open_map() {
    let mut app = Harness::new();
    let map = r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
        <objectgroup id="1" name="Things"><object id="1" name="Prize" type="Coin" x="8" y="8"><point/></object></objectgroup></map>"#;
    fs::write(app.path("map.tmx"), map).unwrap();
    fs::write(
        app.path("game.tiled-project"),
        include_str!("../../../../../tests/fixtures/game.tiled-project"),
    )
    .unwrap();
    app.with_file("file.open_path", "map.tmx");
    app.with_file("classes.import_from", "game.tiled-project");
    assert_eq!(app.node("Prize").node.class().unwrap().id, "Coin");
}

#[test]
fn a_class_that_was_moved_to_the_project_is_the_projects_when_its_document_comes_again() {
    let mut app = Harness::with_portals();
    let mut document = app.editor.document().unwrap().clone();
    let carried = |key: &str| {
        let mut class = Class::new("Portal");
        class.fields.push(ClassField::new(key, ValueType::Text));
        Classes::new(Vec::new(), vec![class]).unwrap()
    };
    for (key, is_carried) in [("delay", false), ("other", true)] {
        document.alter(|tx| tx.set_carried_classes(carried(key)));
        assert_eq!(
            document.carries(document.class("Portal").unwrap()),
            is_carried
        );
    }
    app.run(
        "classes.define",
        r#"(id: "Portal", fields: [(key: "marks", type: Whole(max: 3), list: true)])"#,
    )
    .unwrap();
    let marks = |numbers: &[f64]| Value::List(numbers.iter().copied().map(Value::Number).collect());
    let mut portal = (*app.node("Portal").node).clone();
    portal
        .fields
        .insert("marks".into(), marks(&[1.0, 9.0, 2.0]));
    assert_eq!(
        portal.class().unwrap().value(&portal, "marks"),
        Some(marks(&[1.0, 2.0]))
    );
}
