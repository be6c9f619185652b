//! A window's worth of state, and things to put in it.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Affine3A, UVec2, Vec2, Vec3};
use glyphon::{Attrs, Buffer, Metrics, Shaping};
use maquette_draw::{
    Body, Clipped, Damage, Fonts, Frame, Grid, Item, Motion, Primitive, RenderScene, SceneView,
    Shading, Text, ViewId,
};
use maquette_geom::{
    Bitmap, Camera, Color, FillRule, Path, PathGeometry, Pen, Rect, Solid, Viewpoint,
};
use maquette_render::{RenderError, Renderer, Stats};

pub const BACKGROUND: Color = Color::rgb(0x161A23);
pub const RED: Color = Color::rgb(0xFF0000);
pub const BLUE: Color = Color::rgb(0x0000FF);
pub const GRID: Grid = Grid {
    step: 0.5,
    line_width: 1.0,
    color: Color::rgb(0x222836),
    axes: [
        Color::rgb(0xF2596B),
        Color::rgb(0x7BD060),
        Color::rgb(0x4C9AFF),
    ],
};

pub struct Canvas {
    pub size: UVec2,
    pub list: Vec<Clipped>,
    pub damage: Damage,
    pub render_scene: RenderScene,
    pub views: Vec<(Rect, Camera)>,
    pub background: Color,
    pub grid: Option<Grid>,
    pub motion: Motion,
    fonts: Fonts,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            list: Vec::new(),
            damage: Damage::default(),
            render_scene: RenderScene::default(),
            views: Vec::new(),
            background: BACKGROUND,
            grid: None,
            motion: Motion::Still,
            fonts: Fonts::default(),
        }
    }

    /// A canvas that one view fills.
    pub fn viewing(camera: Camera) -> Self {
        let mut canvas = Self::new(400, 300);
        canvas.add_view(canvas.rect(), camera);
        canvas
    }

    pub fn rect(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size.as_vec2())
    }

    pub fn add(&mut self, primitive: Primitive) {
        let clip = self.rect();
        self.damage.add(primitive.bounds());
        self.list.push(Clipped { clip, primitive });
    }

    pub fn add_view(&mut self, rect: Rect, camera: Camera) {
        let id = ViewId(self.views.len() as u32);
        self.views.push((rect, camera));
        self.add(Primitive::View { rect, id });
    }

    pub fn put(&mut self, slot: u32, item: Item) {
        self.render_scene.update([(slot, Some(item))]);
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(self.views[0].1, self.views[0].0)
    }

    /// Moves the first view's picture by some pixels.
    pub fn pan(&mut self, by: Vec2) {
        let viewpoint = self.viewpoint();
        let target = &mut self.views[0].1.target;
        *target = viewpoint.unproject(viewpoint.rect().centre() - by, *target);
    }

    pub fn text(&self, at: Vec2, words: &str, color: Color) -> Primitive {
        let mut fonts = self.fonts.system();
        let mut buffer = Buffer::new(&mut fonts, Metrics::new(14.0, 16.0));
        buffer.set_text(words, &Attrs::new(), Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut fonts, false);
        let text = Text::new(buffer);
        Primitive::Text { at, text, color }
    }

    /// Renders a frame, which uses up the damage.
    pub fn try_render(&mut self, renderer: &mut Renderer) -> Result<Stats, RenderError> {
        let view = |(id, &(rect, camera))| SceneView {
            id: ViewId(id),
            viewpoint: Viewpoint::new(camera, rect),
            render_scene: &self.render_scene,
            shading: Shading::Textured,
            edges: false,
            background: self.background,
            grid: self.grid,
            motion: self.motion,
        };
        renderer.render(&Frame {
            size: self.size,
            list: &self.list,
            damage: &std::mem::take(&mut self.damage),
            views: (0..).zip(&self.views).map(view).collect(),
            fonts: &self.fonts,
        })
    }

    pub fn render(&mut self, renderer: &mut Renderer) -> Stats {
        self.try_render(renderer).unwrap()
    }

    pub fn picture(&mut self, renderer: &mut Renderer) -> Bitmap {
        self.render(renderer);
        renderer.read_pixels().unwrap()
    }
}

pub fn renderer() -> Renderer {
    Renderer::headless().unwrap()
}

pub fn pixel(picture: &Bitmap, at: Vec2) -> Color {
    let index = at.y as usize * picture.size().x as usize + at.x as usize;
    Color(picture.rgba().as_chunks().0[index])
}

pub fn hexagon(radius: f32) -> Arc<PathGeometry> {
    let corners = (0..6).map(|corner| Vec2::from_angle(corner as f32 * TAU / 6.0) * radius);
    Arc::new(PathGeometry {
        path: Path::polygon(corners),
        fill: Some(FillRule::NonZero),
        stroke: Some(Pen::round(radius * 0.15)),
    })
}

pub fn path_at(at: Vec3, geometry: Arc<PathGeometry>, color: Color, rank: u64) -> Item {
    Item {
        body: Body::Path {
            pattern: None,
            geometry,
            fill: color,
            stroke: color,
        },
        world_from_local: Affine3A::from_translation(at),
        rank,
    }
}

pub fn solid(solid: Solid, world_from_local: Affine3A, color: Color) -> Item {
    Item {
        body: Body::Mesh {
            mesh: Arc::clone(solid.mesh()),
            color,
            texture: None,
        },
        world_from_local,
        rank: 0,
    }
}

/// Squares of opaque orange, and of nothing.
pub fn chequers() -> Arc<Bitmap> {
    let texel = |index: u32| match (index / 4 + index / 64) % 2 {
        0 => [255, 160, 60, 255],
        _ => [0; 4],
    };
    Arc::new(Bitmap::new(UVec2::splat(16), (0..256).flat_map(texel).collect()).unwrap())
}
