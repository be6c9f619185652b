//! The picture of one view, and what is stale in it.

use glam::{UVec2, Vec2};
use maquette_draw::{Damage, Grid, Motion, RenderSceneId, SceneView, Shading};
use maquette_geom::{Camera, Color, Rect, Viewpoint};

use super::{
    grid::GridLines,
    replica::{Load, Replica, SPILL_PIXELS},
    rough::Rough,
    samples::Samples,
    shared::Geometry,
};
use crate::{
    gpu::{self, Attachments, COLOR_FORMAT, DEPTH_FORMAT, Gpu},
    pipelines::{Layer, Pipeline, Quality},
    pixels,
    texture::premultiplied,
};

/// While things move, a CPU adapter still smooths this many pixels a frame.
const MOST_SMOOTH_PIXELS: f32 = 65_536.0;
/// Gradual refinement mends this many pixels a frame, or fewer if they would hold more items than this.
const BAND_PIXELS: f32 = 300_000.0;
const BAND_ITEMS: f32 = 3_000.0;
/// A GPU hurries too, where a moving picture has more than one of these.
const GPU_ITEMS: u32 = 20_000;
const GPU_TRIANGLES: u64 = 4_000_000;

/// Rectangles here are in the picture's own pixels.
pub struct View {
    picture: wgpu::TextureView,
    shown: Option<Shown>,
    rough: Rough,
    grid: GridLines,
    /// Working textures, made when first needed. They keep nothing from one frame to the next.
    samples: Option<Samples>,
    rough_depth: Option<wgpu::TextureView>,
    spare_picture: Option<wgpu::TextureView>,
}

/// Everything that decides the picture.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    camera: Camera,
    render_scene: RenderSceneId,
    revision: u64,
    background: Color,
    grid: Option<Grid>,
    shading: Shading,
    edges: bool,
}

