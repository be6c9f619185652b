//! Writes a material for each look.
//!
//! A record is written by changing the one that the material came from, where they now differ.

use std::collections::BTreeMap;

use maquette_geom::{Alpha, Bitmap, Color, MapKind, Sampling};
use maquette_scene::{Document, Linked, Map, Material, Placed, Resource, ResourceId};
use rustc_hash::FxHashMap;

use super::{geometry::Geometry, output::Output, textures::Textures, uv_sets::UvSets};
use crate::{
    gltf::{
        kept::{KeptSurface, KeptTexture},
        material::{self, Look},
        schema::{
            self, AlphaMode, GLOSS, Primitive, TextureUse, VARIANTS, Variant, VariantMapping,
            VariantMappings, append,
        },
        texture,
    },
    picture,
    piece::Surface,
};

#[derive(Default)]
pub struct Materials {
    textures: Textures,
    /// The index of each, and the variants in which it stays. glTF's default material has no index.
    by_look: FxHashMap<MaterialKey, (Option<usize>, Vec<String>)>,
}

/// What a material is on.
pub struct Wearer<'a> {
    pub document: &'a Document,
    pub placed: &'a Placed,
    pub geometry: &'a Geometry,
    pub uv_sets: &'a UvSets,
}

/// Materials go by their addresses, which last as long as the document.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    material: Option<*const Material>,
    name: String,
    color: Color,
    has_vertex_alpha: bool,
    is_one_sided: bool,
    uv_sets: Vec<u32>,
}

impl Materials {
    /// Every map that a surface has, in any variant.
    pub fn maps(document: &Document, placed: &Placed, surface: &Surface) -> Vec<Map> {
        let others = surface
            .material
            .into_iter()
            .flat_map(|it| variants(document, placed, it));
        let materials = surface.material.into_iter().chain(others.map(|(_, it)| it));
        let of_material = |material: &Material| {
            let kept = material
                .kept
                .iter()
                .flat_map(|kept| kept.maps.iter().copied());
            Vec::from_iter(
                MapKind::LAID
                    .iter()
                    .filter_map(|&kind| material.map(kind))
                    .chain(kept),
            )
        };
        materials.flat_map(of_material).collect()
    }

    /// Gives a primitive its material, and those of its variants.
    pub fn write(
        &mut self,
        wearer: &Wearer,
        surface: &Surface,
        primitive: &mut Primitive,
        output: &mut Output,
    ) {
        let (index, stays_in) = self.share(
            wearer,
            surface.material,
            &surface.name,
            surface.color,
            output,
        );
        primitive.material = index;
        let mut choices = Vec::from_iter(stays_in.into_iter().map(|name| (name, index)));
        for (name, other) in surface
            .material
            .into_iter()
            .flat_map(|it| variants(wearer.document, wearer.placed, it))
        {
            choices.push((
                name.to_owned(),
                self.share(wearer, Some(other), &other.name, other.color, output)
                    .0,
            ));
        }
        let mut by_material = BTreeMap::<usize, Vec<usize>>::new();
        for (name, material) in choices
            .into_iter()
            .filter_map(|(name, it)| Some((Some(name), it?)))
        {
            let all = &mut output.root.extensions.variants.variants;
            let known = all.iter().position(|variant| variant.name == name);
            let variant = known.unwrap_or_else(|| {
                append(
                    all,
                    Variant {
                        name,
                        ..Variant::default()
                    },
                )
            });
            by_material.entry(material).or_default().push(variant);
        }
        if !by_material.is_empty() {
            let mappings = by_material
                .into_iter()
                .map(|(material, variants)| VariantMapping { material, variants });
            let record = VariantMappings {
                mappings: mappings.collect(),
            };
            (primitive.extensions).insert(VARIANTS.to_owned(), schema::to_json(&record));
        }
    }

    fn share(
        &mut self,
        wearer: &Wearer,
        material: Option<&Material>,
        name: &str,
        color: Color,
        output: &mut Output,
    ) -> (Option<usize>, Vec<String>) {
        let key = MaterialKey {
            material: material.map(std::ptr::from_ref),
            name: name.to_owned(),
            color,
            has_vertex_alpha: wearer.geometry.has_alpha,
            is_one_sided: wearer.geometry.mesh.is_one_sided(),
            uv_sets: wearer.uv_sets.key(),
        };
        if let Some(known) = self.by_look.get(&key) {
            return known.clone();
        }
        let mut material = Material {
            color,
            ..material.cloned().unwrap_or_else(|| Material::plain(name))
        };
        material.is_one_sided |= key.is_one_sided;
        let kept = KeptSurface::of(&material);
        let record = self.record(wearer, &material, kept.as_ref(), output);
        let kept = kept.unwrap_or_default();
        let is_implied = kept.is_implied && schema::is_default(&record);
        let index = (!is_implied).then(|| output.share(|root| &mut root.materials, record));
        self.by_look
            .entry(key)
            .or_insert((index, kept.own_variants))
            .clone()
    }

