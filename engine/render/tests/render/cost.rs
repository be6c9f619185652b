//! The work that a frame takes, by the renderer's counters.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use maquette_draw::{Motion, Primitive};
use maquette_geom::{Camera, Color, FillRule, Path, PathGeometry, Rect, Solid};
use maquette_render::Stats;

use crate::canvas::{BLUE, Canvas, RED, hexagon, path_at, renderer, solid};

/// A place in a square that the plan camera sees whole.
fn place(slot: u32, side: u32) -> Vec3 {
    (vec2((slot % side) as f32, (slot / side) as f32) * 2.0 / side as f32 - 1.0).extend(0.0)
}

fn field(side: u32, geometry: impl Fn() -> Arc<PathGeometry>) -> Canvas {
    let mut canvas = Canvas::viewing(Camera::PLAN);
    let item = |slot| (slot, Some(path_at(place(slot, side), geometry(), RED, 0)));
    canvas.render_scene.update((0..side * side).map(item));
    canvas
}

#[test]
fn an_unchanged_frame_costs_nothing() {
    let (mut canvas, mut renderer) = (field(5, || hexagon(0.1)), renderer());
    assert!(canvas.render(&mut renderer).drawn);
    assert_eq!(canvas.render(&mut renderer), Stats::default());
}

#[test]
fn an_overlay_leaves_the_scene_alone() {
    let (mut canvas, mut renderer) = (field(5, || hexagon(0.1)), renderer());
    canvas.render(&mut renderer);
    let handle = Rect::new(vec2(200.0, 150.0), Vec2::splat(10.0));
    canvas.add(Primitive::rounded(handle, 5.0, BLUE));
    let stats = canvas.render(&mut renderer);
    assert_eq!((stats.damaged_pixels, stats.scene_pixels), (100, 0));
    assert_eq!(stats.draw_calls, 1);
}

#[test]
fn draw_calls_do_not_grow_with_figures() {
    let mut renderer = renderer();
    let shared = hexagon(0.01);
    let few = field(2, || hexagon(0.01)).render(&mut renderer);
    let distinct = field(60, || hexagon(0.01)).render(&mut renderer);
    let repeated = field(60, || Arc::clone(&shared)).render(&mut renderer);
    assert_eq!(
        [distinct.draw_calls, repeated.draw_calls],
        [few.draw_calls; 2]
    );
    assert_eq!(distinct.paths_tessellated, 3600);
    assert_eq!(repeated.paths_tessellated, 1);
}

#[test]
fn repeated_meshes_are_uploaded_and_drawn_once() {
    let stats = |count: u32| {
        let mut canvas = Canvas::viewing(Camera::THREE_QUARTER);
        for slot in 0..count {
            let kind = [Solid::Cube, Solid::Cone][slot as usize % 2];
            let at = Affine3A::from_translation(place(slot, 20));
            canvas.put(slot, solid(kind, at, Color::rgb(slot)));
        }
        let stats = canvas.render(&mut renderer());
        (stats.draw_calls, stats.geometry_bytes)
    };
    assert_eq!(stats(400), stats(2));
}

#[test]
fn a_panel_of_buttons_is_a_few_draw_calls() {
    let mut canvas = Canvas::new(800, 600);
    canvas.add(Primitive::rect(canvas.rect(), Color::BLACK));
    for index in 0..100 {
        let at = vec2((index % 10) as f32 * 80.0, (index / 10) as f32 * 30.0);
        canvas.add(Primitive::rounded(
            Rect::new(at, vec2(76.0, 26.0)),
            4.0,
            BLUE,
        ));
        canvas.add(canvas.text(at + 5.0, "Button", Color::WHITE));
    }
    assert_eq!(canvas.render(&mut renderer()).draw_calls, 3);
}

#[test]
fn a_move_writes_one_instance_and_redraws_little() {
    let (geometry, mut renderer) = (hexagon(0.03), renderer());
    let mut canvas = field(30, || Arc::clone(&geometry));
    canvas.render(&mut renderer);
    canvas.put(7, path_at(vec3(0.3, 0.2, 0.0), geometry, RED, 0));
    let stats = canvas.render(&mut renderer);
    assert_eq!(stats.instances_written, 1);
    assert_eq!((stats.geometry_bytes, stats.paths_tessellated), (0, 0));
    assert!((1..500).contains(&stats.scene_pixels), "{stats:?}");
}

#[test]
fn a_pan_uploads_only_the_camera() {
    let (mut canvas, mut renderer) = (field(30, || hexagon(0.03)), renderer());
    canvas.put(900, solid(Solid::Sphere, Affine3A::IDENTITY, BLUE));
    canvas.render(&mut renderer);
    canvas.pan(vec2(10.5, 3.0));
    let stats = canvas.render(&mut renderer);
    assert_eq!(stats.scene_pixels, 400 * 300);
    assert_eq!(stats.paths_tessellated, 0);
    assert!(stats.uploaded_bytes < 256, "{stats:?}");
}

#[test]
fn a_moving_pan_by_whole_pixels_draws_only_what_it_uncovers() {
    let (mut canvas, mut renderer) = (field(30, || hexagon(0.03)), renderer());
    canvas.render(&mut renderer);
    canvas.motion = Motion::Moving;
    canvas.pan(vec2(10.0, -4.0));
    let stats = canvas.render(&mut renderer);
    assert_eq!(stats.scene_pixels, 400 * 300 - 390 * 296);
    assert_eq!(stats.damaged_pixels, 400 * 300);
}

