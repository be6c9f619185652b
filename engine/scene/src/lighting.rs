//! What the built-in lights and cameras mean, and the ambient light and fog of a level.

use maquette_geom::Color;

use crate::{Kind, Node, Value};

/// What a sun or a point light gives off. A sun shines along its node's +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its colour.
    pub color: Color,
    /// At 1, a white surface that faces it shows its colour.
    pub strength: f32,
    /// How far a point light reaches, in metres. A sun has none.
    pub radius: Option<f32>,
}

/// The ambient light and the fog that the fields of a root or of a room give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    /// The light that falls on everything.
    pub ambient: Option<Color>,
    /// The colour of the fog, if there is any.
    pub fog: Option<Color>,
    /// Where the fog begins, in metres from the eye.
    pub fog_near: f32,
    /// Where the fog hides everything, in metres from the eye.
    pub fog_far: f32,
}

impl Atmosphere {
    /// The ambient light of a level that has lights or fog, and sets none.
    pub const USUAL_AMBIENT: Color = Color::rgb(0x949AA8);
    /// What a node has that has none of the fields.
    pub const NONE: Self = Self {
        ambient: None,
        fog: None,
        fog_near: 20.0,
        fog_far: 120.0,
    };

    /// Reads the fields `ambient`, `fog`, `fog_near` and `fog_far`.
    pub fn of(node: &Node) -> Self {
        let color = |key| match node.fields.get(key) {
            Some(&Value::Color(color)) => Some(color),
            _ => None,
        };
        let distance = |key, usual| match node.fields.get(key) {
            Some(&Value::Number(metres)) => metres as f32,
            _ => usual,
        };
        Self {
            ambient: color("ambient"),
            fog: color("fog"),
            fog_near: distance("fog_near", Self::NONE.fog_near),
            fog_far: distance("fog_far", Self::NONE.fog_far),
        }
    }
}

impl Node {
    /// Whether it is an entity of the class with this id.
    pub fn is_a(&self, class: &str) -> bool {
        matches!(&self.kind, Kind::Entity(id) if id == class)
    }

    /// The value of one of its class's fields, if that is a number.
    pub fn class_number(&self, key: &str) -> Option<f32> {
        match self.class()?.value(self, key)? {
            Value::Number(number) => Some(number as f32),
            _ => None,
        }
    }

    /// Its light, if it is a `sun` or a `point_light`.
    pub fn light(&self) -> Option<Light> {
        let is_light = self.is_a("sun") || self.is_a("point_light");
        let Value::Color(color) = self.class().filter(|_| is_light)?.value(self, "colour")? else {
            return None;
        };
        Some(Light {
            color,
            strength: self.class_number("strength")?,
            radius: self.class_number("radius"),
        })
    }

    /// The angle from the bottom of its picture to the top in radians, if it is a `camera`. A camera
    /// looks along its +Y.
    pub fn field_of_view(&self) -> Option<f32> {
        let degrees = self
            .is_a("camera")
            .then(|| self.class_number("field_of_view"));
        degrees?.map(f32::to_radians)
    }
}
