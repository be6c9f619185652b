//! Putting baked light on what a node looks like.

use std::sync::Arc;

use glam::Affine3A;
use maquette_geom::{BakedLight, Texture};
use maquette_terrain::Landscape;

use super::Drawable;
use crate::{Address, Bake};

impl Bake {
    /// A node's drawable with its baked light on it, if there is any for it.
    pub fn light(&self, node: &Address, drawable: &Drawable) -> Option<Drawable> {
        // A terrain's lightmap lies on it as a map does, so it still fits after sculpting.
        if let &Drawable::Terrain {
            ref landscape,
            world_from_local,
            color,
        } = drawable
        {
            let (&lightmap, mut lit) = (self.lightmaps.get(node)?, Landscape::clone(landscape));
            lit.baked = Some(Arc::new(BakedLight::Map {
                page: self.pages[lightmap.page].clone(),
                area: self.area_of(lightmap),
            }));
            return Some(Drawable::Terrain {
                landscape: Arc::new(lit),
                world_from_local,
                color,
            });
        }

        let Drawable::Mesh {
            mesh,
            world_from_local,
            color,
            texture,
        } = drawable
        else {
            return None;
        };
        let texture = texture.clone().unwrap_or_else(Texture::blank);
        let (mesh, baked) = match self.lightmap_of(node, mesh) {
            Some((lightmap, mesh)) => {
                let (page, area) = (self.pages[lightmap.page].clone(), self.area_of(lightmap));
                (mesh, BakedLight::Map { page, area })
            }
            None if texture.lightmap.is_some() || !mesh.casts_shadows() => return None,
            None => {
                let middle = drawable.bounds_in(Affine3A::IDENTITY).centre();
                (mesh.clone(), self.probes.light_at(middle)?)
            }
        };
        Some(Drawable::Mesh {
            mesh,
            world_from_local: *world_from_local,
            color: *color,
            texture: Some(Texture {
                lightmap: None,
                baked: Some(Arc::new(baked)),
                ..texture
            }),
        })
    }
}
