//! Draws any number of paths, in painter's order, with very few calls.
//!
//! Instancing cannot interleave different paths, so each item has its own copy of its vertices,
//! marked with its slot. They are written once, when the item is first seen. What is drawn, and in
//! what order, is then only a matter of indices. Flat paths and gradients share a call, and
//! each picture takes its own. Batches of sprites take their turns among them.

use std::{ops::Range, sync::Arc};

use glam::{Vec3A, Vec4};
use maquette_draw::{Body, Item, SceneView};
use maquette_geom::{Camera, Projection};
use rustc_hash::FxHashMap;

use super::{
    patterns::{Patterns, Shading},
    shared::Shared,
    sprites::Batches,
    triangles::{Cut, Triangles, Vertex},
};
use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality},
    texture::Texture,
};

const SPARE_VERTICES: usize = 1 << 14;

/// A rough picture of more paths than this leaves out the strokes of its specks.
const CROWD: usize = 10_000;
/// A speck is a filled path that is less than this many pixels across.
const SPECK_PIXELS: f32 = 8.0;

/// Between two gradients, flat paths with more indices than this are worth a call of their own.
const LONGEST_BRIDGE: usize = 1 << 16;

pub struct Paths {
    pub patterns: Patterns,
    sprites: Batches,
    /// By slot.
    held: Vec<Option<Held>>,
    /// Only ever appended to. When it is full it is replaced, which sheds what is no longer used.
    vertices: wgpu::Buffer,
    vertex_count: usize,
    whole: WholeList,
    patch_indices: ListBuffer,
    prepared: Prepared,
}

struct Held {
    triangles: Arc<Triangles>,
    first_vertex: Option<u32>,
    /// Whether the frame being prepared draws the fill alone.
    omits_stroke: bool,
}

/// The indices of the last full redraw, which serve again until the camera finds something new.
struct WholeList {
    indices: ListBuffer,
    calls: Vec<Call>,
    /// The first vertex of each path in it, and its number of indices.
    paths: Vec<(u32, usize)>,
}

enum Prepared {
    Whole,
    /// The calls of each area, over the patch indices.
    Patches(Vec<Vec<Call>>),
}

struct Call {
    shading: Shading,
    /// For sprites, their instances.
    indices: Range<u32>,
}

impl Paths {
    pub fn new(gpu: &Gpu) -> Self {
        let indices = || ListBuffer::new(gpu, "figure indices", wgpu::BufferUsages::INDEX);
        Self {
            patterns: Patterns::new(gpu),
            sprites: Batches::default(),
            held: Vec::new(),
            vertices: vertex_buffer(gpu, 0),
            vertex_count: 0,
            whole: WholeList {
                indices: indices(),
                calls: Vec::new(),
                paths: Vec::new(),
            },
            patch_indices: indices(),
            prepared: Prepared::Whole,
        }
    }

    /// Takes up a slot's pattern, and lets go of its triangles unless they are of its item's path.
    pub fn follow(
        &mut self,
        gpu: &mut Gpu,
        pictures: &mut Shared<usize, Texture>,
        slot: u32,
        item: Option<&Item>,
    ) {
        self.sprites.follow(gpu, pictures, slot, item);
        let shading = self.patterns.shading(slot);
        self.patterns.follow(gpu, pictures, slot, item);
        if shading != self.patterns.shading(slot) {
            self.whole.forget();
        }
        let is_stale = |held: &mut Held| match item.map(|item| &item.body) {
            Some(Body::Path { geometry, .. }) => !Arc::ptr_eq(geometry, &held.triangles.source),
            _ => true,
        };
        if let Some(held) = self.held.get_mut(slot as usize)
            && held.take_if(is_stale).is_some()
        {
            self.whole.forget();
        }
    }

