//! Rays, and what they meet.

use glam::{Affine3A, Vec3};

use crate::Aabb;

/// A half-line. Distances along it are in multiples of `direction`, so they survive
/// [`transformed`](Self::transformed).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// The way that it goes. It need not be of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point so far along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space.
    pub fn transformed(self, target_from_source: Affine3A) -> Self {
        Self {
            origin: target_from_source.transform_point3(self.origin),
            direction: target_from_source.transform_vector3(self.direction),
        }
    }

    /// The distance to a plane, from either side.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let approach = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / approach;
        let grazes = approach.abs() < 1e-4 * self.direction.length() * normal.length();
        (!grazes && distance >= 0.0).then_some(distance)
    }

    /// The distance at which the ray enters a box: zero if it starts inside.
    pub fn hit_aabb(self, aabb: Aabb) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (
                aabb.min[axis] - self.origin[axis],
                aabb.max[axis] - self.origin[axis],
            );
            let speed = self.direction[axis];
            if speed != 0.0 {
                enter = enter.max((low / speed).min(high / speed));
                leave = leave.min((low / speed).max(high / speed));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        // The slack keeps rounding from letting a ray slip past a flat box.
        (!aabb.is_empty() && enter <= leave * (1.0 + 4.0 * f32::EPSILON)).then_some(enter)
    }

    /// The distance to a triangle, from either side.
    pub fn hit_triangle(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let across = self.direction.cross(ac);
        let volume = ab.dot(across);
        let up = from_a.cross(ab);
        let (u, v) = (from_a.dot(across) / volume, self.direction.dot(up) / volume);
        let distance = ac.dot(up) / volume;
        // A triangle seen edge-on gives NaN or infinity here, and so fails the test.
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
    }
}
