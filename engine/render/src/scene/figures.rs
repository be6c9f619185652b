//! Draws any number of figures, in painter's order, with one call.
//!
//! Instancing cannot interleave different figures, so each item has its own copy of its vertices,
//! marked with its slot. They are written once, when the item is first seen. What is drawn, and in
//! what order, is then only a matter of indices.

use std::{ops::Range, sync::Arc};

use glam::{Vec3A, Vec4};
use maquette_draw::{Body, Item, SceneView};
use maquette_geom::{Camera, Projection};
use rustc_hash::FxHashMap;

use super::{
    shared::Shared,
    triangles::{Cut, Triangles, Vertex},
};
use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality},
};

pub const FIGURE_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Snorm16x2, 2 => Uint32],
})];

const SPARE_VERTICES: usize = 1 << 14;

/// A rough picture of more figures than this leaves out the strokes of its specks.
const CROWD: usize = 10_000;
/// A speck is a filled figure that is less than this many pixels across.
const SPECK_PIXELS: f32 = 8.0;

pub struct Figures {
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
    index_count: u32,
    /// The first vertex of each figure in it, and its number of indices.
    figures: Vec<(u32, usize)>,
}

enum Prepared {
    Whole,
    /// A range of the patch indices for each area.
    Patches(Vec<Range<u32>>),
}

impl Figures {
    pub fn new(gpu: &Gpu) -> Self {
        let indices = || ListBuffer::new(gpu, "figure indices", wgpu::BufferUsages::INDEX);
        Self {
            held: Vec::new(),
            vertices: vertex_buffer(gpu, 0),
            vertex_count: 0,
            whole: WholeList {
                indices: indices(),
                index_count: 0,
                figures: Vec::new(),
            },
            patch_indices: indices(),
            prepared: Prepared::Whole,
        }
    }

    /// Lets go of a slot's triangles unless they are of its item's figure.
    pub fn follow(&mut self, slot: u32, item: Option<&Item>) {
        let is_stale = |held: &mut Held| match item.map(|item| &item.body) {
            Some(Body::Figure { figure, .. }) => !Arc::ptr_eq(figure, &held.triangles.source),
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
            .resize_with(scene.stage.slot_count() as usize, || None);
        self.tessellate(gpu, shared, scene, &slots);
        self.upload(gpu, &slots);
        self.simplify(scene, &slots, quality);

        let mut indices = Vec::new();
        if is_whole {
            let entry = |(first, indices): (u32, &[u32])| (first, indices.len());
            let figures = Vec::from_iter(placed(&self.held, &slots).map(entry));
            if !self.whole.can_draw(&figures) {
                append_indices(&self.held, &slots, &mut indices);
                self.whole.indices.replace(gpu, &indices);
                self.whole.index_count = indices.len() as u32;
                self.whole.figures = figures;
            }
            self.prepared = Prepared::Whole;
        } else {
            let append = |slots: &Vec<u32>| append_indices(&self.held, slots, &mut indices);
            self.prepared = Prepared::Patches(ordered.iter().map(append).collect());
            self.patch_indices.replace(gpu, &indices);
        }
    }

    pub fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass, area: usize, quality: Quality) {
        let (indices, range) = match &self.prepared {
            Prepared::Whole => (&self.whole.indices, 0..self.whole.index_count),
            Prepared::Patches(ranges) => (&self.patch_indices, ranges[area].clone()),
        };
        if !range.is_empty() {
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::Figure, quality)));
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            pass.set_index_buffer(indices.slice(), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(range, 0, 0..1);
            gpu.stats.draw_calls += 1;
        }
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
            let Some(Body::Figure { figure, stroke, .. }) =
                scene.stage.item(slot).map(|item| &item.body)
            else {
                continue;
            };
            let held = &mut self.held[slot as usize];
            let known = held.as_ref().map(|held| held.triangles.cut);
            let bounds = scene.stage.item_bounds(slot);
            let cut = Cut::choose(&scene.viewpoint, figure, *stroke, bounds, known);
            if known == Some(cut) {
                continue;
            }
            *held = shared.get(&cut).map(Held::new);
            if held.is_none() {
                let job = *job_of_cut.entry(cut).or_insert_with(|| {
                    jobs.push((cut, figure));
                    jobs.len() - 1
                });
                waiting.push((slot, job));
            }
        }
        gpu.stats.figures_tessellated += jobs.len() as u32;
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
                let bounds = scene.stage.item_bounds(slot);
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
    /// Whether it has these figures in this order, and not too many others. The others are out of
    /// sight, so drawing them changes nothing.
    fn can_draw(&self, figures: &[(u32, usize)]) -> bool {
        let mut listed = self.figures.iter();
        self.figures.len() <= figures.len() + figures.len() / 4
            && (figures.iter()).all(|figure| listed.any(|other| other == figure))
    }

    fn forget(&mut self) {
        self.figures.clear();
        self.index_count = 0;
    }
}

fn vertex_buffer(gpu: &Gpu, vertices: usize) -> wgpu::Buffer {
    let size = (vertices + vertices / 2 + SPARE_VERTICES) * size_of::<Vertex>();
    gpu.buffer("figure vertices", wgpu::BufferUsages::VERTEX, size as u64)
}

/// The first vertex and the indices of each of these slots that has anything to draw.
fn placed<'a>(held: &'a [Option<Held>], slots: &[u32]) -> impl Iterator<Item = (u32, &'a [u32])> {
    (slots.iter().flat_map(|&slot| &held[slot as usize]))
        .filter_map(|held| Some((held.first_vertex?, held.indices())))
        .filter(|(_, indices)| !indices.is_empty())
}

fn append_indices(held: &[Option<Held>], slots: &[u32], out: &mut Vec<u32>) -> Range<u32> {
    let start = out.len() as u32;
    out.reserve(placed(held, slots).map(|(_, indices)| indices.len()).sum());
    for (first, indices) in placed(held, slots) {
        out.extend(indices.iter().map(|index| first + index));
    }
    start..out.len() as u32
}

/// The figures among some slots, in the order in which they are painted.
fn back_to_front(scene: &SceneView, slots: &[u32]) -> Vec<u32> {
    let viewer = viewer(scene.viewpoint.camera());
    let mut figures = Vec::from_iter(slots.iter().filter_map(|&slot| {
        let item = scene.stage.item(slot)?;
        matches!(item.body, Body::Figure { .. }).then(|| (nearness(viewer, item), item.rank, slot))
    }));
    figures.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    figures.into_iter().map(|(.., slot)| slot).collect()
}

/// The eye as a homogeneous point. An orthographic one is infinitely far away.
fn viewer(camera: &Camera) -> Vec4 {
    match camera.projection {
        Projection::Perspective => camera.eye().extend(1.0),
        Projection::Orthographic => (-camera.forward()).extend(0.0),
    }
}

/// Grows as a figure's plane comes nearer. The plane is rounded before the camera has any part in
/// it, so figures that tie do so from every side.
fn nearness(viewer: Vec4, item: &Item) -> f32 {
    const NORMAL_STEPS: f32 = 1024.0;
    const STEPS_PER_METRE: f32 = 8192.0;
    let axes = item.world_from_local.matrix3;
    let normal = axes.x_axis.cross(axes.y_axis);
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
