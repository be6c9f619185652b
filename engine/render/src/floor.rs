//! What benchmarks measure the renderer against: the same triangles, and nothing else.

use glam::{Mat4, Vec3};
use maquette_draw::{Body, SceneView};
use maquette_geom::Viewpoint;

use crate::{
    RenderError, Renderer, Stats,
    gpu::{self, Attachments, COLOR_FORMAT, DEPTH_FORMAT},
    pipelines::{Layer, Surface},
    scene::resident,
};

/// A view's meshes in one resident, indexed buffer, drawn by one call in one colour with no MSAA.
pub struct Floor {
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    binding: wgpu::BindGroup,
    positions: wgpu::Buffer,
    indices: wgpu::Buffer,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Floor {
    /// Uploads every mesh of the view's render scene, as it is placed now.
    pub fn new(Renderer { gpu, .. }: &mut Renderer, scene: &SceneView) -> Self {
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for item in
            (0..scene.render_scene.slot_count()).filter_map(|slot| scene.render_scene.item(slot))
        {
            if let Body::Mesh { mesh, .. } = &item.body {
                indices.extend(
                    mesh.triangles()
                        .as_flattened()
                        .iter()
                        .map(|index| index + positions.len() as u32),
                );
                positions.extend(
                    mesh.positions()
                        .iter()
                        .map(|&local| item.world_from_local.transform_point3(local)),
                );
            }
        }
        let module = gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("floor"),
                source: wgpu::ShaderSource::Wgsl(maquette_shaders::FLOOR.into()),
            });
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vec3>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let pipeline = gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("floor"),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(layout)],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(COLOR_FORMAT.into())],
                }),
                primitive: Default::default(),
                depth_stencil: Some(
                    Layer::Mesh {
                        surface: Surface::Plain,
                        translucent: false,
                        culled: None,
                    }
                    .depth(),
                ),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
        let camera = gpu.buffer(
            "floor camera",
            wgpu::BufferUsages::UNIFORM,
            size_of::<Mat4>() as u64,
        );
        let size = scene.viewpoint.rect().size().as_uvec2();
        Self {
            binding: gpu.pipelines.bind(
                "floor",
                &pipeline.get_bind_group_layout(0),
                &[camera.as_entire_binding()],
            ),
            pipeline,
            camera,
            positions: resident(
                gpu,
                "floor positions",
                wgpu::BufferUsages::VERTEX,
                &positions,
            ),
            indices: resident(gpu, "floor indices", wgpu::BufferUsages::INDEX, &indices),
            color: gpu.target("floor", size, COLOR_FORMAT, 1),
            depth: gpu.target("floor depth", size, DEPTH_FORMAT, 1),
        }
    }

    /// Starts the GPU drawing it.
    pub fn render(
        &self,
        Renderer { gpu, .. }: &mut Renderer,
        viewpoint: &Viewpoint,
    ) -> Result<Stats, RenderError> {
        gpu.begin_frame();
        gpu.write(&self.camera, 0, &[viewpoint.clip_from_world()]);
        let mut encoder = gpu.encoder("floor");
        let mut pass = gpu::begin_pass(
            &mut encoder,
            "floor",
            Attachments::new(&self.color, Some(&self.depth)),
            Some(wgpu::Color::BLACK),
        );
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.binding, &[]);
        pass.set_vertex_buffer(0, self.positions.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(self.indices.size() / 4) as u32, 0, 0..1);
        drop(pass);
        gpu.submit(encoder);
        gpu.check()?;
        Ok(Stats {
            drawn: true,
            draw_calls: 1,
            damaged_pixels: viewpoint.rect().area() as u64,
            ..gpu.stats
        })
    }
}
