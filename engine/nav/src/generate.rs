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

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_scene::{Cancelled, Document, Face, Graph, NodeId, Progress, Walkmesh};
use rustc_hash::FxHashMap;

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
        let obstacles = obstacles::find(&mesh, scenery, settings);
        let left_out = BTreeSet::from_iter(obstacles.iter().flatten().copied());
        if left_out.len() == mesh.face_count() as usize {
            return Err(GenerateError::NothingWalkable);
        }
        let before = before.map(|before| Scenery::new(before, &Graph::new(before), settings));
        let paint = Paint::new(&graph, document.surfaces(), scenery, before.as_ref());
        let material = |face: &Face, floor: Floor| {
            paint
                .kept(mesh.triangle(face), floor)
                .or(floor.material)
                .unwrap_or(settings.material)
        };
        let meshes = split(&mesh, &floors, &left_out, material)?;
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

/// Deals the faces out to their rooms.
fn split(
    mesh: &Walkmesh,
    floors: &[Floor],
    left_out: &BTreeSet<u32>,
    material: impl Fn(&Face, Floor) -> u32,
) -> Result<Vec<Generated>, GenerateError> {
    let topology = Topology::new(mesh);
    let mut pieces = BTreeMap::<_, (Vec<Vec3>, Vec<Face>)>::new();
    let mut numbers = FxHashMap::default();
    for ((index, face), &floor @ Floor { room, .. }) in (0..).zip(mesh.faces()).zip(floors) {
        if left_out.contains(&index) {
            continue;
        }
        let (vertices, faces) = pieces.entry(room).or_default();
        let corners = face.corners.map(|corner| {
            *numbers.entry((room, corner)).or_insert_with(|| {
                vertices.push(mesh.vertex(corner));
                vertices.len() as u32 - 1
            })
        });
        let beyond = |side| {
            floors[topology.across(side)?.face() as usize]
                .room
                .filter(|&other| Some(other) != room)
        };
        faces.push(Face {
            corners,
            material: material(face, floor),
            transitions: Side::of_face(index).map(beyond),
        });
    }
    let meshes = pieces.into_iter().map(|(room, (vertices, faces))| {
        Ok(Generated {
            room,
            mesh: Walkmesh::new(&vertices, &faces).map_err(unusable)?,
        })
    });
    meshes.collect()
}
