//! Looking around. None of it may dirty a document.

use std::time::Duration;

use glam::{Vec2, Vec3, vec2};
use maquette_geom::{Camera, Projection};
use maquette_ui::{Button, Event, Key, Scroll};

use crate::harness::{Harness, assert_near};

fn camera(app: &Harness) -> Camera {
    *app.editor.viewpoint().unwrap().camera()
}

/// A sample of each kind, with a point on its surface.
fn scenes() -> [(Harness, Vec3); 2] {
    [
        (Harness::sample("rocket"), Vec3::new(0.5, -0.4, 0.0)),
        (Harness::sample("courtyard"), Vec3::new(6.0, -1.0, 0.05)),
    ]
}

#[test]
fn the_wheel_zooms_about_the_pointer() {
    for (mut app, point) in scenes() {
        let (pixel, size) = (
            app.pixel(point),
            app.editor.viewpoint().unwrap().pixel_size(point),
        );
        app.move_to(pixel);
        app.send(Event::Scrolled(Scroll::Notches(vec2(0.0, 4.0))));

        assert!(app.pixel(point).distance(pixel) < 0.1);
        assert!(app.editor.viewpoint().unwrap().pixel_size(point) < size * 0.5);
        assert!(!app.editor.is_dirty());
    }
}

#[test]
fn a_pan_keeps_the_grabbed_point_under_the_pointer() {
    for (mut app, point) in scenes() {
        let from = app.pixel(point);
        app.drag(Button::Middle, from, from + vec2(-90.0, 40.0));
        assert!(app.pixel(point).distance(from + vec2(-90.0, 40.0)) < 0.1);
    }
}

#[test]
fn an_orbit_turns_about_the_grabbed_point() {
    for (mut app, point) in scenes() {
        let (from, before) = (app.pixel(point), camera(&app));
        app.hold("Alt").unwrap();
        app.drag(Button::Left, from, from + vec2(60.0, -30.0));
        assert!(camera(&app).forward().angle_between(before.forward()) > 0.15);
        assert!(app.pixel(point).distance(from) < 0.1);
        assert!(!app.editor.is_dirty());
    }
}

#[test]
fn flying_goes_on_while_a_key_is_held_and_opens_no_menu() {
    let mut app = Harness::sample("courtyard");
    let (before, key) = (camera(&app), Key::Char('w'));
    app.hover("Scene").unwrap();
    app.send(Event::ButtonPressed(Button::Right));
    app.send(Event::KeyPressed {
        key,
        physical: key,
        text: None,
        repeat: false,
    });
    app.wait(Duration::from_millis(200));
    app.send(Event::KeyReleased { physical: key });
    app.send(Event::ButtonReleased(Button::Right));

    assert_near(
        camera(&app).eye(),
        before.eye() + before.forward() * before.distance * 0.1,
    );
    assert!(!app.shows("Paste"));
}

#[test]
fn framing_brings_the_selection_and_then_everything_into_view() {
    let mut app = Harness::sample("courtyard");
    let home = camera(&app);
    app.select(&["Crate"]);
    app.keys("F");
    let view = app.editor.viewpoint().unwrap();
    let seen = view.project_aabb(app.bounds("Crate"));
    assert!(seen.contains(view.rect().centre()) && seen.intersection(view.rect()) == seen);
    assert!(view.camera().distance < home.distance / 4.0);

    app.keys("A");
    assert_near(camera(&app).eye(), home.eye());
}

#[test]
fn the_axis_widget_looks_along_an_axis_and_an_orbit_returns_to_perspective() {
    let mut app = Harness::sample("courtyard");
    let rect = app.editor.viewpoint().unwrap().rect();
    let centre = vec2(rect.max.x - 58.0, rect.min.y + 58.0);
    app.move_to(centre - Vec2::Y * 25.0);
    maquette_shell::HeadlessDriver::click(&mut app, Button::Left);
    assert!(camera(&app).is_plan());

    app.drag(Button::Left, centre, centre - Vec2::Y * 50.0);
    assert_eq!(camera(&app).projection, Projection::Perspective);
}

#[test]
fn an_editor_at_rest_asks_for_no_frame_and_no_wake() {
    let mut app = Harness::sample("courtyard");
    let middle = app.hover("Scene").unwrap();
    app.drag(Button::Middle, middle, middle + 30.0);
    app.wait(Duration::from_secs(10));
    assert!(app.effects().redraw);

    app.editor.frame();
    app.send(Event::Woken);
    assert!(!app.effects().redraw);
    assert_eq!(app.effects().wake_at, None);
}
