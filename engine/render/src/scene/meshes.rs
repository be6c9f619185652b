//! Draws meshes, with one call for all the items that share a mesh and a texture.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
    sync::{Arc, LazyLock, OnceLock},
};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use maquette_draw::{Body, Item, SceneView, Shading};
use maquette_geom::{self as geom, Alpha, Bitmap, Color, TriMesh};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::shared::Geometry;
use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality, Surface},
    texture::Texture,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: [i16; 4],
    uv: Vec2,
    color: [u8; 4],
}
const _: () = assert!(size_of::<Vertex>() == 32);

pub const MESH_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 2 => Float32x2, 4 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![3 => Uint32],
    }),
];

pub struct Meshes {
    /// By slot.
    held: Vec<Option<Held>>,
    /// The slots to draw, in order.
    slots: Vec<u32>,
    slot_buffer: ListBuffer,
    /// The draw calls of each area.
    calls: Vec<Vec<Call>>,
}

#[derive(Clone)]
struct Held {
    mesh: Arc<Mesh>,
    texture: Option<Arc<Texture>>,
    surface: Surface,
    /// Brings alike items together. Order decides which of two coincident faces shows, so this
    /// comes from their contents: addresses would give another picture on every run.
    likeness: u64,
}

struct Call {
    held: Held,
    translucent: bool,
    instances: Range<u32>,
}

/// A mesh on the GPU.
pub struct Mesh {
    source: Arc<TriMesh>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Pairs of indices and their number, made when a wireframe first needs them.
    edges: OnceLock<(wgpu::Buffer, u32)>,
    has_translucent_colors: bool,
}

