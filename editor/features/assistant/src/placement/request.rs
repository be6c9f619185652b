//! What is to be placed, and what is wished of its places.

use glam::{Vec2, Vec3};

use crate::language::meaning::Formation;

#[derive(Clone, Debug)]
pub struct Request {
    pub count: usize,
    pub body: Body,
    pub focus: Focus,
    pub limits: Vec<Limit>,
    pub formation: Option<Formation>,
    /// The distance from each to the next, in metres, if that is not left to their size.
    pub spacing: Option<f32>,
    pub heading: Heading,
    /// Whether to take the very best places. Otherwise chance has a say, so that shuffling changes them.
    pub is_exact: bool,
}

/// The room that a thing takes up.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Half its width, and half its depth along the way that it faces, in metres.
    pub half_size: Vec2,
    pub layer: Layer,
}

/// Only things of one layer are in each other's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Ground,
    /// Lamps and cameras.
    Overhead,
    /// Triggers and sounds.
    Intangible,
}

/// What things gather about. With several points, they take turns.
#[derive(Clone, Debug, PartialEq)]
pub enum Focus {
    None,
    Points(Vec<Vec3>),
    Middle,
    /// Every corner, or those on one side.
    Corners(Option<Vec2>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// Against the walls, or those on one side.
    Walls(Option<Vec2>),
    /// In the third of the area that lies in a direction.
    Side(Vec2),
    /// In a direction from a point.
    Beyond(Vec3, Vec2),
    /// No further from a point than so many metres.
    Within(Vec3, f32),
    /// In the part of the area that is furthest from all of some points.
    FarFrom(Vec<Vec3>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Heading {
    /// Towards the nearest of some points.
    Towards(Vec<Vec3>),
    AwayFrom(Vec3),
    Along(Vec2),
    Inwards,
    Outwards,
    /// As the formation suggests, or else towards the nearest of some ways in.
    Watchful(Vec<Vec3>),
    /// As the formation suggests, or else with its back to the nearest wall.
    Square,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// A point on the floor.
    pub at: Vec3,
    /// A unit vector in plan.
    pub facing: Vec2,
}

impl Body {
    /// However it is turned, it stays within this distance of its origin.
    pub fn radius(self) -> f32 {
        self.half_size.length()
    }
}
