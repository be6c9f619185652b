//! Finding z-fighting: faces of two meshes that lie in one plane and overlap, and so flicker as the
//! camera moves.
//!
//! Downward faces are skipped, since two things on one floor always have such a pair. So are faces
//! that look the same whichever is in front, and the parts of one linked file.

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Bvh, Color, TriMesh};
use maquette_scene::{Drawable, Graph, Kind, Placed, Slot};
use maquette_workbench::{
    check::{Problem, Severity},
    edits::transform::Move,
};

/// How near two planes must be to count as one, in metres.
const GAP: f32 = 2e-4;
/// The least overlap that counts, in square metres.
const LEAST_AREA: f32 = 1e-3;
/// How far the fix moves a mesh, in metres.
const NUDGE: f32 = 0.005;
/// The most neighbours that one mesh is compared with, so that a pile of meshes is not quadratic.
const MOST_NEIGHBOURS: usize = 64;

struct Body<'a> {
    placed: &'a Placed,
    mesh: &'a TriMesh,
    world_from_mesh: Affine3A,
    bounds: Aabb,
    /// The mesh's one colour, or `None` if it has a texture or vertex colours.
    plain: Option<Color>,
}

pub fn check(graph: &Graph) -> Vec<Problem> {
    let bodies = Vec::from_iter(
        graph
            .subtree(Slot::ROOT)
            .filter_map(|slot| Body::of(&graph[slot])),
    );
    let mut bvh = Bvh::default();
    bvh.update(&Vec::from_iter(
        (0..).zip(bodies.iter().map(|body| body.bounds)),
    ));
    let problems = bodies.iter().enumerate().filter_map(|(index, body)| {
        let mut near = Vec::new();
        bvh.query(
            |bounds| boxes_touch(bounds, body.bounds),
            |other| near.push(other as usize),
        );
        near.retain(|&other| other < index && body.can_flicker_with(&bodies[other]));
        near.sort_unstable();
        let mut others = near
            .into_iter()
            .take(MOST_NEIGHBOURS)
            .map(|other| &bodies[other]);
        let (other, normal) = others.find_map(|other| Some((other, body.shared_plane(other)?)))?;
        let Placed { address, node, .. } = body.placed;
        Some(Problem {
            select: None,
            severity: Severity::Warning,
            code: "coplanar_faces",
            message: format!(
                "“{}” has a face in the same plane as one of “{}”, and they will flicker",
                node.name, other.placed.node.name
            ),
            node: address.clone(),
            fix: address
                .own()
                .map(|_| ("Nudge It", Move(normal * NUDGE).into())),
        })
    });
    problems.collect()
}

impl<'a> Body<'a> {
    fn of(placed: &'a Placed) -> Option<Self> {
        let (
            Kind::Mesh(_),
            Some(
                drawable @ Drawable::Mesh {
                    mesh,
                    world_from_local,
                    color,
                    texture,
                },
            ),
            true,
        ) = (&placed.node.kind, &placed.drawable, placed.visible)
        else {
            return None;
        };
        Some(Self {
            placed,
            mesh,
            world_from_mesh: *world_from_local,
            bounds: drawable
                .bounds_in(Affine3A::IDENTITY)
                .expanded(Vec3::splat(GAP)),
            plain: Some(*color).filter(|_| texture.is_none() && mesh.colors().is_empty()),
        })
    }

    fn can_flicker_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|body| body.placed.address.outermost());
        ours != theirs && (self.plain.is_none() || self.plain != other.plain)
    }

    /// The normal of a plane in which faces of the two meshes overlap.
    fn shared_plane(&self, other: &Self) -> Option<Vec3> {
        self.triangles_in(other.bounds).find_map(|ours| {
            let normal = normal_of(ours).filter(|normal| normal.z > -0.99)?;
            let is_in_plane = |theirs: &[Vec3; 3]| {
                theirs
                    .iter()
                    .all(|&at| (at - ours[0]).dot(normal).abs() <= GAP)
                    && normal_of(*theirs).is_some_and(|its| its.dot(normal) > 0.0)
            };
            let near = other.triangles_in(Aabb::from_points(ours).expanded(Vec3::splat(GAP)));
            near.filter(is_in_plane)
                .any(|theirs| overlap(ours, theirs, normal) > LEAST_AREA)
                .then_some(normal)
        })
    }

    /// The mesh's triangles that touch a box, in world space and facing out even under a mirror.
    fn triangles_in(&self, area: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        let local = area.transformed(self.world_from_mesh.inverse());
        let is_mirrored = self.world_from_mesh.matrix3.determinant() < 0.0;
        let found = self
            .mesh
            .triangles_where(|bounds| boxes_touch(bounds, local));
        found.into_iter().map(move |[a, b, c]| {
            (if is_mirrored { [a, c, b] } else { [a, b, c] })
                .map(|at| self.world_from_mesh.transform_point3(at))
        })
    }
}

fn boxes_touch(a: Aabb, b: Aabb) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}

fn normal_of([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    (b - a).cross(c - a).try_normalize()
}

/// The area that two triangles in one plane share.
fn overlap(ours: [Vec3; 3], theirs: [Vec3; 3], normal: Vec3) -> f32 {
    let mut polygon = theirs.to_vec();
    for edge in 0..3 {
        let inwards = normal.cross(ours[(edge + 1) % 3] - ours[edge]);
        let depth = |at: Vec3| (at - ours[edge]).dot(inwards);
        let mut inside = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            inside.extend((depth(from) >= 0.0).then_some(from));
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                inside.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
        }
        polygon = inside;
    }
    let fan = polygon.windows(2).map(|edge| {
        (edge[0] - polygon[0])
            .cross(edge[1] - polygon[0])
            .dot(normal)
    });
    fan.sum::<f32>() * 0.5
}
