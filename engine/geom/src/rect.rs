//! Axis-aligned rectangles in a plane.

use glam::{Affine2, Vec2};

/// An axis-aligned rectangle. `min` is inside it and `max` is not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The least of each coordinate.
    pub min: Vec2,
    /// The bound above each coordinate.
    pub max: Vec2,
}

impl Rect {
    /// Contains nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    /// From its least corner and its size.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self {
            min,
            max: min + size,
        }
    }

    /// From its centre and its size.
    pub fn centred(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size * 0.5, size)
    }

    /// The smallest rectangle whose edges reach the points.
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| {
            all.union(Self {
                min: point,
                max: point,
            })
        })
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The point in the middle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Its width times its height, or 0 if it is empty.
    pub fn area(self) -> f32 {
        if self.is_empty() {
            0.0
        } else {
            self.size().element_product()
        }
    }

    /// Whether a point is inside it.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether they overlap. Touching is not enough.
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The part that both cover, which may be empty.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The same with each edge moved outwards, or inwards if the margin is negative.
    pub fn expanded(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// The same, moved.
    pub fn translated(self, offset: Vec2) -> Self {
        Self {
            min: self.min + offset,
            max: self.max + offset,
        }
    }

    /// The smallest rectangle around this one in another space. [`Self::EMPTY`] stays as it is.
    pub fn transformed(self, target_from_source: Affine2) -> Self {
        if self.min.cmpgt(self.max).any() {
            return Self::EMPTY;
        }
        Self::from_points(
            self.corners()
                .map(|corner| target_from_source.transform_point2(corner)),
        )
    }

    /// The smallest rectangle of whole pixels around this one.
    pub fn rounded_out(self) -> Self {
        Self {
            min: self.min.floor(),
            max: self.max.ceil(),
        }
    }

    /// In order around the rectangle, starting at `min` and going along X.
    pub fn corners(self) -> [Vec2; 4] {
        [
            self.min,
            self.min.with_x(self.max.x),
            self.max,
            self.min.with_y(self.max.y),
        ]
    }
}
