//! Materials and their pictures. Each enters the document when it is first asked for.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use maquette_geom::{Alpha, Bitmap, Color, Sampling, Wrap};
use maquette_scene::{Linked, Material, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{data::Data, find, given_name, note_extras, uri::Source};
use crate::{
    gltf::schema::{self, AlphaMode, TextureUse},
    notes::Notes,
    picture::Encoding,
    tree::Failure,
};

#[derive(Default)]
pub struct Materials {
    looks: FxHashMap<Option<usize>, ImportedMaterial>,
    images: FxHashMap<usize, ResourceId>,
}

/// A material, and what it asks of the vertices that wear it.
#[derive(Clone, Copy)]
pub struct ImportedMaterial {
    pub material: ResourceId,
    pub alpha_mode: AlphaMode,
    pub uv_set: u32,
    pub picture_from_uv: Affine2,
}

impl Materials {
    /// A primitive that names no material has glTF's default, which is white.
    pub fn look(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: Option<usize>,
        user: &str,
        notes: &mut Notes,
    ) -> Result<ImportedMaterial, Failure> {
        if let Some(&look) = self.looks.get(&index) {
            return Ok(look);
        }
        let default = schema::Material::default();
        let record = match index {
            Some(index) => find(&data.root.materials, "materials", index, || user.to_owned())?,
            None => &default,
        };
        let place = format!("materials[{}]", index.unwrap_or(0));
        note_losses(record, &place, notes);

        let (factor, texture_use) = base_color(record);
        let (opacity, alpha) = alpha(record, factor.w, texture_use.is_some());
        let unnamed = || index.map_or("Default".to_owned(), |index| format!("Material {index}"));
        let mut material = Material {
            color: Color::from_linear(factor.with_w(opacity)),
            // A map is usually dark but for a few spots, so its factor alone would light up the whole.
            emission: if record.emissive_texture.is_some() {
                Color::BLACK
            } else {
                Color::from_linear(record.emissive_factor.extend(1.0))
            },
            ..Material::plain(given_name(&record.name).map_or_else(unnamed, str::to_owned))
        };
        if let Some(&TextureUse { index, .. }) = texture_use {
            let texture = find(&data.root.textures, "textures", index, || place)?;
            let place = || format!("textures[{index}]");
            let sampler = (texture.sampler)
                .map(|sampler| find(&data.root.samplers, "samplers", sampler, place))
                .transpose()?;
            material.sampling = sampling(&sampler.cloned().unwrap_or_default(), alpha);
            match texture.source {
                Some(image) => material.texture = Some(self.image(tx, data, image, place)?),
                None => notes.add("Textures with no PNG or JPEG picture were left out", place),
            }
        }

        let TextureUse {
            tex_coord,
            extensions,
            ..
        } = texture_use.cloned().unwrap_or_default();
        let transform = extensions.transform;
        let look = ImportedMaterial {
            material: tx.add_resource(Resource::Material(material)),
            alpha_mode: record.alpha_mode,
            uv_set: transform.tex_coord.unwrap_or(tex_coord),
            // The angle is anticlockwise as it is seen, and V runs down.
            picture_from_uv: Affine2::from_scale_angle_translation(
                transform.scale.unwrap_or(Vec2::ONE),
                -transform.rotation,
                transform.offset,
            ),
        };
        self.looks.insert(index, look);
        Ok(look)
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

fn base_color(record: &schema::Material) -> (Vec4, Option<&TextureUse>) {
    let usual = &record.pbr_metallic_roughness;
    let says_nothing = usual.base_color_factor.is_none() && usual.base_color_texture.is_none();
    let (factor, texture) = match &record.extensions.specular_glossiness {
        Some(older) if says_nothing => (older.diffuse_factor, &older.diffuse_texture),
        _ => (usual.base_color_factor, &usual.base_color_texture),
    };
    (factor.unwrap_or(Vec4::ONE), texture.as_ref())
}

/// The opacity of the colour, and the meaning of the texture's alpha.
fn alpha(record: &schema::Material, factor: f32, has_texture: bool) -> (f32, Alpha) {
    let cutoff = record.alpha_cutoff.unwrap_or(0.5);
    match record.alpha_mode {
        AlphaMode::Opaque => (1.0, Alpha::Ignore),
        AlphaMode::Blend => (factor, Alpha::Blend),
        AlphaMode::Mask if factor < cutoff => (0.0, Alpha::Ignore),
        AlphaMode::Mask if !has_texture => (1.0, Alpha::Ignore),
        // The cutoff is for the product of the factor and the texture.
        AlphaMode::Mask => (1.0, Alpha::Cut((cutoff / factor * 255.0).ceil() as u8)),
    }
}

fn sampling(sampler: &schema::Sampler, alpha: Alpha) -> Sampling {
    let wrap = |code| match code {
        Some(schema::CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(schema::MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampling {
        crisp: sampler.mag_filter == Some(schema::NEAREST),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        alpha,
        ..Sampling::default()
    }
}

fn note_losses(record: &schema::Material, place: &str, notes: &mut Notes) {
    let older = record.extensions.specular_glossiness.as_ref();
    let has_gloss = older.is_some_and(|older| older.specular_glossiness_texture.is_some());
    let has_roughness = (record.pbr_metallic_roughness.metallic_roughness_texture).is_some();
    for (is_there, what) in [
        (record.normal_texture.is_some(), "Normal maps were left out"),
        (
            record.occlusion_texture.is_some(),
            "Occlusion maps were left out",
        ),
        (
            record.emissive_texture.is_some(),
            "Emission maps were left out",
        ),
        (
            has_roughness || has_gloss,
            "Maps of metal, roughness and gloss were left out",
        ),
    ] {
        if is_there {
            notes.add(what, || place.to_owned());
        }
    }
    note_extras(&record.extras, notes, || place.to_owned());
}
