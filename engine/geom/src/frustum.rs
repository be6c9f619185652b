//! The part of space that a rectangle of the screen shows.

use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::{Aabb, Rect};

/// Four side planes and a near plane, each facing inwards. There is no far plane.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub(crate) planes: [Vec4; 5],
}

impl Frustum {
    /// The space that a matrix maps into a rectangle of clip space, with depth reversed.
    pub fn of_clip(clip_from_world: Mat4, area: Rect) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let (min, max) = (area.min, area.max);
        Self {
            planes: [
                x - w * min.x,
                w * max.x - x,
                y - w * min.y,
                w * max.y - y,
                w - z,
            ],
        }
    }

    /// Whether the box may reach inside. A box near an edge can pass without doing so.
    pub fn may_touch(&self, aabb: Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let deepest = Vec3::select(plane.truncate().cmpge(Vec3::ZERO), aabb.max, aabb.min);
            plane.dot(deepest.extend(1.0)) >= 0.0
        })
    }

    /// Whether any part of a point, segment or convex polygon is inside.
    pub fn touches(&self, polygon: &[Vec3]) -> bool {
        let depth = |plane: Vec4, point: Vec3| plane.dot(point.extend(1.0));
        if self
            .planes
            .iter()
            .any(|&plane| polygon.iter().all(|&point| depth(plane, point) < 0.0))
        {
            return false;
        }
        let mut inside = polygon.to_vec();
        for plane in self.planes {
            let before = std::mem::take(&mut inside);
            for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
                let (from_depth, to_depth) = (depth(plane, from), depth(plane, to));
                if from_depth >= 0.0 {
                    inside.push(from);
                }
                if (from_depth >= 0.0) != (to_depth >= 0.0) {
                    inside.push(from.lerp(to, from_depth / (from_depth - to_depth)));
                }
            }
        }
        !inside.is_empty()
    }

    /// The same region in an object's own space.
    pub fn in_local(&self, world_from_local: Affine3A) -> Self {
        let local_from_world_plane = Mat4::from(world_from_local).transpose();
        Self {
            planes: self.planes.map(|plane| local_from_world_plane * plane),
        }
    }
}
