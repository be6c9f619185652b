//! Telling small platforms from the scraps of ground that obstacles leave.
//!
//! A walker fits on a crate, inside a hollow pillar and in the corner behind a bed, as well as on
//! a platform. Size alone does not tell them apart, so a small island is judged by its surroundings.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_geom::Aabb;
use maquette_scene::{Face, Surfaces, Walkmesh};

use super::{Settings, scenery::Scenery};
use crate::{Island, Level, area, triangle::centre};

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

struct Surroundings<'a> {
    mesh: &'a Walkmesh,
    scenery: &'a Scenery,
    settings: &'a Settings,
    /// The islands that are large enough to be ground whatever is around them.
    ground: Level,
}

/// The islands that are not ground, each as its faces.
pub(super) fn find(mesh: &Walkmesh, scenery: &Scenery, settings: &Settings) -> Vec<BTreeSet<u32>> {
    let all = level_of(mesh, |_| true);
    let small = Vec::from_iter(
        all.islands()
            .iter()
            .filter(|island| island.area < ALWAYS_GROUND),
    );
    if small.is_empty() {
        return Vec::new();
    }
    let faces = |island: &Island| BTreeSet::from_iter(island.faces.iter().map(|id| id.face));
    let in_doubt = BTreeSet::from_iter(small.iter().flat_map(|island| faces(island)));
    let surroundings = Surroundings {
        mesh,
        scenery,
        settings,
        ground: level_of(mesh, |face| !in_doubt.contains(&face)),
    };
    let scraps = small
        .into_iter()
        .filter(|island| surroundings.is_scrap(island));
    scraps.map(faces).collect()
}

impl Surroundings<'_> {
    fn is_scrap(&self, island: &Island) -> bool {
        let triangles =
            || (island.faces.iter()).map(|id| self.mesh.triangle(self.mesh.face(id.face)));
        let outline = Aabb::from_points(triangles().flatten());
        let largest = triangles().max_by(|&a, &b| area(a).total_cmp(&area(b)));
        largest.map(centre).is_some_and(|middle| {
            self.is_inside_solid(middle)
                || self.is_pocket(middle)
                || self.is_top_of_obstacle(middle, island.area, outline)
        })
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
        self.ground.nearest(at).is_some_and(|place| {
            let mut way = (0..=SAMPLES)
                .map(|step| at.lerp(place.point, f32::from(step) / f32::from(SAMPLES)));
            place.point.distance(at) < DEEPEST_POCKET
                && (place.point.z - at.z).abs() <= climb
                && way.all(has_floor)
        })
    }

    fn is_top_of_obstacle(&self, at: Vec3, standing_room: f32, outline: Aabb) -> bool {
        let below = at - Vec3::Z * self.settings.climb;
        let Some(floor) = self.scenery.floor_under(below) else {
            // A speck of sloping ground is a ledge of a cliff.
            return standing_room < SMALLEST_BLOCK && outline.size().z > UNEVEN;
        };
        let floats = self.ground.under(below).is_some();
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

/// A level of those of a mesh's faces that pass a test.
fn level_of(mesh: &Walkmesh, is_walkable: impl Fn(u32) -> bool) -> Level {
    let surfaces = Surfaces::standard();
    let faces = (0..).zip(mesh.faces()).map(|(index, &face)| {
        let material = if is_walkable(index) {
            Settings::default().material
        } else {
            surfaces.wall()
        };
        (index, Face { material, ..face })
    });
    Level::of_mesh(
        &mesh.with_faces(faces).expect("only materials change"),
        surfaces,
    )
}
