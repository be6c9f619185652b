//! Effects and kept artwork in the viewport, the holding preview and the PNG export.

use std::fs;

use glam::{Vec2, Vec3};
use maquette_draw::{Body, RenderScene};
use maquette_geom::{Bitmap, Ink};
use maquette_render::Renderer;
use maquette_ui::{Button, Event, Scroll};

use crate::{harness::Harness, px};

/// Four squares, each with something that the GPU cannot draw, around the middle of the page.
const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200">
  <filter id="swap" color-interpolation-filters="sRGB"><feColorMatrix values="0 0 0 0 0  0 0 0 0 0  1 0 0 0 0  0 0 0 1 0"/></filter>
  <clipPath id="half"><rect x="100" width="50" height="100"/></clipPath>
  <rect id="Page" width="200" height="200" fill="#fff"/>
  <rect id="Filtered" x="10" y="10" width="80" height="80" fill="#f00" filter="url(#swap)"/>
  <g id="Clipped" clip-path="url(#half)"><rect x="100" width="100" height="100" fill="#0f0"/></g>
  <g id="Faded" opacity=".5"><rect y="100" width="100" height="100" fill="#f00"/><rect y="100" width="100" height="100"/></g>
  <g id="Mixed" style="isolation:isolate"><rect x="100" y="100" width="100" height="100" fill="#ff0"/>
    <rect x="100" y="100" width="100" height="100" fill="#f0f" style="mix-blend-mode:multiply"/></g>
  <g id="grip" transform="translate(100 100)" data-maquette-anchor="grip both 10"/>
</svg>"##;

/// Points of the drawing, from its middle, with their colours.
const COLORS: [([f32; 2], [u8; 3]); 5] = [
    ([-50.0, 50.0], [0, 0, 255]),
    ([25.0, 50.0], [0, 255, 0]),
    ([75.0, 50.0], [255, 255, 255]),
    ([-50.0, -50.0], [127, 127, 127]),
    ([50.0, -50.0], [255, 0, 0]),
];

fn opened() -> Harness {
    let mut app = Harness::with(Default::default(), glam::uvec2(1280, 720), 1.0);
    let path = app.path("art.svg");
    fs::write(&path, DRAWING).unwrap();
    app.open(&path).unwrap();
    app.rest();
    app
}

/// The pictures in a scene.
fn pictures(scene: &RenderScene) -> Vec<std::sync::Arc<Bitmap>> {
    let picture = |slot| match &scene.item(slot)?.body {
        Body::Path {
            pattern: Some(pattern),
            ..
        } if let Ink::Picture(bitmap) = &pattern.ink => Some(bitmap.clone()),
        _ => None,
    };
    (0..scene.slot_count()).filter_map(picture).collect()
}

fn shown(app: &Harness) -> Vec<std::sync::Arc<Bitmap>> {
    pictures(app.editor.tab().unwrap().render_scene())
}

#[track_caller]
fn assert_colors(picture: &Bitmap, pixel_at: impl Fn(Vec3) -> Vec2) {
    for ([x, y], expected) in COLORS {
        let at = pixel_at(px(x, y)).as_uvec2();
        let found = &picture.rgba()[4 * (at.y * picture.size().x + at.x) as usize..][..3];
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
            "{found:?} at {x}, {y}"
        );
    }
}

#[test]
fn the_viewport_the_holding_preview_and_the_png_export_agree() {
    let mut app = opened();
    let png = app.path("art.png");
    maquette_interchange::save(app.editor.document().unwrap(), &png).unwrap();
    let exported = maquette_scene::load_image(&png).content.unwrap();
    assert_colors(&exported, |at| Vec2::new(at.x, -at.y) * 200.0 + 100.0);

    app.click("Attach");
    app.rest();
    let mut renderer = Renderer::headless().unwrap();
    let frame = app.editor.frame();
    renderer.render(&frame).unwrap();
    let screen = renderer.read_pixels().unwrap();
    assert_eq!(frame.views.len(), 2);
    for view in &frame.views {
        // The white page is the one flat path whose fill is white, and says where the prop is.
        let items =
            (0..view.render_scene.slot_count()).filter_map(|slot| view.render_scene.item(slot));
        let mut page = items.filter(|it| {
            matches!(
                it.body,
                Body::Path {
                    fill: maquette_geom::Color::WHITE,
                    pattern: None,
                    ..
                }
            )
        });
        let world_from_prop = page.next_back().unwrap().world_from_local;
        assert_colors(&screen, |at| {
            view.viewpoint
                .project(world_from_prop.transform_point3(at))
                .unwrap()
        });
    }
}

#[test]
fn zooming_draws_them_again_and_panning_moving_and_fading_do_not() {
    let mut app = opened();
    let middle = app.pixel(Vec3::ZERO);
    let first = shown(&app);
    assert_eq!(first.len(), 4);
    app.move_to(middle);
    app.send(Event::Scrolled(Scroll::Notches(Vec2::Y * 3.0)));
    app.rest();
    let closer = shown(&app);
    assert!(
        closer
            .iter()
            .zip(&first)
            .all(|(new, old)| new.size().x > old.size().x)
    );

    app.drag(Button::Middle, middle, middle + Vec2::new(333.0, 121.0));
    app.rest();
    app.select(&["Filtered"]);
    app.run("edit.set_field", r#"("position.x", Number(0.123))"#)
        .unwrap();
    app.run("edit.set_field", r#"("opacity", Number(0.3))"#)
        .unwrap();
    app.rest();
    let now = shown(&app);
    assert!(
        now.len() == 4
            && now
                .iter()
                .zip(&closer)
                .all(|(a, b)| std::sync::Arc::ptr_eq(a, b))
    );
}

#[test]
fn artwork_is_picked_hidden_deleted_and_saved_back() {
    let mut app = opened();
    app.click_at(Button::Left, px(-50.0, 50.0));
    assert_eq!(app.selected(), ["Filtered"]);
    app.keys("H");
    assert_eq!(shown(&app).len(), 3);
    app.keys("Ctrl+S");
    let saved = fs::read_to_string(app.path("art.svg")).unwrap();
    assert!(
        !app.editor.is_dirty()
            && saved.contains(r#"id="Filtered" display="none""#)
            && saved.contains("feColorMatrix")
    );
    app.keys("Ctrl+Z");
    assert_eq!(shown(&app).len(), 4);
    app.keys("Delete Ctrl+S");
    assert!(
        shown(&app).len() == 3
            && !fs::read_to_string(app.path("art.svg"))
                .unwrap()
                .contains("feColorMatrix")
    );
}

#[test]
fn only_drawings_that_need_a_picture_get_one() {
    let mut app = Harness::scene(
        "prop",
        &[("rectangle", [0.0; 3]), ("circle", [0.1, 0.0, 0.0])],
    );
    app.select(&["Rectangle", "Circle"]);
    assert!(shown(&app).is_empty());
    app.keys("Ctrl+Alt+M");
    assert!(
        app.tree() == "Group(Rectangle Circle)"
            && app.node("Circle").node.is_clip()
            && shown(&app).len() == 1
    );
    app.command("arrange.release_clip");
    assert!(shown(&app).is_empty());
    for (field, off) in [
        (r#""blur", Number(0.02)"#, r#""blur", Number(0)"#),
        (r#""opacity", Number(0.5)"#, r#""opacity", Number(1)"#),
    ] {
        app.run("edit.set_field", &format!("({field})")).unwrap();
        assert_eq!(shown(&app).len(), 1);
        app.run("edit.set_field", &format!("({off})")).unwrap();
        assert!(shown(&app).is_empty());
    }
}
