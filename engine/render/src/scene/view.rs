//! Draws what is stale in the picture of one view, as well as there is time for.

use glam::{UVec2, Vec2};
use maquette_draw::{Damage, Motion, SceneView, Shading};
use maquette_geom::Rect;

use super::{
    grid::GridLines,
    meshes::Style,
    picture::{Picture, add_boxes},
    replica::{Load, Replica},
    rough::Rough,
    samples::{HalfSize, Samples},
    shared::Geometry,
};
use crate::{
    gpu::{self, Attachments, DEPTH_FORMAT, Gpu},
    pipelines::{Layer, Pipeline, Quality},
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
    picture: Picture,
    rough: Rough,
    grid: GridLines,
    /// Working textures, made when first needed. They keep nothing from one frame to the next.
    samples: Option<Samples>,
    rough_depth: Option<wgpu::TextureView>,

    half_size: Option<HalfSize>,
}

impl View {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            picture: Picture::new(gpu, size),
            rough: Rough::default(),
            grid: GridLines::new(gpu),
            samples: None,
            rough_depth: None,

            half_size: None,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.picture.size()
    }

    pub fn picture(&self) -> &wgpu::Texture {
        self.picture.texture.texture()
    }

    pub fn invalidate(&mut self) {
        self.picture.invalidate();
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
        let is_hurried = is_hurried(gpu, scene, replica.load);
        let may_stretch = is_hurried
            && replica
                .load
                .is_some_and(|load| is_lit(scene) || load.is_heavy());
        let (mut stale, reuse) = self.picture.find_stale(scene, may_stretch);
        replica.follow(gpu, geometry, scene.render_scene);
        self.follow_lights(gpu, scene, replica, is_hurried, &mut stale);
        let patches = replica.choose_patches(scene, is_hurried && scene.motion == Motion::Moving);
        add_boxes(scene, patches, &mut stale);
        let quality = self.plan(gpu, scene, replica.load, is_hurried, &mut stale);
        gpu.stats.is_unfinished |= scene.motion == Motion::Still && !self.rough.is_empty();
        let is_new = stale.rects() == [whole];
        let reuse = reuse.filter(|_| !is_new);
        if stale.is_empty() && reuse.is_none() {
            self.picture.show(scene, false);
            replica.meshes.residents.end_frame();
            return stale;
        }

        let mut encoder = gpu.encoder("view");
        if let Some(reuse) = reuse {
            self.picture.reuse(gpu, &mut encoder, reuse);
        }
        self.picture.show(scene, is_new);
        self.grid.update(gpu, scene);
        // A rough picture is drawn in place, and a moved one is drawn again when it stops.
        let drawn = match (quality, reuse) {
            (Quality::Smooth, None) => with_margins(&stale, whole),
            _ => stale.clone(),
        };
        replica.prepare(gpu, geometry, scene, drawn.rects(), quality);
        replica.prepare_lights(gpu, geometry, &mut encoder, scene);
        replica.meshes.residents.end_frame();
        self.draw(gpu, &mut encoder, scene, replica, drawn.rects(), quality);
        if let (Quality::Smooth, Some(samples)) = (quality, &self.samples) {
            samples.resolve(gpu, &mut encoder, stale.rects(), &self.picture.texture);
        }
        // Submitted alone, so that the interface is still drawn if a scene is too large to be.
        gpu.submit(encoder);
        gpu.stats.scene_pixels += stale.area() as u64;

        if reuse.is_some() {
            // Rounding makes even a scrolled picture differ very slightly from a redrawn one.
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
                Attachments::new(&self.picture.texture, Some(depth))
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
            half_size.enlarge(gpu, encoder, &self.picture.texture);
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
    meshes.specks.draw(gpu, pass);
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
    let Load {
        items, triangles, ..
    } = Load::or_guess(load, scene);
    match scene.motion {
        Motion::Moving => gpu.is_software || items > GPU_ITEMS || triangles > GPU_TRIANGLES,
        Motion::Still => gpu.refines_gradually && (items as f32 > BAND_ITEMS || is_lit(scene)),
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
