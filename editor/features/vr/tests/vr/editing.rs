//! Selecting, dragging, grabbing and undoing.

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::{
    harness::{Harness, assert_near},
    wearer::{LEFT, RIGHT, RIGHT_HAND, Wearer},
};

const CUBE: Vec3 = vec3(0.0, 3.0, 0.5);
const FRONT: Vec3 = vec3(0.0, 2.5, 0.5);

pub fn holding_the_cube() -> Wearer {
    let mut user = Wearer::before_a_cube();
    user.point_at(FRONT);
    user.with(RIGHT, |it| it.grip = true);
    user
}

/// Turns the right hand about a line through a point.
fn swing(user: &mut Wearer, about: Vec3, rotation: Quat) {
    let turn = Affine3A::from_rotation_translation(rotation, about - rotation * about);
    user.with(RIGHT, |it| it.stage_from_aim = turn * it.stage_from_aim);
}

fn rotation_of_the_cube(user: &Wearer) -> Quat {
    user.app.node("Cube").node.transform.rotation
}

#[test]
fn the_trigger_selects_even_in_a_shaking_hand() {
    let mut user = Wearer::before_a_cube();
    let before = user.app.document_text();
    user.point_at(FRONT);
    user.with(RIGHT, |it| it.trigger = true);
    user.point_at(FRONT + Vec3::X * 0.06);
    user.with(RIGHT, |it| it.trigger = false);
    assert_eq!(user.app.selected(), ["Cube"]);
    assert_eq!(user.app.document_text(), before);

    user.point_at(vec3(3.0, 3.0, 0.0));
    user.click();
    assert!(user.app.selected().is_empty());
}

#[test]
fn the_trigger_drags_a_thing_over_the_floor_as_a_mouse_does() {
    let mut user = Wearer::before_a_cube();
    user.point_at(FRONT);
    user.with(RIGHT, |it| it.trigger = true);
    user.point_at(FRONT + vec3(1.0, 1.0, 0.0));
    user.with(RIGHT, |it| it.trigger = false);
    assert!(
        user.app
            .position("Cube")
            .distance(CUBE + vec3(1.0, 1.0, 0.0))
            < 0.01
    );
    assert_eq!(user.steps().last().unwrap(), "Move Cube");
}

#[test]
fn the_trigger_pulls_a_gizmos_handle() {
    let mut user = Wearer::before_a_cube();
    user.app.select(&["Cube"]);
    user.frame();
    let (tip, mirror) = (
        user.app.editor.locate("Z handle").unwrap(),
        user.app.editor.viewpoint().unwrap(),
    );
    let ray = mirror.ray(tip);
    let tip = ray.at(ray.hit_plane(CUBE, Vec3::Y).unwrap());
    user.point_at(tip);
    user.with(RIGHT, |it| it.trigger = true);
    user.shift(RIGHT, vec3(0.3, 0.0, 0.5));
    user.with(RIGHT, |it| it.trigger = false);
    let moved = user.app.position("Cube") - CUBE;
    assert!(
        moved.truncate().length() < 1e-5 && (moved.z - 0.5).abs() < 0.05,
        "{moved}"
    );
}

#[test]
fn a_grab_moves_and_turns_in_one_step_that_the_back_button_undoes() {
    let mut user = holding_the_cube();
    let (before, steps) = (user.app.document_text(), user.steps().len());
    swing(&mut user, CUBE, Quat::from_rotation_z(0.4));
    user.shift(RIGHT, vec3(0.5, 0.25, 1.0));
    user.with(RIGHT, |it| it.grip = false);
    assert_near(user.app.position("Cube"), CUBE + vec3(0.5, 0.25, 1.0));
    assert!(rotation_of_the_cube(&user).abs_diff_eq(Quat::from_rotation_z(0.4), 1e-4));
    assert_eq!(user.steps()[steps..], ["Move Cube"]);

    user.with(RIGHT, |it| it.back = true);
    assert_eq!(user.app.document_text(), before);
}

