//! Where the stick figure's hands and feet go. Lengths are in pixels, with +Y up and the origin on
//! the ground between the feet. It always faces right here; walking left is a mirror of the result.

use std::{
    f32::consts::{PI, TAU},
    time::Duration,
};

use glam::{Vec2, vec2};
use maquette_geom::Bend;
use serde::{Deserialize, Serialize};

/// The time that two steps take.
pub const CYCLE: Duration = Duration::from_millis(800);

/// How far the shoulders are above the hip.
const SHOULDER: f32 = 104.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    FrontPose,
    WalkLeft,
    WalkRight,
}

/// The height of the hip and the targets of the limbs, which are indexed by [`Hand`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub hip_height: f32,
    pub hands: [Reach; 2],
    pub feet: [Reach; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub target: Vec2,
    pub bend: Bend,
}

impl Hand {
    pub const ALL: [Self; 2] = [Self::Left, Self::Right];

    pub fn title(self) -> &'static str {
        ["Left Hand", "Right Hand"][self as usize]
    }
}

impl Motion {
    pub const ALL: [Self; 3] = [Self::FrontPose, Self::WalkLeft, Self::WalkRight];

    pub fn title(self) -> &'static str {
        ["Front Pose", "Walk Left", "Walk Right"][self as usize]
    }

    /// The side that is away from the viewer.
    pub fn far_side(self) -> Option<Hand> {
        [None, Some(Hand::Right), Some(Hand::Left)][self as usize]
    }

    /// The factors that take the figure's space to the picture's, and back again.
    pub fn mirror(self) -> Vec2 {
        vec2(if self == Self::WalkLeft { -1.0 } else { 1.0 }, 1.0)
    }

    /// The pose at a `phase` from 0 to 1. It depends on nothing else, so pausing and resuming are
    /// exact.
    pub fn pose(self, phase: f32) -> Pose {
        if self == Self::FrontPose {
            // The figure faces the viewer, so its right is on the picture's left.
            let pair = |x: f32, y| {
                [(x, Bend::Anticlockwise), (-x, Bend::Clockwise)].map(|(x, bend)| Reach {
                    target: vec2(x, y),
                    bend,
                })
            };
            return Pose {
                hip_height: 176.0,
                hands: pair(45.0, 155.0),
                feet: pair(24.0, 0.0),
            };
        }
        let hip_height = 172.0 - 4.0 * (2.0 * TAU * phase).cos();
        let phases = [(phase + 0.5).fract(), phase];
        let hand = |phase: f32| vec2(-40.0 * (TAU * phase).cos(), hip_height + SHOULDER - 122.0);
        Pose {
            hip_height,
            hands: phases.map(|phase| Reach {
                target: hand(phase),
                bend: Bend::Clockwise,
            }),
            feet: phases.map(|phase| Reach {
                target: foot(phase),
                bend: Bend::Anticlockwise,
            }),
        }
    }
}

/// Where a foot is: planted and sliding back for the first half of the cycle, and swinging forward
/// for the second.
fn foot(phase: f32) -> Vec2 {
    let swing = PI * (2.0 * phase - 1.0);
    if phase < 0.5 {
        vec2(45.0 * (1.0 - 4.0 * phase), 0.0)
    } else {
        vec2(-45.0 * swing.cos(), 24.0 * swing.sin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walk_passes_through_its_key_poses() {
        for (phase, hip, hand, foot) in [
            (0.0, 168.0, vec2(-40.0, 150.0), vec2(45.0, 0.0)),
            (0.25, 176.0, vec2(0.0, 158.0), vec2(0.0, 0.0)),
            (0.5, 168.0, vec2(40.0, 150.0), vec2(-45.0, 0.0)),
            (0.75, 176.0, vec2(0.0, 158.0), vec2(0.0, 24.0)),
        ] {
            let (pose, later) = (
                Motion::WalkRight.pose(phase),
                Motion::WalkRight.pose((phase + 0.5) % 1.0),
            );
            assert!((pose.hip_height - hip).abs() < 1e-3);
            assert!(
                pose.hands[1].target.abs_diff_eq(hand, 1e-3)
                    && later.hands[0].target.abs_diff_eq(hand, 1e-3)
            );
            assert!(
                pose.feet[1].target.abs_diff_eq(foot, 1e-3)
                    && later.feet[0].target.abs_diff_eq(foot, 1e-3)
            );
        }
    }

    #[test]
    fn every_target_of_the_walk_is_within_reach() {
        for step in 0..200 {
            let pose = Motion::WalkRight.pose(step as f32 / 200.0);
            let hip = Vec2::Y * pose.hip_height;
            assert!(
                pose.feet
                    .iter()
                    .all(|foot| foot.target.distance(hip) <= 176.01)
            );
            assert!(
                pose.hands
                    .iter()
                    .all(|hand| hand.target.distance(hip + Vec2::Y * SHOULDER) < 140.0)
            );
        }
    }
}
