//! Making a walkmesh from what a level draws.
//!
//! `rerecast` turns the scenery into voxels, and those into an outline cut into triangles. Its detail
//! mesh is not used: that is a separate patch for each polygon, which welds into slivers. Instead the
//! outline's own triangles are refined until they follow the ground.
//!
//! That is done in square tiles, which are then sewn together. So the time is linear in the area, and after an
//! edit only the tiles near it need to be made again.

mod drape;
mod ease;
mod grid;
mod holes;
mod materials;
mod obstacles;
mod scenery;
mod tiles;
mod voxels;

use std::collections::BTreeMap;

use maquette_scene::{Cancelled, Document, Face, Graph, NodeId, Progress, Walkmesh};

use self::{
    materials::Paint,
    scenery::{Floor, Scenery},
    tiles::Tiles,
};
use crate::{Side, Topology};

/// Who is to walk, and how finely to look. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How far the mesh keeps from walls and drops.
    pub radius: f32,
    /// The headroom that the walker needs.
    pub height: f32,
    /// The highest step.
    pub climb: f32,
    /// The steepest ground, in radians.
    pub slope: f32,
    /// The width of a voxel, which is two thirds as high. With none it is half the radius, from 5 to
    /// 30 cm, or more if the level is too large for that.
    pub cell: Option<f32>,
    /// How far over or under the ground the mesh may be. It is never less than a voxel and a quarter.
    pub tolerance: Option<f32>,
    /// The row of the surface table for ground whose material nothing else tells.
    pub material: u32,
    /// Whether to make a mesh for each room, with transitions between them.
    pub by_room: bool,
}

/// All that generating made.
#[derive(Clone, Debug, PartialEq)]
pub struct Generation {
    /// There is at least one, and only one unless the settings ask for rooms.
    pub meshes: Vec<Generated>,
    /// How many small islands were left out because they are on, in or behind obstacles.
    pub obstacles: usize,
    /// How many tiles had to be made.
    pub tiles_made: usize,
}

/// A welded mesh in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    /// The room that it belongs to, if any.
    pub room: Option<NodeId>,
    /// The faces.
    pub mesh: Walkmesh,
}

/// Why there is no walkmesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// The caller stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The settings or the geometry cannot be used, for this reason.
    #[error("cannot generate a walkmesh: {0}")]
    Unusable(String),
    /// The walker fits nowhere.
    #[error("nothing can be walked on: no floor is wide and level enough, with room over it")]
    NothingWalkable,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            climb: 0.4,
            slope: 45_f32.to_radians(),
            cell: None,
            tolerance: None,
            material: 4,
            by_room: false,
        }
    }
}

