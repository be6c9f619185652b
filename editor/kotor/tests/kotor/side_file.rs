//! What the game cannot store, across saving and opening again.

use std::fs;

use glam::{Quat, Vec3, vec3};
use maquette_geom::{Camera, Solid};
use maquette_kotor::{
    Rooms, Sources, check,
    formats::{Archive, Datum, Gff, ResType},
    save,
};
use maquette_scene::{
    Document, Graph, Kind, Layer, Mesh, MeshSource, Node, NodeId, Position, Resource, Value,
};

use crate::{
    add, codes, contents, differences,
    editing::{MOD, Saved, after, change},
    named, object, open, open_with, station,
};

const SIDE_FILE: &str = "game/Modules/tiny.mod.maquette";

/// A module with a hall joined on, and one of each kind of thing that the game lacks.
fn furnished() -> Saved {
    after(|tx, _| {
        let hall = station(tx, "hall", vec3(22.1, 20.2, 0.3));
        tx.set_layers(vec![Layer::new("Story")]);
        tx.add_resource(Resource::Bookmark(3, Camera::PLAN));
        tx.put_on_layer(&hall.into(), Some("Story")).unwrap();
        let lamp = object("point_light", Vec3::Z * 2.0, &[]);
        tx.insert(Position::LastIn(hall), lamp).unwrap();
        let mut sketch = Node::new(
            "Sketch",
            Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cone))),
        );
        sketch.visible = false;
        add(tx, sketch);

        let (squad, guard) = (
            add(tx, Node::new("Squad", Kind::Group)),
            named(tx, "guard")[1],
        );
        tx.relocate(guard, Position::LastIn(squad)).unwrap();
        tx.edit(&guard.into(), |node| {
            (node.name, node.locked, node.transform.scale) =
                ("Captain".into(), true, Vec3::splat(2.0));
            node.fields
                .insert("route".into(), Value::Text("walls".into()));
        })
        .unwrap();
        let graph = Graph::new(tx);
        let sheet = graph
            .iter()
            .find(|(_, placed)| placed.node.name == "sheet")
            .unwrap()
            .1;
        tx.edit(&sheet.address, |node| node.visible = false)
            .unwrap();
    })
}

fn open_hooks(document: &Document) -> Vec<[i32; 2]> {
    let graph = Graph::new(document);
    let hooks = graph.iter().filter(|(_, placed)| placed.node.is_hook());
    let hooks = Vec::from_iter(hooks.map(|(_, placed)| placed.world_from_node.translation));
    let is_open = |at: &&glam::Vec3A| {
        hooks
            .iter()
            .filter(|other| other.distance(**at) < 0.01)
            .count()
            == 1
    };
    let mut open = Vec::from_iter(
        hooks
            .iter()
            .filter(is_open)
            .map(|at| [at.x as i32, at.y as i32]),
    );
    open.sort_unstable();
    open
}

#[track_caller]
fn assert_furnished(document: &Document) {
    assert_eq!(document.layers(), [Layer::new("Story")]);
    assert!(document.bookmark(3).is_some());
    let hall = named(document, "hall")[0];
    assert_eq!(document.node(hall).unwrap().layer(), Some("Story"));
    assert_eq!(
        open_hooks(document),
        [[16, 20], [22, 14], [22, 26], [28, 20]]
    );
    let lamp = named(document, "point_light")[0].into();
    assert_eq!(document.parent_of(&lamp), Some(hall.into()));
    assert!(
        document
            .world_from_node(&lamp)
            .translation
            .abs_diff_eq(vec3(22.1, 20.2, 2.3).into(), 1e-5)
    );
    assert_eq!(named(document, "Sketch").len(), 1);
    let graph = Graph::new(document);
    let hidden = graph
        .iter()
        .filter(|(_, placed)| placed.node.name == "sheet" && !placed.visible);
    assert_eq!(hidden.count(), 1);
}

fn captain(document: &Document) -> &Node {
    let squad = Vec::from_iter(document.children(named(document, "Squad")[0]));
    assert_eq!(squad, named(document, "Captain"));
    document.node(squad[0]).unwrap()
}

