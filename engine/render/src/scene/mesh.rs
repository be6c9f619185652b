//! A mesh's buffers on the GPU.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use maquette_geom::{Color, TriMesh};
use rustc_hash::FxHashSet;

use super::{proxy, skin::Pose};
use crate::{gpu::Gpu, vertex_layouts};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: [i16; 4],
    uv: Vec2,
    color: [u8; 4],
}
const _: () = assert!(size_of::<Vertex>() as u64 == vertex_layouts::MESH.array_stride);

/// What the maps after the colour map need of a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Detail {
    tangent: [i16; 4],
    uvs: [Vec2; 4],
}

const _: () = assert!(size_of::<Detail>() as u64 == vertex_layouts::DETAIL.array_stride);

pub struct Mesh {
    pub source: Arc<TriMesh>,
    pub vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Apart from the vertices, since most meshes have none.
    pub lightmap_uvs: Option<wgpu::Buffer>,
    /// Made when a material first needs it.
    detail: OnceLock<wgpu::Buffer>,
    /// The vertices at the ends of its lines, and those of its points.
    pub lines: Option<wgpu::Buffer>,
    pub points: Option<wgpu::Buffer>,
    /// Pairs of indices and their number, made when a wireframe first needs them.
    edges: OnceLock<(wgpu::Buffer, u32)>,
    /// Indices by level, each made when it is first wanted.
    proxies: [OnceLock<Option<wgpu::Buffer>>; proxy::LEVELS],
    pub has_translucent_colors: bool,
    /// What the GPU made it of, if it is a skin that was bent there.
    pose: Option<Pose>,
}

impl Mesh {
    pub fn new(gpu: &mut Gpu, source: &Arc<TriMesh>) -> Self {
        let (corners, triangles) = corners_of(source);
        let vertices = Vec::from_iter(corners.iter().map(|&corner| vertex(source, corner)));
        let lightmap_uvs = (!source.lightmap_uvs().is_empty()).then(|| {
            let uvs = Vec::from_iter(
                corners
                    .iter()
                    .map(|&(index, _)| source.lightmap_uvs()[index as usize]),
            );
            resident(
                gpu,
                "lightmap coordinates",
                wgpu::BufferUsages::VERTEX,
                &uvs,
            )
        });
        let mut strokes = |indices: &[u32]| {
            let vertices =
                Vec::from_iter(indices.iter().map(|&index| vertex(source, (index, [0; 4]))));
            (!indices.is_empty())
                .then(|| resident(gpu, "mesh strokes", wgpu::BufferUsages::VERTEX, &vertices))
        };
        Self {
            source: Arc::clone(source),
            lines: strokes(source.lines().as_flattened()),
            points: strokes(source.points()),
            detail: OnceLock::new(),
            has_translucent_colors: source.colors().iter().any(|color| !color.is_opaque()),
            vertices: resident(gpu, "mesh vertices", vertex_usage(source), &vertices),
            pose: None,
            indices: resident(gpu, "mesh indices", wgpu::BufferUsages::INDEX, &triangles),
            lightmap_uvs,
            edges: OnceLock::new(),
            proxies: Default::default(),
        }
    }

    /// A skinned mesh that shares all but its vertices with its rest mesh.
    pub fn bent(gpu: &mut Gpu, source: &Arc<TriMesh>, pose: Pose) -> Self {
        let rest = &pose.skin.rest;
        Self {
            source: Arc::clone(source),
            vertices: pose.vertices(gpu),
            indices: rest.indices.clone(),
            lightmap_uvs: rest.lightmap_uvs.clone(),
            detail: OnceLock::new(),
            lines: None,
            points: None,
            edges: OnceLock::new(),
            proxies: Default::default(),
            has_translucent_colors: rest.has_translucent_colors,
            pose: Some(pose),
        }
    }

