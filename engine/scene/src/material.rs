//! How the surfaces of meshes look.

use std::{collections::BTreeMap, sync::Arc};

use maquette_geom::{Color, Factors, MapKind, Mapping, Placement, Sampling};
use serde::{Deserialize, Serialize};

use crate::{ResourceId, value::is_default};

/// A surface in glTF's metallic-roughness model. Most are matte paint with at most a colour map, so
/// that map has fields of its own. [`map`](Self::map) gives any of them alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// What people call it.
    pub name: String,
    /// Multiplies the texture.
    pub color: Color,
    /// The colour map, which is an [`Image`](crate::Resource::Image).
    pub texture: Option<ResourceId>,
    /// How the texture is read. In a physical material, its `alpha` is also that of vertex colours.
    pub sampling: Sampling,
    /// How the texture lies on the surface.
    pub placement: Placement,
    /// Which of a mesh's sets of coordinates the texture reads, from 0.
    pub uv_set: u8,
    /// Black gives off nothing.
    pub emission: Color,
    /// An [`Image`](crate::Resource::Image) of the light that falls on a mesh that has coordinates for it.
    pub lightmap: Option<ResourceId>,
    /// Its metalness, its roughness and the like.
    pub factors: Factors,
    /// Its maps other than the colour map.
    pub further_maps: BTreeMap<MapKind, Map>,
    /// Whether the backs of its triangles are left undrawn.
    pub is_one_sided: bool,
    /// What a glTF file said of it that is not drawn.
    pub kept: Option<Arc<KeptMaterial>>,
}

/// A picture on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// An [`Image`](crate::Resource::Image).
    pub image: ResourceId,
    /// How it is read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sampling: Sampling,
    /// How it lies on the surface.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placement: Placement,
    /// Which of a mesh's sets of coordinates it reads, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uv_set: u8,
}

/// The parts of a glTF material that are only kept, to be written back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KeptMaterial {
    /// Those parts of its record. The `index` of each texture in them counts `maps`.
    #[serde(skip_serializing_if = "is_default")]
    pub json: String,
    /// The pictures that they use.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Vec<Map>,
    /// The name of each variant of the model, and the material that takes this one's place in it.
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Vec<(String, ResourceId)>,
}

impl Material {
    /// The colour of a surface that has no material.
    pub const PLAIN: Color = Color::rgb(0xB4BCCE);

    /// A matte material of the default colour, with no pictures.
    pub fn plain(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: Self::PLAIN,
            texture: None,
            sampling: Sampling::default(),
            placement: Placement::default(),
            uv_set: 0,
            emission: Color::BLACK,
            lightmap: None,
            factors: Factors::MATTE,
            further_maps: BTreeMap::new(),
            is_one_sided: false,
            kept: None,
        }
    }

    /// One of its maps.
    pub fn map(&self, kind: MapKind) -> Option<Map> {
        match kind {
            MapKind::Color => self.texture.map(|image| Map {
                image,
                sampling: self.sampling,
                placement: self.placement,
                uv_set: self.uv_set,
            }),
            _ => self.further_maps.get(&kind).copied(),
        }
    }

    /// Sets or removes one of its maps.
    pub fn set_map(&mut self, kind: MapKind, map: Option<Map>) {
        match (kind, map) {
            (MapKind::Color, None) => self.texture = None,
            (MapKind::Color, Some(map)) => {
                (self.texture, self.sampling) = (Some(map.image), map.sampling);
                (self.placement, self.uv_set) = (map.placement, map.uv_set);
            }
            (_, None) => _ = self.further_maps.remove(&kind),
            (_, Some(map)) => _ = self.further_maps.insert(kind, map),
        }
    }

    /// Every map that it has, starting with the colour map.
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, Map)> {
        let color = self.map(MapKind::Color).map(|map| (MapKind::Color, map));
        color
            .into_iter()
            .chain(self.further_maps.iter().map(|(&kind, &map)| (kind, map)))
    }

    /// Every picture that it needs, whether or not that is drawn.
    pub fn images(&self) -> impl Iterator<Item = ResourceId> {
        let kept = self.kept.iter().flat_map(|kept| kept.maps.iter().copied());
        let maps = self.maps().map(|(_, map)| map).chain(kept);
        maps.map(|map| map.image).chain(self.lightmap)
    }

    /// Whether it is more than matte paint.
    pub fn is_physical(&self) -> bool {
        self.factors != Factors::MATTE || !self.further_maps.is_empty()
    }

    /// What it asks of a mesh.
    pub fn mapping(&self) -> Mapping {
        let laid = |map: Map| (map.uv_set, map.placement.picture_from_uv());
        Mapping {
            maps: MapKind::LAID.map(|kind| self.map(kind).map(laid)),
            is_one_sided: self.is_one_sided,
        }
    }

    /// Says what is wrong with its numbers, if anything is.
    pub fn check(&self) -> Result<(), &'static str> {
        if !self.placement.is_valid() || self.maps().any(|(_, map)| !map.placement.is_valid()) {
            Err("a texture's placement needs finite numbers and a scale that is not zero")
        } else if !self.factors.is_valid() {
            Err("a material's factors must be from 0 to 1, and its strengths finite")
        } else if self.further_maps.contains_key(&MapKind::Color) {
            Err("a material's colour map is its `texture`, and not one of its `maps`")
        } else {
            Ok(())
        }
    }

    /// Calls `change` with each picture and each variant that it refers to.
    pub fn map_resources(&mut self, change: &mut dyn FnMut(&mut ResourceId)) {
        self.texture
            .iter_mut()
            .chain(&mut self.lightmap)
            .for_each(&mut *change);
        self.further_maps
            .values_mut()
            .for_each(|map| change(&mut map.image));
        if let Some(kept) = self.kept.as_mut().map(Arc::make_mut) {
            kept.maps.iter_mut().for_each(|map| change(&mut map.image));
            kept.variants
                .iter_mut()
                .for_each(|(_, material)| change(material));
        }
    }
}

impl Map {
    /// A picture that lies once over the first set of coordinates.
    pub fn new(image: ResourceId) -> Self {
        Self {
            image,
            sampling: Sampling::default(),
            placement: Placement::default(),
            uv_set: 0,
        }
    }
}
