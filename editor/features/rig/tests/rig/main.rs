//! The Character workspace, posing and clips.

#[path = "../../../../../tests/harness.rs"]
mod harness;

use std::{path::Path, sync::LazyLock, time::Duration};

use glam::{Affine3A, Vec3, vec2};
use maquette_scene::{Joint, JointKind, Kind, Workspace};
use maquette_ui::Button;
use maquette_workbench::registry::Registry;

use crate::harness::{Harness, assert_near, assert_within_limits};

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_rig::register(&mut registry);
        registry
    });
    &REGISTRY
}

fn joint(app: &Harness, name: &str) -> Joint {
    app.node(name).node.joint().unwrap().clone()
}

/// From the rest pose.
fn degrees(app: &Harness, name: &str) -> f32 {
    let angle = joint(app, name)
        .rest_rotation
        .angle_between(app.node(name).node.transform.rotation);
    (angle.to_degrees() * 10.0).round() / 10.0
}

fn turn(app: &mut Harness, name: &str, degrees: [f32; 3]) {
    app.select(&[name]);
    app.run(
        "arrange.rotate",
        &format!("({}, {}, {})", degrees[0], degrees[1], degrees[2]),
    )
    .unwrap();
}

fn places(app: &Harness) -> Vec<(String, Affine3A)> {
    app.graph()
        .iter()
        .map(|(_, placed)| (placed.node.name.clone(), placed.world_from_node))
        .collect()
}

#[test]
fn the_mannequin_has_21_parts_that_span_their_bones_and_faces_forward() {
    let mut app = Harness::sample("mannequin");
    let count = |is: fn(&Kind) -> bool| {
        app.graph()
            .iter()
            .filter(|(_, placed)| is(&placed.node.kind))
            .count()
    };
    assert_eq!(
        [
            count(|kind| matches!(kind, Kind::Joint(_))),
            count(|kind| matches!(kind, Kind::Mesh(_)))
        ],
        [21, 21]
    );
    assert!(app.position("Hand.L").x < 0.0 && app.bounds("Foot.L").centre().y > 0.03);
    assert!(app.graph().bounds().min.z.abs() < 0.005);
    let (arm, elbow, wrist) = (
        app.bounds("Forearm.R Mesh"),
        app.position("Forearm.R"),
        app.position("Hand.R"),
    );
    assert!(arm.min.x < elbow.x && arm.max.x > wrist.x - 0.02 && arm.size().z < 0.1);

    for elbow in ["Forearm.L", "Forearm.R"] {
        app.select(&[elbow]);
        app.fill("Min angle", "90");
    }
    assert_near(
        app.position("Hand.L") * Vec3::new(-1.0, 1.0, 1.0),
        app.position("Hand.R"),
    );
    assert!(app.position("Hand.L").y > 0.2, "both elbows bend forwards");
}

#[test]
fn an_elbow_stops_at_its_limit_and_moves_only_what_it_carries() {
    let mut app = Harness::sample("mannequin");
    let before = places(&app);

    turn(&mut app, "Forearm.R", [0.0, 0.0, 200.0]);

    assert_eq!(degrees(&app, "Forearm.R"), 140.0);
    let moved = Vec::from_iter(
        places(&app)
            .into_iter()
            .filter(|place| !before.contains(place))
            .map(|place| place.0),
    );
    assert_eq!(
        moved,
        [
            "Forearm.R",
            "Forearm.R Mesh",
            "Hand.R",
            "Hand.R Mesh",
            "hand_r"
        ]
    );

    let elbow = app.position("Forearm.R");
    turn(&mut app, "Shoulder.R", [0.0, 60.0, 0.0]);
    assert!(app.position("Forearm.R").z < elbow.z - 0.2);
}

#[test]
fn a_field_and_a_gizmo_are_clamped_alike_and_the_pose_is_saved_exactly() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Forearm.R"]);
    let rest = app.position("Forearm.R");
    app.fill("Position X", "3");
    app.fill("Rotation Z", "200");
    assert_eq!(
        (degrees(&app, "Forearm.R"), app.position("Forearm.R")),
        (140.0, rest)
    );

    app.select(&["Shin.L"]);
    assert!(app.hover("Z handle").is_err(), "a hinge has one ring");
    app.pull("X handle", vec2(3.0, 3.0));
    app.type_text("-170");
    app.release();
    assert_eq!(degrees(&app, "Shin.L"), 140.0);

    let (posed, path) = (places(&app), app.path("posed.character"));
    app.run("file.save_to", &format!("{path:?}")).unwrap();
    app.keys("Ctrl+W");
    app.open(&path).unwrap();
    assert_eq!(places(&app), posed);
    assert_eq!(app.document_text(), std::fs::read_to_string(path).unwrap());
}

