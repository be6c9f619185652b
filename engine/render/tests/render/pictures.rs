//! What things look like, judged at chosen pixels.

use std::{collections::HashSet, sync::Arc};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use maquette_draw::{Body, Item, Motion, Primitive};
use maquette_geom::{Camera, Color, Path, PathGeometry, Pen, Projection, Rect, Solid, TriMesh};
use maquette_render::RenderError;

use crate::canvas::{
    BACKGROUND, BLUE, Canvas, GRID, RED, chequers, hexagon, path_at, pixel, renderer, solid,
};

/// The colours at which some points of the world appear.
fn seen<const N: usize>(canvas: &mut Canvas, points: [Vec3; N]) -> [Color; N] {
    let picture = canvas.picture(&mut renderer());
    points.map(|point| pixel(&picture, canvas.viewpoint().project(point).unwrap()))
}

fn stroke(corners: &[Vec2], width: f32, color: Color) -> Item {
    let geometry = PathGeometry {
        path: Path::polyline(corners.iter().copied()),
        fill: None,
        stroke: Some(Pen::round(width)),
    };
    path_at(Vec3::ZERO, Arc::new(geometry), color, 0)
}

/// A cube of this size, centred on the origin.
fn cube(size: Vec3, color: Color) -> Item {
    let bounds = Solid::Cube.mesh().bounds();
    let centred = Affine3A::from_translation(-bounds.centre());
    let placed = Affine3A::from_scale(size / bounds.size()) * centred;
    solid(Solid::Cube, placed, color)
}

#[test]
fn a_popup_covers_text_and_its_own_text_shows() {
    let (mut canvas, mut renderer) = (Canvas::new(80, 30), renderer());
    canvas.add(Primitive::rect(canvas.rect(), Color::BLACK));
    canvas.add(canvas.text(Vec2::splat(5.0), "Under it all", RED));
    let popup = Rect::new(Vec2::splat(2.0), vec2(76.0, 26.0));
    canvas.add(Primitive::rounded(popup, 4.0, BLUE));
    canvas.add(canvas.text(Vec2::splat(5.0), "Over", Color::rgb(0x00FF00)));
    let picture = canvas.picture(&mut renderer);
    assert!(picture.rgba().chunks(4).all(|pixel| pixel[0] == 0));
    assert!(picture.rgba().chunks(4).any(|pixel| pixel[1] > 200));
}

#[test]
fn a_transparent_view_reads_back_with_straight_alpha() {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    canvas.background = Color::TRANSPARENT;
    let tinted = Color([255, 0, 255, 128]);
    canvas.put(0, path_at(Vec3::ZERO, hexagon(0.5), tinted, 0));
    assert_eq!(
        seen(&mut canvas, [Vec3::ZERO, Vec3::X]),
        [tinted, Color::TRANSPARENT]
    );
}

#[test]
fn nearer_planes_win_and_rank_settles_ties() {
    for camera in [Camera::PLAN, Camera::THREE_QUARTER] {
        let mut canvas = Canvas::viewing(camera);
        canvas.put(0, path_at(Vec3::X * 0.3, hexagon(1.0), RED, 2));
        canvas.put(1, path_at(vec3(-0.3, 0.0, 1e-7), hexagon(1.0), BLUE, 1));
        assert_eq!(seen(&mut canvas, [Vec3::ZERO]), [RED]);
        canvas.put(1, path_at(Vec3::Z * 0.01, hexagon(1.0), BLUE, 1));
        assert_eq!(seen(&mut canvas, [Vec3::ZERO]), [BLUE]);
    }
}

#[test]
fn a_figure_on_a_face_shows_whole_and_one_inside_is_hidden() {
    for projection in [Projection::Perspective, Projection::Orthographic] {
        let mut canvas = Canvas::viewing(Camera {
            projection,
            ..Camera::THREE_QUARTER
        });
        canvas.put(0, cube(vec3(8.0, 8.0, 2.0), Color::WHITE));
        canvas.put(1, path_at(Vec3::Z, hexagon(2.0), RED, 0));
        canvas.put(2, path_at(Vec3::Z * 0.99, hexagon(3.5), BLUE, 0));
        let on_ring = |radius: f32| {
            std::array::from_fn(|index| (Vec2::from_angle(index as f32) * radius).extend(1.0))
        };
        assert_eq!(seen(&mut canvas, on_ring(1.3)), [RED; 40]);
        assert!(!seen(&mut canvas, on_ring(2.7)).contains(&BLUE));
    }
}

#[test]
fn a_floor_hides_the_grid_at_its_own_level() {
    let mut canvas = Canvas::viewing(Camera::THREE_QUARTER);
    let mut floor = cube(vec3(200.0, 200.0, 2.0), Color::WHITE);
    floor.world_from_local.translation.z -= 1.0;
    canvas.grid = Some(GRID);
    let mut renderer = renderer();
    let mut shades = |canvas: &mut Canvas| {
        let picture = canvas.picture(&mut renderer);
        HashSet::<&[u8]>::from_iter(picture.rgba().chunks(4)).len()
    };
    assert!(shades(&mut canvas) > 10);
    canvas.put(0, floor);
    assert_eq!(shades(&mut canvas), 1);
}

