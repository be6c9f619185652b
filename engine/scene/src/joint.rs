//! Limits on how a node may move relative to its parent.
//!
//! A joint holds no pose: the node's transform is the only one. Every write to that transform,
//! from whatever source, passes through [`Joint::clamp`].

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};
use maquette_geom::Transform;
use serde::{Deserialize, Serialize};

use crate::limits::check_transform;

/// It has every kind's limits, so that changing the kind loses nothing. Angles are radians from
/// the rest pose, and a range is its least and its greatest value.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Which of the limits apply.
    pub kind: JointKind,
    /// In the parent's space.
    pub rest_position: Vec3,
    /// Its turn in its parent, at rest.
    pub rest_rotation: Quat,
    /// In the rest frame. Their lengths do not matter.
    pub axis: Vec3,
    /// A universal joint's second axis.
    pub secondary_axis: Vec3,
    /// The range of a hinge.
    pub hinge: [f32; 2],
    /// Half the angle of a ball joint's cone.
    pub swing: f32,
    /// The range of a ball's turn about its axis.
    pub twist: [f32; 2],
    /// The range of a universal joint about `axis`.
    pub primary: [f32; 2],
    /// The range of a universal joint about `secondary_axis`.
    pub secondary: [f32; 2],
    /// In metres along the axis.
    pub travel: [f32; 2],
    /// For a game's physics, pulling towards rest. The editor only stores them.
    pub stiffness: f32,
    /// For a game's physics. The editor only keeps it.
    pub damping: f32,
}

/// The ways in which a joint can move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    /// It stays in its rest pose.
    #[default]
    Fixed,
    /// It turns about one axis.
    Hinge,
    /// It tilts its axis within a cone, and twists about it.
    Ball,
    /// It turns about one axis and then another.
    Universal,
    /// It slides along its axis.
    Prismatic,
    /// Restricts nothing.
    Free,
}

impl JointKind {
    /// Every kind, in the order of menus.
    pub const ALL: [Self; 6] = [
        Self::Fixed,
        Self::Hinge,
        Self::Ball,
        Self::Universal,
        Self::Prismatic,
        Self::Free,
    ];
    pub(crate) const NAMES: [&str; 6] =
        ["Fixed", "Hinge", "Ball", "Universal", "Prismatic", "Free"];

    /// What people call it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Joint {
    /// The nearest pose that the joint allows. Scale passes through.
    pub fn clamp(&self, requested: Transform) -> Transform {
        let axis = self.axis.normalize_or(Vec3::Y);
        let from_rest = self.rest_rotation.inverse() * requested.rotation;
        let about = |axis, angle, range| Quat::from_axis_angle(axis, limit(angle, range));
        let mut translation = self.rest_position;
        let turn = match self.kind {
            JointKind::Free => return requested,
            JointKind::Fixed => Quat::IDENTITY,
            JointKind::Hinge => about(axis, split(from_rest, axis).1, self.hinge),
            JointKind::Ball => {
                let (swing, twist) = split(from_rest, axis);
                let swing = if swing.w < 0.0 { -swing } else { swing };
                let angle = 2.0 * swing.xyz().length().atan2(swing.w);
                Quat::from_axis_angle(swing.xyz().normalize_or(axis), angle.min(self.swing))
                    * about(axis, twist, self.twist)
            }
            JointKind::Universal => {
                let ([_, second_axis], [primary, secondary]) =
                    (self.universal_axes(), self.universal_angles(from_rest));
                about(axis, primary, self.primary) * about(second_axis, secondary, self.secondary)
            }
            JointKind::Prismatic => {
                let rail = self.rest_rotation * axis;
                let distance = (requested.translation - self.rest_position).dot(rail);
                translation += rail * distance.clamp(self.travel[0], self.travel[1]);
                Quat::IDENTITY
            }
        };
        // A pose that was allowed keeps its exact numbers, so that clamping twice changes nothing.
        let rotation = (self.rest_rotation * turn).normalize();
        let is_same_turn = [rotation, -rotation]
            .iter()
            .any(|turn| turn.abs_diff_eq(requested.rotation, 2e-6));
        let is_same_place =
            translation.abs_diff_eq(requested.translation, 1e-6 * (1.0 + translation.length()));
        if is_same_turn && is_same_place {
            requested
        } else {
            Transform {
                translation,
                rotation,
                ..requested
            }
        }
    }

