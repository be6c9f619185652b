//! Skins, clips, and what hangs from the parts of instances.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::{Influence, Transform, TriMesh};

use super::parse;
use crate::*;

/// Two bones up Z, with a triangle whose last corner follows the second, and a clip that bends it.
pub fn tail() -> Document {
    let build = |tx: &mut Transaction| {
        let joint = |name, kind, at| {
            let joint = Joint {
                axis: Vec3::X,
                hinge: [0.0, 1.0],
                ..Joint::resting_at(kind, Transform::at(at))
            };
            Node::new(name, Kind::Joint(Box::new(joint))).with_transform(Transform::at(at))
        };
        let base = tx.insert(
            Position::LastIn(NodeId::ROOT),
            joint("Base", JointKind::Fixed, Vec3::ZERO),
        )?;
        let tip = tx.insert(
            Position::LastIn(base),
            joint("Tip", JointKind::Hinge, Vec3::Z),
        )?;
        let influences = [0, 0, 1].map(|bone| Influence {
            bones: [bone, 0, 0, 0],
            weights: [1.0, 0.0, 0.0, 0.0],
        });
        let triangle = TriMesh::new(
            vec![Vec3::ZERO, Vec3::X, Vec3::Z * 2.0],
            Vec::new(),
            Vec::new(),
            vec![[0, 1, 2]],
        );
        let triangle = triangle
            .and_then(|mesh| mesh.with_influences(influences.into()))
            .unwrap();
        let bones = [(base, 0.0), (tip, -1.0)].map(|(node, z)| Bone {
            node,
            bone_from_mesh: Affine3A::from_translation(Vec3::Z * z),
        });
        let mesh = Mesh {
            skin: Some(tx.add_resource(Resource::Skin(Arc::new(Skin {
                bones: bones.into(),
            })))),
            ..Mesh::new(MeshSource::Geometry(
                tx.add_resource(Resource::Geometry(Arc::new(triangle))),
            ))
        };
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new("Fur", Kind::Mesh(mesh)),
        )?;
        let keys = [0.0, 2.0]
            .map(|time| Key::new(time, Quat::from_rotation_x(time).into(), Easing::Linear));
        let track = Track::new(tip.into(), Channel::Rotation, keys);
        tx.add_resource(Clip::new("Curl", vec![track]).into());
        Ok::<_, EditError>(())
    };
    Document::build(Workspace::Character, "Tail", &mut Ids::seeded(1), build).unwrap()
}

fn level_with_tail() -> (Document, NodeId) {
    let mut level = Document::new(Workspace::Level, "Level");
    let id = level.alter(|tx| {
        let prefab = tx.add_resource(Resource::Prefab(Linked::new(
            "/tail.character".into(),
            Ok::<_, String>(tail()),
        )));
        let node = Node::new("Tail", Kind::Instance(Instance::new(prefab)));
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            node.with_transform(Transform::at(Vec3::X * 10.0)),
        )
    });
    (level, id.unwrap())
}

fn all_named(document: &Document, name: &str) -> Vec<Address> {
    let graph = Graph::new(document);
    graph
        .iter()
        .filter(|(_, placed)| placed.node.name == name)
        .map(|(_, placed)| placed.address.clone())
        .collect()
}

fn named(document: &Document, name: &str) -> Address {
    all_named(document, name).remove(0)
}

/// Where the last corner of each skinned triangle is.
fn tips(document: &Document) -> Vec<Vec3> {
    let tip = |(_, placed): (Slot, &Placed)| match &placed.drawable {
        Some(Drawable::Mesh {
            mesh,
            world_from_local,
            ..
        }) => Some(world_from_local.transform_point3(mesh.positions()[2])),
        _ => None,
    };
    Graph::new(document).iter().filter_map(tip).collect()
}

fn play(document: &mut Document, holder: &Address, time: f32) {
    let clip = document.clips_of(holder).next().unwrap().clone();
    document.alter(|tx| tx.play(holder, &clip, time)).unwrap();
}

fn curled(angle: f32) -> Vec3 {
    Vec3::Z + Quat::from_rotation_x(angle) * Vec3::Z
}

#[track_caller]
fn assert_near(actual: &[Vec3], expected: &[Vec3]) {
    let are_near = actual.len() == expected.len()
        && actual
            .iter()
            .zip(expected)
            .all(|(a, b)| a.abs_diff_eq(*b, 1e-4));
    assert!(are_near, "{actual:?} is not {expected:?}");
}

#[test]
fn a_clip_bends_the_skin_as_far_as_the_joint_allows() {
    let (mut level, instance) = level_with_tail();
    for (time, angle) in [(0.5, 0.5), (2.0, 1.0)] {
        play(&mut level, &instance.into(), time);
        assert_near(&tips(&level), &[Vec3::X * 10.0 + curled(angle)]);
    }
}