#[test]
fn limits_show_for_the_selected_joint_alone_and_can_be_dragged() {
    let mut app = Harness::sample("mannequin");
    assert!(app.hover("hinge.max handle").is_err());
    app.click("Shin.R handle");
    assert_eq!(app.selected(), ["Shin.R"]);
    assert!(app.hover("swing handle").is_err());
    turn(&mut app, "Shin.R", [-120.0, 0.0, 0.0]);

    let [least, greatest] =
        ["hinge.min handle", "hinge.max handle"].map(|label| app.hover(label).unwrap());
    let knee = app.pixel(app.position("Shin.R"));
    let between =
        knee + ((least - knee).normalize() + (greatest - knee).normalize()).normalize() * 90.0;
    app.drag(Button::Left, greatest, between);

    let limit = joint(&app, "Shin.R").hinge[1].to_degrees();
    assert!((40.0..110.0).contains(&limit), "{limit}");
    assert_eq!(degrees(&app, "Shin.R"), limit.round());
    app.keys("Ctrl+Z");
    assert_eq!(degrees(&app, "Shin.R"), 120.0);

    app.click("Show Joint Limits");
    assert!(app.hover("hinge.max handle").is_err());
    app.click("Show Joints");
    assert!(app.hover("Shin.R handle").is_err());
}

#[test]
fn every_kind_of_limit_can_be_typed_on_its_handle() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Neck"]);
    app.keys("- -");
    let mut set = |kind: &str, key: &str, typed: &str| {
        app.run("edit.set_field", &format!(r#"("joint", Text("{kind}"))"#))
            .unwrap();
        app.pull(&format!("{key} handle"), vec2(6.0, 6.0));
        app.type_text(typed);
        app.release();
    };
    set("Ball", "swing", "12");
    set("Ball", "twist.min", "-7");
    set("Universal", "secondary.max", "200");
    set("Prismatic", "travel.max", "0.25");
    let neck = joint(&app, "Neck");
    assert_near(
        Vec3::new(neck.swing, neck.twist[0], neck.secondary[1]).map(f32::to_degrees),
        [12.0, -7.0, 90.0],
    );
    assert_eq!(neck.travel[1], 0.25);
}

#[test]
fn a_minimum_over_its_maximum_is_refused() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Forearm.L"]);
    app.fill("Min angle", "150");
    assert!(app.shows("minimum cannot exceed") && !app.editor.is_dirty());
}

#[test]
fn dragging_a_limb_swings_it_and_reset_pose_is_one_step() {
    let mut app = Harness::sample("mannequin");
    let rest = app.document_text();
    for side in ["L", "R"] {
        let arm = app.bounds(&format!("UpperArm.{side} Mesh")).centre();
        app.drag_between(arm, arm - Vec3::Z * 0.3);
        assert_eq!(app.selected(), [format!("Shoulder.{side}")]);
        assert!(app.position(&format!("Hand.{side}")).z < 1.1);
    }
    let posed = app.document_text();

    app.keys("Alt+Shift+R");
    assert_eq!(app.document_text(), rest);
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), posed);

    let lowered = app.position("Hand.L");
    app.click_all(&["Set Rest Pose", "Reset Pose"]);
    assert_near(app.position("Hand.L"), lowered);
}

#[test]
fn a_named_pose_is_stored_renamed_taken_and_deleted() {
    let mut app = Harness::sample("mannequin");
    turn(&mut app, "Neck", [20.0, 0.0, 0.0]);
    app.keys("Esc");
    app.click("Save Pose");
    app.fill("Name of Pose 1", "Nod");
    app.click("Take Wave");
    assert_eq!(degrees(&app, "Neck"), 8.0);

    app.select(&["Pelvis"]);
    app.run("arrange.move", "(2, 0, 0)").unwrap();
    app.keys("Esc");
    app.click("Take Nod");
    assert_eq!(
        (degrees(&app, "Neck"), app.position("Pelvis").x),
        (20.0, 2.0)
    );
    app.click_all(&["Delete Nod", "Reset Pose"]);
    assert!(!app.document_text().contains("Nod"));
    assert_eq!(app.position("Pelvis").x, 2.0);
}

#[test]
fn the_tree_lists_joints_or_parts_and_clicks_follow_it() {
    let mut app = Harness::sample("mannequin");
    let thigh = app.bounds("Thigh.L Mesh").centre();
    assert!(
        app.shows("Forearm.L (Hinge)") && !app.shows("Thigh.L Mesh") && !app.shows("Clip time")
    );
    app.click_at(Button::Left, thigh);
    assert_eq!(app.selected(), ["Thigh.L"]);

    app.click("Mesh Parts");
    assert!(app.shows("Thigh.L Mesh (Thigh.L)") && !app.shows("(Hinge)"));
    app.click_at(Button::Left, app.bounds("Shin.R Mesh").centre());
    assert_eq!(app.selected(), ["Shin.R Mesh"]);
}

