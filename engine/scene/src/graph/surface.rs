//! What a mesh looks like, with its material looked up.

use std::sync::Arc;

use maquette_geom::{Color, MapKind, Physical, SampledMap, Texture, TriMesh};

use super::{Drawable, Placed, drawable::picture};
use crate::{Document, Material, Mesh, Resource};

impl Drawable {
    pub(super) fn of_mesh(document: &Document, placed: &Placed, mesh: &Mesh) -> Self {
        let Some(triangles) = document.morphed_triangles(&placed.address, mesh) else {
            return Self::placeholder(placed);
        };
        let material = mesh
            .material
            .and_then(|id| document.resource_for(&placed.address, id));
        let (color, texture) = match material {
            Some(Resource::Material(material)) => (
                material.color,
                texture(document, placed, material, &triangles),
            ),
            // Vertex colours were chosen, and the plain grey was not.
            _ if !triangles.colors().is_empty() => (Color::WHITE, None),
            _ => (Material::PLAIN, None),
        };
        Self::Mesh {
            mesh: triangles,
            world_from_local: placed.world_from_node,
            color: color.tinted(mesh.tint).faded(placed.opacity),
            texture,
        }
    }
}

/// `None` for a material that is nothing but a colour.
fn texture(
    document: &Document,
    placed: &Placed,
    material: &Material,
    triangles: &TriMesh,
) -> Option<Texture> {
    let image = |id| match document.resource_for(&placed.address, id)? {
        Resource::Image(image) => image.content.clone().ok(),
        _ => None,
    };
    // Only a lost colour map shows as a chequer. As light or as normals, that would say nothing.
    let lightmap = material
        .lightmap
        .filter(|_| !triangles.lightmap_uvs().is_empty())
        .and_then(image);
    let physical = material.is_physical().then(|| {
        let maps = material.further_maps.iter().filter_map(|(&kind, map)| {
            Some((
                kind,
                SampledMap {
                    bitmap: image(map.image)?,
                    sampling: map.sampling,
                },
            ))
        });
        Arc::new(Physical {
            factors: material.factors,
            maps: maps.collect(),
        })
    });
    // Without its map, the whole surface would glow.
    let has_lost_map = material
        .map(MapKind::Emission)
        .is_some_and(|map| image(map.image).is_none());
    let emission = if has_lost_map {
        Color::BLACK
    } else {
        material.emission
    };
    let glows = emission.0[..3] != [0; 3];
    (material.texture.is_some() || glows || lightmap.is_some() || physical.is_some()).then(|| {
        Texture {
            sampling: material.sampling,
            emission,
            lightmap,
            physical,
            ..material
                .texture
                .map_or_else(Texture::blank, |id| picture(document, placed, id).into())
        }
    })
}
