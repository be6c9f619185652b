//! Furnishing a level, and lighting it.

use std::fs;

use glam::{Vec3, vec2, vec3};
use maquette_scene::{Class, Value};
use maquette_ui::Button;
use maquette_workbench::checks::review::check_document;

use crate::harness::{Harness, assert_near, formats};

impl Harness {
    fn set(&mut self, key: &str, value: &str) {
        self.run("edit.set_field", &format!("({key:?}, {value})"))
            .unwrap();
    }
}

#[test]
fn every_class_is_dragged_from_the_browser_onto_a_surface() {
    let mut app = Harness::scene("level", &[("cube", [0.0, 0.0, 0.5])]);
    app.keys("A - Esc Shift+A");
    let bare = app.document_text();
    for class in Class::objects() {
        app.fill("Search assets", &format!("objects {}", class.title()));
        let (from, to) = (
            app.hover(&format!("Picture of {}", class.title())).unwrap(),
            app.pixel(Vec3::Z),
        );
        app.drag(Button::Left, from, to);
        assert_eq!(app.selected(), [class.title()]);
        assert_near(app.position(class.title()), Vec3::Z * (1.0 + class.lift));
        assert!(app.node(class.title()).drawable.is_some() && app.shows("Tag"));
        app.keys("Ctrl+Z");
        assert_eq!(app.document_text(), bare);
    }
}

#[test]
fn an_encounter_is_drawn_reshaped_and_given_a_spawn_point() {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["Add", "Object", "Draw an Encounter"]);
    for [x, y] in [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, -2.0]] {
        app.click_at(Button::Left, vec3(x, y, 0.0));
    }
    app.command("add.spawn_point");
    assert_eq!(app.tree(), "Encounter(Outline Spawn Point)");

    app.keys("Esc");
    app.click_at(Button::Left, vec3(1.3, -1.0, 0.0));
    assert_eq!(app.selected(), ["Encounter"]);
    app.keys("Tab");
    app.drag_between(vec3(2.0, 2.0, 0.0), vec3(3.0, 2.0, 0.0));
    assert!((app.bounds("Outline").min.x + 2.0).abs() < 0.1);
    assert!((app.bounds("Outline").max.x - 3.0).abs() < 0.1);

    let (document, path) = (app.editor.document().unwrap(), app.path("out.glb"));
    formats().save(document, &path).unwrap();
    app.open(&path).unwrap();
    assert_eq!(app.tree(), "Encounter(Outline Spawn Point)");
    assert!((app.bounds("Outline").max.x - 3.0).abs() < 0.1);
}

#[test]
fn an_object_takes_fields_of_the_users_own() {
    let mut app = Harness::scene("level", &[("item", [0.0; 3])]);
    app.fill("Filter properties", "your");
    app.fill("New field", "rarity");
    app.fill("rarity", "epic");
    assert_eq!(
        app.node("Item").node.fields["rarity"],
        Value::Text("epic".into())
    );
}

#[test]
fn copies_are_scattered_over_the_room_in_one_step() {
    let mut app = Harness::sample("outpost");
    app.command("add.item");
    ["position.x", "position.y", "position.z"]
        .iter()
        .zip([16.0, 0.0, 0.0])
        .for_each(|(key, metres)| app.set(key, &format!("Number({metres:?})")));
    let before = app.document_text();
    app.fill("Filter properties", "scatter");
    app.fill("Copies", "20");
    app.click("Scatter over Room");
    let (copies, garden) = (app.selected(), app.bounds("Garden"));
    assert_eq!(copies.len(), 20);
    assert!(app.tree().contains("Item 2 Item 3"));
    for (index, copy) in copies.iter().enumerate() {
        let at = app.position(copy);
        assert!(
            at.clamp(garden.min, garden.max).distance(at) < 1e-4 && at.z.abs() < 0.1,
            "{at}"
        );
        assert!(
            copies[..index]
                .iter()
                .all(|other| app.position(other).distance(at) > 0.3)
        );
    }
    app.command("edit.undo");
    assert_eq!(app.document_text(), before);
}

