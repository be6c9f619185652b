//! Where a viewport looks from.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Aabb;

/// A turntable camera: it looks at `target` from `distance` away and never rolls.
///
/// Both projections show the same amount of the plane through the target, so switching between
/// them keeps the subject the same size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    /// The point that it looks at and turns about.
    pub target: Vec3,
    /// Anticlockwise about Z. At zero the camera faces +Y.
    pub yaw: f32,
    /// Downwards from level. At a quarter turn the camera faces -Z.
    pub pitch: f32,
    /// From the eye to the target, in metres.
    pub distance: f32,
    /// How depth is shown.
    pub projection: Projection,
}

/// How a camera shows depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Projection {
    /// Distant things are smaller.
    Perspective,
    /// Size does not depend on distance.
    Orthographic,
}

impl Camera {
    /// Half the height of the view, one metre from the eye: a 45° lens.
    pub const HALF_HEIGHT: f32 = std::f32::consts::SQRT_2 - 1.0;

    /// Straight down on the XY plane, with +Y up the screen. This is the 2D view.
    pub const PLAN: Self = Self {
        target: Vec3::ZERO,
        yaw: 0.0,
        pitch: FRAC_PI_2,
        distance: 4.0,
        projection: Projection::Orthographic,
    };

    /// From above the front right corner.
    pub const THREE_QUARTER: Self = Self {
        target: Vec3::ZERO,
        yaw: 0.6,
        pitch: 0.6,
        distance: 14.0,
        projection: Projection::Perspective,
    };

    const NEAREST: f32 = 1e-3;
    const FARTHEST: f32 = 1e7;

    /// The screen's right, its up, and the way towards the viewer, as world directions.
    pub fn basis(&self) -> Mat3 {
        // Views along an axis must be exact, or flat drawings would gain a sliver of depth.
        let exact = |value: f32| if value.abs() < 1e-6 { 0.0 } else { value };
        let (yaw_sin, yaw_cos) = (exact(self.yaw.sin()), exact(self.yaw.cos()));
        let (pitch_sin, pitch_cos) = (exact(self.pitch.sin()), exact(self.pitch.cos()));
        let right = Vec3::new(yaw_cos, yaw_sin, 0.0);
        let back = Vec3::new(yaw_sin * pitch_cos, -yaw_cos * pitch_cos, pitch_sin);
        Mat3::from_cols(right, back.cross(right), back)
    }

    /// The unit direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        -self.basis().z_axis
    }

    /// The way to the light that shades meshes. It goes round with the camera, so that no side of a
    /// model is always in shadow, and from the usual views no two faces of an upright box are alike.
    pub fn towards_key_light(&self) -> Vec3 {
        Mat3::from_rotation_z(self.yaw - Self::THREE_QUARTER.yaw) * Vec3::new(0.18, -0.5, 0.847)
    }

    /// The metres that a pixel covers at the target, in a view this many pixels high.
    pub fn pixel_size(&self, view_height: f32) -> f32 {
        2.0 * self.distance * Self::HALF_HEIGHT / view_height.max(1.0)
    }

    /// Zooms, as far as it may, until a pixel at the target is this many metres across.
    pub fn set_pixel_size(&mut self, metres: f32, view_height: f32) {
        self.distance = (self.distance * metres / self.pixel_size(view_height))
            .clamp(Self::NEAREST, Self::FARTHEST);
    }

    /// Whether navigation could have come to it.
    pub fn is_valid(&self) -> bool {
        self.target.is_finite()
            && self.yaw.is_finite()
            && self.pitch.abs() <= FRAC_PI_2
            && (Self::NEAREST..=Self::FARTHEST).contains(&self.distance)
    }

    /// Where it stands.
    pub fn eye(&self) -> Vec3 {
        self.target - self.forward() * self.distance
    }

    /// Whether this is a 2D view: orthographic, and straight down.
    pub fn is_plan(&self) -> bool {
        self.projection == Projection::Orthographic && self.forward() == Vec3::NEG_Z
    }

    /// Swings around `pivot`, which stays where it is on screen.
    pub fn orbit(&mut self, pivot: Vec3, yaw: f32, pitch: f32) {
        let target_in_view = self.basis().transpose() * (self.target - pivot);
        self.yaw = (self.yaw + yaw).rem_euclid(TAU);
        self.pitch = (self.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.target = pivot + self.basis() * target_in_view;
    }

    /// Magnifies by `factor` about `anchor`, which stays where it is on screen.
    pub fn zoom(&mut self, anchor: Vec3, factor: f32) {
        let distance = (self.distance / factor).clamp(Self::NEAREST, Self::FARTHEST);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    /// Keeps the direction, and moves so that the points take up `fill` of a view of this size.
    pub fn frame(&mut self, points: impl IntoIterator<Item = Vec3>, view_size: Vec2, fill: f32) {
        let aspect = view_size.x.max(1.0) / view_size.y.max(1.0);
        let slopes = Vec2::new(aspect, 1.0) * Self::HALF_HEIGHT * fill;
        let taper = match self.projection {
            Projection::Perspective => slopes,
            Projection::Orthographic => Vec2::ZERO,
        };
        // Slide each side of the view in until it touches a point, and see where it then crosses
        // the plane through the origin.
        let view_from_world = self.basis().transpose();
        let sides: Aabb = (points.into_iter().map(|point| view_from_world * point))
            .map(|point| {
                let spread = (taper * point.z).extend(0.0);
                Aabb {
                    min: point - spread,
                    max: point + spread,
                }
            })
            .collect();
        if !sides.size().is_finite() {
            return;
        }
        let half_view = sides.size().truncate() * 0.5 - taper * sides.centre().z;
        let distance = (half_view / slopes).max_element();
        self.target = self.basis() * sides.centre();
        if distance > 1e-6 {
            self.distance = distance.clamp(Self::NEAREST, Self::FARTHEST);
        }
    }
}
