//! What numbers measure.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// What a number measures, and the range that it keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    /// Metres, of either sign.
    Position,
    /// Metres, never negative.
    Length,
    /// Any angle.
    Degrees,
    /// Degrees, from the first to the second.
    Arc(i16, i16),
    /// A multiplier.
    Factor,
    /// Never negative.
    Amount,
    /// From 0 to 1.
    Fraction,
    /// A whole number, at most this far from zero.
    Steps(i8),
    /// A whole number.
    Whole,
}

impl Unit {
    /// What makes sense to type. Much beyond 100 km, an `f32` cannot tell millimetres apart.
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Position => -1e5..=1e5,
            Self::Length => 0.0..=1e5,
            Self::Degrees | Self::Factor => -1e9..=1e9,
            Self::Arc(least, most) => least.into()..=most.into(),
            Self::Amount => 0.0..=1e9,
            Self::Whole => -1e6..=1e6,
            Self::Fraction => 0.0..=1.0,
            Self::Steps(most) => -f64::from(most)..=f64::from(most),
        }
    }
}
