//! Numbers that are checked as they are read, so that one out of range has its line and column.

use glam::IVec2;
use serde::Deserialize;

/// A length or a place that single precision can count, and that sums of a few cannot overflow.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Pixels(pub i32);

/// The side of a cell or of a tile, in pixels.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Side(pub i32);

/// A pivot, as a part of a length.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Fraction(pub f64);

impl Pixels {
    pub const FARTHEST: i32 = 16_000_000;

    pub fn pair([x, y]: [Self; 2]) -> IVec2 {
        IVec2::new(x.0, y.0)
    }
}

impl TryFrom<f64> for Pixels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_near = number.abs() <= Self::FARTHEST.into();
        (is_near.then(|| Self(number.round() as i32)))
            .ok_or_else(|| format!("{number:e} is over 16 million pixels"))
    }
}

impl TryFrom<f64> for Side {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_side = (1.0..=4096.0).contains(&number);
        (is_side.then_some(Self(number as i32)))
            .ok_or_else(|| "a grid's size must be from 1 to 4,096 pixels".into())
    }
}

impl TryFrom<f64> for Fraction {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        (number.abs() <= 100.0)
            .then_some(Self(number))
            .ok_or_else(|| "a pivot must be from -100 to 100".into())
    }
}