#[test]
fn a_grab_that_hardly_moves_only_selects() {
    let mut user = holding_the_cube();
    let steps = user.steps();
    user.shift(RIGHT, Vec3::splat(0.005));
    user.with(RIGHT, |it| it.grip = false);
    assert_eq!(
        (user.app.selected(), user.steps()),
        (vec!["Cube".to_owned()], steps)
    );
}

#[test]
fn a_thing_stays_upright_and_on_the_floor_until_the_hand_insists() {
    let mut user = holding_the_cube();
    swing(&mut user, FRONT, Quat::from_rotation_y(0.3));
    user.shift(RIGHT, vec3(1.0, 0.0, 0.04));
    assert_near(user.app.position("Cube"), CUBE + Vec3::X);
    assert!(rotation_of_the_cube(&user).is_near_identity());

    swing(&mut user, FRONT + Vec3::X, Quat::from_rotation_y(0.7));
    assert!(rotation_of_the_cube(&user).abs_diff_eq(Quat::from_rotation_y(1.0), 1e-4));
}

#[test]
fn two_hands_scale_and_one_goes_on_from_there() {
    let mut user = holding_the_cube();
    let half_span =
        (RIGHT_HAND - Vec3::from(user.hands[LEFT].unwrap().stage_from_aim.translation)) * 0.5;
    user.with(LEFT, |it| it.grip = true);
    user.shift(LEFT, -half_span);
    user.shift(RIGHT, half_span);
    assert_near(user.app.bounds("Cube").size(), Vec3::splat(2.0));
    assert_near(user.app.position("Cube"), CUBE);

    user.with(RIGHT, |it| it.grip = false);
    user.shift(LEFT, Vec3::X);
    user.with(LEFT, |it| it.grip = false);
    assert_near(user.app.bounds("Cube").size(), Vec3::splat(2.0));
    assert_near(user.app.position("Cube"), CUBE + Vec3::X);
    assert_eq!(user.steps().last().unwrap(), "Scale Cube");
}

#[test]
fn with_snapping_a_grab_keeps_to_the_grid_and_to_steps_of_turn() {
    let mut user = holding_the_cube();
    user.app.command("snap.toggle");
    user.app.run("snap.set_grid", "0.5").unwrap();
    swing(&mut user, CUBE, Quat::from_rotation_z(33_f32.to_radians()));
    user.shift(RIGHT, vec3(0.6, -0.9, 0.2));
    user.with(RIGHT, |it| it.grip = false);
    assert_near(user.app.position("Cube"), CUBE + vec3(0.5, -1.0, 0.0));
    assert!(
        rotation_of_the_cube(&user).abs_diff_eq(Quat::from_rotation_z(30_f32.to_radians()), 1e-5)
    );
}

#[test]
fn a_room_is_grabbed_only_once_it_is_selected_and_takes_its_contents() {
    let mut user = Wearer::new(Harness::sample("outpost"));
    let (before, room, guard) = (
        user.app.document_text(),
        user.app.position("Great Hall"),
        user.app.position("Guard"),
    );
    let floor = user
        .world_from_stage()
        .transform_point3(vec3(0.5, 0.8, 0.0));
    let carry = |user: &mut Wearer| {
        user.point_at(floor);
        user.with(RIGHT, |it| it.grip = true);
        user.shift(RIGHT, Vec3::Z * 0.5);
        user.shift(RIGHT, Vec3::Z * 0.5);
        user.with(RIGHT, |it| it.grip = false);
    };
    carry(&mut user);
    assert_eq!(user.app.document_text(), before);

    user.app.select(&["Great Hall"]);
    carry(&mut user);
    assert_near(user.app.position("Great Hall"), room + Vec3::Z);
    assert_near(user.app.position("Guard"), guard + Vec3::Z);
}