    fn record(
        &mut self,
        wearer: &Wearer,
        material: &Material,
        kept: Option<&KeptSurface>,
        output: &mut Output,
    ) -> schema::Material {
        let mut look = Look::from(material);
        let mut record = kept.map(|kept| kept.record.clone()).unwrap_or_default();
        let said = Look::of(&record);
        let kept_maps = material.kept.as_ref().map_or(&[][..], |kept| &kept.maps);
        let kept_texture = |index: usize| kept?.textures.get(index);

        // Matte paint blends by the alpha of its vertices whatever it is told.
        let is_faded =
            !look.color.is_opaque() || wearer.geometry.has_alpha && !material.is_physical();
        let mut keeps_alpha = kept.is_some()
            && (said.color.alpha(), said.alpha) == (look.color.alpha(), look.alpha)
            && (record.alpha_mode == AlphaMode::Blend || !is_faded || !look.color.is_opaque());
        if let Some(kept) = kept.filter(|_| record.extensions.contains_key(GLOSS)) {
            let shown = [MapKind::Color, MapKind::MetallicRoughness]
                .map(|kind| material.map(kind).map(without_alpha));
            let stand_ins = kept.stand_ins.map(|index| kept_maps.get(index?).copied());
            if !(keeps_alpha && said.has_base_of(&look) && shown == stand_ins) {
                let what = "Edited specular-glossiness materials became metallic-roughness ones";
                output.notes.add_for(what, &wearer.placed.node);
                record.extensions.remove(GLOSS);
                keeps_alpha = false;
            }
        }
        let has_holes = || {
            material
                .texture
                .and_then(|id| wearer.image(id))
                .is_some_and(picture::has_holes)
        };
        let mode = (!keeps_alpha).then(|| match look.alpha {
            _ if is_faded => Alpha::Blend,
            alpha @ (Alpha::Blend | Alpha::Cut(_)) if wearer.geometry.has_alpha || has_holes() => {
                alpha
            }
            _ => Alpha::Ignore,
        });
        // glTF cannot fade a surface without also blending its picture.
        let baked = Some(look.alpha)
            .filter(|&alpha| mode == Some(Alpha::Blend) && alpha != Alpha::Blend && has_holes());

        let has_stand_ins = material::sole_gloss(&record).is_some();
        for (kind, slot) in material::maps(&mut record) {
            if has_stand_ins && kind <= MapKind::MetallicRoughness {
                *slot = None;
                continue;
            }
            let (usage, baked) = (slot.take(), baked.filter(|_| kind == MapKind::Color));
            let kept = usage.as_ref().and_then(|usage| kept_texture(usage.index));
            *slot = (material.map(kind)).and_then(|map| {
                self.usage(wearer, map, usage.unwrap_or_default(), baked, kept, output)
            });
            slot.iter_mut()
                .for_each(|usage| output.adopt(&mut usage.extensions));
        }
        texture::replace_uses(&mut record.extensions, &mut |usage| {
            let (&map, kept) = (kept_maps.get(usage.index)?, kept_texture(usage.index));
            self.usage(wearer, map, usage, None, kept, output)
        });
        // Without its map, which is usually dark but for a few spots, the whole would light up.
        if material.map(MapKind::Emission).is_some() && record.emissive_texture.is_none() {
            look.emission = Color::BLACK;
        }
        look.write(&mut record, mode);
        output.adopt(&mut record.extensions);
        output.adopt(&mut record.pbr_metallic_roughness.extensions);
        let is_unnamed = kept.is_some_and(|kept| kept.given_name.as_ref() == Some(&material.name));
        record.name = (!is_unnamed).then(|| material.name.clone());
        record
    }

    /// Makes the use of a texture that a map came from say what the map does now.
    fn usage(
        &mut self,
        wearer: &Wearer,
        map: Map,
        mut usage: TextureUse,
        baked: Option<Alpha>,
        kept: Option<&KeptTexture>,
        output: &mut Output,
    ) -> Option<TextureUse> {
        let image = wearer.image(map.image)?;
        let Some(index) = self
            .textures
            .write(image, map.sampling, baked, kept, output)
        else {
            output.notes.add_unreadable_picture(&wearer.placed.node);
            return None;
        };
        let (set, placement) = wearer.uv_sets.lie_of(map);
        if texture::lie_of(&usage) != (set, placement) {
            texture::lay(&mut usage, set, placement);
        }
        Some(TextureUse { index, ..usage })
    }
}

impl Wearer<'_> {
    fn image(&self, id: ResourceId) -> Option<&Linked<Bitmap>> {
        match self.document.resource_for(&self.placed.address, id)? {
            Resource::Image(image) => Some(image),
            _ => None,
        }
    }
}

/// The name of each variant in which another material takes this one's place, and that material.
fn variants<'a>(
    document: &'a Document,
    placed: &'a Placed,
    material: &'a Material,
) -> impl Iterator<Item = (&'a str, &'a Material)> {
    let variants = material.kept.iter().flat_map(|kept| &kept.variants);
    variants.filter_map(
        |(name, id)| match document.resource_for(&placed.address, *id)? {
            Resource::Material(other) => Some((name.as_str(), other)),
            _ => None,
        },
    )
}

fn without_alpha(map: Map) -> Map {
    Map {
        sampling: Sampling {
            alpha: Alpha::default(),
            ..map.sampling
        },
        ..map
    }
}
