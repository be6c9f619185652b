//! Telling small platforms from the scraps of ground that obstacles leave.
//!
//! A walker fits on a crate, inside a hollow pillar and in the corner behind a bed, as well as on
//! a platform. Size alone does not tell them apart, so a small island is judged by its surroundings.

use glam::Vec3;
use maquette_geom::{Aabb, Bvh};
use maquette_scene::Walkmesh;

use super::{Settings, scenery::Scenery};
use crate::{
    Topology, area,
    triangle::{centre, nearest_on_triangle, plumb},
};

/// An island with at least this much standing room is always ground, in square metres.
const ALWAYS_GROUND: f32 = 1.5;
/// The standing room on a block of nearly 2 × 2 m. A smaller thing on a floor is furniture.
const SMALLEST_BLOCK: f32 = 0.85;
/// How high a small block may be and still be meant to be climbed, in heights of the walker.
const HIGHEST_BLOCK: f32 = 1.5;
/// A top that rises by more than this is rounded, as a tree's or a rock's is, in metres.
const UNEVEN: f32 = 0.05;
/// How far from the main ground a corner that furniture cuts off may be, in metres.
const DEEPEST_POCKET: f32 = 4.0;

/// How many faces share a box. Those that follow each other are of one tile, and so lie together.
const RUN: usize = 32;

struct Surroundings<'a> {
    mesh: &'a Walkmesh,
    scenery: &'a Scenery,
    settings: &'a Settings,
    /// The faces of the islands that are large enough to be ground whatever is around them.
    ground: Vec<[Vec3; 3]>,
    /// Holds runs of those by their indices.
    tree: Bvh,
}

/// The islands that are not ground, each as its faces.
pub(super) fn find(
    mesh: &Walkmesh,
    topology: &Topology,
    scenery: &Scenery,
    settings: &Settings,
) -> Vec<Vec<u32>> {
    let triangle = |&face: &u32| mesh.triangle(mesh.face(face));
    let is_large = |island: &Vec<u32>| {
        let mut sum = 0.0;
        island.iter().any(|face| {
            sum += area(triangle(face));
            sum >= ALWAYS_GROUND
        })
    };
    let (large, mut small): (Vec<_>, Vec<_>) = topology.islands().into_iter().partition(is_large);
    if small.is_empty() {
        return small;
    }
    let (ground, mut tree) = (
        Vec::from_iter(large.iter().flatten().map(triangle)),
        Bvh::default(),
    );
    let boxes = ground
        .chunks(RUN)
        .map(|run| Aabb::from_points(run.as_flattened().iter().copied()));
    tree.update(&Vec::from_iter((0..).zip(boxes)));
    let surroundings = Surroundings {
        mesh,
        scenery,
        settings,
        ground,
        tree,
    };
    small.retain(|island| surroundings.is_scrap(island));
    small
}

impl Surroundings<'_> {
    fn is_scrap(&self, island: &[u32]) -> bool {
        let triangles = || {
            island
                .iter()
                .map(|&face| self.mesh.triangle(self.mesh.face(face)))
        };
        let outline = Aabb::from_points(triangles().flatten());
        let largest = triangles().max_by(|&a, &b| area(a).total_cmp(&area(b)));
        largest.map(centre).is_some_and(|middle| {
            self.is_inside_solid(middle)
                || self.is_top_of_obstacle(middle, triangles().map(area).sum(), outline)
                || self.is_pocket(middle)
        })
    }

    /// The faces of the main ground that may reach into a box.
    fn ground_in(&self, bounds: Aabb) -> Vec<[Vec3; 3]> {
        let mut faces = Vec::new();
        self.tree.query(
            |run| !run.intersection(bounds).is_empty(),
            |index| faces.extend(self.ground[index as usize * RUN..].iter().take(RUN)),
        );
        faces
    }

    /// Only from inside a solid is the back of a face that looks up seen overhead.
    fn is_inside_solid(&self, at: Vec3) -> bool {
        let overhead = self.scenery.over(at + Vec3::Z * self.settings.climb);
        overhead.is_some_and(|piece| piece.faces_up)
    }

    /// Whether the floor runs on without a gap to the main ground, so that only obstacles part them.
    fn is_pocket(&self, at: Vec3) -> bool {
        const SAMPLES: u8 = 40;
        let climb = self.settings.climb;
        let has_floor = |point| self.scenery.floor_near(point, climb).is_some();
        let near = self
            .ground_in(Aabb::around(at, DEEPEST_POCKET))
            .into_iter()
            .map(|face| nearest_on_triangle(face, at));
        near.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))
            .is_some_and(|place| {
                let mut way =
                    (0..=SAMPLES).map(|step| at.lerp(place, f32::from(step) / f32::from(SAMPLES)));
                place.distance(at) < DEEPEST_POCKET
                    && (place.z - at.z).abs() <= climb
                    && way.all(has_floor)
            })
    }

    fn is_top_of_obstacle(&self, at: Vec3, standing_room: f32, outline: Aabb) -> bool {
        let below = at - Vec3::Z * self.settings.climb;
        let Some(floor) = self.scenery.floor_under(below) else {
            // A speck of sloping ground is a ledge of a cliff.
            return standing_room < SMALLEST_BLOCK && outline.size().z > UNEVEN;
        };
        let column = self.ground_in(Aabb {
            min: below.with_z(f32::MIN),
            max: below,
        });
        let floats = column
            .into_iter()
            .any(|face| plumb(face, below).is_some_and(|under| under.z <= below.z));
        let is_block =
            standing_room >= SMALLEST_BLOCK && at.z - floor <= HIGHEST_BLOCK * self.settings.height;
        // The outline of a dome is level, so the scenery inside it counts too.
        let top = self
            .scenery
            .floor_near(at, self.settings.climb)
            .map_or(at.z, |(top, _)| top);
        let rise = outline.max.z.max(top) - outline.min.z.min(top);
        rise > UNEVEN || !floats && !is_block
    }
}
