//! The properties of a node that a clip can move.

use glam::{Quat, Vec3, Vec4};
use maquette_geom::{Color, Transform};
use serde::{Deserialize, Serialize};

use crate::{Address, Document, Joint, MORPH_PREFIX, Node, Value};

/// What a track moves. Each value has four numbers, of which the channel uses the [first few](Self::width).
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// The place in the parent.
    Position,
    /// The turn in the parent, as a quaternion.
    Rotation,
    /// The scale.
    Scale,
    /// The weight of the morph target that has this name.
    Morph(String),
    /// The node's own opacity.
    Opacity,
    /// A light's red, green and blue, from 0 to 1 and sRGB-encoded.
    LightColor,
    /// A light's strength.
    LightStrength,
}

impl Channel {
    /// The three channels of a transform.
    pub const TRANSFORM: [Self; 3] = [Self::Position, Self::Rotation, Self::Scale];

    /// Every channel that a node has.
    pub fn all_of(document: &Document, address: &Address) -> Vec<Self> {
        let is_light = document
            .resolve(address)
            .is_some_and(|node| node.is_light());
        let morphs = document.morph_names(address).into_iter();
        (Self::TRANSFORM.into_iter())
            .chain(morphs.map(|name| Self::Morph(name.to_owned())))
            .chain([Self::Opacity])
            .chain(
                [Self::LightColor, Self::LightStrength]
                    .into_iter()
                    .filter(|_| is_light),
            )
            .collect()
    }

    /// What people call it.
    pub fn title(&self) -> &str {
        match self {
            Self::Position => "Position",
            Self::Rotation => "Rotation",
            Self::Scale => "Scale",
            Self::Morph(name) => name,
            Self::Opacity => "Opacity",
            Self::LightColor => "Colour",
            Self::LightStrength => "Strength",
        }
    }

    /// How many of a value's numbers it uses.
    pub fn width(&self) -> usize {
        match self {
            Self::Rotation => 4,
            Self::Position | Self::Scale | Self::LightColor => 3,
            Self::Morph(_) | Self::Opacity | Self::LightStrength => 1,
        }
    }

    /// Whether it is a part of a transform.
    pub fn is_transform(&self) -> bool {
        Self::TRANSFORM.contains(self)
    }

    /// The value that the node at an address has now, if it has this channel.
    pub fn read(&self, document: &Document, address: &Address) -> Option<Vec4> {
        match self {
            Self::Morph(name) => Some(Vec4::X * document.morph_weight(address, name)),
            _ => self.of_node(&*document.resolve(address)?),
        }
    }

    /// The value that a node itself holds. A morph weight that it takes from its parent is not its own.
    pub fn of_node(&self, node: &Node) -> Option<Vec4> {
        match self {
            Self::Morph(name) => Some(Vec4::X * node.morph_weight(name)?),
            Self::Opacity => Some(Vec4::X * node.opacity),
            Self::LightColor => Some(node.light()?.color.to_unit().with_w(0.0)),
            Self::LightStrength => Some(Vec4::X * node.light()?.strength),
            _ => self.of_transform(node.transform),
        }
    }

    /// Its part of a transform, if it has one.
    pub fn of_transform(&self, transform: Transform) -> Option<Vec4> {
        match self {
            Self::Position => Some(transform.translation.extend(0.0)),
            Self::Rotation => Some(transform.rotation.into()),
            Self::Scale => Some(transform.scale.extend(0.0)),
            _ => None,
        }
    }

    /// Gives a node a value, as nearly as the channel allows. It does not apply a joint's limits.
    pub fn write(&self, value: Vec4, node: &mut Node) {
        let number = Value::Number(self.allowed(value, None).x.into());
        match self {
            Self::Morph(name) => _ = node.fields.insert(format!("{MORPH_PREFIX}{name}"), number),
            Self::Opacity => node.opacity = self.allowed(value, None).x,
            Self::LightColor if node.is_light() => {
                let color = Color::from_unit(self.allowed(value, None).with_w(1.0));
                node.fields.insert("colour".to_owned(), Value::Color(color));
            }
            Self::LightStrength if node.is_light() => {
                _ = node.fields.insert("strength".to_owned(), number)
            }
            _ => self.write_transform(value, &mut node.transform),
        }
    }

    /// Writes its part of a transform, if it has one.
    pub fn write_transform(&self, value: Vec4, transform: &mut Transform) {
        match self {
            Self::Position => transform.translation = value.truncate(),
            Self::Rotation => transform.rotation = unit(value),
            Self::Scale => {
                // Clips hide things by scaling them to nothing, which a transform cannot do.
                let scale = value.truncate();
                transform.scale = scale.abs().max(Vec3::splat(1e-6)).copysign(scale);
            }
            _ => {}
        }
    }

    /// What shows when a clip asks for a value, on a node that has this joint or none.
    pub fn allowed(&self, value: Vec4, joint: Option<&Joint>) -> Vec4 {
        match (self, joint) {
            (Self::Opacity | Self::LightColor, _) => value.clamp(Vec4::ZERO, Vec4::ONE),
            (Self::LightStrength, _) => value.max(Vec4::ZERO),
            (Self::Position | Self::Rotation, Some(joint)) => {
                let mut asked = joint.rest();
                self.write_transform(value, &mut asked);
                let held = self.of_transform(joint.clamp(asked)).unwrap_or(value);
                held * self.sign_towards(held, value)
            }
            _ => value,
        }
    }

    /// The factor that puts a rotation on the same side as another, so that a curve between the two goes
    /// the short way round. It is 1 for any other channel.
    pub fn sign_towards(&self, value: Vec4, other: Vec4) -> f32 {
        if *self == Self::Rotation && value.dot(other) < 0.0 {
            -1.0
        } else {
            1.0
        }
    }

    /// The greatest difference between the numbers of two values.
    pub fn distance(&self, a: Vec4, b: Vec4) -> f32 {
        (a * self.sign_towards(a, b) - b).abs().max_element()
    }
}

/// A rotation of length 1. One that is off only by rounding keeps its digits.
pub(super) fn unit(value: Vec4) -> Quat {
    let is_unit = (value.length_squared() - 1.0).abs() < 1e-6;
    Quat::from_vec4(if is_unit {
        value
    } else {
        value.normalize_or(Vec4::W)
    })
}
