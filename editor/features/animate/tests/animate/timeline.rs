//! Editing keys and clips on the timeline.

use glam::{Quat, Vec3, vec2};
use maquette_scene::{Channel, Easing};

use crate::harness::{Harness, assert_near};

#[test]
fn a_key_is_dragged_by_whole_frames_in_one_step_and_escape_takes_the_drag_back() {
    let mut app = Harness::nodding();
    let (text, steps) = (app.document_text(), app.steps());
    app.pull_to("Neck at 15", "Neck at 40.2");
    assert_eq!(app.frames("Neck"), [0.0, 30.0, 40.0]);
    app.keys("Escape");
    app.release();
    assert_eq!(app.document_text(), text);

    app.pull_to("Neck at 15", "Neck at 20");
    app.release();
    assert_eq!(
        (app.frames("Neck"), app.steps()),
        (vec![0.0, 20.0, 30.0], steps + 1)
    );
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), text);
}

#[test]
fn a_box_selects_keys_which_a_grip_stretches_and_delete_removes() {
    let mut app = Harness::nodding();
    app.pull_to("Neck at 35", "Rotation at 10");
    app.release();
    let travel = app.place("Frame 45") - app.place("Frame 30");
    app.pull("Keys end", travel);
    app.release();
    assert_eq!(app.frames("Neck"), [0.0, 15.0, 45.0]);
    app.keys("Delete");
    assert_eq!(app.frames("Neck"), [0.0]);
    app.keys("Delete");
    assert!(app.tree().contains("Neck"), "Delete never takes a joint");
}

#[test]
fn a_pose_is_pasted_later_and_mirrored() {
    let mut app = Harness::nodding();
    app.select(&["Shoulder.L"]);
    app.set_at(0.2, "rotation.y", -40.0);
    app.set("rotation.z", -20.0);
    let hand = app.position("Hand.L");
    app.click("Shoulder.L at 6");
    app.keys("Ctrl+C");
    app.click("Frame 24");
    app.keys("Ctrl+V");
    app.command("clip.mirror_keys");
    assert_near(app.position("Hand.R"), hand * Vec3::new(-1.0, 1.0, 1.0));
    assert_eq!(app.frames("Shoulder.L"), [0.0, 6.0]);
}

#[test]
fn each_easing_changes_the_way_to_the_next_key() {
    let mut app = Harness::nodding();
    app.click("Neck at 0");
    for (easing, degrees) in [("Step", 0.0), ("Linear", 7.5), ("Bézier", 4.7)] {
        app.click(easing);
        app.go_to(0.125);
        assert!(
            (app.degrees("Neck") - degrees).abs() < 0.11,
            "{easing}: {}",
            app.degrees("Neck")
        );
    }
}

#[test]
fn on_curves_a_key_and_its_handle_are_dragged() {
    let mut app = Harness::nodding();
    app.click("Curves");
    let steps = app.steps();
    app.pull("X at 15", vec2(0.0, -20.0));
    app.release();
    app.go_to(0.5);
    assert!(
        (15.0..28.0).contains(&app.degrees("Neck")),
        "{}",
        app.degrees("Neck")
    );
    assert_eq!(app.frames("Neck"), [0.0, 15.0, 30.0]);

    let before = app.track("Nod", "Neck", Channel::Rotation);
    app.pull("X after 15", vec2(0.0, -25.0));
    app.release();
    let after = app.track("Nod", "Neck", Channel::Rotation);
    let about_x = |track: &maquette_scene::Track, time| {
        Quat::from_vec4(track.value_at(time)).to_scaled_axis().x
    };
    assert_eq!(about_x(&after, 0.5), about_x(&before, 0.5));
    assert!(
        about_x(&after, 0.6) > about_x(&before, 0.6) + 0.01
            && about_x(&after, 0.4) < about_x(&before, 0.4) - 0.01
    );
    assert_eq!(
        (after.easing(), app.steps()),
        (Some(Easing::Bezier), steps + 2)
    );
}

#[test]
fn clips_are_renamed_duplicated_trimmed_and_given_events() {
    let mut app = Harness::nodding();
    app.click_all(&["Frame 20", "Clip menu", "Add Event"]);
    app.fill("Name of event 1", "bump");
    app.pull_to("Events at 20", "Events at 25");
    app.release();
    app.fill("Name of the clip", "Walk");
    assert!(app.shows("already a clip"));
    app.click_all(&["Clip menu", "Duplicate Clip"]);
    app.fill("Name of the clip", "Short");
    app.click_all(&["Frame 10", "Clip menu", "Trim Before Playhead"]);

    let (short, whole) = (app.clip("Short"), app.clip("Nod"));
    assert_eq!(
        (
            short.events[0].name.as_str(),
            short.frame_at(short.events[0].time).round()
        ),
        ("bump", 15.0)
    );
    assert_eq!(
        [&short, &whole].map(|clip| clip.frame_at(clip.duration()).round()),
        [20.0, 30.0]
    );
}

#[test]
fn the_timeline_keeps_its_scale_until_keys_outgrow_it() {
    let mut app = Harness::nodding();
    let usual = app.place("Frame 30");
    app.set_at(2.1, "rotation.x", 10.0);
    assert_eq!(app.place("Frame 30"), usual);
    app.set_at(4.0, "rotation.x", 20.0);
    let wider = app.place("Frame 30");
    assert!(wider.x < usual.x);
    app.go_to(0.0);
    app.command("edit.undo");
    assert_eq!(app.place("Frame 30"), wider);
    app.command("clip.fit_timeline");
    assert!(app.place("Frame 30").x > wider.x);
}
