//! An export either opens again, or is refused and not written.

use glam::{Vec2, Vec3};
use maquette_geom::Transform;
use maquette_interchange::save;
use maquette_scene::{
    Document, EditError, Graph, Ids, Kind, Node, NodeId, Outline, Position, Shape, Value, Workspace,
};

use crate::folder::{Folder, assert_same_boxes, boxes};

const NAMES: [&str; 6] = ["a.svg", "a.obj", "a.gltf", "a.glb", "a.tmx", "a.tmj"];

/// A document in which each node is inside the one before it.
fn chain(nodes: impl IntoIterator<Item = Node>) -> Document {
    let document = Document::build(Workspace::Prop, "a", &mut Ids::seeded(1), |tx| {
        let insert = |parent, node| tx.insert(Position::LastIn(parent), node);
        nodes.into_iter().try_fold(NodeId::ROOT, insert)?;
        Ok::<_, EditError>(())
    });
    document.unwrap()
}

fn square() -> Node {
    let outline = Outline::Rectangle {
        size: Vec2::ONE,
        corner_radius: 0.0,
    };
    Node::new("Square", Kind::Shape(Shape::new(outline)))
}

#[test]
fn a_hierarchy_of_any_depth_comes_back_looking_the_same() {
    let original = chain((0..300).map(|depth| {
        let group = || Node::new("Group", Kind::Group);
        let mut node = if depth % 3 == 2 { square() } else { group() };
        node.transform = Transform::at(Vec3::X * 0.25);
        node.opacity = if depth % 50 == 20 { 0.5 } else { 1.0 };
        node.visible = depth != 290;
        node
    }));
    let looks = |document: &Document| {
        let graph = Graph::new(document);
        let shapes = graph.iter().filter(|(_, placed)| placed.drawable.is_some());
        Vec::from_iter(shapes.map(|(_, placed)| (placed.visible, placed.opacity)))
    };
    for name in NAMES {
        let (copy, notes) = Folder::new().round_trip(&original, name);
        if name == "a.svg" {
            assert_same_boxes(&boxes(&copy), &boxes(&original));
            assert_eq!(looks(&copy), looks(&original));
            assert!(notes[0].starts_with("What SVG cannot nest"), "{notes:?}");
        }
        let [before, after] = [&original, &copy].map(|it| Graph::new(it).bounds().min.x);
        assert!((before - after).abs() < 0.01, "{name}");
    }
}

#[test]
fn odd_names_and_fields_do_not_keep_an_export_from_opening() {
    let deep = format!("{}{}", "[".repeat(126), "]".repeat(126));
    for text in ["", "a\\", "a\nf 9 9 9", "\0\u{FFFF}", "]]><!ENTITY", &deep] {
        let mut node = square();
        text.clone_into(&mut node.name);
        node.fields
            .insert(text.to_owned(), Value::Text(text.to_owned()));
        let original = chain([node]);
        for name in NAMES {
            let (copy, _) = Folder::new().round_trip(&original, name);
            assert!(!boxes(&copy).is_empty(), "{name}: {text}");
        }
    }
}

#[test]
fn what_could_not_be_opened_is_not_written() {
    let scaled = |mut node: Node| {
        node.transform.scale = Vec3::splat(1e8);
        node.transform.translation = Vec3::splat(1e8);
        node
    };
    let vast = chain([Node::new("Group", Kind::Group), square()].map(scaled));
    let mut node = square();
    node.fields
        .insert("tiled.rotation".into(), Value::Text("left".into()));
    let meddled = chain([node]);
    for (document, name) in [
        (&vast, "a.obj"),
        (&vast, "a.tmx"),
        (&vast, "a.svg"),
        (&meddled, "a.tmj"),
    ] {
        let folder = Folder::new();
        assert!(save(document, &folder.path(name)).is_err(), "{name}");
        assert!(!folder.path(name).exists());
    }
}
