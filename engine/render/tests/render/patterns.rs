//! Gradients and pictures on paths.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Quat, UVec2, Vec2, Vec3, vec2, vec3};
use maquette_draw::{Body, Item};
use maquette_geom::{
    Bitmap, Camera, Color, FillRule, Ink, Path, PathGeometry, Pattern, Pen, Projection, Ramp, Stop,
};

use crate::canvas::{BACKGROUND, BLUE, Canvas, RED, chequers, hexagon, path_at, pixel, renderer};

const GREEN: Color = Color::rgb(0x00FF00);

fn ramp(stops: &[(f32, Color)]) -> Ramp {
    Ramp::new(stops.iter().map(|&(offset, color)| Stop { offset, color })).unwrap()
}

/// A square from -1.1 to 1.1 with a green stroke, whose pattern is in its own space.
fn card(ink: Ink, fill: Color, rank: u64) -> Item {
    let geometry = PathGeometry {
        path: Path::rounded_rectangle(Vec2::splat(2.4), Vec2::ZERO),
        fill: Some(FillRule::NonZero),
        stroke: Some(Pen::round(0.2)),
    };
    let pattern = Pattern {
        ink,
        pattern_from_local: Affine2::IDENTITY,
    };
    Item {
        body: Body::Path {
            geometry: Arc::new(geometry),
            fill,
            pattern: Some(Arc::new(pattern)),
            stroke: GREEN,
        },
        world_from_local: Affine3A::IDENTITY,
        rank,
    }
}

fn color_at(canvas: &Canvas, picture: &Bitmap, x: f32, y: f32) -> Color {
    pixel(
        picture,
        canvas.viewpoint().project(vec3(x, y, 0.0)).unwrap(),
    )
}

#[test]
fn a_gradient_has_the_colours_of_its_ramp_times_the_fill() {
    let ramp = ramp(&[
        (0.1, RED),
        (0.4, GREEN),
        (0.6, Color::WHITE.faded(0.3)),
        (0.9, BLUE),
    ]);
    let fill = Color([255, 200, 255, 220]);
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    for (is_radial, mirror) in [(false, 1.0), (true, 1.0), (false, -1.0)] {
        let ink = if is_radial { Ink::Radial } else { Ink::Linear };
        let mut item = card(ink(ramp.clone()), fill, 0);
        item.world_from_local = Affine3A::from_scale(vec3(mirror, 1.0, 1.0));
        canvas.put(0, item);
        let picture = canvas.picture(&mut renderer);
        let viewpoint = canvas.viewpoint();
        for step in -10..=10 {
            let centre = viewpoint
                .project(vec3(step as f32 * 0.1 + 0.03, 0.05, 0.0))
                .unwrap()
                .floor()
                + 0.5;
            let at = viewpoint.unproject(centre, Vec3::ZERO);
            let offset = if is_radial {
                at.length()
            } else {
                at.x * mirror
            };
            let paint = ramp.color_at(offset).to_unit() * fill.to_unit();
            let expected = BACKGROUND.to_unit().lerp(paint.with_w(1.0), paint.w);
            let found = pixel(&picture, centre).to_unit();
            assert!(
                found.abs_diff_eq(expected, 2.0 / 255.0),
                "{found} at {offset}"
            );
        }
        assert_eq!(color_at(&canvas, &picture, 1.2, 0.0), GREEN);
    }
}

#[test]
fn a_hard_edge_is_a_pixel_wide_at_any_zoom() {
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    let halves = ramp(&[(0.0, RED), (0.3, RED), (0.3, BLUE), (1.0, BLUE)]);
    canvas.put(0, card(Ink::Linear(halves), Color::WHITE, 0));
    for distance in [1.0, 0.01] {
        canvas.views[0].1.distance = distance;
        canvas.views[0].1.target = Vec3::X * 0.3;
        canvas.pan(vec2(0.5, 0.0));
        let picture = canvas.picture(&mut renderer);
        let [left, edge, right] = [199.0, 200.0, 201.0].map(|x| pixel(&picture, vec2(x, 150.0)));
        assert_eq!([left, right], [RED, BLUE]);
        assert!(![RED, BLUE].contains(&edge));
    }
}

#[test]
fn a_picture_is_unlit_and_keeps_its_edge_colours_beyond_its_edges() {
    let texels = [RED, BLUE, Color::TRANSPARENT, Color::WHITE].map(|color| color.0);
    let bitmap = Bitmap::new(UVec2::splat(2), texels.concat()).unwrap();
    let mut canvas = Canvas::viewing(Camera::PLAN);
    canvas.put(0, card(Ink::Picture(Arc::new(bitmap)), Color::WHITE, 0));
    let picture = canvas.picture(&mut renderer());
    let points = [
        (0.1, 0.1),
        (0.9, 0.1),
        (0.1, 0.9),
        (0.9, 0.9),
        (-0.2, -0.2),
        (1.2, 0.0),
    ];
    assert_eq!(
        points.map(|(x, y)| color_at(&canvas, &picture, x, y)),
        [RED, BLUE, BACKGROUND, Color::WHITE, RED, GREEN]
    );
}

