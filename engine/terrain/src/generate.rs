//! Making land from a seed.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{FloatExt, IVec2, Vec2, ivec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{
    erosion::Window,
    field::HeightField,
    layer::smoothstep,
    raster::{Area, CHUNK},
};

/// What to generate. The same recipe always gives the same land.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Its overall shape.
    pub landform: Landform,
    /// Chooses among the lands of that shape.
    pub seed: u32,
    /// About how far its highest ground is over its lowest, in metres.
    pub height: f32,
}

/// The overall shape of generated land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Landform {
    /// Rounded and gentle.
    Hills,
    /// Sharp ridges.
    Mountains,
    /// A winding floor from south to north, between mountains.
    Valley,
    /// High in the middle, and below zero at the edges.
    Island,
}

impl Landform {
    /// Each, with its name.
    pub const ALL: [(Self, &str); 4] = [
        (Self::Hills, "Hills"),
        (Self::Mountains, "Mountains"),
        (Self::Valley, "Valley"),
        (Self::Island, "Island"),
    ];
}

impl HeightField {
    /// Replaces every height. `report` is told how much is done, from 0 to 1, and its error stops the work.
    pub fn generate<E>(
        &mut self,
        recipe: Recipe,
        report: impl Fn(f32) -> Result<(), E>,
    ) -> Result<(), E> {
        /// Rain falls on at most this many cells each way, so that its gullies are of one size at any resolution.
        const RAINED_CELLS: i32 = 256;
        let (area, setup) = (self.area(), self.setup().clone());
        let cells = area.end.max_element() - 1;
        let shape = recipe.shape(cells.ilog2().saturating_sub(2).max(1) as i32);
        let height =
            |at: Vec2| shape((at - (area.end - 1).as_vec2() / 2.0) / cells as f32) * recipe.height;

        let stride = (cells as f32 / RAINED_CELLS as f32).max(1.0);
        let coarse = Area::new(IVec2::ZERO, (area.end.as_vec2() / stride).as_ivec2() + 2);
        let unit = stride * setup.spacing;
        let dry = Window::new(coarse, |at| height(at.as_vec2() * stride) / unit);
        let mut rained = Window::new(coarse, |at| dry.height(at));
        for shower in 0..4 {
            rained.rain(0.15, u64::from(recipe.seed) * 4 + shower);
        }
        let washed = |at: Vec2| {
            let (cell, within) = ((at / stride).as_ivec2(), (at / stride).fract());
            let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|corner| rained.height(cell + corner) - dry.height(cell + corner));
            a.lerp(b, within.x).lerp(c.lerp(d, within.x), within.y) * unit
        };

        let mut levels = self.sculpted().levels.clone();
        for south in (0..area.end.y).step_by(CHUNK as usize) {
            report(south as f32 / area.end.y as f32)?;
            let band = Area::new(ivec2(0, south), ivec2(area.end.x, CHUNK));
            levels.update(band, |at, _| {
                setup.level(height(at.as_vec2()) + washed(at.as_vec2()))
            });
        }
        self.sculpt(area, |relief| relief.levels = levels);
        Ok(())
    }
}

impl Recipe {
    /// The height of each place in a square of side 1 around the origin. It is mostly from 0 to 1.
    fn shape(self, octaves: i32) -> impl Fn(Vec2) -> f32 {
        let seed = self.seed.cast_signed();
        let rolling = noise(seed, 0.55, FractalType::FBm, octaves);
        let ridged = noise(seed.wrapping_add(100), 0.6, FractalType::Ridged, octaves);
        let bends = noise(seed.wrapping_add(200), 0.7, FractalType::FBm, 2);
        move |at| {
            let bent = at + vec2(bends(at), bends(at + 7.0)) * 0.06;
            let (hills, peaks) = (
                rolling(bent) * 0.5 + 0.5,
                (ridged(bent) * 0.5 + 0.5).powi(2),
            );
            match self.landform {
                Landform::Hills => hills,
                Landform::Mountains => peaks * (0.55 + 0.7 * hills),
                Landform::Valley => {
                    let from_middle = (bent.x - bends(vec2(3.0, at.y)) * 0.1).abs();
                    (hills * 0.14 - 0.04)
                        .lerp(0.3 + 0.85 * peaks, smoothstep((from_middle - 0.1) / 0.42))
                }
                Landform::Island => {
                    (0.25 + 0.5 * peaks + 0.5 * hills) * smoothstep(1.0 - bent.length() / 0.5)
                        - 0.12
                }
            }
        }
    }
}

/// Fractal noise from -1 to 1, whose largest features are about a wavelength apart.
pub fn noise(
    seed: i32,
    wavelength: f32,
    fractal: FractalType,
    octaves: i32,
) -> impl Fn(Vec2) -> f32 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_frequency(Some(wavelength.recip()));
    noise.set_fractal_type(Some(fractal));
    noise.set_fractal_octaves(Some(octaves));
    noise.set_fractal_gain(Some(0.42));
    move |at| noise.get_noise_2d(at.x, at.y)
}
