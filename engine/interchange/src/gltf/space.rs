//! Numbers as glTF has them: Y is up.
//!
//! Every node's own space is turned along with the world, so no extra root is needed. A turn only
//! moves and negates numbers, so a round trip is exact.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, Vec4};
use maquette_geom::Transform;

use crate::y_up::{y_up, z_up};

/// The axes to convert to, from the others.
#[derive(Clone, Copy)]
pub enum Axes {
    Ours,
    Gltf,
}

impl Axes {
    pub fn vector(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Ours => z_up(vector),
            Self::Gltf => y_up(vector),
        }
    }

    pub fn rotation(self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.vector(rotation.xyz()).extend(rotation.w))
    }

    pub fn scale(self, scale: Vec3) -> Vec3 {
        scale.xzy()
    }

    pub fn transform(self, transform: Transform) -> Transform {
        Transform {
            translation: self.vector(transform.translation),
            rotation: self.rotation(transform.rotation),
            scale: self.scale(transform.scale),
        }
    }

    pub fn matrix(self, matrix: Affine3A) -> Affine3A {
        let back = match self {
            Self::Ours => Self::Gltf,
            Self::Gltf => Self::Ours,
        };
        let column = |axis| {
            self.vector(matrix.transform_vector3(back.vector(axis)))
                .into()
        };
        let [x, y, z] = Vec3::AXES.map(column);
        Affine3A::from_cols(x, y, z, self.vector(matrix.translation.into()).into())
    }
}

/// A rotation of length 1. One that is off only by rounding keeps its digits.
pub fn unit_rotation(rotation: Quat) -> Quat {
    let parts = Vec4::from(rotation);
    let is_unit = (parts.length_squared() - 1.0).abs() < 1e-6;
    let unit = if is_unit {
        parts
    } else {
        parts.normalize_or(Vec4::W)
    };
    Quat::from_vec4(unit.clamp(Vec4::NEG_ONE, Vec4::ONE))
}

/// The number that is written as this one is, so that 0.1 does not become 0.10000000149.
pub fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_transform_and_its_matrix_turn_alike_and_come_back() {
        let transform = Transform {
            translation: vec3(1.0, 2.0, 3.0),
            rotation: Quat::from_scaled_axis(vec3(0.3, -0.7, 1.1)),
            scale: vec3(2.0, -3.0, 5.0),
        };
        let ours = Axes::Ours.transform(transform);
        let matrix = Axes::Ours.matrix(transform.to_affine());
        assert!(ours.to_affine().abs_diff_eq(matrix, 1e-5));
        assert_eq!(Axes::Gltf.transform(ours), transform);
        assert_eq!(Axes::Gltf.matrix(matrix), transform.to_affine());
    }
}
