//! The built-in 3D primitives.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

use glam::{Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::TriMesh;

const SIDES: u32 = 32;

/// A primitive one metre across, centred on its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solid {
    /// A box.
    Cube,
    /// A ball.
    Sphere,
    /// An upright cylinder.
    Cylinder,
    /// An upright cone.
    Cone,
    /// A ring that lies flat.
    Torus,
    /// A wedge.
    Ramp,
    /// A flat square.
    Plane,
}

impl Solid {
    /// Every solid, in the order of menus.
    pub const ALL: [Self; 7] = [
        Self::Cube,
        Self::Sphere,
        Self::Cylinder,
        Self::Cone,
        Self::Torus,
        Self::Ramp,
        Self::Plane,
    ];

    /// What people call it.
    pub fn name(self) -> &'static str {
        [
            "Cube", "Sphere", "Cylinder", "Cone", "Torus", "Ramp", "Plane",
        ][self as usize]
    }

    /// Always the same `Arc`, so every copy of a solid is drawn as an instance of one mesh.
    pub fn mesh(self) -> &'static Arc<TriMesh> {
        static MESHES: LazyLock<[Arc<TriMesh>; 7]> =
            LazyLock::new(|| Solid::ALL.map(|solid| Arc::new(solid.build())));
        &MESHES[self as usize]
    }

    fn build(self) -> TriMesh {
        let mut faces = Faces::default();
        match self {
            Self::Cube => faces.flat(&[
                &[0, 2, 3, 1],
                &[4, 5, 7, 6],
                &[0, 1, 5, 4],
                &[1, 3, 7, 5],
                &[3, 2, 6, 7],
                &[2, 0, 4, 6],
            ]),
            Self::Ramp => {
                faces.flat(&[
                    &[0, 2, 3, 1],
                    &[0, 1, 7, 6],
                    &[3, 2, 6, 7],
                    &[1, 3, 7],
                    &[2, 0, 6],
                ]);
            }
            Self::Plane => {
                faces.flat(&[&[4, 5, 7, 6]]);
                faces
                    .positions
                    .iter_mut()
                    .for_each(|position| position.z = 0.0);
            }
            Self::Sphere => faces.lathe(16, |along| {
                let normal = vec2((along * PI).sin().max(0.0), -(along * PI).cos());
                (normal * 0.5, normal)
            }),
            Self::Torus => faces.lathe(16, |along| {
                let normal = Vec2::from_angle(along * TAU);
                (vec2(0.375, 0.0) + normal * 0.125, normal)
            }),
            Self::Cylinder => {
                faces.bands(&[
                    vec2(0.0, -0.5),
                    vec2(0.5, -0.5),
                    vec2(0.5, 0.5),
                    vec2(0.0, 0.5),
                ]);
            }
            Self::Cone => faces.bands(&[vec2(0.0, -0.5), vec2(0.5, -0.5), vec2(0.0, 0.5)]),
        }
        TriMesh::new(faces.positions, faces.normals, faces.uvs, faces.triangles)
            .expect("the built-in solids are valid")
    }
}

#[derive(Default)]
struct Faces {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
}

impl Faces {
    /// Adds polygons between the corners of the unit cube, numbered as in `Aabb::corners`.
    fn flat(&mut self, polygons: &[&[usize]]) {
        let cube = crate::Aabb {
            min: Vec3::splat(-0.5),
            max: Vec3::splat(0.5),
        }
        .corners();
        for polygon in polygons {
            let first = self.positions.len() as u32;
            let [a, b, c] = [0, 1, 2].map(|corner| cube[polygon[corner]]);
            for (&corner, uv) in polygon
                .iter()
                .zip([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO])
            {
                self.positions.push(cube[corner]);
                self.normals.push((b - a).cross(c - a).normalize());
                self.uvs.push(uv);
            }
            let fan = (2..polygon.len() as u32).map(|last| [first, first + last - 1, first + last]);
            self.triangles.extend(fan);
        }
    }

    /// Spins a profile of straight pieces around Z, with a hard edge between them.
    fn bands(&mut self, profile: &[Vec2]) {
        for piece in profile.windows(2) {
            let normal = -(piece[1] - piece[0]).perp().normalize();
            self.lathe(1, |along| (piece[0].lerp(piece[1], along), normal));
        }
    }

    /// Spins a smooth profile around Z. It gives a point and a normal as (radius, height).
    fn lathe(&mut self, steps: u32, profile: impl Fn(f32) -> (Vec2, Vec2)) {
        let first = self.positions.len() as u32;
        for step in 0..=steps {
            let along = step as f32 / steps as f32;
            let (point, normal) = profile(along);
            for side in 0..=SIDES {
                let out = Vec2::from_angle((side % SIDES) as f32 / SIDES as f32 * TAU);
                let spin = |flat: Vec2| vec3(out.x * flat.x, out.y * flat.x, flat.y);
                self.positions.push(spin(point));
                self.normals.push(spin(normal));
                self.uvs.push(vec2(side as f32 / SIDES as f32, 1.0 - along));
            }
        }
        for (step, side) in (0..steps).flat_map(|step| (0..SIDES).map(move |side| (step, side))) {
            let low = first + step * (SIDES + 1) + side;
            let high = low + SIDES + 1;
            // A ring on the axis is one point, which leaves half of each quad with no area.
            for (ring, triangle) in [
                (low, [low, low + 1, high + 1]),
                (high, [low, high + 1, high]),
            ] {
                if self.positions[ring as usize].truncate().length() > 1e-6 {
                    self.triangles.push(triangle);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_face_the_way_their_normals_do() {
        for solid in Solid::ALL {
            let mesh = solid.mesh();
            for triangle in mesh.triangles() {
                let [a, b, c] = triangle.map(|index| mesh.positions()[index as usize]);
                let facing = (b - a).cross(c - a).normalize();
                assert!(
                    facing.dot(mesh.normals()[triangle[0] as usize]) > 0.9,
                    "{solid:?}"
                );
                assert!(solid == Solid::Torus || facing.dot(a) > -1e-6, "{solid:?}");
            }
            assert!((mesh.bounds().size().x - 1.0).abs() < 1e-5, "{solid:?}");
        }
    }
}
