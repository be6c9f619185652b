//! Dragging blocks out.

use glam::{Vec3, vec2, vec3};

use crate::harness::{Harness, assert_near};

#[track_caller]
fn assert_spans(app: &Harness, name: &str, min: [f32; 3], max: [f32; 3]) {
    assert_near(app.bounds(name).min, min);
    assert_near(app.bounds(name).max, max);
}

#[test]
fn each_block_is_dragged_out_on_the_ground_as_one_step() {
    for (tool, name, to, max, faces, volume) in [
        ("Box Tool", "Box", [2.0, 3.0], [2.0, 3.0, 1.0], 6, 6.0),
        ("Wall Tool", "Wall", [3.0, 0.0], [3.0, 0.25, 3.0], 6, 2.25),
        (
            "Stairs Tool",
            "Stairs",
            [2.0, 1.0],
            [2.0, 1.0, 1.0],
            14,
            1.2,
        ),
        ("Arch Tool", "Arch", [2.0, 0.5], [2.0, 0.5, 3.0], 21, 1.0632),
    ] {
        let mut app = Harness::scene("level", &[]);
        let empty = app.document_text();
        app.click(tool);
        app.drag_between(Vec3::ZERO, vec3(to[0], to[1], 0.0));
        assert_spans(&app, name, [0.0; 3], max);
        app.assert_solid(name, faces, volume);
        app.assert_one_picture_to_a_metre(name);
        assert_eq!(app.geometry_count(), 1);
        app.command("edit.undo");
        assert_eq!(app.document_text(), empty);
    }
}

#[test]
fn a_box_stands_out_from_the_wall_that_it_is_drawn_on() {
    let mut app = Harness::with_wall();
    app.keys("Shift+B");
    app.fill("Height", "0.4");
    app.drag_between(vec3(1.0, 0.0, 1.0), vec3(3.0, 0.0, 1.5));
    assert_spans(&app, "Box", [1.0, -0.4, 1.0], [3.0, 0.0, 1.5]);
}

#[test]
fn a_size_is_typed_or_raised_and_escape_leaves_no_trace() {
    let mut app = Harness::scene("level", &[]);
    let empty = app.document_text();
    app.keys("Shift+B");
    let (from, to) = (app.pixel(Vec3::ZERO), app.pixel(vec3(1.0, 1.0, 0.0)));
    app.pull_from(from, to - from);
    app.hold("Shift").unwrap();
    app.move_to(to + vec2(0.0, -100.0));
    assert!(app.bounds("Box").size().z > 1.5 && app.bounds("Box").size().x == 1.0);
    app.hold("").unwrap();
    app.keys("Esc");
    app.release();
    assert_eq!(app.document_text(), empty);
    app.pull_from(from, to - from);
    app.keys("2 Space 3 Space 4 Enter");
    assert_spans(&app, "Box", [0.0; 3], [2.0, 3.0, 4.0]);
}

#[test]
fn a_scaled_block_keeps_the_size_of_its_texture() {
    let mut app = Harness::with_wall();
    app.run("arrange.scale", "(2, 1, 0.5)").unwrap();
    assert_spans(&app, "Wall", [0.0; 3], [8.0, 0.25, 1.5]);
    app.assert_one_picture_to_a_metre("Wall");
    assert_eq!(app.geometry_count(), 1);
}