    /// `visible` holds the slots that may show in each area.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        shared: &mut Shared<Cut, Triangles>,
        scene: &SceneView,
        visible: &[Vec<u32>],
        is_whole: bool,
        quality: Quality,
    ) {
        let ordered = Vec::from_iter(visible.iter().map(|slots| back_to_front(scene, slots)));
        let slots = ordered.concat();
        self.held
            .resize_with(scene.render_scene.slot_count() as usize, || None);
        self.tessellate(gpu, shared, scene, &slots);
        self.upload(gpu, &slots);
        self.simplify(scene, &slots, quality);

        let has_sprites = self.sprites.upload(gpu, scene.render_scene, &slots);
        let mut indices = Vec::new();
        if is_whole && !has_sprites {
            let entry = |(_, first, indices): (u32, u32, &[u32])| (first, indices.len());
            let paths = Vec::from_iter(placed(&self.held, &slots).map(entry));
            if !self.whole.can_draw(&paths) {
                self.whole.calls = self.append_indices(&slots, &mut indices);
                self.whole.indices.replace(gpu, &indices);
                self.whole.paths = paths;
            }
            self.prepared = Prepared::Whole;
        } else {
            let append = |slots: &Vec<u32>| self.append_indices(slots, &mut indices);
            self.prepared = Prepared::Patches(ordered.iter().map(append).collect());
            self.patch_indices.replace(gpu, &indices);
        }
    }

    pub fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass, area: usize, quality: Quality) {
        let (indices, calls) = match &self.prepared {
            Prepared::Whole => (&self.whole.indices, &self.whole.calls),
            Prepared::Patches(calls) => (&self.patch_indices, &calls[area]),
        };
        for call in calls {
            let layer = match call.shading {
                Shading::Sprites { slot } => {
                    pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::Sprite, quality)));
                    self.sprites.draw(pass, slot, call.indices.clone());
                    gpu.stats.draw_calls += 1;
                    continue;
                }
                Shading::Flat => Layer::Path,
                Shading::Gradient => Layer::GradientPath,
                Shading::Picture { slot } => {
                    let texture = self.patterns.texture(slot);
                    let texture = texture.expect("calls are made again when a shading changes");
                    pass.set_bind_group(1, &texture.binding, &[]);
                    Layer::PicturePath
                }
            };
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(layer, quality)));
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            pass.set_index_buffer(indices.slice(), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(call.indices.clone(), 0, 0..1);
            gpu.stats.draw_calls += 1;
        }
    }

    /// Lists the triangles of these slots, and returns the calls that draw them.
    fn append_indices(&self, slots: &[u32], out: &mut Vec<u32>) -> Vec<Call> {
        out.reserve(
            placed(&self.held, slots)
                .map(|(.., indices)| indices.len())
                .sum(),
        );
        let mut calls: Vec<Call> = Vec::new();
        for &slot in slots {
            if let Some(instances) = self.sprites.instances(slot) {
                match calls.last_mut() {
                    Some(Call {
                        shading: Shading::Sprites { slot: last },
                        indices,
                    }) if indices.end == instances.start
                        && self.sprites.share_an_atlas(*last, slot) =>
                    {
                        indices.end = instances.end
                    }
                    _ => calls.push(Call {
                        shading: Shading::Sprites { slot },
                        indices: instances,
                    }),
                }
            }
            let Some((_, first, indices)) = placed(&self.held, &[slot]).next() else {
                continue;
            };
            let (shading, start) = (self.patterns.shading(slot), out.len() as u32);
            out.extend(indices.iter().map(|index| first + index));
            let end = out.len() as u32;
            if let [.., before, between] = &calls[..]
                && [before.shading, between.shading, shading]
                    == [Shading::Gradient, Shading::Flat, Shading::Gradient]
                && between.indices.len() <= LONGEST_BRIDGE
            {
                calls.pop();
            }
            match calls.last_mut() {
                Some(call) if call.shading == shading => call.indices.end = end,
                _ => calls.push(Call {
                    shading,
                    indices: start..end,
                }),
            }
        }
        calls
    }

    /// Gives each of these slots the triangles that the camera calls for.
    fn tessellate(
        &mut self,
        gpu: &mut Gpu,
        shared: &mut Shared<Cut, Triangles>,
        scene: &SceneView,
        slots: &[u32],
    ) {
        let mut jobs = Vec::new();
        let mut job_of_cut = FxHashMap::default();
        let mut waiting = Vec::new();
        for &slot in slots {
            let Some(Body::Path {
                geometry, stroke, ..
            }) = scene.render_scene.item(slot).map(|item| &item.body)
            else {
                continue;
            };
            let held = &mut self.held[slot as usize];
            let known = held.as_ref().map(|held| held.triangles.cut);
            let bounds = scene.render_scene.item_bounds(slot);
            let cut = Cut::choose(&scene.viewpoint, geometry, *stroke, bounds, known);
            if known == Some(cut) {
                continue;
            }
            *held = shared.get(&cut).map(Held::new);
            if held.is_none() {
                let job = *job_of_cut.entry(cut).or_insert_with(|| {
                    jobs.push((cut, geometry));
                    jobs.len() - 1
                });
                waiting.push((slot, job));
            }
        }
        gpu.stats.paths_tessellated += jobs.len() as u32;
        let share = |triangles: Triangles| shared.insert(triangles.cut, triangles);
        let done = Vec::from_iter(Triangles::of_all(&jobs).into_iter().map(share));
        for (slot, job) in waiting {
            self.held[slot as usize] = Some(Held::new(Arc::clone(&done[job])));
        }
    }

    fn simplify(&mut self, scene: &SceneView, slots: &[u32], quality: Quality) {
        let is_crowded = quality == Quality::Rough && slots.len() > CROWD;
        for &slot in slots {
            let is_speck = || {
                let bounds = scene.render_scene.item_bounds(slot);
                let pixel = scene.viewpoint.finest_pixel_size(bounds);
                bounds.size().max_element() < SPECK_PIXELS * pixel
            };
            if let Some(held) = &mut self.held[slot as usize] {
                held.omits_stroke = is_crowded && held.triangles.fill_index_count > 0 && is_speck();
            }
        }
    }

    /// Writes the vertices of those slots that have none on the GPU.
    fn upload(&mut self, gpu: &mut Gpu, slots: &[u32]) {
        let size = |held: &Held| held.triangles.vertices.len();
        let wanted = slots.iter().flat_map(|&slot| &self.held[slot as usize]);
        let missing: usize = (wanted.filter(|held| held.first_vertex.is_none()).map(size)).sum();
        if missing == 0 {
            return;
        }
        if ((self.vertex_count + missing) * size_of::<Vertex>()) as u64 > self.vertices.size() {
            self.vertices = vertex_buffer(gpu, self.held.iter().flatten().map(size).sum());
            self.vertex_count = 0;
            self.whole.forget();
            for held in self.held.iter_mut().flatten() {
                held.first_vertex = None;
            }
        }
        let mut vertices = Vec::with_capacity(missing);
        for &slot in slots {
            if let Some(held) = &mut self.held[slot as usize]
                && held.first_vertex.is_none()
            {
                held.first_vertex = Some((self.vertex_count + vertices.len()) as u32);
                vertices.extend(held.triangles.vertices.iter().map(|&(mut vertex)| {
                    vertex.owner |= slot;
                    vertex
                }));
            }
        }
        gpu.write(&self.vertices, self.vertex_count, &vertices);
        gpu.stats.geometry_bytes += size_of_val(&vertices[..]) as u64;
        self.vertex_count += vertices.len();
    }
}

