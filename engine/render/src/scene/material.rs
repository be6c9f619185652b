//! How a mesh is coloured: its textures on the GPU, and the choice of its shader.

use std::sync::{Arc, LazyLock, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, vec2};
use maquette_draw::{Lighting, Shading};
use maquette_geom::{
    self as geom, Alpha, BakedLight, Bitmap, Factors, MapKind, Sampling, Tone, TriMesh,
};
use maquette_terrain::{BLENDED_LAYERS, Landscape};

use super::{mesh::Mesh, resident, shared::Geometry};
use crate::{
    gpu::Gpu,
    pipelines::{Group, Illumination, LampKinds, LitShader, Paint, Surface},
    texture::{Encoding, Texture},
};

/// A material's pictures are one for each [`MapKind`], and then that of its light.
const LIGHT: usize = 6;
const PICTURES: usize = LIGHT + 1;

/// The texture of a mesh that has none.
static BLANK: LazyLock<geom::Texture> = LazyLock::new(geom::Texture::blank);

/// All that the items of one draw call share, besides their mesh.
pub struct Material {
    pub key: Key,
    /// It always has a colour map, which may be blank.
    textures: [Option<Arc<Texture>>; PICTURES],
    /// Made when it is first shaded pixel by pixel.
    binding: OnceLock<wgpu::BindGroup>,
}

/// All that decides a material. Pictures go by their addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// `None` unless it can be drawn without shading each pixel, as it is when the scene has no lights.
    simple: Option<Surface>,
    shader: LitShader,
    pictures: [Option<(usize, Sampling, Encoding)>; PICTURES],
    /// The bits of its [`Uniform`].
    pub numbers: [u32; 24],
    is_physical: bool,
    alpha: Alpha,
}

/// `lit.wgsl` explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    factors: [f32; 6],
    vertex_alpha: Vec2,
    probe_or_layers: Mat4,
}

/// What a scene's light means for the materials in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Setting {
    pub has_lighting: bool,
    /// Whether even matte paint must be shaded in linear light.
    pub is_linear: bool,
}

impl Setting {
    pub fn of(lighting: Option<&Arc<Lighting>>) -> Self {
        Self {
            has_lighting: lighting.is_some(),
            is_linear: lighting.is_some_and(|it| it.sky.is_some() || it.tone != Tone::default()),
        }
    }
}

impl Key {
    pub fn of(mesh: &TriMesh, texture: Option<&geom::Texture>, setting: Setting) -> Self {
        let is_plain = texture.is_none() && mesh.colors().is_empty();
        let source = texture.unwrap_or(&BLANK);
        let (factors, alpha) = (source.factors(), source.sampling.alpha);
        let has_light_uvs = !mesh.lightmap_uvs().is_empty();
        let illumination = match source.baked.as_deref() {
            _ if factors.is_unlit => Illumination::Unlit,
            Some(BakedLight::Map { .. }) if has_light_uvs => Illumination::Baked,
            Some(BakedLight::Probe { .. }) => Illumination::Probe,
            _ if source.lightmap.is_some() && has_light_uvs => Illumination::Lightmap,
            _ => Illumination::Live,
        };
        let has = |kind| bitmap(source, kind as usize).is_some();
        // A normal map or an environment map leaves paint matte, as the games that use those have it.
        let is_linear = setting.is_linear
            || Factors {
                normal_strength: 1.0,
                ..factors
            } != Factors::MATTE
            || [
                MapKind::MetallicRoughness,
                MapKind::Occlusion,
                MapKind::Emission,
            ]
            .into_iter()
            .any(has)
            || source.baked.is_some();
        let is_physical = source.physical.is_some();
        let simple = match illumination {
            _ if is_linear || is_physical || alpha == Alpha::Reflects => None,
            Illumination::Lightmap => Some(Surface::Lightmapped),
            _ if setting.has_lighting => None,
            _ if is_plain => Some(Surface::Plain),
            _ if mesh.colors().is_empty() && alpha != Alpha::Blend && !source.glows() => {
                Some(Surface::Textured)
            }
            _ => Some(Surface::Rich),
        };

        let reflects = alpha == Alpha::Reflects && has(MapKind::Environment);
        let color = if is_linear {
            Encoding::Linear
        } else {
            Encoding::Premultiplied
        };
        let opaque = |sampling| Sampling {
            alpha: Alpha::Ignore,
            ..sampling
        };
        let mut pictures = [None; PICTURES];
        let mut put = |place: usize, sampling, encoding| {
            pictures[place] =
                bitmap(source, place).map(|it| (Arc::as_ptr(it).addr(), sampling, encoding));
        };
        let is_mask_unused = alpha == Alpha::Reflects && !reflects;
        put(
            0,
            if is_mask_unused {
                opaque(source.sampling)
            } else {
                source.sampling
            },
            color,
        );
        for (&kind, map) in source.physical.iter().flat_map(|physical| &physical.maps) {
            match kind {
                MapKind::Environment if !reflects => {}
                MapKind::Emission => put(kind as usize, opaque(map.sampling), color),
                _ => put(kind as usize, opaque(map.sampling), Encoding::Premultiplied),
            }
        }
        match illumination {
            Illumination::Lightmap => put(LIGHT, opaque(Texture::PICTURE), color),
            Illumination::Baked => put(LIGHT, Texture::PICTURE, Encoding::Radiance),
            _ => {}
        }

        let mut maps = std::array::from_fn(|kind| pictures[kind].is_some());
        maps[0] = !Arc::ptr_eq(&source.bitmap, &BLANK.bitmap);
        Self {
            simple,
            shader: LitShader {
                is_linear,
                shines: factors.shines(),
                maps,
                illumination,
                ..LitShader::default()
            },
            pictures,
            numbers: bytemuck::cast(Uniform::of(source)),
            is_physical,
            alpha,
        }
    }
}

