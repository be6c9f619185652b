//! Documents placed in one another.

use std::path::{Path, PathBuf};

use glam::Vec3;
use maquette_geom::Transform;
use tempfile::TempDir;

use crate::*;

const IN_ROOT: Position = Position::LastIn(NodeId::ROOT);

fn save_part(path: &Path, name: &str) {
    let part = Document::build(Workspace::Prop, "Part", &mut Ids::seeded(1), |tx| {
        tx.insert(IN_ROOT, Node::new(name, Kind::Group)).map(drop)
    });
    save(&part.unwrap(), path).unwrap();
}

/// Saves two instances of `part`, of which the first has its only node moved.
fn save_holder(path: &Path, part: &Path) {
    let holder = Document::build(Workspace::Level, "Holder", &mut Ids::seeded(2), |tx| {
        let prefab = tx.add_resource(Resource::Prefab(
            Reader::NATIVE.prefab(part, Some(path)).unwrap(),
        ));
        let node = Node::new("Copy", Kind::Instance(Instance::new(prefab)));
        let first = tx.insert(IN_ROOT, node.clone().with_transform(Transform::at(Vec3::X)))?;
        tx.insert(IN_ROOT, node)?;
        let inner = tx.children_of(&first.into()).remove(0);
        assert!(matches!(tx.own_id(&inner), Err(EditError::Linked(_))));
        tx.edit(&inner, |node| node.transform.translation = Vec3::Y)
    });
    save(&holder.unwrap(), path).unwrap();
}

/// A folder with a part, and a level that holds it.
fn saved_pair() -> (TempDir, PathBuf, PathBuf) {
    let folder = TempDir::new().unwrap();
    let [part, holder] = ["part.prop", "holder.level"].map(|name| folder.path().join(name));
    save_part(&part, "Old");
    save_holder(&holder, &part);
    (folder, part, holder)
}

fn parts(path: &Path) -> Vec<(String, Vec3)> {
    let graph = Graph::new(&load(path, &Progress::default()).unwrap());
    (graph
        .iter()
        .filter(|(_, placed)| placed.address.own().is_none()))
    .map(|(_, placed)| {
        (
            placed.node.name.clone(),
            placed.world_from_node.translation.into(),
        )
    })
    .collect()
}

#[test]
fn an_instance_follows_its_file_except_where_it_was_edited() {
    let (_folder, part, holder) = saved_pair();
    save_part(&part, "New");

    assert!(read_text(&holder).unwrap().contains(r#"path: "part.prop""#));
    assert_eq!(
        parts(&holder),
        [
            ("New".into(), Vec3::X + Vec3::Y),
            ("New".into(), Vec3::ZERO)
        ]
    );
}

#[test]
fn overrides_outlive_a_missing_file() {
    let (_folder, part, holder) = saved_pair();
    std::fs::remove_file(&part).unwrap();

    let document = load(&holder, &Progress::default()).unwrap();
    assert!(
        Graph::new(&document)
            .iter()
            .all(|(_, placed)| placed.drawable.is_some())
    );
    assert_eq!(
        to_text(&document, Some(&holder)),
        read_text(&holder).unwrap()
    );
}

#[test]
fn a_cycle_of_files_is_refused() {
    let (_folder, part, holder) = saved_pair();

    assert!(
        Reader::NATIVE
            .prefab(&holder, Some(&part))
            .unwrap_err()
            .cause
            .contains("already contains")
    );
    assert!(
        Reader::NATIVE
            .prefab(&part, Some(&part))
            .unwrap_err()
            .cause
            .contains("inside itself")
    );
}

#[test]
fn instances_follow_a_step_that_links_their_resource_to_another_file() {
    let (folder, _, holder) = saved_pair();
    let other = folder.path().join("other.prop");
    save_part(&other, "New");
    let mut history = History::new(load(&holder, &Progress::default()).unwrap());
    let mut graph = Graph::new(history.document());
    let (id, _) = history.document().resources().next().unwrap();
    let prefab = Resource::Prefab(Reader::NATIVE.prefab(&other, None).unwrap());
    let relink = |tx: &mut Transaction| {
        tx.set_resource(id, prefab);
        Ok::<_, EditError>(())
    };
    history.edit(&mut Ids::seeded(1), relink).unwrap();
    let changes = history.take_changes();
    graph.update(history.document(), &changes);
    assert_eq!(
        graph
            .iter()
            .filter(|(_, placed)| placed.node.name == "New")
            .count(),
        2
    );
}
