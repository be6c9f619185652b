//! Shadow maps, side by side in one depth texture.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, uvec2, vec2};
use maquette_draw::{Body, Item, RenderScene};
use maquette_geom::{Aabb, Frustum, Rect};

use crate::{
    gpu::{self, DEPTH_FORMAT, Gpu},
    pipelines::{Pipeline, ShadowPass},
    scene::{
        residents::{Held, Residents},
        shared::Geometry,
    },
};

/// All of clip space.
const WHOLE: Rect = Rect {
    min: Vec2::NEG_ONE,
    max: Vec2::ONE,
};
/// A mesh that glows is the fixture of any lamp that is within the first of these many metres of it,
/// unless it is wider than the second. A fixture does not block its own lamp.
const FIXTURE: [f32; 2] = [0.25, 3.0];

#[derive(Default)]
pub struct Atlas {
    layout: Layout,
    /// Made when it is first wanted.
    depths: Option<wgpu::TextureView>,
    /// Each map, with the part of its clip space that must be drawn again.
    maps: Vec<Option<(ShadowMap, Rect)>>,
}

/// An atlas has as many rows as columns.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub columns: u32,
    /// The texels along the side of one map.
    pub side: u32,
}

/// What a light sees in one direction.
#[derive(Clone, Copy, PartialEq)]
pub struct ShadowMap {
    pub origin: Vec3,
    pub clip_from_offset: Mat4,
    /// How far a lamp at the origin shines. A sun has no limit.
    pub reach: Option<f32>,
}

/// What shadow maps are drawn from.
pub struct ShadowCasters<'a> {
    pub render_scene: &'a RenderScene,
    pub residents: &'a mut Residents,
    pub geometry: &'a mut Geometry,
    /// The buffers of the globals and of the instances.
    pub stage: [&'a wgpu::Buffer; 2],
}

/// `shadow.wgsl` explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    clip_from_offset: Mat4,
    origin: Vec4,
}

/// The part of one map that is being drawn again.
struct Redraw {
    /// These two are in texels of the atlas.
    viewport: Rect,
    scissor: Rect,
    calls: Vec<(Held, Range<u32>)>,
}

impl Layout {
    /// Maps shrink to share 4096² texels, until they are 256² each. Then the atlas grows, up to 8192².
    pub fn new(gpu: &Gpu, maps: u32, finest: u32) -> Self {
        let columns = (maps as f32).sqrt().ceil() as u32;
        let largest = gpu.device.limits().max_texture_dimension_2d.min(8192);
        let shared = if gpu.is_software { 4096 } else { largest };
        let side = |atlas: u32| atlas / columns.max(1);
        Self {
            columns,
            side: side(shared).clamp(256, finest).min(side(largest)),
        }
    }

    fn place_of(self, map: usize) -> Rect {
        let corner = uvec2(map as u32 % self.columns, map as u32 / self.columns) * self.side;
        Rect::new(corner.as_vec2(), Vec2::splat(self.side as f32))
    }
}

