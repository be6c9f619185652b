//! Clips in files.

use glam::{Quat, Vec4};
use maquette_scene::{Address, Channel, Document, Graph, Ids, Progress, load_image, read_text};

use crate::harness::{Harness, formats};

fn round_trip(app: &Harness, name: &str) -> (Document, Vec<String>) {
    let notes = formats().save(app.document(), &app.path(name)).unwrap();
    let loaded = formats()
        .open(&app.path(name), &mut Ids::seeded(0), &Progress::default())
        .unwrap();
    (loaded.document, [notes, loaded.notes].concat())
}

fn played(document: &Document, clip: &str, time: f32) -> Graph {
    let (mut posed, clip) = (
        document.clone(),
        document.clips().find(|(_, it)| it.name == clip).unwrap().1,
    );
    posed
        .alter(|tx| tx.play(&Address::root(), clip, time))
        .unwrap();
    Graph::new(&posed)
}

fn named<'a>(graph: &'a Graph, name: &str) -> &'a maquette_scene::Placed {
    graph
        .iter()
        .find(|(_, placed)| placed.node.name == name)
        .expect(name)
        .1
}

fn export_sheet(app: &mut Harness, name: &str) {
    let path = format!("{:?}", app.path(name));
    _ = app.run("clip.export_sheet_to", &path);
}

/// The nod, with every easing, a set slope, an event, and a limit that bites between two keys.
fn varied() -> Harness {
    let mut app = Harness::nodding();
    app.set_at(1.5, "rotation.z", 40.0);
    app.set_at(2.0, "rotation.z", -40.0);
    for (time, easing) in [(1.0, "step"), (1.5, "linear")] {
        app.run("clip.select_keys", &format!("({time:?}, {time:?})"))
            .unwrap();
        app.command(&format!("clip.ease_{easing}"));
    }
    app.run("clip.trim", "(0.1, 2.0)").unwrap();
    app.run("clip.add_event_named", "\"a \\\"step\\\"\"")
        .unwrap();
    app.command("clip.toggle_looping");
    app.set("swing", 20.0);
    app
}

#[test]
fn an_edited_clip_is_saved_whole() {
    let app = varied();
    assert_eq!(round_trip(&app, "nod.character").0, *app.document());
}

#[test]
fn gltf_has_keys_that_play_as_the_clip_does_with_no_limits_and_no_slerp() {
    let app = varied();
    let (copy, notes) = round_trip(&app, "nod.glb");
    let nod = copy.clips().find(|(_, clip)| clip.name == "Nod").unwrap().1;
    assert_eq!(
        (&nod.events, nod.loops, notes),
        (&app.clip("Nod").events, true, Vec::new())
    );
    let keys = Vec::from_iter(nod.tracks[0].keys.iter());
    for time in (0..45).map(|frame| frame as f32 / 24.0) {
        let next = keys.partition_point(|key| key.time <= time);
        let (from, to) = (keys[next - 1], keys[next]);
        let blended = from
            .value
            .lerp(to.value, (time - from.time) / (to.time - from.time))
            .normalize();
        let expected: Quat = named(&played(app.document(), "Nod", time), "Neck")
            .node
            .transform
            .rotation;
        assert!(
            Channel::Rotation.distance(blended, Vec4::from(expected)) < 2e-4,
            "at {time}"
        );
    }
}

#[test]
fn a_clip_that_was_not_touched_keeps_its_keys() {
    let app = varied();
    let (copy, _) = round_trip(&app, "nod.glb");
    let (walk, original) = (
        copy.clips()
            .find(|(_, clip)| clip.name == "Walk")
            .unwrap()
            .1,
        app.clip("Walk"),
    );
    let key_count = |clip: &maquette_scene::Clip| {
        clip.tracks
            .iter()
            .map(|track| track.keys.len())
            .sum::<usize>()
    };
    assert_eq!(key_count(walk), key_count(&original));
    let knee = walk
        .track(
            &named(&Graph::new(&copy), "Shin.L").address,
            &Channel::Rotation,
        )
        .unwrap()
        .clone();
    // The sample's rotations have five digits, and glTF wants them to be of length 1.
    let source = app.track("Walk", "Shin.L", Channel::Rotation);
    assert!(knee.times().eq(source.times()));
    assert!(
        knee.keys
            .iter()
            .zip(source.keys.iter())
            .all(|(written, key)| written.value.abs_diff_eq(key.value.normalize(), 1e-6))
    );
}

#[test]
fn keyed_light_and_opacity_go_through_gltf_and_leave_their_look_alikes_alone() {
    let lights = [
        ("point_light", [0.0, 0.0, 3.0]),
        ("cube", [0.0; 3]),
        ("cube", [2.0, 0.0, 0.0]),
    ];
    let mut app = Harness::scene("level", &lights);
    let (other, light) = (
        app.selected().remove(0),
        app.tree().split(" Cube").next().unwrap().to_owned(),
    );
    app.run("clip.create", "\"Flash\"").unwrap();
    app.select(&[&light]);
    app.set_at(1.0, "strength", 3.5);
    app.run("edit.set_field", "(\"colour\", Color(\"#FF0000\"))")
        .unwrap();
    app.select(&["Cube"]);
    app.set("opacity", 0.0);

    let (copy, notes) = round_trip(&app, "flash.gltf");
    assert_eq!(notes, [] as [String; 0]);
    let [ours, theirs] = [app.document(), &copy].map(|document| played(document, "Flash", 0.3));
    let [our_light, their_light] =
        [&ours, &theirs].map(|graph| named(graph, &light).node.light().unwrap());
    assert!(
        (our_light.strength - their_light.strength).abs() < 1e-3
            && our_light.color == their_light.color
    );
    assert!((named(&theirs, "Cube").opacity - named(&ours, "Cube").opacity).abs() < 1e-3);
    assert_eq!(named(&theirs, &other).opacity, 1.0);
}

#[test]
fn a_prop_s_clips_go_to_a_sprite_sheet_that_replaces_no_other_json() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.0; 3])]);
    app.run("clip.create", "\"Slide\"").unwrap();
    app.run("clip.set_frame_rate", "4").unwrap();
    app.set_at(1.0, "position.x", 2.0);
    export_sheet(&mut app, "slide.png");

    let index: serde_json::Value =
        serde_json::from_str(&read_text(&app.path("slide.json")).unwrap()).unwrap();
    let (picture, frames) = (
        load_image(&app.path("slide.png")).content.unwrap(),
        index["frames"].as_array().unwrap(),
    );
    assert_eq!(
        (frames.len(), &index["meta"]["frameTags"][0]["name"]),
        (5, &"Slide".into())
    );
    let first_inked_column = |frame: &serde_json::Value| {
        let [x, y, w, h] =
            ["x", "y", "w", "h"].map(|key| frame["frame"][key].as_u64().unwrap() as usize);
        (0..w)
            .position(|column| {
                picture.rgba()[4 * ((y + h / 2) * picture.size().x as usize + x + column) + 3] > 0
            })
            .unwrap()
    };
    let travel = Vec::from_iter(
        frames
            .iter()
            .map(|frame| first_inked_column(frame) - first_inked_column(&frames[0])),
    );
    assert_eq!(
        [travel[2], travel[4]].map(|pixels| pixels as f32),
        [1.0, 2.0].map(|metres| metres * maquette_scene::PIXELS_PER_METRE)
    );

    std::fs::write(app.path("game.json"), "{}").unwrap();
    export_sheet(&mut app, "game.png");
    assert!(
        app.editor
            .failure()
            .unwrap()
            .contains("would replace this file")
            && !app.path("game.png").exists()
    );
}
