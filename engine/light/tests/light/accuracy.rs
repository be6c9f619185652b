//! Light whose amount can be worked out by hand.

use std::f32::consts::PI;

use glam::{UVec2, uvec2};
use maquette_geom::{Alpha, BakedLight, Bitmap, Cone, Sky};

use super::*;

#[test]
fn a_white_furnace_gives_one_even_deep_in_a_box() {
    let [floor, left, back, _, right, front] = room([-1.0, -1.0, 0.0], [2.0, 2.0, 2.0]);
    let ball = part(
        Solid::Sphere.mesh().clone(),
        Affine3A::from_translation(Vec3::Z * 0.6),
    );
    let parts = [floor, left, back, right, front, ball].map(|part| Part {
        color: Color::WHITE,
        ..part
    });
    let scene = Scene {
        ambient: Some(Color::WHITE),
        ..scene(parts, &[])
    };
    let bake = baked(&scene);
    for direction in directions(400).filter(|direction| direction.z < 0.0) {
        assert_within(
            light_seen(&scene, &bake, vec3(0.1, 0.2, 1.5), direction).y,
            1.0,
            0.01,
        );
    }
}

#[test]
fn a_closed_room_that_glows_sums_every_bounce() {
    let glowing = room([-1.0; 3], [2.0; 3]).map(|part| Part {
        texture: Texture {
            emission: GREY,
            ..Texture::blank()
        },
        ..part
    });
    let scene = scene(glowing, &[]);
    let (bake, grey) = (baked(&scene), GREY.to_linear().y);
    let lights =
        Vec::from_iter(directions(500).map(|way| light_seen(&scene, &bake, Vec3::ZERO, way).y));
    assert_within(
        lights.iter().sum::<f32>() / 500.0,
        grey / (1.0 - grey),
        0.01,
    );
    lights
        .iter()
        .for_each(|&light| assert_within(light, grey / (1.0 - grey), 0.05));
}

#[test]
fn each_kind_of_lamp_gives_what_the_viewport_shows() {
    let cone = Some(Cone {
        axis: Vec3::NEG_Z,
        inner: 0.6,
        outer: 0.8,
    });
    let spot = Source::Point {
        at: Vec3::Z * 3.0,
        radius: 9.0,
        falloff: Falloff::Smooth,
        cone,
    };
    for lamp in [
        sun(vec3(1.0, 0.0, 1.0)),
        lamp([0.0, 0.0, 3.0], 50.0),
        Lamp {
            source: spot,
            ..lamp([0.0; 3], 1.0)
        },
    ] {
        let scene = scene([ground(8.0)], &[lamp]);
        let bake = baked(&scene);
        for x in [0.0, 1.0, 3.8] {
            let (towards, _, share) = lamp.seen_from(Vec3::X * x);
            assert_within(floor_light(&scene, &bake, x, 0.0), share * towards.z, 0.015);
        }
    }
}

#[test]
fn a_small_glowing_panel_lights_as_its_form_factor_says() {
    let panel = sheet([-0.1, -0.1, 2.0], Vec3::Y * 0.2, Vec3::X * 0.2);
    let panel = Part {
        color: Color::BLACK,
        texture: Texture {
            emission: Color::WHITE,
            ..Texture::blank()
        },
        ..panel
    };
    let scene = scene([ground(4.0), panel], &[]);
    assert_within(
        floor_light(&scene, &baked(&scene), 0.0, 0.0),
        0.04 / (PI * 4.0),
        0.02,
    );
}

#[test]
fn a_sun_in_the_skys_picture_casts_a_shadow_that_turns_with_the_sky() {
    let (size, spot) = (uvec2(128, 64), vec3(1.0, 0.0, 1.0).normalize());
    let picture = Arc::new(
        Sky::paint(size, |way| {
            Vec3::splat(if way.dot(spot) > 0.995 { 100.0 } else { 0.0 })
        })
        .unwrap(),
    );
    let lit = (0..size.y)
        .flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)))
        .map(|texel| {
            let way = Sky::direction_at((texel.as_vec2() + 0.5) / size.as_vec2());
            picture.radiance(texel).y * way.z * way.truncate().length() * 2.0 * PI
                / size.element_product() as f32
        });
    let expected: f32 = lit.sum();
    let pillar = Part {
        color: Color::BLACK,
        ..block([-0.5, -0.5, 0.0], [0.5, 0.5, 3.0])
    };
    let sky = Sky {
        picture,
        strength: 1.0,
        rotation: PI / 2.0,
        is_shown: true,
    };
    let scene = Scene {
        sky: Some(sky),
        ..scene([ground(6.0), pillar], &[])
    };
    let bake = baked(&scene);
    assert_within(floor_light(&scene, &bake, -1.5, 0.0), expected, 0.02);
    assert!(floor_light(&scene, &bake, 0.0, -1.5) < expected * 0.01);
}

