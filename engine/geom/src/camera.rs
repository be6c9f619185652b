//! Where a viewport looks from.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Aabb;

/// A turntable camera: it looks at `target` from `distance` away.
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
    /// It is the usual one, but while the view is that of a camera in the scene.
    #[serde(default, skip_serializing_if = "Lens::is_usual")]
    pub lens: Lens,
}

/// How much a camera takes in, and which way up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    /// Half the height of the view at the target, as a share of the distance to that.
    pub half_height: f32,
    /// Anticlockwise about the line of sight, as seen from behind the camera.
    pub roll: f32,
    /// What is nearer to the eye than this many metres is cut away. With none, that follows the zoom.
    pub near: Option<f32>,
}

impl Lens {
    /// A 45° lens, held level.
    pub const USUAL: Self = Self {
        half_height: std::f32::consts::SQRT_2 - 1.0,
        roll: 0.0,
        near: None,
    };

    fn is_usual(&self) -> bool {
        *self == Self::USUAL
    }

    /// Whether its numbers are within their ranges.
    pub fn is_valid(&self) -> bool {
        (1e-7..1e7).contains(&self.half_height)
            && self.roll.is_finite()
            && self.near.is_none_or(|near| (1e-6..1e7).contains(&near))
    }
}

impl Default for Lens {
    fn default() -> Self {
        Self::USUAL
    }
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
    /// Straight down on the XY plane, with +Y up the screen. This is the 2D view.
    pub const PLAN: Self = Self {
        target: Vec3::ZERO,
        yaw: 0.0,
        pitch: FRAC_PI_2,
        distance: 4.0,
        projection: Projection::Orthographic,
        lens: Lens::USUAL,
    };

    /// From above the front right corner.
    pub const THREE_QUARTER: Self = Self {
        target: Vec3::ZERO,
        yaw: 0.6,
        pitch: 0.6,
        distance: 14.0,
        projection: Projection::Perspective,
        lens: Lens::USUAL,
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
        let level = Mat3::from_cols(right, back.cross(right), back);
        match self.lens.roll {
            0.0 => level,
            roll => level * Mat3::from_rotation_z(roll),
        }
    }

    /// Stands it at `eye` and turns it to have this [`basis`](Self::basis), at the same distance.
    pub fn place(&mut self, eye: Vec3, basis: Mat3) {
        let forward = -basis.z_axis;
        self.yaw = match forward.truncate().length() > 1e-4 {
            true => (-forward.x).atan2(forward.y),
            false => basis.x_axis.y.atan2(basis.x_axis.x),
        };
        self.pitch = (-forward.z).atan2(forward.truncate().length());
        self.lens.roll = 0.0;
        let right = self.basis().transpose() * basis.x_axis;
        self.lens.roll = Some(right.y.atan2(right.x))
            .filter(|roll| roll.abs() > 1e-5)
            .unwrap_or(0.0);
        self.target = eye + self.forward() * self.distance;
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
        2.0 * self.distance * self.lens.half_height / view_height.max(1.0)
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
            && self.lens.is_valid()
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

    /// Swings around `pivot`, which stays where it is on screen. It goes back to the usual lens.
    pub fn orbit(&mut self, pivot: Vec3, yaw: f32, pitch: f32) {
        if self.projection == Projection::Orthographic {
            self.distance *= self.lens.half_height / Lens::USUAL.half_height;
        }
        self.lens = Lens::USUAL;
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
        let slopes = Vec2::new(aspect, 1.0) * self.lens.half_height * fill;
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
