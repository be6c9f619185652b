//! Rain that carries soil downhill, drop by drop.

use glam::{IVec2, Vec2, vec2};

use crate::raster::Area;

/// A copy of some heights. They are in units of the samples' spacing, so that their differences are slopes.
pub struct Window {
    area: Area,
    heights: Vec<f32>,
}

const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

impl Window {
    pub fn new(area: Area, height: impl FnMut(IVec2) -> f32) -> Self {
        Self {
            area,
            heights: area.places().map(height).collect(),
        }
    }

    pub fn height(&self, at: IVec2) -> f32 {
        self.heights[self.index(at)]
    }

    /// Lets so many drops fall for each sample, and then lets the sharpest edges that they left crumble.
    pub fn rain(&mut self, drops: f32, seed: u64) {
        let (mut random, size) = (
            fastrand::Rng::with_seed(seed),
            (self.area.end - self.area.min).as_vec2(),
        );
        let before = self.heights.clone();
        for _ in 0..(size.element_product() * drops).ceil() as u32 {
            self.run_off(self.area.min.as_vec2() + vec2(random.f32(), random.f32()) * size);
        }
        let moved = Self {
            area: self.area,
            heights: self
                .heights
                .iter()
                .zip(&before)
                .map(|(now, then)| now - then)
                .collect(),
        };
        for (at, then) in self.area.places().zip(before) {
            let around =
                [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| moved.height(at + way));
            let index = self.index(at);
            self.heights[index] =
                then + (around.iter().sum::<f32>() + 2.0 * moved.height(at)) / 6.0;
        }
    }

    /// Follows one drop. It takes up soil where it falls steeply, and leaves that where it slows.
    fn run_off(&mut self, mut at: Vec2) {
        const STEPS: u32 = 40;
        /// The soil that a drop can carry for each unit of slope.
        const CAPACITY: f32 = 1.2;
        let (mut heading, mut soil) = (Vec2::ZERO, 0.0);
        for step in 0..STEPS {
            let (height, slope) = self.ground(at);
            heading = (heading * 0.2 - slope.normalize_or_zero()).normalize_or_zero();
            let next = at + heading;
            if heading == Vec2::ZERO
                || !self
                    .area
                    .meets(Area::new(next.floor().as_ivec2(), IVec2::ONE))
            {
                return;
            }
            let fall = height - self.ground(next).0;
            let room = fall * CAPACITY * (1.0 - step as f32 / STEPS as f32) - soil;
            let taken = match fall > 0.0 {
                // It never digs a pit, nor heaps soil higher than the ground that it is running into.
                true => (room * 0.25).min(fall * 0.5),
                false => fall.max(-soil),
            };
            soil += taken;
            for (corner, share) in CORNERS.into_iter().zip(shares(at)) {
                let index = self.index(at.floor().as_ivec2() + corner);
                self.heights[index] -= taken * share;
            }
            at = next;
        }
    }

    /// The height and the slope between samples.
    fn ground(&self, at: Vec2) -> (f32, Vec2) {
        let heights @ [a, b, c, d] =
            CORNERS.map(|corner| self.height(at.floor().as_ivec2() + corner));
        let within = at.fract_gl();
        let slope = vec2(b - a, c - a) + vec2(within.y, within.x) * (a - b - c + d);
        (
            heights
                .iter()
                .zip(shares(at))
                .map(|(height, share)| height * share)
                .sum(),
            slope,
        )
    }

    /// Beyond the edge, it gives the nearest sample.
    fn index(&self, at: IVec2) -> usize {
        let offset = at.clamp(self.area.min, self.area.end - 1) - self.area.min;
        (offset.y * (self.area.end.x - self.area.min.x) + offset.x) as usize
    }
}

/// How near a place is to each of the [`CORNERS`] of its cell.
fn shares(at: Vec2) -> [f32; 4] {
    let Vec2 { x, y } = at.fract_gl();
    [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y]
}
