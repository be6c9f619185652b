//! Posing, keying and playing.

use std::time::Duration;

use glam::{Vec3, vec2};
use maquette_scene::{Channel, Value};

use crate::harness::{Harness, assert_near, assert_within_limits};

#[test]
fn dragging_a_limb_at_a_frame_makes_a_motion_in_one_step() {
    let mut app = Harness::sample("mannequin");
    app.click_all(&["Animate", "New Clip", "Frame 15"]);
    let (steps, head) = (app.steps(), app.bounds("Head Mesh").centre());
    app.pull_from(app.pixel(head), vec2(30.0, 5.0));
    app.release();
    let turned = app.degrees("Neck");

    assert!(turned > 5.0);
    assert_eq!(app.steps(), steps + 1);
    assert_eq!(
        Vec::from_iter(app.track("Clip", "Neck", Channel::Rotation).times()),
        [0.0, 0.5]
    );
    app.click("Frame 0");
    assert_eq!(app.degrees("Neck"), 0.0);
    app.click("Frame 15");
    app.command("mode.arrange");
    assert_eq!(
        app.degrees("Neck"),
        0.0,
        "the document's own pose is as it was"
    );
}

#[test]
fn scrubbing_and_playing_never_dirty_the_document() {
    let mut app = Harness::sample("mannequin");
    let (text, still) = (app.document_text(), app.position("Foot.L"));
    app.click("Animate");
    app.pull_to("Frame 0", "Frame 20");
    app.release();
    assert_ne!(app.position("Foot.L"), still);
    let scrubbed = app.position("Foot.L");
    app.keys("F5");
    app.wait(Duration::from_millis(1250));
    assert_ne!(app.position("Foot.L"), scrubbed);

    assert!(!app.editor.is_dirty());
    assert_eq!((app.document_text(), app.steps()), (text, 0));
}

#[test]
fn a_clip_that_does_not_repeat_stops_at_its_end() {
    let mut app = Harness::nodding();
    app.click_all(&["Play Over and Over", "Play or Pause"]);
    app.wait(Duration::from_millis(500));
    assert!(app.degrees("Neck") > 29.0);
    app.wait(Duration::from_secs(2));
    assert!(app.shows("Frame 30"));
}

#[test]
fn without_automatic_keys_a_pose_waits_for_k_and_can_be_undone() {
    let mut app = Harness::nodding();
    app.click("Auto");
    let text = app.document_text();
    app.set_at(2.0, "rotation.x", 10.0);
    app.set("rotation.x", 20.0);
    assert_eq!(
        (app.degrees("Neck"), app.document_text()),
        (20.0, text.clone())
    );
    app.keys("Ctrl+Z");
    assert_eq!((app.degrees("Neck"), app.document_text()), (10.0, text));
    app.keys("K");
    assert_eq!(app.frames("Neck"), [0.0, 15.0, 30.0, 60.0]);
    app.go_to(0.0);
    app.go_to(2.0);
    assert_eq!(app.degrees("Neck"), 10.0);
}

#[test]
fn a_key_holds_what_the_limits_allow() {
    let mut app = Harness::nodding();
    app.select(&["Shin.L"]);
    app.set_at(0.5, "rotation.x", -170.0);
    let key = glam::Quat::from_vec4(app.track("Nod", "Shin.L", Channel::Rotation).value_at(0.5));
    assert!((key.to_axis_angle().1.to_degrees() - 140.0).abs() < 0.01);
}

#[test]
fn an_edit_that_is_no_pose_changes_the_document() {
    let mut app = Harness::nodding();
    app.go_to(0.5);
    let clip = app.clip("Nod");
    app.set("swing", 10.0);
    assert_eq!((app.degrees("Neck"), app.clip("Nod")), (10.0, clip));
}

#[test]
fn a_light_s_colour_and_strength_and_an_opacity_are_keyed_from_the_inspector() {
    let mut app = Harness::scene(
        "level",
        &[("cube", [0.0; 3]), ("point_light", [0.0, 0.0, 3.0])],
    );
    let light = app.selected().remove(0);
    app.run("clip.create", "\"Flash\"").unwrap();
    app.set_at(1.0, "strength", 3.5);
    app.run("edit.set_field", "(\"colour\", Color(\"#FF0000\"))")
        .unwrap();
    app.select(&["Cube"]);
    app.set("opacity", 0.0);
    app.go_to(0.5);

    assert_eq!(app.node("Cube").opacity, 0.5);
    assert_eq!(app.node(&light).node.light().unwrap().strength, 2.5);
    assert_eq!(
        app.node(&light).node.fields["colour"],
        Value::Color("#FF715C".parse().unwrap())
    );
    let address = &app.node(&light).address;
    assert_eq!(
        app.document()
            .resolve(address)
            .unwrap()
            .light()
            .unwrap()
            .strength,
        1.5
    );
}

