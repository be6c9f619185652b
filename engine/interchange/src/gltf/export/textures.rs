//! Writes textures, and embeds each picture once.

use std::{borrow::Cow, sync::Arc};

use maquette_geom::{Alpha, Bitmap, Sampling};
use maquette_scene::Linked;
use rustc_hash::FxHashMap;

use super::output::Output;
use crate::{
    gltf::{
        container::{Packing, data_uri},
        kept::{KeptTexture, Leftovers},
        schema::{Image, Texture, append},
        texture,
    },
    picture::{self, Encoding},
};

/// Pictures go by their addresses, which last as long as the document.
#[derive(Default)]
pub struct Textures {
    images: FxHashMap<(*const Bitmap, Option<Alpha>), Option<usize>>,
}

impl Textures {
    /// `baked` is a meaning for its alpha that must be put into the picture itself. Returns `None`
    /// for a picture that could not be read.
    pub fn write(
        &mut self,
        image: &Linked<Bitmap>,
        sampling: Sampling,
        baked: Option<Alpha>,
        kept: Option<&KeptTexture>,
        output: &mut Output,
    ) -> Option<usize> {
        let sampling = Sampling {
            alpha: Alpha::default(),
            ..sampling
        };
        let sampler = match kept.map(|kept| kept.sampler.as_ref()) {
            Some(said) if texture::sampling_of(said) == sampling => said.cloned(),
            _ => Some(texture::sampler_for(sampling)),
        };
        let kept = kept.cloned().unwrap_or_default();
        let mut record = Texture {
            name: kept.name,
            source: Some(self.image(image, baked, kept.image, output)?),
            sampler: sampler.map(|mut sampler| {
                output.adopt(&mut sampler.extensions);
                output.share(|root| &mut root.samplers, sampler)
            }),
            extensions: kept.texture.extensions,
            extras: kept.texture.extras,
        };
        output.adopt(&mut record.extensions);
        Some(output.share(|root| &mut root.textures, record))
    }

    fn image(
        &mut self,
        image: &Linked<Bitmap>,
        baked: Option<Alpha>,
        leftovers: Leftovers,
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
                    extensions: leftovers.extensions,
                    extras: leftovers.extras,
                    ..Image::default()
                };
                output.adopt(&mut record.extensions);
                match output.packing {
                    Packing::Text => record.uri = Some(data_uri(encoding.media_type(), &bytes)),
                    Packing::Binary => record.buffer_view = Some(output.view(&bytes, None)),
                }
                Some(append(&mut output.root.images, record))
            })
    }
}
