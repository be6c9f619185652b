//! Lights and their shadows: where they fall, and what they cost.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};
use maquette_draw::{Item, Lighting, Motion};
use maquette_geom::{Bitmap, Camera, Color, Cone, Falloff, Lamp, Solid, Source};

use crate::{
    canvas::{Canvas, pixel, renderer, solid},
    damage::differences,
};

pub fn sun(towards: Vec3) -> Lamp {
    Lamp {
        source: Source::Sun {
            towards: towards.normalize(),
        },
        color: Color::WHITE,
        strength: 1.0,
        casts_shadows: true,
    }
}

fn lamp(at: Vec3, radius: f32, cone: Option<Cone>) -> Lamp {
    Lamp {
        source: Source::Point {
            at,
            radius,
            falloff: Falloff::Smooth,
            cone,
        },
        ..sun(Vec3::Z)
    }
}

fn spot(at: Vec3, aim: Vec3, outer: f32) -> Lamp {
    lamp(
        at,
        30.0,
        Some(Cone {
            axis: (aim - at).normalize(),
            inner: outer * 0.9,
            outer,
        }),
    )
}

pub fn lit_by(lamps: Vec<Lamp>) -> Option<Lighting> {
    Some(Lighting {
        lamps,
        ..Lighting::default()
    })
}

fn block(at: Vec3, size: Vec3) -> Item {
    solid(
        Solid::Cube,
        Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, at),
        Color::WHITE,
    )
}

/// A white floor at height zero, seen from above.
fn floor(distance: f32) -> Canvas {
    let mut canvas = Canvas::viewing(Camera {
        distance,
        ..Camera::PLAN
    });
    canvas.put(0, block(Vec3::NEG_Z * 0.5, vec3(40.0, 40.0, 1.0)));
    canvas
}

fn red_at(canvas: &Canvas, picture: &Bitmap, point: Vec3) -> u8 {
    pixel(picture, canvas.viewpoint().project(point).unwrap()).0[0]
}

