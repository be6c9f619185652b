//! How the shaders read each vertex buffer. The struct that fills one asserts that it has its size.

use wgpu::{
    VertexAttribute, VertexBufferLayout, VertexFormat, VertexStepMode,
    VertexStepMode::{Instance, Vertex},
    vertex_attr_array,
};

pub const FLAT: VertexBufferLayout = packed(
    Vertex,
    &vertex_attr_array![
        0 => Float32x2, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Float32x4, 4 => Float32x4,
        5 => Float32, 6 => Float32,
    ],
);

pub const MESH: VertexBufferLayout = packed(
    Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 2 => Float32x2, 4 => Unorm8x4],
);

/// The render scene's slot for each instance of a mesh.
pub const SLOTS: VertexBufferLayout = packed(Instance, &vertex_attr_array![3 => Uint32]);

pub const SPECK: VertexBufferLayout =
    packed(Vertex, &vertex_attr_array![0 => Float32x4, 1 => Unorm8x4]);

pub const LIGHTMAP_UVS: VertexBufferLayout = packed(Vertex, &vertex_attr_array![5 => Float32x2]);

/// A tangent, and the places in four maps.
pub const DETAIL: VertexBufferLayout = packed(
    Vertex,
    &vertex_attr_array![6 => Snorm16x4, 7 => Float32x4, 8 => Float32x4],
);

/// These two take the place of [`LIGHTMAP_UVS`] and [`DETAIL`] for a shader that declares those but makes
/// no use of them. Their buffer is that of the mesh's vertices.
pub const UNUSED_LIGHTMAP_UVS: VertexBufferLayout = VertexBufferLayout {
    array_stride: MESH.array_stride,
    ..LIGHTMAP_UVS
};
pub const UNUSED_DETAIL: VertexBufferLayout = VertexBufferLayout {
    attributes: &vertex_attr_array![6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4],
    ..MESH
};

/// A mesh's vertices, with one instance for each.
pub const POINTS: VertexBufferLayout = VertexBufferLayout {
    step_mode: Instance,
    ..MESH
};

/// A slot, and the shadow map that it is drawn in.
pub const CASTERS: VertexBufferLayout = packed(Instance, &vertex_attr_array![3 => Uint32x2]);

pub const GRID: VertexBufferLayout =
    packed(Vertex, &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4]);

pub const PATH: VertexBufferLayout = packed(
    Vertex,
    &vertex_attr_array![0 => Float32x2, 1 => Snorm16x2, 2 => Uint32],
);

pub const EDIT_MESH: VertexBufferLayout = packed(
    Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Uint32x4, 3 => Uint32],
);

/// The same buffer, with an instance for each facet: its three corners, its marks and its slot.
pub const FACETS: VertexBufferLayout = {
    const fn at(shader_location: u32, offset: u64, format: VertexFormat) -> VertexAttribute {
        VertexAttribute {
            format,
            offset,
            shader_location,
        }
    }
    const STRIDE: u64 = EDIT_MESH.array_stride;
    const ATTRIBUTES: [VertexAttribute; 4] = [
        at(0, 0, VertexFormat::Float32x3),
        at(1, STRIDE, VertexFormat::Float32x3),
        at(2, 2 * STRIDE, VertexFormat::Float32x3),
        at(3, STRIDE - 8, VertexFormat::Uint32x2),
    ];
    VertexBufferLayout {
        array_stride: 3 * STRIDE,
        step_mode: Instance,
        attributes: &ATTRIBUTES,
    }
};

pub const SPRITE: VertexBufferLayout = packed(
    Instance,
    &vertex_attr_array![0 => Float32x2, 1 => Uint16x4, 2 => Uint32],
);

/// The layout of attributes that follow one another with no padding.
const fn packed(
    step_mode: VertexStepMode,
    attributes: &[VertexAttribute],
) -> VertexBufferLayout<'_> {
    let last = attributes[attributes.len() - 1];
    VertexBufferLayout {
        array_stride: last.offset + last.format.size(),
        step_mode,
        attributes,
    }
}
