//! Reshape mode: points, handles, mirrors and gradients.

use glam::{Vec2, Vec3, vec2};
use maquette_geom::{Color, Knot};
use maquette_scene::{GradientKind, Outline};
use maquette_ui::Button;

use super::px;
use crate::harness::{Harness, assert_near};

/// A new shape, 96 px across, in Reshape mode. A square's points start at its bottom right.
fn reshaping(primitive: &str) -> Harness {
    let mut app = Harness::scene("prop", &[(primitive, [0.0; 3])]);
    app.keys("Tab");
    app
}

fn drag_by(app: &mut Harness, handle: &str, offset: Vec3) {
    let travel = app.pixel(offset) - app.pixel(Vec3::ZERO);
    app.pull(handle, travel);
    app.release();
}

fn knot(app: &Harness, name: &str, index: usize) -> Knot {
    app.shape(name).outline.path().contours[0].knots[index]
}

#[test]
fn a_point_is_dragged_in_one_step() {
    let mut app = reshaping("triangle");
    drag_by(&mut app, "Point 3 handle", px(20.0, 30.0));
    assert_eq!(
        app.corners("Triangle"),
        [[-48.0, -48.0], [48.0, -48.0], [20.0, 78.0]]
    );
    app.keys("Ctrl+Z");
    assert_eq!(app.corners("Triangle")[2], [0.0, 48.0]);
}

#[test]
fn a_point_snaps_in_the_world_under_any_transform_and_in_3d() {
    let mut app = Harness::scene("prop", &[("triangle", [0.1, 0.0, 0.0])]);
    app.fill("Rotation Z", "30");
    app.keys("Ctrl+G");
    app.fill("Scale X", "-2");
    app.keys("Enter Tab G");
    let [x, y] = app.corners("Triangle")[0];
    app.drag_between(px(x, y), px(99.0, -110.0));
    assert_eq!(app.corners("Triangle")[0], [96.0, -112.0]);

    let mut app = Harness::scene("level", &[("triangle", [0.0, 0.0, 1.0])]);
    app.fill("Rotation X", "90");
    app.keys("F Tab");
    app.drag_between(Vec3::Z * 1.5, Vec3::new(0.3, 0.0, 1.2));
    assert_near(knot(&app, "Triangle", 2).at.extend(0.0), [0.3, 0.2, 0.0]);
}

#[test]
fn dragging_a_middle_adds_a_point_and_escape_takes_it_back() {
    let mut app = reshaping("rectangle");
    let before = app.document_text();
    app.pull("Middle 1 handle", vec2(30.0, 0.0));
    app.keys("Esc");
    app.release();
    assert_eq!(app.document_text(), before);

    drag_by(&mut app, "Middle 1 handle", px(22.0, 0.0));
    assert_eq!(
        app.corners("Rectangle")[..3],
        [[48.0, -48.0], [70.0, 0.0], [48.0, 48.0]]
    );
}

#[test]
fn boxed_points_are_nudged_together() {
    let mut app = reshaping("rectangle");
    app.drag_between(px(-90.0, 90.0), px(90.0, 20.0));
    app.keys("Shift+Up");
    assert_eq!(
        app.corners("Rectangle"),
        [[48.0, -48.0], [48.0, 64.0], [-48.0, 64.0], [-48.0, -48.0]]
    );
}

#[test]
fn points_are_deleted_down_to_the_least_that_a_shape_needs() {
    let mut app = reshaping("rectangle");
    app.keys("Delete");
    for _ in 0..2 {
        app.hover("Point 1 handle").unwrap();
        maquette_shell::HeadlessDriver::click(&mut app, Button::Right);
        app.click("Delete Points");
        assert_eq!(app.corners("Rectangle").len(), 3);
    }
    assert!(app.shows("needs three points"));
}

