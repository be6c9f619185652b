//! Fills that vary across a path.

use std::sync::Arc;

use glam::{Affine2, Vec4};

use crate::{Bitmap, Color};

/// An ink, and where it lies in a path's own space.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// The gradient or the picture.
    pub ink: Ink,
    /// Maps the path's points to the ink's.
    pub pattern_from_local: Affine2,
}

/// Beyond its ends or edges, an ink keeps the colour that it has there.
#[derive(Clone, Debug)]
pub enum Ink {
    /// From X = 0 to X = 1.
    Linear(Ramp),
    /// From the origin to the unit circle.
    Radial(Ramp),
    /// From (0, 0) at its top left to (1, 1).
    Picture(Arc<Bitmap>),
}

/// Colours along a gradient. There are at least two, in order, at offsets from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp(Arc<[Stop]>);

/// One colour of a gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// How far along it lies, from 0 to 1.
    pub offset: f32,
    /// The colour there.
    pub color: Color,
}

impl Ramp {
    /// Returns `None` for fewer than two stops, or for an offset outside 0 to 1. The order of
    /// stops with one offset is kept, since that is how a hard edge is made.
    pub fn new(stops: impl IntoIterator<Item = Stop>) -> Option<Self> {
        let mut stops = Vec::from_iter(stops);
        stops.sort_by(|a, b| a.offset.total_cmp(&b.offset));
        let in_range = stops.iter().all(|stop| (0.0..=1.0).contains(&stop.offset));
        (in_range && stops.len() >= 2).then(|| Self(stops.into()))
    }

    /// An even run from one colour to another.
    pub fn between(from: Color, to: Color) -> Self {
        Self(Arc::new([
            Stop {
                offset: 0.0,
                color: from,
            },
            Stop {
                offset: 1.0,
                color: to,
            },
        ]))
    }

    /// In order of offset.
    pub fn stops(&self) -> &[Stop] {
        &self.0
    }

    /// Mixed in sRGB with straight alpha, as SVG does.
    pub fn color_at(&self, offset: f32) -> Color {
        let next = self
            .0
            .partition_point(|stop| stop.offset <= offset)
            .clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        if offset >= to.offset {
            return to.color;
        }
        let along = (offset - from.offset) / (to.offset - from.offset).max(f32::MIN_POSITIVE);
        from.color.mix(to.color, along.max(0.0))
    }

    /// One colour to stand for the whole ramp.
    pub fn average(&self) -> Color {
        let samples = (0..32).map(|step| self.color_at((step as f32 + 0.5) / 32.0).to_unit());
        Color::from_unit(samples.sum::<Vec4>() / 32.0)
    }
}

/// Pictures are compared by address.
impl PartialEq for Ink {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Linear(a), Self::Linear(b)) | (Self::Radial(a), Self::Radial(b)) => a == b,
            (Self::Picture(a), Self::Picture(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}
