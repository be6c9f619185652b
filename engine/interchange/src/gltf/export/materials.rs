//! Writes a material for each look, and embeds each picture once.

use std::{borrow::Cow, sync::Arc};

use maquette_geom::{Alpha, Bitmap, Color, Sampling, Wrap};
use maquette_scene::{Linked, Node};
use rustc_hash::FxHashMap;

use super::output::Output;
use crate::{
    gltf::{
        container::{Packing, data_uri},
        schema::{self, AlphaMode, Image, Material, Sampler, Texture, TextureUse, append},
    },
    picture::{self, Encoding},
    piece::Surface,
};

/// Pictures go by their addresses, which last as long as the document.
#[derive(Default)]
pub struct Materials {
    by_look: FxHashMap<MaterialKey, usize>,
    images: FxHashMap<(*const Bitmap, Option<Alpha>), Option<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    name: String,
    color: Color,
    emission: Color,
    picture: Option<*const Bitmap>,
    sampling: Sampling,
    /// Whether the colour or the vertices let anything show through.
    is_faded: bool,
}

impl Materials {
    pub fn write(
        &mut self,
        surface: &Surface,
        has_vertex_alpha: bool,
        node: &Node,
        output: &mut Output,
    ) -> usize {
        let bitmap = surface
            .texture
            .and_then(|image| image.content.as_ref().ok());
        if surface.texture.is_some() && bitmap.is_none() {
            output.notes.add_unreadable_picture(node);
        }
        let is_faded = has_vertex_alpha || !surface.color.is_opaque();
        let look = MaterialKey {
            name: surface.name.clone(),
            color: surface.color,
            emission: surface.emission,
            picture: bitmap.map(Arc::as_ptr),
            sampling: surface.sampling,
            is_faded,
        };
        if let Some(&index) = self.by_look.get(&look) {
            return index;
        }

        let has_holes = bitmap.is_some_and(|bitmap| !picture::is_opaque(bitmap));
        let alpha = surface.sampling.alpha;
        let (alpha_mode, alpha_cutoff) = match alpha {
            _ if is_faded => (AlphaMode::Blend, None),
            Alpha::Blend if has_holes => (AlphaMode::Blend, None),
            // Halfway between two of a texel's values is safe from rounding either way.
            Alpha::Cut(least @ 1..) if has_holes => {
                (AlphaMode::Mask, Some((f32::from(least) - 0.5) / 255.0))
            }
            _ => (AlphaMode::Opaque, None),
        };
        // glTF cannot fade a surface without also blending its picture.
        let baked = (is_faded && has_holes && alpha != Alpha::Blend).then_some(alpha);
        let source = surface
            .texture
            .and_then(|image| self.image(image, baked, output));
        let material = Material {
            name: Some(surface.name.clone()),
            pbr_metallic_roughness: schema::MetallicRoughness {
                base_color_factor: Some(surface.color.to_linear()),
                base_color_texture: source.map(|source| texture(source, surface.sampling, output)),
                metallic_factor: Some(0.0),
                metallic_roughness_texture: None,
            },
            emissive_factor: surface.emission.to_linear().truncate(),
            alpha_mode,
            alpha_cutoff,
            // The editor draws both sides of everything.
            double_sided: true,
            ..Material::default()
        };
        let index = append(&mut output.root.materials, material);
        self.by_look.insert(look, index);
        index
    }

    fn image(
        &mut self,
        image: &Linked<Bitmap>,
        baked: Option<Alpha>,
        output: &mut Output,
    ) -> Option<usize> {
        let bitmap = image.content.as_ref().ok()?;
        *self
            .images
            .entry((Arc::as_ptr(bitmap), baked))
            .or_insert_with(|| {
                let (encoding, bytes) = match baked {
                    Some(alpha) => (Encoding::Png, Cow::Owned(picture::to_png(bitmap, alpha)?)),
                    None => picture::encode(image)?,
                };
                let mut record = Image {
                    name: (image.path.file_stem()).map(|stem| stem.to_string_lossy().into_owned()),
                    mime_type: Some(encoding.media_type().to_owned()),
                    ..Image::default()
                };
                match output.packing {
                    Packing::Text => record.uri = Some(data_uri(encoding.media_type(), &bytes)),
                    Packing::Binary => record.buffer_view = Some(output.view(&bytes, None)),
                }
                Some(append(&mut output.root.images, record))
            })
    }
}

fn texture(source: usize, sampling: Sampling, output: &mut Output) -> TextureUse {
    let [wrap_s, wrap_t] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => Some(schema::REPEAT),
        Wrap::Mirror => Some(schema::MIRRORED_REPEAT),
        Wrap::Clamp => Some(schema::CLAMP_TO_EDGE),
    });
    let sampler = Sampler {
        mag_filter: Some(if sampling.crisp {
            schema::NEAREST
        } else {
            schema::LINEAR
        }),
        min_filter: Some(schema::LINEAR_MIPMAP_LINEAR),
        wrap_s,
        wrap_t,
    };
    let texture = Texture {
        source: Some(source),
        sampler: Some(find_or_append(&mut output.root.samplers, sampler)),
    };
    TextureUse {
        index: find_or_append(&mut output.root.textures, texture),
        ..TextureUse::default()
    }
}

fn find_or_append<T: PartialEq>(list: &mut Vec<T>, record: T) -> usize {
    let known = list.iter().position(|known| *known == record);
    known.unwrap_or_else(|| append(list, record))
}