    /// Widens its limits just enough to allow a pose. If no joint of its kind could, it becomes free.
    pub fn admit(&mut self, pose: Transform) {
        let allows = |joint: &Self| {
            let held = joint.clamp(pose);
            let reach = 1e-5 * (1.0 + pose.translation.length());
            held.translation.abs_diff_eq(pose.translation, reach)
                && [held.rotation, -held.rotation]
                    .iter()
                    .any(|turn| turn.abs_diff_eq(pose.rotation, 2e-5))
        };
        if allows(self) {
            return;
        }
        let axis = self.axis.normalize_or(Vec3::Y);
        let from_rest = self.rest_rotation.inverse() * pose.rotation;
        let (swing, twist) = split(from_rest, axis);
        let mut wider = self.clone();
        match self.kind {
            JointKind::Hinge => widen(&mut wider.hinge, twist),
            JointKind::Ball => {
                wider.swing = self
                    .swing
                    .max(2.0 * swing.xyz().length().atan2(swing.w.abs()));
                widen(&mut wider.twist, twist);
            }
            JointKind::Universal => {
                let [primary, secondary] = self.universal_angles(from_rest);
                widen(&mut wider.primary, primary);
                widen(&mut wider.secondary, secondary);
            }
            JointKind::Prismatic => {
                let distance =
                    (pose.translation - self.rest_position).dot(self.rest_rotation * axis);
                wider.travel = [self.travel[0].min(distance), self.travel[1].max(distance)];
            }
            JointKind::Fixed | JointKind::Free => {}
        }
        if allows(&wider) && wider.check().is_ok() {
            *self = wider;
        } else {
            self.kind = JointKind::Free;
        }
    }

    /// A universal joint's two axes, at right angles and of length 1.
    fn universal_axes(&self) -> [Vec3; 2] {
        let axis = self.axis.normalize_or(Vec3::Y);
        [
            axis,
            self.secondary_axis.reject_from_normalized(axis).normalize(),
        ]
    }

    /// The angles about a universal joint's two axes that point its bone as a turn from rest does.
    fn universal_angles(&self, from_rest: Quat) -> [f32; 2] {
        let [axis, secondary] = self.universal_axes();
        let bone = axis.cross(secondary);
        let pointing = from_rest * bone;
        let (across, along) = (-pointing.dot(secondary), pointing.dot(bone));
        let off_pole = across.hypot(along);
        let primary = if off_pole < 1e-6 {
            0.0
        } else {
            across.atan2(along)
        };
        [primary, pointing.dot(axis).atan2(off_pole)]
    }

    /// A joint of a kind, with the default limits, that rests at a pose.
    pub fn resting_at(kind: JointKind, rest: Transform) -> Self {
        Self {
            kind,
            rest_position: rest.translation,
            rest_rotation: rest.rotation,
            ..Self::default()
        }
    }

    /// Whether moving along its axis is what it is for.
    pub fn slides(&self) -> bool {
        self.kind == JointKind::Prismatic
    }

    pub(crate) fn set_rest(&mut self, rest: Transform) {
        (self.rest_position, self.rest_rotation) = (rest.translation, rest.rotation);
    }

    /// Its rest pose, with no scale.
    pub fn rest(&self) -> Transform {
        Transform {
            rotation: self.rest_rotation,
            ..Transform::at(self.rest_position)
        }
    }

    /// Checks what clamping relies on.
    pub fn check(&self) -> Result<(), &'static str> {
        check_transform(self.rest())?;
        let ranges = [
            self.hinge,
            self.twist,
            self.primary,
            self.secondary,
            self.travel,
        ];
        let amounts = [self.swing, self.stiffness, self.damping];
        let is_finite = ranges
            .iter()
            .flatten()
            .chain(&amounts)
            .all(|number| number.is_finite());
        let is_direction = |axis: Vec3| axis.length() >= 1e-8 && axis.try_normalize().is_some();
        if !is_finite || !self.axis.is_finite() || !self.secondary_axis.is_finite() {
            Err("its joint's numbers must be finite")
        } else if ranges.iter().any(|[least, greatest]| least > greatest) {
            Err("a joint's minimum cannot exceed its maximum")
        } else if amounts.iter().any(|&amount| amount < 0.0) {
            Err("a joint's swing, stiffness and damping cannot be negative")
        } else if self.kind != JointKind::Fixed && !is_direction(self.axis) {
            Err("its joint needs an axis")
        } else if self.kind == JointKind::Universal
            && self
                .axis
                .normalize()
                .cross(self.secondary_axis.normalize_or_zero())
                .length()
                < 1e-4
        {
            Err("a universal joint needs a second axis that is not along the first")
        } else if self
            .secondary
            .iter()
            .any(|angle| angle.abs() > FRAC_PI_2 + 1e-6)
        {
            Err("a universal joint's second angle cannot pass 90°")
        } else {
            Ok(())
        }
    }
}

impl Default for Joint {
    fn default() -> Self {
        let whole_turn = [-PI, PI];
        Self {
            kind: JointKind::Fixed,
            rest_position: Vec3::ZERO,
            rest_rotation: Quat::IDENTITY,
            axis: Vec3::Y,
            secondary_axis: Vec3::X,
            hinge: whole_turn,
            swing: PI,
            twist: whole_turn,
            primary: whole_turn,
            secondary: [-FRAC_PI_2, FRAC_PI_2],
            travel: [-1.0, 1.0],
            stiffness: 0.0,
            damping: 0.0,
        }
    }
}

/// A rotation as a twist about an axis followed by a swing of that axis: the swing, and the angle.
fn split(rotation: Quat, axis: Vec3) -> (Quat, f32) {
    let along = rotation.xyz().dot(axis);
    let twist = if along.hypot(rotation.w) < 1e-6 {
        0.0
    } else {
        2.0 * along.atan2(rotation.w)
    };
    (rotation * Quat::from_axis_angle(axis, -twist), twist)
}

