//! Draws batches, a call for each.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use maquette_draw::{Body, EditMeshBatch, Facet, Item, RenderScene};
use rustc_hash::FxHashMap;

use super::mesh::resident;
use crate::{
    gpu::Gpu,
    pipelines::{Layer, Pipeline, Quality},
    vertex_layouts,
};

/// A facet has three, which differ only in their positions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    fill: [u8; 4],
    edges: [[u8; 4]; 3],
    /// From the lowest bit: whether each edge is bold, two bits for each dot, whether each edge is on the rim,
    /// and whether it is an X-ray.
    marks: u32,
    slot: u32,
}

const _: () = assert!(size_of::<Vertex>() as u64 == vertex_layouts::EDIT_MESH.array_stride);

#[derive(Default)]
pub struct EditMeshes {
    /// By slot.
    held: FxHashMap<u32, (Arc<EditMeshBatch>, wgpu::Buffer)>,
    /// The slots to draw in each area, and whether each shows its dots.
    shown: Vec<Vec<(u32, bool)>>,
}

impl EditMeshes {
    /// Lets go of a slot's vertices if its item no longer has that batch.
    pub fn follow(&mut self, slot: u32, item: Option<&Item>) {
        if self
            .held
            .get(&slot)
            .is_some_and(|(held, _)| !batch_of(item).is_some_and(|batch| Arc::ptr_eq(batch, held)))
        {
            self.held.remove(&slot);
        }
    }

    /// `visible` holds the slots that may show in each area.
    pub fn prepare(&mut self, gpu: &mut Gpu, render_scene: &RenderScene, visible: &[Vec<u32>]) {
        self.shown.clear();
        for slots in visible {
            let mut edit_meshes = Vec::from_iter(
                slots
                    .iter()
                    .filter_map(|&slot| Some((slot, batch_of(render_scene.item(slot))?))),
            );
            // Order decides between facets in one plane, and slots are handed out in no fixed one.
            edit_meshes.sort_by_key(|&(slot, batch)| {
                (render_scene.item(slot).map(|item| item.rank), batch.order)
            });
            for &(slot, batch) in &edit_meshes {
                self.held.entry(slot).or_insert_with(|| {
                    let vertices = Vec::from_iter(
                        batch
                            .facets()
                            .iter()
                            .flat_map(|facet| vertices(facet, slot)),
                    );
                    (
                        batch.clone(),
                        resident(gpu, "chart", wgpu::BufferUsages::VERTEX, &vertices),
                    )
                });
            }
            let has_dots = |slot| {
                matches!(
                    render_scene.item(slot).map(|item| &item.body),
                    Some(Body::EditMeshBatch {
                        highlight: Some(_),
                        ..
                    })
                )
            };
            self.shown.push(
                edit_meshes
                    .into_iter()
                    .map(|(slot, _)| (slot, has_dots(slot)))
                    .collect(),
            );
        }
    }

    pub fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass, area: usize, quality: Quality) {
        for (batch, vertices) in self.shown[area].iter().map(|(slot, _)| &self.held[slot]) {
            pass.set_pipeline(
                gpu.pipelines
                    .get(Pipeline::Scene(Layer::EditMeshBatch, quality)),
            );
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..3 * batch.facets().len() as u32, 0..1);
            gpu.stats.draw_calls += 1;
        }
        let dotted = self.shown[area].iter().filter(|(_, has_dots)| *has_dots);
        for (batch, vertices) in dotted
            .map(|(slot, _)| &self.held[slot])
            .filter(|(batch, _)| batch.has_rim())
        {
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::RimDots, quality)));
            pass.set_vertex_buffer(0, vertices.slice(..));
            // Each corner of a facet has a square of two triangles.
            pass.draw(0..18, 0..batch.facets().len() as u32);
            gpu.stats.draw_calls += 1;
        }
    }
}

fn batch_of(item: Option<&Item>) -> Option<&Arc<EditMeshBatch>> {
    match &item?.body {
        Body::EditMeshBatch { batch, .. } if !batch.facets().is_empty() => Some(batch),
        _ => None,
    }
}

fn vertices(facet: &Facet, slot: u32) -> [Vertex; 3] {
    let marks = (0..3)
        .map(|index| {
            u32::from(facet.is_bold[index]) << index
                | (facet.dots[index] as u32) << (3 + 2 * index)
                | u32::from(facet.is_rim[index]) << (9 + index)
        })
        .sum::<u32>()
        | u32::from(facet.is_x_ray) << 12;
    facet.corners.map(|position| Vertex {
        position,
        fill: facet.fill.0,
        edges: facet.edges.map(|color| color.0),
        marks,
        slot,
    })
}
