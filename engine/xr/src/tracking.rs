//! Where the head and the hands are, and what the hands press.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3};
use maquette_geom::Rect;

/// The user, at the moment that a frame will be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracking {
    /// The left, then the right.
    pub eyes: [Eye; 2],
    /// The left, then the right. One that is off, lost or in the runtime's own menu is `None`.
    pub hands: [Option<Controller>; 2],
}

/// Where an eye is, and what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Its pose.
    pub stage_from_eye: Affine3A,
    /// What it sees of a plane that is a metre in front of it, with Y up.
    pub slopes: Rect,
}

/// A controller, with the buttons that nearly all of them have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    /// The pose that it points from.
    pub stage_from_aim: Affine3A,
    /// Whether the forefinger is pressing.
    pub trigger: bool,
    /// Whether the hand is closed.
    pub grip: bool,
    /// Whether B, Y or the menu button is down.
    pub back: bool,
    /// From -1 to 1, with +Y away from the user.
    pub stick: Vec2,
}

impl Tracking {
    /// The pose between the eyes.
    pub fn stage_from_head(&self) -> Affine3A {
        let [(_, left_turn, left), (_, right_turn, right)] = self
            .eyes
            .map(|eye| eye.stage_from_eye.to_scale_rotation_translation());
        Affine3A::from_rotation_translation(left_turn.slerp(right_turn, 0.5), left.midpoint(right))
    }
}

impl Eye {
    /// The largest picture with square pixels that fits in `most`, and the eye that sees exactly
    /// that. Its edges are within a quarter of a pixel of this one's.
    pub fn fitted(self, most: UVec2) -> (Self, Vec2) {
        let pixels_per_slope = (most.as_vec2() / self.slopes.size()).min_element();
        let size = (self.slopes.size() * pixels_per_slope)
            .round()
            .max(Vec2::ONE);
        let slopes = Rect::centred(self.slopes.centre(), size / pixels_per_slope);
        (Self { slopes, ..self }, size)
    }
}

/// The upright pose at one point that faces another.
pub fn looking_at(from: Vec3, target: Vec3) -> Affine3A {
    let back = (from - target).normalize_or(Vec3::NEG_Y);
    let right = Vec3::Z.cross(back).normalize_or(Vec3::X);
    Affine3A::from_mat3_translation(Mat3::from_cols(right, back.cross(right), back), from)
}
