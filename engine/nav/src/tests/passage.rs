//! Solid objects, and jumps, drops and ladders.

use maquette_geom::Solid;
use maquette_scene::{Mesh, MeshSource, Progress, Value};

use super::*;
use crate::{Link, LinkKind, Settings, generate};

fn add(document: &mut Document, node: Node) -> NodeId {
    document
        .alter(|tx| tx.insert(Position::LastIn(NodeId::ROOT), node))
        .unwrap()
}

fn block(name: &str, low: Vec3, high: Vec3) -> Node {
    let transform = Transform {
        scale: high - low,
        ..Transform::at(low.midpoint(high))
    };
    Node::new(name, Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube)))).with_transform(transform)
}

/// A level of some blocks, with a generated walkmesh.
fn generated(blocks: impl IntoIterator<Item = Node>) -> Document {
    let mut document = rooms([]);
    blocks
        .into_iter()
        .for_each(|block| _ = add(&mut document, block));
    let mesh = generate(&document, &Settings::default(), &Progress::default())
        .unwrap()
        .meshes
        .remove(0)
        .mesh;
    add(&mut document, Node::new("Walkmesh", Kind::Walkmesh(mesh)));
    document
}

fn path(document: &Document, from: Vec3, to: Vec3) -> Option<crate::Path> {
    let level = level_of(document);
    level.path(level.locate(from)?, level.locate(to)?)
}

#[test]
fn paths_and_walkers_go_round_a_chest_while_it_is_solid() {
    let mut document = generated([block("Floor", vec3(-8.0, -8.0, -0.2), vec3(8.0, 8.0, 0.0))]);
    let chest = add(
        &mut document,
        Node::new("Chest", Kind::Entity("placeable".to_owned())),
    );
    let graph = Graph::new(&document);
    let size = graph.extent(graph.find(&chest.into()).unwrap(), glam::Affine3A::IDENTITY);
    let (from, to) = (Vec3::X * -4.0, Vec3::X * 4.0);

    let round = path(&document, from, to).unwrap();
    let points = round
        .points
        .windows(2)
        .flat_map(|leg| (0..50).map(|step| leg[0].lerp(leg[1], step as f32 / 50.0)));
    assert!(
        points
            .map(|at| size.distance_to(at.with_z(0.1)))
            .all(|gap| gap > 0.29)
    );
    assert!((8.05..8.8).contains(&round.length), "{}", round.length);
    let level = level_of(&document);
    assert_near(
        level
            .slide(level.locate(from).unwrap(), glam::Vec2::X * 8.0)
            .point
            .x,
        size.min.x - 0.3,
    );
    assert!(level.under(Vec3::Z).is_some() && codes(&level).is_empty());

    document
        .alter(|tx| tx.set_field(&chest.into(), "is_solid", &Value::Bool(false)))
        .unwrap();
    assert_near(path(&document, from, to).unwrap().length, 8.0);
}

#[test]
fn a_crowd_of_solid_objects_can_close_a_corridor_but_not_the_floor_over_it() {
    let floor = |top: f32| block("Floor", vec3(-9.0, -1.5, top - 0.2), vec3(9.0, 1.5, top));
    let (mut document, mut random) = (
        generated([floor(0.0), floor(3.0)]),
        fastrand::Rng::with_seed(1),
    );
    for place in 0..40 {
        let transform = Transform {
            rotation: glam::Quat::from_rotation_z(random.f32() * 6.0),
            ..Transform::at(vec3(random.f32() * 3.0, place as f32 * 0.07 - 1.4, 0.0))
        };
        add(
            &mut document,
            Node::new("Chest", Kind::Entity("placeable".to_owned())).with_transform(transform),
        );
    }
    assert_eq!(
        path(&document, vec3(-7.0, 0.0, 0.0), vec3(7.0, 0.0, 0.0)),
        None
    );
    assert_near(
        path(&document, vec3(-7.0, 0.0, 3.0), vec3(7.0, 0.0, 3.0))
            .unwrap()
            .length,
        14.0,
    );
}

#[test]
fn found_links_cross_a_gap_go_down_a_ledge_and_climb_a_ladder_but_pass_no_wall() {
    let mut document = generated([
        block("West", vec3(-4.0, -2.0, -0.2), vec3(0.0, 2.0, 0.0)),
        block("East", vec3(1.5, -2.0, -0.2), vec3(9.0, 2.0, 0.0)),
        block("Tower", vec3(9.0, -2.0, -0.2), vec3(13.0, 2.0, 3.0)),
        block("Wall", vec3(-4.2, -2.0, -0.2), vec3(-4.0, 2.0, 6.0)),
        block(
            "Behind the wall",
            vec3(-8.0, -2.0, -0.2),
            vec3(-4.2, 2.0, 0.0),
        ),
    ]);
    let (west, top, behind) = (
        vec3(-2.0, 0.0, 0.0),
        vec3(11.0, 0.0, 3.0),
        vec3(-6.0, 0.0, 0.0),
    );
    let find = |document: &mut Document| {
        let links = level_of(document)
            .find_links(&Graph::new(document), &Progress::default())
            .unwrap();
        links.iter().for_each(|link| _ = add(document, link.node()));
        Vec::from_iter(links.iter().map(|link| link.kind))
    };
    let kinds = |document: &Document, from, to| {
        Some(Vec::from_iter(
            path(document, from, to)?
                .links
                .into_iter()
                .map(|(_, kind)| kind),
        ))
    };
    assert_eq!(kinds(&document, top, west), None);
    assert_eq!(find(&mut document), [LinkKind::Jump, LinkKind::Drop]);
    assert_eq!(
        kinds(&document, top, west).unwrap(),
        [LinkKind::Drop, LinkKind::Jump]
    );
    assert_eq!(
        (kinds(&document, west, top), kinds(&document, west, behind)),
        (None, None)
    );

    add(
        &mut document,
        block("Iron Ladder", vec3(8.9, 0.0, 0.0), vec3(9.0, 0.5, 3.6)),
    );
    assert_eq!(find(&mut document), [LinkKind::Ladder]);
    assert_eq!(
        kinds(&document, west, top).unwrap(),
        [LinkKind::Jump, LinkKind::Ladder]
    );
    assert_eq!(find(&mut document), []);
}

#[test]
fn a_link_is_taken_only_where_it_is_shorter() {
    let mut document = generated([
        block("Floor", vec3(-9.0, -9.0, -0.2), vec3(9.0, 9.0, 0.0)),
        block("Hedge", vec3(-0.2, -9.0, 0.0), vec3(0.2, 6.0, 1.0)),
    ]);
    add(
        &mut document,
        Link {
            kind: LinkKind::Jump,
            ends: [vec3(-1.0, -6.0, 0.0), vec3(1.0, -6.0, 0.0)],
            is_two_way: false,
        }
        .node(),
    );
    let links = |from_x: f32, y| {
        path(&document, vec3(from_x, y, 0.0), vec3(-from_x, y, 0.0))
            .unwrap()
            .links
            .len()
    };
    assert_eq!(
        [links(-3.0, -5.0), links(3.0, -5.0), links(-3.0, 5.0)],
        [1, 0, 0]
    );
}
