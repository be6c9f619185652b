//! Axis-aligned boxes in space.

use glam::{Affine3A, BVec3, Vec3};

use crate::Rect;

/// An axis-aligned box. It may be flat, or [empty](Self::EMPTY).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The least of each coordinate.
    pub min: Vec3,
    /// The greatest of each coordinate.
    pub max: Vec3,
}

impl Aabb {
    /// Contains nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    /// The smallest box that holds the points.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| {
            all.union(Self {
                min: point,
                max: point,
            })
        })
    }

    /// A rectangle in the XY plane.
    pub fn flat(rect: Rect) -> Self {
        if rect.min.x > rect.max.x {
            Self::EMPTY
        } else {
            Self {
                min: rect.min.extend(0.0),
                max: rect.max.extend(0.0),
            }
        }
    }

    /// Whether it holds no point at all.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The point in the middle.
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The length of each side.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The box that both hold. It may be empty.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    /// The smallest box that holds a sphere.
    pub fn around(centre: Vec3, radius: f32) -> Self {
        Self {
            min: centre - radius,
            max: centre + radius,
        }
    }

    /// How far a point is from it, which is zero inside.
    pub fn distance_to(self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// The same box, with each face moved outwards.
    pub fn expanded(self, margin: Vec3) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Bit 0 of a corner's index picks the high X, bit 1 the high Y and bit 2 the high Z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }

    /// The smallest box around this one once it has been transformed.
    pub fn transformed(self, target_from_source: Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let centre = target_from_source.transform_point3(self.centre());
        let half = target_from_source.matrix3.abs() * (self.size() * 0.5);
        Self {
            min: centre - half,
            max: centre + half,
        }
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
