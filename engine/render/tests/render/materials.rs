//! Physical materials, skies, baked light, lines and points.

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, uvec2, vec2, vec3};
use maquette_draw::{Body, Item, Lighting};
use maquette_geom::{
    Alpha, BakedLight, Bitmap, Camera, Color, Factors, MapKind, Physical, Rect, SampledMap,
    Sampling, Sky, Solid, Texture, Tone, ToneCurve, TriMesh,
};

use crate::{
    canvas::{BACKGROUND, Canvas, pixel, renderer},
    lights::{lit_by, sun},
};

const REAL: Factors = Factors {
    specular: 1.0,
    ..Factors::MATTE
};

fn flat(color: [u8; 4]) -> Arc<Bitmap> {
    Arc::new(Bitmap::new(UVec2::ONE, color.into()).unwrap())
}

fn physical(factors: Factors, maps: &[(MapKind, [u8; 4])]) -> Texture {
    let map = |&(kind, color)| {
        (
            kind,
            SampledMap {
                bitmap: flat(color),
                sampling: Sampling::default(),
            },
        )
    };
    let physical = Physical {
        factors,
        maps: maps.iter().map(map).collect(),
    };
    Texture {
        physical: Some(physical.into()),
        ..Texture::blank()
    }
}

/// A square that faces up, with U along +X and the top of its picture towards +Y.
fn square() -> TriMesh {
    let uvs = vec![
        vec2(0.0, 1.0),
        vec2(1.0, 1.0),
        vec2(1.0, 0.0),
        vec2(0.0, 0.0),
    ];
    let positions = uvs
        .iter()
        .map(|uv| vec3(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0))
        .collect();
    let mesh = TriMesh::new(
        positions,
        vec![Vec3::Z; 4],
        uvs.clone(),
        vec![[0, 1, 2], [0, 2, 3]],
    );
    mesh.unwrap().with_lightmap_uvs(uvs).unwrap()
}

fn showing(mesh: TriMesh, texture: Texture, lighting: Option<Lighting>) -> Canvas {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let body = Body::Mesh {
        mesh: mesh.into(),
        color: Color::WHITE,
        texture: Some(texture),
    };
    canvas.put(
        0,
        Item {
            body,
            world_from_local: Affine3A::IDENTITY,
            rank: 0,
        },
    );
    canvas.render_scene.set_lighting(lighting);
    canvas
}

fn middle(canvas: &mut Canvas) -> Color {
    pixel(&canvas.picture(&mut renderer()), canvas.rect().centre())
}

fn under_sky(light: impl Fn(Vec3) -> Vec3) -> Option<Lighting> {
    let picture = Sky::paint(uvec2(64, 32), light).unwrap().into();
    Some(Lighting {
        sky: Some(Sky {
            picture,
            strength: 1.0,
            rotation: 0.0,
            is_shown: true,
        }),
        ..Lighting::default()
    })
}

#[test]
fn a_white_ball_vanishes_under_an_even_sky_whatever_it_is_made_of() {
    let (lighting, mut renderer) = (under_sky(|_| Vec3::splat(0.5)), renderer());
    for (metallic, roughness) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0)] {
        let texture = physical(
            Factors {
                metallic,
                roughness,
                ..REAL
            },
            &[],
        );
        let mut canvas = showing(
            TriMesh::clone(Solid::Sphere.mesh()),
            texture,
            lighting.clone(),
        );
        canvas.views[0].1 = Camera {
            distance: 1.6,
            ..Camera::THREE_QUARTER
        };
        let picture = canvas.picture(&mut renderer);
        let mut reds = picture.rgba().iter().step_by(4);
        assert!(
            reds.all(|red| red.abs_diff(188) <= 5),
            "{metallic}, {roughness}"
        );
    }
}

#[test]
fn a_mirror_shows_the_sky_as_it_is_turned() {
    let mut lighting = under_sky(|way| if way.x > 0.0 { Vec3::X } else { Vec3::Z });
    for (rotation, expected) in [(0.0, [true, false]), (std::f32::consts::PI, [false, true])] {
        lighting.as_mut().unwrap().sky.as_mut().unwrap().rotation = rotation;
        let mirror = physical(
            Factors {
                metallic: 1.0,
                roughness: 0.0,
                ..REAL
            },
            &[],
        );
        let mut canvas = showing(square(), mirror, lighting.clone());
        // It looks towards +X, and its top row is over the horizon.
        canvas.views[0].1 = Camera {
            yaw: -std::f32::consts::FRAC_PI_2,
            pitch: 0.3,
            distance: 4.0,
            ..Camera::THREE_QUARTER
        };
        let picture = canvas.picture(&mut renderer());
        for at in [canvas.rect().centre(), vec2(200.0, 0.0)] {
            let Color([red, _, blue, _]) = pixel(&picture, at);
            assert_eq!([red > 240, blue > 240], expected);
        }
    }
}

