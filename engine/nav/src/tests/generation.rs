//! Generating from boxes.

use maquette_geom::Solid;
use maquette_scene::{Mesh, MeshSource, Node, Position, Progress};

use super::*;
use crate::{GenerateError, Generator, Settings, Topology, generate};

fn block(low: Vec3, high: Vec3) -> (Kind, Transform) {
    let unit = Solid::Cube.mesh().bounds();
    let scale = (high - low) / unit.size();
    (
        Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube))),
        Transform {
            scale,
            ..Transform::at(low - unit.min * scale)
        },
    )
}

/// Two floors side by side with a step between them, and a pillar on the first.
fn scenery() -> Document {
    rooms([
        block(vec3(0.0, 0.0, -0.2), vec3(6.0, 6.0, 0.0)),
        block(vec3(6.0, 0.0, -0.2), vec3(12.0, 6.0, 0.3)),
        block(vec3(2.5, 2.5, 0.0), vec3(3.5, 3.5, 1.5)),
    ])
}

#[test]
fn a_small_platform_is_covered_alone_or_beside_over_or_on_a_floor() {
    for side in [1.25, 1.5, 2.0, 3.0] {
        let platform = || block(vec3(0.0, 0.0, 0.8), vec3(side, side, 1.0));
        let floor = block(vec3(5.0, 0.0, -0.2), vec3(25.0, 20.0, 0.0));
        let mut scenes = vec![rooms([platform()]), rooms([platform(), floor])];
        let ground = |top| block(vec3(-5.0, -5.0, top - 0.2), vec3(9.0, 9.0, top));
        scenes.push(rooms([platform(), ground(-2.0)]));
        if side >= 2.0 {
            let standing = block(Vec3::ZERO, vec3(side, side, 1.0));
            scenes.push(rooms([standing, ground(0.0)]));
        }
        for document in scenes {
            let generated = generate(&document, &Settings::default(), &Progress::default());
            let level = alone(&generated.unwrap().meshes[0].mesh);
            let middle = vec3(side * 0.5, side * 0.5, 2.0);
            assert_near(level.under(middle).expect("it is covered").point.z, 1.0);
        }
    }
}

#[test]
fn ground_takes_the_material_that_its_scenery_is_named_after() {
    for (name, expected) in [("TallGrass", 3), ("wood_floor02", 5), ("Bermuda", STONE)] {
        let mut document = scenery();
        let second = document.children(NodeId::ROOT).nth(1).unwrap().into();
        (document.alter(|tx| tx.edit(&second, |node| node.name = name.into()))).unwrap();
        let generated = generate(&document, &Settings::default(), &Progress::default())
            .unwrap()
            .meshes;
        let (mesh, level) = (&generated[0].mesh, alone(&generated[0].mesh));
        let material = |x| {
            mesh.face(level.under(vec3(x, 1.0, 1.0)).unwrap().face.face)
                .material
        };
        assert_eq!([material(5.5), material(6.5)], [STONE, expected], "{name}");
    }
}

#[test]
fn a_generated_mesh_lies_on_the_floor_and_keeps_clear_of_obstacles() {
    let generated = generate(&scenery(), &Settings::default(), &Progress::default())
        .unwrap()
        .meshes;
    let level = alone(&generated[0].mesh);
    assert_eq!((generated.len(), codes(&level)), (1, vec![]));
    assert_eq!(level.under(vec3(3.0, 2.4, 1.0)), None);
    let [from, to] =
        [vec3(1.0, 3.0, 0.0), vec3(11.0, 3.0, 0.3)].map(|at| level.locate(at).unwrap());
    assert_near(from.point.z, 0.0);
    assert_near(to.point.z, 0.3);
    assert!((10.1..11.0).contains(&level.path(from, to).unwrap().length));

    let timid = Settings {
        climb: 0.1,
        ..Settings::default()
    };
    assert_eq!(
        alone(
            &generate(&scenery(), &timid, &Progress::default())
                .unwrap()
                .meshes[0]
                .mesh
        )
        .islands()
        .len(),
        2
    );
}

#[test]
fn meshes_for_rooms_meet_and_are_already_linked() {
    let settings = Settings {
        by_room: true,
        ..Settings::default()
    };
    let generated = generate(&scenery(), &settings, &Progress::default())
        .unwrap()
        .meshes;
    let mut document = rooms([(); 3].map(|()| (Kind::Group, at(0.0, 0.0, 0.0))));
    for piece in generated {
        let room = piece.room.unwrap().into();
        document
            .alter(|tx| tx.edit(&room, |node| node.kind = Kind::Walkmesh(piece.mesh)))
            .unwrap();
    }
    let level = level_of(&document);
    assert_eq!(
        (level.parts().len(), codes(&level), level.finalize()),
        (2, vec![], vec![])
    );
}

