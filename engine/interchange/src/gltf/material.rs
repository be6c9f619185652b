//! The numbers of a material, as glTF has them and as a document does.

use glam::{Vec3, Vec4};
use maquette_geom::{Alpha, Color, Factors, MapKind};
use serde_json::Value;

use super::{
    schema::{
        self, AlphaMode, EMISSIVE_STRENGTH, Extensions, GLOSS, Material, SPECULAR,
        SpecularGlossiness, TextureUse, UNLIT,
    },
    space::widened,
};

const STRENGTH_KEY: &str = "emissiveStrength";
const SPECULAR_KEY: &str = "specularFactor";

/// The share of light that anything but metal mirrors, seen head on.
const DIELECTRIC: f32 = 0.04;

/// All of a material but its maps.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub color: Color,
    /// What the alpha of the colour map and of the vertices means.
    pub alpha: Alpha,
    pub emission: Color,
    pub factors: Factors,
    pub is_one_sided: bool,
}

impl Look {
    /// The record must have been [mended](mend).
    pub fn of(record: &Material) -> Self {
        let usual = &record.pbr_metallic_roughness;
        let (color, metallic, roughness) = match sole_gloss(record) {
            // Maps that are made from its own then say everything.
            Some(gloss) if gloss.specular_glossiness_texture.is_some() => {
                (Vec4::ONE.with_w(gloss.diffuse().w), 1.0, 1.0)
            }
            Some(gloss) => gloss.as_metal(Vec4::ONE, Vec4::ONE),
            None => (
                usual.base_color_factor.unwrap_or(Vec4::ONE),
                usual.metallic_factor.unwrap_or(1.0),
                usual.roughness_factor.unwrap_or(1.0),
            ),
        };
        let number = |name, key| record.extensions.get(name)?.get(key)?.as_f64();
        let (normal, occlusion) = (&record.normal_texture, &record.occlusion_texture);
        let factors = Factors {
            metallic,
            roughness,
            specular: number(SPECULAR, SPECULAR_KEY)
                .unwrap_or(1.0)
                .clamp(0.0, 1.0) as f32,
            emission_strength: number(EMISSIVE_STRENGTH, STRENGTH_KEY)
                .unwrap_or(1.0)
                .clamp(0.0, 1e9) as f32,
            normal_strength: normal.as_ref().and_then(|it| it.scale).unwrap_or(1.0),
            occlusion_strength: occlusion.as_ref().and_then(|it| it.strength).unwrap_or(1.0),
            is_unlit: record.extensions.contains_key(UNLIT),
        };
        let cutoff = record.alpha_cutoff.unwrap_or(0.5);
        let (opacity, alpha) = match record.alpha_mode {
            AlphaMode::Opaque => (1.0, Alpha::Ignore),
            AlphaMode::Blend => (color.w, Alpha::Blend),
            AlphaMode::Mask if color.w < cutoff => (0.0, Alpha::Ignore),
            // The cutoff is for the product of the factor and the texture.
            AlphaMode::Mask => (1.0, Alpha::Cut((cutoff / color.w * 255.0).ceil() as u8)),
        };
        let has_maps = usual.base_color_texture.is_some()
            || usual.metallic_roughness_texture.is_some()
            || [normal, occlusion, &record.emissive_texture]
                .iter()
                .any(|it| it.is_some());
        let is_paint = factors == Factors::MATTE && !has_maps;
        Self {
            color: Color::from_linear(color.with_w(opacity)),
            alpha: if is_paint { Alpha::default() } else { alpha },
            emission: Color::from_linear(record.emissive_factor.extend(1.0)),
            factors,
            is_one_sided: !record.double_sided,
        }
    }

    /// Whether the colour, the metalness and the roughness of two looks are the same.
    pub fn has_base_of(&self, other: &Self) -> bool {
        let base = |it: &Self| {
            (
                it.color,
                it.factors.metallic,
                it.factors.roughness,
                it.factors.specular,
            )
        };
        base(self) == base(other)
    }

    /// Makes a record say this, changing only what it says otherwise. It must have its maps already.
    /// `mode` is what alpha does to the surface, if the record is not to keep its own.
    pub fn write(&self, record: &mut Material, mode: Option<Alpha>) {
        let (said, factors) = (Self::of(record), self.factors);
        let usual = &mut record.pbr_metallic_roughness;
        let mut color = usual.base_color_factor.unwrap_or(Vec4::ONE);
        if said.color.0[..3] != self.color.0[..3] {
            color = self.color.to_linear().with_w(color.w);
        }
        if let Some(mode) = mode {
            color.w = self.color.to_linear().w;
            (record.alpha_mode, record.alpha_cutoff) = match mode {
                Alpha::Blend => (AlphaMode::Blend, None),
                // Halfway between two of a texel's values is safe from rounding either way.
                Alpha::Cut(least @ 1..) => {
                    (AlphaMode::Mask, Some((f32::from(least) - 0.5) / 255.0))
                }
                _ => (AlphaMode::Opaque, None),
            };
        }
        if color != Vec4::ONE || usual.base_color_factor.is_some() {
            usual.base_color_factor = Some(color);
        }
        let revise = |slot: &mut Option<f32>, said: f32, number: f32| {
            *slot = if said == number { *slot } else { Some(number) };
        };
        revise(
            &mut usual.metallic_factor,
            said.factors.metallic,
            factors.metallic,
        );
        revise(
            &mut usual.roughness_factor,
            said.factors.roughness,
            factors.roughness,
        );
        if let Some(map) = &mut record.normal_texture {
            revise(
                &mut map.scale,
                said.factors.normal_strength,
                factors.normal_strength,
            );
        }
        if let Some(map) = &mut record.occlusion_texture {
            revise(
                &mut map.strength,
                said.factors.occlusion_strength,
                factors.occlusion_strength,
            );
        }
        if said.emission.0[..3] != self.emission.0[..3] {
            record.emissive_factor = self.emission.to_linear().truncate();
        }
        record.double_sided = !self.is_one_sided;

        let extensions = &mut record.extensions;
        if said.factors.emission_strength != factors.emission_strength {
            set_number(
                extensions,
                EMISSIVE_STRENGTH,
                STRENGTH_KEY,
                factors.emission_strength,
            );
        }
        if said.factors.specular != factors.specular && !factors.is_unlit {
            set_number(extensions, SPECULAR, SPECULAR_KEY, factors.specular);
        }
        if factors.is_unlit {
            extensions.entry(UNLIT).or_insert(Extensions::new().into());
        } else {
            extensions.remove(UNLIT);
        }
    }
}

