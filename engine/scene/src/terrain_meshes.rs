//! The ordinary meshes that terrain is exported as.

use std::{path::PathBuf, sync::Arc};

use glam::{IVec2, Vec2};
use maquette_geom::{Rect, TriMesh};
use maquette_terrain::{Area, HeightField};
use rustc_hash::FxHashMap;

use crate::{
    Address, Bake, Document, EditError, Kind, Lightmap, Material, Mesh, MeshSource, Node, NodeId,
    Position, Resource, ResourceId, Terrain, Transaction, Unwrap, Value,
};

impl Document {
    /// A copy in which each terrain, in linked files too, is a group of square tiles of meshes, with at most about
    /// so many triangles in all. Any baked light stays on them.
    pub fn with_terrain_as_meshes(&self, triangles: u32) -> Self {
        let mut meshed = self
            .mesh_terrain(triangles, &mut FxHashMap::default())
            .unwrap_or_else(|| self.clone());
        let has_terrain = |address: &Address| {
            self.resolve(address)
                .is_some_and(|node| node.terrain().is_some())
        };
        if let Some(bake) = self
            .bake()
            .filter(|bake| bake.lightmaps.keys().any(has_terrain))
        {
            let mut spread = Bake::clone(bake);
            for (address, &lightmap) in &bake.lightmaps {
                if let Some(terrain) = self.resolve(address).as_deref().and_then(Node::terrain) {
                    meshed.spread_lightmap(address, &terrain.field, lightmap, &mut spread);
                }
            }
            meshed.alter(|tx| tx.set_bake(Some(Arc::new(spread))));
        }
        meshed
    }

    /// `None` if it has no terrain at any depth. `done` remembers the answer for each linked file.
    fn mesh_terrain(
        &self,
        triangles: u32,
        done: &mut FxHashMap<PathBuf, Option<Arc<Self>>>,
    ) -> Option<Self> {
        let mut copy = None;
        for (id, prefab) in self.prefabs() {
            let known = done.get(&prefab.path).cloned();
            let meshed = known.unwrap_or_else(|| {
                prefab
                    .content
                    .as_ref()
                    .ok()?
                    .mesh_terrain(triangles, done)
                    .map(Arc::new)
            });
            done.insert(prefab.path.clone(), meshed.clone());
            if let Some(content) = meshed {
                let prefab = crate::Linked {
                    content: Ok(content),
                    ..prefab.clone()
                };
                copy.get_or_insert_with(|| self.clone())
                    .swap_resource(id, Some(Resource::Prefab(prefab).into()));
            }
        }
        let mut terrains = Vec::from_iter(
            self.nodes()
                .filter_map(|(id, node)| Some((id, node.terrain()?))),
        );
        terrains.sort_by_key(|&(id, _)| id);
        let document = (!terrains.is_empty()).then(|| copy.get_or_insert_with(|| self.clone()));
        if let Some(document) = document {
            let meshed = document.alter(|tx| {
                terrains.into_iter().try_for_each(|(id, terrain)| {
                    tx.mesh_terrain_node(id, terrain, terrain.stride_for(triangles))
                })
            });
            meshed.expect("a node that exists can be given groups and meshes");
        }
        copy
    }

    /// Gives each mesh of a terrain's tiles its own part of the lightmap that the terrain had.
    fn spread_lightmap(
        &self,
        terrain: &Address,
        field: &HeightField,
        lightmap: Lightmap,
        bake: &mut Bake,
    ) {
        let is_tile = |child: &Address| {
            self.resolve(child)
                .is_some_and(|node| node.fields.contains_key(Terrain::TILE_FIELD))
        };
        let whole = bake.unwraps[lightmap.unwrap].size.as_vec2();
        bake.lightmaps.remove(terrain);
        for part in self
            .children_of(terrain)
            .into_iter()
            .filter(is_tile)
            .flat_map(|tile| self.children_of(&tile))
        {
            if let Some(Kind::Mesh(mesh)) = self.resolve(&part).as_deref().map(|node| &node.kind)
                && let Some(mesh) = self.triangles(&part, mesh.source)
            {
                let texels = mesh
                    .positions()
                    .iter()
                    .map(|at| field.lightmap_uv(at.truncate()) * whole);
                let area = Rect::from_points(texels.clone())
                    .expanded(1.0)
                    .rounded_out()
                    .intersection(Rect::new(Vec2::ZERO, whole));
                bake.lightmaps.insert(
                    part.clone(),
                    Lightmap {
                        unwrap: bake.unwraps.len(),
                        corner: lightmap.corner + area.min.as_uvec2(),
                        ..lightmap
                    },
                );
                bake.unwraps.push(Arc::new(Unwrap {
                    shape: Unwrap::shape_of(mesh),
                    size: area.size().as_uvec2(),
                    sources: (0..mesh.positions().len() as u32).collect(),
                    uvs: texels
                        .map(|texel| (texel - area.min) / area.size())
                        .collect(),
                    triangles: mesh.triangles().to_vec(),
                    ..Unwrap::default()
                }));
            }
        }
    }
}

impl Transaction<'_> {
    fn mesh_terrain_node(
        &mut self,
        id: NodeId,
        terrain: &Terrain,
        stride: i32,
    ) -> Result<(), EditError> {
        const TILE_CELLS: i32 = 64;
        let (field, side) = (&terrain.field, TILE_CELLS * stride);
        let marked = |name: String, kind, key: &str| Node {
            fields: [(key.to_owned(), Value::Bool(true))].into(),
            ..Node::new(name, kind)
        };
        self.edit(&id.into(), |node| node.kind = Kind::Group)?;
        for place in Area::new(IVec2::ZERO, (field.area().end - 2) / side + 1).places() {
            let meshes = field.tile(place * side, stride, TILE_CELLS);
            if meshes.is_empty() {
                continue;
            }
            let name = format!("Tile {} {}", place.x + 1, place.y + 1);
            let tile = self.insert(
                Position::LastIn(id),
                marked(name, Kind::Group, Terrain::TILE_FIELD),
            )?;
            for (layer, mesh) in meshes {
                let (material, kind) = (
                    terrain.materials[layer],
                    self.mesh_of(Arc::new(mesh.one_sided()), terrain.materials[layer]),
                );
                let name = match self.resource(material) {
                    Some(Resource::Material(material)) => material.name.clone(),
                    _ => "Ground".to_owned(),
                };
                self.insert(Position::LastIn(tile), Node::new(name, kind))?;
            }
        }
        if let Some(surface) = field.water() {
            let material = Material {
                color: Terrain::WATER_COLOR,
                factors: Terrain::WATER_FACTORS,
                ..Material::plain("Water")
            };
            let material = self.add_resource(Resource::Material(material));
            let kind = self.mesh_of(surface.clone(), material);
            self.insert(
                Position::LastIn(id),
                marked("Water".to_owned(), kind, Terrain::WATER_FIELD),
            )?;
        }
        Ok(())
    }

    fn mesh_of(&mut self, triangles: Arc<TriMesh>, material: ResourceId) -> Kind {
        let geometry = self.add_resource(Resource::Geometry(triangles));
        Kind::Mesh(Mesh {
            material: Some(material),
            ..Mesh::new(MeshSource::Geometry(geometry))
        })
    }
}