#[test]
fn generation_can_be_cancelled_and_refuses_nonsense() {
    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(matches!(
        generate(&scenery(), &Settings::default(), &cancelled),
        Err(GenerateError::Cancelled(_))
    ));
    let with_radius = |radius| {
        generate(
            &scenery(),
            &Settings {
                radius,
                ..Settings::default()
            },
            &Progress::default(),
        )
    };
    assert!(matches!(
        with_radius(f32::NAN),
        Err(GenerateError::Unusable(_))
    ));
    assert_eq!(with_radius(9.0), Err(GenerateError::NothingWalkable));
}

#[test]
fn the_tops_and_insides_of_obstacles_are_left_out_and_counted() {
    let document = rooms([
        block(vec3(0.0, 0.0, -0.2), vec3(12.0, 6.0, 0.0)),
        block(vec3(2.0, 2.0, 0.0), vec3(3.4, 3.4, 1.2)),
        block(vec3(7.0, 2.0, 0.0), vec3(8.6, 3.6, 4.0)),
    ]);
    let generation = generate(&document, &Settings::default(), &Progress::default()).unwrap();
    let islands = alone(&generation.meshes[0].mesh).islands().len();
    assert_eq!((islands, generation.obstacles), (1, 3));
}

/// A floor with walls and steps at odd angles, so that they cross the sides of tiles in every way.
fn clutter(seed: u64) -> Document {
    let mut random = fastrand::Rng::with_seed(seed);
    let obstacles = [(); 40].map(|()| {
        let (at, height) = (
            vec3(random.f32(), random.f32(), 0.0) * 36.0,
            [0.2, 0.35, 2.5][random.usize(..3)],
        );
        let (kind, mut transform) = block(
            at,
            at + vec3(1.0 + random.f32() * 6.0, 0.3 + random.f32() * 2.0, height),
        );
        transform.rotation = glam::Quat::from_rotation_z(random.f32() * 3.0);
        (kind, transform)
    });
    let mut document = rooms([block(vec3(-6.0, -6.0, -0.2), vec3(48.0, 48.0, 0.0))]);
    for (kind, transform) in obstacles {
        let node = Node::new("Block", kind).with_transform(transform);
        document
            .alter(|tx| tx.insert(Position::LastIn(NodeId::ROOT), node))
            .unwrap();
    }
    document
}

#[test]
fn tiles_are_sewn_without_a_crack() {
    for seed in 0..24 {
        let generated =
            generate(&clutter(seed), &Settings::default(), &Progress::default()).unwrap();
        let (mesh, level) = (&generated.meshes[0].mesh, alone(&generated.meshes[0].mesh));
        assert!(
            generated.tiles_made > 80
                && codes(&level)
                    .iter()
                    .all(|&code| code == "unreachable_island"),
            "{seed}: {:?}",
            codes(&level)
        );
        for side in Topology::new(mesh).open_sides() {
            let [from, to] = side.points(mesh);
            let beyond = from.midpoint(to) + (to - from).cross(Vec3::Z).normalize() * 0.01;
            let across = level
                .under(beyond + Vec3::Z * 0.3)
                .filter(|place| place.point.z > beyond.z - 0.3);
            assert!(across.is_none(), "{seed}: a crack from {from} to {to}");
        }
    }
}

#[test]
fn after_an_edit_few_tiles_are_made_and_the_mesh_is_that_of_a_whole_generation() {
    let (mut document, mut generator, settings) =
        (clutter(7), Generator::default(), Settings::default());
    let whole = generator
        .generate(&document, None, &settings, &Progress::default())
        .unwrap();
    for (index, block) in Vec::from_iter(document.children(NodeId::ROOT))
        .into_iter()
        .enumerate()
        .skip(1)
        .take(6)
    {
        let edited = document.alter(|tx| match index % 3 {
            0 => tx.remove(block),
            _ => tx.edit(&block.into(), |node| node.transform.translation.x += 0.8),
        });
        edited.unwrap();
        let again = generator
            .generate(&document, None, &settings, &Progress::default())
            .unwrap();
        assert!(
            (1..=whole.tiles_made / 10).contains(&again.tiles_made),
            "{}",
            again.tiles_made
        );
        assert!(
            again.meshes
                == generate(&document, &settings, &Progress::default())
                    .unwrap()
                    .meshes
        );
    }
}
