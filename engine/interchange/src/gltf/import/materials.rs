//! Materials. Each enters the document when it is first asked for.

use std::sync::Arc;

use maquette_geom::{Alpha, MapKind};
use maquette_scene::{KeptMaterial, Map, Material, Resource, ResourceId, Transaction};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    data::Data,
    gloss,
    records::{find, given_name},
    scenes,
    textures::Textures,
};
use crate::{
    gltf::{
        kept::{KeptSurface, KeptTexture},
        material::{self, Look},
        schema::{
            self, AlphaMode, GLOSS, Primitive, Root, TextureUse, VARIANTS, Variant,
            VariantMappings, append,
        },
        texture,
    },
    notes::Notes,
    picture,
    tree::Failure,
};

pub struct Materials {
    textures: Textures,
    variants: Vec<Variant>,
    /// By their indices in the file.
    read: FxHashMap<Option<usize>, Reading>,
    /// A material of the file becomes one here for each way in which its primitives vary.
    added: FxHashMap<(Option<usize>, Choices), ImportedMaterial>,
}

/// The index of each variant that a primitive is in, and that of the material that it has there.
type Choices = Vec<(usize, usize)>;

/// A material, and what it asks of the vertices that wear it.
#[derive(Clone, Copy)]
pub struct ImportedMaterial {
    pub material: ResourceId,
    /// Matte paint blends by the alpha of its vertices whatever it is told.
    pub hides_vertex_alpha: bool,
    pub alpha_mode: AlphaMode,
}

#[derive(Clone)]
struct Reading {
    /// It has nothing `kept` yet.
    material: Material,
    kept: KeptSurface,
    kept_maps: Vec<Map>,
}

impl Materials {
    pub fn new(root: &Root) -> Self {
        Self {
            textures: Textures::default(),
            variants: scenes::variants(root),
            read: FxHashMap::default(),
            added: FxHashMap::default(),
        }
    }

    /// A primitive that names no material has glTF's default, which is white.
    pub fn of(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        primitive: &Primitive,
        user: &str,
        notes: &mut Notes,
    ) -> Result<ImportedMaterial, Failure> {
        self.add(
            tx,
            data,
            (primitive.material, choices(primitive)),
            user,
            notes,
        )
    }

    fn add(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        key: (Option<usize>, Choices),
        user: &str,
        notes: &mut Notes,
    ) -> Result<ImportedMaterial, Failure> {
        if let Some(&known) = self.added.get(&key) {
            return Ok(known);
        }
        let (index, choices) = &key;
        if !self.read.contains_key(index) {
            let reading = self.read(tx, data, *index, user, notes)?;
            self.read.insert(*index, reading);
        }
        let Reading {
            mut material,
            mut kept,
            kept_maps,
        } = self.read[index].clone();
        let mut variants = Vec::new();
        for &(variant, other) in choices {
            let variant = find(&self.variants, "variants", variant, || user.to_owned())?;
            let name = variant.name.clone().unwrap_or_default();
            data.spend(name.len(), || user.to_owned())?;
            if Some(other) == *index {
                kept.own_variants.push(name);
            } else {
                let other = self.add(tx, data, (Some(other), Vec::new()), user, notes)?;
                variants.push((name, other.material));
            }
        }
        if !variants.is_empty() || kept != as_exported(tx, &material) {
            let json = schema::to_text(&kept);
            data.spend(json.len(), || user.to_owned())?;
            material.kept = Some(Arc::new(KeptMaterial {
                json,
                maps: kept_maps,
                variants,
            }));
        }
        let alpha_mode = kept.record.alpha_mode;
        let imported = ImportedMaterial {
            hides_vertex_alpha: !material.is_physical() && alpha_mode != AlphaMode::Blend,
            alpha_mode,
            material: tx.add_resource(Resource::Material(material)),
        };
        self.added.insert(key, imported);
        Ok(imported)
    }

