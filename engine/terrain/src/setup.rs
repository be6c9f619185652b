//! All of a terrain besides its samples.

use serde::{Deserialize, Serialize};

use crate::{
    layer::{Layer, MOST_LAYERS},
    spline::Spline,
};

/// A terrain's scale, its layers, its roads and rivers, and its water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The metres from one sample to the next.
    pub spacing: f32,
    /// The metres that 65,535 levels rise, which is what white means in a height map. Heights may lie
    /// beyond that, or below zero.
    pub span: f32,
    /// Whether it came from a height map, whose black and white an export then keeps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_imported: bool,
    /// There is at least one.
    pub layers: Vec<Layer>,
    /// Later ones lie over earlier ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splines: Vec<Spline>,
    /// The height of still water, if there is any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub water: Option<f32>,
}

impl Setup {
    /// The span of a terrain that did not come from a height map. One level is then 2 mm.
    pub const USUAL_SPAN: f32 = 131.07;
    /// How many roads and rivers a terrain can have.
    pub const MOST_SPLINES: usize = 256;

    /// The metres of one level.
    pub fn step(&self) -> f32 {
        self.span / f32::from(u16::MAX)
    }

    /// The level that is nearest a height. There is room for over 4,000 spans each way.
    pub fn level(&self, height: f32) -> i32 {
        const HIGHEST: f32 = (1 << 28) as f32;
        (height / self.step()).round().clamp(-HIGHEST, HIGHEST) as i32
    }

    /// Says what is wrong with it, if anything is.
    pub fn check(&self) -> Result<(), &'static str> {
        let mut limits = self
            .layers
            .iter()
            .filter_map(|layer| layer.rule)
            .flat_map(|rule| [rule.slope, rule.height])
            .flatten();
        if !(1e-3..=1e3).contains(&self.spacing) {
            Err("a terrain's samples must be from 1 mm to 1 km apart")
        } else if !(1e-2..=1e5).contains(&self.span) {
            Err("a terrain's range of heights must be from 1 cm to 100 km")
        } else if !(1..=MOST_LAYERS).contains(&self.layers.len()) {
            Err("a terrain needs from 1 to 16 materials")
        } else if self.splines.len() > Self::MOST_SPLINES {
            Err("a terrain can have at most 256 roads and rivers")
        } else if !limits.all(f32::is_finite)
            || self
                .water
                .is_some_and(|level| !(-1e6..=1e6).contains(&level))
        {
            Err("a terrain's water level and the limits of its rules must be numbers")
        } else {
            self.splines
                .iter()
                .try_for_each(|spline| spline.check(self.layers.len()))
        }
    }
}