#[test]
fn the_parts_of_an_instance_are_keyed_without_overriding_it() {
    let mut app = Harness::scene("level", &[]);
    app.run("add.instance_of", "\"sample:mannequin\"").unwrap();
    app.run("clip.create", "\"Nod\"").unwrap();
    app.select(&["Neck"]);
    app.set_at(0.5, "rotation.x", -30.0);
    assert_eq!(
        (app.degrees("Neck"), app.frames("Neck")),
        (30.0, vec![0.0, 15.0])
    );
    assert!(!app.document_text().contains("overrides"));
}

#[test]
fn pinned_feet_stay_while_the_pelvis_drops_and_a_pinned_hand_follows_its_pin() {
    let mut app = Harness::nodding();
    app.select(&["Foot.L", "Foot.R"]);
    app.click("Pin Hand or Foot");
    let feet = ["Foot.L", "Foot.R"].map(|foot| app.position(foot));
    let knee = app.position("Shin.L");
    app.select(&["Pelvis"]);
    app.run("arrange.move", "(0.03, -0.05, -0.25)").unwrap();
    assert_near(app.position("Foot.L"), feet[0]);
    assert_near(app.position("Foot.R"), feet[1]);
    assert!(
        app.position("Shin.L").y > knee.y + 0.1,
        "the knee bends forwards"
    );

    app.run("clip.select_keys", "(0.0, 1.0)").unwrap();
    app.command("clip.plant_pins");
    app.go_to(0.4);
    assert_near(app.position("Foot.L"), feet[0]);

    app.select(&["Hand.R"]);
    app.keys("P");
    let (steps, goal) = (
        app.steps(),
        app.position("Hand.R") + Vec3::new(-0.2, 0.2, -0.1),
    );
    app.run("arrange.move", "(-0.2, 0.2, -0.1)").unwrap();
    assert_near(app.position("Hand.R"), goal);
    let at = app.pixel(goal);
    app.pull("Hand.R pin handle", vec2(10.0, 30.0));
    app.release();
    assert!(
        app.pixel(app.position("Hand.R"))
            .distance(at + vec2(10.0, 30.0))
            < 1.0
    );
    assert_eq!(app.steps(), steps + 2);
    assert_within_limits(&app);
}

#[test]
fn a_clip_is_copied_to_another_rig_by_its_names() {
    let mut app = Harness::sample("mannequin");
    app.run("clip.edit", "\"Walk\"").unwrap();
    app.go_to(0.3);
    let joints = ["Hand.L", "Foot.R", "Head"];
    let places = joints.map(|joint| app.position(joint));
    app.command("clip.copy");

    // The other rig is twice as large, faces the other way, and has another program's names.
    let mut other = Harness::sample("mannequin");
    other.command("clip.new");
    other.command("mode.arrange");
    other.select(&["Pelvis"]);
    other.command("arrange.group");
    ["x", "y"]
        .iter()
        .for_each(|axis| other.set(&format!("position.{axis}"), 0.0));
    other.set("position.z", other.position("Group").z * 2.0);
    ["x", "y", "z"]
        .iter()
        .for_each(|axis| other.set(&format!("scale.{axis}"), 2.0));
    other.set("rotation.z", 180.0);
    other.select(&["Hip.R"]);
    other
        .run("edit.set_field", "(\"name\", Text(\"mixamorig:RightHip\"))")
        .unwrap();
    app.editor.open_document(other.document().clone());
    app.command("clip.paste");
    app.go_to(0.3);

    let origin = app
        .document()
        .world_from_node(&app.node("Pelvis").address)
        .translation
        .with_z(0.0);
    for (joint, place) in joints.into_iter().zip(places) {
        assert_near(
            app.position(joint),
            Vec3::from(origin) + place * Vec3::new(-2.0, -2.0, 2.0),
        );
    }
}

#[test]
fn typed_whole_turns_get_a_key_at_each_quarter() {
    for (degrees, keys) in [(360, 5), (720, 9), (180, 2)] {
        let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
        app.run("clip.create", "\"Spin\"").unwrap();
        app.select(&["Cube"]);
        app.go_to(1.0);
        app.run("arrange.rotate", &format!("(0, 0, {degrees})"))
            .unwrap();
        assert_eq!(
            app.track("Spin", "Cube", Channel::Rotation).times().count(),
            keys
        );
        for key in 0..keys {
            let share = key as f32 / (keys - 1) as f32;
            app.go_to(share);
            let expected = glam::Quat::from_rotation_z((degrees as f32 * share).to_radians());
            assert!(
                app.node("Cube")
                    .node
                    .transform
                    .rotation
                    .angle_between(expected)
                    < 0.15
            );
        }
    }
}