#[test]
fn the_faces_of_a_box_differ_and_a_mirror_leaves_them_as_they_were() {
    let mut canvas = Canvas::viewing(Camera::THREE_QUARTER);
    let middles = [Vec3::Z, Vec3::NEG_Y * 1.5, Vec3::X * 2.0];
    canvas.put(0, cube(vec3(4.0, 3.0, 2.0), Color::WHITE));
    let faces = seen(&mut canvas, middles);
    let [top, front, side] = faces.map(|color| color.0[0]);
    assert!(
        top > front + 20 && front > side + 20 && side > 100,
        "{faces:?}"
    );

    canvas.put(0, cube(vec3(-4.0, 3.0, 2.0), Color::WHITE));
    assert_eq!(seen(&mut canvas, middles), faces);
}

#[test]
fn a_plane_is_lit_alike_from_either_side() {
    let lit = |turn: Quat| {
        let mut canvas = Canvas::viewing(Camera::PLAN);
        canvas.put(0, solid(Solid::Plane, Affine3A::from_quat(turn), RED));
        seen(&mut canvas, [Vec3::ZERO])
    };
    assert_eq!(
        lit(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)),
        lit(Quat::IDENTITY)
    );
    assert!(lit(Quat::IDENTITY)[0].0[0] > 200);
}

#[test]
fn a_translucent_stroke_is_no_darker_where_it_crosses_itself() {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let bow = [-Vec2::ONE, Vec2::ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0)];
    canvas.put(0, stroke(&bow, 0.2, RED.faded(0.5)));
    let [crossing, elsewhere] = seen(&mut canvas, [Vec3::ZERO, Vec3::X]);
    assert_eq!(crossing, elsewhere);
    assert!((130..150).contains(&crossing.0[0]), "{crossing}");
}

#[test]
fn a_hairline_has_no_gaps() {
    for motion in [Motion::Still, Motion::Moving] {
        let mut canvas = Canvas::viewing(Camera::PLAN);
        canvas.motion = motion;
        canvas.put(0, stroke(&[vec2(-0.3, -9.0), vec2(0.4, 9.0)], 1e-4, RED));
        let picture = canvas.picture(&mut renderer());
        let is_marked = |row: &[u8]| row.chunks(4).any(|pixel| pixel[0] > BACKGROUND.0[0]);
        assert!(picture.rgba().chunks(400 * 4).all(is_marked));
    }
}

#[test]
fn a_texture_repeats_and_its_clear_texels_are_holes() {
    let corners = [vec2(-1.0, 1.0), -Vec2::ONE, vec2(1.0, -1.0), Vec2::ONE];
    let mesh = TriMesh::new(
        corners.map(|at| at.extend(0.0)).into(),
        Vec::new(),
        corners.map(|at| vec2(1.0 + at.x, 1.0 - at.y)).into(),
        vec![[0, 1, 2], [0, 2, 3]],
    );
    let mut item = solid(Solid::Plane, Affine3A::IDENTITY, Color::WHITE);
    item.body = Body::Mesh {
        mesh: Arc::new(mesh.unwrap()),
        color: Color::WHITE,
        texture: Some(chequers().into()),
    };
    let mut canvas = Canvas::viewing(Camera::PLAN);
    canvas.put(0, item);
    let along_top = [-0.875, -0.625, 0.125].map(|x| vec3(x, 0.875, 0.0));
    let [first, hole, repeat] = seen(&mut canvas, along_top);
    assert!(first.0[0] > 200 && first.0[2] < 100, "{first}");
    assert_eq!([hole, repeat], [BACKGROUND, first]);
}

#[test]
fn a_translucent_mesh_tints_what_is_behind_it() {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let at_height = |z| Affine3A::from_translation(Vec3::Z * z);
    canvas.put(0, solid(Solid::Plane, at_height(1.0), RED.faded(0.5)));
    canvas.put(1, solid(Solid::Plane, at_height(0.0), BLUE));
    let [Color([red, _, blue, _])] = seen(&mut canvas, [Vec3::ZERO]);
    assert!(red > 100 && blue > 100, "{red} and {blue}");
}

#[test]
fn a_scrolled_picture_moves_the_way_of_the_pan() {
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    canvas.put(0, path_at(Vec3::ZERO, hexagon(0.1), RED, 0));
    canvas.render(&mut renderer);
    canvas.motion = Motion::Moving;
    canvas.pan(vec2(40.0, -30.0));
    let picture = canvas.picture(&mut renderer);
    assert_eq!(pixel(&picture, vec2(240.0, 120.0)), RED);
    assert_eq!(pixel(&picture, vec2(200.0, 150.0)), BACKGROUND);
}

#[test]
fn an_impossible_size_is_an_error_that_the_renderer_survives() {
    let mut renderer = renderer();
    for width in [0, 1 << 20] {
        let error = Canvas::new(width, 10).try_render(&mut renderer);
        assert!(matches!(error, Err(RenderError::Size { .. })), "{error:?}");
    }
    let mut canvas = Canvas::new(3, 2);
    canvas.add(Primitive::rect(canvas.rect(), RED));
    assert_eq!(canvas.picture(&mut renderer).rgba(), RED.0.repeat(6));
}

#[test]
fn warming_up_comes_to_an_end_and_leaves_no_error() {
    let mut renderer = renderer();
    assert!((0..100).any(|_| !renderer.warm_up()));
    assert_eq!(renderer.wait(), Ok(()));
}