/// The texture of a mesh that has only vertex colours.
static BLANK: LazyLock<geom::Texture> = LazyLock::new(|| {
    Arc::new(Bitmap::new(UVec2::ONE, Color::WHITE.0.into()).expect("it is one pixel")).into()
});

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            held: Vec::new(),
            slots: Vec::new(),
            slot_buffer: ListBuffer::new(gpu, "mesh slots", wgpu::BufferUsages::VERTEX),
            calls: Vec::new(),
        }
    }

    /// Lets go of a slot's mesh and texture if its item no longer has that mesh.
    pub fn follow(&mut self, slot: u32, item: Option<&Item>) {
        let is_stale = |held: &mut Held| match item.map(|item| &item.body) {
            Some(Body::Mesh { mesh, .. }) => !Arc::ptr_eq(mesh, &held.mesh.source),
            _ => true,
        };
        if let Some(held) = self.held.get_mut(slot as usize) {
            held.take_if(is_stale);
        }
    }

    /// `visible` holds the slots that may show in each area.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        visible: &[Vec<u32>],
    ) {
        let mut slots = Vec::new();
        let mut calls_by_area = Vec::new();
        for visible in visible {
            let mut calls: Vec<Call> = Vec::new();
            for (slot, translucent) in self.in_order(gpu, geometry, scene, visible) {
                let held = self.held[slot as usize].as_ref();
                let held = held.expect("ordering a mesh makes it resident");
                let index = slots.len() as u32;
                slots.push(slot);
                match calls.last_mut() {
                    Some(call) if call.translucent == translucent && call.held.is_same(held) => {
                        call.instances.end += 1;
                    }
                    _ => calls.push(Call {
                        held: held.clone(),
                        translucent,
                        instances: index..index + 1,
                    }),
                }
            }
            calls_by_area.push(calls);
        }
        self.calls = calls_by_area;
        if slots != self.slots {
            self.slot_buffer.replace(gpu, &slots);
            self.slots = slots;
        }
    }

    /// Draws the opaque meshes of an area, or the translucent ones.
    pub fn draw_faces(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        area: usize,
        translucent: bool,
        shading: Shading,
        quality: Quality,
    ) {
        for call in self.calls[area]
            .iter()
            .filter(|call| call.translucent == translucent)
        {
            let Held {
                mesh,
                texture,
                surface,
                ..
            } = &call.held;
            let surface = match shading {
                Shading::Wireframe => return,
                Shading::Textured => *surface,
                Shading::Coordinates if !mesh.source.uvs().is_empty() => Surface::Chequered,
                Shading::Solid | Shading::Coordinates => Surface::Plain,
            };
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(
                Layer::Mesh {
                    surface,
                    translucent,
                },
                quality,
            )));
            if let Some(texture) = texture {
                pass.set_bind_group(1, &texture.binding, &[]);
            }
            self.draw(
                gpu,
                pass,
                call,
                &mesh.indices,
                3 * mesh.source.triangles().len() as u32,
            );
        }
    }

    pub fn draw_edges(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        area: usize,
        over_faces: bool,
        quality: Quality,
    ) {
        pass.set_pipeline(
            gpu.pipelines
                .get(Pipeline::Scene(Layer::Edges { over_faces }, quality)),
        );
        for call in &self.calls[area] {
            let (indices, count) = call.held.mesh.edges(gpu);
            self.draw(gpu, pass, call, indices, *count);
        }
    }

    fn draw(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        call: &Call,
        indices: &wgpu::Buffer,
        count: u32,
    ) {
        pass.set_vertex_buffer(0, call.held.mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.slot_buffer.slice());
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..count, 0, call.instances.clone());
        gpu.stats.draw_calls += 1;
    }

    /// Makes the meshes among some slots resident, and says of each whether it is translucent.
    /// Opaque ones come first, then translucent ones from back to front.
    fn in_order(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        slots: &[u32],
    ) -> Vec<(u32, bool)> {
        let forward = scene.viewpoint.camera().forward();
        let (mut opaque, mut translucent) = (Vec::new(), Vec::new());
        for &slot in slots {
            let Some(Body::Mesh {
                mesh,
                color,
                texture,
            }) = scene.stage.item(slot).map(|item| &item.body)
            else {
                continue;
            };
            if mesh.triangles().is_empty() || color.alpha() == 0 {
                continue;
            }
            if self.held.len() <= slot as usize {
                self.held.resize(scene.stage.slot_count() as usize, None);
            }
            let texture = texture
                .as_ref()
                .or((!mesh.colors().is_empty()).then(|| &*BLANK));
            let held = match &mut self.held[slot as usize] {
                Some(held) if held.texture_key() == texture.map(texture_key) => held,
                stale => stale.insert(Held::new(gpu, geometry, mesh, texture)),
            };
            if color.is_opaque() && !held.mesh.has_translucent_colors && !blends(texture) {
                opaque.push((held.likeness, slot));
            } else {
                translucent.push((forward.dot(scene.stage.item_bounds(slot).centre()), slot));
            }
        }
        opaque.sort_unstable();
        translucent.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        (opaque.into_iter().map(|(_, slot)| (slot, false)))
            .chain(translucent.into_iter().map(|(_, slot)| (slot, true)))
            .collect()
    }
}

impl Held {
    fn new(
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        mesh: &Arc<TriMesh>,
        source: Option<&geom::Texture>,
    ) -> Self {
        let texture = source.map(|source| {
            (geometry.textures).get_or_insert(texture_key(source), || {
                Texture::new(gpu, &source.bitmap, source.sampling)
            })
        });
        let surface = match source {
            None => Surface::Plain,
            Some(_) if mesh.colors().is_empty() && !blends(source) => Surface::Textured,
            Some(_) => Surface::Rich,
        };
        let likeness = FxBuildHasher.hash_one((
            excerpt(bytemuck::cast_slice(mesh.positions())),
            source.map(|source| excerpt(source.bitmap.rgba())),
        ));
        Self {
            mesh: (geometry.meshes)
                .get_or_insert(Arc::as_ptr(mesh).addr(), || Mesh::new(gpu, mesh)),
            texture,
            surface,
            likeness,
        }
    }

    fn texture_key(&self) -> Option<(usize, geom::Sampling)> {
        let texture = self.texture.as_ref()?;
        Some((Arc::as_ptr(&texture.source).addr(), texture.sampling))
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && self.texture_key() == other.texture_key()
    }
}

