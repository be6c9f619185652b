//! Translation, rotation and scale.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// Scales, then rotates, then translates. It cannot express shear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// No part of it is zero. A negative part mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A translation alone.
    pub const fn at(translation: Vec3) -> Self {
        Self {
            translation,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }

    /// The same as a matrix.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Whether every number is finite, the rotation is a unit quaternion and nothing is flattened.
    pub fn is_valid(self) -> bool {
        self.translation.is_finite()
            && (self.rotation.length_squared() - 1.0).abs() < 1e-3
            && self.scale.is_finite()
            && self.scale.abs().min_element() > 0.0
    }

    /// Splits a matrix into a transform and the shear that must be applied before it, if any.
    ///
    /// The shear keeps the XY plane in place, so it can be baked into a flat drawing. A mirror can
    /// be put on any axis: the choice that rotates least from `like` wins, which keeps an object's
    /// numbers familiar through an edit.
    pub fn decompose(matrix: Affine3A, like: Self) -> (Self, Option<Mat3>) {
        let linear = Mat3::from(matrix.matrix3);
        let x = linear.x_axis.normalize_or(Vec3::X);
        let y = linear
            .y_axis
            .reject_from_normalized(x)
            .normalize_or(x.any_orthonormal_vector());
        let half_turns = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
        let candidates = half_turns.map(|(x_sign, y_sign)| {
            let (x, y) = (x * x_sign, y * y_sign);
            let axes = Mat3::from_cols(x, y, x.cross(y));
            let stretch = axes.transpose() * linear;
            let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
            let rotation = Quat::from_mat3(&axes).normalize();
            let flips = scale
                .signum()
                .cmpne(like.scale.signum())
                .bitmask()
                .count_ones();
            let cost = flips as f32 - rotation.dot(like.rotation).abs() * 0.5;
            (
                cost,
                Self {
                    translation: matrix.translation.into(),
                    rotation,
                    scale,
                },
                stretch,
            )
        });
        let (_, transform, stretch) = (candidates.into_iter())
            .reduce(|best, next| if next.0 < best.0 { next } else { best })
            .expect("there are four candidates");
        let shear = Mat3::from_diagonal(transform.scale.recip()) * stretch;
        (
            transform.settled_on(like),
            (!shear.abs_diff_eq(Mat3::IDENTITY, 1e-4)).then_some(shear),
        )
    }

    /// Takes back the parts of `like` that differ only by rounding, so that a move does not
    /// disturb the last digits of a rotation or a scale.
    fn settled_on(self, like: Self) -> Self {
        let settle = |new: Vec3, old: Vec3| {
            Vec3::select((new - old).abs().cmple(old.abs() * 1e-6 + 1e-9), old, new)
        };
        let rotation = if self.rotation.dot(like.rotation) < 0.0 {
            -self.rotation
        } else {
            self.rotation
        };
        let turned = !rotation.abs_diff_eq(like.rotation, 1e-6);
        Self {
            translation: settle(self.translation, like.translation),
            rotation: if turned { rotation } else { like.rotation },
            scale: settle(self.scale, like.scale),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_mirror_changes_the_sign_of_one_scale_and_does_not_rotate() {
        let mirrored = Transform {
            scale: vec3(1.0, -1.0, 1.0),
            ..Transform::IDENTITY
        };
        assert_eq!(
            Transform::decompose(mirrored.to_affine(), Transform::IDENTITY),
            (mirrored, None)
        );
    }

    #[test]
    fn transform_times_shear_is_the_matrix() {
        let matrix = Affine3A::from_scale(vec3(3.0, -1.0, 2.0))
            * Affine3A::from_rotation_translation(Quat::from_rotation_z(0.5), Vec3::ONE);
        let (transform, shear) = Transform::decompose(matrix, Transform::IDENTITY);
        let product = transform.to_affine() * Affine3A::from_mat3(shear.unwrap());
        assert!(product.abs_diff_eq(matrix, 1e-5));
    }
}