impl Atlas {
    /// The number of places for maps that are in use.
    pub fn len(&self) -> usize {
        self.maps.len()
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn depths(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        let size = UVec2::splat((self.layout.columns * self.layout.side).max(1));
        self.depths
            .get_or_insert_with(|| gpu.target("shadow maps", size, DEPTH_FORMAT, 1))
    }

    /// Takes up these maps. Those that it had in the same places keep what was drawn.
    pub fn show(&mut self, layout: Layout, maps: Vec<Option<ShadowMap>>) {
        if layout != self.layout {
            *self = Self {
                layout,
                ..Self::default()
            };
        }
        let with_stale_part = |(index, map): (usize, Option<ShadowMap>)| {
            let known = self.maps.get(index).copied().flatten();
            known
                .filter(|&(known, _)| Some(known) == map)
                .or(map.map(|map| (map, WHOLE)))
        };
        self.maps = maps.into_iter().enumerate().map(with_stale_part).collect();
    }

    /// Notes that something which casts shadows has left a box, or has come into it.
    pub fn disturb(&mut self, bounds: Aabb) {
        for (map, stale) in self.maps.iter_mut().flatten() {
            if *stale != WHOLE && map.reaches(bounds) && map.frustum(WHOLE).may_touch(bounds) {
                let corners = bounds
                    .corners()
                    .map(|corner| map.clip_from_offset * (corner - map.origin).extend(1.0));
                let covered = match corners.iter().all(|corner| corner.w > 0.0) {
                    true => {
                        Rect::from_points(corners.map(|corner| vec2(corner.x, corner.y) / corner.w))
                    }
                    false => WHOLE,
                };
                *stale = stale
                    .union(covered.expanded(4.0 / self.layout.side as f32))
                    .intersection(WHOLE);
            }
        }
    }

    /// How far beyond a change to a terrain the triangles that it moves can reach, in any of the maps.
    pub fn terrain_margin(&self) -> f32 {
        self.maps
            .iter()
            .flatten()
            .map(|(map, _)| map.terrain_cell(self.layout))
            .fold(0.0, f32::max)
    }

    pub fn disturb_all(&mut self) {
        self.maps
            .iter_mut()
            .flatten()
            .for_each(|(_, stale)| *stale = WHOLE);
    }

    /// Draws what is stale, and returns how many maps that was in.
    pub fn draw(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        casters: &mut ShadowCasters,
    ) -> u32 {
        let (mut records, mut instances, mut redraws) = (Vec::new(), Vec::new(), Vec::new());
        for (index, entry) in self.maps.iter_mut().enumerate() {
            let Some((map, stale)) = entry.as_mut().filter(|(_, stale)| !stale.is_empty()) else {
                continue;
            };
            let (area, viewport) = (
                std::mem::replace(stale, Rect::EMPTY),
                self.layout.place_of(index),
            );
            let texel = |clip: Vec2| viewport.centre() + clip * vec2(0.5, -0.5) * viewport.size();
            let scissor = Rect::from_points([area.min, area.max].map(texel))
                .rounded_out()
                .intersection(viewport);
            let frustum = map.frustum(area.expanded(4.0 / self.layout.side as f32));
            let calls = casters.list(
                gpu,
                map,
                self.layout,
                &frustum,
                records.len() as u32,
                &mut instances,
            );
            redraws.push(Redraw {
                viewport,
                scissor,
                calls,
            });
            records.push(Record {
                clip_from_offset: map.clip_from_offset,
                origin: map.origin.extend(0.0),
            });
        }
        if redraws.is_empty() {
            return 0;
        }

        // A buffer cannot be bound while it is empty.
        instances.push([0; 2]);
        let instances = temporary(
            gpu,
            "shadow casters",
            wgpu::BufferUsages::VERTEX,
            &instances,
        );
        let records = temporary(gpu, "shadow maps", wgpu::BufferUsages::STORAGE, &records);
        let binding = gpu
            .pipelines
            .bind_scene([casters.stage[0], casters.stage[1], &records]);
        let is_blank = self.depths.is_none();
        let mut pass = begin_pass(encoder, self.depths(gpu), is_blank);
        pass.set_bind_group(0, &binding, &[]);
        pass.set_vertex_buffer(1, instances.slice(..));
        redraws
            .iter()
            .for_each(|redraw| redraw.draw(gpu, &mut pass, is_blank));
        redraws.len() as u32
    }
}

impl ShadowMap {
    fn reaches(&self, bounds: Aabb) -> bool {
        self.reach
            .is_none_or(|reach| bounds.distance_to(self.origin) < reach)
    }

    /// The most metres that a cell of terrain is across in this map.
    fn terrain_cell(&self, layout: Layout) -> f32 {
        const TEXELS: f32 = 12.0;
        let half_width = self
            .reach
            .unwrap_or_else(|| self.clip_from_offset.row(0).truncate().length().recip());
        TEXELS * 2.0 * half_width / layout.side as f32
    }

    fn frustum(&self, area: Rect) -> Frustum {
        Frustum::of_clip(
            self.clip_from_offset * Mat4::from_translation(-self.origin),
            area,
        )
    }

