//! Joints, skins and clips on their way out and back.

use glam::Vec3;
use maquette_geom::Aabb;
use maquette_interchange::save;
use maquette_scene::{Document, Drawable, Graph, Joint, Kind, NodeId};

use super::{
    documents::*,
    export::{count, written},
    file::*,
};
use crate::folder::{Folder, assert_same_boxes, named, outline};

/// A box around each mesh's vertices in the world, whatever the space that it is held in.
fn shown(document: &Document) -> Vec<Aabb> {
    let graph = Graph::new(document);
    let boxes = graph
        .iter()
        .filter_map(|(_, placed)| match &placed.drawable {
            Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }) => Some(mesh.transformed(*world_from_local).unwrap().bounds()),
            _ => None,
        });
    boxes.collect()
}

#[track_caller]
fn check_round_trip(document: &Document, expected_outline: &str) -> Document {
    let (copy, _) = Folder::new().round_trip(document, "a.glb");
    assert_eq!(outline(&copy), expected_outline);
    assert_same_boxes(&shown(&copy), &shown(document));
    copy
}

#[test]
fn a_rig_of_rigid_parts_comes_back_whole() {
    let original = puppet();
    let copy = check_round_trip(&original, &outline(&original));
    for name in ["hip", "shoulder", "elbow", "hand"] {
        let [before, after] = [&original, &copy].map(|document| named(document, name));
        assert_eq!(
            (&after.kind, after.transform),
            (&before.kind, before.transform)
        );
    }
    assert_eq!(mesh_of(&copy, "elbow part").skin, None);
    assert_eq!(
        written(&original)["skins"][0]["joints"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    for time in [0.0, 0.5, 1.001, 2.0] {
        let [before, after] =
            [&original, &copy].map(|document| shown(&played(document, "wave", time)));
        assert!(after[2].max.abs_diff_eq(before[2].max, 1e-2), "{time}");
    }
}

#[test]
fn written_keys_rise_in_time_and_keep_within_limits() {
    let (copy, _) = Folder::new().round_trip(&puppet(), "a.glb");
    let track = &clip(&copy, "wave").tracks[0];
    assert!(track.times().is_sorted_by(|a, b| a < b));
    let angle_at = |time| {
        glam::Quat::from_vec4(track.value_at(time))
            .to_axis_angle()
            .1
    };
    // The hinge's axis is a little off X. Its limit is reached well before the last key, which lies beyond it.
    let twist = |angle: f32| 2.0 * ((angle / 2.0).tan() / 1.05_f32.sqrt()).atan();
    for (time, angle) in [(1.2, twist(1.0)), (1.4, 1.3), (2.0, 1.3)] {
        assert!(
            (angle_at(time) - angle).abs() < 3e-4,
            "{} at {time}",
            angle_at(time)
        );
    }
}

#[test]
fn a_joint_whose_limits_make_no_sense_is_freed() {
    let mut json = written(&puppet());
    json["nodes"][4]["extras"]["maquette"]["joint"]["hinge"] = serde_json::json!([2, 1]);
    let loaded = crate::folder::load("a.gltf", json.to_string()).unwrap();
    assert!(loaded.notes[0].contains("minimum cannot exceed"));
    assert_eq!(
        named(&loaded.document, "elbow")
            .joint()
            .unwrap()
            .kind
            .name(),
        "Free"
    );
}

#[test]
fn a_posed_skin_is_written_unbent_at_the_top_and_goes_home() {
    let original = posed_skin();
    let copy = check_round_trip(&original, "body[a, hip[knee]]");
    assert_eq!(triangles_of(&copy, "a"), triangles_of(&original, "a"));
    assert_eq!(
        written(&original)["scenes"][0]["nodes"],
        serde_json::json!([0, 1])
    );
}

#[test]
fn a_skinned_mesh_with_children_leaves_a_group_for_them() {
    let mut document = posed_skin();
    let mesh = addresses(&document, "a")[0].outermost();
    document.alter(|tx| add(tx, mesh, "hat", cube(), Vec3::Z));
    check_round_trip(&document, "body[a[a mesh, hat], hip[knee]]");
}

#[test]
fn bones_without_a_common_root_are_lent_one() {
    check_round_trip(&scattered_skin(), "a, hip, knee");
    assert_eq!(count(&written(&scattered_skin()), "nodes"), 4);
}

#[test]
fn a_hidden_bone_stays_and_a_lost_one_hands_over_its_vertices() {
    let mut document = posed_skin();
    edit(&mut document, "hip", |node| node.visible = false);
    check_round_trip(&document, "body[a, -hip[knee]]");

    for (bone, rest) in [("knee", "body[a, -hip]"), ("hip", "body[a]")] {
        let id = addresses(&document, bone)[0].outermost();
        document.alter(|tx| tx.remove(id)).unwrap();
        check_round_trip(&document, rest);
        assert_eq!(count(&written(&document), "animations"), 0);
    }
}

#[test]
fn a_joint_that_bends_nothing_is_a_bone_too() {
    let mut document = posed_skin();
    let knee = addresses(&document, "knee")[0].outermost();
    document.alter(|tx| {
        add(
            tx,
            knee,
            "toe",
            Kind::Joint(Box::<Joint>::default()),
            Vec3::ZERO,
        )
    });
    assert_eq!(
        written(&document)["skins"][1]["joints"],
        serde_json::json!([2, 3, 4])
    );
}

#[test]
fn instances_share_a_mesh_and_a_clip_but_have_their_own_skins() {
    let folder = Folder::new();
    save(&posed_skin(), &folder.path("actor.glb")).unwrap();
    let level = two_instances(&folder.path("actor.glb"), "knee");
    let copy = check_round_trip(
        &level,
        "first[body[a, hip[knee]]], second[body[a, hip[knee[held]]]]",
    );
    assert_eq!(copy.children(NodeId::ROOT).count(), 2);

    let json = written(&level);
    assert_eq!(
        ["meshes", "skins", "images", "animations"].map(|list| count(&json, list)),
        [2, 2, 1, 1]
    );
    assert_eq!(count(&json["animations"][0], "channels"), 2);
}

#[test]
fn anchors_of_one_name_come_back_renamed_with_a_note() {
    let folder = Folder::new();
    save(&puppet(), &folder.path("puppet.character")).unwrap();
    let level = two_instances(&folder.path("puppet.character"), "shoulder");
    save(&level, &folder.path("a.glb")).unwrap();
    let loaded = folder.open("a.glb").unwrap();
    assert!(outline(&loaded.document).contains("hand_2"));
    assert!(loaded.notes[0].starts_with("Anchors were renamed"));
}
