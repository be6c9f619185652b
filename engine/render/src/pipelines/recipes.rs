//! The shaders, buffers and bindings that each pipeline is made of.

use super::{Group, Layer, Pipeline, Quality, ShadowPass, Surface};
use crate::{
    gpu::DEPTH_FORMAT,
    vertex_layouts::{
        CASTERS, DETAIL, EDIT_MESH, FACETS, FLAT, GRID, LIGHTMAP_UVS, MESH, PATH, POINTS, SLOTS,
        SPECK, SPRITE, UNUSED_DETAIL, UNUSED_LIGHTMAP_UVS,
    },
};

pub struct Recipe {
    pub vertex: &'static str,
    /// It is empty for a pipeline that writes only depth.
    pub fragment: &'static str,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub groups: &'static [Group],
    pub blended: bool,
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
            .chain([Self::Stretch])
    }

    pub(super) fn samples(self) -> u32 {
        match self {
            Self::Scene(_, quality) => quality.samples(),
            _ => 1,
        }
    }

    /// The name and the source of its shaders.
    pub(super) fn shader(self) -> (&'static str, &'static str) {
        match self {
            Self::Scene(
                Layer::Sky
                | Layer::Mesh {
                    surface: Surface::Lit(_),
                    ..
                },
                _,
            ) => ("lit", maquette_shaders::LIT),
            Self::Scene(..) => ("scene", maquette_shaders::SCENE),
            Self::Shadow(_) => ("shadow", maquette_shaders::SHADOW),
            Self::Resolve | Self::Enlarge | Self::Stretch => ("resolve", maquette_shaders::RESOLVE),
            Self::Opaque | Self::Tint | Self::Shape | Self::Image => {
                ("flat", maquette_shaders::FLAT)
            }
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
            Self::Enlarge => Recipe {
                fragment: "enlarge_fragment",
                groups: &[Group::Texture],
                ..Self::Resolve.recipe()
            },
            Self::Stretch => Recipe {
                vertex: "stretch_vertex",
                fragment: "stretch_fragment",
                ..Self::Enlarge.recipe()
            },
            Self::Shadow(ShadowPass::Solid) => Recipe {
                vertex: "caster_vertex",
                fragment: "",
                buffers: &[Some(MESH), Some(CASTERS)],
                groups: &[Group::RenderScene],
                blended: false,
            },
            Self::Shadow(ShadowPass::Holed) => Recipe {
                fragment: "holes_fragment",
                groups: &[Group::RenderScene, Group::Texture],
                ..Self::Shadow(ShadowPass::Solid).recipe()
            },
            Self::Shadow(ShadowPass::Erase) => Recipe {
                vertex: "erase_vertex",
                buffers: &[],
                ..Self::Shadow(ShadowPass::Solid).recipe()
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
            Self::RimDots => Recipe {
                vertex: "rim_dot_vertex",
                fragment: "rim_dot_fragment",
                buffers: &[Some(FACETS)],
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
                fragment: "tinted_fragment",
                buffers: &[Some(GRID)],
                ..geometry
            },
            Self::Lines => Recipe {
                vertex: "line_vertex",
                buffers: &[Some(MESH), Some(SLOTS)],
                ..Self::Grid.recipe()
            },
            Self::Points => Recipe {
                vertex: "point_vertex",
                buffers: &[Some(POINTS)],
                ..Self::Grid.recipe()
            },
            Self::Speck => Recipe {
                vertex: "speck_vertex",
                buffers: &[Some(SPECK)],
                blended: false,
                ..geometry
            },
            Self::Sky => Recipe {
                vertex: "sky_vertex",
                fragment: "sky_fragment",
                groups: &[Group::RenderScene, Group::Lights],
                ..Self::Background.recipe()
            },
            Self::Mesh {
                surface,
                translucent,
                ..
            } => {
                let (vertex, fragment) = match surface {
                    Surface::Plain => ("mesh_vertex", "mesh_fragment"),
                    Surface::Lit(_) => ("lit_vertex", "lit_fragment"),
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
                    Surface::Plain | Surface::Chequered => &[Group::RenderScene],
                    Surface::Lit(_) => &[Group::RenderScene, Group::Lights, Group::Material],
                    Surface::Lightmapped => &[Group::RenderScene, Group::Texture, Group::Texture],
                    _ => &[Group::RenderScene, Group::Texture],
                };
                let buffers: &[_] = match surface {
                    Surface::Lit(shader) => {
                        match (shader.reads_lightmap_uvs(), shader.reads_detail()) {
                            (false, false) => &[
                                Some(MESH),
                                Some(SLOTS),
                                Some(UNUSED_LIGHTMAP_UVS),
                                Some(UNUSED_DETAIL),
                            ],
                            (false, true) => &[
                                Some(MESH),
                                Some(SLOTS),
                                Some(UNUSED_LIGHTMAP_UVS),
                                Some(DETAIL),
                            ],
                            (true, false) => &[
                                Some(MESH),
                                Some(SLOTS),
                                Some(LIGHTMAP_UVS),
                                Some(UNUSED_DETAIL),
                            ],
                            (true, true) => {
                                &[Some(MESH), Some(SLOTS), Some(LIGHTMAP_UVS), Some(DETAIL)]
                            }
                        }
                    }
                    Surface::Lightmapped => &[Some(MESH), Some(SLOTS), Some(LIGHTMAP_UVS)],
                    _ => &[Some(MESH), Some(SLOTS)],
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
            Self::EditMeshBatch | Self::Lines | Self::Points | Self::Speck => {
                (true, GreaterEqual, 0.0)
            }
            Self::Sky | Self::Grid | Self::Edges { .. } | Self::RimDots => {
                (false, GreaterEqual, 0.0)
            }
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
