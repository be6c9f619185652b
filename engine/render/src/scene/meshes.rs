//! Draws meshes, with one call for all the items that share a mesh and a texture.

use std::{
    hash::{BuildHasher, Hash},
    ops::Range,
    sync::{Arc, LazyLock},
};

use maquette_draw::{Body, Item, SceneView, Shading};
use maquette_geom::{self as geom, Alpha, Bitmap, Sampling, TriMesh};
use rustc_hash::FxBuildHasher;

use super::{mesh::Mesh, proxy, shared::Geometry};
use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality, Surface},
    texture::Texture,
};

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
    lightmap: Option<Arc<Texture>>,
    surface: Surface,
    /// Brings alike items together. Order decides which of two coincident faces shows, so this
    /// comes from their contents: addresses would give another picture on every run.
    likeness: u64,
}

struct Call {
    held: Held,
    translucent: bool,
    culled: Option<wgpu::Face>,
    proxy: Option<u8>,
    instances: Range<u32>,
}

/// One item, in its turn.
struct Entry {
    slot: u32,
    translucent: bool,
    proxy: Option<u8>,
}

/// A rough picture of more triangles than this has proxies for the meshes that are small in it.
const CROWD: u64 = 200_000;
/// A mesh with no more triangles than this is its own proxy.
const SIMPLEST: usize = 24;

/// The texture of a mesh that has only vertex colours.
static BLANK: LazyLock<geom::Texture> = LazyLock::new(geom::Texture::blank);