#[test]
fn the_view_goes_through_a_camera_and_along_a_series() {
    let mut app = Harness::scene(
        "level",
        &[("camera", [4.0, 0.0, 2.0]), ("camera", [0.0; 3])],
    );
    let view = |app: &Harness| *app.editor.viewpoint().unwrap().camera();
    let home = view(&app);
    app.command("camera.move_to_view");
    app.select(&["Camera"]);
    app.keys("0");
    assert_near(view(&app).eye(), [4.0, 0.0, 2.0]);
    assert_near(view(&app).forward(), Vec3::Y);

    app.fill("Filter properties", "series");
    app.click("Camera series");
    assert!(
        view(&app)
            .eye()
            .distance(home.eye().midpoint(vec3(4.0, 0.0, 2.0)))
            < 0.2
    );
    app.pull("Camera series", vec2(300.0, 0.0));
    assert_near(view(&app).eye(), home.eye());
    assert_near(view(&app).forward(), home.forward());
}

#[test]
fn a_preset_lights_the_stage_and_plain_leaves_no_trace() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.command("overlay.clear_overview");
    app.command("select.none");
    let before = app.document_text();
    app.click_all(&["Lighting", "Night"]);
    assert!(
        app.editor.frame().views[0]
            .render_scene
            .lighting()
            .unwrap()
            .fog
            .is_some()
    );
    app.click_all(&["Lighting", "Plain"]);
    assert!(
        app.editor.frame().views[0]
            .render_scene
            .lighting()
            .is_none()
    );
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_selected_room_lights_the_viewport_with_its_own_atmosphere() {
    let mut app = Harness::new();
    app.click("One Room");
    app.command("overlay.clear_overview");
    let is_foggy = |app: &mut Harness| {
        app.editor.frame().views[0]
            .render_scene
            .lighting()
            .unwrap()
            .fog
            .is_some()
    };
    app.select(&["Room"]);
    app.fill("Filter properties", "fog");
    app.click_all(&["Lighting", "Night"]);
    assert!(is_foggy(&mut app));
    app.select(&["Entry Point"]);
    assert!(!is_foggy(&mut app));
}

#[test]
fn the_templates_pass_every_check() {
    for template in ["file.new_level", "file.new_one_room", "file.new_outdoor"] {
        let mut app = Harness::new();
        app.command(template);
        assert!(
            check_document(&formats(), app.editor.document().unwrap(), None).is_empty()
                && !app.editor.is_dirty()
        );
    }
}

#[test]
fn coplanar_faces_and_a_lost_route_are_found_when_editing_pauses_and_mended() {
    let mut app = Harness::scene(
        "level",
        &[("cube", [0.0, 0.0, 0.5]), ("cube", [0.5, 0.3, 0.5])],
    );
    app.set("tint", r##"Color("#FF0000")"##);
    app.rest();
    assert!(app.shows("“Cube 2” has a face in the same plane as one of “Cube”"));
    app.click("Nudge It");
    app.command("add.creature");
    app.set("route", r#"Text("patrol")"#);
    app.rest();
    assert!(app.shows("which no waypoint is on") && !app.shows("same plane"));
    app.command("add.waypoint");
    app.set("route", r#"Text("patrol")"#);
    app.rest();
    assert!(app.shows("No problems found"));
}

#[test]
fn a_trigger_is_drawn_on_the_surface_that_is_clicked() {
    let mut app = Harness::scene("level", &[("cube", [0.0, 0.0, 2.5])]);
    app.keys("F");
    app.command("add.trigger");
    for [x, y] in [[-0.4, -0.4], [0.4, -0.4], [0.4, 0.4], [-0.4, -0.4]] {
        app.click_at(Button::Left, vec3(x, y, 3.0));
    }
    assert!(app.position("Trigger").distance(Vec3::Z * 3.0) < 0.1);
}

#[test]
fn a_model_rests_on_the_floor_and_all_its_instances_are_located_at_once() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let (old, new, level) = (
        app.path("box.glb"),
        app.path("moved.glb"),
        app.path("yard.level"),
    );
    formats()
        .save(app.editor.document().unwrap(), &old)
        .unwrap();
    app.command("file.new_level");
    app.run("add.instance_of", &format!("{old:?}")).unwrap();
    assert!(app.bounds("box").min.z.abs() < 1e-4);
    app.command("edit.duplicate");
    app.run("file.save_to", &format!("{level:?}")).unwrap();
    app.command("file.close");
    fs::rename(&old, &new).unwrap();
    app.open(&level).unwrap();
    app.click_all(&["Locate…", "moved.glb", "Link"]);
    assert_eq!(app.tree(), "box(Cube) box 2(Cube)");
}
