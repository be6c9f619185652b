//! Generating from boxes.

use maquette_geom::Solid;
use maquette_scene::{Mesh, MeshSource, Progress};

use super::*;
use crate::{GenerateError, Settings, generate};

/// Two floors side by side with a step between them, and a pillar on the first.
fn scenery() -> Graph {
    let block = |low: Vec3, high: Vec3| {
        let unit = Solid::Cube.mesh().bounds();
        let scale = (high - low) / unit.size();
        (
            Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube))),
            Transform {
                scale,
                ..Transform::at(low - unit.min * scale)
            },
        )
    };
    Graph::new(&rooms([
        block(vec3(0.0, 0.0, -0.2), vec3(6.0, 6.0, 0.0)),
        block(vec3(6.0, 0.0, -0.2), vec3(12.0, 6.0, 0.3)),
        block(vec3(2.5, 2.5, 0.0), vec3(3.5, 3.5, 1.5)),
    ]))
}

#[test]
fn a_generated_mesh_lies_on_the_floor_and_keeps_clear_of_obstacles() {
    let generated = generate(&scenery(), &Settings::default(), &Progress::default()).unwrap();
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
        alone(&generate(&scenery(), &timid, &Progress::default()).unwrap()[0].mesh)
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
    let generated = generate(&scenery(), &settings, &Progress::default()).unwrap();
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