impl View {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            picture: gpu.target("view", size, COLOR_FORMAT, 1),
            shown: None,
            rough: Rough::default(),
            grid: GridLines::new(gpu),
            samples: None,
            rough_depth: None,
            spare_picture: None,
        }
    }

    pub fn size(&self) -> UVec2 {
        gpu::size_of_texture(self.picture())
    }

    pub fn picture(&self) -> &wgpu::Texture {
        self.picture.texture()
    }

    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    /// Brings the picture up to date, and returns where it changed.
    pub fn update(
        &mut self,
        gpu: &mut Gpu,
        scene: &SceneView,
        replica: &mut Replica,
        geometry: &mut Geometry,
    ) -> Damage {
        let whole = Rect::new(Vec2::ZERO, self.size().as_vec2());
        let scene = &SceneView {
            viewpoint: Viewpoint::new(*scene.viewpoint.camera(), whole),
            ..*scene
        };
        let (mut stale, pan) = self.find_stale(scene);
        self.shown = Some(Shown::of(scene));
        replica.follow(gpu, geometry, scene.render_scene);
        let quality = self.plan(gpu, scene, replica.load, &mut stale);
        gpu.stats.is_unfinished |= scene.motion == Motion::Still && !self.rough.is_empty();
        if stale.is_empty() && pan.is_none() {
            return stale;
        }

        let mut encoder = gpu.encoder("view");
        if let Some(pan) = pan {
            self.scroll(gpu, &mut encoder, pan);
        }
        self.grid.update(gpu, scene);
        // A rough picture is drawn in place, and a scrolled one is drawn again when it stops.
        let drawn = match (quality, pan) {
            (Quality::Smooth, None) => with_margins(&stale, whole),
            _ => stale.clone(),
        };
        replica.prepare(gpu, geometry, scene, drawn.rects(), quality);
        self.draw(gpu, &mut encoder, scene, replica, drawn.rects(), quality);
        if let (Quality::Smooth, Some(samples)) = (quality, &self.samples) {
            samples.resolve(gpu, &mut encoder, stale.rects(), &self.picture);
        }
        // Submitted alone, so that the interface is still drawn if a scene is too large to be.
        gpu.submit(encoder);
        gpu.stats.scene_pixels += stale.area() as u64;

        if pan.is_some() {
            // Rounding makes a scrolled picture differ very slightly from a redrawn one.
            self.rough.add(whole);
            stale.add(whole);
        }
        stale
    }

    /// Chooses how well to draw what is stale, and adds to that whatever there is time to mend.
    fn plan(
        &mut self,
        gpu: &Gpu,
        scene: &SceneView,
        load: Option<Load>,
        stale: &mut Damage,
    ) -> Quality {
        let whole = scene.viewpoint.rect();
        let round_up = |stale: &mut Damage| {
            if stale.area() > whole.area() * 0.5 {
                stale.add(whole);
            }
        };
        round_up(stale);
        let Load { items, triangles } = load.unwrap_or(Load {
            items: scene.render_scene.slot_count(),
            triangles: 0,
        });
        let is_hurried = match scene.motion {
            Motion::Moving => gpu.is_software || items > GPU_ITEMS || triangles > GPU_TRIANGLES,
            Motion::Still => gpu.refines_gradually && items as f32 > BAND_ITEMS,
        };
        if is_hurried && stale.area() > MOST_SMOOTH_PIXELS {
            stale.rects().iter().for_each(|&area| self.rough.add(area));
            return Quality::Rough;
        }
        if stale.rects() == [whole] {
            self.rough = Rough::default();
        } else if scene.motion == Motion::Still && !self.rough.is_empty() {
            let pixels = match gpu.refines_gradually {
                true => {
                    BAND_PIXELS.min(whole.area() * (BAND_ITEMS / items.max(1) as f32).min(0.45))
                }
                false => whole.area(),
            };
            self.rough
                .take(pixels)
                .into_iter()
                .for_each(|area| stale.add(area));
            round_up(stale);
        }
        Quality::Smooth
    }

    /// What must be drawn again, after the picture has been moved by the given pixels, if any.
    fn find_stale(&self, scene: &SceneView) -> (Damage, Option<Vec2>) {
        let viewpoint = &scene.viewpoint;
        let whole = viewpoint.rect();
        let mut stale = Damage::default();
        let reusable = self.shown.and_then(|shown| {
            let brought_forward = Shown {
                camera: *viewpoint.camera(),
                revision: scene.render_scene.revision(),
                ..shown
            };
            let changes = (brought_forward == Shown::of(scene))
                .then(|| scene.render_scene.changes_since(shown.revision))??;
            let pan = match scene.motion {
                _ if shown.camera == brought_forward.camera => None,
                Motion::Moving => Some(pan_in_whole_pixels(&shown.camera, viewpoint)?),
                Motion::Still => return None,
            };
            Some((changes, pan))
        });
        let Some((changes, pan)) = reusable else {
            stale.add(whole);
            return (stale, None);
        };
        if let Some(pan) = pan {
            pixels::subtract(whole, whole.translated(pan)).for_each(|strip| stale.add(strip));
        }
        for bounds in (changes.iter()).flat_map(|change| [change.before, change.after]) {
            if stale.rects() == [whole] {
                break;
            }
            let seen = viewpoint.project_aabb(bounds).expanded(SPILL_PIXELS);
            stale.add(seen.intersection(whole));
        }
        let is_any_kept = stale.area() <= whole.area() * 0.5;
        (stale, pan.filter(|_| is_any_kept))
    }

    fn scroll(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, by: Vec2) {
        let size = self.size();
        let spare =
            (self.spare_picture).get_or_insert_with(|| gpu.target("view", size, COLOR_FORMAT, 1));
        let whole = Rect::new(Vec2::ZERO, size.as_vec2());
        gpu::copy_area(encoder, self.picture.texture(), by, spare.texture(), whole);
        std::mem::swap(&mut self.picture, spare);
    }

    fn draw(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &SceneView,
        replica: &Replica,
        areas: &[Rect],
        quality: Quality,
    ) {
        let size = self.size();
        let attachments = match quality {
            Quality::Rough => {
                let make = || gpu.target("depth", size, DEPTH_FORMAT, 1);
                let depth = self.rough_depth.get_or_insert_with(make);
                Attachments::new(&self.picture, Some(depth))
            }
            Quality::Smooth => {
                let samples = self.samples.get_or_insert_with(|| Samples::new(gpu, size));
                samples.attachments()
            }
        };
        let [r, g, b, a] = premultiplied(scene.background).map(|level| f64::from(level) / 255.0);
        let clear = (areas == [scene.viewpoint.rect()]).then_some(wgpu::Color { r, g, b, a });

        let mut pass = gpu::begin_pass(encoder, "scene", attachments, clear);
        pass.set_bind_group(0, replica.binding(), &[]);
        for (index, &area) in areas.iter().enumerate() {
            gpu::set_scissor(&mut pass, area);
            if clear.is_none() {
                gpu.cover_scissor(&mut pass, Pipeline::Scene(Layer::Background, quality));
            }
            replica
                .meshes
                .draw_faces(gpu, &mut pass, index, false, scene, quality);
            self.grid.draw(gpu, &mut pass, quality);
            replica.edit_meshes.draw(gpu, &mut pass, index, quality);
            replica.paths.draw(gpu, &mut pass, index, quality);
            replica
                .meshes
                .draw_faces(gpu, &mut pass, index, true, scene, quality);
            if scene.edges || scene.shading == Shading::Wireframe {
                replica.meshes.draw_edges(
                    gpu,
                    &mut pass,
                    index,
                    scene.shading != Shading::Wireframe,
                    quality,
                );
            }
        }
        // OpenGL applies the last scissor to a resolve attachment too.
        gpu::set_scissor(&mut pass, scene.viewpoint.rect());
    }
}

impl Shown {
    fn of(scene: &SceneView) -> Self {
        Self {
            camera: *scene.viewpoint.camera(),
            render_scene: scene.render_scene.id(),
            revision: scene.render_scene.revision(),
            background: scene.background,
            grid: scene.grid,
            shading: scene.shading,
            edges: scene.edges,
        }
    }
}

/// lavapipe drops some of a line's samples in the pixels at the edge of the scissor, so the grid
/// comes out right only if a pixel more is drawn than is kept.
fn with_margins(areas: &Damage, whole: Rect) -> Damage {
    let mut wider = Damage::default();
    for area in areas.rects() {
        wider.add(area.expanded(1.0).intersection(whole));
    }
    wider
}

/// How far the picture of a plan view has moved, if that is all that has happened to it.
fn pan_in_whole_pixels(before: &Camera, now: &Viewpoint) -> Option<Vec2> {
    let panned = Camera {
        target: now.camera().target.with_z(before.target.z),
        ..*before
    };
    let pan = now.project(before.target)? - now.rect().centre();
    (before.is_plan() && panned == *now.camera() && pan.abs_diff_eq(pan.round(), 0.05))
        .then(|| pan.round())
}
