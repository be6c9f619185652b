//! Fields that refer to other nodes, and points.

use glam::{Vec3, vec3};
use maquette_scene::Value;
use maquette_ui::Button;

use crate::harness::Harness;

impl Harness {
    /// The name of the node that a portal leads to.
    fn target_of(&self, name: &str) -> Option<String> {
        let (document, owner) = (self.editor.document()?, &self.node(name).address);
        let target = document.referent(owner, self.value(name, "target").references().next()?)?;
        Some(document.resolve(&target)?.name.clone())
    }
}

#[test]
fn a_target_is_clicked_in_the_viewport_or_found_by_name() {
    let mut app = Harness::with_portals();
    app.click("Pick target");
    app.click_at(Button::Left, vec3(2.0, 0.0, 0.4));
    assert_eq!(
        (app.target_of("Portal").unwrap(), app.selected()),
        ("Portal 2".into(), vec!["Portal".into()])
    );

    app.click("Choose target");
    app.type_text("portal");
    app.keys("Enter");
    assert_eq!(app.target_of("Portal").unwrap(), "Portal");
    app.click_all(&["Choose target", "Nothing"]);
    assert_eq!(app.target_of("Portal"), None);
}

#[test]
fn a_reference_to_something_deleted_is_a_problem_until_that_is_undone() {
    let mut app = Harness::with_portals();
    app.run("edit.refer_to", r#"("target", "Portal 2")"#)
        .unwrap();
    app.select(&["Portal 2"]);
    app.command("edit.delete");
    assert!(app.shows("no longer in the document"));
    app.command("edit.undo");
    assert!(app.shows("No problems"));
}

#[test]
fn references_follow_a_paste_a_prefab_and_its_unpacking() {
    let mut app = Harness::with_portals();
    app.run("edit.refer_to", r#"("target", "Portal 2")"#)
        .unwrap();
    app.select(&["Portal 2"]);
    app.with_file("prefab.save_to", "exit.level");
    assert_eq!(app.target_of("Portal").unwrap(), "Portal 2");
    app.command("prefab.unpack");
    assert_eq!(app.target_of("Portal").unwrap(), "Portal 2");

    app.keys("Ctrl+A Ctrl+C");
    app.command("file.new_level");
    app.keys("Ctrl+V");
    assert_eq!(app.target_of("Portal").unwrap(), "Portal 2");
}

#[test]
fn points_are_clicked_one_after_another_and_move_with_their_entity() {
    let mut app = Harness::with_portals();
    app.click_all(&["Add to stops", "Pick stops 1"]);
    app.hold("Shift").unwrap();
    app.click_at(Button::Left, vec3(0.0, 1.0, 0.0));
    app.hold("").unwrap();
    app.click_at(Button::Left, vec3(0.0, -1.0, 0.0));
    app.run("edit.set_field", r#"("position.z", Number(3))"#)
        .unwrap();

    let (document, owner) = (app.editor.document().unwrap(), &app.node("Portal").address);
    let place = |item: &Value| match *item {
        Value::Point(offset) => document.point_in_world(owner, offset).round(),
        _ => Vec3::NAN,
    };
    let places = Vec::from_iter(app.value("Portal", "stops").items().iter().map(place));
    assert_eq!(places, [vec3(0.0, 1.0, 3.0), vec3(0.0, -1.0, 3.0)]);
}
