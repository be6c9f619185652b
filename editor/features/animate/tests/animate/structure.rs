//! Clips keep their motion through edits to a skeleton.

use std::{collections::BTreeMap, path::PathBuf};

use glam::{Affine3A, Vec3};
use maquette_scene::{Address, Channel, Document, Graph, JointKind, Track};

use crate::harness::{Harness, assert_near};

/// Where each joint is at each key of each clip, as `times_from` has the keys.
fn motion(
    document: &Document,
    times_from: &Document,
) -> BTreeMap<(String, u32, Address), Affine3A> {
    let mut motion = BTreeMap::new();
    for (id, clip) in document.clips() {
        let mut times = Vec::from_iter(
            times_from
                .clip(id)
                .unwrap()
                .tracks
                .iter()
                .flat_map(Track::times),
        );
        times.sort_by(f32::total_cmp);
        times.dedup();
        for time in times {
            let mut posed = document.clone();
            posed
                .alter(|tx| tx.play(&Address::root(), clip, time))
                .unwrap();
            let graph = Graph::new(&posed);
            let joints = graph
                .iter()
                .filter(|(_, placed)| placed.node.joint().is_some());
            motion.extend(joints.map(|(_, it)| {
                (
                    (clip.name.clone(), time.to_bits(), it.address.clone()),
                    it.world_from_node,
                )
            }));
        }
    }
    motion
}

/// Makes an edit, and checks that every joint that remains is where it was at every key.
#[track_caller]
fn check(app: &mut Harness, what: &str, edit: impl FnOnce(&mut Harness)) {
    let (before, size) = (
        app.document().clone(),
        app.graph().bounds().size().max_element(),
    );
    edit(app);
    let after = motion(app.document(), &before);
    for (key, old) in motion(&before, &before) {
        let Some(new) = after.get(&key) else { continue };
        let is_same = new.translation.distance(old.translation) < 2e-4 * size
            && new.matrix3.abs_diff_eq(old.matrix3, 1e-3);
        assert!(is_same, "{what}: {key:?} went from {old} to {new}");
    }
}

fn random_edits(mut app: Harness, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..6 {
        let graph = app.graph();
        let joints = Vec::from_iter(
            graph
                .iter()
                .filter(|(_, it)| it.node.joint().is_some())
                .map(|(slot, _)| slot),
        );
        let [one, other] = [1, 0].map(|first| joints[random.usize(first..joints.len())]);
        let is_inside = one == other || graph.ancestors(other).any(|above| above == one);
        let [name, other] = [one, other].map(|slot| graph[slot].node.name.clone());
        let choice = random.u8(..5);
        app.select(&[&name]);
        check(
            &mut app,
            &format!("seed {seed}, edit {choice} of {name}"),
            |app| match choice {
                0 if !is_inside => {
                    app.run("character.set_parent", &format!("{other:?}"))
                        .unwrap();
                    assert_eq!(
                        app.graph()[app.node(&name).parent.unwrap()].node.name,
                        other
                    );
                }
                1 => app.command("character.remove_joint"),
                2 => _ = app.run("character.mirror", ""),
                3 => app.set("rest_position.x", random.f32() * 0.2),
                _ => app.set("rest_rotation.y", random.f32() * 60.0),
            },
        );
    }
}

#[test]
fn every_joint_of_the_mannequin_stays_where_it_was_through_random_edits() {
    (0..8).for_each(|seed| random_edits(Harness::sample("mannequin"), seed));
}

#[test]
#[ignore = "it needs the corpus"]
fn every_joint_of_the_fox_stays_where_it_was_through_random_edits() {
    for seed in 0..4 {
        let mut app = Harness::new();
        app.open(
            &PathBuf::from(std::env::var_os("MAQUETTE_CORPUS").unwrap()).join("gltf/Fox/Fox.gltf"),
        )
        .unwrap();
        random_edits(app, seed);
    }
}

#[test]
fn a_new_rest_pose_widens_the_limits_that_a_clip_needs_and_says_so() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Shin.L"]);
    app.set("rotation.x", -60.0);
    check(&mut app, "Set Rest Pose", |app| {
        app.command("character.set_rest_pose")
    });
    let knee = app.node("Shin.L").node.joint().unwrap().clone();
    assert_eq!(knee.kind, JointKind::Hinge);
    assert!(knee.hinge[0] < -0.9 && app.shows("“Shin.L” now has wider limits"));
}

