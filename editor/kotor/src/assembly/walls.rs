//! Wall faces for a room's walkmesh.
//!
//! The game tests sight and the camera against the walkmesh alone, and never against what is drawn.

use glam::Vec3;
use maquette_geom::Ray;

use super::{Job, Packer, surface::Surface};
use crate::{
    fields::{Fields, PART},
    floor,
    formats::{Bwm, BwmFace, ModelMesh},
    survey::{Ground, Place},
};

/// Two rows of the surface table that stop sight. The game's search for the ground stops at the
/// first, which is what its own walls are, and goes through the second.
const NON_WALK: u32 = 7;
const OBSCURING: u32 = 2;
/// A face is upright if the upward part of its normal is within this.
const MOST_TILT: f32 = 0.5;
/// What rises less than this from a floor, in metres, is stepped over.
const STEP: f32 = 0.5;

/// Adds the upright faces of a room's own surfaces to its walkmesh, apart from any that would close
/// a doorway. The game's models have their walls already. `position` is where the room is.
pub fn add(
    job: &Job,
    packer: &mut Packer,
    place: &Place,
    surfaces: &[Surface],
    position: Vec3,
    mesh: &mut Bwm,
) {
    let solid = surfaces.iter().filter(|surface| {
        !surface.is_transparent() && !job.survey.graph[surface.slot].node.has(PART)
    });
    let triangles = solid.flat_map(|surface| surface.triangles(position));
    // A mod's table may have put the second row to another use.
    let table = job.library.table("surfacemat");
    let is_walkable = table.is_some_and(|table| {
        table
            .cell(OBSCURING as usize, "walk")
            .is_some_and(|walk| walk != "0")
    });
    let over_floor = if is_walkable { NON_WALK } else { OBSCURING };
    let passages = passages(job, place, mesh);
    let mut walls = Vec::from_iter(triangles.filter_map(|triangle| {
        let is_in_doorway = || {
            let mut hits = passages.iter().filter_map(|ray| ray.hit_triangle(triangle));
            hits.any(|distance| distance < 2.0 * STEP)
        };
        let face = BwmFace {
            corners: [0; 3],
            material: material_for(&job.ground, triangle, over_floor)
                .filter(|_| !is_in_doorway())?,
            is_walkable: false,
            transitions: [None; 3],
        };
        Some((triangle, face))
    }));

    // The model has a copy of the walkmesh, which counts its vertices and faces in 16 bits.
    let used = mesh.vertices.len().max(mesh.faces.len() + 1);
    let most = ModelMesh::MOST_VERTICES.saturating_sub(used) / 3;
    if walls.len() > most {
        let size = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length_squared();
        walls.sort_by(|a, b| size(b.0).total_cmp(&size(a.0)));
        packer.warn(format!(
            "“{}” has {} upright faces, and only the largest {most} stop sight and the camera: split it into rooms",
            place.title,
            walls.len()
        ));
        walls.truncate(most);
    }
    mesh.add_faces(walls);
}

/// The material of a face as a wall, if it is one.
fn material_for(ground: &Ground, [a, b, c]: [Vec3; 3], over_floor: u32) -> Option<u32> {
    let normal = (b - a).cross(c - a);
    if normal.length() < 1e-4 || normal.normalize().z.abs() > MOST_TILT {
        return None;
    }
    let top = a.z.max(b.z).max(c.z);
    let floors = [a, b, c, (a + b + c) / 3.0]
        .into_iter()
        .flat_map(|point| ground.heights_at(point.truncate()));
    match floors.map(|(_, height)| height).reduce(f32::max) {
        Some(height) if top < height + STEP => None,
        Some(_) => Some(over_floor),
        None => Some(NON_WALK),
    }
}

/// Rays through each doorway of a room, at the heights of a body, that start a step before it.
fn passages(job: &Job, place: &Place, mesh: &Bwm) -> Vec<Ray> {
    let of_floor = floor::doorways(mesh).into_iter().filter_map(|doorway| {
        let [from, to] = doorway.ends;
        let outward = (to - from).cross(Vec3::Z).try_normalize()?;
        // Rooms that are open to each other along a wall have no doorway there.
        let middle = from.midpoint(to);
        let mut hooks = place.hooks.iter();
        hooks
            .any(|hook| hook.at.distance(middle) < 2.0 * STEP)
            .then_some((middle, outward))
    });
    let joined = job.survey.joins.iter().flatten();
    let of_hooks = joined
        .filter(|&&(owner, _)| job.survey.places[owner].index == place.index)
        .map(|&id| (job.survey.hook(id).at, job.survey.hook(id).outward));
    let rays = of_floor.chain(of_hooks).flat_map(|(at, outward)| {
        [0.6, 1.1, 1.7].map(|height| Ray {
            origin: at + Vec3::Z * height - outward * STEP,
            direction: outward,
        })
    });
    rays.collect()
}
