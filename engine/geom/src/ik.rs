//! Inverse kinematics in a plane.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

/// An arm or a leg: two bones, with a hinge between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBones {
    /// Of the bone at the root, then of the other.
    pub lengths: [f32; 2],
    /// The way that the hinge points.
    pub bend: Bend,
}

/// The side of the line from the root to the target on which the hinge lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bend {
    /// The side reached by turning that line clockwise.
    Clockwise,
    /// The side reached by turning that line anticlockwise.
    Anticlockwise,
}

impl TwoBones {
    /// The limb neither folds flat nor locks straight, where its hinge would have no side.
    const LEAST_REACH: f32 = 1.0 / 14.0;
    const SLACK: f32 = 1.0 / 14_000.0;

    /// The direction of each bone, as an angle, that brings the end nearest to `target`, which is
    /// measured from the root. A target on the root counts as straight down.
    pub fn solve(self, target: Vec2) -> [f32; 2] {
        let [first, second] = self.lengths.map(f64::from);
        let whole = first + second;
        let (least, most) = (
            whole * f64::from(Self::LEAST_REACH),
            whole * f64::from(1.0 - Self::SLACK),
        );
        let reach = f64::from(target.length()).clamp(least, most);
        let heading = if target == Vec2::ZERO {
            -FRAC_PI_2
        } else {
            target.to_angle()
        };
        // The angle, by the law of cosines, between a bone and the line from the root to the end.
        let spread = |bone: f64, other: f64| {
            ((bone * bone + reach * reach - other * other) / (2.0 * bone * reach))
                .clamp(-1.0, 1.0)
                .acos() as f32
        };
        let side = if self.bend == Bend::Clockwise {
            -1.0
        } else {
            1.0
        };
        [
            heading + side * spread(first, second),
            heading - side * spread(second, first),
        ]
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn an_arm_reaches_its_target_or_points_at_it() {
        let (shoulder, arm) = (
            vec2(0.0, 280.0),
            TwoBones {
                lengths: [70.0; 2],
                bend: Bend::Clockwise,
            },
        );
        for (target, elbow, wrist, degrees) in [
            (
                vec2(-45.0, 155.0),
                vec2(-43.274, 224.979),
                vec2(-45.0, 155.0),
                -91.413,
            ),
            (vec2(70.0, 210.0), vec2(0.0, 210.0), vec2(70.0, 210.0), 0.0),
            (
                vec2(300.0, 280.0),
                vec2(69.995, 279.163),
                vec2(139.99, 280.0),
                0.685,
            ),
            (shoulder, vec2(-69.821, 275.0), vec2(0.0, 270.0), -4.096),
        ] {
            let [upper, lower] = arm.solve(target - shoulder);
            let solved_elbow = shoulder + Vec2::from_angle(upper) * 70.0;
            assert!(solved_elbow.abs_diff_eq(elbow, 1e-3), "{solved_elbow}");
            assert!((solved_elbow + Vec2::from_angle(lower) * 70.0).abs_diff_eq(wrist, 1e-3));
            assert!(
                (lower.to_degrees() - degrees).abs() < 1e-3,
                "{}",
                lower.to_degrees()
            );
        }
    }
}
