//! The layers of paint on a terrain.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How many layers a terrain can have.
pub const MOST_LAYERS: usize = 16;

/// How much of each layer shows at one place. They add up to 1.
pub type Weights = [f32; MOST_LAYERS];

/// One kind of ground. The first layer lies wherever no other does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// The row of the surface table that a walkmesh has on it.
    pub surface: u32,
    /// Where it lies without being painted. It covers the layers before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
}

/// Ground within two ranges. Its edges are soft.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// In degrees, from 0 to 90.
    pub slope: [f32; 2],
    /// In metres over the terrain's origin.
    pub height: [f32; 2],
}

impl Rule {
    /// All ground that anyone would make.
    pub const EVERYWHERE: Self = Self {
        slope: [0.0, 90.0],
        height: [-10_000.0, 10_000.0],
    };

    /// How much it covers a point that has a slope, from 0 to 1.
    pub(crate) fn cover(&self, point: Vec3, slope: f32) -> f32 {
        const SOFT_DEGREES: f32 = 7.0;
        const SOFT_METRES: f32 = 0.6;
        let [gentlest, steepest] = self.slope;
        let above =
            |value: f32, edge: f32, softness: f32| smoothstep((value - edge) / softness + 0.5);
        // A line of one height would look ruled, so it wanders, and more so on a slope.
        let wander = (point.x * 0.31 + (point.y * 0.23).sin() * 2.0).sin() * slope / 30.0;
        let (height, softness) = (point.z + wander, SOFT_METRES * (1.0 + slope / 10.0));
        let by_height =
            above(height, self.height[0], softness) * above(self.height[1], height, softness);
        let from = if gentlest > 0.0 {
            above(slope, gentlest, SOFT_DEGREES)
        } else {
            1.0
        };
        let to = if steepest < 90.0 {
            above(steepest, slope, SOFT_DEGREES)
        } else {
            1.0
        };
        by_height * from * to
    }
}

/// Eases from 0 to 1 as its argument does, and stays there beyond.
pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The index of the layer that shows most.
pub fn dominant(weights: &Weights) -> usize {
    (0..MOST_LAYERS).fold(0, |best, layer| {
        if weights[layer] > weights[best] {
            layer
        } else {
            best
        }
    })
}
