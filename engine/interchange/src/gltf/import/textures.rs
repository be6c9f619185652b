//! Textures and their pictures. Each picture enters the document when it is first asked for.

use std::sync::Arc;

use maquette_geom::Bitmap;
use maquette_scene::{Linked, Map, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    data::Data,
    records::{find, given_name},
    uri::Source,
};
use crate::{
    gltf::{
        kept::{KeptTexture, Leftovers},
        schema::{BASIS, TextureUse, WEBP},
        texture,
    },
    notes::Notes,
    picture::Encoding,
    tree::Failure,
};

#[derive(Default)]
pub struct Textures {
    images: FxHashMap<usize, ResourceId>,
}

impl Textures {
    /// A map, and what else the file says of it. `None` for a texture that has no picture.
    pub fn read(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        usage: &TextureUse,
        user: &str,
        notes: &mut Notes,
    ) -> Result<Option<(Map, KeptTexture)>, Failure> {
        let root = data.root;
        let record = find(&root.textures, "textures", usage.index, || user.to_owned())?;
        let place = || format!("textures[{}]", usage.index);
        let sampler = (record.sampler)
            .map(|sampler| find(&root.samplers, "samplers", sampler, place))
            .transpose()?;
        // A plain picture comes first, since an export can then hold the very same file.
        let newer = |name| {
            record.extensions.get(name)?["source"]
                .as_u64()?
                .try_into()
                .ok()
        };
        let Some(source) = record.source.or(newer(WEBP)).or(newer(BASIS)) else {
            notes.add(
                "Textures with no PNG, JPEG, WebP or KTX2 picture were left out",
                place,
            );
            return Ok(None);
        };
        let (uv_set, placement) = texture::lie_of(usage);
        let map = Map {
            image: self.image(tx, data, source, place)?,
            sampling: texture::sampling_of(sampler),
            placement,
            uv_set,
        };
        let image = &root.images[source];
        let kept = KeptTexture {
            name: record.name.clone(),
            texture: Leftovers::new(&record.extensions, &record.extras, &[BASIS, WEBP]),
            image: Leftovers::new(&image.extensions, &image.extras, &[]),
            sampler: sampler.map(texture::mended),
        };
        Ok(Some((map, kept)))
    }

    fn image(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: usize,
        user: impl FnOnce() -> String,
    ) -> Result<ResourceId, Failure> {
        if let Some(&id) = self.images.get(&index) {
            return Ok(id);
        }
        let record = find(&data.root.images, "images", index, user)?;
        let place = || format!("images[{index}]");
        let fail = |cause: &str| Failure(format!("{}: {cause}", place()));
        let source = match (&record.uri, record.buffer_view) {
            (Some(uri), _) => Source::of(data.path, uri).map_err(|cause| fail(&cause))?,
            (None, Some(view)) => Source::Bytes(data.view(view, place)?.0.to_vec()),
            (None, None) => return Err(fail("it has neither a `uri` nor a `bufferView`")),
        };
        let image = match source {
            Source::Bytes(bytes) => {
                data.spend(bytes.len(), place)?;
                embed(given_name(&record.name), index, bytes.into())
            }
            // A device or a pipe might never end.
            Source::File(path) if path.exists() && !path.is_file() => {
                let cause = format!("{}: it is not a file", path.display());
                Linked::new(path, Err(cause))
            }
            Source::File(path) => maquette_scene::load_image(&path),
        };
        let id = tx.add_resource(Resource::Image(image));
        self.images.insert(index, id);
        Ok(id)
    }
}

fn embed(name: Option<&str>, index: usize, bytes: Arc<[u8]>) -> Linked<Bitmap> {
    let mut name = name.map_or_else(|| format!("Picture {index}"), str::to_owned);
    if let Some(encoding) = Encoding::of(&bytes).filter(|_| !name.contains('.')) {
        name = format!("{name}.{}", encoding.extension());
    }
    maquette_scene::embed_image(&name, bytes)
}
