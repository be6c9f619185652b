//! Squares that stand in for meshes of a few pixels, in a rough picture of a crowd.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use maquette_geom::{Aabb, Color};

use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality},
    vertex_layouts,
};

/// A mesh that is wider than this keeps a shape of its own.
pub const MOST_PIXELS: f32 = 6.0;
/// A software adapter draws instances slowly, so each corner of a speck's two triangles is a vertex.
const CORNERS: usize = 6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Speck {
    centre: Vec3,
    half_side: f32,
    color: [u8; 4],
}
const _: () = assert!(size_of::<Speck>() as u64 == vertex_layouts::SPECK.array_stride);

impl Speck {
    /// A square with the area of the largest side of a box.
    pub fn new(bounds: Aabb, color: Color) -> Self {
        let Vec3 { x, y, z } = bounds.size();
        Self {
            centre: bounds.centre(),
            half_side: 0.5 * (x * y).max(y * z).max(z * x).sqrt(),
            color: color.0,
        }
    }
}

pub struct Specks {
    vertices: ListBuffer,
    count: u32,
}

impl Specks {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: ListBuffer::new(gpu, "specks", wgpu::BufferUsages::VERTEX),
            count: 0,
        }
    }

    pub fn replace(&mut self, gpu: &mut Gpu, specks: &[Speck]) {
        let corners = Vec::from_iter(specks.iter().map(|&speck| [speck; CORNERS]));
        self.vertices.replace(gpu, corners.as_flattened());
        self.count = specks.len() as u32;
    }

    pub fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass) {
        if self.count > 0 {
            pass.set_pipeline(
                gpu.pipelines
                    .get(Pipeline::Scene(Layer::Speck, Quality::Rough)),
            );
            pass.set_vertex_buffer(0, self.vertices.slice());
            pass.draw(0..self.count * CORNERS as u32, 0..1);
            gpu.stats.draw_calls += 1;
            gpu.stats.triangles += 2 * u64::from(self.count);
        }
    }
}
