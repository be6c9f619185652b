//! The parts of a view that were drawn in a hurry.

use maquette_draw::Damage;
use maquette_geom::Rect;

/// Where a picture may differ from a full redraw at the best quality. It is mended from the top down.
#[derive(Default)]
pub struct Rough {
    areas: Damage,
    /// The rows above this one have been mended.
    mended_to: f32,
}

impl Rough {
    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    pub fn add(&mut self, area: Rect) {
        self.areas.add(area);
        self.mended_to = 0.0;
    }

    /// Takes out about so many pixels, for the caller to draw well.
    pub fn take(&mut self, pixels: f32) -> Vec<Rect> {
        let mut band = self
            .areas
            .rects()
            .iter()
            .copied()
            .fold(Rect::EMPTY, Rect::union);
        band.min.y = band.min.y.max(self.mended_to);
        let bottom = band.max.y;
        band.max.y = bottom.min(band.min.y + (pixels / band.size().x).ceil());
        let taken = self
            .areas
            .rects()
            .iter()
            .map(|area| area.intersection(band))
            .collect();
        match band.max.y < bottom {
            true => self.mended_to = band.max.y,
            false => *self = Self::default(),
        }
        taken
    }
}