/// Edits the module's creatures as another tool would.
fn edit_creatures(saved: &Saved, edit: impl FnOnce(&mut Vec<maquette_kotor::formats::Struct>)) {
    let (path, name) = (saved.fixture.path(MOD), ResType::GIT.named("tinyarea"));
    let mut archive = Archive::read(&fs::read(&path).unwrap().into()).unwrap();
    let mut git = Gff::read(archive.get(&name).unwrap()).unwrap();
    let Some(Datum::List(creatures)) = git.root.get_mut("Creature List") else {
        panic!()
    };
    edit(creatures);
    archive.set(name, git.write());
    fs::write(path, archive.write().unwrap()).unwrap();
}

#[test]
fn a_module_with_nothing_more_than_the_game_stores_has_no_side_file() {
    let saved = after(|tx, _| {
        change(tx, "guard", |node| node.transform.rotation = Quat::IDENTITY);
        change(tx, "Tiny_B", |node| node.transform.translation.z += 1.0);
    });
    assert!(!saved.fixture.path(SIDE_FILE).exists());
}

#[test]
fn what_the_game_cannot_store_comes_back_and_saving_again_changes_nothing() {
    let saved = furnished();
    let (path, first) = (saved.fixture.path(MOD), contents(&saved.fixture.path(MOD)));
    for rooms in [Rooms::Loaded, Rooms::Deferred, Rooms::Loaded] {
        let (document, library) = open_with(&path, &Sources::default(), rooms);
        assert_furnished(&document);
        let captain = captain(&document);
        assert!(captain.locked && captain.transform.scale.abs_diff_eq(Vec3::splat(2.0), 1e-5));
        assert_eq!(captain.fields["route"], Value::Text("walls".into()));
        assert_eq!(
            (
                named(&document, "guard").len(),
                named(&document, "Creatures").len()
            ),
            (2, 1)
        );
        assert!(!codes(&document, &library).contains(&"side_file"));
        save(&document, &library, &path).unwrap();
        assert_eq!(
            differences(&first["tinyarea.git"], &contents(&path)["tinyarea.git"]),
            [""; 0]
        );
        assert!(contents(&path) == first);
    }
}

#[test]
fn another_tools_changes_to_the_module_come_first() {
    let saved = furnished();
    edit_creatures(&saved, |creatures| {
        creatures.remove(0);
        creatures[0].set("XPosition", Datum::F32(11.0));
        creatures.reverse();
    });
    let (document, library) = open(&saved.fixture.path(MOD));
    assert_furnished(&document);
    assert_eq!(captain(&document).transform.translation.x, 11.0);
    assert_eq!(named(&document, "guard").len(), 1);
    let found = check(&document, &library);
    assert!(
        found
            .iter()
            .any(|problem| problem.code == "side_file" && problem.message.contains("“guard”"))
    );
}

#[test]
fn a_damaged_side_file_is_reported_and_never_lost() {
    let saved = furnished();
    let path = saved.fixture.path(MOD);
    for (damage, backup) in [("(version: 1, nodes: [", "bak"), ("(version: 99)", "2.bak")] {
        saved.fixture.write(SIDE_FILE, damage.as_bytes());
        let (document, library) = open(&path);
        assert_eq!((document.rooms().len(), document.layers().len()), (3, 0));
        assert!(codes(&document, &library).contains(&"side_file"));
        save(&document, &library, &path).unwrap();
        let backup = saved.fixture.path(&format!("{SIDE_FILE}.{backup}"));
        assert_eq!(fs::read_to_string(backup).unwrap(), damage);
    }
}

#[test]
fn what_is_deleted_stays_deleted() {
    let saved = after(|tx, _| _ = add(tx, object("point_light", Vec3::ZERO, &[])));
    let (mut document, library) = open(&saved.fixture.path(MOD));
    document.alter(|tx| tx.remove(named(tx, "point_light")[0]).unwrap());
    save(&document, &library, &saved.fixture.path(MOD)).unwrap();
    let (again, _) = open(&saved.fixture.path(MOD));
    assert_eq!(named(&again, "point_light"), []);
    assert_eq!(
        again.subtree(NodeId::ROOT).count(),
        document.subtree(NodeId::ROOT).count()
    );
}
