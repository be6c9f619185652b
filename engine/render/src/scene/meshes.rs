//! Draws meshes, with one call for all the items that share a mesh and a material.

use std::ops::Range;

use maquette_draw::{Body, Item, SceneView};
use maquette_geom::Rect;

use super::{
    lights::Lights,
    proxy,
    replica::SPILL_PIXELS,
    residents::{Held, Residents},
    shared::Geometry,
    specks::{self, Speck, Specks},
};
use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality, Surface},
    vertex_layouts,
};

pub struct Meshes {
    pub residents: Residents,
    pub specks: Specks,
    /// The slots to draw, in order.
    slots: Vec<u32>,
    slot_buffer: ListBuffer,
    /// The draw calls of each area.
    calls: Vec<Vec<Call>>,
}

struct Call {
    held: Held,
    translucent: bool,
    culled: Option<wgpu::Face>,
    proxy: Option<u8>,
    instances: Range<u32>,
}

/// What decides how faces are drawn, besides their materials.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub shading: maquette_draw::Shading,
    pub quality: Quality,
    pub lights: &'a Lights,
    /// Whether shaders are [sketched](crate::pipelines::LitShader::sketched).
    pub is_sketch: bool,
}

/// One item, in its turn.
struct Entry {
    slot: u32,
    translucent: bool,
    proxy: Option<u8>,
}

