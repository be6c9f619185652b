//! Making shapes in Arrange mode: the pen, combining, tracing and thickness.

use glam::{Vec3, vec3};
use maquette_scene::Drawable;
use maquette_ui::{Button, Event};

use super::px;
use crate::harness::{Harness, assert_near};

fn with_pen(corners: &[(f32, f32)]) -> Harness {
    let mut app = Harness::scene("prop", &[]);
    app.keys("P");
    corners
        .iter()
        .for_each(|&(x, y)| app.click_at(Button::Left, px(x, y)));
    app
}

#[test]
fn the_pen_closes_a_polygon_on_its_first_point_as_one_step() {
    let mut app = with_pen(&[(0.0, 0.0), (100.0, 0.0), (50.0, 80.0), (1.0, 1.0)]);
    assert_eq!(
        app.corners("Shape"),
        [[0.0, 0.0], [100.0, 0.0], [50.0, 80.0]]
    );
    assert!(app.shape("Shape").fill.is_some());
    app.keys("Ctrl+Z");
    assert_eq!(app.tree(), "");
}

#[test]
fn the_pen_draws_curves_takes_points_back_and_ends_an_open_line() {
    let mut app = with_pen(&[(0.0, 0.0), (-80.0, -80.0)]);
    app.keys("Backspace");
    app.drag_between(px(100.0, 0.0), px(100.0, 40.0));
    app.keys("Enter");
    let path = app.shape("Line").outline.path().into_owned();
    let end = path.contours[0].knots[1];
    assert_eq!(
        (app.corners("Line"), path.contours[0].closed),
        (vec![[0.0, 0.0], [100.0, 0.0]], false)
    );
    assert_near((end.at - end.before).extend(0.0), px(0.0, 40.0));
}

#[test]
fn leaving_the_pen_keeps_its_work_and_escape_drops_it() {
    for (key, tree) in [("Q", "Line"), ("Space", "Line"), ("Esc", "")] {
        let mut app = with_pen(&[(0.0, 0.0), (100.0, 0.0)]);
        app.keys(key);
        assert_eq!(app.tree(), tree, "{key}");
    }
}

#[test]
fn shapes_unite_subtract_and_intersect_into_the_backmost() {
    for (button, left, right, corners) in [
        ("Union", -48.0, 88.0, 8),
        ("Subtract", -48.0, 48.0, 6),
        ("Intersect", -8.0, 48.0, 4),
    ] {
        let mut app = Harness::scene(
            "prop",
            &[("rectangle", [0.0; 3]), ("rectangle", [0.2, 0.2, 0.0])],
        );
        app.keys("Ctrl+A");
        app.click(button);
        let xs = Vec::from_iter(app.corners("Rectangle").into_iter().map(|[x, _]| x));
        assert_eq!(app.tree(), "Rectangle");
        assert_eq!(
            (
                xs.iter().copied().fold(0.0, f32::min),
                xs.iter().copied().fold(0.0, f32::max),
                xs.len()
            ),
            (left, right, corners)
        );
    }
}

#[test]
fn a_combination_that_leaves_nothing_is_refused() {
    let mut app = Harness::scene("prop", &[("circle", [0.0; 3]), ("star", [1.0, 0.0, 0.0])]);
    app.keys("Ctrl+A");
    app.click("Intersect");
    assert!(app.shows("nothing would be left") && app.tree() == "Circle Star");
}

#[test]
fn a_dropped_picture_goes_behind_the_drawing_and_is_no_part_of_the_prop() {
    let mut app = Harness::scene("prop", &[("circle", [0.1, 0.0, 0.0])]);
    let path = app.path("sketch.png");
    image::save_buffer(&path, &[200; 8], 2, 1, image::ColorType::Rgba8).unwrap();
    app.send(Event::FileDropped(path));
    assert_eq!(app.tree(), "sketch Circle");
    let size = app.bounds("sketch").size();
    assert!((size.x / size.y - 2.0).abs() < 1e-4);
    assert!(matches!(
        app.node("sketch").drawable,
        Some(Drawable::Path {
            pattern: Some(_),
            ..
        })
    ));

    app.click("Center Prop");
    assert_near(app.position("Circle"), Vec3::ZERO);
}

#[test]
fn a_thickness_makes_a_solid_that_can_be_picked_by_its_side() {
    let mut app = Harness::scene("level", &[("rectangle", [0.0; 3])]);
    app.fill("Thickness", "2");
    assert_near(app.bounds("Rectangle").max, [0.505, 0.505, 2.0]);
    app.keys("Esc");
    app.click_at(Button::Left, vec3(0.0, -0.505, 0.6));
    assert_eq!(app.selected(), ["Rectangle"]);
}
