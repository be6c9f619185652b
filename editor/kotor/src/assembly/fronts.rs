//! All of a level's own opaque meshes, for finding the faces that lie against another.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Bvh, Ray, TriMesh};
use maquette_scene::Drawable;

use crate::survey::Survey;

/// Two faces this near, in metres, are in one plane.
const GAP: f32 = 2e-4;

#[derive(Default)]
pub struct Fronts {
    meshes: Vec<(Arc<TriMesh>, Affine3A)>,
    boxes: Bvh,
}

impl Fronts {
    pub fn of(survey: &Survey) -> Self {
        let parts = survey.places.iter().flat_map(|place| &place.parts);
        let drawn = parts.filter(|&&slot| survey.is_scenery(slot));
        let (mut fronts, mut boxes) = (Self::default(), Vec::new());
        for drawable in drawn.flat_map(|&slot| survey.graph[slot].drawables()) {
            if let Drawable::Mesh {
                mesh,
                world_from_local,
                color,
                ..
            } = drawable
                && color.is_opaque()
                && !mesh.is_one_sided()
            {
                boxes.push((boxes.len() as u32, drawable.bounds_in(Affine3A::IDENTITY)));
                fronts.meshes.push((mesh.clone(), *world_from_local));
            }
        }
        fronts.boxes.update(&boxes);
        fronts
    }

    /// Whether the fronts of other faces are drawn all over the back of a triangle, as where two
    /// boxes stand against each other. Drawing the back too would make them flicker.
    pub fn covers_back(&self, triangle @ [a, b, c]: [Vec3; 3]) -> bool {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let mut opposed = self.triangles_in(Aabb::from_points(triangle).expanded(Vec3::splat(GAP)));
        opposed.retain(|other| {
            let [d, e, f] = *other;
            (e - d).cross(f - d).dot(normal) < 0.0
                && other
                    .iter()
                    .all(|&corner| (corner - a).dot(normal).abs() <= GAP)
        });
        let middle = (a + b + c) / 3.0;
        [middle, a, b, c].into_iter().all(|point| {
            let ray = Ray {
                origin: point.lerp(middle, 0.02) - normal,
                direction: normal,
            };
            opposed
                .iter()
                .any(|&other| ray.hit_triangle(other).is_some())
        })
    }

    /// In the world's space, and facing out even under a mirror.
    fn triangles_in(&self, bounds: Aabb) -> Vec<[Vec3; 3]> {
        let meet = |a: Aabb, b: Aabb| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
        let mut found = Vec::new();
        self.boxes.query(
            |other| meet(other, bounds),
            |index| {
                let (mesh, world_from_local) = &self.meshes[index as usize];
                let local = bounds.transformed(world_from_local.inverse());
                let is_mirrored = world_from_local.matrix3.determinant() < 0.0;
                for [a, b, c] in mesh.triangles_where(|other| meet(other, local)) {
                    let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                    found.push(corners.map(|corner| world_from_local.transform_point3(corner)));
                }
            },
        );
        found
    }
}