#[test]
fn a_shrunken_picture_is_its_average() {
    let stripes = (0..1024).flat_map(|x| [RED, BLUE][x % 2].0);
    let bitmap = Bitmap::new(UVec2::new(1024, 1), stripes.collect()).unwrap();
    let mut canvas = Canvas::viewing(Camera::PLAN);
    canvas.put(0, card(Ink::Picture(Arc::new(bitmap)), Color::WHITE, 0));
    let picture = canvas.picture(&mut renderer());
    let found = [0.2, 0.43, 0.7].map(|x| color_at(&canvas, &picture, x, 0.0));
    assert_eq!(found, [Color::rgb(0x800080); 3]);
}

#[test]
fn patterns_and_flat_figures_are_painted_in_order_of_rank() {
    let plain = |color| Ink::Linear(Ramp::between(color, color));
    let dot = Arc::new(Bitmap::new(UVec2::ONE, vec![255; 4]).unwrap());
    let layers = [
        (card(plain(RED), Color::WHITE, 0), RED),
        (path_at(Vec3::ZERO, hexagon(1.0), GREEN, 0), GREEN),
        (card(plain(BLUE), Color::WHITE, 0), BLUE),
        (card(Ink::Picture(dot), Color::WHITE, 0), Color::WHITE),
    ];
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    for (rank, slot) in (0..).zip([0, 1, 2, 3, 1, 0, 3, 2, 1]) {
        let (item, color) = layers[slot as usize].clone();
        canvas.put(slot, Item { rank, ..item });
        let picture = canvas.picture(&mut renderer);
        assert_eq!(color_at(&canvas, &picture, 0.0, 0.0), color);
    }
}

#[test]
fn draw_calls_do_not_grow_with_gradients() {
    let mut renderer = renderer();
    let mut draw_calls = |count: u32| {
        let mut canvas = Canvas::viewing(Camera::PLAN);
        canvas.views[0].1.distance *= 20.0;
        for slot in 0..count {
            let ink = Ink::Radial(Ramp::between(Color::rgb(slot), Color::rgb(slot)));
            canvas.put(2 * slot, path_at(Vec3::ZERO, hexagon(1.0), RED, 0));
            canvas.put(2 * slot + 1, card(ink, Color::WHITE, 0));
        }
        let stats = canvas.render(&mut renderer);
        let picture = renderer.read_pixels().unwrap();
        assert_eq!(color_at(&canvas, &picture, 0.0, 0.0), Color::rgb(count - 1));
        stats.draw_calls
    };
    assert_eq!(draw_calls(500), draw_calls(2));
}

#[test]
fn a_picture_is_uploaded_once_and_freed_when_unused() {
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    let bitmap = chequers();
    let mut item = card(Ink::Picture(Arc::clone(&bitmap)), Color::WHITE, 0);
    canvas.put(0, item.clone());
    canvas.render(&mut renderer);
    if let Body::Path {
        pattern: Some(pattern),
        ..
    } = &mut item.body
    {
        Arc::make_mut(pattern).pattern_from_local.translation.x = 0.5;
    }
    canvas.put(0, item);
    let stats = canvas.render(&mut renderer);
    assert_eq!((stats.drawn, stats.geometry_bytes), (true, 0));
    canvas.render_scene.update([(0, None)]);
    canvas.render(&mut renderer);
    assert_eq!(Arc::strong_count(&bitmap), 1);
}

#[test]
fn a_figure_hides_the_whole_top_of_its_solid() {
    let mut renderer = renderer();
    let geometry = hexagon(1.0);
    let mesh = Arc::new(geometry.extrude(0.2).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        let projection = [Projection::Perspective, Projection::Orthographic][round % 2];
        let camera = [Camera::THREE_QUARTER, Camera::PLAN][round / 2 % 2];
        let target = vec3(random.f32(), random.f32(), random.f32()) * 40.0;
        let distance = 3.0 + random.f32() * 30.0;
        let mut canvas = Canvas::viewing(Camera {
            projection,
            target,
            distance,
            ..camera
        });
        let tilt = if round % 3 == 0 {
            0.0
        } else {
            random.f32() * 0.4
        };
        let turn = Quat::from_rotation_z(random.f32() * 6.0) * Quat::from_rotation_x(tilt);
        let world_from_local = Affine3A::from_rotation_translation(turn, target + 0.1);
        let top = Item {
            world_from_local,
            ..path_at(Vec3::ZERO, Arc::clone(&geometry), RED, 0)
        };
        let body = Body::Mesh {
            mesh: Arc::clone(&mesh),
            color: BLUE,
            texture: None,
        };
        canvas.put(
            0,
            Item {
                body,
                ..top.clone()
            },
        );
        canvas.put(1, top);
        let picture = canvas.picture(&mut renderer);
        for step in 0..200 {
            let local = Vec2::from_angle(step as f32) * step as f32 * 0.003;
            let at = canvas
                .viewpoint()
                .project(world_from_local.transform_point3(local.extend(0.0)));
            assert_eq!(pixel(&picture, at.unwrap()), RED, "round {round}");
        }
    }
}
