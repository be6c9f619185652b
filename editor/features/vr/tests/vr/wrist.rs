//! The panel on the wrist.

use glam::{Vec2, Vec3, vec3};
use maquette_xr::looking_at;

use crate::{
    harness::assert_near,
    wearer::{LEFT, RIGHT, Wearer},
};

#[test]
fn an_asset_is_dragged_from_the_wrist_to_where_the_laser_points_and_undone_there() {
    let mut user = Wearer::before_a_cube();
    let before = user.app.document_text();
    user.click_widget("Objects");
    user.point_at_widget("Creature");
    user.with(RIGHT, |it| it.trigger = true);
    user.shift(RIGHT, Vec3::X * 0.03);
    (0..3).for_each(|_| user.point_at(vec3(1.5, 3.0, 0.0)));
    user.with(RIGHT, |it| it.trigger = false);
    assert!(user.app.position("Creature").distance(vec3(1.5, 3.0, 0.0)) < 0.02);

    user.click_widget("Undo");
    assert_eq!(user.app.document_text(), before);
}

#[test]
fn the_inspector_takes_numbers_from_its_own_keyboard() {
    let mut user = Wearer::before_a_cube();
    user.app.select(&["Cube"]);
    for label in ["Inspector", "Position X", "7 key", "Enter key"] {
        user.click_widget(label);
    }
    assert_near(user.app.position("Cube"), [7.0, 3.0, 0.5]);
}

#[test]
fn over_the_panel_a_stick_scrolls_and_does_not_teleport() {
    let mut user = Wearer::before_a_cube();
    user.click_widget("Objects");
    user.point_at_widget("Creature");
    let (head, before) = (user.head(), user.widget("Creature").rect);
    user.flick(RIGHT, Vec2::NEG_Y);
    assert!(user.widget("Creature").rect.max.y < before.max.y);
    user.flick(RIGHT, Vec2::Y);
    assert_eq!((user.head(), user.widget("Creature").rect), (head, before));
}

#[test]
fn the_panel_shows_only_while_it_is_turned_to_the_head() {
    let mut user = Wearer::before_a_cube();
    assert!(user.headset.layers().unwrap().panel.is_some());
    user.with(LEFT, |it| {
        it.stage_from_aim = looking_at(vec3(-0.3, 0.6, 1.3), vec3(0.0, 0.0, 1.6))
    });
    assert!(user.headset.layers().unwrap().panel.is_none());
}
