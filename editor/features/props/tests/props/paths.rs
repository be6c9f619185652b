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

/// A drawing on a square page, with a zigzag line and a box in a layer, and a disc outside that.
fn drawing(side: u32) -> Harness {
    let mut app = Harness::new();
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 200 200">
        <g id="layer"><path id="zigzag" d="M20 100l40 -40l80 80l40 -40" fill="none" stroke="red" stroke-linecap="round" stroke-linejoin="round"/>
        <rect id="box" width="50" height="50"/></g><circle id="disc" cx="30" cy="30" r="20"/></svg>"#
    );
    std::fs::write(app.path("a.svg"), text).unwrap();
    let path = app.path("a.svg");
    app.open(&path).unwrap();
    app
}

#[test]
fn an_open_line_is_offset_on_both_sides() {
    let mut app = drawing(200);
    app.select(&["zigzag"]);
    app.run("path.offset", "0.02").unwrap();
    let path = app.shape("zigzag").outline.path();
    let around = 2.0 * 0.8 * 2_f32.sqrt() + TAU * 0.02;
    assert!(
        path.contours.len() == 1 && (path.length(1e-4) - around).abs() < 0.03,
        "{path:?}"
    );
}

#[test]
fn what_is_clipped_stays_in_its_layer() {
    let mut app = drawing(200);
    let disc = app.position("disc");
    app.select(&["box", "disc"]);
    app.command("arrange.clip");
    assert_eq!(app.tree(), "layer(zigzag Group(box disc))");
    assert!(app.position("disc").abs_diff_eq(disc, 1e-5));
}

#[test]
fn a_new_line_and_a_new_shadow_suit_the_size_of_the_page() {
    let [icon, usual] = [20, 200].map(|side| {
        let mut app = drawing(side);
        app.keys("N");
        let middle = app.editor.viewpoint().unwrap().rect().centre();
        app.drag(Button::Left, middle, middle + 60.0);
        for color in ["#000000", "#FF0000"] {
            app.run(
                "edit.set_field",
                &format!(r#"("shadow", Color("{color}"))"#),
            )
            .unwrap();
        }
        Vec2::new(
            app.shape("Line").pen.width,
            app.node("Line").node.compositing.shadow.unwrap().blur,
        )
    });
    assert!((icon * 10.0).abs_diff_eq(usual, 1e-6), "{icon} {usual}");
}