#[test]
fn a_rig_is_made_from_nothing() {
    let mut app = Harness::new();
    app.click("New Character");
    app.keys("J");
    for point in [
        [0.0, 0.0, 1.0],
        [0.0, 0.0, 1.5],
        [0.5, 0.0, 1.5],
        [1.0, 0.0, 1.4],
    ] {
        app.click_at(Button::Left, point.into());
    }
    assert_eq!(app.tree(), "Root(Joint(Joint 2(Joint 3)))");
    app.keys("E");
    app.click_all(&["Kind", "Hinge", "Axis", "+Z"]);
    app.fill("Min angle", "0");

    app.select(&["Joint 2"]);
    app.click("Mirror Joint");
    assert_eq!(
        app.tree(),
        "Root(Joint(Joint 2.R(Joint 3.R) Joint 2.L(Joint 3.L)))"
    );
    assert_near(app.position("Joint 3.L"), [-1.0, 0.0, 1.4]);
    let twin = joint(&app, "Joint 3.L");
    assert_eq!(
        (twin.kind, twin.axis, twin.hinge[0]),
        (JointKind::Hinge, Vec3::NEG_Z, 0.0)
    );

    // In Rest a joint moves, and mirroring again updates the twin.
    app.select(&["Joint 3.R"]);
    app.run("arrange.move", "(0.2, 0, 0)").unwrap();
    assert_near(app.position("Joint 3.R"), [1.0, 0.0, 1.4]);
    app.click("Rest");
    app.run("arrange.move", "(0.2, 0, 0)").unwrap();
    app.click_all(&["Pose", "Mirror Joint", "Reset Pose"]);
    assert_near(app.position("Joint 3.L"), [-1.2, 0.0, 1.4]);

    app.select(&["Joint"]);
    app.click("Remove Joint");
    app.select(&["Joint 3.L"]);
    app.click_all(&["Parent", "Root", "Reset Pose"]);
    assert_eq!(app.tree(), "Root(Joint 2.R(Joint 3.R) Joint 2.L Joint 3.L)");
    assert_near(app.position("Joint 3.L"), [-1.2, 0.0, 1.4]);
    assert_within_limits(&app);
}

#[test]
fn mirroring_a_posed_arm_poses_the_other_alike() {
    let mut app = Harness::sample("mannequin");
    let names = Vec::from_iter(places(&app).into_iter().map(|place| place.0));
    turn(&mut app, "Shoulder.R", [20.0, 50.0, 10.0]);
    turn(&mut app, "Hand.R", [10.0, 20.0, 15.0]);
    app.select(&["Shoulder.R"]);
    app.keys("Shift+M");

    assert_eq!(
        Vec::from_iter(places(&app).into_iter().map(|place| place.0)),
        names
    );
    let across = Vec3::new(-1.0, 1.0, 1.0);
    assert_near(app.position("hand_l"), app.position("hand_r") * across);
    assert_near(
        app.bounds("Hand.L Mesh").centre(),
        app.bounds("Hand.R Mesh").centre() * across,
    );
}

#[test]
fn a_level_of_joints_opens_as_a_level_and_its_rig_is_edited_in_place() {
    let mut app = Harness::sample("mannequin");
    let path = app.path("joints.level");
    app.run("file.save_to", &format!("{path:?}")).unwrap();
    app.keys("Ctrl+W");
    app.open(&path).unwrap();
    assert_eq!(app.editor.document().unwrap().workspace(), Workspace::Level);
    assert!(app.hover("Neck handle").is_err() && app.shows("Hierarchy"));

    app.click_all(&["View", "Character Editor", "Neck handle"]);
    assert!(!app.editor.is_dirty());
    app.fill("Cone", "10");
    app.keys("Shift+C");
    assert!(app.editor.is_dirty() && app.shows("Hierarchy"));
}

#[test]
fn with_no_rig_the_character_editor_goes_to_an_open_character_or_nowhere() {
    let mut app = Harness::sample("courtyard");
    assert!(
        app.run("view.character_editor", "")
            .unwrap_err()
            .contains("no joints")
    );
    app.open(Path::new("sample:mannequin")).unwrap();
    app.keys("Ctrl+Tab Shift+C");
    assert!(app.shows("Pelvis (Free)"));
}