#[test]
fn a_normal_map_leans_the_same_way_with_tangents_without_them_and_in_a_mirror() {
    let tangents = square()
        .with_tangents(vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4])
        .unwrap();
    let mut renderer = renderer();
    for mesh in [square(), tangents] {
        for mirror in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
            for (texel, lean) in [
                ([218, 128, 218, 255], Vec3::X),
                ([128, 218, 218, 255], Vec3::Y),
            ] {
                let mut canvas = showing(
                    mesh.clone(),
                    physical(Factors::MATTE, &[(MapKind::Normal, texel)]),
                    None,
                );
                let item = canvas.render_scene.item(0).unwrap().clone();
                canvas.put(
                    0,
                    Item {
                        world_from_local: Affine3A::from_scale(mirror),
                        ..item
                    },
                );
                let [facing, away] = [1.0, -1.0].map(|side| {
                    canvas
                        .render_scene
                        .set_lighting(lit_by(vec![sun(lean * mirror * side + Vec3::Z)]));
                    pixel(&canvas.picture(&mut renderer), canvas.rect().centre()).0[0]
                });
                assert!(
                    facing > 250 && away < 40,
                    "{mirror}, {lean}: {facing}, {away}"
                );
            }
        }
    }
}

#[test]
fn each_map_multiplies_what_it_is_for() {
    let grey = || under_sky(|_| Vec3::splat(0.5));
    let occluded = physical(Factors::MATTE, &[(MapKind::Occlusion, [64, 255, 255, 255])]);
    assert!(middle(&mut showing(square(), occluded, grey())).0[0].abs_diff(99) <= 1);

    let glowing = Texture {
        emission: Color::WHITE,
        ..physical(
            Factors {
                emission_strength: 2.0,
                ..Factors::MATTE
            },
            &[(MapKind::Emission, [137, 0, 255, 255])],
        )
    };
    assert_eq!(
        middle(&mut showing(square(), glowing, under_sky(|_| Vec3::ZERO))),
        Color([188, 0, 255, 255])
    );

    // Black metal mirrors next to nothing head on, and black paint four parts in a hundred.
    let [paint, metal] = [0, 255].map(|blue| {
        let factors = Factors {
            metallic: 1.0,
            ..REAL
        };
        let texture = Texture {
            bitmap: flat([0, 0, 0, 255]),
            ..physical(factors, &[(MapKind::MetallicRoughness, [0, 0, blue, 255])])
        };
        middle(&mut showing(square(), texture, grey())).0[0]
    });
    assert!(metal + 15 < paint, "{metal}, {paint}");

    let masked = Texture {
        bitmap: flat([0, 0, 0, 127]),
        sampling: Sampling {
            alpha: Alpha::Reflects,
            ..Sampling::default()
        },
        ..physical(Factors::MATTE, &[(MapKind::Environment, [0, 200, 0, 255])])
    };
    assert_eq!(
        middle(&mut showing(square(), masked, None)),
        Color([0, 100, 0, 255])
    );
}

#[test]
fn exposure_and_the_tone_curve_change_all_but_what_is_unlit() {
    let shown = |factors, exposure, curve| {
        let lighting = Lighting {
            tone: Tone { exposure, curve },
            ..lit_by(vec![sun(Vec3::Z)]).unwrap()
        };
        middle(&mut showing(
            square(),
            physical(factors, &[]),
            Some(lighting),
        ))
        .0[0]
    };
    assert_eq!(shown(Factors::MATTE, -1.0, ToneCurve::Off), 188);
    assert_eq!(shown(Factors::MATTE, 1.0, ToneCurve::Off), 255);
    assert_eq!(shown(Factors::MATTE, 1.0, ToneCurve::Neutral), 250);
    assert_eq!(
        shown(
            Factors {
                is_unlit: true,
                ..REAL
            },
            -3.0,
            ToneCurve::Filmic
        ),
        255
    );
}

#[test]
fn baked_light_is_read_from_its_own_area_of_the_page() {
    let texels = (0..16).map(|index| Vec3::splat(if index % 4 < 2 { 9.0 } else { 0.5 }));
    let page = Bitmap::of_radiance(UVec2::splat(4), texels).unwrap().into();
    let map = BakedLight::Map {
        page,
        area: Rect::new(Vec2::splat(2.0), Vec2::splat(2.0)),
    };
    let probe = BakedLight::Probe {
        mean: Vec3::splat(0.2),
        slopes: [Vec3::ONE, Vec3::ONE, Vec3::splat(0.3)],
    };
    for baked in [map, probe] {
        let texture = Texture {
            baked: Some(baked.into()),
            ..Texture::blank()
        };
        assert_eq!(middle(&mut showing(square(), texture, None)).0[0], 188);
    }
}

#[test]
fn lines_and_points_are_drawn_in_the_colours_of_their_vertices() {
    let corners = vec![Vec3::NEG_X, Vec3::X, Vec3::Y];
    let colors = vec![
        Color::rgb(0xFF0000),
        Color::rgb(0xFF0000),
        Color::rgb(0x00FF00),
    ];
    let mesh = TriMesh::new(corners, Vec::new(), Vec::new(), Vec::new()).unwrap();
    let mesh = mesh
        .with_colors(colors)
        .unwrap()
        .with_strokes(vec![[0, 1]], vec![2])
        .unwrap();
    let mut canvas = showing(mesh, Texture::blank(), None);
    let picture = canvas.picture(&mut renderer());
    let at = |point| pixel(&picture, canvas.viewpoint().project(point).unwrap());
    assert!(at(Vec3::ZERO).0[0] > 120);
    assert_eq!(
        [at(Vec3::Y), at(Vec3::Y * 0.5)],
        [Color::rgb(0x00FF00), BACKGROUND]
    );
}
