//! A render scene as one view needs it on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use maquette_draw::{Body, Item, RenderScene, SceneView};
use maquette_geom::{Aabb, BakedLight, Camera, Color, Projection, Rect};

use super::{
    edit_meshes::EditMeshes,
    lights::{Lights, ShadowCasters},
    material::Setting,
    meshes::{self, Meshes},
    paths::Paths,
    shared::Geometry,
};
use crate::{gpu::Gpu, pipelines::Quality, texture::premultiplied};

/// How far an item may draw beyond its bounds: a hairline's spread, and rounding.
pub const SPILL_PIXELS: f32 = 2.0;

/// Writing this many unchanged instances costs less than starting another write.
const LONGEST_BRIDGE: u32 = 256;

/// Fewer items than this are listed in less time than anyone would notice.
const CROWD: u32 = 1_000;

pub struct Replica {
    pub paths: Paths,
    pub meshes: Meshes,
    pub edit_meshes: EditMeshes,
    pub lights: Lights,
    /// Of the latest redraw of the whole view.
    pub load: Option<Load>,
    /// What the draw calls were made for, if they are rough ones of the whole render scene.
    outlook: Option<Outlook>,
    revision: Option<u64>,
    globals: wgpu::Buffer,
    written_globals: Globals,
    /// One [`Instance`] a slot.
    instances: wgpu::Buffer,
    binding: wgpu::BindGroup,
}

#[derive(Clone, Copy)]
pub struct Load {
    pub items: u32,
    /// Before any proxy takes their place.
    pub triangles: u64,
    pub sprites: usize,
}

#[derive(Clone, Copy)]
struct Outlook {
    revision: u64,
    camera: Camera,
}

/// `stage.wgsl` explains the fields.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Globals {
    clip_from_centred: Mat4,
    centre: Vec3,
    pixel_size: f32,
    background: Vec4,
    towards_key_light: Vec3,
    lift: f32,
}

const _: () = assert!(size_of::<Globals>() == 112);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    x_axis: Vec3,
    color: [u8; 4],
    y_axis: Vec3,
    stroke: [u8; 4],
    origin: Vec3,
    extent: u32,
    z_axis: Vec3,
    pattern: u32,
}

const _: () = assert!(size_of::<Instance>() == 64);

