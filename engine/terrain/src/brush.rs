//! Sculpting and painting by hand.

use fastnoise_lite::FractalType;
use glam::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use maquette_geom::Rect;
use serde::{Deserialize, Serialize};

use crate::{
    erosion::Window, field::HeightField, generate::noise, layer::smoothstep, raster::Area,
    spline::Nearest,
};

/// How widely and how hard an [`Effect`] is applied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brush {
    /// In metres.
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// The share of the radius over which it fades out, from 0 for a hard edge to 1.
    pub falloff: f32,
}

/// What one dab of a brush does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Builds the ground up.
    Raise,
    /// Digs it out.
    Lower,
    /// Evens out its bumps.
    Smooth,
    /// Brings it towards a height.
    Flatten(f32),
    /// Adds bumps.
    Noise,
    /// Lets rain wash it downhill.
    Erode,
    /// Cuts cells out.
    Hole,
    /// Puts cells back.
    Mend,
    /// Lays the layer that has an index.
    Paint(usize),
    /// Takes paint away, so that the layers' rules decide again.
    Unpaint,
}

impl Brush {
    /// Whether its numbers are within their ranges.
    pub fn is_valid(&self) -> bool {
        (1e-3..=1e5).contains(&self.radius)
            && [self.strength, self.falloff]
                .iter()
                .all(|share| (0.0..=1.0).contains(share))
    }

    /// How far apart the dabs of a stroke are, in metres.
    pub fn dab_spacing(&self) -> f32 {
        self.radius / 5.0
    }

    /// How much of its strength it has at a distance from its middle, from 0 to 1.
    pub fn cover(&self, distance: f32) -> f32 {
        smoothstep((1.0 - distance / self.radius) / self.falloff.max(1e-3))
    }
}

impl HeightField {
    /// Applies a brush once. One that is finer than the samples is widened, so that it still does something.
    pub fn dab(&mut self, effect: Effect, brush: Brush, centre: Vec2) {
        let (spacing, middle) = (self.setup().spacing, self.in_samples(centre));
        let brush = Brush {
            radius: brush.radius.max(spacing),
            ..brush
        };
        let area = self.area_under(Rect::centred(centre, Vec2::splat(2.0 * brush.radius)));
        let amount =
            |at: IVec2| brush.strength * brush.cover(at.as_vec2().distance(middle) * spacing);
        let (before, step) = (self.sculpted().levels.clone(), self.setup().step());
        let height = |at| before.get(at) as f32 * step;
        let rise = brush.radius * 0.06;
        match effect {
            Effect::Raise => self.blend(area, amount, |_, old| old + rise),
            Effect::Lower => self.blend(area, amount, |_, old| old - rise),
            Effect::Flatten(level) => self.blend(area, amount, |_, _| level),
            Effect::Smooth => {
                let far = (brush.radius / spacing / 6.0).max(1.0) as i32;
                // Neighbours at two distances even out fine bumps and broad ones alike.
                let taps = [ivec2(1, 0), ivec2(0, 1), ivec2(far, far), ivec2(far, -far)];
                let around = |at: IVec2| {
                    taps.iter()
                        .map(|&tap| height(at + tap) + height(at - tap))
                        .sum::<f32>()
                };
                self.blend(area, amount, |at, old| (around(at) + 2.0 * old) / 10.0);
            }
            Effect::Noise => {
                let bumps = noise(
                    1,
                    (brush.radius / spacing * 0.6).max(3.0),
                    FractalType::FBm,
                    3,
                );
                self.blend(area, amount, |at, old| {
                    old + bumps(at.as_vec2()) * rise * 0.6
                });
            }
            Effect::Erode if area.is_empty() => {}
            Effect::Erode => {
                let mut window = Window::new(area, |at| height(at) / spacing);
                window.rain(
                    0.12,
                    u64::from(middle.x.to_bits()) << 32 | u64::from(middle.y.to_bits()),
                );
                self.blend(area, amount, |at, _| window.height(at) * spacing);
            }
            Effect::Hole | Effect::Mend => {
                let is_under =
                    |cell: IVec2| (cell.as_vec2() + 0.5).distance(middle) * spacing <= brush.radius;
                let cut = |cell, old| {
                    if is_under(cell) {
                        u8::from(effect == Effect::Hole)
                    } else {
                        old
                    }
                };
                self.sculpt(area, |relief| relief.holes.update(area, cut));
            }
            Effect::Paint(layer) => {
                self.sculpt(area, |relief| relief.paint(area, Some(layer), amount))
            }
            Effect::Unpaint => self.sculpt(area, |relief| relief.paint(area, None, amount)),
        }
    }

    /// Lays an even slope between two points, as wide as a brush.
    pub fn ramp(&mut self, brush: Brush, ends: [Vec3; 2]) {
        let area =
            self.area_under(Rect::from_points(ends.map(|end| end.xy())).expanded(brush.radius));
        let (corner, spacing) = (self.place_of(IVec2::ZERO), self.setup().spacing);
        let nearest = |at: IVec2| Nearest::on(ends, corner + at.as_vec2() * spacing);
        // Its middle third is always level, so that even the softest brush leaves a way up.
        let brush = Brush {
            falloff: brush.falloff.min(0.67),
            ..brush
        };
        self.blend(
            area,
            |at| brush.cover(nearest(at).distance),
            |at, _| nearest(at).height,
        );
    }

    /// Moves each height towards a goal, by an amount from 0 to 1.
    fn blend(
        &mut self,
        area: Area,
        amount: impl Fn(IVec2) -> f32,
        goal: impl Fn(IVec2, f32) -> f32,
    ) {
        let setup = self.setup().clone();
        self.sculpt(area, |relief| {
            relief.levels.update(area, |at, level| {
                match (amount(at), level as f32 * setup.step()) {
                    (0.0, _) => level,
                    (amount, old) => setup.level(old.lerp(goal(at, old), amount)),
                }
            });
        });
    }
}
