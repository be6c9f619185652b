//! The picture of one view, and how much of it serves for the next frame.

use glam::{UVec2, Vec2};
use maquette_draw::{Damage, Grid, Motion, RenderSceneId, SceneView, Shading};
use maquette_geom::{Aabb, Camera, Color, Minify, Projection, Rect, Sampling, Viewpoint};

use super::replica::SPILL_PIXELS;
use crate::{
    gpu::{self, Attachments, COLOR_FORMAT, Gpu},
    pipelines::Pipeline,
    pixels,
    texture::Texture,
};

/// A picture that would be enlarged by more than this is drawn again.
const MOST_STRETCH: f32 = 2.0;

pub struct Picture {
    pub texture: wgpu::TextureView,
    shown: Option<Shown>,
    /// The picture is moved by drawing this one into it.
    spare: Option<wgpu::TextureView>,
    /// What `spare` shows, while the picture is a stretched copy of that. Each frame of a zoom is
    /// made from it, so that blur does not build up.
    original: Option<Shown>,
}

/// Everything that decides a picture.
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

/// How a picture is moved to suit a new camera.
#[derive(Clone, Copy)]
pub enum Reuse {
    /// By whole pixels.
    Scroll(Vec2),
    /// So that its edges lie on this rectangle.
    Stretch(Rect),
}

impl Picture {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            texture: gpu.target("view", size, COLOR_FORMAT, 1),
            shown: None,
            spare: None,
            original: None,
        }
    }

    pub fn size(&self) -> UVec2 {
        gpu::size_of_texture(self.texture.texture())
    }

    pub fn invalidate(&mut self) {
        (self.shown, self.original) = (None, None);
    }

    /// What must be drawn again, after the picture has been moved if that helps.
    pub fn find_stale(&self, scene: &SceneView, may_stretch: bool) -> (Damage, Option<Reuse>) {
        let (whole, mut stale) = (scene.viewpoint.rect(), Damage::default());
        let reusable = self.reusable(scene, may_stretch);
        let changes = reusable.and_then(|(shown, _)| {
            let brought_forward = Shown {
                camera: *scene.viewpoint.camera(),
                revision: scene.render_scene.revision(),
                ..shown
            };
            (brought_forward == Shown::of(scene))
                .then(|| scene.render_scene.changes_since(shown.revision))?
        });
        let Some(((_, reuse), changes)) = reusable.zip(changes) else {
            stale.add(whole);
            return (stale, None);
        };
        let kept = match reuse {
            None => whole,
            Some(Reuse::Scroll(by)) => whole.translated(by),
            Some(Reuse::Stretch(over)) => pixels::rounded_in(over),
        };
        pixels::subtract(whole, kept).for_each(|strip| stale.add(strip));
        let boxes = changes
            .iter()
            .flat_map(|change| [change.before, change.after]);
        add_boxes(scene, boxes, &mut stale);
        (stale, reuse)
    }

    /// The earlier picture that can be moved to suit a view's camera, if there is one.
    fn reusable(&self, scene: &SceneView, may_stretch: bool) -> Option<(Shown, Option<Reuse>)> {
        let (shown, viewpoint) = (self.shown?, &scene.viewpoint);
        let is_in_place = shown.camera == *viewpoint.camera();
        match scene.motion {
            Motion::Still => (is_in_place && self.original.is_none()).then_some((shown, None)),
            Motion::Moving if is_in_place => Some((shown, None)),
            Motion::Moving => {
                match (self.original, pan_in_whole_pixels(&shown.camera, viewpoint)) {
                    (None, Some(by)) => Some((shown, Some(Reuse::Scroll(by)))),
                    (original, _) => {
                        let source = original.unwrap_or(shown);
                        let over =
                            stretched_edges(&source.camera, viewpoint).filter(|_| may_stretch)?;
                        Some((source, Some(Reuse::Stretch(over))))
                    }
                }
            }
        }
    }

    /// Notes that the picture is about to show a view. `is_new` says that all of it will be drawn.
    pub fn show(&mut self, scene: &SceneView, is_new: bool) {
        self.shown = Some(Shown::of(scene));
        self.original.take_if(|_| is_new);
    }

    /// It must come before [`show`](Self::show).
    pub fn reuse(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, reuse: Reuse) {
        let size = self.size();
        let whole = Rect::new(Vec2::ZERO, size.as_vec2());
        let spare = (self.spare).get_or_insert_with(|| gpu.target("view", size, COLOR_FORMAT, 1));
        if self.original.is_none() {
            std::mem::swap(&mut self.texture, spare);
        }
        match reuse {
            Reuse::Scroll(by) => {
                gpu::copy_area(encoder, spare.texture(), by, self.texture.texture(), whole)
            }
            Reuse::Stretch(over) => {
                self.original = self.original.or(self.shown);
                let sampler = gpu.pipelines.sampler(Sampling {
                    minify: Minify::Linear,
                    ..Texture::PICTURE
                });
                let attachments = Attachments::new(&self.texture, None);
                let mut pass = gpu::begin_pass(encoder, "stretch", attachments, None);
                pass.set_bind_group(0, &gpu.pipelines.bind_texture(spare, &sampler), &[]);
                pass.set_viewport(
                    over.min.x,
                    over.min.y,
                    over.size().x,
                    over.size().y,
                    0.0,
                    1.0,
                );
                gpu.cover_scissor(&mut pass, Pipeline::Stretch);
            }
        }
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

/// Adds the pixels in which some boxes of the world show.
pub fn add_boxes(scene: &SceneView, boxes: impl IntoIterator<Item = Aabb>, stale: &mut Damage) {
    let (whole, spill) = (
        scene.viewpoint.rect(),
        SPILL_PIXELS + scene.render_scene.overhang(),
    );
    for bounds in boxes {
        if stale.rects() == [whole] {
            break;
        }
        stale.add(
            scene
                .viewpoint
                .project_aabb(bounds)
                .expanded(spill)
                .intersection(whole),
        );
    }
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

/// Where the edges of an orthographic picture now lie, if it has only been panned and zoomed a little.
fn stretched_edges(before: &Camera, now: &Viewpoint) -> Option<Rect> {
    let Camera {
        target, distance, ..
    } = *now.camera();
    let is_alike = before.projection == Projection::Orthographic
        && Camera {
            target,
            distance,
            ..*before
        } == *now.camera();
    let scale = before.distance / distance;
    let size = now.rect().size() * scale;
    (is_alike && scale <= MOST_STRETCH)
        .then_some(Rect::new(now.project(before.target)? - size * 0.5, size))
}
