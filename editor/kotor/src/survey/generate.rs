//! Floors for a level that has no walkmesh.

use glam::{Affine3A, Vec3};
use maquette_nav::{GenerateError, Settings};
use maquette_scene::{Cancelled, Document, Drawable, Progress, Terrain};

use super::Survey;
use crate::{
    floor,
    formats::{Bwm, BwmFace},
};

/// How far a floor may be from rough ground, in metres. The game keeps each face twice, with a tree.
const TERRAIN_TOLERANCE: f32 = 0.25;

impl Survey {
    /// Gives each place the ground that a person could walk on.
    pub fn generate_floors(
        &mut self,
        document: &Document,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let has_terrain = self
            .graph
            .iter()
            .any(|(_, placed)| placed.node.fields.contains_key(Terrain::TILE_FIELD));
        let settings = Settings {
            by_room: true,
            tolerance: has_terrain.then_some(TERRAIN_TOLERANCE),
            ..Settings::default()
        };
        let surfaces = document.surfaces();
        let is_walkable = |material| surfaces.is_walkable(material);
        match maquette_nav::generate(document, &settings, progress) {
            Ok(generation) => {
                for generated in generation.meshes {
                    let owner = self
                        .places
                        .iter()
                        .position(|place| place.id == generated.room);
                    let floor =
                        floor::flatten(&generated.mesh, Affine3A::IDENTITY, is_walkable, |_| None);
                    if let Some(place) = self.places.get_mut(owner.unwrap_or(0)) {
                        place.floors.push(floor);
                    }
                }
            }
            Err(GenerateError::Cancelled(cancelled)) => return Err(cancelled),
            Err(_) => self.take_level_faces(&settings),
        }
        Ok(())
    }

    /// Takes the faces that are level enough, for ground that is too small to keep away from its
    /// edges, or too large to be turned into voxels.
    fn take_level_faces(&mut self, settings: &Settings) {
        for index in 0..self.places.len() {
            let drawables = self.places[index]
                .parts
                .iter()
                .filter(|&&slot| self.is_scenery(slot))
                .flat_map(|&slot| self.graph[slot].drawables());
            let level = drawables.flat_map(triangles_of).filter(|&[a, b, c]| {
                (b - a).cross(c - a).normalize_or_zero().z > settings.slope.cos()
            });
            let face = BwmFace {
                corners: [0; 3],
                material: settings.material,
                is_walkable: true,
                transitions: [None; 3],
            };
            let mut floor = Bwm::empty_room();
            floor.add_faces(level.map(|triangle| (triangle, face)));
            if !floor.faces.is_empty() {
                self.places[index].floors.push(floor);
            }
        }
    }
}

/// In the world's space. A form that is no mesh has none.
fn triangles_of(drawable: &Drawable) -> Vec<[Vec3; 3]> {
    let Drawable::Mesh {
        mesh,
        world_from_local,
        ..
    } = drawable
    else {
        return Vec::new();
    };
    let Ok(mesh) = mesh.transformed(*world_from_local) else {
        return Vec::new();
    };
    Vec::from_iter((0..mesh.triangles().len() as u32).map(|triangle| mesh.corners(triangle)))
}
