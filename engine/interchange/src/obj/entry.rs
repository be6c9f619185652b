//! One material of an MTL file, as its statements give it.
//!
//! MTL names no colour space and has no one way to say how a surface shines. We read it as Blender does.

use std::{collections::BTreeMap, path::PathBuf};

use glam::{DVec3, Vec3};
use maquette_geom::{Color, Factors};
use maquette_scene::Material;

use super::{
    statements::{Statement, quoted},
    texture::TextureMap,
};

/// The `Ns` of a mirror.
pub const MOST_SHINE: f32 = 1000.0;

/// The `Ks` of a real material.
pub const REAL_SPECULAR: f32 = 0.5;

#[derive(Default)]
pub struct Entry {
    pub diffuse: Option<Vec3>,
    /// Whether its library says that `Kd` and `Ke` multiply their pictures.
    pub is_tinted: bool,
    pub textures: BTreeMap<Channel, Texture>,
    emission: Option<Vec3>,
    opacity: Option<f32>,
    specular: Option<f32>,
    shine: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    /// Whether its `illum` is one of those that have no highlights.
    is_dull: bool,
}

/// What a picture is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Color,
    Opacity,
    Emission,
    Roughness,
    Metallic,
    Normal,
    /// Either heights or normals.
    Bump,
    Occlusion,
}

pub struct Texture {
    pub map: TextureMap,
    pub file: PathBuf,
    /// The file and the line that name it.
    pub place: String,
}

impl Entry {
    pub fn new(is_tinted: bool) -> Self {
        Self {
            is_tinted,
            ..Self::default()
        }
    }

    /// Returns the names of whatever the statement sets that cannot be kept. `keyword` is in lower
    /// case, and `find` gives a map its file.
    pub fn read(
        &mut self,
        keyword: &str,
        statement: &Statement,
        find: impl FnOnce(TextureMap) -> Texture,
    ) -> Result<Vec<String>, String> {
        let share = || channels(statement).map(|it| Some(it.x.clamp(0.0, 1.0)));
        match keyword {
            "kd" => self.diffuse = Some(channels(statement)?),
            "ke" => self.emission = Some(channels(statement)?),
            "ks" => self.specular = Some(channels(statement)?.max_element()),
            "ns" => self.shine = Some(channels(statement)?.x),
            "pr" => self.roughness = share()?,
            "pm" => self.metallic = share()?,
            "illum" => self.is_dull = channels(statement)?.x < 2.0,
            "d" => self.opacity = Some(channels(statement)?.x),
            // Exporters disagree on which way round `Tr` is. So `d` wins wherever both are given,
            // and neither 0 nor 1 is taken to mean that a surface cannot be seen.
            "tr" => match channels(statement)?.x {
                1.0.. => {}
                transparency => _ = self.opacity.get_or_insert(1.0 - transparency),
            },
            _ => {
                let Some(channel) = Channel::of(keyword) else {
                    return Ok(vec![quoted(statement.keyword())]);
                };
                let map = TextureMap::parse(statement.keyword(), statement.rest());
                let unkept = map.unkept.clone();
                // `map_Ns` and `map_refl` are only older ways to say what these do.
                let gives_way = matches!(keyword, "map_ns" | "map_refl")
                    && self.textures.contains_key(&channel);
                if !map.file_name.is_empty() && !gives_way {
                    self.textures.insert(channel, find(map));
                }
                return Ok(unkept);
            }
        }
        Ok(Vec::new())
    }

    pub fn color(&self) -> Color {
        let diffuse = self.factor(self.diffuse, Channel::Color);
        let diffuse = diffuse.unwrap_or(Material::PLAIN.to_linear().truncate());
        Color::from_linear(diffuse.extend(self.opacity.unwrap_or(1.0)))
    }

    /// Its colour, and the strength that takes it beyond white.
    pub fn emission(&self) -> (Color, f32) {
        let light = self
            .factor(self.emission, Channel::Emission)
            .unwrap_or_default();
        let strength = light.max_element().clamp(1.0, 1e9);
        (Color::from_linear((light / strength).extend(1.0)), strength)
    }

    /// Those for a material with no maps. One that says nothing of shine is matte.
    pub fn factors(&self) -> Factors {
        let has_map = |channel| self.textures.contains_key(&channel);
        let is_physical = self.roughness.or(self.metallic).is_some()
            || has_map(Channel::Roughness)
            || has_map(Channel::Metallic);
        let specular = match self.specular {
            _ if self.is_dull && !is_physical => 0.0,
            Some(specular) => (specular / REAL_SPECULAR).clamp(0.0, 1.0),
            None => f32::from(u8::from(is_physical)),
        };
        let shine = self.shine.filter(|_| is_physical || specular > 0.0);
        let from_shine = shine.map(|shine| 1.0 - (shine / MOST_SHINE).clamp(0.0, 1.0).sqrt());
        Factors {
            metallic: self.metallic.unwrap_or(0.0),
            roughness: self.roughness.or(from_shine).unwrap_or(1.0),
            specular,
            emission_strength: self.emission().1,
            ..Factors::MATTE
        }
    }

    /// A picture takes the place of its colour, which exporters leave at a default.
    fn factor(&self, color: Option<Vec3>, channel: Channel) -> Option<Vec3> {
        match self.textures.get(&channel) {
            Some(texture) => {
                Some(color.filter(|_| self.is_tinted).unwrap_or(Vec3::ONE) * texture.map.gain)
            }
            None => color,
        }
    }
}

impl Channel {
    fn of(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "map_kd" => Self::Color,
            "map_d" => Self::Opacity,
            "map_ke" => Self::Emission,
            "map_pr" | "map_ns" => Self::Roughness,
            "map_pm" | "map_refl" => Self::Metallic,
            "norm" | "map_kn" => Self::Normal,
            "bump" | "map_bump" => Self::Bump,
            "map_ao" => Self::Occlusion,
            _ => return None,
        })
    }
}

/// A statement's three numbers, or its first three times over.
fn channels(statement: &Statement) -> Result<Vec3, String> {
    let (numbers, count) = statement.numbers::<3>(1)?;
    let channels = DVec3::from(if count < 3 { [numbers[0]; 3] } else { numbers }).as_vec3();
    (channels.is_finite().then_some(channels))
        .ok_or_else(|| format!("{} needs finite numbers", quoted(statement.keyword())))
}
