//! Bends skinned meshes on the GPU, so that a new pose sends only the bones' matrices.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use maquette_geom::{Deformation, TriMesh};
use wgpu::BufferUsages as Usage;

use super::{
    mesh::{Mesh, corners_of, resident},
    shared::Shared,
};
use crate::{gpu::Gpu, pipelines::Kernel, vertex_layouts};

/// It matches `skin.wgsl`.
const WORKGROUP: u32 = 64;
/// A mesh with more triangles or vertices might not fit in a storage buffer, and is sent as it was bent.
const LARGEST: usize = 1 << 20;

/// A skinned mesh at rest, which all its poses share.
pub struct Skin {
    pub rest: Mesh,
    influences: wgpu::Buffer,
}

/// A skin and the matrices of its bones.
pub struct Pose {
    pub skin: Arc<Skin>,
    bones: wgpu::Buffer,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Influence {
    bones: [u16; 4],
    weights: [f32; 4],
}

const _: () = assert!(size_of::<Influence>() == 24);

impl Pose {
    /// The pose that a mesh is in, if the GPU can make the mesh from that.
    pub fn of(gpu: &mut Gpu, skins: &mut Shared<usize, Skin>, mesh: &TriMesh) -> Option<Self> {
        let Deformation {
            rest,
            posed_from_mesh,
        } = mesh.deformation()?;
        let can_bend = gpu.can_compute
            && !(rest.influences().is_empty() || rest.has_strokes() || posed_from_mesh.is_empty())
            && [rest.triangles().len(), rest.positions().len()]
                .iter()
                .all(|count| (1..=LARGEST).contains(count));
        can_bend.then(|| {
            let matrices = Vec::from_iter(posed_from_mesh.iter().map(|&matrix| Mat4::from(matrix)));
            let bones = gpu.buffer("bones", Usage::STORAGE, size_of_val(&matrices[..]) as u64);
            gpu.write(&bones, 0, &matrices);
            let skin = skins.get_or_insert(Arc::as_ptr(rest).addr(), || Skin::new(gpu, rest));
            Self { skin, bones }
        })
    }

    pub fn vertices(&self, gpu: &mut Gpu) -> wgpu::Buffer {
        let rest = &self.skin.rest;
        match rest.source.normals().is_empty() {
            true => self.bend(
                gpu,
                Kernel::FlatTriangles,
                &rest.vertices,
                self.vertex_count() / 3,
            ),
            false => self.bend(
                gpu,
                Kernel::SmoothVertices,
                &rest.vertices,
                self.vertex_count(),
            ),
        }
    }

    pub fn detail(&self, gpu: &mut Gpu) -> wgpu::Buffer {
        let at_rest = self.skin.rest.detail(gpu);
        self.bend(gpu, Kernel::Tangents, at_rest, self.vertex_count())
    }

    fn vertex_count(&self) -> u32 {
        (self.skin.rest.vertices.size() / vertex_layouts::MESH.array_stride) as u32
    }

    /// Runs a kernel `count` times, and returns what it makes of a buffer of the rest mesh.
    fn bend(
        &self,
        gpu: &mut Gpu,
        kernel: Kernel,
        at_rest: &wgpu::Buffer,
        count: u32,
    ) -> wgpu::Buffer {
        let bent = gpu.buffer("bent mesh", Usage::VERTEX | Usage::STORAGE, at_rest.size());
        let pipeline = gpu.pipelines.kernel(kernel).clone();
        let buffers = [&self.bones, &self.skin.influences, at_rest, &bent]
            .map(wgpu::Buffer::as_entire_binding);
        let binding = gpu
            .pipelines
            .bind("skin", &pipeline.get_bind_group_layout(0), &buffers);
        let mut encoder = gpu.encoder("skin");
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &binding, &[]);
        pass.dispatch_workgroups(count.div_ceil(WORKGROUP), 1, 1);
        drop(pass);
        gpu.submit(encoder);
        bent
    }
}

impl Skin {
    fn new(gpu: &mut Gpu, rest: &Arc<TriMesh>) -> Self {
        let influences = Vec::from_iter(corners_of(rest).0.into_iter().map(|(vertex, _)| {
            let maquette_geom::Influence { bones, weights } = rest.influences()[vertex as usize];
            Influence { bones, weights }
        }));
        Self {
            rest: Mesh::new(gpu, rest),
            influences: resident(gpu, "influences", Usage::STORAGE, &influences),
        }
    }
}
