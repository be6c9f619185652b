//! What each node draws.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec2Swizzles};
use maquette_geom::{Alpha, Sprite, TriMesh};
use maquette_scene::{Drawable, Kind, Slot, Tiles};

use super::{
    Builder, materials,
    surfaces::{array_mesh, primitives},
};
use crate::{
    godot::{context::MeshUse, resources::Ref, tree::Index},
    picture,
    piece::{self, TOO_LARGE},
};

/// Between one flat shape and the next, in metres.
const LAYER: f32 = 1e-4;

/// Triangles in their node's space, and their material.
pub type Surface = (Arc<TriMesh>, Ref);

impl Builder<'_> {
    /// All that a node draws.
    pub(super) fn surfaces(&mut self, slot: Slot) -> Vec<Surface> {
        let placed = &self.graph[slot];
        if let Some(Drawable::Sprites { .. }) = placed.drawable {
            return self.sprite_surfaces(slot);
        }
        let mut surfaces = Vec::new();
        for mut piece in piece::pieces(self.document, placed, &mut self.context.notes) {
            // A 3D scene has no drawing order, so each flat piece lies a hair over the one before it.
            if matches!(placed.node.kind, Kind::Shape(_)) && placed.solid.is_none() {
                let laid = self.flat_pieces.entry(placed.address.holder()).or_default();
                piece.node_from_mesh.translation.z += f32::from(*laid) * LAYER;
                *laid = laid.saturating_add(1);
            }
            let is_as_it_is =
                piece.node_from_mesh == Affine3A::IDENTITY || self.skeletons.is_skinned(slot);
            // Godot adds the morph targets itself.
            if let Kind::Mesh(kind) = &placed.node.kind
                && !piece.mesh.morphs().is_empty()
                && let Some(unmorphed) = self.document.mapped_triangles(&placed.address, kind)
            {
                piece.mesh = unmorphed;
            }
            let mesh = match is_as_it_is {
                true => Ok(piece.mesh.clone()),
                false => piece.mesh.transformed(piece.node_from_mesh).map(Arc::new),
            };
            match mesh {
                Ok(mesh) => {
                    let fading = self.fading.get_mut(&slot).map(|fading| {
                        fading
                            .colors
                            .extend(primitives(&mesh).map(|_| piece.surface.color));
                        &placed.address
                    });
                    surfaces.push((
                        mesh,
                        materials::of_piece(&piece, &placed.node, fading, self.context),
                    ));
                }
                Err(_) => self.context.notes.add_for(TOO_LARGE, &placed.node),
            }
        }
        surfaces
    }

    /// Gives a `MeshInstance3D` its mesh. Materials are set on the node, so that colours share a mesh.
    pub(super) fn show(
        &mut self,
        index: Index,
        name: &str,
        surfaces: &[Surface],
        purpose: MeshUse,
    ) {
        let mesh = match surfaces {
            [] => return,
            [(mesh, _)] => (self.context).of_mesh(mesh, purpose, |resources| {
                array_mesh(name, &[mesh], purpose, resources)
            }),
            _ => {
                let meshes = Vec::from_iter(surfaces.iter().map(|(mesh, _)| &**mesh));
                array_mesh(name, &meshes, purpose, &mut self.context.resources)
            }
        };
        self.tree.set(index, "mesh", mesh);
        self.set_materials(index, surfaces);
    }

    /// Triangles, lines and points are each a surface to Godot.
    pub(super) fn set_materials(&mut self, index: Index, surfaces: &[Surface]) {
        let materials = surfaces
            .iter()
            .flat_map(|(mesh, material)| primitives(mesh).map(|_| *material));
        for (number, material) in materials.enumerate() {
            (self.tree).set(
                index,
                format!("surface_material_override/{number}"),
                material,
            );
        }
    }

    /// Tiles in a 3D scene become a square each, with a surface for each tile set.
    fn sprite_surfaces(&mut self, slot: Slot) -> Vec<Surface> {
        let placed = &self.graph[slot];
        let Some(Drawable::Sprites {
            tile_sprites,
            world_from_local,
            color,
        }) = &placed.drawable
        else {
            return Vec::new();
        };
        let node_from_pixels = match placed.node.kind {
            Kind::Entity(_) => placed.world_from_node.inverse() * *world_from_local,
            _ => {
                let what = "Tiles in a 3D scene became meshes, with no collision or animation";
                self.context.notes.add_for(what, &placed.node);
                Tiles::NODE_FROM_PIXELS
            }
        };
        let mut atlases = Vec::new();
        for batch in tile_sprites.batches() {
            if !atlases
                .iter()
                .any(|&known| Arc::ptr_eq(known, &batch.atlas))
            {
                atlases.push(&batch.atlas);
            }
        }
        let surfaces = atlases.into_iter().filter_map(|atlas| {
            let batches = (tile_sprites.batches()).filter(|batch| Arc::ptr_eq(&batch.atlas, atlas));
            let sprites = batches.flat_map(|batch| batch.sprites());
            let mesh = squares(sprites, atlas.size().as_vec2(), node_from_pixels)?;
            let encode = || Some(("png", picture::to_png(atlas, Alpha::Blend)?));
            let (texture, _) = self.context.texture(&placed.node.name, atlas, encode)?;
            let material = materials::of_sprites(texture, *color, self.context);
            Some((Arc::new(mesh), material))
        });
        surfaces.collect()
    }
}

fn squares<'a>(
    sprites: impl Iterator<Item = &'a Sprite>,
    atlas_size: Vec2,
    node_from_pixels: Affine3A,
) -> Option<TriMesh> {
    let (mut positions, mut uvs, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for sprite in sprites {
        let (first, rect) = (positions.len() as u32, sprite.rect());
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|it| first + it)));
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            let pixel = rect.min + corner * rect.size();
            positions.push(node_from_pixels.transform_point3(pixel.extend(0.0)));
            let flipped = Vec2::select([sprite.flip.x, sprite.flip.y].into(), 1.0 - corner, corner);
            let within = if sprite.flip.swap {
                flipped.yx()
            } else {
                flipped
            };
            let frame_corner = Vec2::from(sprite.frame.corner.map(f32::from));
            uvs.push((frame_corner + within * sprite.frame.size().as_vec2()) / atlas_size);
        }
    }
    TriMesh::new(positions, Vec::new(), uvs, triangles).ok()
}