fn texture_key(texture: &geom::Texture) -> (usize, geom::Sampling) {
    (Arc::as_ptr(&texture.bitmap).addr(), texture.sampling)
}

fn blends(texture: Option<&geom::Texture>) -> bool {
    texture.is_some_and(|texture| texture.sampling.alpha == Alpha::Blend)
}

/// Enough of some bytes to tell them from most others.
fn excerpt(bytes: &[u8]) -> impl Hash {
    let latter_half = &bytes[bytes.len() / 2..];
    (bytes.len(), &latter_half[..latter_half.len().min(128)])
}

impl Mesh {
    fn new(gpu: &mut Gpu, source: &Arc<TriMesh>) -> Self {
        let (vertices, triangles) = vertices_of(source);
        Self {
            source: Arc::clone(source),
            has_translucent_colors: source.colors().iter().any(|color| !color.is_opaque()),
            vertices: resident(gpu, "mesh vertices", wgpu::BufferUsages::VERTEX, &vertices),
            indices: resident(gpu, "mesh indices", wgpu::BufferUsages::INDEX, &triangles),
            edges: OnceLock::new(),
        }
    }

    fn edges(&self, gpu: &mut Gpu) -> &(wgpu::Buffer, u32) {
        self.edges.get_or_init(|| {
            let (vertices, triangles) = vertices_of(&self.source);
            let mut edges = Vec::from_iter(
                triangles
                    .into_iter()
                    .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]),
            );
            let mut places = FxHashSet::default();
            edges.retain(|ends| {
                let [a, b] =
                    ends.map(|end| vertices[end as usize].position.to_array().map(f32::to_bits));
                places.insert([a.min(b), a.max(b)])
            });
            (
                resident(gpu, "mesh edges", wgpu::BufferUsages::INDEX, &edges),
                2 * edges.len() as u32,
            )
        })
    }
}

fn resident<T: Pod>(
    gpu: &mut Gpu,
    label: &str,
    usage: wgpu::BufferUsages,
    items: &[T],
) -> wgpu::Buffer {
    let size = size_of_val(items) as u64;
    let buffer = gpu.buffer(label, usage, size);
    gpu.write(&buffer, 0, items);
    gpu.stats.geometry_bytes += size;
    buffer
}

/// The vertices that the GPU has of a mesh, and the triangles between them.
fn vertices_of(mesh: &TriMesh) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let mut triangles = mesh.triangles().to_vec();
    let vertices = if mesh.normals().is_empty() {
        faceted(mesh, &mut triangles)
    } else {
        let with_normal = |(index, &normal)| vertex(mesh, index, packed(normal));
        (0..).zip(mesh.normals()).map(with_normal).collect()
    };
    (vertices, triangles)
}

/// Gives each triangle vertices with its own normal, shared with neighbours in the same plane.
fn faceted(mesh: &TriMesh, triangles: &mut [[u32; 3]]) -> Vec<Vertex> {
    let mut vertices: Vec<Vertex> = Vec::new();
    let mut latest_copies = vec![None; mesh.positions().len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| mesh.positions()[index as usize]);
        let normal = packed((b - a).cross(c - a));
        for index in triangle {
            let latest = &mut latest_copies[*index as usize];
            latest.take_if(|copy: &mut u32| vertices[*copy as usize].normal != normal);
            *index = *latest.get_or_insert_with(|| {
                vertices.push(vertex(mesh, *index, normal));
                vertices.len() as u32 - 1
            });
        }
    }
    vertices
}

fn vertex(mesh: &TriMesh, index: u32, normal: [i16; 4]) -> Vertex {
    Vertex {
        position: mesh.positions()[index as usize],
        normal,
        uv: mesh.uvs().get(index as usize).copied().unwrap_or_default(),
        color: mesh.colors().get(index as usize).unwrap_or(&Color::WHITE).0,
    }
}

fn packed(normal: Vec3) -> [i16; 4] {
    let scaled = normal.normalize_or(Vec3::Z) * f32::from(i16::MAX);
    scaled.extend(0.0).as_i16vec4().to_array()
}