#[test]
fn a_new_twin_gets_the_mirrored_keys() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Shoulder.R"]);
    app.keys("Delete");
    app.select(&["Shoulder.L"]);
    app.command("character.mirror");
    app.run("clip.edit", "\"Walk\"").unwrap();
    app.go_to(0.25);
    let in_chest = |hand| {
        app.node("Chest")
            .world_from_node
            .inverse()
            .transform_point3(app.position(hand))
    };
    assert_near(
        in_chest("Hand.R"),
        in_chest("Hand.L") * Vec3::new(-1.0, 1.0, 1.0),
    );
}

#[test]
fn without_keep_motion_a_joint_takes_its_keys_to_its_new_rest_pose() {
    let mut app = Harness::sample("mannequin");
    let keys = app.track("Walk", "Shin.L", Channel::Rotation);
    app.command("character.toggle_keep_motion");
    app.select(&["Shin.L"]);
    app.set("rest_position.z", -0.5);
    assert_eq!(
        app.node("Shin.L").node.joint().unwrap().kind,
        JointKind::Hinge
    );
    assert_eq!(app.track("Walk", "Shin.L", Channel::Rotation), keys);
}

#[test]
fn a_keyed_thing_that_is_moved_copied_or_grouped_takes_its_motion_along() {
    let mut app = Harness::scene("level", &[("cube", [1.0, 0.0, 0.0])]);
    app.run("clip.create", "\"Slide\"").unwrap();
    app.set_at(1.0, "position.x", 3.0);
    app.command("mode.arrange");
    app.set("rotation.z", 90.0);
    app.run("arrange.move_copy", "(5, 0, 0)").unwrap();
    let copy = app.selected().remove(0);
    app.select(&["Cube", &copy]);
    app.command("arrange.group");
    app.go_to(1.0);
    assert_near(app.position("Cube"), [1.0, 2.0, 0.0]);
    assert_near(app.position(&copy), [6.0, 2.0, 0.0]);
    assert_eq!(app.track("Slide", "Cube", Channel::Position).keys.len(), 2);
}

/// A level with a cube at (2, 0, 0.5) in a group, in which a clip raises the cube and fades the group.
fn rising_cube() -> Harness {
    let mut app = Harness::scene("level", &[("cube", [2.0, 0.0, 0.5])]);
    app.command("arrange.group");
    app.run("clip.create", r#""Rise""#).unwrap();
    app.run("clip.go_to", "1.0").unwrap();
    app.set("opacity", 0.25);
    app.select(&["Cube"]);
    app.run("arrange.move", "(0, 0, 1)").unwrap();
    app.command("mode.arrange");
    app
}

/// Where the cube is at the end of the clips, and its opacity.
fn cube_at_the_end(app: &Harness) -> (glam::Vec3, f32) {
    let mut document = app.editor.document().unwrap().clone();
    let clips = Vec::from_iter(
        document
            .all_clips(app.graph())
            .map(|(holder, clip)| (holder, clip.clone())),
    );
    document.alter(|tx| tx.play_all(&clips, 1.0));
    let graph = maquette_scene::Graph::new(&document);
    let (_, cube) = graph
        .iter()
        .find(|(_, placed)| placed.drawable.is_some())
        .unwrap();
    (cube.world_from_node.translation.into(), cube.opacity)
}

#[test]
fn ungrouping_and_saving_as_a_prefab_keep_the_motion() {
    let mut app = rising_cube();
    app.select(&["Group"]);
    app.command("arrange.ungroup");
    let (place, opacity) = cube_at_the_end(&app);
    crate::harness::assert_near(place, [2.0, 0.0, 1.5]);
    assert!((opacity - 0.25).abs() < 1e-4, "{opacity}");

    let mut app = rising_cube();
    let file = format!("{:?}", app.path("lift.level"));
    app.run("prefab.save_to", &file).unwrap();
    crate::harness::assert_near(cube_at_the_end(&app).0, [2.0, 0.0, 1.5]);
}

#[test]
fn events_go_along_when_the_whole_clip_is_stretched() {
    let mut app = rising_cube();
    app.command("mode.animate");
    app.run("clip.add_event_named", r#""top""#).unwrap();
    app.command("select.none");
    app.run("clip.select_keys", "(0.0, 1.0)").unwrap();
    app.run("clip.scale_keys", "0.5").unwrap();
    assert_eq!(app.clip("Rise").events[0].time, 0.5);
}

#[test]
fn centring_a_prop_makes_no_keys() {
    let mut app = Harness::scene("prop", &[("star", [1.0, 0.0, 0.0])]);
    app.run("clip.create", r#""Idle""#).unwrap();
    app.command("arrange.center_prop");
    assert!(app.clip("Idle").tracks.is_empty() && app.position("Star").x.abs() < 1e-3);
}
