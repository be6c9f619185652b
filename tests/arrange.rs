//! Selecting and transforming in a viewport.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec2, vec3};
use maquette_ui::{Button, Event};

use crate::harness::{Harness, assert_near};

/// Half the width of a new shape with its stroke, in metres.
const HALF: f32 = 0.245;

fn row_of_shapes() -> Harness {
    Harness::scene(
        "prop",
        &[
            ("rectangle", [-1.0, 0.0, 0.0]),
            ("circle", [-0.25, 0.5, 0.0]),
            ("hexagon", [1.0, -0.25, 0.0]),
        ],
    )
}

fn cube() -> Harness {
    Harness::scene("level", &[("cube", [0.0; 3])])
}

#[test]
fn clicks_select_add_and_clear() {
    let mut app = row_of_shapes();
    app.click_at(Button::Left, Vec3::NEG_X);
    assert_eq!(app.selected(), ["Rectangle"]);

    app.hold("Shift").unwrap();
    app.click_at(Button::Left, vec3(1.0, -0.25, 0.0));
    assert_eq!(app.selected(), ["Rectangle", "Hexagon"]);

    app.hold("").unwrap();
    app.click_at(Button::Left, vec3(0.0, -1.2, 0.0));
    assert!(app.selected().is_empty());
}

#[test]
fn clicking_again_goes_through_to_what_is_behind_and_it_can_then_be_dragged() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3]), ("circle", [0.0; 3])]);
    for expected in ["Circle", "Rectangle", "Circle", "Rectangle"] {
        app.click_at(Button::Left, Vec3::ZERO);
        assert_eq!(app.selected(), [expected]);
    }
    app.drag_between(Vec3::ZERO, Vec3::X);
    assert_near(app.position("Rectangle"), Vec3::X);
    assert_near(app.position("Circle"), Vec3::ZERO);
}

#[test]
fn a_box_selects_what_it_touches_unless_that_is_locked_or_hidden() {
    let mut app = row_of_shapes();
    let (from, to) = (vec3(-1.4, 1.0, 0.0), vec3(0.0, -0.1, 0.0));
    app.drag_between(from, to);
    assert_eq!(app.selected(), ["Rectangle", "Circle"]);

    app.hover("Rectangle").unwrap();
    app.click_all(&["Lock Rectangle", "Hide Circle"]);
    app.drag_between(from, to);
    assert!(app.selected().is_empty());
}

#[test]
fn a_drag_is_one_step_that_undo_takes_back() {
    let mut app = row_of_shapes();
    let before = app.document_text();
    app.drag_between(Vec3::NEG_X, vec3(-0.5, -1.0, 0.0));
    assert_near(app.position("Rectangle"), [-0.5, -1.0, 0.0]);
    let after = app.document_text();

    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);
    app.keys("Ctrl+Shift+Z");
    assert_eq!(app.document_text(), after);
}

#[test]
fn escape_or_losing_focus_during_a_drag_leaves_no_trace() {
    let escape: fn(&mut Harness) = |app| app.keys("Esc");
    for interrupt in [escape, |app| app.send(Event::FocusChanged(false))] {
        let mut app = Harness::sample("courtyard");
        app.select(&["Crate"]);
        let before = app.document_text();

        app.pull("X handle", vec2(40.0, 0.0));
        assert_ne!(app.document_text(), before);
        interrupt(&mut app);
        app.release();

        assert_eq!(app.document_text(), before);
        assert_eq!(app.selected(), ["Crate"]);
        assert!(!app.widget("Undo").enabled && !app.editor.is_dirty());
    }
}

#[test]
fn each_move_handle_changes_only_its_own_axes() {
    for name in ["X", "Y", "Z", "XY", "XZ", "YZ"] {
        let mut app = cube();
        app.pull(&format!("{name} handle"), vec2(45.0, -20.0));
        app.release();
        let moved = app.position("Cube").to_array().map(|metres| metres != 0.0);
        assert_eq!(
            moved,
            ["X", "Y", "Z"].map(|axis| name.contains(axis)),
            "{name}"
        );
    }
}

#[test]
fn a_dragged_object_stays_under_the_pointer_and_on_its_level() {
    let mut app = cube();
    app.keys("Q");
    app.drag_between(vec3(0.2, 0.1, 0.5), vec3(3.2, -1.9, 0.5));
    assert_near(app.position("Cube"), [3.0, -2.0, 0.0]);
}

