//! Morph targets and their clips.

use maquette_scene::{Address, Channel, Document, Easing, EditError, Track, Transaction};

use super::file::*;
use crate::folder::{Folder, id_of, named};

fn weights(document: &Document, name: &str) -> [f32; 2] {
    ["Tall", "Wide"].map(|target| named(document, name).morph_weight(target).unwrap())
}

#[test]
fn weights_come_from_the_node_or_the_mesh_and_clips_move_them() {
    let original = showcase();
    for document in [Folder::new().round_trip(&original, "b.glb").0, original] {
        assert_eq!(
            [weights(&document, "Face"), weights(&document, "Smile")],
            [[0.25, 0.0], [0.0, 0.75]]
        );
        let halfway = played(&document, "Talk", 1.0);
        assert_eq!(weights(&halfway, "Face"), [0.5, 0.75]);
        assert_eq!(
            named(&halfway, "Blob").morph_weight("Target 1"),
            Some(0.625)
        );
        assert_eq!(
            triangles_of(&document, "Blob").morphs()[0].positions[2],
            glam::Vec3::Z
        );
    }
}

#[test]
fn tracks_with_different_times_are_resampled_as_one() {
    let mut document = showcase();
    let target = Address::from(id_of(&document, "Smile"));
    let track = |name: &str, easing, times: &[f32], weights: &[f32]| {
        let weights = Vec::from_iter(weights.iter().map(|&weight| glam::Vec4::X * weight));
        Track::from_lists(
            target.clone(),
            Channel::Morph(name.to_owned()),
            easing,
            times,
            &weights,
        )
        .unwrap()
    };
    let tall = track("Tall", Easing::Linear, &[0.0, 4.0], &[0.0, 1.0]);
    let wide = track("Wide", Easing::Step, &[1.0, 2.0], &[0.5, 1.0]);
    let add = |tx: &mut Transaction| {
        for (name, tracks) in [("Both", vec![tall.clone(), wide]), ("One", vec![tall])] {
            tx.add_resource(maquette_scene::Clip::new(name, tracks).into());
        }
        Ok::<_, EditError>(())
    };
    document.alter(add).unwrap();
    let (copy, _) = Folder::new().round_trip(&document, "b.glb");
    for (clip, time, expected) in [
        ("Both", 1.5, [0.375, 0.5]),
        ("Both", 3.0, [0.75, 1.0]),
        ("One", 2.0, [0.5, 0.75]),
    ] {
        let found = glam::Vec2::from(weights(&played(&copy, clip, time), "Smile"));
        assert!(
            found.abs_diff_eq(expected.into(), 1e-6),
            "{clip} at {time}: {found}"
        );
    }
}

#[test]
fn a_skinned_mesh_keeps_its_targets_and_their_clip() {
    let mut file = File::character();
    file.primitive()["targets"] = serde_json::json!([{"POSITION": 0}]);
    let weights = file.floats("SCALAR", &[[0.0], [1.0]]);
    let file = file
        .set("/animations/0/samplers/0/output", weights.into())
        .set(
            "/animations/0/channels/0/target",
            serde_json::json!({"node": 0, "path": "weights"}),
        );
    let (copy, _) = Folder::new().round_trip(&file.load().document, "b.glb");
    assert_eq!(
        crate::folder::boxes(&played(&copy, "Animation 1", 2.0))[0]
            .max
            .x,
        2.0
    );
}
