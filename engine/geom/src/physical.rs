//! Physically based surfaces: glTF's metallic-roughness model.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{Bitmap, Sampling};

/// All of a surface besides its colour, its colour map and its emission.
#[derive(Clone, Debug, PartialEq)]
pub struct Physical {
    /// Its numbers.
    pub factors: Factors,
    /// Its pictures. The colour map is never among them.
    pub maps: BTreeMap<MapKind, SampledMap>,
}

/// The numbers that say how a surface reflects light. A map multiplies the one that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Factors {
    /// From 0 for paint or stone to 1 for bare metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// How much a surface that is not metal shines, from 0 for not at all to 1 for a real material.
    pub specular: f32,
    /// Multiplies the emission.
    pub emission_strength: f32,
    /// Multiplies the slopes of the normal map.
    pub normal_strength: f32,
    /// How far the occlusion map darkens light from the sky, from 0 to 1.
    pub occlusion_strength: f32,
    /// Whether it shows its colour as it is, whatever the light.
    #[serde(rename = "unlit")]
    pub is_unlit: bool,
}

/// What a picture on a surface stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MapKind {
    /// Its colour and its alpha.
    Color,
    /// Roughness in the green channel, and metalness in the blue.
    MetallicRoughness,
    /// Normals in tangent space, with green pointing up the picture.
    Normal,
    /// How much of the sky each place sees, in the red channel.
    Occlusion,
    /// The light that it gives off.
    Emission,
    /// An equirectangular picture that it mirrors, as far as [`Alpha::Reflects`](crate::Alpha::Reflects) says.
    Environment,
}

/// A picture, and how it is read. Pictures are compared by address.
#[derive(Clone, Debug)]
pub struct SampledMap {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// How they are read. Its alpha means nothing.
    pub sampling: Sampling,
}

impl Factors {
    /// Paint that does not shine at all.
    pub const MATTE: Self = Self {
        metallic: 0.0,
        roughness: 1.0,
        specular: 0.0,
        emission_strength: 1.0,
        normal_strength: 1.0,
        occlusion_strength: 1.0,
        is_unlit: false,
    };

    /// Whether it mirrors any light.
    pub fn shines(&self) -> bool {
        !self.is_unlit && (self.metallic > 0.0 || self.specular > 0.0)
    }

    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        let shares = [
            self.metallic,
            self.roughness,
            self.specular,
            self.occlusion_strength,
        ];
        shares.iter().all(|share| (0.0..=1.0).contains(share))
            && (0.0..=1e9).contains(&self.emission_strength)
            && self.normal_strength.abs() <= 1e9
    }
}

impl Default for Factors {
    fn default() -> Self {
        Self::MATTE
    }
}

impl MapKind {
    /// The maps that lie on a surface by its texture coordinates, in the order of a [`Mapping`](crate::Mapping).
    pub const LAID: [Self; 5] = [
        Self::Color,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emission,
    ];

    /// What people call it, in lower case.
    pub fn title(self) -> &'static str {
        match self {
            Self::Color => "texture",
            Self::MetallicRoughness => "metal and roughness map",
            Self::Normal => "normal map",
            Self::Occlusion => "occlusion map",
            Self::Emission => "emission map",
            Self::Environment => "environment map",
        }
    }
}

impl PartialEq for SampledMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bitmap, &other.bitmap) && self.sampling == other.sampling
    }
}
