//! Pixel art in the real renderer.

use glam::{IVec2, UVec2, Vec2};
use maquette_draw::{Clipped, Damage, Fonts, Frame, Motion, Primitive, SceneView, Shading, ViewId};
use maquette_geom::{Bitmap, Camera, Color, Flip, Rect, Viewpoint};
use maquette_render::Renderer;
use maquette_scene::*;

const SIDE: u32 = 96;
const GREEN: [u8; 4] = [0, 200, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

/// A map of the one green tile of a sheet whose other tiles are red. Its size suits no mipmap.
fn lawn() -> Graph {
    let texel = |index: u32| {
        if (12..24).contains(&(index % 36)) && (12..24).contains(&(index / 36)) {
            GREEN
        } else {
            RED
        }
    };
    let sheet = Bitmap::new(UVec2::splat(36), (0..36 * 36).flat_map(texel).collect()).unwrap();
    let mut document = Document::new(Workspace::TileMap, "Lawn");
    document.alter(|tx| {
        let image = tx.add_resource(Resource::Image(Linked::new(
            "sheet.png".into(),
            Ok::<_, String>(sheet),
        )));
        let set = tx.add_resource(TileSet::sheet("Grass", image, UVec2::splat(12)).into());
        let mut tiles = Tiles::new(UVec2::splat(12));
        for place in 0..200 * 200 {
            let tile = Tile {
                set,
                index: 4,
                flip: Flip::from_bits(place as u32 / 3),
            };
            tiles
                .set(IVec2::new(place % 200, place / 200) - 100, Some(tile))
                .unwrap();
        }
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new("Ground", Kind::Tiles(tiles)),
        )
        .unwrap();
    });
    Graph::new(&document)
}

#[test]
fn no_zoom_or_turn_shows_a_gap_or_a_neighbouring_tile() {
    let (render_scene, fonts, mut renderer) = (
        maquette_workbench::scene_sync::render_scene_of(crate::registry(), &lawn()),
        Fonts::default(),
        Renderer::headless().unwrap(),
    );
    let (id, rect, mut rng) = (
        ViewId(0),
        Rect::new(Vec2::ZERO, Vec2::splat(SIDE as f32)),
        fastrand::Rng::with_seed(5),
    );
    let mut damage = Damage::default();
    damage.add(rect);
    for trial in 0..40 {
        let zoom = 0.08 * 1.17_f32.powi(trial);
        let mut camera = Camera {
            target: Vec2::new(rng.f32(), rng.f32()).extend(0.0) * 0.05,
            yaw: if trial % 4 == 3 { rng.f32() } else { 0.0 },
            ..Camera::PLAN
        };
        camera.set_pixel_size((zoom * PIXELS_PER_METRE).recip(), SIDE as f32);
        let view = SceneView {
            id,
            viewpoint: Viewpoint::new(camera, rect),
            render_scene: &render_scene,
            shading: Shading::Textured,
            edges: false,
            background: Color(RED),
            grid: None,
            motion: Motion::Still,
        };
        let list = [Clipped {
            clip: rect,
            primitive: Primitive::View { rect, id },
        }];
        renderer
            .render(&Frame {
                size: UVec2::splat(SIDE),
                list: &list,
                damage: &damage,
                views: vec![view],
                fonts: &fonts,
            })
            .unwrap();
        let picture = renderer.read_pixels().unwrap();
        assert!(
            picture
                .rgba()
                .as_chunks()
                .0
                .iter()
                .all(|&pixel| pixel == GREEN),
            "at {zoom}"
        );
    }
}

#[test]
fn a_dab_redraws_about_one_cell_and_uploads_one_chunk() {
    let (mut app, mut renderer) = (
        crate::harness::Harness::sample("puzzle"),
        Renderer::headless().unwrap(),
    );
    app.keys("Shift+G");
    let cell = app.pixel(super::at([11, 8]));
    app.move_to(cell);
    renderer.render(&app.editor.frame()).unwrap();
    maquette_shell::HeadlessDriver::click(&mut app, maquette_ui::Button::Left);
    let stats = renderer.render(&app.editor.frame()).unwrap();
    assert!(
        (1..6000).contains(&stats.scene_pixels) && stats.geometry_bytes < 4000,
        "{stats:?}"
    );
}
