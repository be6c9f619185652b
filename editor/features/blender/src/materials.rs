//! Materials as the inputs of Blender's Principled BSDF, and the pictures that they use.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine2, Vec2};
use maquette_geom::{Bitmap, MapKind, Placement};
use maquette_scene::{Address, Document, Linked, Map, Material, Resource, ResourceId, Transaction};

use crate::{
    digest::Digest,
    protocol::{Properties, Property},
};

type MapProperty = fn(Option<String>) -> Property;

const MAPS: [(MapKind, MapProperty); 4] = [
    (MapKind::Color, Property::ColorMap),
    (MapKind::MetallicRoughness, Property::MetalRoughMap),
    (MapKind::Normal, Property::NormalMap),
    (MapKind::Emission, Property::EmissionMap),
];

/// Turns texture coordinates upside down.
const FLIP: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// The pictures that either side has named, by key. That of a file is its path.
#[derive(Clone, Debug, Default)]
pub struct Pictures(pub BTreeMap<String, Linked<Bitmap>>);

impl Pictures {
    fn key(&mut self, picture: &Linked<Bitmap>) -> String {
        let path = picture.path.to_string_lossy();
        let key = match &picture.embedded {
            None => path.into_owned(),
            Some(bytes) => {
                let is_same = |known: &Linked<Bitmap>| {
                    known
                        .embedded
                        .as_ref()
                        .is_some_and(|it| Arc::ptr_eq(it, bytes))
                };
                match self.0.iter().find(|(_, known)| is_same(known)) {
                    Some((key, _)) => return key.clone(),
                    None => format!("{path}#{}", Digest::EMPTY.with(bytes).name()),
                }
            }
        };
        self.0.insert(key.clone(), picture.clone());
        key
    }
}

/// The key by which Blender knows a material that a node has, and the file that it is in.
///
/// Linked files may use the same ids as each other, so their materials have other keys. One that
/// Blender changes is copied into the document, under its key.
pub fn locate<'a>(
    document: &'a Document,
    node: &Address,
    id: ResourceId,
) -> Option<(ResourceId, &'a Document)> {
    let holders = std::iter::successors(Some(node.holder()), |it| {
        (*it != Address::root()).then(|| it.holder())
    });
    let mut files = holders.filter_map(|holder| document.file_of(&holder));
    let file = files.find(|file| matches!(file.resource(id), Some(Resource::Material(_))))?;
    if std::ptr::eq(file, document) {
        return Some((id, file));
    }
    let name = file
        .file()
        .map_or(file.root().name.as_str().into(), |path| {
            path.to_string_lossy()
        });
    let digest = Digest::EMPTY.with(format!("{name} {id}").as_bytes());
    Some((
        format!("{:x}", digest.0 >> 16 | 1 << 44).parse().ok()?,
        file,
    ))
}

/// `file` is the document that has the material.
pub fn describe(file: &Document, material: &Material, pictures: &mut Pictures) -> Properties {
    let placement = material
        .maps()
        .next()
        .map_or(Affine2::IDENTITY, |(_, map)| {
            map.placement.picture_from_uv()
        });
    let (scale, angle, offset) = (FLIP * placement * FLIP).to_scale_angle_translation();
    let mut properties = vec![
        Property::Name(material.name.clone()),
        Property::Color(material.color),
        Property::Metallic(material.factors.metallic),
        Property::Roughness(material.factors.roughness),
        Property::Specular(material.factors.specular),
        Property::Emission(material.emission, material.factors.emission_strength),
        Property::OneSided(material.is_one_sided),
        Property::Placement(
            [offset.x, offset.y, scale.x, scale.y, angle]
                .map(|it| if it.is_finite() { it } else { 1.0 }),
        ),
    ];
    properties.extend(MAPS.map(|(kind, property)| {
        property(
            match material.map(kind).and_then(|map| file.resource(map.image)) {
                Some(Resource::Image(picture)) => Some(pictures.key(picture)),
                _ => None,
            },
        )
    }));
    Properties(properties)
}

/// Changes one of the document's own materials, or adds it.
pub fn set(
    tx: &mut Transaction,
    id: ResourceId,
    told: &Properties,
    pictures: &Pictures,
) -> Result<(), String> {
    let mut material = match tx.resource(id) {
        Some(Resource::Material(material)) => material.clone(),
        None if id.to_string().len() <= 12 => Material::plain("Material"),
        _ => return Err(format!("{id} cannot be the id of a material")),
    };
    let mut placement = None;
    for property in &told.0 {
        match *property {
            Property::Name(ref name) => material.name.clone_from(name),
            Property::Color(color) => material.color = color,
            Property::Metallic(share) => material.factors.metallic = share,
            Property::Roughness(share) => material.factors.roughness = share,
            Property::Specular(share) => material.factors.specular = share,
            Property::Emission(color, strength) => {
                (material.emission, material.factors.emission_strength) = (color, strength)
            }
            Property::OneSided(is_one_sided) => material.is_one_sided = is_one_sided,
            Property::Placement(numbers) => placement = Some(placement_of(numbers)),
            _ => {}
        }
        let key = property.picture();
        let Some((kind, _)) = MAPS
            .into_iter()
            .find(|(_, make)| make(key.cloned()) == *property)
        else {
            continue;
        };
        let picture = key.map(|key| {
            pictures
                .0
                .get(key)
                .ok_or_else(|| format!("Blender did not send the picture {key}"))
        });
        let image = picture
            .transpose()?
            .map(|picture| tx.share_resource(Resource::Image(picture.clone())));
        let like = material
            .map(kind)
            .or(material.maps().next().map(|(_, map)| map));
        material.set_map(
            kind,
            image.map(|image| Map {
                image,
                ..like.unwrap_or(Map::new(image))
            }),
        );
    }
    if let Some(placement) = placement {
        for (kind, map) in Vec::from_iter(material.maps()) {
            material.set_map(kind, Some(Map { placement, ..map }));
        }
    }
    material
        .check()
        .map_err(|reason| format!("“{}” cannot take this change: {reason}", material.name))?;
    tx.set_resource(id, Resource::Material(material));
    Ok(())
}

fn placement_of([x, y, width, height, angle]: [f32; 5]) -> Placement {
    let (scale, offset) = (Vec2::new(width, height), Vec2::new(x, y));
    let ours = FLIP * Affine2::from_scale_angle_translation(scale, angle, offset) * FLIP;
    Placement {
        offset: Vec2::ZERO - ours.translation,
        scale: scale.recip(),
        rotation: 0.0 - angle,
        scales_first: angle != 0.0 && width != height,
    }
}
