//! Refining an outline until it follows the ground.
//!
//! The work is done flat, in grid space, with each face's region as its material. Heights are kept
//! aside until the end, when each vertex is let down from its voxel onto the scenery itself.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3};
use maquette_scene::{Face, Walkmesh};
use rustc_hash::FxHashSet;

use super::{
    GenerateError, Settings,
    grid::TILE,
    scenery::{Floor, Scenery},
    unusable,
    voxels::Voxels,
};
use crate::{
    Element, Selection,
    edit::{
        draft::{Draft, distinct, sides},
        split::flip,
    },
    level::collapse,
    triangle::{centre, cross, is_degenerate, plumb},
};

/// The least that the mesh may be from the voxels, in layers.
const LEAST_TOLERANCE: f32 = 1.25;
/// No vertex is added nearer than this to the corners of its face, in cells.
const SPACING: f32 = 2.5;
const PASSES: u32 = 10;

struct Drape<'a> {
    voxels: &'a Voxels,
    draft: Draft<'a>,
    heights: Vec<f32>,
    /// In layers.
    tolerance: f32,
    /// The cells that have a vertex. At a cliff, refining would otherwise pile them up in one place.
    taken: FxHashSet<IVec2>,
}

/// The mesh in world space, and the floor that each face lies on.
pub(super) fn over(
    voxels: &Voxels,
    scenery: &Scenery,
    settings: &Settings,
) -> Result<(Walkmesh, Vec<Floor>), GenerateError> {
    let face = |(corners, material)| Face {
        corners,
        material,
        transitions: [None; 3],
    };
    let faces = Vec::from_iter(
        voxels
            .triangles()
            .filter(|&(corners, _)| distinct(corners).count() == 3)
            .map(face),
    );
    let flat = Walkmesh::new(
        &Vec::from_iter(voxels.vertices().map(|at| at.with_z(0.0))),
        &faces,
    )
    .map_err(unusable)?;
    let mut drape = Drape {
        voxels,
        draft: Draft::new(&flat),
        tolerance: (settings.tolerance.unwrap_or(0.0) / voxels.layer()).max(LEAST_TOLERANCE),
        heights: voxels.vertices().map(|at| at.z).collect(),
        taken: voxels.vertices().map(cell_of).collect(),
    };
    drape.even_out();
    let mut settled = Vec::new();
    for _ in 0..PASSES {
        settled.resize(drape.draft.next_face() as usize, None);
        for (index, settled) in (0..).zip(&mut settled) {
            let face = drape.draft.face(index);
            if *settled != face {
                drape.refine(index);
                *settled = face;
            }
        }
        if settled.len() == drape.draft.next_face() as usize {
            break;
        }
        drape.even_out();
    }
    let mesh = drape.finish(scenery)?;
    let floors = floors(&mesh, scenery, 4.0 * voxels.layer());
    Ok((mesh, floors))
}

