//! Making classes in the panel.

use maquette_scene::Value;

use crate::harness::Harness;

#[test]
fn a_class_is_made_with_the_pointer_and_the_keys_and_each_step_is_undone_on_disk() {
    let mut app = Harness::with_level();
    app.keys("Ctrl+K");
    app.type_text("new class");
    app.keys("Enter");
    app.type_text("Teleporter");
    app.keys("Enter");
    app.click("New Field");
    app.type_text("charge");
    app.keys("Enter");
    app.click_all(&["Type of the field", "Whole number", "Has a most"]);
    app.fill("Default", "250");
    let text = app.read("maquette.ron");
    let field = r#"(key: "charge", type: Whole(max: 100.0), default: Number(100.0)"#;
    assert!(
        text.contains(r#"id: "Teleporter""#) && text.contains(field) && !text.contains("former"),
        "{text}"
    );

    app.click("Place One");
    assert_eq!(app.value("Teleporter", "charge"), Value::Number(100.0));
    app.fill("Default", "5");
    assert_eq!(app.value("Teleporter", "charge"), Value::Number(5.0));

    while app.run("edit.undo", "").is_ok() {}
    assert!(!app.read("maquette.ron").contains("id:") && app.shows("A class is a kind"));
}

#[test]
fn an_untitled_document_is_told_to_be_saved_first() {
    let mut app = Harness::new();
    app.command("file.new_level");
    assert!(
        app.run("classes.new", "")
            .unwrap_err()
            .contains("Save the document first")
    );
}

#[test]
fn renaming_an_enums_value_keeps_the_entities_that_have_it() {
    let mut app = Harness::with_level();
    app.run(
        "classes.define_enum",
        r#"(name: "Element", values: ["Fire", "Ice"])"#,
    )
    .unwrap();
    app.run(
        "classes.define",
        r#"(id: "Orb", fields: [(key: "kind", type: Enum("Element"))])"#,
    )
    .unwrap();
    app.run("add.at", r#"("Orb", (0, 0, 0))"#).unwrap();
    app.click_all(&["kind", "Ice", "Classes", "Element"]);
    app.fill("Value 2", "Frost");
    assert_eq!(app.value("Orb", "kind"), Value::Text("Frost".into()));
    assert!(
        app.run("classes.remove_enum", r#""Element""#)
            .unwrap_err()
            .contains("needs the enum")
    );
}

#[test]
fn a_value_that_a_new_type_cannot_hold_is_kept_and_reported_until_it_is_dropped() {
    let mut app = Harness::with_portals();
    app.run("edit.set_field", r#"("delay", Number(2.5))"#)
        .unwrap();
    app.click_all(&["Classes", "Field list"]);
    app.keys("Home Down");
    app.click_all(&["Type of the field", "Flag", "Problems 1"]);
    assert!(app.shows("has 2.5 as its `delay`") && app.document_text().contains("2.5"));
    app.click("Drop the Value");
    assert!(app.shows("No problems") && !app.document_text().contains("2.5"));
}

#[test]
fn a_field_that_is_named_like_a_built_in_one_is_its_own() {
    let mut app = Harness::with_level();
    app.run(
        "classes.define",
        r#"(id: "Chest", fields: [(key: "locked", type: Flag)])"#,
    )
    .unwrap();
    app.run("add.at", r#"("Chest", (0, 0, 0))"#).unwrap();
    app.click("locked");
    assert_eq!(app.value("Chest", "locked"), Value::Bool(true));
    assert!(!app.node("Chest").locked);
}

#[test]
fn entities_gain_and_lose_their_outlines_with_their_class() {
    let mut app = Harness::with_portals();
    app.click_all(&["Classes", "Form", "A box"]);
    assert_eq!(app.tree().matches("Outline").count(), 2);
    assert_eq!(app.value("Portal", "height"), Value::Number(2.0));
    app.click_all(&["Form", "A point"]);
    assert!(!app.tree().contains("Outline"));
}

#[test]
fn a_look_is_an_icon_or_a_file() {
    let mut app = Harness::with_portals();
    app.click_all(&["Classes", "Icon…", "zap"]);
    assert!(app.read("maquette.ron").contains(r#"look: Icon("zap")"#));

    let hammer = maquette_assets::sample("hammer").unwrap();
    std::fs::write(app.path("hammer.prop"), hammer).unwrap();
    app.run(
        "classes.define",
        r#"(id: "Portal", look: File("hammer.prop"))"#,
    )
    .unwrap();
    assert!(
        app.read("maquette.ron")
            .contains(r#"look: File("hammer.prop")"#)
    );
    assert!(app.graph().iter().count() > 4 && !app.document_text().contains("hammer"));
    app.command("edit.undo");
    assert_eq!(app.graph().iter().count(), 2);
}