#[test]
fn light_passes_through_holes_glass_and_a_lamps_own_shade() {
    let half_cut = Bitmap::new(uvec2(2, 1), vec![0, 0, 0, 255, 0, 0, 0, 0]).unwrap();
    let roof = Part {
        color: Color::BLACK,
        ..sheet([-2.0, -2.0, 1.0], Vec3::X * 4.0, Vec3::Y * 4.0)
    };
    let grate = Part {
        texture: Arc::new(half_cut).into(),
        ..roof.clone()
    };
    let mut fence = grate.clone();
    fence.texture.sampling.alpha = Alpha::Blend;
    let glass = Part {
        color: Color::BLACK.faded(0.5),
        ..roof
    };
    for (roof, expected) in [
        (grate, [0.0, 1.0]),
        (fence, [0.0, 1.0]),
        (glass, [1.0, 1.0]),
    ] {
        let scene = scene([ground(4.0), roof], &[sun(Vec3::Z)]);
        let bake = baked(&scene);
        assert_within(floor_light(&scene, &bake, -1.0, 0.0), expected[0], 0.01);
        assert_within(floor_light(&scene, &bake, 1.0, 0.0), expected[1], 0.01);
    }

    for (emission, expected) in [(Color::rgb(0x010000), 0.25), (Color::BLACK, 0.0)] {
        let shade = Part {
            color: Color::BLACK,
            texture: Texture {
                emission,
                ..Texture::blank()
            },
            ..block([-0.1, -0.1, 1.9], [0.1, 0.1, 2.1])
        };
        let scene = scene([ground(4.0), shade], &[lamp([0.0, 0.0, 2.0], 50.0)]);
        assert_within(
            floor_light(&scene, &baked(&scene), 0.0, 0.0),
            expected,
            0.02,
        );
    }
}

#[test]
fn probes_see_a_red_wall_and_not_through_it() {
    let mut parts = Vec::from(room([0.0, 0.0, 0.0], [6.0, 6.0, 3.0]));
    parts[1].color = Color::rgb(0xFF0000);
    parts.extend(room([-6.0, 0.0, 0.0], [5.9, 6.0, 3.0]));
    let scene = Scene {
        density: 8.0,
        ..scene(parts, &[lamp([2.0, 3.0, 2.0], 50.0)])
    };
    let bake = bake_with(&scene, Options::new(Quality::Draft));
    let probe = |x| match bake.probes.light_at(vec3(x, 3.0, 1.0)) {
        Some(BakedLight::Probe { mean, slopes }) => (mean, mean - slopes[0]),
        other => panic!("{other:?}"),
    };
    let (mean, towards_wall) = probe(0.3);
    assert!(
        towards_wall.x > 2.0 * towards_wall.y && mean.y > 0.01,
        "{towards_wall}"
    );
    assert!(probe(-0.4).0.x < mean.x * 0.001);
    assert_eq!(bake.probes.light_at(Vec3::splat(100.0)), None);
}

#[test]
fn copies_share_a_mesh_and_not_their_light_and_a_mirrored_one_is_lit_in_front() {
    let tile = ground(1.0);
    let at = |x: f32, flip: f32| Part {
        world_from_local: Affine3A::from_scale_rotation_translation(
            vec3(flip, 1.0, 1.0),
            Quat::IDENTITY,
            Vec3::X * x,
        ),
        ..tile.clone()
    };
    let scene = scene(
        [at(0.0, 1.0), at(4.0, -1.0)],
        &[lamp([0.0, 0.0, 3.0], 100.0)],
    );
    let bake = baked(&scene);
    let [first, second] = [0, 1].map(|index| {
        bake.lightmap_of(&scene.parts[index].address, &tile.mesh)
            .unwrap()
            .1
    });
    assert!(Arc::ptr_eq(&first, &second));
    assert_within(floor_light(&scene, &bake, 0.0, 0.0), 1.0 / 9.0, 0.01);
    assert_within(floor_light(&scene, &bake, 4.0, 0.0), 0.6 / 25.0, 0.01);
}

#[test]
fn a_meshs_own_lightmap_coordinates_are_kept() {
    let own = vec![Vec2::ONE, Vec2::X, Vec2::ZERO, Vec2::Y];
    let mesh = Arc::new(
        TriMesh::clone(&ground(4.0).mesh)
            .with_lightmap_uvs(own.clone())
            .unwrap(),
    );
    let scene = scene(
        [part(mesh.clone(), Affine3A::IDENTITY)],
        &[lamp([1.0, 0.0, 2.0], 100.0)],
    );
    let bake = baked(&scene);
    assert_eq!(
        bake.lightmap_of(&scene.parts[0].address, &mesh)
            .unwrap()
            .1
            .lightmap_uvs(),
        own
    );
    assert_within(floor_light(&scene, &bake, 1.0, 0.0), 0.25, 0.01);
}

#[test]
fn a_mesh_that_came_with_a_lightmap_gives_off_that_light() {
    let lightmap = Some(Arc::new(Bitmap::new(UVec2::ONE, GREY.0.into()).unwrap()));
    let lit = room([-2.0, -2.0, -1.0], [4.0; 3]).map(|part| Part {
        texture: Texture {
            lightmap: lightmap.clone(),
            ..Texture::blank()
        },
        scale: 0.0,
        ..part
    });
    let scene = scene([ground(1.0)].into_iter().chain(lit), &[]);
    assert_within(
        floor_light(&scene, &baked(&scene), 0.0, 0.0),
        GREY.to_linear().y.powi(2),
        0.01,
    );
}