impl Material {
    /// `key` must be that of this texture.
    pub fn shared(
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        key: Key,
        texture: Option<&geom::Texture>,
    ) -> Arc<Self> {
        Self::with_bitmaps(gpu, geometry, key, |place| {
            bitmap(texture.unwrap_or(&BLANK), place)
        })
    }

    /// Blends some of a terrain's layers. Their pictures take the places of the first four maps.
    pub fn of_terrain(
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        landscape: &Landscape,
        layers: [usize; BLENDED_LAYERS],
        setting: Setting,
    ) -> Arc<Self> {
        let paints = layers.map(|layer| &landscape.paints[layer]);
        let page = match landscape.baked.as_deref() {
            Some(BakedLight::Map { page, .. }) => Some(page),
            _ => None,
        };
        let bitmap = |place: usize| {
            paints
                .get(place)
                .map(|paint| &paint.picture)
                .or(page.filter(|_| place == LIGHT))
        };
        let is_linear = setting.is_linear || page.is_some();
        let opaque = Sampling {
            alpha: Alpha::Ignore,
            ..Sampling::default()
        };
        let picture = |place| {
            let address = Arc::as_ptr(bitmap(place)?).addr();
            Some(match place {
                LIGHT => (address, Texture::PICTURE, Encoding::Radiance),
                _ if is_linear => (address, opaque, Encoding::Linear),
                _ => (address, opaque, Encoding::Premultiplied),
            })
        };
        let column = |paint: &maquette_terrain::Paint| {
            let color = if is_linear {
                paint.color.to_linear()
            } else {
                paint.color.to_unit()
            };
            color.with_w(paint.size.recip()).to_array()
        };
        let key = Key {
            simple: None,
            shader: LitShader {
                is_linear,
                illumination: if page.is_some() {
                    Illumination::Baked
                } else {
                    Illumination::Live
                },
                paint: Paint::Layers,
                ..LitShader::default()
            },
            pictures: std::array::from_fn(picture),
            numbers: bytemuck::cast(Uniform {
                probe_or_layers: Mat4::from_cols_array_2d(&paints.map(column)),
                ..Uniform::of(&BLANK)
            }),
            is_physical: false,
            alpha: Alpha::Ignore,
        };
        Self::with_bitmaps(gpu, geometry, key, bitmap)
    }

