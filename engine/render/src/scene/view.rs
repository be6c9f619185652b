//! The picture of one view, and what is stale in it.

use glam::{UVec2, Vec2};
use maquette_draw::{Damage, Grid, Motion, RenderSceneId, SceneView, Shading};
use maquette_geom::{Aabb, Camera, Color, Rect, Viewpoint};

use super::{
    grid::GridLines,
    meshes::Style,
    replica::{Load, Replica, SPILL_PIXELS},
    rough::Rough,
    samples::{HalfSize, Samples},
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
/// A pixel under a scene's own lights costs a software adapter about as much as this many others.
const LIT_COST: f32 = 4.0;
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
    half_size: Option<HalfSize>,
}

/// Everything that decides the picture.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    camera: Camera,
    shift: Vec2,
    light_yaw: f32,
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
            half_size: None,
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
            viewpoint: scene.viewpoint.moved_to(Vec2::ZERO),
            ..*scene
        };
        let (mut stale, pan) = self.find_stale(scene);
        self.shown = Some(Shown::of(scene));
        replica.follow(gpu, geometry, scene.render_scene);
        let is_hurried = is_hurried(gpu, scene, replica.load);
        self.follow_lights(gpu, scene, replica, is_hurried, &mut stale);
        let patches = replica.choose_patches(scene, is_hurried && scene.motion == Motion::Moving);
        add_boxes(scene, patches, &mut stale);
        let quality = self.plan(gpu, scene, replica.load, is_hurried, &mut stale);
        gpu.stats.is_unfinished |= scene.motion == Motion::Still && !self.rough.is_empty();
        if stale.is_empty() && pan.is_none() {
            replica.meshes.residents.end_frame();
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
        replica.prepare_lights(gpu, geometry, &mut encoder, scene);
        replica.meshes.residents.end_frame();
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

    /// Adds what is stale because the light on it has changed.
    fn follow_lights(
        &mut self,
        gpu: &Gpu,
        scene: &SceneView,
        replica: &mut Replica,
        is_hurried: bool,
        stale: &mut Damage,
    ) {
        let whole = scene.viewpoint.rect();
        let keeps_cascades = is_hurried && scene.motion == Motion::Moving;
        let relit = replica.lights.follow(gpu, scene, keeps_cascades);
        if relit.is_everywhere {
            stale.add(whole);
        } else if relit.has_new_cascades {
            self.rough.add(whole);
        }
        add_boxes(scene, relit.boxes, stale);
    }

    /// Chooses how well to draw what is stale, and adds to that whatever there is time to mend.
    fn plan(
        &mut self,
        gpu: &Gpu,
        scene: &SceneView,
        load: Option<Load>,
        is_hurried: bool,
        stale: &mut Damage,
    ) -> Quality {
        let whole = scene.viewpoint.rect();
        let round_up = |stale: &mut Damage| {
            if stale.area() > whole.area() * 0.5 {
                stale.add(whole);
            }
        };
        round_up(stale);
        let items = Load::or_guess(load, scene).items;
        let cost = if is_lit(scene) { LIT_COST } else { 1.0 };
        if is_hurried && stale.area() * cost > MOST_SMOOTH_PIXELS {
            stale.rects().iter().for_each(|&area| self.rough.add(area));
            return Quality::Rough;
        }
        if stale.rects() == [whole] {
            self.rough = Rough::default();
        } else if scene.motion == Motion::Still && !self.rough.is_empty() {
            let pixels = match gpu.refines_gradually {
                true => (BAND_PIXELS / cost)
                    .min(whole.area() * (BAND_ITEMS / items.max(1) as f32).min(0.45)),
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
        add_boxes(
            scene,
            changes
                .iter()
                .flat_map(|change| [change.before, change.after]),
            &mut stale,
        );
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
        let is_whole = areas == [scene.viewpoint.rect()];
        let is_sketch =
            gpu.is_software && (quality, scene.motion) == (Quality::Rough, Motion::Moving);
        let is_halved =
            is_sketch && is_whole && (is_lit(scene) || replica.meshes.are_any_lit(scene));
        let style = Style {
            shading: scene.shading,
            quality,
            lights: &replica.lights,
            is_sketch,
        };
        let attachments = match quality {
            Quality::Rough if is_halved => self
                .half_size
                .get_or_insert_with(|| HalfSize::new(gpu, size))
                .attachments(),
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
        let clear = is_whole.then_some(wgpu::Color { r, g, b, a });
        let mut pass = gpu::begin_pass(encoder, "scene", attachments, clear);
        pass.set_bind_group(0, replica.binding(), &[]);
        for (index, &area) in areas.iter().enumerate() {
            if !is_whole {
                gpu::set_scissor(&mut pass, area);
                gpu.cover_scissor(&mut pass, Pipeline::Scene(Layer::Background, quality));
            }
            draw_area(gpu, &mut pass, scene, replica, &self.grid, index, style);
        }
        if !is_whole {
            // OpenGL applies the last scissor to a resolve attachment too.
            gpu::set_scissor(&mut pass, scene.viewpoint.rect());
        }
        drop(pass);
        if let Some(half_size) = self.half_size.as_ref().filter(|_| is_halved) {
            half_size.enlarge(gpu, encoder, &self.picture);
        }
    }
}

/// Draws all that shows in one of the areas that a replica has been prepared for.
fn draw_area(
    gpu: &mut Gpu,
    pass: &mut wgpu::RenderPass,
    scene: &SceneView,
    replica: &Replica,
    grid: &GridLines,
    area: usize,
    style: Style,
) {
    let (
        meshes,
        Style {
            lights, quality, ..
        },
    ) = (&replica.meshes, style);
    meshes.draw_faces(gpu, pass, area, false, style);
    if lights.shows_sky(scene) {
        pass.set_bind_group(1, lights.binding(), &[]);
        gpu.cover_scissor(pass, Pipeline::Scene(Layer::Sky, quality));
    }
    meshes.draw_strokes(gpu, pass, area, quality);
    grid.draw(gpu, pass, quality);
    replica.edit_meshes.draw(gpu, pass, area, quality);
    replica.paths.draw(gpu, pass, area, quality);
    meshes.draw_faces(gpu, pass, area, true, style);
    if scene.edges || scene.shading == Shading::Wireframe {
        meshes.draw_edges(
            gpu,
            pass,
            area,
            scene.shading != Shading::Wireframe,
            quality,
        );
    }
}

/// Whether the scene's own lights shine in a view.
fn is_lit(scene: &SceneView) -> bool {
    scene.shading.shows_lights() && scene.render_scene.lighting().is_some()
}

/// Whether a large change must be drawn roughly at first.
fn is_hurried(gpu: &Gpu, scene: &SceneView, load: Option<Load>) -> bool {
    let Load { items, triangles } = Load::or_guess(load, scene);
    match scene.motion {
        Motion::Moving => gpu.is_software || items > GPU_ITEMS || triangles > GPU_TRIANGLES,
        Motion::Still => gpu.refines_gradually && (items as f32 > BAND_ITEMS || is_lit(scene)),
    }
}

/// Adds the pixels in which some boxes of the world show.
fn add_boxes(scene: &SceneView, boxes: impl IntoIterator<Item = Aabb>, stale: &mut Damage) {
    let (viewpoint, spill) = (
        &scene.viewpoint,
        SPILL_PIXELS + scene.render_scene.overhang(),
    );
    let whole = viewpoint.rect();
    for bounds in boxes {
        if stale.rects() == [whole] {
            break;
        }
        stale.add(
            viewpoint
                .project_aabb(bounds)
                .expanded(spill)
                .intersection(whole),
        );
    }
}

impl Shown {
    fn of(scene: &SceneView) -> Self {
        Self {
            camera: *scene.viewpoint.camera(),
            shift: scene.viewpoint.shift(),
            light_yaw: scene.viewpoint.light_yaw(),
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