#[test]
fn zooming_tessellates_visible_curves_once_an_octave() {
    let filled = |path| {
        Arc::new(PathGeometry {
            path,
            fill: Some(FillRule::NonZero),
            stroke: None,
        })
    };
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    let disc = || filled(Path::ellipse(Vec2::ONE));
    let square = filled(Path::rounded_rectangle(Vec2::ONE, Vec2::ZERO));
    canvas.put(0, path_at(Vec3::ZERO, disc(), RED, 0));
    canvas.put(1, path_at(Vec3::ZERO, square, RED, 0));
    canvas.put(2, path_at(Vec3::X * 50.0, disc(), RED, 0));
    assert_eq!(canvas.render(&mut renderer).paths_tessellated, 2);

    let eighth_of_an_octave = |_| {
        canvas.views[0].1.zoom(Vec3::ZERO, 0.125_f32.exp2());
        canvas.render(&mut renderer).paths_tessellated
    };
    assert_eq!((0..16).map(eighth_of_an_octave).sum::<u32>(), 2);
}

#[test]
fn going_back_to_a_tab_uploads_no_geometry() {
    let mut renderer = renderer();
    let mut tabs = [field(5, || hexagon(0.1)), field(6, || hexagon(0.1))];
    for tab in &mut tabs {
        assert!(tab.render(&mut renderer).geometry_bytes > 0);
    }
    let stats = tabs[0].render(&mut renderer);
    assert_eq!((stats.drawn, stats.geometry_bytes), (true, 0));
}

#[test]
fn geometry_is_freed_when_it_leaves_the_stage() {
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::PLAN), renderer());
    let geometry = hexagon(1.0);
    canvas.put(0, path_at(Vec3::ZERO, Arc::clone(&geometry), RED, 0));
    canvas.render(&mut renderer);
    canvas.render_scene.update([(0, None)]);
    canvas.render(&mut renderer);
    assert_eq!(Arc::strong_count(&geometry), 1);
}

/// Spheres that are a few pixels across, all in view.
fn crowd() -> Canvas {
    let mut canvas = Canvas::viewing(Camera::THREE_QUARTER);
    let sphere = |slot| {
        let at =
            Affine3A::from_translation(place(slot, 60)) * Affine3A::from_scale(Vec3::splat(0.03));
        (slot, Some(solid(Solid::Sphere, at, RED)))
    };
    canvas.render_scene.update((0..3600).map(sphere));
    canvas
}

#[test]
fn an_orbit_of_a_crowd_draws_proxies_and_lists_them_once() {
    let (mut canvas, mut renderer) = (crowd(), renderer());
    let still = canvas.render(&mut renderer);
    canvas.motion = Motion::Moving;
    let mut orbit = || {
        canvas.views[0].1.yaw += 0.01;
        canvas.render(&mut renderer)
    };
    let [first, second] = [orbit(), orbit()];
    if renderer.is_software() {
        assert!(second.triangles * 20 < still.triangles, "{second:?}");
        assert_eq!(
            (
                first.items_listed,
                second.items_listed,
                second.geometry_bytes
            ),
            (3600, 0, 0)
        );
    }
    canvas.motion = Motion::Still;
    assert!(!canvas.render(&mut renderer).is_unfinished);
    assert!(renderer.read_pixels().unwrap() == canvas.picture(&mut crate::canvas::renderer()));
}

#[test]
fn gradual_refinement_takes_small_steps_and_ends_with_the_full_picture() {
    let (mut canvas, mut gradual) = (field(100, || hexagon(0.008)), renderer());
    gradual.refine_gradually();
    let mut frames = vec![canvas.render(&mut gradual)];
    while frames[frames.len() - 1].is_unfinished {
        frames.push(canvas.render(&mut gradual));
    }
    assert_eq!(frames.len() > 3, gradual.is_software());
    assert!(
        frames[1..]
            .iter()
            .all(|frame| frame.scene_pixels * 3 < 400 * 300)
    );
    assert!(gradual.read_pixels().unwrap() == canvas.picture(&mut renderer()));
    assert_eq!(canvas.render(&mut gradual), Stats::default());
}

#[test]
fn an_area_is_read_back_into_its_own_place() {
    let (mut canvas, mut renderer) = (field(5, || hexagon(0.1)), renderer());
    canvas.render(&mut renderer);
    let area = Rect::new(vec2(31.0, 7.0), vec2(5.0, 2.0));
    canvas.add(Primitive::rect(area, BLUE));
    canvas.render(&mut renderer);
    let mut pixels = vec![0; 400 * 300];
    renderer.read_area(renderer.changed(), &mut pixels).unwrap();
    let written = Vec::from_iter((0..).zip(pixels).filter(|&(_, pixel)| pixel != 0));
    assert_eq!(
        written,
        Vec::from_iter(
            [2831..2836, 3231..3236]
                .into_iter()
                .flatten()
                .map(|index| (index, 0xFF00_00FF))
        )
    );
}

#[test]
fn a_moving_crowd_of_tiny_meshes_is_two_triangles_each_and_still_covers_its_ground() {
    let (mut canvas, mut renderer) = (Canvas::viewing(Camera::THREE_QUARTER), renderer());
    let side = 140;
    canvas.render_scene.update((0..side * side).map(|slot| {
        let at = Affine3A::from_translation(place(slot, side))
            * Affine3A::from_scale(Vec3::splat(0.015));
        (slot, Some(solid(Solid::Sphere, at, RED)))
    }));
    canvas.motion = Motion::Moving;
    assert_eq!(
        canvas.render(&mut renderer).triangles,
        u64::from(2 * side * side)
    );
    let [red, _, blue, _] =
        crate::canvas::pixel(&renderer.read_pixels().unwrap(), canvas.rect().centre()).0;
    assert!(red > blue.saturating_add(60), "{red}, {blue}");
}