    fn with_bitmaps<'a>(
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        key: Key,
        bitmap: impl Fn(usize) -> Option<&'a Arc<Bitmap>>,
    ) -> Arc<Self> {
        geometry.materials.get_or_insert(key, || Self {
            key,
            textures: std::array::from_fn(|place| {
                let (picture @ (_, sampling, encoding), bitmap) =
                    key.pictures[place].zip(bitmap(place))?;
                Some(
                    geometry
                        .textures
                        .get_or_insert(picture, || Texture::new(gpu, bitmap, sampling, encoding)),
                )
            }),
            binding: OnceLock::new(),
        })
    }

    pub fn color_map(&self) -> &Texture {
        self.textures[0]
            .as_ref()
            .expect("a material has at least a blank colour map")
    }

    pub fn light_map(&self) -> Option<&Texture> {
        self.textures[LIGHT].as_deref()
    }

    pub fn is_physical(&self) -> bool {
        self.key.is_physical
    }

    /// Whether what is behind a mesh shows through it in part, even if its own colour is opaque.
    pub fn blends(&self, mesh: &Mesh) -> bool {
        let blends = self.key.alpha == Alpha::Blend;
        match self.key.is_physical {
            true => blends && (self.color_map().has_alpha || mesh.has_translucent_colors),
            false => blends || mesh.has_translucent_colors,
        }
    }

    /// How a view draws a mesh in this material. `None` if it draws no faces.
    pub fn surface(
        &self,
        mesh: &Mesh,
        shading: Shading,
        is_translucent: bool,
        lamps: LampKinds,
    ) -> Option<Surface> {
        let own = self.key.shader;
        let in_paint = |paint| {
            let mut maps = [false; 6];
            (maps[0], maps[MapKind::Normal as usize]) =
                (self.color_map().has_alpha, own.has(MapKind::Normal));
            LitShader {
                paint,
                maps,
                shines: false,
                ..own
            }
        };
        let mut shader = match (shading, self.key.simple) {
            (Shading::Wireframe, _) => return None,
            (Shading::Coordinates, _) if !mesh.source.uvs().is_empty() => {
                return Some(Surface::Chequered);
            }
            (Shading::Solid | Shading::Coordinates, _) => return Some(Surface::Plain),
            (Shading::Textured, Some(simple)) => return Some(simple),
            (Shading::Textured, None) => own,
            (Shading::Light, _) => in_paint(Paint::White),
            (Shading::Texels, _) => in_paint(Paint::TexelChequer),
        };
        let may_cut_vertices =
            matches!(self.key.alpha, Alpha::Cut(_)) && mesh.has_translucent_colors;
        shader.has_holes = !is_translucent && (self.color_map().has_alpha || may_cut_vertices);
        let is_lit_live = match shader.illumination {
            Illumination::Live | Illumination::Probe => true,
            Illumination::Baked => shader.shines || shader.has(MapKind::Normal),
            Illumination::Unlit | Illumination::Lightmap => false,
        };
        if is_lit_live {
            shader.lamps = lamps;
        }
        Some(Surface::Lit(shader))
    }

    pub fn binding(&self, gpu: &mut Gpu) -> &wgpu::BindGroup {
        self.binding.get_or_init(|| {
            let uniform = resident(
                gpu,
                "material",
                wgpu::BufferUsages::UNIFORM,
                &self.key.numbers,
            );
            // The shader does not read a picture that the material lacks, so any other will do.
            let textures = self
                .textures
                .iter()
                .map(|texture| texture.as_deref().unwrap_or(self.color_map()));
            let pairs = textures.flat_map(|texture| {
                [
                    wgpu::BindingResource::TextureView(&texture.view),
                    wgpu::BindingResource::Sampler(&texture.sampler),
                ]
            });
            let resources = Vec::from_iter([uniform.as_entire_binding()].into_iter().chain(pairs));
            gpu.pipelines.bind_group(Group::Material, &resources)
        })
    }
}

impl Uniform {
    fn of(texture: &geom::Texture) -> Self {
        /// It turns the alpha of vertices into a step.
        const STEEP: f32 = 1e4;
        let factors = texture.factors();
        Self {
            factors: [
                factors.metallic,
                factors.roughness,
                factors.specular,
                factors.emission_strength,
                factors.normal_strength,
                factors.occlusion_strength,
            ],
            vertex_alpha: match texture.sampling.alpha {
                _ if texture.physical.is_none() => Vec2::X,
                Alpha::Blend => Vec2::X,
                Alpha::Ignore | Alpha::Reflects => Vec2::Y,
                Alpha::Cut(least) => vec2(STEEP, 0.5 - STEEP * (f32::from(least) - 0.5) / 255.0),
            },
            probe_or_layers: match texture.baked.as_deref() {
                Some(&BakedLight::Probe {
                    mean,
                    slopes: [x, y, z],
                }) => Mat4::from_cols_array_2d(
                    &[x, y, z, mean].map(|light| light.extend(0.0).to_array()),
                ),
                _ => Mat4::ZERO,
            },
        }
    }
}

/// The picture that a texture has for one of a material's places.
fn bitmap(texture: &geom::Texture, place: usize) -> Option<&Arc<Bitmap>> {
    match (place, texture.baked.as_deref()) {
        (0, _) => Some(&texture.bitmap),
        (LIGHT, Some(BakedLight::Map { page, .. })) => Some(page),
        (LIGHT, _) => texture.lightmap.as_ref(),
        _ => {
            let mut maps = texture.physical.as_ref()?.maps.iter();
            maps.find(|&(&kind, _)| kind as usize == place)
                .map(|(_, map)| &map.bitmap)
        }
    }
}