const LIGHTMAP: Sampling = Sampling {
    alpha: Alpha::Ignore,
    ..Texture::PICTURE
};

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

    /// `visible` holds the slots that may show in each area. Returns how many triangles they have.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        visible: &[Vec<u32>],
        quality: Quality,
    ) -> u64 {
        let triangles_of = |&slot: &u32| match scene.render_scene.item(slot).map(|item| &item.body)
        {
            Some(Body::Mesh { mesh, .. }) => mesh.triangles().len() as u64,
            _ => 0,
        };
        let triangles = visible.iter().flatten().map(triangles_of).sum();
        let has_proxies = quality == Quality::Rough && triangles > CROWD;
        let mut slots = Vec::new();
        let mut calls_by_area = Vec::new();
        for visible in visible {
            let mut calls: Vec<Call> = Vec::new();
            for Entry {
                slot,
                translucent,
                proxy,
            } in self.in_order(gpu, geometry, scene, visible, has_proxies)
            {
                let held = self.held[slot as usize].as_ref();
                let held = held.expect("ordering a mesh makes it resident");
                let is_mirrored = || {
                    scene
                        .render_scene
                        .item(slot)
                        .is_some_and(|item| item.world_from_local.matrix3.determinant() < 0.0)
                };
                let culled = held.mesh.source.is_one_sided().then(|| {
                    if is_mirrored() {
                        wgpu::Face::Front
                    } else {
                        wgpu::Face::Back
                    }
                });
                let index = slots.len() as u32;
                slots.push(slot);
                match calls.last_mut() {
                    Some(call)
                        if (call.translucent, call.culled, call.proxy)
                            == (translucent, culled, proxy)
                            && call.held.is_same(held) =>
                    {
                        call.instances.end += 1;
                    }
                    _ => calls.push(Call {
                        held: held.clone(),
                        translucent,
                        culled,
                        proxy,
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
        triangles
    }

    /// Draws the opaque meshes of an area, or the translucent ones.
    pub fn draw_faces(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        area: usize,
        translucent: bool,
        scene: &SceneView,
        quality: Quality,
    ) {
        for call in self.calls[area]
            .iter()
            .filter(|call| call.translucent == translucent)
        {
            let Held {
                mesh,
                texture,
                lightmap,
                surface,
                ..
            } = &call.held;
            let surface = match scene.shading {
                Shading::Wireframe => return,
                Shading::Textured if *surface == Surface::Lightmapped => *surface,
                Shading::Textured if scene.render_scene.lighting().is_some() => Surface::Lamplit {
                    textured: texture.is_some(),
                },
                Shading::Textured => *surface,
                Shading::Coordinates if !mesh.source.uvs().is_empty() => Surface::Chequered,
                Shading::Solid | Shading::Coordinates | Shading::Light | Shading::Texels => {
                    Surface::Plain
                }
            };
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(
                Layer::Mesh {
                    surface,
                    translucent,
                    culled: call.culled,
                },
                quality,
            )));
            if let Some(texture) = texture {
                pass.set_bind_group(1, &texture.binding, &[]);
            }
            if let (Some(lightmap), Some(uvs)) = (lightmap, &mesh.lightmap_uvs) {
                pass.set_bind_group(2, &lightmap.binding, &[]);
                pass.set_vertex_buffer(2, uvs.slice(..));
            }
            let indices = mesh.faces(gpu, call.proxy);
            gpu.stats.triangles += indices.size() / 12 * call.instances.len() as u64;
            self.draw(gpu, pass, call, indices, (indices.size() / 4) as u32);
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

    /// Makes the meshes among some slots resident. Opaque ones come first, then translucent ones from
    /// back to front.
    fn in_order(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        slots: &[u32],
        has_proxies: bool,
    ) -> Vec<Entry> {
        let forward = scene.viewpoint.camera().forward();
        let (mut opaque, mut translucent) = (Vec::new(), Vec::new());
        for &slot in slots {
            let Some(Body::Mesh {
                mesh,
                color,
                texture,
            }) = scene.render_scene.item(slot).map(|item| &item.body)
            else {
                continue;
            };
            if mesh.triangles().is_empty() || color.alpha() == 0 {
                continue;
            }
            if self.held.len() <= slot as usize {
                self.held
                    .resize(scene.render_scene.slot_count() as usize, None);
            }
            let texture = texture
                .as_ref()
                .or((!mesh.colors().is_empty()).then(|| &*BLANK));
            let held = match &mut self.held[slot as usize] {
                Some(held) if held.key() == key(mesh, texture) => held,
                stale => stale.insert(Held::new(gpu, geometry, mesh, texture)),
            };
            let bounds = scene.render_scene.item_bounds(slot);
            let pixels = || bounds.size().max_element() / scene.viewpoint.finest_pixel_size(bounds);
            let proxy = (has_proxies && mesh.triangles().len() > SIMPLEST)
                .then(pixels)
                .and_then(proxy::level_for);
            if color.is_opaque() && !held.mesh.has_translucent_colors && !blends(texture) {
                opaque.push((held.likeness, proxy, slot));
            } else {
                translucent.push((forward.dot(bounds.centre()), slot, proxy));
            }
        }
        opaque.sort_unstable();
        translucent.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        (opaque.into_iter().map(|(_, proxy, slot)| Entry {
            slot,
            translucent: false,
            proxy,
        }))
        .chain(translucent.into_iter().map(|(_, slot, proxy)| Entry {
            slot,
            translucent: true,
            proxy,
        }))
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
        let mut resident = |bitmap: &Arc<Bitmap>, sampling| {
            let key = (Arc::as_ptr(bitmap).addr(), sampling);
            geometry
                .textures
                .get_or_insert(key, || Texture::new(gpu, bitmap, sampling))
        };
        let texture = source.map(|source| resident(&source.bitmap, source.sampling));
        let lightmap = source
            .and_then(|source| source.lightmap.as_ref())
            .map(|bitmap| resident(bitmap, LIGHTMAP));
        let (surface, ..) = key(mesh, source);
        let likeness = FxBuildHasher.hash_one((
            excerpt(bytemuck::cast_slice(mesh.positions())),
            source.map(|source| excerpt(source.bitmap.rgba())),
        ));
        Self {
            mesh: (geometry.meshes)
                .get_or_insert(Arc::as_ptr(mesh).addr(), || Mesh::new(gpu, mesh)),
            texture,
            lightmap,
            surface,
            likeness,
        }
    }

    fn key(&self) -> Key {
        let address = |texture: &Arc<Texture>| Arc::as_ptr(&texture.source).addr();
        (
            self.surface,
            self.texture
                .as_ref()
                .map(|texture| (address(texture), texture.sampling)),
            self.lightmap.as_ref().map(address),
        )
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && self.key() == other.key()
    }
}

/// What a draw call binds besides the mesh: its texture and its lightmap, by address.
type Key = (Surface, Option<(usize, Sampling)>, Option<usize>);

fn key(mesh: &TriMesh, texture: Option<&geom::Texture>) -> Key {
    let Some(source) = texture else {
        return (Surface::Plain, None, None);
    };
    let address = |bitmap: &Arc<Bitmap>| Arc::as_ptr(bitmap).addr();
    let surface = if source.lightmap.is_some() && !mesh.lightmap_uvs().is_empty() {
        Surface::Lightmapped
    } else if mesh.colors().is_empty() && !blends(texture) && !source.glows() {
        Surface::Textured
    } else {
        Surface::Rich
    };
    (
        surface,
        Some((address(&source.bitmap), source.sampling)),
        source.lightmap.as_ref().map(address),
    )
}

fn blends(texture: Option<&geom::Texture>) -> bool {
    texture.is_some_and(|texture| texture.sampling.alpha == Alpha::Blend)
}

/// Enough of some bytes to tell them from most others.
fn excerpt(bytes: &[u8]) -> impl Hash {
    let latter_half = &bytes[bytes.len() / 2..];
    (bytes.len(), &latter_half[..latter_half.len().min(128)])
}