    fn read(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: Option<usize>,
        user: &str,
        notes: &mut Notes,
    ) -> Result<Reading, Failure> {
        let record =
            index.map(|index| find(&data.root.materials, "materials", index, || user.to_owned()));
        let mut record = record.transpose()?.cloned().unwrap_or_default();
        material::mend(&mut record);
        let place = format!("materials[{}]", index.unwrap_or(0));
        let name = given_name(&record.name).map(str::to_owned);
        let unnamed = index.map_or("Default".to_owned(), |index| format!("Material {index}"));
        let mut kept = KeptSurface {
            given_name: name.is_none().then(|| unnamed.clone()),
            is_implied: index.is_none(),
            ..KeptSurface::default()
        };
        let mut material = Material::plain(name.unwrap_or(unnamed));
        record.name = None;

        let (mut kept_maps, mut failure) = (Vec::new(), None);
        texture::replace_uses(&mut record.extensions, &mut |usage| {
            let read = self.textures.read(tx, data, &usage, &place, notes);
            let (map, texture) = read.map_err(|cause| failure = Some(cause)).ok()??;
            kept_maps.push(map);
            Some(TextureUse {
                index: append(&mut kept.textures, texture),
                ..usage
            })
        });
        failure.map_or(Ok(()), Err)?;
        for (kind, slot) in material::maps(&mut record) {
            if let Some(usage) = slot.take()
                && let Some((map, texture)) = self.textures.read(tx, data, &usage, &place, notes)?
            {
                material.set_map(kind, Some(map));
                *slot = Some(TextureUse {
                    index: append(&mut kept.textures, texture),
                    ..usage
                });
            }
        }
        const BASE: [MapKind; 2] = [MapKind::Color, MapKind::MetallicRoughness];
        if let Some(gloss) = material::sole_gloss(&record) {
            let maps = gloss::stand_ins(tx, data, &material.name, &gloss, &kept_maps)?;
            (BASE.into_iter().zip(maps)).for_each(|(kind, map)| material.set_map(kind, map));
        }
        if record.extensions.contains_key(GLOSS) {
            kept.stand_ins = BASE.map(|kind| Some(append(&mut kept_maps, material.map(kind)?)));
        }

        let look = Look::of(&record);
        (material.color, material.emission) = (look.color, look.emission);
        (material.factors, material.is_one_sided) = (look.factors, look.is_one_sided);
        material.sampling.alpha = look.alpha;
        Ok(Reading {
            material,
            kept: KeptSurface { record, ..kept },
            kept_maps,
        })
    }
}

/// Notes the materials that no primitive has in any variant.
pub fn note_unused(root: &Root, notes: &mut Notes) {
    let mut used = FxHashSet::default();
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        used.extend(primitive.material);
        used.extend(choices(primitive).into_iter().map(|(_, material)| material));
    }
    for index in (0..root.materials.len()).filter(|index| !used.contains(index)) {
        notes.add("Materials that nothing uses were left out", || {
            format!("materials[{index}]")
        });
    }
}

fn choices(primitive: &Primitive) -> Choices {
    let record: VariantMappings =
        schema::extension(&primitive.extensions, VARIANTS).unwrap_or_default();
    let mappings = record.mappings.iter();
    let mut choices = Vec::from_iter(
        mappings.flat_map(|it| it.variants.iter().map(|&variant| (variant, it.material))),
    );
    choices.sort_by_key(|&(variant, _)| variant);
    choices.dedup_by_key(|&mut (variant, _)| variant);
    choices
}

/// What would be kept of a material after an export with nothing kept. A file that says just that,
/// as our own do, needs nothing kept.
fn as_exported(tx: &Transaction, material: &Material) -> KeptSurface {
    let mut kept = KeptSurface::default();
    for (kind, slot) in material::maps(&mut kept.record) {
        *slot = material.map(kind).map(|map| {
            let sampler = Some(texture::sampler_for(map.sampling));
            let index = append(
                &mut kept.textures,
                KeptTexture {
                    sampler,
                    ..KeptTexture::default()
                },
            );
            let mut usage = TextureUse {
                index,
                ..TextureUse::default()
            };
            texture::lay(&mut usage, map.uv_set, map.placement);
            usage
        });
    }
    let has_holes = || match material.texture.and_then(|id| tx.resource(id)) {
        Some(Resource::Image(image)) => picture::has_holes(image),
        _ => false,
    };
    let mode = match material.sampling.alpha {
        _ if !material.color.is_opaque() => Alpha::Blend,
        alpha if alpha != Alpha::Ignore && has_holes() => alpha,
        _ => Alpha::Ignore,
    };
    Look::from(material).write(&mut kept.record, Some(mode));
    kept
}