#[test]
fn a_smooth_points_handles_stay_opposite_until_shift_parts_them() {
    let mut app = reshaping("triangle");
    let turn = |knot: Knot| (knot.at - knot.before).angle_to(knot.after - knot.at).abs();
    app.hover("Point 3 handle").unwrap();
    app.double_click();
    drag_by(&mut app, "After 3 handle", px(0.0, 25.0));
    let smooth = knot(&app, "Triangle", 2);
    assert!(turn(smooth) < 1e-3 && smooth.before.y < smooth.at.y);

    app.hold("Shift").unwrap();
    drag_by(&mut app, "After 3 handle", px(0.0, 25.0));
    assert_eq!(knot(&app, "Triangle", 2).before, smooth.before);
    app.hold("").unwrap();
    app.keys("C");
    assert!(knot(&app, "Triangle", 2).is_corner());
}

#[test]
fn primitives_have_radius_and_corner_handles() {
    let mut app = reshaping("circle");
    drag_by(&mut app, "Radius handle", px(32.0, 0.0));
    assert!(
        matches!(app.shape("Circle").outline, Outline::Ellipse { size } if size.abs_diff_eq(Vec2::splat(0.8), 1e-4))
    );
    app.click("Convert to Path");
    assert!(app.has("Point 4 handle") && !app.has("Radius handle"));

    let mut app = reshaping("rectangle");
    drag_by(&mut app, "Corner radius handle", px(-20.0, -20.0));
    assert!(
        matches!(app.shape("Rectangle").outline, Outline::Rectangle { corner_radius, .. } if (corner_radius - 0.1).abs() < 1e-4)
    );
}

#[test]
fn a_mirror_repeats_edits_and_holds_points_on_its_line() {
    let mut app = reshaping("triangle");
    app.click_all(&["Mirror", "Left and right"]);
    drag_by(&mut app, "Point 1 handle", px(-12.0, 8.0));
    drag_by(&mut app, "Point 3 handle", px(30.0, 12.0));
    drag_by(&mut app, "Middle 2 handle", px(20.0, 0.0));
    assert_eq!(
        app.corners("Triangle"),
        [
            [-60.0, -40.0],
            [60.0, -40.0],
            [50.0, 10.0],
            [0.0, 60.0],
            [-50.0, 10.0]
        ]
    );
    app.keys("Delete");
    assert_eq!(app.corners("Triangle").len(), 3);
}

#[test]
fn make_symmetric_copies_the_left_half() {
    let mut app = reshaping("rectangle");
    drag_by(&mut app, "Point 2 handle", px(0.0, 40.0));
    app.click_all(&["Mirror", "Left and right", "Make Symmetric"]);
    let corners = app.corners("Rectangle");
    assert!(
        corners.len() == 5 && corners.iter().all(|&[x, y]| corners.contains(&[-x, y])),
        "{corners:?}"
    );
}

#[test]
fn a_gradient_is_edited_in_place_and_survives_svg() {
    for (style, kind) in [
        ("Linear gradient", GradientKind::Linear),
        ("Radial gradient", GradientKind::Radial),
    ] {
        let mut app = reshaping("star");
        app.fill("Filter properties", "fill");
        app.click_all(&["Fill style", style, "Add Colour", "Stop 2 colour"]);
        app.fill("Hex", "00ff00");
        app.fill("Stop 2 position", "25");
        let end = |app: &Harness| {
            app.shape("Star")
                .gradient
                .as_ref()
                .unwrap()
                .shape_from_gradient
                .transform_point2(Vec2::X)
                .extend(0.0)
        };
        let before = end(&app);
        drag_by(&mut app, "Gradient end handle", px(40.0, 10.0));
        assert_near(end(&app), before + px(40.0, 10.0));

        let path = app.path("star.svg");
        app.run("file.export_to", &format!("{path:?}")).unwrap();
        app.open(&path).unwrap();
        let gradient = app.shape("Star").gradient.as_ref().unwrap();
        let middle = gradient.ramp.stops()[1];
        assert_eq!(
            (gradient.kind, middle.offset, middle.color),
            (kind, 0.25, Color::rgb(0x00FF00))
        );
    }
}
