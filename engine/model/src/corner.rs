//! A face's use of a vertex.

use glam::{Vec2, Vec3, Vec4};

/// How many sets of texture coordinates a corner holds: the first, the lightmap's and the rest.
pub const UV_SETS: usize = 5;

/// A vertex, with what one face paints on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub vertex: u32,
    pub paint: Paint,
}

/// What is interpolated across a face.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    pub uvs: [Vec2; UV_SETS],
    /// It is zero on a face that is shaded flat.
    pub normal: Vec3,
    pub tangent: Vec4,
    pub color: Vec4,
}

impl Corner {
    /// The same paint on another vertex.
    pub fn at(self, vertex: u32) -> Self {
        Self { vertex, ..self }
    }
}

impl Paint {
    /// The sum of `self` and a multiple of the way from `from` to `to`.
    pub fn plus(self, from: Self, to: Self, weight: f32) -> Self {
        Self {
            uvs: std::array::from_fn(|set| self.uvs[set] + (to.uvs[set] - from.uvs[set]) * weight),
            normal: self.normal + (to.normal - from.normal) * weight,
            tangent: self.tangent + (to.tangent - from.tangent) * weight,
            color: self.color + (to.color - from.color) * weight,
        }
    }

    /// Whether the two differ by no more than rounding.
    pub fn is_near(self, other: Self) -> bool {
        let is_near = |(a, b): (Vec2, Vec2)| a.abs_diff_eq(b, 1e-4 + 4e-6 * a.length());
        self.uvs.into_iter().zip(other.uvs).all(is_near)
            && self.normal.abs_diff_eq(other.normal, 1e-2)
            && self.color.abs_diff_eq(other.color, 1.5 / 255.0)
    }

    /// A key that is equal only for equal paint.
    pub fn bits(self) -> [u32; 2 * UV_SETS + 11] {
        let numbers = (self.uvs.into_iter().flat_map(|uv| uv.to_array()))
            .chain(self.normal.to_array())
            .chain(self.tangent.to_array())
            .chain(self.color.to_array());
        let mut bits = [0; _];
        for (bits, number) in bits.iter_mut().zip(numbers) {
            *bits = number.to_bits();
        }
        bits
    }
}
