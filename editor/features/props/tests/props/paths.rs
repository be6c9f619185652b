//! The pencil, and offsetting, outlining and simplifying.

use std::f32::consts::TAU;

use glam::Vec2;
use maquette_ui::{Button, Event};

use crate::harness::Harness;

fn square() -> Harness {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3])]);
    app.select(&["Rectangle"]);
    app
}

#[test]
fn a_pencil_loop_becomes_a_closed_shape_of_few_points() {
    let mut app = Harness::scene("prop", &[]);
    app.keys("N");
    let middle = app.editor.viewpoint().unwrap().rect().centre();
    let on_rim = |step: u32| (middle + Vec2::from_angle(TAU * step as f32 / 90.0) * 120.0).round();
    app.move_to(on_rim(0));
    app.send(Event::ButtonPressed(Button::Left));
    (1..=90).for_each(|step| app.move_to(on_rim(step)));
    app.release();
    let path = app.shape("Shape").outline.path();
    assert!(
        path.contours[0].closed && (2..=8).contains(&path.knots().count()),
        "{path:?}"
    );
}

#[test]
fn an_offset_is_measured_in_the_world() {
    let mut app = square();
    app.run("edit.set_field", r#"("scale.x", Number(3))"#)
        .unwrap();
    let before = app.bounds("Rectangle").size();
    app.fill("Offset by", "10");
    assert!(
        (app.bounds("Rectangle").size() - before)
            .truncate()
            .abs_diff_eq(Vec2::splat(0.1), 1e-3)
    );
    let text = app.document_text();
    assert!(app.run("path.offset", "-9").is_err() && app.document_text() == text);
}

#[test]
fn an_outlined_stroke_covers_what_the_stroke_did() {
    let mut app = square();
    let before = app.bounds("Rectangle");
    app.command("path.outline_stroke");
    assert_eq!(app.tree(), "Rectangle(Rectangle fill Rectangle stroke)");
    assert!(
        app.bounds("Rectangle stroke")
            .size()
            .abs_diff_eq(before.size(), 1e-4)
    );
    assert_eq!(
        app.shape("Rectangle stroke").outline.path().contours.len(),
        2
    );
}

#[test]
fn simplifying_takes_points_away_each_time_until_none_can_go() {
    let mut app = Harness::scene("prop", &[("circle", [0.0; 3])]);
    app.select(&["Circle"]);
    app.run("path.offset", "0.02").unwrap();
    let mut counts = vec![app.corners("Circle").len()];
    while app.run("path.simplify", "").is_ok() {
        counts.push(app.corners("Circle").len());
    }
    assert!(
        counts.len() > 1 && counts.is_sorted_by(|a, b| a > b),
        "{counts:?}"
    );
}
