//! Every render pipeline but glyphon's, each made when it is first wanted.

mod layouts;
mod lit;
mod recipes;

use glam::UVec2;
use maquette_geom::{Minify, Sampling, Wrap};
use rustc_hash::FxHashMap;
use wgpu::{FilterMode, MipmapFilterMode};

pub use self::{
    layouts::Group,
    lit::{Illumination, LampKinds, LitShader, Paint},
};
use crate::{
    gpu::{self, Attachments, COLOR_FORMAT, DEPTH_FORMAT, Gpu},
    texture::Texture,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    /// One colour that replaces what is under it.
    Opaque,
    /// One colour, blended.
    Tint,
    /// Anything in the display list that has a smooth edge.
    Shape,
    Image,
    Resolve,
    /// Doubles the size of a picture.
    Enlarge,
    /// Fills the viewport with a picture.
    Stretch,
    Scene(Layer, Quality),
    Shadow(ShadowPass),
}

/// The entry points of `skin.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    SmoothVertices,
    FlatTriangles,
    Tangents,
}

/// What is drawn into a shadow map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShadowPass {
    Erase,
    Solid,
    /// A mesh whose texture has holes.
    Holed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Background,
    Sky,
    Grid,
    Lines,
    Points,
    /// Squares in the place of tiny meshes.
    Speck,
    Path,
    GradientPath,
    PicturePath,
    Sprite,
    EditMeshBatch,
    /// The parts of its dots that overhang its rim.
    RimDots,
    Mesh {
        surface: Surface,
        translucent: bool,
        culled: Option<wgpu::Face>,
    },
    Edges {
        over_faces: bool,
    },
}

/// What colours a mesh. A software rasteriser pays for each thing that varies across a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    Plain,
    /// A texture that may have holes.
    Textured,
    /// Vertex colours, emission, and a texture that may blend.
    Rich,
    /// As `Rich`, but lit only by a second texture.
    Lightmapped,
    /// A chequer made from its texture coordinates.
    Chequered,
    /// Shaded pixel by pixel.
    Lit(LitShader),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    Rough,
    Smooth,
}

impl Quality {
    pub fn samples(self) -> u32 {
        match self {
            Self::Rough => 1,
            Self::Smooth => 4,
        }
    }
}

