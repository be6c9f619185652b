//! The shaders, buffers and bindings that each pipeline is made of.

use super::{Layer, Pipeline, Quality, Surface};
use crate::{
    gpu::DEPTH_FORMAT,
    vertex_layouts::{EDIT_MESH, FLAT, GRID, LIGHTMAP_UVS, MESH, PATH, SLOTS, SPRITE},
};

pub struct Recipe {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub groups: &'static [Group],
    pub blended: bool,
}

pub enum Group {
    RenderScene,
    Texture,
    Samples,
}

impl Pipeline {
    /// The pipelines that nearly every run needs, in the order in which it is likely to need them.
    pub(super) fn common() -> impl Iterator<Item = Self> {
        let mesh = Layer::Mesh {
            surface: Surface::Plain,
            translucent: false,
            culled: None,
        };
        let layers = [
            Layer::Grid,
            Layer::Path,
            mesh,
            Layer::Background,
            Layer::GradientPath,
        ];
        let scene = [Quality::Smooth, Quality::Rough]
            .into_iter()
            .flat_map(move |quality| layers.map(|layer| Self::Scene(layer, quality)));
        [Self::Opaque, Self::Shape, Self::Tint, Self::Resolve]
            .into_iter()
            .chain(scene)
    }

    pub(super) fn samples(self) -> u32 {
        match self {
            Self::Scene(_, quality) => quality.samples(),
            _ => 1,
        }
    }

    pub(super) fn recipe(self) -> Recipe {
        let shape = Recipe {
            vertex: "shape_vertex",
            fragment: "shape_fragment",
            buffers: &[Some(FLAT)],
            groups: &[],
            blended: true,
        };
        match self {
            Self::Shape => shape,
            Self::Opaque | Self::Tint => Recipe {
                vertex: "plain_vertex",
                fragment: "plain_fragment",
                blended: self == Self::Tint,
                ..shape
            },
            Self::Image => Recipe {
                fragment: "image_fragment",
                groups: &[Group::Texture],
                ..shape
            },
            Self::Resolve => Recipe {
                vertex: "resolve_vertex",
                fragment: "resolve_fragment",
                buffers: &[],
                groups: &[Group::Samples],
                blended: false,
            },
            Self::Scene(layer, _) => layer.recipe(),
        }
    }
}

impl Layer {
    pub(super) fn recipe(self) -> Recipe {
        let geometry = Recipe {
            vertex: "figure_vertex",
            fragment: "painted_fragment",
            buffers: &[Some(PATH)],
            groups: &[Group::RenderScene],
            blended: true,
        };
        match self {
            Self::Path => geometry,
            Self::GradientPath => Recipe {
                vertex: "gradient_vertex",
                fragment: "gradient_fragment",
                ..geometry
            },
            Self::PicturePath => Recipe {
                vertex: "picture_vertex",
                fragment: "picture_fragment",
                groups: &[Group::RenderScene, Group::Texture],
                ..geometry
            },
            Self::Sprite => Recipe {
                vertex: "sprite_vertex",
                fragment: "sprite_fragment",
                buffers: &[Some(SPRITE)],
                groups: &[Group::RenderScene, Group::Texture],
                ..geometry
            },
            Self::EditMeshBatch => Recipe {
                vertex: "chart_vertex",
                fragment: "chart_fragment",
                buffers: &[Some(EDIT_MESH)],
                ..geometry
            },
            Self::Background => Recipe {
                vertex: "background_vertex",
                buffers: &[],
                blended: false,
                ..geometry
            },
            Self::Edges { over_faces } => Recipe {
                vertex: if over_faces {
                    "edge_vertex"
                } else {
                    "wire_vertex"
                },
                buffers: &[Some(MESH), Some(SLOTS)],
                ..geometry
            },
            Self::Grid => Recipe {
                vertex: "grid_vertex",
                fragment: "grid_fragment",
                buffers: &[Some(GRID)],
                ..geometry
            },
            Self::Mesh {
                surface,
                translucent,
                ..
            } => {
                let (vertex, fragment) = match surface {
                    Surface::Plain => ("mesh_vertex", "mesh_fragment"),
                    Surface::Lamplit { textured: false } => ("lamplit_vertex", "lamplit_fragment"),
                    Surface::Lamplit { .. } if translucent => {
                        ("lamplit_vertex", "blended_lamplit_fragment")
                    }
                    Surface::Lamplit { .. } => ("lamplit_vertex", "textured_lamplit_fragment"),
                    Surface::Lightmapped if translucent => {
                        ("lightmapped_vertex", "blended_lightmapped_fragment")
                    }
                    Surface::Lightmapped => ("lightmapped_vertex", "lightmapped_fragment"),
                    Surface::Chequered => ("mesh_vertex", "chequered_mesh_fragment"),
                    Surface::Textured => ("mesh_vertex", "textured_mesh_fragment"),
                    Surface::Rich if translucent => ("rich_mesh_vertex", "blended_mesh_fragment"),
                    Surface::Rich => ("rich_mesh_vertex", "rich_mesh_fragment"),
                };
                let groups: &[_] = match surface {
                    Surface::Plain | Surface::Chequered | Surface::Lamplit { textured: false } => {
                        &[Group::RenderScene]
                    }
                    Surface::Lightmapped => &[Group::RenderScene, Group::Texture, Group::Texture],
                    _ => &[Group::RenderScene, Group::Texture],
                };
                let buffers: &[_] = if surface == Surface::Lightmapped {
                    &[Some(MESH), Some(SLOTS), Some(LIGHTMAP_UVS)]
                } else {
                    &[Some(MESH), Some(SLOTS)]
                };
                Recipe {
                    vertex,
                    fragment,
                    buffers,
                    groups,
                    blended: translucent,
                }
            }
        }
    }

    /// Only opaque meshes and batches hide things. Paths lean a little towards the viewer, so that they do
    /// not fight with a face in their own plane.
    pub fn depth(self) -> wgpu::DepthStencilState {
        use wgpu::CompareFunction::{Always, GreaterEqual};
        let (writes, compare, slope_scale) = match self {
            Self::Background => (true, Always, 0.0),
            Self::EditMeshBatch => (true, GreaterEqual, 0.0),
            Self::Grid | Self::Edges { .. } => (false, GreaterEqual, 0.0),
            Self::Path | Self::GradientPath | Self::PicturePath | Self::Sprite => {
                (false, GreaterEqual, 0.0625)
            }
            Self::Mesh { translucent, .. } => (!translucent, GreaterEqual, 0.0),
        };
        wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState {
                slope_scale,
                ..Default::default()
            },
        }
    }
}
