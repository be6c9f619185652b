//! What the intensities of a file's lights mean.
//!
//! glTF asks for lux and candelas, but many programs write something else. A strength of 1 shows a
//! white surface as white, which in Blender takes a sun of π watts to the square metre.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use super::schema::{Light, Root};

const LUMENS_PER_WATT: f32 = 683.0;

/// A file whose lights are all dimmer than this was written with no units, as for three.js.
const DIMMEST_IN_UNITS: f32 = 200.0;

/// A sun of a greater strength than this, as real daylight is, would show everything as white.
const BRIGHTEST_SUN: f32 = 5.0;

/// The intensities that give a strength of 1.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Units {
    sun: f32,
    /// Of a point light or a spot.
    lamp: f32,
}

impl Units {
    /// Lux and candelas.
    const PHOTOMETRIC: Self = Self {
        sun: PI * LUMENS_PER_WATT,
        lamp: PI * LUMENS_PER_WATT,
    };

    /// The same without the lumens to a watt.
    const UNITLESS: Self = Self { sun: PI, lamp: PI };

    /// Blender's own numbers. A lamp's is its power in all directions together.
    const WATTS: Self = Self {
        sun: PI,
        lamp: 4.0 * PI * PI,
    };

    /// Guesses those of another program's file.
    pub fn of(root: &Root) -> Self {
        let lights = &root.extensions.lights.lights;
        if lights.is_empty() {
            return Self::default();
        }
        let is_dim = |light: &Light| intensity(light) < DIMMEST_IN_UNITS;
        let units = Self::of_blender(root).unwrap_or(match lights.iter().all(is_dim) {
            true => Self::UNITLESS,
            false => Self::PHOTOMETRIC,
        });
        let suns = lights.iter().filter(|light| is_sun(light));
        let brightest = suns
            .map(|sun| intensity(sun) / units.sun)
            .fold(0.0, f32::max);
        let dimming = if brightest > BRIGHTEST_SUN {
            brightest.min(1e30)
        } else {
            1.0
        };
        Self {
            sun: units.sun * dimming,
            lamp: units.lamp * dimming,
        }
    }

    /// The intensity that gives such a light a strength of 1.
    pub fn of_light(self, light: &Light) -> f32 {
        let unit = if is_sun(light) { self.sun } else { self.lamp };
        if unit.is_normal() {
            unit.abs()
        } else {
            Self::PHOTOMETRIC.sun
        }
    }

    /// Before 3.4, Blender wrote watts. Since then it writes any of three units and does not say
    /// which, but people type round numbers of watts.
    fn of_blender(root: &Root) -> Option<Self> {
        let generator = root.asset.generator.as_deref()?;
        let mut version = generator
            .strip_prefix("Khronos glTF Blender I/O v")?
            .split('.');
        let mut number = || version.next()?.parse::<u32>().ok();
        if (number()?, number()?) < (3, 4) {
            return Some(Self::WATTS);
        }
        let gives_round_watts = |units: &Self| {
            (root.extensions.lights.lights.iter())
                .all(|it| is_round(intensity(it) / units.of_light(it) * Self::WATTS.of_light(it)))
        };
        [Self::PHOTOMETRIC, Self::WATTS, Self::UNITLESS]
            .into_iter()
            .find(gives_round_watts)
    }
}

impl Default for Units {
    fn default() -> Self {
        Self::PHOTOMETRIC
    }
}

pub fn intensity(light: &Light) -> f32 {
    light.intensity.unwrap_or(1.0).clamp(0.0, f32::MAX)
}

pub fn is_sun(light: &Light) -> bool {
    light.r#type == "directional"
}

/// Whether a number has at most three significant digits.
fn is_round(number: f32) -> bool {
    let digits = number / 10.0_f32.powf(number.log10().floor() - 2.0);
    number == 0.0 || (digits - digits.round()).abs() < digits * 1e-6
}
