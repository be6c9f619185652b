//! Where walls, floors and charts meet.

use super::*;

#[test]
fn no_light_leaks_into_a_closed_room_through_its_joints() {
    let hut = |wall: f32| {
        let (inner, outer) = (1.53, 1.53 + wall);
        vec![
            block([-outer, -outer, 0.0], [-inner, outer, 2.0]),
            block([inner, -outer, 0.0], [outer, outer, 2.0]),
            block([-inner, -outer, 0.0], [inner, -inner, 2.0]),
            block([-inner, inner, 0.0], [inner, outer, 2.0]),
            block([-2.5, -2.5, 2.0], [2.5, 2.5, 2.1]),
        ]
    };
    let paper = room([-1.53, -1.53, -0.3], [3.06, 3.06, 2.3]).into();
    // The ground and the roof run on past the walls, some of which are far thinner than a texel.
    for walls in [hut(0.6), hut(0.3), hut(0.05), paper] {
        for turn in [0.0, 0.5] {
            let turned = walls.iter().map(|part| Part {
                world_from_local: Affine3A::from_rotation_z(turn) * part.world_from_local,
                ..part.clone()
            });
            let scene = Scene {
                ambient: Some(Color::WHITE),
                ..scene(turned.chain([ground(7.0)]), &[sun(vec3(1.0, 0.6, 0.5))])
            };
            let bake = bake_with(&scene, Options::new(Quality::Draft));
            let brightest = directions(8000)
                .map(|way| light_seen(&scene, &bake, Vec3::Z, way).y)
                .fold(0.0, f32::max);
            assert_eq!(brightest, 0.0);
        }
    }
}

#[test]
fn no_dark_line_runs_along_the_joints_of_slabs() {
    let slabs = [
        block([-2.2, -2.2, -0.2], [2.2, 2.2, 0.0]),
        block([-2.2, -2.2, 2.0], [2.2, 2.2, 2.2]),
        block([-2.2, -2.2, 0.0], [-2.0, 2.2, 2.0]),
        block([2.0, -2.2, 0.0], [2.2, 2.2, 2.0]),
        block([-2.0, -2.2, 0.0], [2.0, -2.0, 2.0]),
        block([-2.0, 2.0, 0.0], [2.0, 2.2, 2.0]),
    ];
    for density in [4.0, 7.0, 12.0] {
        let scene = Scene {
            density,
            ..scene(slabs.clone(), &[lamp([0.0, 0.0, 1.0], 50.0)])
        };
        let bake = bake_with(&scene, Options::new(Quality::Draft));
        let darkest = directions(8000)
            .map(|way| light_seen(&scene, &bake, Vec3::Z, way).y)
            .fold(1.0, f32::min);
        assert!(darkest > 0.1, "{darkest} at {density}");
    }
}

/// Six slabs round a lamp. The walls overlap at the corners, and are thinner than a texel at 0.1.
fn slab_room(wall: f32, sunk: f32, eaves: f32) -> Scene {
    let (outer, low, high) = (2.0 + wall, -sunk, 2.0 + sunk);
    let edge = outer + eaves;
    let slabs = [
        block([-edge, -edge, -0.1], [edge, edge, 0.0]),
        block([-edge, -edge, 2.0], [edge, edge, 2.1]),
        block([-outer, -outer, low], [-2.0, outer, high]),
        block([2.0, -outer, low], [outer, outer, high]),
        block([-outer, -outer, low], [outer, -2.0, high]),
        block([-outer, 2.0, low], [outer, outer, high]),
    ];
    Scene {
        density: 8.0,
        ..scene(slabs, &[lamp([0.0, 0.0, 1.0], 50.0)])
    }
}

#[test]
fn a_weak_sun_does_not_show_under_a_wall_that_is_flush_with_its_floor() {
    let night = slab_room(0.1, 0.0, 0.0);
    let mut day = night.clone();
    day.lamps.push(Lamp {
        strength: 0.5,
        ..sun(vec3(1.0, 0.0, 1.0))
    });
    let [night, day] = [night, day].map(|scene| floor_light(&scene, &baked(&scene), 1.999, 0.3));
    assert_within(day, night, 0.05);
}

#[test]
fn no_dark_line_runs_round_a_room_whose_walls_overlap_and_end_flush() {
    // With eaves, a row of texels lies exactly on the face of each wall.
    for (wall, sunk, eaves) in [
        (0.1, 0.0, 0.0),
        (0.2, 0.0, 0.0),
        (0.1, 0.05, 0.0),
        (0.1, 0.0, 0.3),
        (0.2, 0.0, 0.3),
        (0.07, 0.0, 0.3),
        (0.05, 0.0, 0.3),
        (0.04, 0.0, 0.3),
        (0.04, 0.0, 0.0),
    ] {
        let scene = slab_room(wall, sunk, eaves);
        let bake = bake_with(&scene, Options::new(Quality::Draft));
        let darkest = directions(20_000)
            .map(|way| light_seen(&scene, &bake, Vec3::Z, way).y)
            .fold(1.0, f32::min);
        assert!(darkest > 0.1, "{darkest} with {wall}, {sunk} and {eaves}");
    }
}

