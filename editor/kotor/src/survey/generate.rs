//! Floors for a level that has no walkmesh.

use glam::{Affine3A, Vec3};
use maquette_nav::{GenerateError, Settings};
use maquette_scene::{Cancelled, Document, Form, Progress};
use rustc_hash::FxHashMap;

use super::Survey;
use crate::{
    floor,
    formats::{Bwm, BwmFace},
};

impl Survey {
    /// Gives each place the ground that a person could walk on, linked to its neighbours'.
    pub fn generate_floors(
        &mut self,
        document: &Document,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let settings = Settings {
            by_room: true,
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
        self.link_shared_edges();
        Ok(())
    }

    /// Takes the faces that are level enough, for ground that is too small to keep away from its
    /// edges, or too large to be turned into voxels.
    fn take_level_faces(&mut self, settings: &Settings) {
        for index in 0..self.places.len() {
            let forms = self.places[index]
                .parts
                .iter()
                .filter(|&&slot| self.is_scenery(slot))
                .flat_map(|&slot| self.graph[slot].forms());
            let level = forms.flat_map(triangles_of).filter(|&[a, b, c]| {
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

    /// Links the rooms wherever one has an open edge that another has the other way round.
    fn link_shared_edges(&mut self) {
        let key = |ends: [Vec3; 2]| ends.map(floor::weld_key);
        let mut owners = FxHashMap::default();
        for place in &self.places {
            for mesh in &place.floors {
                owners.extend(
                    (0..3 * mesh.faces.len()).map(|edge| (key(mesh.ends(edge)), place.index)),
                );
            }
        }
        for place in &mut self.places {
            for mesh in &mut place.floors {
                for edge in 0..3 * mesh.faces.len() {
                    let [from, to] = mesh.ends(edge);
                    let across = owners.get(&key([to, from])).copied();
                    mesh.faces[edge / 3].transitions[edge % 3] =
                        across.filter(|&room| room != place.index);
                }
            }
        }
    }
}

/// In the world's space. A form that is no mesh has none.
fn triangles_of(form: &Form) -> Vec<[Vec3; 3]> {
    let Form::Mesh {
        mesh,
        world_from_local,
        ..
    } = form
    else {
        return Vec::new();
    };
    let Ok(mesh) = mesh.transformed(*world_from_local) else {
        return Vec::new();
    };
    Vec::from_iter((0..mesh.triangles().len() as u32).map(|triangle| mesh.corners(triangle)))
}