pub struct Pipelines {
    device: wgpu::Device,
    made: FxHashMap<Pipeline, wgpu::RenderPipeline>,
    kernels: FxHashMap<Kernel, wgpu::ComputePipeline>,
    /// By name.
    shaders: FxHashMap<&'static str, wgpu::ShaderModule>,
    /// One for each [`Group`].
    layouts: [wgpu::BindGroupLayout; 5],
    samplers: FxHashMap<Sampling, wgpu::Sampler>,
    is_software: bool,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, is_software: bool) -> Self {
        Self {
            device: device.clone(),
            made: FxHashMap::default(),
            kernels: FxHashMap::default(),
            shaders: FxHashMap::default(),
            layouts: Group::ALL.map(|group| group.layout(device)),
            samplers: FxHashMap::default(),
            is_software,
        }
    }

    pub fn sampler(&mut self, sampling: Sampling) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let is_anisotropic = !self.is_software
            && !sampling.crisp
            && sampling.minify == Minify::Trilinear
            && sampling != Texture::PICTURE;
        let (min_filter, mipmap_filter) = match sampling.minify {
            Minify::Nearest | Minify::NearestMipmapNearest => {
                (FilterMode::Nearest, MipmapFilterMode::Nearest)
            }
            Minify::Linear | Minify::LinearMipmapNearest => {
                (FilterMode::Linear, MipmapFilterMode::Nearest)
            }
            Minify::NearestMipmapLinear => (FilterMode::Nearest, MipmapFilterMode::Linear),
            Minify::Trilinear => (FilterMode::Linear, MipmapFilterMode::Linear),
        };
        let descriptor = wgpu::SamplerDescriptor {
            label: Some("bitmap"),
            address_mode_u,
            address_mode_v,
            mag_filter: if sampling.crisp {
                wgpu::FilterMode::Nearest
            } else {
                wgpu::FilterMode::Linear
            },
            min_filter,
            mipmap_filter,
            anisotropy_clamp: if is_anisotropic { 16 } else { 1 },
            ..Default::default()
        };
        self.samplers
            .entry(sampling)
            .or_insert_with(|| self.device.create_sampler(&descriptor))
            .clone()
    }

    pub fn get(&mut self, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&pipeline) {
            let made = self.make(pipeline);
            self.made.insert(pipeline, made);
        }
        &self.made[&pipeline]
    }

    pub fn kernel(&mut self, kernel: Kernel) -> &wgpu::ComputePipeline {
        self.kernels.entry(kernel).or_insert_with(|| {
            let entry_point = Some(match kernel {
                Kernel::SmoothVertices => "smooth_vertices",
                Kernel::FlatTriangles => "flat_triangles",
                Kernel::Tangents => "tangents",
            });
            self.device
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: entry_point,
                    layout: None,
                    module: module(
                        &self.device,
                        &mut self.shaders,
                        ("skin", maquette_shaders::SKIN),
                    ),
                    entry_point,
                    compilation_options: Default::default(),
                    cache: None,
                })
        })
    }

    /// The buffers are the globals, the instances and the patterns.
    pub fn bind_scene(&self, buffers: [&wgpu::Buffer; 3]) -> wgpu::BindGroup {
        let resources = buffers.map(wgpu::Buffer::as_entire_binding);
        self.bind_group(Group::RenderScene, &resources)
    }

    pub fn bind_texture(
        &self,
        texture: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> wgpu::BindGroup {
        let resources = [
            wgpu::BindingResource::TextureView(texture),
            wgpu::BindingResource::Sampler(sampler),
        ];
        self.bind_group(Group::Texture, &resources)
    }

    pub fn bind_samples(&self, samples: &wgpu::TextureView) -> wgpu::BindGroup {
        let resources = [wgpu::BindingResource::TextureView(samples)];
        self.bind_group(Group::Samples, &resources)
    }

    pub fn bind_group(&self, group: Group, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
        self.bind(
            &format!("{group:?}"),
            &self.layouts[group as usize],
            resources,
        )
    }

    pub fn bind(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &Vec::from_iter(entries),
        })
    }

    fn make(&mut self, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let recipe = pipeline.recipe();
        let module = module(&self.device, &mut self.shaders, pipeline.shader());
        let groups = recipe
            .groups
            .iter()
            .map(|&group| Some(&self.layouts[group as usize]));
        let constants = match pipeline {
            Pipeline::Scene(
                Layer::Mesh {
                    surface: Surface::Lit(shader),
                    ..
                },
                quality,
            ) => shader.constants(quality),
            _ => Vec::new(),
        };
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: &constants,
            ..Default::default()
        };
        let color = [Some(wgpu::ColorTargetState {
            format: COLOR_FORMAT,
            blend: recipe
                .blended
                .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let label = format!("{pipeline:?}");
        let layout = wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &Vec::from_iter(groups),
            immediate_size: 0,
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(recipe.vertex),
                compilation_options: compilation_options.clone(),
                buffers: recipe.buffers,
            },
            fragment: (!recipe.fragment.is_empty()).then_some(wgpu::FragmentState {
                module,
                entry_point: Some(recipe.fragment),
                compilation_options,
                targets: if matches!(pipeline, Pipeline::Shadow(_)) {
                    &[]
                } else {
                    &color
                },
            }),
            primitive: wgpu::PrimitiveState {
                topology: match pipeline {
                    Pipeline::Scene(Layer::Grid | Layer::Lines | Layer::Edges { .. }, _) => {
                        wgpu::PrimitiveTopology::LineList
                    }
                    Pipeline::Scene(Layer::Sprite | Layer::Points, _) => {
                        wgpu::PrimitiveTopology::TriangleStrip
                    }
                    _ => wgpu::PrimitiveTopology::TriangleList,
                },
                cull_mode: match pipeline {
                    Pipeline::Scene(Layer::Mesh { culled, .. }, _) => culled,
                    _ => None,
                },
                ..Default::default()
            },
            depth_stencil: match pipeline {
                Pipeline::Scene(layer, _) => Some(layer.depth()),
                Pipeline::Shadow(ShadowPass::Erase) => Some(Layer::Background.depth()),
                Pipeline::Shadow(_) => Some(Layer::Lines.depth()),
                _ => None,
            },
            multisample: wgpu::MultisampleState {
                count: pipeline.samples(),
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

/// The shader with a name, which is compiled from its source the first time.
fn module<'a>(
    device: &wgpu::Device,
    shaders: &'a mut FxHashMap<&'static str, wgpu::ShaderModule>,
    (name, source): (&'static str, &'static str),
) -> &'a wgpu::ShaderModule {
    shaders.entry(name).or_insert_with(|| {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(name),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    })
}

/// Draws nothing with one pipeline that has not been used yet, because drivers put off compiling
/// until the first draw. Returns whether there was one.
pub fn warm_next(gpu: &mut Gpu) -> bool {
    let is_used_here = |pipeline: &Pipeline| match pipeline {
        Pipeline::Scene(_, Quality::Rough) => gpu.is_software,
        Pipeline::Resolve => gpu.can_read_samples,
        _ => true,
    };
    let is_cold = |pipeline: &Pipeline| !gpu.pipelines.made.contains_key(pipeline);
    let Some(pipeline) = Pipeline::common().filter(is_used_here).find(is_cold) else {
        return false;
    };
    let sampler = gpu.pipelines.sampler(Texture::PICTURE);
    let target = |format, samples| gpu.target("warm-up", UVec2::ONE, format, samples);
    let color = target(COLOR_FORMAT, pipeline.samples());
    let depth =
        matches!(pipeline, Pipeline::Scene(..)).then(|| target(DEPTH_FORMAT, pipeline.samples()));
    let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::UNIFORM;
    let zeros = gpu.buffer("warm-up", usage | wgpu::BufferUsages::STORAGE, 1024);

    let mut encoder = gpu.encoder("warm-up");
    let attachments = Attachments::new(&color, depth.as_ref());
    let mut pass = gpu::begin_pass(&mut encoder, "warm-up", attachments, None);
    let (recipe, pipelines) = (pipeline.recipe(), &gpu.pipelines);
    for (index, group) in (0..).zip(recipe.groups) {
        let group = match group {
            Group::RenderScene => pipelines.bind_scene([&zeros; 3]),
            Group::Texture => pipelines.bind_texture(&target(COLOR_FORMAT, 1), &sampler),
            Group::Lights | Group::Material => unreachable!("no common pipeline is lit"),
            Group::Samples => {
                pipelines.bind_samples(&target(COLOR_FORMAT, Quality::Smooth.samples()))
            }
        };
        pass.set_bind_group(index, &group, &[]);
    }
    for index in 0..recipe.buffers.len() as u32 {
        pass.set_vertex_buffer(index, zeros.slice(..));
    }
    pass.set_pipeline(gpu.pipelines.get(pipeline));
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.submit(encoder);
    true
}
