//! The prop's place in the hand, measured in pixels.

use std::fs;

use glam::{Vec2, Vec3, vec2};
use maquette_draw::{Clipped, Frame, Item, Primitive, RenderScene, SceneView, Shading};
use maquette_geom::{Bitmap, Color, Rect};
use maquette_render::Renderer;
use maquette_scene::PIXELS_PER_METRE;

use super::{shown, wait};
use crate::harness::Harness;

#[test]
fn in_rendered_frames_a_mark_on_the_grip_is_within_a_pixel_of_the_forearms_end() {
    const MARKED: &str = r##"(version: 1, workspace: Prop, nodes: [
        (id: "a", name: "Stick", kind: Shape(fill: "#804000", outline: Rectangle(size: (0.05, 0.5)))),
        (id: "b", order: 1, name: "Mark", position: (0.01, -0.2, 0), kind: Shape(fill: "#FF00FF", outline: Ellipse(size: (0.03, 0.03)))),
        (id: "c", order: 2, name: "grip", position: (0.01, -0.2, 0), rotation: (0, 0, 0.258819, 0.9659258), kind: Anchor(z_offset: 10)),
    ])"##;
    let (mut whole, mut apart) = (Renderer::headless().unwrap(), Renderer::headless().unwrap());
    let mut app = Harness::with(Default::default(), glam::uvec2(1280, 720), 1.0);
    let path = app.path("marked.prop");
    fs::write(&path, MARKED).unwrap();
    app.open(&path).unwrap();
    app.click("Attach");
    for (motion, hand) in ["Walk Left", "Walk Right"]
        .into_iter()
        .flat_map(|motion| [(motion, "Left Hand"), (motion, "Right Hand")])
    {
        app.click_all(&["Hand", hand, "Preview Motion", motion]);
        for step in 0..=10 {
            if step < 10 {
                wait(&mut app, 80)
            } else {
                app.pull("Hand target", vec2(150.0, 120.0))
            }
            let figure = shown(&mut app);
            let frame = app.editor.frame();
            whole.render(&frame).unwrap();
            let magenta = |[red, green, blue, _]: [u8; 4]| red > 200 && blue > 200 && green < 90;
            let mark = pixels(
                &whole.read_pixels().unwrap(),
                figure.viewpoint.rect(),
                magenta,
            );
            let mark = mark.iter().sum::<Vec2>() / mark.len() as f32;
            let end = drawn_end(
                &mut apart,
                &frame,
                figure.part(&format!("Forearm line.{}", &hand[..1])),
            );
            assert!(
                mark.distance(end) < 1.0,
                "{motion}, {hand}, step {step}: {mark} and {end}"
            );
        }
        app.release();
    }
}

/// The middles of the pixels within an area that pass a test.
fn pixels(picture: &Bitmap, area: Rect, test: impl Fn([u8; 4]) -> bool) -> Vec<Vec2> {
    let (min, max, rgba) = (
        area.min.as_uvec2(),
        area.max.as_uvec2(),
        picture.rgba().as_chunks().0,
    );
    let all = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y)));
    all.filter(|(x, y)| test(rgba[(y * picture.size().x + x) as usize]))
        .map(|(x, y)| vec2(x as f32, y as f32) + 0.5)
        .collect()
}

/// Draws a limb with nothing to hide it, and finds its far end from its pixels: a stroke with round
/// caps has its middle halfway along, and is 70 px long.
fn drawn_end(renderer: &mut Renderer, frame: &Frame, limb: &Item) -> Vec2 {
    let mut render_scene = RenderScene::default();
    render_scene.update([(0, Some(limb.clone()))]);
    let view = SceneView {
        render_scene: &render_scene,
        shading: Shading::Textured,
        edges: false,
        background: Color::BLACK,
        ..frame.views[1]
    };
    let rect = view.viewpoint.rect();
    let list = [Clipped {
        clip: rect,
        primitive: Primitive::View { rect, id: view.id },
    }];
    renderer.invalidate();
    renderer
        .render(&Frame {
            list: &list,
            views: vec![view],
            ..*frame
        })
        .unwrap();

    let inked = pixels(&renderer.read_pixels().unwrap(), rect, |[.., blue, _]| {
        blue > 80
    });
    let middle = inked.iter().sum::<Vec2>() / inked.len() as f32;
    let doubled = inked
        .iter()
        .map(|&at| (at - middle).rotate(at - middle))
        .sum::<Vec2>();
    let axis = Vec2::from_angle(doubled.to_angle() / 2.0);
    let elbow = view
        .viewpoint
        .project(limb.world_from_local.translation.into())
        .unwrap();
    middle
        + axis * axis.dot(middle - elbow).signum() * 35.0
            / PIXELS_PER_METRE
            / view.viewpoint.pixel_size(Vec3::ZERO)
}