#[test]
fn skins_and_clips_are_saved_whole() {
    let text = to_text(&tail(), None);
    assert_eq!(parse(&text).unwrap(), tail());
    let error = parse(&text.replace("[0.0, 2.0]", "[2.0, 0.0]"))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("line") && error.contains("clip “Curl”: a track needs times"),
        "{error}"
    );
}

#[test]
fn a_duplicate_follows_its_own_bones_and_the_same_clip() {
    let mut document = tail();
    let tops = Vec::from_iter(document.children(NodeId::ROOT));
    document.alter(|tx| tx.duplicate(&tops)).unwrap();
    let second_tip = all_named(&document, "Tip").remove(1);

    let bend = |node: &mut Node| node.transform.rotation = Quat::from_rotation_x(0.3);
    document.alter(|tx| tx.edit(&second_tip, bend)).unwrap();
    assert_near(&tips(&document), &[curled(0.0), curled(0.3)]);

    play(&mut document, &Address::root(), 0.8);
    assert_near(&tips(&document), &[curled(0.8); 2]);
}

#[test]
fn unpacking_keeps_the_pose_the_clip_and_what_is_held() {
    let (mut level, instance) = level_with_tail();
    let linked_tip = named(&level, "Tip");
    let bell = Node::new("Bell", Kind::Group).with_transform(Transform::at(Vec3::Z));
    let bell = Address::from(
        level
            .alter(|tx| tx.insert_under(&linked_tip, bell))
            .unwrap(),
    );
    let check = |level: &Document, angle| {
        let bell = level.world_from_node(&bell).translation.into();
        assert_near(
            &[tips(level)[0], bell],
            &[Vec3::X * 10.0 + curled(angle); 2],
        );
    };
    play(&mut level, &instance.into(), 0.5);
    check(&level, 0.5);

    level.alter(|tx| tx.unpack(&[instance])).unwrap();
    check(&level, 0.5);
    assert!(
        named(&level, "Tip")
            .own()
            .is_some_and(|id| tail().node(id).is_none())
    );
    assert!(!to_text(&level, None).contains("Prefab"));
    play(&mut level, &Address::root(), 0.9);
    check(&level, 0.9);
}

#[test]
fn a_root_that_is_moved_takes_its_rest_pose_along() {
    let mut document = tail();
    let (base, tip) = (named(&document, "Base"), named(&document, "Tip"));
    for joint in [&base, &tip] {
        document
            .alter(|tx| tx.edit(joint, |node| node.transform.translation += Vec3::Y))
            .unwrap();
        document.alter(|tx| tx.reset_pose(joint)).unwrap();
    }
    assert_near(&tips(&document), &[Vec3::Y + curled(0.0)]);
}

#[test]
fn a_pose_made_here_obeys_limits_that_the_file_gets_later() {
    let (mut level, instance) = level_with_tail();
    play(&mut level, &instance.into(), 1.0);
    let mut history = History::new(level);
    let mut graph = Graph::new(history.document());
    let mut stiffer = tail();
    let tip = named(&stiffer, "Tip");
    stiffer
        .alter(|tx| tx.set_field(&tip, "hinge.max", &Value::Number(0.25_f64.to_degrees())))
        .unwrap();

    history.relink(&Resource::Prefab(Linked::new(
        "/tail.character".into(),
        Ok::<_, String>(stiffer),
    )));
    let changes = history.take_changes();
    graph.update(history.document(), &changes);

    assert_near(&tips(history.document()), &[Vec3::X * 10.0 + curled(0.25)]);
    assert_eq!(graph.bounds(), Graph::new(history.document()).bounds());
}

#[test]
fn files_that_multiply_each_other_beyond_memory_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |depth: u32| folder.path().join(format!("{depth}.level"));
    std::fs::write(path(0), to_text(&tail(), None)).unwrap();
    for depth in 1..=5 {
        let nodes = String::from_iter(
            (2..40).map(|id| format!(r#"(id: "{id}", name: "N", kind: Instance(prefab: "a")),"#)),
        );
        let link = format!(r#"Prefab(id: "a", path: "{}.level")"#, depth - 1);
        std::fs::write(
            path(depth),
            format!("(version: 1, workspace: Level, nodes: [{nodes}], resources: [{link}])"),
        )
        .unwrap();
    }
    assert!(load(&path(3), &Progress::default()).is_ok());
    assert!(
        load(&path(4), &Progress::default())
            .unwrap_err()
            .cause
            .contains("over 4000000 nodes")
    );
}

#[test]
fn ids_by_name_survive_a_node_being_added_before_them() {
    let build = |names: &[&str]| {
        let insert = |tx: &mut Transaction| {
            names.iter().try_for_each(|&name| {
                tx.insert(Position::LastIn(NodeId::ROOT), Node::new(name, Kind::Group))
                    .map(drop)
            })
        };
        Document::build(Workspace::Level, "Model", &mut Ids::by_name(), insert).unwrap()
    };
    assert_eq!(
        all_named(&build(&["A", "A"]), "A"),
        all_named(&build(&["New", "A", "A"]), "A")
    );
}
