//! The layout of each bind group that the shaders declare.

use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType,
    TextureViewDimension,
};

#[derive(Clone, Copy, Debug)]
pub enum Group {
    /// The globals, the instances, and the patterns or the shadow maps.
    RenderScene,
    Texture,
    Samples,
    /// As `lights.wgsl` has it.
    Lights,
    /// As `lit.wgsl` has it.
    Material,
}

const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
const ARRAY: BindingType = buffer(BufferBindingType::Storage { read_only: true });
const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };
const PICTURE: BindingType = texture(FILTERED, TextureViewDimension::D2);
const FILTER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

impl Group {
    pub const ALL: [Self; 5] = [
        Self::RenderScene,
        Self::Texture,
        Self::Samples,
        Self::Lights,
        Self::Material,
    ];

    pub fn layout(self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: match ty {
                BindingType::Buffer { .. } => ShaderStages::VERTEX_FRAGMENT,
                _ => ShaderStages::FRAGMENT,
            },
            ty,
            count: None,
        };
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(&format!("{self:?}")),
            entries: &Vec::from_iter((0..).zip(self.bindings()).map(entry)),
        })
    }

    fn bindings(self) -> Vec<BindingType> {
        match self {
            Self::RenderScene => vec![UNIFORM, ARRAY, ARRAY],
            Self::Texture => vec![PICTURE, FILTER],
            Self::Samples => vec![BindingType::Texture {
                sample_type: TextureSampleType::Float { filterable: false },
                view_dimension: TextureViewDimension::D2,
                multisampled: true,
            }],
            Self::Lights => {
                let table = texture(TextureSampleType::Uint, TextureViewDimension::D2);
                let depths = texture(TextureSampleType::Depth, TextureViewDimension::D2);
                let comparison = BindingType::Sampler(SamplerBindingType::Comparison);
                let cube = texture(FILTERED, TextureViewDimension::Cube);
                vec![
                    UNIFORM, table, table, depths, depths, comparison, cube, PICTURE, FILTER,
                ]
            }
            Self::Material => [UNIFORM]
                .into_iter()
                .chain([PICTURE, FILTER].repeat(7))
                .collect(),
        }
    }
}

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

const fn texture(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    }
}