impl Held {
    fn new(triangles: Arc<Triangles>) -> Self {
        Self {
            triangles,
            first_vertex: None,
            omits_stroke: false,
        }
    }

    fn indices(&self) -> &[u32] {
        let all = &self.triangles.indices;
        if self.omits_stroke {
            &all[..self.triangles.fill_index_count]
        } else {
            all
        }
    }
}

impl WholeList {
    /// Whether it has these paths in this order, and not too many others. The others are out of
    /// sight, so drawing them changes nothing.
    fn can_draw(&self, paths: &[(u32, usize)]) -> bool {
        let mut listed = self.paths.iter();
        self.paths.len() <= paths.len() + paths.len() / 4
            && (paths.iter()).all(|geometry| listed.any(|other| other == geometry))
    }

    fn forget(&mut self) {
        self.paths.clear();
        self.calls.clear();
    }
}

fn vertex_buffer(gpu: &Gpu, vertices: usize) -> wgpu::Buffer {
    let size = (vertices + vertices / 2 + SPARE_VERTICES) * size_of::<Vertex>();
    gpu.buffer("figure vertices", wgpu::BufferUsages::VERTEX, size as u64)
}

/// Each of these slots that has anything to draw, with its first vertex and its indices.
fn placed<'a>(
    held: &'a [Option<Held>],
    slots: &[u32],
) -> impl Iterator<Item = (u32, u32, &'a [u32])> {
    let place = |&slot: &u32| {
        let held = held[slot as usize].as_ref()?;
        Some((slot, held.first_vertex?, held.indices()))
    };
    slots
        .iter()
        .filter_map(place)
        .filter(|(.., indices)| !indices.is_empty())
}

/// The paths and sprites among some slots, in the order in which they are painted.
fn back_to_front(scene: &SceneView, slots: &[u32]) -> Vec<u32> {
    let viewer = viewer(scene.viewpoint.camera());
    let mut paths = Vec::from_iter(slots.iter().filter_map(|&slot| {
        let item = scene.render_scene.item(slot)?;
        let order = match &item.body {
            Body::Path { .. } => [0; 3],
            Body::Sprites { sprites, .. } => sprites.order,
            Body::Mesh { .. } | Body::Terrain { .. } | Body::EditMeshBatch { .. } => return None,
        };
        Some((nearness(viewer, item), (item.rank, order), slot))
    }));
    paths.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    paths.into_iter().map(|(.., slot)| slot).collect()
}

/// The eye as a homogeneous point. An orthographic one is infinitely far away.
fn viewer(camera: &Camera) -> Vec4 {
    match camera.projection {
        Projection::Perspective => camera.eye().extend(1.0),
        Projection::Orthographic => (-camera.forward()).extend(0.0),
    }
}

/// Grows as a path's plane comes nearer. The plane is rounded before the camera has any part in
/// it, so paths that tie do so from every side.
fn nearness(viewer: Vec4, item: &Item) -> f32 {
    const NORMAL_STEPS: f32 = 1024.0;
    const STEPS_PER_METRE: f32 = 8192.0;
    let axes = item.world_from_local.matrix3;
    let normal = axes.x_axis.cross(axes.y_axis).normalize_or_zero();
    let steps = Vec3A::splat(NORMAL_STEPS).extend(STEPS_PER_METRE);
    let plane = normal.extend(-normal.dot(item.world_from_local.translation));
    let plane = (plane * steps).round() / steps;
    let side = plane.dot(viewer);
    let nearness = if viewer.w == 0.0 {
        -plane.w * side.signum()
    } else {
        -side.abs()
    };
    // Adding zero makes a negative zero positive, so that it sorts with the other.
    nearness + 0.0
}