impl Drape<'_> {
    /// Flips edges within each region until its triangles are Delaunay's, which have no slivers.
    fn even_out(&mut self) {
        let draft = &mut self.draft;
        let faces = (0..draft.next_face()).filter_map(|index| draft.face(index));
        let mut pending = Vec::from_iter(
            faces
                .flat_map(|face| sides(face.corners))
                .filter(|[a, b]| a < b),
        );
        // Each flip is an improvement, so this limit matters only where the outline crosses itself.
        for _ in 0..64 * pending.len() {
            let Some([a, b]) = pending.pop() else { break };
            let (Some((left, c)), Some((right, d))) =
                (draft.along(a, b).next(), draft.along(b, a).next())
            else {
                continue;
            };
            let angle = |apex: u32| {
                (draft.at(a) - draft.at(apex)).angle_between(draft.at(b) - draft.at(apex))
            };
            if draft.material(left) == draft.material(right)
                && angle(c) + angle(d) > std::f32::consts::PI + 1e-3
                && flip(draft, [a, b]).is_ok()
            {
                pending.extend([[a, c], [c, b], [b, d], [d, a]]);
            }
        }
    }

    /// Adds a vertex where a face is furthest from the ground: on an edge if one needs it, or inside.
    fn refine(&mut self, index: u32) {
        let Some(Face {
            corners,
            material: region,
            ..
        }) = self.draft.face(index)
        else {
            return;
        };
        let lifted =
            corners.map(|corner| self.draft.at(corner).with_z(self.heights[corner as usize]));
        let plan = lifted.map(Vec3::truncate);
        let error = |at: Vec3| {
            let is_clear = plan
                .iter()
                .all(|corner| corner.distance_squared(at.truncate()) >= SPACING * SPACING)
                && !is_beside_a_seam(at);
            let floor = self
                .voxels
                .floor(region, at.truncate())
                .filter(|_| is_clear)?;
            let is_free = || {
                (0..9).all(|index| {
                    !self
                        .taken
                        .contains(&(cell_of(at) + IVec2::new(index % 3, index / 3) - 1))
                })
            };
            ((floor - at.z).abs() > self.tolerance && is_free())
                .then_some(((floor - at.z).abs(), at.with_z(floor)))
        };
        let on_edges = (0..3).flat_map(|side| {
            let (from, to) = (lifted[side], lifted[(side + 1) % 3]);
            // Along a tile's edge these are whole cells apart, so that the next tile's points can meet them.
            let count = (from.truncate().distance(to.truncate()) + 1e-3) as u32;
            (1..count).filter_map(move |step| {
                Some((error(from.lerp(to, step as f32 / count as f32))?, side))
            })
        });
        if let Some(((_, at), side)) = on_edges.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
            let middle = self.add(at);
            return self.draft.split_edge(sides(corners)[side], middle);
        }
        let (low, high) = (
            plan[0].min(plan[1]).min(plan[2]),
            plan[0].max(plan[1]).max(plan[2]),
        );
        let steps = |from: f32, to: f32| {
            (from as i32..to as i32)
                .step_by(2)
                .map(|at| at as f32 + 0.5)
        };
        let is_well_inside = |at: &Vec2| {
            (0..3).all(|side| {
                let along = plan[(side + 1) % 3] - plan[side];
                along.perp_dot(*at - plan[side]) >= along.length()
            })
        };
        let samples =
            steps(low.y, high.y).flat_map(|y| steps(low.x, high.x).map(move |x| Vec2::new(x, y)));
        let inside = samples
            .filter(is_well_inside)
            .filter_map(|at| error(plumb(lifted, at.extend(0.0))?));
        if let Some((_, at)) = inside.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let (middle, [a, b, c]) = (self.add(at), corners);
            self.draft.replace(index, [a, b, middle]);
            self.draft.add([b, c, middle], region);
            self.draft.add([c, a, middle], region);
        }
    }

    fn add(&mut self, at: Vec3) -> u32 {
        self.heights.push(at.z);
        self.taken.insert(cell_of(at));
        self.draft.add_vertex(at.with_z(0.0))
    }

    fn finish(self, scenery: &Scenery) -> Result<Walkmesh, GenerateError> {
        let Self {
            voxels,
            mut draft,
            heights,
            ..
        } = self;
        // Just dropping a face whose corners are in a line would leave a T-junction.
        for index in 0..draft.next_face() {
            if (draft.face(index)).is_some_and(|face| is_degenerate(draft.triangle(face.corners))) {
                collapse(&mut draft, index);
            }
        }
        for index in 0..draft.next_face() {
            let Some(Face { corners, .. }) = draft.face(index) else {
                continue;
            };
            let triangle = draft.triangle(corners);
            if cross(triangle).z <= 0.0 || is_degenerate(triangle.map(|at| voxels.to_world(at))) {
                draft.remove(index);
            }
        }
        for (at, height) in draft.vertices.iter_mut().zip(heights) {
            // A voxel's top is up to a layer over the floor in it, and more on a slope.
            *at = voxels.to_world(at.with_z(height - 0.5));
            at.z = scenery
                .floor_near(*at, 3.0 * voxels.layer())
                .map_or(at.z, |(z, _)| z);
        }

        Ok(draft
            .finish(Selection::none(Element::Face))
            .map_err(unusable)?
            .0)
    }
}

/// Whether a point is very near a side of the tile, but not on it. The sliver between would be dropped as having
/// no area, and the next tile would have nothing to be sewn to.
fn is_beside_a_seam(at: Vec3) -> bool {
    let gaps = [at.x, -at.y].map(|cells| cells.min(TILE as f32 - cells).abs());
    gaps.iter().any(|gap| (1e-3..0.5).contains(gap))
}

fn cell_of(at: Vec3) -> IVec2 {
    at.truncate().round().as_ivec2()
}

/// Each region goes with the floor that most of it lies on.
fn floors(mesh: &Walkmesh, scenery: &Scenery, reach: f32) -> Vec<Floor> {
    let mut shares = BTreeMap::<u32, BTreeMap<Floor, f32>>::new();
    for face in mesh.faces() {
        let triangle = mesh.triangle(face);
        if let Some((_, floor)) = scenery.floor_near(centre(triangle), reach) {
            let region = shares.entry(face.material).or_default();
            *region.entry(floor).or_default() += crate::area(triangle);
        }
    }
    let floor = |face: &Face| {
        let region = shares.get(&face.material)?;
        Some(*region.iter().max_by(|a, b| a.1.total_cmp(b.1))?.0)
    };
    (mesh.faces().map(|face| floor(face).unwrap_or_default())).collect()
}