impl Replica {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM;
        let globals = gpu.buffer("globals", usage, size_of::<Globals>() as u64);
        let instances = instance_buffer(gpu, 0);
        let paths = Paths::new(gpu);
        Self {
            meshes: Meshes::new(gpu),
            edit_meshes: EditMeshes::default(),
            lights: Lights::default(),
            load: None,
            outlook: None,
            revision: None,
            binding: gpu
                .pipelines
                .bind_scene([&globals, &instances, paths.patterns.buffer()]),
            paths,
            globals,
            written_globals: Globals::zeroed(),
            instances,
        }
    }

    pub fn binding(&self) -> &wgpu::BindGroup {
        &self.binding
    }

    /// Catches up with the render scene's journal, and lets go of geometry that has left the render scene.
    pub fn follow(&mut self, gpu: &mut Gpu, geometry: &mut Geometry, render_scene: &RenderScene) {
        if self
            .meshes
            .residents
            .follow_setting(Setting::of(render_scene.lighting()))
        {
            self.outlook = None;
        }
        let slot_count = render_scene.slot_count();
        if self.instances.size() < u64::from(slot_count) * size_of::<Instance>() as u64 {
            self.instances = instance_buffer(gpu, slot_count);
            self.bind(gpu);
            self.revision = None;
        }
        let changes = self
            .revision
            .and_then(|seen| render_scene.changes_since(seen));
        let mut slots = match changes {
            Some(changes) => Vec::from_iter(changes.iter().map(|change| change.slot)),
            None => Vec::from_iter(0..slot_count),
        };
        self.revision = Some(render_scene.revision());
        slots.sort_unstable();
        for &slot in &slots {
            self.paths
                .follow(gpu, &mut geometry.pictures, slot, render_scene.item(slot));
            self.meshes.residents.follow(slot, render_scene.item(slot));
            self.edit_meshes.follow(slot, render_scene.item(slot));
        }
        if self.paths.patterns.upload(gpu, &slots) {
            self.bind(gpu);
            slots = Vec::from_iter(0..slot_count);
        }
        for run in slots.chunk_by(|slot, next| next - slot <= LONGEST_BRIDGE) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let instance = |slot| match render_scene.item(slot) {
                Some(item) => Instance::of(item, self.paths.patterns.first_cell(slot)),
                None => Instance::zeroed(),
            };
            let instances = Vec::from_iter((first..=last).map(instance));
            gpu.write(&self.instances, first as usize, &instances);
            gpu.stats.instances_written += instances.len() as u32;
        }
    }

    /// Chooses the detail of each terrain. Returns boxes around the parts that must be drawn again.
    pub fn choose_patches(&mut self, scene: &SceneView, is_hurried: bool) -> Vec<Aabb> {
        let stale = self
            .meshes
            .residents
            .terrains
            .choose(&scene.viewpoint, is_hurried);
        self.outlook.take_if(|_| !stale.is_empty());
        stale
    }

    /// Gets ready to draw what shows in each of some areas of the view.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        areas: &[Rect],
        quality: Quality,
    ) {
        let globals = Globals::of(scene);
        if globals != self.written_globals {
            gpu.write(&self.globals, 0, &[globals]);
            self.written_globals = globals;
        }
        let is_whole = areas == [scene.viewpoint.rect()];
        let is_sketch = is_whole && quality == Quality::Rough;
        let now = Outlook {
            revision: scene.render_scene.revision(),
            camera: *scene.viewpoint.camera(),
        };
        self.outlook
            .take_if(|then| !is_sketch || !then.is_near(&now));
        if self.outlook.is_some() {
            return;
        }
        let mut visible = Vec::from_iter(areas.iter().map(|area| {
            let mut slots = Vec::new();
            let frustum = scene
                .viewpoint
                .frustum(area.expanded(SPILL_PIXELS + scene.render_scene.overhang()));
            scene.render_scene.cull(&frustum, |slot| slots.push(slot));
            slots
        }));
        let (items, slot_count) = (
            visible.first().map_or(0, Vec::len) as u32,
            scene.render_scene.slot_count(),
        );
        // With nearly everything in sight, the rest is listed too. The calls then serve for the next frames.
        if is_sketch && items >= slot_count - slot_count / 8 && items > CROWD {
            visible[0] = Vec::from_iter(
                (0..slot_count).filter(|&slot| scene.render_scene.item(slot).is_some()),
            );
            self.outlook = Some(now);
        }
        // Slot order is kind to the cache, and is usually close to the order of drawing.
        visible.iter_mut().for_each(|slots| slots.sort_unstable());
        gpu.stats.items_listed += visible.iter().map(Vec::len).sum::<usize>() as u32;
        self.paths
            .prepare(gpu, &mut geometry.paths, scene, &visible, is_whole, quality);
        let triangles = self
            .meshes
            .prepare(gpu, geometry, scene, areas, &visible, quality);
        if is_whole {
            let sprites_of =
                |&slot: &u32| match scene.render_scene.item(slot).map(|item| &item.body) {
                    Some(Body::Sprites { sprites, .. }) => sprites.sprites().len(),
                    _ => 0,
                };
            let sprites = visible[0].iter().map(sprites_of).sum();
            self.load = Some(Load {
                items,
                triangles,
                sprites,
            });
        }
        self.edit_meshes.prepare(gpu, scene.render_scene, &visible);
    }

    /// Brings the lights and their shadow maps up to date, if what has been prepared needs them.
    pub fn prepare_lights(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        encoder: &mut wgpu::CommandEncoder,
        scene: &SceneView,
    ) {
        if self.lights.shows_sky(scene) || self.meshes.are_any_lit(scene) {
            let casters = ShadowCasters {
                render_scene: scene.render_scene,
                residents: &mut self.meshes.residents,
                geometry,
                stage: [&self.globals, &self.instances],
            };
            self.lights.prepare(gpu, encoder, scene, casters);
        }
    }

    fn bind(&mut self, gpu: &Gpu) {
        let buffers = [&self.globals, &self.instances, self.paths.patterns.buffer()];
        self.binding = gpu.pipelines.bind_scene(buffers);
    }
}