    fn is_blocked_by(&self, item: &Item, bounds: Aabb) -> bool {
        let glows =
            matches!(&item.body, Body::Mesh { texture: Some(texture), .. } if texture.glows());
        let is_fixture = glows
            && self.reach.is_some()
            && bounds.distance_to(self.origin) < FIXTURE[0]
            && bounds.size().max_element() < FIXTURE[1];
        casts_shadows(item) && !is_fixture
    }
}

impl ShadowCasters<'_> {
    /// The calls that draw what a map sees in a frustum. Each instance is a slot, and the map's `record`.
    fn list(
        &mut self,
        gpu: &mut Gpu,
        map: &ShadowMap,
        layout: Layout,
        frustum: &Frustum,
        record: u32,
        instances: &mut Vec<[u32; 2]>,
    ) -> Vec<(Held, Range<u32>)> {
        let (scene, mut slots, mut terrains) = (self.render_scene, Vec::new(), Vec::new());
        scene.query(
            |bounds| map.reaches(bounds) && frustum.may_touch(bounds),
            |slot| {
                if scene
                    .item(slot)
                    .is_some_and(|item| map.is_blocked_by(item, scene.item_bounds(slot)))
                {
                    terrains.extend(self.residents.terrains.has(slot).then_some(slot));
                    slots.extend(
                        self.residents
                            .hold(gpu, self.geometry, scene, slot)
                            .map(|held| (held.likeness, slot)),
                    );
                }
            },
        );
        slots.sort_unstable();
        let mut calls: Vec<(Held, Range<u32>)> = Vec::new();
        for (_, slot) in slots {
            let (held, index) = (self.residents.get(slot), instances.len() as u32);
            if held.blends && held.mesh.has_translucent_colors {
                continue;
            }
            instances.push([slot, record]);
            match calls.last_mut() {
                Some((last, range)) if last.is_same(held) => range.end += 1,
                _ => calls.push((held.clone(), index..index + 1)),
            }
        }
        for slot in terrains {
            let (patches, index) = (
                self.residents.terrains.casters(
                    gpu,
                    self.geometry,
                    slot,
                    frustum,
                    map.terrain_cell(layout),
                ),
                instances.len() as u32,
            );
            instances.push([slot, record]);
            calls.extend(patches.into_iter().map(|held| (held, index..index + 1)));
        }
        calls
    }
}

impl Redraw {
    fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass, is_blank: bool) {
        let (corner, size) = (self.viewport.min, self.viewport.size());
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        gpu::set_scissor(pass, self.scissor);
        if !is_blank {
            gpu.cover_scissor(pass, Pipeline::Shadow(ShadowPass::Erase));
        }
        for (Held { mesh, material, .. }, instances) in &self.calls {
            let texture = material.color_map();
            let kind = if texture.has_alpha {
                ShadowPass::Holed
            } else {
                ShadowPass::Solid
            };
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Shadow(kind)));
            if texture.has_alpha {
                pass.set_bind_group(1, &texture.binding, &[]);
            }
            let indices = mesh.faces(gpu, None);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(indices.size() / 4) as u32, 0, instances.clone());
            gpu.stats.draw_calls += 1;
        }
    }
}

/// Whether an item blocks light. A faded one does not.
pub fn casts_shadows(item: &Item) -> bool {
    match &item.body {
        Body::Mesh { mesh, color, .. } => {
            mesh.casts_shadows() && color.is_opaque() && !mesh.triangles().is_empty()
        }
        Body::Terrain { color, .. } => color.is_opaque(),
        _ => false,
    }
}

/// A buffer for one frame.
fn temporary<T: Pod>(
    gpu: &mut Gpu,
    label: &str,
    usage: wgpu::BufferUsages,
    items: &[T],
) -> wgpu::Buffer {
    let buffer = gpu.buffer(label, usage, size_of_val(items) as u64);
    gpu.write(&buffer, 0, items);
    buffer
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    depths: &wgpu::TextureView,
    clears: bool,
) -> wgpu::RenderPass<'a> {
    let load = if clears {
        wgpu::LoadOp::Clear(0.0)
    } else {
        wgpu::LoadOp::Load
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("shadow maps"),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depths,
            depth_ops: Some(wgpu::Operations {
                load,
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
