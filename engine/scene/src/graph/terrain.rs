//! What a terrain looks like, with its materials looked up.

use std::{borrow::Cow, sync::Arc};

use maquette_geom::{Color, Physical, Texture};
use maquette_terrain::{Landscape, Paint};

use super::{Drawable, Placed, drawable::picture};
use crate::{Document, Material, Resource, Terrain};

impl Drawable {
    /// The same, but a terrain becomes one coarse mesh, for those who can take nothing else.
    pub fn simplified(&self) -> Cow<'_, Self> {
        match self {
            &Self::Terrain {
                ref landscape,
                world_from_local,
                color,
            } => Cow::Owned(Self::Mesh {
                mesh: landscape.likeness().clone(),
                world_from_local,
                color,
                texture: None,
            }),
            other => Cow::Borrowed(other),
        }
    }

    pub(super) fn of_terrain(document: &Document, placed: &Placed, terrain: &Terrain) -> Self {
        let paint = |&id| match document.resource_for(&placed.address, id) {
            Some(Resource::Material(material)) => Paint {
                color: material.color,
                picture: material.texture.map_or_else(
                    || Texture::blank().bitmap,
                    |id| picture(document, placed, id),
                ),
                size: material.placement.scale.x.abs(),
            },
            _ => Paint {
                color: Material::PLAIN,
                picture: Texture::blank().bitmap,
                size: 1.0,
            },
        };
        let fresh = Landscape::new(
            terrain.field.clone(),
            terrain.materials.iter().map(paint).collect(),
        );
        let landscape = match &placed.drawable {
            Some(Self::Terrain { landscape, .. }) if **landscape == fresh => landscape.clone(),
            _ => Arc::new(fresh),
        };
        Self::Terrain {
            landscape,
            world_from_local: placed.world_from_node,
            color: Color::WHITE.faded(placed.opacity),
        }
    }

    /// The surface of a terrain's water.
    pub(super) fn water(&self) -> Option<Self> {
        let &Self::Terrain {
            ref landscape,
            world_from_local,
            color,
        } = self
        else {
            return None;
        };
        let physical = Physical {
            factors: Terrain::WATER_FACTORS,
            maps: Default::default(),
        };
        Some(Self::Mesh {
            mesh: landscape.field.water()?.clone(),
            world_from_local,
            color: Terrain::WATER_COLOR.tinted(color),
            texture: Some(Texture {
                physical: Some(Arc::new(physical)),
                ..Texture::blank()
            }),
        })
    }
}