impl Load {
    /// A scene that has not been drawn yet is taken to be all in sight.
    pub fn or_guess(known: Option<Self>, scene: &SceneView) -> Self {
        known.unwrap_or(Self {
            items: scene.render_scene.slot_count(),
            triangles: 0,
            sprites: 0,
        })
    }

    /// Whether drawing it again takes much longer than stretching its picture.
    pub fn is_heavy(self) -> bool {
        self.items > CROWD || self.sprites > CROWD as usize || self.triangles > meshes::CROWD
    }
}

impl Outlook {
    /// Whether the order and the detail that were chosen for one still look right from the other.
    fn is_near(&self, other: &Self) -> bool {
        let (a, b) = (self.camera, other.camera);
        (self.revision, a.projection) == (other.revision, b.projection)
            && (0.75..1.33).contains(&(a.distance / b.distance))
            && a.target.distance(b.target) < 0.2 * a.distance
            && a.forward().dot(b.forward()) > 0.9
    }
}

fn instance_buffer(gpu: &Gpu, slots: u32) -> wgpu::Buffer {
    let capacity = u64::from(slots) * 5 / 4 + 256;
    let size = capacity * size_of::<Instance>() as u64;
    gpu.buffer("instances", wgpu::BufferUsages::STORAGE, size)
}

impl Globals {
    fn of(scene: &SceneView) -> Self {
        let camera = scene.viewpoint.camera();
        let centred = scene.viewpoint.centred();
        let clip_from_centred = centred.clip_from_world();
        Self {
            clip_from_centred,
            centre: camera.target,
            pixel_size: centred.pixel_size(Vec3::ZERO) / clip_from_centred.w_axis.w,
            background: Color(premultiplied(scene.background)).to_unit(),
            lift: match camera.projection {
                Projection::Perspective => 1.0 + 2e-5,
                // Orthographic depth spans a kilometre or more, so a little goes much further.
                Projection::Orthographic => 1.0 + 4.0 * f32::EPSILON,
            },
            towards_key_light: centred.towards_key_light(),
        }
    }
}

impl Instance {
    fn of(item: &Item, pattern: u32) -> Self {
        let (color, stroke, stroke_width) = match &item.body {
            Body::Path {
                geometry,
                fill,
                stroke,
                ..
            } => (*fill, *stroke, geometry.stroke.map_or(0.0, |pen| pen.width)),
            Body::EditMeshBatch {
                highlight, scale, ..
            } => (
                highlight.unwrap_or(Color::TRANSPARENT),
                Color::TRANSPARENT,
                *scale,
            ),
            Body::Mesh {
                color,
                texture: Some(texture),
                ..
            } => (*color, texture.emission, 0.0),
            Body::Mesh { color, .. }
            | Body::Sprites { color, .. }
            | Body::Terrain { color, .. } => (*color, Color::TRANSPARENT, 0.0),
        };
        let halves = |texels: Vec2| texels.x as u32 | (texels.y as u32) << 16;
        let baked = match &item.body {
            Body::Mesh {
                texture: Some(texture),
                ..
            } => texture.baked.as_deref(),
            Body::Terrain { landscape, .. } => landscape.baked.as_deref(),
            _ => None,
        };
        let (pattern, extent) = match baked {
            Some(BakedLight::Map { area, .. }) => (halves(area.min), halves(area.size())),
            _ => (pattern, f32::to_bits(stroke_width * 0.5)),
        };
        let axes = item.world_from_local.matrix3;
        Self {
            x_axis: axes.x_axis.into(),
            color: color.0,
            y_axis: axes.y_axis.into(),
            stroke: stroke.0,
            origin: item.world_from_local.translation.into(),
            extent,
            z_axis: axes.z_axis.into(),
            pattern,
        }
    }
}
