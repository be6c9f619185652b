//! Changing how many samples a terrain has.

use glam::{IVec2, Vec2};

use crate::{field::HeightField, raster::Raster, relief::Relief, setup::Setup};

impl HeightField {
    /// The same land with so many cells along its longer side.
    pub fn resampled(&self, cells: i32) -> Result<Self, String> {
        let (old, last) = (self.sculpted(), self.area().end - 1);
        let ratio = last.max_element() as f32 / cells.max(1) as f32;
        let size = (last.as_vec2() / ratio)
            .round()
            .as_ivec2()
            .max(IVec2::ONE)
            .saturating_add(IVec2::ONE);
        Self::check_size(size)?;
        let source = |at: IVec2| at.as_vec2() * last.as_vec2() / (size - 1).as_vec2();
        let mut new = Relief::flat(size, old.masks.len());
        let area = new.levels.area();
        new.levels
            .update(area, |at, _| between(&old.levels, source(at)) as i32);
        new.holes.update(area, |at, _| {
            old.holes.get((source(at) + ratio / 2.0).as_ivec2())
        });
        let blank = Raster::filled(self.area().end, 0);
        for (mask, old) in new
            .masks
            .iter_mut()
            .zip(&old.masks)
            .filter(|(_, old)| **old != blank)
        {
            mask.update(area, |at, _| between(old, source(at)) as u8);
        }
        Self::new(
            Setup {
                spacing: self.setup().spacing * ratio,
                ..self.setup().clone()
            },
            new,
        )
    }
}

/// The value between samples, rounded.
fn between<T: Copy + Eq + Into<f64>>(raster: &Raster<T>, at: Vec2) -> f64 {
    let ([x, y], cell) = (at.fract().as_dvec2().to_array(), at.as_ivec2());
    let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
        .map(|corner| raster.get(cell + corner).into());
    ((a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y).round()
}