#[test]
fn no_light_leaks_through_a_thin_wall_and_no_floor_shades_itself() {
    let (mut canvas, mut renderer) = (floor(5.0), renderer());
    canvas.put(1, block(vec3(0.0, 0.0, 2.0), vec3(0.1, 30.0, 4.0)));
    let at = vec3(-2.0, 0.3, 1.5);
    let lamps = [
        sun(vec3(-1.0, 0.3, 0.4)),
        sun(vec3(-1.0, -0.5, 1.0)),
        lamp(at, 30.0, None),
        spot(at, Vec3::ZERO, 0.9),
        spot(at, Vec3::ZERO, 1.4),
    ];
    for light in lamps {
        canvas.render_scene.set_lighting(lit_by(vec![light]));
        let shadowed = canvas.picture(&mut renderer);
        canvas.render_scene.set_lighting(lit_by(vec![Lamp {
            casts_shadows: false,
            ..light
        }]));
        let free = canvas.picture(&mut renderer);
        assert!(red_at(&canvas, &free, Vec3::X * 0.2) > 80);
        for along in (-15..15).map(|step| step as f32 * 0.1) {
            for across in (0..60).map(|step| 0.07 + step as f32 * 0.03) {
                let [behind, before] = [across, -across].map(|x| vec3(x, along, 0.0));
                assert_eq!(
                    red_at(&canvas, &shadowed, behind),
                    0,
                    "{light:?} at {behind}"
                );
                if across > 0.15 {
                    let [with, without] =
                        [&shadowed, &free].map(|picture| red_at(&canvas, picture, before));
                    assert!(
                        with.abs_diff(without) <= 2,
                        "{light:?} at {before}: {with} for {without}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_floor_does_not_shade_the_edges_of_its_own_triangles() {
    let (mut canvas, mut renderer) = (floor(0.0), renderer());
    for yaw in [0.3, 1.9, 3.5, 5.1] {
        canvas.views[0].1 = Camera {
            target: vec3(0.0, 0.0, 1.0),
            yaw,
            pitch: 0.4,
            distance: 4.0,
            ..Camera::THREE_QUARTER
        };
        let lamps = |casts_shadows| {
            Vec::from_iter([-1.0, 1.0].map(|y| Lamp {
                casts_shadows,
                ..lamp(vec3(1.0, y, 0.5), 6.0, None)
            }))
        };
        let [shadowed, free] = [true, false].map(|casts_shadows| {
            canvas
                .render_scene
                .set_lighting(lit_by(lamps(casts_shadows)));
            canvas.picture(&mut renderer)
        });
        let darkening = shadowed
            .rgba()
            .iter()
            .zip(free.rgba())
            .map(|(with, without)| with.abs_diff(*without));
        assert!(darkening.max() <= Some(2), "at a yaw of {yaw}");
    }
}

#[test]
fn the_edge_of_a_shadow_is_soft_and_where_it_should_be() {
    let mut canvas = floor(1.0);
    canvas.put(1, block(vec3(-6.0, 0.0, 1.0), vec3(10.0, 10.0, 0.001)));
    canvas
        .render_scene
        .set_lighting(lit_by(vec![lamp(vec3(-2.0, 0.0, 2.0), 1e4, None)]));
    let picture = canvas.picture(&mut renderer());
    let across = Vec::from_iter(
        (-20..=20).map(|step| red_at(&canvas, &picture, Vec3::X * step as f32 * 0.005)),
    );
    assert!(
        across[..14] == [0; 14] && across[26..].iter().all(|&level| level > 200),
        "{across:?}"
    );
    assert!(
        across
            .iter()
            .filter(|level| (20..190).contains(*level))
            .count()
            >= 2,
        "{across:?}"
    );
}

#[test]
fn each_of_hundreds_of_lamps_lights_its_own_patch_as_the_model_says() {
    let place = |index: u32| vec3((index % 20) as f32 - 9.5, (index / 20) as f32 - 7.0, 0.0);
    let lamps = Vec::from_iter((0..300).map(|index| Lamp {
        strength: 0.5 + (index % 7) as f32,
        casts_shadows: index % 50 == 0,
        ..lamp(place(index) + Vec3::Z * 0.6, 0.9, None)
    }));
    for camera in [
        Camera::PLAN,
        Camera {
            pitch: 1.2,
            yaw: 0.1,
            ..Camera::THREE_QUARTER
        },
    ] {
        let mut canvas = floor(0.0);
        canvas.views[0].1 = Camera {
            distance: 24.0,
            ..camera
        };
        canvas.render_scene.set_lighting(lit_by(lamps.clone()));
        let picture = canvas.picture(&mut renderer());
        for (index, lamp) in (0..).zip(&lamps) {
            let expected = (lamp.strength * lamp.seen_from(place(index)).2).powf(1.0 / 2.2) * 255.0;
            let found = red_at(&canvas, &picture, place(index));
            assert!(
                (f32::from(found) - expected).abs() < 6.0,
                "lamp {index}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn a_fifth_sun_shines_too() {
    let mut canvas = floor(5.0);
    canvas.render_scene.set_lighting(lit_by(vec![
        Lamp {
            strength: 0.1,
            casts_shadows: false,
            ..sun(Vec3::Z)
        };
        5
    ]));
    let picture = canvas.picture(&mut renderer());
    assert_eq!(red_at(&canvas, &picture, Vec3::ZERO), 186);
}

#[test]
fn only_the_shadow_maps_that_a_move_touches_are_drawn_again() {
    let (mut canvas, mut renderer) = (floor(30.0), renderer());
    let lamps = |x: f32| {
        lit_by(vec![
            lamp(vec3(x, 0.0, 3.0), 5.0, None),
            lamp(vec3(8.0, 0.0, 3.0), 5.0, None),
        ])
    };
    canvas.render_scene.set_lighting(lamps(-8.0));
    canvas.put(1, block(vec3(8.0, 0.0, 0.5), Vec3::ONE));
    assert_eq!(canvas.render(&mut renderer).lamp_shadow_maps, 12);

    canvas.views[0].1.orbit(Vec3::ZERO, 0.4, -0.5);
    assert_eq!(canvas.render(&mut renderer).lamp_shadow_maps, 0);

    canvas.put(1, block(vec3(8.2, 0.0, 0.5), Vec3::ONE));
    let stats = canvas.render(&mut renderer);
    assert_eq!(stats.lamp_shadow_maps, 1);
    assert!(stats.scene_pixels * 10 < 400 * 300, "{stats:?}");

    canvas.render_scene.set_lighting(lamps(-7.0));
    let stats = canvas.render(&mut renderer);
    assert_eq!(stats.lamp_shadow_maps, 6);
    assert!(stats.scene_pixels * 3 < 400 * 300, "{stats:?}");
}

#[test]
fn random_changes_under_lights_leave_the_picture_of_a_full_redraw() {
    let (mut random, mut damaged) = (Rng::with_seed(3), renderer());
    let place = |random: &mut Rng| {
        vec3(
            random.f32() * 16.0 - 8.0,
            random.f32() * 16.0 - 8.0,
            random.f32() * 3.0 + 0.3,
        )
    };
    let mut canvas = floor(0.0);
    canvas.views[0].1 = Camera {
        distance: 25.0,
        ..Camera::THREE_QUARTER
    };
    let mut lamps = vec![
        sun(vec3(1.0, 0.4, 0.8)),
        lamp(Vec3::Z * 3.0, 6.0, None),
        spot(Vec3::splat(4.0), Vec3::ZERO, 0.5),
    ];
    let mut full = renderer();
    for step in 0..30 {
        for _ in 0..2 {
            canvas.motion = [Motion::Still, Motion::Moving][random.usize(..2)];
            match random.u32(..12) {
                0 => canvas.views[0].1.orbit(Vec3::ZERO, random.f32(), 0.0),
                1 => canvas.render_scene.update([(random.u32(1..8), None)]),
                2 | 3 => lamps[1] = lamp(place(&mut random), 3.0 + random.f32() * 3.0, None),
                _ => canvas.put(
                    random.u32(1..8),
                    block(place(&mut random), Vec3::splat(0.3 + random.f32())),
                ),
            }
            canvas.render_scene.set_lighting(lit_by(lamps.clone()));
            canvas.render(&mut damaged);
        }
        canvas.motion = Motion::Still;
        let actual = canvas.picture(&mut damaged);
        // Another scene with the same content has shadow maps of its own, which are drawn whole.
        let mut copy = Canvas::viewing(canvas.views[0].1);
        copy.render_scene
            .update((0..8).map(|slot| (slot, canvas.render_scene.item(slot).cloned())));
        copy.render_scene.set_lighting(lit_by(lamps.clone()));
        assert_eq!(
            differences(&actual, &copy.picture(&mut full)),
            [],
            "step {step}"
        );
    }
}
