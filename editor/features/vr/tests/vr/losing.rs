//! What becomes of a drag when the headset, a hand or the user lets it down.

use glam::{Vec3, vec3};
use maquette_ui::Event;
use maquette_xr::{HeadsetError, Status};

use crate::{
    editing::holding_the_cube,
    wearer::{RIGHT, Wearer},
};

/// Starts each kind of drag, does something in the middle of it, and then lets go as if nothing had happened.
#[track_caller]
fn check_cancels(mishap: impl Fn(&mut Wearer)) -> Wearer {
    let (before, mut pressing) = (Wearer::before_a_cube(), Wearer::before_a_cube());
    pressing.point_at(vec3(0.0, 2.5, 0.5));
    pressing.with(RIGHT, |it| it.trigger = true);
    let [_, user] = [pressing, holding_the_cube()].map(|mut user| {
        user.shift(RIGHT, Vec3::X);
        assert_ne!(user.app.document_text(), before.app.document_text());
        mishap(&mut user);
        assert_eq!(user.app.document_text(), before.app.document_text());
        user.shift(RIGHT, Vec3::X);
        user.with(RIGHT, |it| (it.trigger, it.grip) = (false, false));
        assert_eq!(
            (user.app.document_text(), user.steps()),
            (before.app.document_text(), before.steps())
        );
        user
    });
    user
}

fn report(user: &mut Wearer, status: Result<Status, HeadsetError>) {
    user.headset.report(status);
    user.app.send(Event::Woken);
}

#[test]
fn losing_the_headset_cancels_the_drag_and_says_so() {
    let mut user = check_cancels(|user| report(user, Err(HeadsetError::Lost)));
    assert!(
        user.app
            .editor
            .failure()
            .unwrap()
            .contains("headset was lost")
    );
    assert!(user.body().is_empty());
}

#[test]
fn taking_the_headset_off_cancels_the_drag_and_vr_goes_on_afterwards() {
    let mut user = check_cancels(|user| report(user, Ok(Status::Away)));
    assert_eq!(user.body().len(), 3);
}

#[test]
fn losing_the_controller_cancels_the_drag() {
    check_cancels(|user| {
        let hand = user.hands[RIGHT].take();
        user.frame();
        user.hands[RIGHT] = hand;
    });
}

#[test]
fn the_back_button_cancels_the_drag_and_undoes_nothing() {
    check_cancels(|user| user.with(RIGHT, |it| it.back = true));
}

#[test]
fn leaving_vr_or_the_tab_from_the_window_cancels_the_drag() {
    check_cancels(|user| user.app.command("vr.toggle"));
    check_cancels(|user| {
        user.app.command("file.new_level");
        user.frame();
        user.app.command("file.close");
        user.frame();
    });
}
