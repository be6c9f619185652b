//! Standing, teleporting, turning, and the model on the table.

use glam::{Vec2, Vec3, vec3};
use maquette_xr::looking_at;

use crate::{
    harness::{Harness, assert_near},
    wearer::{HEAD, LEFT, RIGHT, RIGHT_HAND, Wearer},
};

#[test]
fn the_user_starts_by_the_entry_point_and_the_window_mirrors_them_until_they_leave() {
    let app = Harness::sample("outpost");
    let camera = *app.editor.viewpoint().unwrap().camera();
    let mut user = Wearer::new(app);
    let head = user.head();
    assert!((0.5..1.0).contains(&head.distance(user.app.position("Entry Point") + HEAD)));
    assert_near(user.app.editor.viewpoint().unwrap().camera().eye(), head);

    user.click_widget("Leave VR");
    assert_eq!(*user.app.editor.viewpoint().unwrap().camera(), camera);
    assert!(user.body().is_empty() && !user.app.editor.is_dirty());
}

#[test]
fn a_teleport_lands_on_the_walkmesh_and_nowhere_else() {
    let mut user = Wearer::new(Harness::sample("outpost"));
    let start = user.head();
    user.with(RIGHT, |it| {
        it.stage_from_aim = looking_at(RIGHT_HAND, vec3(0.2, 1.4, 0.0))
    });
    user.flick(RIGHT, Vec2::Y);
    let moved = user.head() - start;
    assert!(
        (1.0..1.5).contains(&moved.length()) && moved.z.abs() < 0.05,
        "{moved}"
    );

    // Wherever it is thrown, it ends on a wall, outside, or on floor that can be walked.
    let mut refusals = 0;
    for step in 0..24_u8 {
        let (before, way) = (
            user.head(),
            Vec2::from_angle(f32::from(step)).extend(f32::from(step % 3) * 0.4),
        );
        user.with(RIGHT, |it| {
            it.stage_from_aim = looking_at(RIGHT_HAND, RIGHT_HAND + way)
        });
        user.flick(RIGHT, Vec2::Y);
        let feet = user.head() - HEAD;
        let ground = maquette_nav::Level::new(
            user.app.graph(),
            user.app.editor.document().unwrap().surfaces(),
        );
        assert_near(ground.under(feet + Vec3::Z * 0.01).unwrap().point, feet);
        refusals += usize::from(user.head() == before);
    }
    assert!((1..24).contains(&refusals), "{refusals}");
}

#[test]
fn a_stick_turns_the_user_on_the_spot_by_one_step_for_each_push() {
    let mut user = Wearer::before_a_cube();
    user.stage_from_head = looking_at(HEAD + Vec3::X, HEAD + Vec3::X + Vec3::Y);
    user.frame();
    (0..3).for_each(|_| user.flick(LEFT, Vec2::X));
    assert_near(user.head(), HEAD + Vec3::X);
    assert_near((-user.body()[0].z_axis).into(), Vec3::X);
}

#[test]
fn a_model_lies_on_a_table_follows_the_hands_and_can_be_jumped_into() {
    let mut user = Wearer::new(Harness::sample("outpost"));
    let bounds = user.app.graph().bounds();
    user.click_widget("Model");
    user.frame();
    let on_stage = |user: &mut Wearer| bounds.transformed(user.world_from_stage().inverse());
    let model = on_stage(&mut user);
    assert!(
        (model.min.z - 0.95).abs() < 1e-3 && model.size().x < 1.7 && model.centre().y > 0.7,
        "{model:?}"
    );

    user.with(LEFT, |it| it.grip = true);
    user.frame();
    user.shift(LEFT, Vec3::NEG_Z * 0.1);
    assert_near(on_stage(&mut user).min, model.min - Vec3::Z * 0.1);
    user.with(RIGHT, |it| it.grip = true);
    let [left, right] = user
        .hands
        .map(|hand| Vec3::from(hand.unwrap().stage_from_aim.translation));
    user.shift(RIGHT, right - left);
    assert!(on_stage(&mut user).size().distance(model.size() * 2.0) < 1e-2);
    user.with(LEFT, |it| it.grip = false);
    user.with(RIGHT, |it| it.grip = false);
    assert!(!user.app.editor.is_dirty());

    let entry = user.app.position("Entry Point");
    let above = user.world_from_stage().inverse().transform_point3(entry) + Vec3::Z * 0.3;
    user.with(RIGHT, |it| {
        it.stage_from_aim = looking_at(above, above - Vec3::Z)
    });
    user.flick(RIGHT, Vec2::Y);
    assert!(user.head().distance(entry + HEAD) < 0.05);
}
