//! Landing on other things, dropping to the floor and measuring.

use glam::{Vec3, vec2, vec3};
use maquette_ui::{Button, Event, Key};

use crate::harness::{Harness, assert_near};

/// Off every grid, so that only a snap can explain a result.
const TARGET: Vec3 = vec3(2.13, 0.27, 0.5);

/// Two unit cubes, of which the second, at the origin, is selected.
fn cubes() -> Harness {
    let mut app = Harness::scene(
        "level",
        &[("cube", TARGET.into()), ("cube", [0.0, 0.0, 0.5])],
    );
    app.keys("A -");
    app
}

impl Harness {
    /// Takes hold of what is at one point, and keeps it held a little off another.
    fn carry(&mut self, from: Vec3, to: Vec3) {
        let from = self.pixel(from);
        self.pull_from(from, self.pixel(to) + vec2(4.0, 3.0) - from);
    }

    fn snap_to(&mut self, target: &str) {
        self.click_all(&["Snap To", &format!("Snap to {target}")]);
    }
}

#[test]
fn while_v_is_held_the_nearest_corner_lands_on_a_vertex() {
    let mut app = cubes();
    app.carry(vec3(-0.4, -0.5, 0.1), TARGET + vec3(0.5, -0.5, 0.5));
    let (key, free) = (Key::Char('v'), app.position("Cube 2"));
    app.send(Event::KeyPressed {
        key,
        physical: key,
        text: None,
        repeat: false,
    });
    assert_near(app.position("Cube 2"), TARGET + vec3(1.0, 0.0, 1.0));
    app.send(Event::KeyReleased { physical: key });
    assert_near(app.position("Cube 2"), TARGET + vec3(1.0, 0.0, 1.0));
    let pixel = app.pixel(TARGET + vec3(0.5, -0.5, 0.5)) + vec2(4.0, 3.0);
    app.move_to(pixel + 1.0);
    app.move_to(pixel);
    assert_near(app.position("Cube 2"), free);
}

#[test]
fn an_arrow_keeps_to_its_axis_and_stops_against_the_vertex() {
    let mut app = cubes();
    app.snap_to("Vertex");
    let from = app.hover("X handle").unwrap();
    let to = app.pixel(TARGET + vec3(-0.5, -0.5, 0.5));
    app.pull_from(from, to - from);
    app.release();
    assert_near(app.position("Cube 2"), [TARGET.x - 1.0, 0.0, 0.5]);
}

#[test]
fn a_hidden_vertex_and_the_diagonal_of_a_face_are_passed_over() {
    for (target, point) in [
        ("Vertex", vec3(-0.5, 0.5, -0.5)),
        ("Edge", vec3(0.0, 0.0, 0.5)),
    ] {
        let mut app = cubes();
        app.keys("A");
        app.snap_to(target);
        app.carry(vec3(-0.4, -0.5, 0.1), TARGET + point);
        let snapped = app.position("Cube 2");
        app.hold("Ctrl").unwrap();
        assert_near(snapped, app.position("Cube 2"));
    }
}

#[test]
fn an_edge_takes_a_corner_anywhere_along_it() {
    let mut app = cubes();
    app.snap_to("Edge");
    app.carry(vec3(-0.4, -0.5, 0.1), TARGET + vec3(0.1, -0.5, 0.5));
    let corner = app.bounds("Cube 2").min;
    assert_near(corner, [corner.x, TARGET.y - 0.5, 1.0]);
    assert!((corner.x - TARGET.x - 0.1).abs() < 0.2);
}

#[test]
fn a_face_centres_it_and_a_wall_is_rested_against() {
    let mut app = cubes();
    app.snap_to("Middle of Face");
    app.carry(vec3(-0.4, -0.5, 0.1), TARGET + vec3(0.2, 0.2, 0.5));
    assert_near(app.position("Cube 2"), TARGET + Vec3::Z);
    app.keys("Esc");
    app.release();

    app.keys("Shift+Tab");
    assert!(app.shows("Snap to surface"));
    app.carry(vec3(-0.4, -0.5, 0.1), TARGET + vec3(0.2, -0.5, 0.1));
    assert!((app.bounds("Cube 2").max.y - (TARGET.y - 0.5)).abs() < 1e-4);
}

#[test]
fn what_is_added_snaps_too() {
    let mut app = cubes();
    app.snap_to("Vertex");
    let corner = TARGET + vec3(0.5, -0.5, 0.5);
    app.click_at(Button::Right, corner + vec3(-0.03, 0.0, -0.03));
    app.click_all(&["Add Here", "Sphere"]);
    assert_near(app.position("Sphere"), corner + Vec3::Z * 0.5);
}

#[test]
fn d_moves_a_copy_which_can_snap_to_its_original() {
    let mut app = cubes();
    let before = app.document_text();
    app.snap_to("Middle of Face");
    app.carry(vec3(-0.4, -0.5, 0.1), vec3(-2.0, -2.0, 0.0));
    app.keys("D");
    let pixel = app.pixel(vec3(0.2, 0.1, 1.0));
    app.move_to(pixel);
    app.release();
    assert_near(app.position("Cube 2"), [0.0, 0.0, 0.5]);
    assert_near(app.position("Cube 3"), [0.0, 0.0, 1.5]);
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);
}

#[test]
fn drop_to_floor_stands_each_on_what_is_under_it() {
    let places = [
        ("cube", [0.0, 0.0, 0.5]),
        ("sphere", [0.7, 0.0, 4.0]),
        ("cone", [5.0, 0.0, -3.0]),
        ("cube", [0.0, 0.0, 7.0]),
    ];
    let mut app = Harness::scene("level", &places);
    app.select(&["Sphere", "Cone"]);
    app.keys("End");
    assert_near(app.position("Sphere"), [0.7, 0.0, 1.5]);
    assert!(app.bounds("Cone").min.z.abs() < 1e-5);
}

#[test]
fn the_ruler_measures_between_corners_and_leaves_the_document_alone() {
    let mut app = cubes();
    let before = app.document_text();
    app.keys("M");
    app.carry(vec3(-0.5, -0.5, 1.0), TARGET + vec3(0.5, -0.5, 0.5));
    app.release();
    assert!(app.shows("3.142 m (X 3.13, Y 0.27, Z 0)"));
    app.click_at(Button::Left, TARGET + vec3(0.5, -0.5, -0.5));
    assert!(app.shows("4.142 m in all"));
    app.keys("Esc");
    assert!(app.shows("Nothing measured"));
    assert_eq!(app.document_text(), before);
}