/// Covers the floors of a document's visible meshes. Entities, doors among them, are not obstacles.
///
/// A face takes the material of the walkmesh that was there, or else the one that its scenery is
/// named after.
pub fn generate(
    document: &Document,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generation, GenerateError> {
    Generator::default().generate(document, None, settings, progress)
}

/// Generates walkmeshes for one document again and again, and keeps the tiles that have not changed.
#[derive(Default)]
pub struct Generator(Tiles);

impl Generator {
    /// Gives the same faces as [`generate`].
    ///
    /// `before` is the document as it was when its walkmeshes were last right. With that, every face keeps the
    /// material that was there, unless the ground's own has changed since.
    pub fn generate(
        &mut self,
        document: &Document,
        before: Option<&Document>,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Generation, GenerateError> {
        settings.check().map_err(unusable)?;
        progress.report(0.0)?;
        let graph = Graph::new(document);
        let tiles_made =
            self.0
                .update(Scenery::new(document, &graph, settings), settings, progress)?;
        let ((mesh, floors), scenery) = (self.0.sewn(settings.height / 2.0)?, self.0.scenery());
        let topology = Topology::new(&mesh);
        let obstacles = obstacles::find(&mesh, &topology, scenery, settings);
        let mut is_kept = vec![true; floors.len()];
        obstacles
            .iter()
            .flatten()
            .for_each(|&face| is_kept[face as usize] = false);
        let kept = Vec::from_iter((0..mesh.face_count()).filter(|&face| is_kept[face as usize]));
        if kept.is_empty() {
            return Err(GenerateError::NothingWalkable);
        }

        let before = before.map(|before| Scenery::new(before, &Graph::new(before), settings));
        let faces = Vec::from_iter(
            kept.iter()
                .map(|&face| (mesh.triangle(mesh.face(face)), floors[face as usize])),
        );
        let painted =
            Paint::new(&graph, document.surfaces(), scenery, before.as_ref()).kept(&faces);
        let materials = painted
            .into_iter()
            .zip(faces)
            .map(|(painted, (_, floor))| painted.or(floor.material).unwrap_or(settings.material));
        let meshes = split(&mesh, &topology, &floors, kept.into_iter().zip(materials))?;
        progress.report(1.0)?;
        Ok(Generation {
            meshes,
            obstacles: obstacles.len(),
            tiles_made,
        })
    }
}

impl Generation {
    /// A sentence for the user about what was left out, if anything was.
    pub fn note(&self) -> Option<String> {
        let what = match self.obstacles {
            0 => return None,
            1 => "1 small island was".to_owned(),
            count => format!("{count} small islands were"),
        };
        Some(format!(
            "{what} left out, on, in or behind obstacles such as crates"
        ))
    }
}

impl Settings {
    fn check(&self) -> Result<(), &'static str> {
        let rules = [
            (
                (0.0..=100.0).contains(&self.radius),
                "the radius must be from 0 to 100 m",
            ),
            (
                (0.01..=100.0).contains(&self.height),
                "the height must be from 0.01 to 100 m",
            ),
            (
                (0.0..=100.0).contains(&self.climb),
                "the climb must be from 0 to 100 m",
            ),
            (
                (0.0..90_f32.to_radians()).contains(&self.slope),
                "the slope must be from 0° to under 90°",
            ),
            (
                self.cell.is_none_or(|cell| (0.01..=100.0).contains(&cell)),
                "the cell must be from 0.01 to 100 m",
            ),
        ];
        rules
            .into_iter()
            .try_for_each(|(holds, rule)| holds.then_some(()).ok_or(rule))
    }
}

fn unusable(cause: impl ToString) -> GenerateError {
    GenerateError::Unusable(cause.to_string())
}

/// Deals some faces out to their rooms. Each comes with its material.
fn split(
    mesh: &Walkmesh,
    topology: &Topology,
    floors: &[Floor],
    faces: impl Iterator<Item = (u32, u32)>,
) -> Result<Vec<Generated>, GenerateError> {
    let mut by_room = BTreeMap::<_, Vec<_>>::new();
    faces.for_each(|face| {
        by_room
            .entry(floors[face.0 as usize].room)
            .or_default()
            .push(face)
    });
    // The last room that has each vertex, and its number there.
    let mut numbers = vec![None; mesh.vertex_count() as usize];
    let meshes = by_room.into_iter().map(|(room, own)| {
        let mut vertices = Vec::new();
        let mut number = |corner: u32| match numbers[corner as usize] {
            Some((its_room, number)) if its_room == room => number,
            _ => {
                vertices.push(mesh.vertex(corner));
                numbers[corner as usize]
                    .insert((room, vertices.len() as u32 - 1))
                    .1
            }
        };
        let beyond = |side| {
            floors[topology.across(side)?.face() as usize]
                .room
                .filter(|&other| Some(other) != room)
        };
        let faces = Vec::from_iter(own.into_iter().map(|(index, material)| Face {
            corners: mesh.face(index).corners.map(&mut number),
            material,
            transitions: Side::of_face(index).map(beyond),
        }));
        Ok(Generated {
            room,
            mesh: Walkmesh::new(&vertices, &faces).map_err(unusable)?,
        })
    });
    meshes.collect()
}