#[test]
fn a_clip_plays_on_a_copy_through_the_joints_and_can_be_scrubbed() {
    let mut app = Harness::sample("mannequin");
    assert!(app.run("clip.toggle_playing", "").is_err());
    app.select(&["Shin.R"]);
    app.fill("Max angle", "30");
    app.click("Character Editor");
    let (before, foot) = (app.document_text(), app.position("Foot.R"));

    app.keys("F5");
    app.wait(Duration::from_millis(700));
    assert_eq!(degrees(&app, "Shin.R"), 30.0);
    assert!(app.effects().wake_at.is_some());

    app.click("Clip time");
    assert!(app.shows("0.50 / 1.00 s") && app.position("Foot.R").y < -0.2);
    app.wait(Duration::from_secs(3));
    assert!(
        app.shows("0.50 / 1.00 s")
            && app
                .effects()
                .wake_at
                .is_none_or(|at| at > Duration::from_secs(10))
    );

    app.keys("Esc");
    assert_eq!(
        (app.document_text(), app.position("Foot.R")),
        (before, foot)
    );
}

#[test]
fn a_hand_holds_any_prop_by_its_grip_wherever_it_goes() {
    let mut app = Harness::sample("mannequin");
    app.click_all(&[
        "Attach",
        "hand_r handle",
        "Held prop",
        "Sword",
        "Held prop",
        "Hammer",
    ]);
    assert!(!app.tree().contains("Sword"));

    app.command("mode.arrange");
    app.run("character.take_pose", "\"Guard\"").unwrap();
    let [hand, grip] = ["hand_r", "main_handle"].map(|name| app.node(name).world_from_node);
    assert!(hand.abs_diff_eq(grip, 1e-4) && hand.translation.z < 1.3);
}

#[test]
fn a_pose_saved_on_one_instance_suits_its_twins_and_nothing_else() {
    let mut app = Harness::scene("level", &[]);
    for _ in 0..2 {
        app.run("add.instance_of", "\"sample:mannequin\"").unwrap();
    }
    app.click_all(&["Wave", "Save Pose", "Reset Pose"]);
    let at_rest = app.document_text();
    app.select(&["Mannequin"]);
    app.click("Take Pose 1");
    assert_eq!(degrees(&app, "Neck"), 8.0);
    app.click("Reset Pose");
    assert_eq!(app.document_text(), at_rest, "the other one did not move");

    app.keys("Esc");
    app.command("add.joint");
    assert!(app.shows("Reset Pose") && !app.shows("Pose 1"));
}

#[test]
fn a_new_ball_joints_cone_holds_its_own_limb() {
    let limited = |app: &mut Harness, joint: &str, tip: &str| {
        app.select(&[joint]);
        app.fill("Cone", "30");
        let limb = |app: &Harness| app.bounds(tip).centre() - app.position(joint);
        let rest = limb(app);
        let swings = [[150.0, 0.0, 0.0], [0.0, 150.0, 0.0], [0.0, 0.0, 150.0]].map(|degrees| {
            turn(app, joint, degrees);
            let swing = rest.angle_between(limb(app)).to_degrees();
            app.command("character.reset_pose");
            swing
        });
        let widest = swings.into_iter().fold(0.0, f32::max);
        assert!((widest - 30.0).abs() < 0.1, "{joint}: {swings:?}");
    };
    let mut app = Harness::scene("character", &[("cube", [1.0, 0.0, 1.0])]);
    app.keys("Esc");
    // The bone that leads to each joint is at right angles to its limb.
    app.command("add.joint");
    app.click("Rest");
    for place in [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]] {
        if place != [0.0; 3] {
            app.command("add.joint");
        }
        let name = app.selected().remove(0);
        let Vec3 { x, y, z } = Vec3::from(place) - app.position(&name);
        app.run("arrange.move", &format!("({x}, {y}, {z})"))
            .unwrap();
    }
    app.click("Pose");
    app.select(&["Cube"]);
    app.click_all(&["Parent", "Joint 2"]);
    app.run("arrange.move", "(0, -0.5, 0)").unwrap();
    limited(&mut app, "Joint 2", "Cube");
    assert_near(joint(&app, "Joint").axis, Vec3::X);

    // A twin's axis runs along its own limb too.
    app.select(&["Joint 2"]);
    app.keys("Shift+M");
    let axis = joint(&app, "Joint 2.R").axis;
    assert_near(
        joint(&app, "Joint 2.L").axis,
        axis * Vec3::new(-1.0, 1.0, 1.0),
    );
    app.keys("Ctrl+Z");

    // An axis that the user has chosen stays.
    app.select(&["Joint 2"]);
    app.run("edit.set_field", r#"("axis", Text("+Z"))"#)
        .unwrap();
    app.select(&["Cube"]);
    app.run("arrange.move", "(1, 0, 0)").unwrap();
    assert_near(joint(&app, "Joint 2").axis, Vec3::Z);

    // Any other kind's axis gives way when it becomes a ball.
    app.select(&["Root"]);
    app.run("edit.set_field", r#"("joint", Text("Ball"))"#)
        .unwrap();
    assert_near(joint(&app, "Root").axis, Vec3::Z);
}