impl From<&maquette_scene::Material> for Look {
    fn from(material: &maquette_scene::Material) -> Self {
        Self {
            color: material.color,
            alpha: material.sampling.alpha,
            emission: material.emission,
            factors: material.factors,
            is_one_sided: material.is_one_sided,
        }
    }
}

impl SpecularGlossiness {
    /// The colour, metalness and roughness that look most like it where its two maps have these
    /// values, in linear light.
    pub fn as_metal(&self, diffuse: Vec4, shine: Vec4) -> (Vec4, f32, f32) {
        let (diffuse, alpha) = (
            (self.diffuse() * diffuse).truncate(),
            self.diffuse().w * diffuse.w,
        );
        let specular = unit(self.specular_factor.unwrap_or(Vec3::ONE)) * shine.truncate();
        let gloss = self.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0) * shine.w;

        // A base colour must explain both what is scattered and what is mirrored. Asking that of
        // their brightnesses leaves a quadratic in the metalness.
        let brightness = |light: Vec3| light.dot(Vec3::new(0.2126, 0.7152, 0.0722));
        let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
        let excess = (brightness(specular) - DIELECTRIC).max(0.0);
        let slope = brightness(scattered) + excess - DIELECTRIC;
        let root = (slope * slope + 4.0 * DIELECTRIC * excess).sqrt();
        let metallic = match excess > 0.0 {
            true => ((root - slope) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0),
            false => 0.0,
        };
        let color = scattered + specular - DIELECTRIC * (1.0 - metallic);
        let color = if excess > 0.0 { unit(color) } else { diffuse };
        (color.extend(alpha), metallic, 1.0 - gloss)
    }

    fn diffuse(&self) -> Vec4 {
        self.diffuse_factor
            .unwrap_or(Vec4::ONE)
            .clamp(Vec4::ZERO, Vec4::ONE)
    }
}

/// A material's specular-glossiness, unless it also says how to look without that.
pub fn sole_gloss(record: &Material) -> Option<SpecularGlossiness> {
    let usual = &record.pbr_metallic_roughness;
    let has_fallback = usual.base_color_factor.is_some() || usual.base_color_texture.is_some();
    schema::extension(&record.extensions, GLOSS).filter(|_| !has_fallback)
}

/// The place of each of a record's five maps.
pub fn maps(record: &mut Material) -> [(MapKind, &mut Option<TextureUse>); 5] {
    let usual = &mut record.pbr_metallic_roughness;
    [
        (MapKind::Color, &mut usual.base_color_texture),
        (
            MapKind::MetallicRoughness,
            &mut usual.metallic_roughness_texture,
        ),
        (MapKind::Normal, &mut record.normal_texture),
        (MapKind::Occlusion, &mut record.occlusion_texture),
        (MapKind::Emission, &mut record.emissive_texture),
    ]
}

/// Brings a record's numbers within their ranges.
pub fn mend(record: &mut Material) {
    let usual = &mut record.pbr_metallic_roughness;
    usual.base_color_factor = usual
        .base_color_factor
        .map(|it| it.clamp(Vec4::ZERO, Vec4::ONE));
    record.emissive_factor = unit(record.emissive_factor);
    let occlusion = record
        .occlusion_texture
        .as_mut()
        .map(|map| &mut map.strength);
    let shares = [&mut usual.metallic_factor, &mut usual.roughness_factor];
    for share in shares.into_iter().chain(occlusion).flatten() {
        *share = share.clamp(0.0, 1.0);
    }
    if let Some(map) = &mut record.normal_texture {
        map.scale = map.scale.map(|scale| scale.clamp(-1e9, 1e9));
    }
    record.alpha_cutoff = record
        .alpha_cutoff
        .map(|cutoff| cutoff.clamp(0.0, f32::MAX));
}

fn unit(light: Vec3) -> Vec3 {
    light.clamp(Vec3::ZERO, Vec3::ONE)
}

fn set_number(extensions: &mut Extensions, name: &str, key: &str, number: f32) {
    let extension = extensions.entry(name).or_insert(Value::Null);
    if !extension.is_object() {
        extension.take();
    }
    extension[key] = widened(number).into();
}
