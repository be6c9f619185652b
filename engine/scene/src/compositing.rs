//! What happens to a flat drawing as a whole, once its parts have been put together.

use glam::Vec2;
use maquette_geom::Color;
use serde::{Deserialize, Serialize};

use crate::{PIXELS_PER_METRE, limits::LARGEST, value::is_default};

/// The effects of a node. They apply to the drawings in its plane, both its own and those under it.
/// Lengths are in the node's space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compositing {
    /// How it mixes with what is behind it.
    #[serde(skip_serializing_if = "is_default")]
    pub blend: Blend,
    /// The standard deviation of a Gaussian blur.
    #[serde(skip_serializing_if = "is_default")]
    pub blur: f32,
    /// A tinted copy behind it.
    #[serde(skip_serializing_if = "is_default")]
    pub shadow: Option<Shadow>,
    /// Whether this shape is not painted, and instead hides all of its parent that is outside it.
    #[serde(skip_serializing_if = "is_default")]
    pub clips: bool,
    /// Whether the nodes under it blend only with one another. Any other effect does that too.
    #[serde(skip_serializing_if = "is_default")]
    pub isolates: bool,
}

/// A drop shadow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shadow {
    /// Its colour and its strength.
    pub color: Color,
    /// From the drawing to its shadow.
    pub offset: Vec2,
    /// The standard deviation of its blur.
    pub blur: f32,
}

/// The blend modes of CSS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the mode of that name")]
pub enum Blend {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
}

impl Compositing {
    /// Whether it has no effect.
    pub fn is_plain(&self) -> bool {
        is_default(self)
    }

    /// Whether it has a blur or a shadow.
    pub fn has_filter(&self) -> bool {
        self.blur > 0.0 || self.shadow.is_some()
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_length = |length: f32| (0.0..=LARGEST).contains(&length);
        let is_sane = |it: Shadow| is_length(it.blur) && is_length(it.offset.length());
        (is_length(self.blur) && self.shadow.is_none_or(is_sane))
            .then_some(())
            .ok_or("its blur and its shadow must be numbers, and no blur can be below zero")
    }
}

impl Shadow {
    /// The shadow that a node is first given.
    pub const USUAL: Self = Self {
        color: Color([0, 0, 0, 0x80]),
        offset: Vec2::new(4.0 / PIXELS_PER_METRE, -4.0 / PIXELS_PER_METRE),
        blur: 3.0 / PIXELS_PER_METRE,
    };
}

impl Blend {
    /// Every mode, in order.
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        Self::Normal, Self::Multiply, Self::Screen, Self::Overlay, Self::Darken, Self::Lighten,
        Self::ColorDodge, Self::ColorBurn, Self::HardLight, Self::SoftLight, Self::Difference,
        Self::Exclusion, Self::Hue, Self::Saturation, Self::Color, Self::Luminosity,
    ];

    /// What people call each of them.
    #[rustfmt::skip]
    pub const TITLES: [&str; 16] = [
        "Normal", "Multiply", "Screen", "Overlay", "Darken", "Lighten",
        "Colour dodge", "Colour burn", "Hard light", "Soft light", "Difference",
        "Exclusion", "Hue", "Saturation", "Colour", "Luminosity",
    ];

    /// Its name in CSS.
    pub fn keyword(self) -> String {
        Self::TITLES[self as usize]
            .to_lowercase()
            .replace("colour", "color")
            .replace(' ', "-")
    }
}