#[test]
fn local_handles_follow_the_object() {
    let mut app = cube();
    app.fill("Rotation Z", "90");
    app.click("World");
    app.pull("X handle", Vec2::ZERO);
    app.type_text("2");
    app.release();
    assert_near(app.position("Cube"), [0.0, 2.0, 0.0]);
}

#[test]
fn keys_lock_an_axis_and_digits_give_an_exact_value() {
    let mut app = cube();
    app.pull("Free handle", vec2(30.0, 30.0));
    app.keys("Z");
    app.type_text("-1,5");
    app.keys("Enter");
    assert_near(app.position("Cube"), [0.0, 0.0, -1.5]);
    app.release();

    app.keys("E");
    app.pull("Z handle", vec2(10.0, 10.0));
    app.type_text("90");
    app.release();
    assert_near(app.node("Cube").node.transform.rotation * Vec3::X, Vec3::Y);

    app.keys("R");
    app.pull("XY handle", vec2(10.0, 10.0));
    app.type_text("2 3");
    app.release();
    assert_near(app.node("Cube").node.transform.scale, [2.0, 3.0, 1.0]);
}

#[test]
fn snapping_lands_on_the_grid_and_ctrl_inverts_it() {
    for (keys, held, expected) in [
        ("G", "", [1.5, -1.0]),
        ("G", "Ctrl", [1.4, -0.9]),
        ("Q", "Ctrl", [1.5, -1.0]),
    ] {
        let mut app = Harness::scene("level", &[("cube", [0.1, 0.1, 0.0])]);
        app.keys("Q");
        app.keys(keys);
        app.hold(held).unwrap();
        app.drag_between(vec3(0.0, 0.0, 0.5), vec3(1.3, -1.0, 0.5));
        assert_near(app.position("Cube"), [expected[0], expected[1], 0.0]);
    }
}

#[test]
fn a_ring_turns_the_object_with_the_pointer_and_snaps_to_15_degrees() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3])]);
    app.keys("E G");
    let (centre, grabbed) = (app.pixel(Vec3::ZERO), app.hover("Z handle").unwrap());
    let anticlockwise = Vec2::from_angle(-33_f32.to_radians());
    app.drag(
        Button::Left,
        grabbed,
        centre + anticlockwise.rotate(grabbed - centre),
    );
    assert_eq!(app.widget("Rotation Z").value, "30°");
}

#[test]
fn a_frame_handle_resizes_from_the_opposite_corner() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3])]);
    let offset = app.pixel(vec3(2.0 * HALF, HALF, 0.0)) - app.pixel(Vec3::ZERO);
    app.pull("Top right handle", offset);
    assert_eq!(
        [app.widget("Size X").value, app.widget("Size Y").value],
        ["192 px", "144 px"]
    );
    assert_near(app.node("Rectangle").node.transform.scale, Vec3::ONE);
    assert_near(app.position("Rectangle"), [HALF, HALF / 2.0, 0.0]);

    app.hold("Shift").unwrap();
    assert_eq!(app.widget("Size Y").value, "192 px");
}

#[test]
fn several_objects_turn_about_their_middle() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3]), ("sphere", [4.0, 0.0, 0.0])]);
    app.keys("Ctrl+A E");
    app.pull("Z handle", Vec2::ZERO);
    app.type_text("90");
    app.release();
    assert_near(app.position("Cube"), [2.0, -2.0, 0.0]);
    let turn = app.node("Sphere").node.transform.rotation.to_scaled_axis();
    assert_near(turn, Vec3::Z * FRAC_PI_2);
}

#[test]
fn arrows_nudge_by_a_pixel_and_with_shift_by_the_grid() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    app.keys("Right Right Shift+Up");
    assert_eq!(
        [
            app.widget("Position X").value,
            app.widget("Position Y").value
        ],
        ["2", "16"]
    );
}