/// A rough picture of more triangles than this has proxies for the meshes that are small in it.
pub const CROWD: u64 = 200_000;
/// A mesh with no more triangles than this is its own proxy.
const SIMPLEST: usize = 24;

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            residents: Residents::default(),
            specks: Specks::new(gpu),
            slots: Vec::new(),
            slot_buffer: ListBuffer::new(gpu, "mesh slots", wgpu::BufferUsages::VERTEX),
            calls: Vec::new(),
        }
    }

    /// `visible` holds the slots that may show in each area. Returns how many triangles they have.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        areas: &[Rect],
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
        // Specks are one list, which is drawn whole.
        let mut specks = (has_proxies && areas.len() == 1).then(Vec::new);
        let mut slots = Vec::new();
        let mut calls_by_area = Vec::new();
        for (area, visible) in areas.iter().zip(visible) {
            let mut calls: Vec<Call> = Vec::new();
            for Entry {
                slot,
                translucent,
                proxy,
            } in self.in_order(gpu, geometry, scene, visible, has_proxies, &mut specks)
            {
                let held = self.residents.get(slot);
                let culled = culled_face(scene, slot, held);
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
            // Terrain comes last, since most things stand in front of it.
            let (
                frustum,
                Residents {
                    terrains, setting, ..
                },
            ) = (
                scene.viewpoint.frustum(area.expanded(SPILL_PIXELS)),
                &mut self.residents,
            );
            for (slot, held) in terrains.parts_in(gpu, geometry, *setting, &frustum) {
                let is_faded = |item: &Item| matches!(item.body, Body::Terrain { color, .. } if !color.is_opaque());
                let index = slots.len() as u32;
                slots.push(slot);
                calls.push(Call {
                    culled: culled_face(scene, slot, &held),
                    held,
                    translucent: scene.render_scene.item(slot).is_some_and(is_faded),
                    proxy: None,
                    instances: index..index + 1,
                });
            }
            calls_by_area.push(calls);
        }
        self.calls = calls_by_area;
        self.specks.replace(gpu, &specks.unwrap_or_default());
        if slots != self.slots {
            self.slot_buffer.replace(gpu, &slots);
            self.slots = slots;
        }
        triangles
    }

    /// Whether any of the calls shades its pixels one by one.
    pub fn are_any_lit(&self, scene: &SceneView) -> bool {
        self.calls.iter().flatten().any(|Call { held, .. }| {
            let surface =
                held.material
                    .surface(&held.mesh, scene.shading, false, Default::default());
            matches!(surface, Some(Surface::Lit(_)))
        })
    }

    /// Draws the opaque meshes of an area, or the translucent ones.
    pub fn draw_faces(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        area: usize,
        translucent: bool,
        style: Style,
    ) {
        let lamps = style.lights.kinds();
        for call in self
            .with_faces(area)
            .filter(|call| call.translucent == translucent)
        {
            let Held { mesh, material, .. } = &call.held;
            let surface = match material.surface(mesh, style.shading, translucent, lamps) {
                Some(Surface::Lit(shader)) if style.is_sketch => Surface::Lit(shader.sketched()),
                Some(surface) => surface,
                None => return,
            };
            let layer = Layer::Mesh {
                surface,
                translucent,
                culled: call.culled,
            };
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(layer, style.quality)));
            match surface {
                Surface::Plain | Surface::Chequered => {}
                Surface::Textured | Surface::Rich | Surface::Lightmapped => {
                    pass.set_bind_group(1, &material.color_map().binding, &[]);
                    if let (Some(lightmap), Some(uvs)) = (material.light_map(), &mesh.lightmap_uvs)
                    {
                        pass.set_bind_group(2, &lightmap.binding, &[]);
                        pass.set_vertex_buffer(2, uvs.slice(..));
                    }
                }
                Surface::Lit(shader) => {
                    pass.set_bind_group(1, style.lights.binding(), &[]);
                    pass.set_bind_group(2, material.binding(gpu), &[]);
                    let uvs = mesh
                        .lightmap_uvs
                        .as_ref()
                        .filter(|_| shader.reads_lightmap_uvs());
                    let detail = shader.reads_detail().then(|| mesh.detail(gpu));
                    pass.set_vertex_buffer(2, uvs.unwrap_or(&mesh.vertices).slice(..));
                    pass.set_vertex_buffer(3, detail.unwrap_or(&mesh.vertices).slice(..));
                }
            }
            let indices = mesh.faces(gpu, call.proxy);
            gpu.stats.triangles += indices.size() / 12 * call.instances.len() as u64;
            self.draw(gpu, pass, call, indices, (indices.size() / 4) as u32);
        }
    }

    /// Draws the lines and the points of the meshes of an area.
    pub fn draw_strokes(
        &self,
        gpu: &mut Gpu,
        pass: &mut wgpu::RenderPass,
        area: usize,
        quality: Quality,
    ) {
        let count =
            |vertices: &wgpu::Buffer| (vertices.size() / vertex_layouts::MESH.array_stride) as u32;
        for Call {
            held, instances, ..
        } in &self.calls[area]
        {
            if let Some(ends) = &held.mesh.lines {
                pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::Lines, quality)));
                pass.set_vertex_buffer(0, ends.slice(..));
                pass.set_vertex_buffer(1, self.slot_buffer.slice());
                pass.draw(0..count(ends), instances.clone());
                gpu.stats.draw_calls += 1;
            }
            if let Some(points) = &held.mesh.points {
                pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::Points, quality)));
                pass.set_vertex_buffer(0, points.slice(..));
                for &slot in &self.slots[instances.start as usize..instances.end as usize] {
                    pass.draw(4 * slot..4 * slot + 4, 0..count(points));
                    gpu.stats.draw_calls += 1;
                }
            }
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
        for call in self.with_faces(area) {
            let (indices, count) = call.held.mesh.edges(gpu);
            self.draw(gpu, pass, call, indices, *count);
        }
    }

    fn with_faces(&self, area: usize) -> impl Iterator<Item = &Call> {
        self.calls[area]
            .iter()
            .filter(|call| !call.held.mesh.source.triangles().is_empty())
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
    /// back to front. Tiny ones of a plain colour go into `specks`, if there is such a list.
    fn in_order(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        scene: &SceneView,
        slots: &[u32],
        has_proxies: bool,
        specks: &mut Option<Vec<Speck>>,
    ) -> Vec<Entry> {
        let forward = scene.viewpoint.camera().forward();
        let (mut opaque, mut translucent) = (Vec::new(), Vec::new());
        for &slot in slots {
            let Some(Body::Mesh { mesh, color, .. }) =
                scene.render_scene.item(slot).map(|item| &item.body)
            else {
                continue;
            };
            if mesh.triangles().is_empty() && !mesh.has_strokes() || color.alpha() == 0 {
                continue;
            }
            let Some(held) = self.residents.hold(gpu, geometry, scene.render_scene, slot) else {
                continue;
            };
            let bounds = scene.render_scene.item_bounds(slot);
            let pixels = has_proxies
                .then(|| bounds.size().max_element() / scene.viewpoint.finest_pixel_size(bounds));
            let proxy = pixels
                .filter(|_| mesh.triangles().len() > SIMPLEST)
                .and_then(proxy::level_for);
            let is_opaque = color.is_opaque() && !held.blends;
            let is_plain = || {
                !mesh.has_strokes()
                    && held
                        .material
                        .surface(&held.mesh, scene.shading, false, Default::default())
                        == Some(Surface::Plain)
            };
            if let Some(specks) = specks
                && pixels.is_some_and(|pixels| pixels > 0.0 && pixels <= specks::MOST_PIXELS)
                && is_opaque
                && is_plain()
            {
                specks.push(Speck::new(bounds, *color));
            } else if is_opaque {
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

fn culled_face(scene: &SceneView, slot: u32, held: &Held) -> Option<wgpu::Face> {
    let is_mirrored = |item: &Item| item.world_from_local.matrix3.determinant() < 0.0;
    held.mesh.source.is_one_sided().then(|| {
        match scene.render_scene.item(slot).is_some_and(is_mirrored) {
            true => wgpu::Face::Front,
            false => wgpu::Face::Back,
        }
    })
}