    /// The mesh's own indices, or those of a proxy if it has one at this level.
    pub fn faces(&self, gpu: &mut Gpu, level: Option<u8>) -> &wgpu::Buffer {
        if let Some(pose) = &self.pose {
            return pose.skin.rest.faces(gpu, level);
        }
        let proxy = level.and_then(|level| {
            let make = || {
                let (corners, triangles) = corners_of(&self.source);
                let positions = Vec::from_iter(
                    corners
                        .iter()
                        .map(|&(index, _)| self.source.positions()[index as usize]),
                );
                Some(resident(
                    gpu,
                    "proxy indices",
                    wgpu::BufferUsages::INDEX,
                    &proxy::clustered(&positions, &triangles, level)?,
                ))
            };
            self.proxies[usize::from(level)].get_or_init(make).as_ref()
        });
        proxy.unwrap_or(&self.indices)
    }

    pub fn detail(&self, gpu: &mut Gpu) -> &wgpu::Buffer {
        self.detail.get_or_init(|| {
            if let Some(pose) = &self.pose {
                return pose.detail(gpu);
            }

            let (source, (corners, _)) = (&self.source, corners_of(&self.source));
            // Tangents go with the normals that they were made for.
            let tangents = if source.normals().is_empty() {
                &[]
            } else {
                source.tangents()
            };
            let detail = |&(index, _): &Corner| {
                let index = index as usize;
                let tangent = tangents.get(index).copied().unwrap_or_default();
                let uv = source.uvs().get(index).copied().unwrap_or_default();
                Detail {
                    tangent: (tangent * f32::from(i16::MAX)).as_i16vec4().to_array(),
                    uvs: source.map_uvs().get(index).copied().unwrap_or([uv; 4]),
                }
            };
            resident(
                gpu,
                "mesh detail",
                vertex_usage(source),
                &Vec::from_iter(corners.iter().map(detail)),
            )
        })
    }

    pub fn edges(&self, gpu: &mut Gpu) -> &(wgpu::Buffer, u32) {
        if let Some(pose) = &self.pose {
            return pose.skin.rest.edges(gpu);
        }
        self.edges.get_or_init(|| {
            let (corners, triangles) = corners_of(&self.source);
            let mut edges = Vec::from_iter(
                triangles
                    .into_iter()
                    .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]),
            );
            let mut places = FxHashSet::default();
            edges.retain(|ends| {
                let [a, b] = ends.map(|end| {
                    self.source.positions()[corners[end as usize].0 as usize]
                        .to_array()
                        .map(f32::to_bits)
                });
                places.insert([a.min(b), a.max(b)])
            });
            (
                resident(gpu, "mesh edges", wgpu::BufferUsages::INDEX, &edges),
                2 * edges.len() as u32,
            )
        })
    }
}

pub fn resident<T: Pod>(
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

/// A kernel reads the vertices of a skin, to bend them.
fn vertex_usage(mesh: &TriMesh) -> wgpu::BufferUsages {
    match mesh.influences() {
        [] => wgpu::BufferUsages::VERTEX,
        _ => wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE,
    }
}

/// One of a mesh's vertices, by its index, with a normal.
pub type Corner = (u32, [i16; 4]);

/// The vertices that the GPU has of a mesh, and the triangles between them.
pub fn corners_of(mesh: &TriMesh) -> (Vec<Corner>, Vec<[u32; 3]>) {
    let mut triangles = mesh.triangles().to_vec();
    let corners = if mesh.normals().is_empty() {
        faceted(mesh, &mut triangles)
    } else {
        (0..)
            .zip(mesh.normals().iter().copied().map(packed))
            .collect()
    };
    (corners, triangles)
}

/// Gives each triangle vertices with its own normal, shared with neighbours in the same plane. A skin
/// shares none, since its neighbours leave the plane as it bends.
fn faceted(mesh: &TriMesh, triangles: &mut [[u32; 3]]) -> Vec<Corner> {
    let mut corners: Vec<Corner> = Vec::new();
    let bends = !mesh.influences().is_empty();
    let mut latest_copies = vec![None; mesh.positions().len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| mesh.positions()[index as usize]);
        let normal = packed((b - a).cross(c - a));
        for index in triangle {
            let latest = &mut latest_copies[*index as usize];
            latest.take_if(|copy: &mut u32| bends || corners[*copy as usize].1 != normal);
            *index = *latest.get_or_insert_with(|| {
                corners.push((*index, normal));
                corners.len() as u32 - 1
            });
        }
    }
    corners
}

fn vertex(mesh: &TriMesh, (index, normal): Corner) -> Vertex {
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