#[test]
fn grouping_ordering_and_duplicating_change_the_tree_and_move_nothing() {
    let mut app = row_of_shapes();
    app.select(&["Rectangle", "Circle"]);
    for (keys, expected) in [
        ("Ctrl+]", "Hexagon Rectangle Circle"),
        ("Ctrl+G", "Hexagon Group(Rectangle Circle)"),
        ("Ctrl+Shift+[", "Group(Rectangle Circle) Hexagon"),
        (
            "Ctrl+D",
            "Group(Rectangle Circle) Group 2(Rectangle Circle) Hexagon",
        ),
        (
            "Ctrl+Shift+G",
            "Group(Rectangle Circle) Rectangle Circle Hexagon",
        ),
        ("Delete", "Group(Rectangle Circle) Hexagon"),
    ] {
        app.keys(keys);
        assert_eq!(app.tree(), expected);
        assert_near(app.position("Circle"), [-0.25, 0.5, 0.0]);
    }
}

#[test]
fn align_distribute_and_flip_work_on_the_objects_boxes() {
    let mut app = row_of_shapes();
    app.keys("Ctrl+A");
    app.click_all(&["Arrange", "Align", "Align Top (+Y)"]);
    for name in ["Rectangle", "Circle", "Hexagon"] {
        assert!(
            (app.bounds(name).max.y - (0.5 + HALF)).abs() < 1e-4,
            "{name}"
        );
    }

    app.click_all(&["Arrange", "Distribute", "Distribute along X"]);
    let [left, middle, right] = ["Rectangle", "Circle", "Hexagon"].map(|name| app.bounds(name));
    assert!(((middle.min.x - left.max.x) - (right.min.x - middle.max.x)).abs() < 1e-4);

    app.keys("Shift+X");
    assert!((app.bounds("Hexagon").min.x - left.min.x).abs() < 1e-4);
    assert_near(app.node("Hexagon").node.transform.scale, [-1.0, 1.0, 1.0]);
}

#[test]
fn a_right_click_adds_a_solid_on_the_surface_under_it() {
    let mut app = cube();
    app.keys("Q");
    app.click_at(Button::Right, vec3(0.2, -0.1, 0.5));
    app.click_all(&["Add Here", "Sphere"]);
    assert_near(app.position("Sphere"), [0.2, -0.1, 1.0]);
}

#[test]
fn objects_go_through_the_clipboard_to_another_editor_with_their_materials() {
    let mut source = Harness::sample("courtyard");
    source.select(&["Tree 2"]);
    let (place, count) = (source.bounds("Tree 2"), source.graph().iter().count());
    source.keys("Ctrl+X");
    assert_eq!(source.graph().iter().count(), count - 4);

    let mut target = Harness::scene("level", &[]);
    target.clipboard.clone_from(&source.clipboard);
    target.keys("Ctrl+V Ctrl+V");
    assert_eq!(
        target.tree(),
        "Tree 2(Trunk Crown Bough) Tree 2(Trunk Crown Bough)"
    );
    assert_near(target.bounds("Tree 2").min, place.min);
    assert_eq!(target.document_text().matches("Material(").count(), 3);
}

#[test]
fn pasting_other_text_says_so_and_changes_nothing() {
    let mut app = cube();
    let before = app.document_text();
    for (text, message) in [
        ("hello", "no Maquette objects"),
        ("(version: 1, nodes: [", "clipboard, line 1"),
    ] {
        app.clipboard = text.to_owned();
        app.keys("Ctrl+V");
        assert!(app.shows(message), "{text}");
    }
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_run_of_nudges_is_one_step() {
    let mut app = Harness::sample("rocket");
    app.select(&["Moon"]);
    app.keys("Right Right Up Ctrl+Z");
    assert!(!app.editor.is_dirty());
}

#[test]
fn scaling_a_turned_object_does_not_skew_it_unless_the_world_is_chosen() {
    for (keys, is_still_a_cube) in [("R", true), ("R T", false)] {
        let mut app = cube();
        app.fill("Rotation Z", "20");
        app.keys(keys);
        app.pull("X handle", Vec2::ZERO);
        app.type_text("2");
        app.release();
        assert_eq!(app.document_text().contains("Solid(Cube)"), is_still_a_cube);
    }
}

#[test]
fn a_thin_shape_keeps_the_handles_at_its_ends() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3])]);
    app.fill("Size X", "8");
    app.pull("Top handle", vec2(0.0, -50.0));
    assert!(app.bounds("Rectangle").size().y > 2.2 * HALF);
    assert_eq!(app.widget("Size X").value, "8 px");
}