#[test]
fn a_post_is_lit_above_a_long_row_of_blocks_that_ends_against_it() {
    let row =
        (0..12).map(|index| block([index as f32, -0.5, -0.1], [index as f32 + 1.0, 0.5, 1.0]));
    let parts = row
        .chain([block([-1.0, -0.5, 0.0], [0.0, 0.5, 1.2])])
        .map(|part| Part {
            color: Color::BLACK,
            ..part
        });
    let scene = scene(parts.chain([ground(4.0)]), &[sun(vec3(1.0, 0.0, 1.0))]);
    assert!(light_seen(&scene, &baked(&scene), vec3(1.0, 0.0, 1.02), Vec3::NEG_X).y > 0.68);
}

#[test]
fn the_dark_under_a_crate_does_not_spread_to_the_floor_beside_it() {
    let scene = scene(
        [
            ground(4.0),
            Part {
                color: Color::BLACK,
                ..block([-0.56, -0.56, 0.0], [0.56, 0.56, 1.0])
            },
        ],
        &[sun(Vec3::Z)],
    );
    let bake = baked(&scene);
    for along in -10..=10 {
        assert_within(
            floor_light(&scene, &bake, 0.565, along as f32 * 0.056),
            1.0,
            0.01,
        );
    }
}

#[test]
fn a_wall_that_is_sunk_into_the_ground_is_lit_right_down_to_it() {
    for depth in [0.02, 0.6] {
        let black = |part| Part {
            color: Color::BLACK,
            ..part
        };
        let scene = scene(
            [ground(6.0), block([-0.5, -1.0, -depth], [0.0, 1.0, 2.0])].map(black),
            &[sun(vec3(1.0, 0.0, 1.0))],
        );
        let bake = baked(&scene);
        for height in [0.002, 0.1, 0.3] {
            assert_within(
                light_seen(&scene, &bake, vec3(1.0, 0.1, height), Vec3::NEG_X).y,
                0.5_f32.sqrt(),
                0.01,
            );
        }
    }
}

#[test]
fn the_floors_of_two_rooms_agree_across_their_doorway() {
    // The floors share no vertex, and their texels do not line up.
    let parts = [
        sheet([-4.0, -2.0, 0.0], Vec3::X * 4.0, Vec3::Y * 4.0),
        Part {
            scale: 0.7,
            ..sheet([0.0, -2.63, 0.0], Vec3::X * 3.0, Vec3::Y * 5.1)
        },
        block([-0.2, -3.0, 0.0], [0.2, -1.0, 2.5]),
        block([-0.2, 1.0, 0.0], [0.2, 3.0, 2.5]),
        block([-4.0, -3.0, 2.5], [3.0, 3.0, 2.7]),
    ];
    let scene = Scene {
        ambient: Some(GREY),
        ..scene(parts, &[lamp([-1.5, 0.2, 2.0], 30.0)])
    };
    let bake = bake_with(&scene, Options::new(Quality::Draft));
    for y in (-12..=12).map(|step| step as f32 * 0.05) {
        assert_within(
            floor_light(&scene, &bake, -0.001, y),
            floor_light(&scene, &bake, 0.001, y),
            0.015,
        );
    }
}

#[test]
fn a_ball_shows_none_of_its_charts() {
    let ball = part(
        Solid::Sphere.mesh().clone(),
        Affine3A::from_scale(Vec3::splat(4.0)),
    );
    let scene = Scene {
        density: 8.0,
        ..scene([ball], &[sun(Vec3::X)])
    };
    let bake = baked(&scene);
    for way in directions(3000) {
        let light = light_seen(&scene, &bake, way * 5.0, -way).y;
        assert!(
            (light - way.x.max(0.0)).abs() < 0.04,
            "{light} facing {way}"
        );
    }
}

#[test]
fn the_turns_of_a_spiral_ramp_have_texels_of_their_own() {
    let rims = (0..=48).flat_map(|step| {
        [2.0, 4.0].map(|radius| {
            (Vec2::from_angle(step as f32 * 0.26) * radius).extend(step as f32 * 0.04)
        })
    });
    let triangles = (0..48).flat_map(|step| {
        [[0, 1, 3], [0, 3, 2]].map(|corners| corners.map(|corner| 2 * step + corner))
    });
    let ramp = TriMesh::new(rims.collect(), Vec::new(), Vec::new(), triangles.collect()).unwrap();
    let scene = scene(
        [Part {
            color: Color::BLACK,
            ..part(Arc::new(ramp), Affine3A::IDENTITY)
        }],
        &[sun(Vec3::Z)],
    );
    let bake = baked(&scene);
    let [upper, lower] =
        [3.0, 1.0].map(|height| light_seen(&scene, &bake, vec3(-3.0, 0.0, height), Vec3::NEG_Z).y);
    assert!(upper > 0.95 && lower < 0.01, "{upper} over {lower}");
}