/// An angle outside its range goes to the end that is nearer around the circle.
fn limit(angle: f32, range @ [least, greatest]: [f32; 2]) -> f32 {
    nearest_turn(angle, range).clamp(least, greatest)
}

fn widen(range: &mut [f32; 2], angle: f32) {
    let angle = nearest_turn(angle, *range);
    *range = [range[0].min(angle), range[1].max(angle)];
}

/// An angle, give or take whole turns, as near to the middle of a range as it can be.
fn nearest_turn(angle: f32, [least, greatest]: [f32; 2]) -> f32 {
    let middle = least.midpoint(greatest);
    let from_middle = (angle - middle + PI).rem_euclid(TAU) - PI;
    middle + from_middle
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::vec3;

    use super::*;

    fn degrees(range: [f32; 2]) -> [f32; 2] {
        range.map(f32::to_radians)
    }

    fn turn(axis: Vec3, degrees: f32) -> Quat {
        Quat::from_axis_angle(axis, degrees.to_radians())
    }

    fn joint(kind: JointKind, axis: Vec3) -> Joint {
        let (twist, swing) = (degrees([-10.0, 10.0]), 30_f32.to_radians());
        let (hinge, travel, secondary_axis) = (degrees([-10.0, 140.0]), [0.0, 0.25], Vec3::Y);
        Joint {
            kind,
            axis,
            secondary_axis,
            hinge,
            swing,
            twist,
            travel,
            rest_position: Vec3::Y,
            ..Joint::default()
        }
    }

    #[track_caller]
    fn check(joint: &Joint, (position, rotation): (Vec3, Quat), (at, turned): (Vec3, Quat)) {
        for rotation in [rotation, -rotation] {
            let pose = joint.clamp(Transform {
                rotation,
                ..Transform::at(position)
            });
            assert!(pose.translation.abs_diff_eq(at, 1e-5), "{pose:?}");
            assert!(pose.rotation.dot(turned).abs() > 1.0 - 1e-6, "{pose:?}");
            assert_eq!(joint.clamp(pose), pose);
        }
    }

    #[test]
    fn each_kind_restricts_a_pose_in_its_own_way() {
        use JointKind::*;
        let (rest, away) = (Vec3::Y, vec3(3.0, 9.0, -2.0));
        let tilted = Quat::from_rotation_x(0.4) * Quat::from_rotation_z(0.5);
        check(
            &joint(Hinge, Vec3::Z),
            (away, turn(Vec3::Z, 200.0)),
            (rest, turn(Vec3::Z, 140.0)),
        );
        check(
            &joint(Hinge, Vec3::Z),
            (rest, turn(Vec3::Z, 30.0)),
            (rest, turn(Vec3::Z, 30.0)),
        );
        check(
            &joint(Hinge, Vec3::Z),
            (rest, tilted),
            (rest, Quat::from_rotation_z(0.5)),
        );
        let (wide, held) = (
            turn(Vec3::Z, -90.0) * turn(Vec3::Y, 40.0),
            turn(Vec3::Z, -30.0) * turn(Vec3::Y, 10.0),
        );
        check(&joint(Ball, Vec3::Y), (rest, wide), (rest, held));
        check(
            &joint(Prismatic, Vec3::Y),
            (away, tilted),
            (rest * 1.25, Quat::IDENTITY),
        );
        check(
            &joint(Universal, Vec3::X),
            (rest, Quat::from_rotation_z(1.2)),
            (rest, Quat::IDENTITY),
        );
        check(
            &joint(Fixed, Vec3::X),
            (away, tilted),
            (rest, Quat::IDENTITY),
        );
        check(&joint(Free, Vec3::X), (away, tilted), (away, tilted));
    }

    #[test]
    fn a_slider_runs_along_its_axis_in_the_rest_frame() {
        let rest_rotation = turn(Vec3::Z, 90.0);
        let slider = Joint {
            rest_rotation,
            ..joint(JointKind::Prismatic, Vec3::Y)
        };
        check(
            &slider,
            (vec3(-5.0, 5.0, 0.0), Quat::IDENTITY),
            (vec3(-0.25, 1.0, 0.0), rest_rotation),
        );
    }

    #[test]
    fn any_pose_clamps_once_and_alike_for_both_signs() {
        let mut rng = Rng::with_seed(1);
        for kind in [
            JointKind::Hinge,
            JointKind::Ball,
            JointKind::Universal,
            JointKind::Prismatic,
        ]
        .repeat(200)
        {
            let mut vector = || vec3(rng.f32(), rng.f32(), rng.f32()) * 4.0 - 2.0;
            let joint = Joint {
                rest_rotation: Quat::from_scaled_axis(vector()),
                primary: [-0.5, 1.0],
                ..joint(kind, vector())
            };
            let request = (vector(), Quat::from_scaled_axis(vector()));
            let pose = joint.clamp(Transform {
                rotation: request.1,
                ..Transform::at(request.0)
            });
            check(&joint, request, (pose.translation, pose.rotation));
        }
    }
}
