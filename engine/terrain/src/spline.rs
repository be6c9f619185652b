//! Roads and rivers.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Rect;
use serde::{Deserialize, Serialize};

use crate::{Setup, layer::smoothstep};

/// A curve that shapes and paints the ground under it. The ground itself stays as it was sculpted, so the
/// curve can be moved or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spline {
    /// What it does to the ground.
    pub kind: SplineKind,
    /// It passes through each. They are on a road's surface, and on a river's water.
    pub points: Vec<Vec3>,
    /// In metres.
    pub width: f32,
    /// The metres on each side over which the ground eases back to its own height.
    pub verge: f32,
    /// The layer that it paints, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<usize>,
}

/// What a [`Spline`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum SplineKind {
    /// Ground that is level from side to side.
    Road,
    /// A bed with water in it.
    River {
        /// In metres, along its middle.
        depth: f32,
    },
}

/// The point of a spline's middle line that is nearest to a sample.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub distance: f32,
    pub height: f32,
}

impl Spline {
    /// How many points one can have.
    pub const MOST_POINTS: usize = 1_000;
    /// The most that a river's banks stand over its water, in metres.
    const BANK: f32 = 0.25;

    /// Its middle line as short straight pieces: a Catmull-Rom curve through its points.
    pub fn middle_line(&self) -> Vec<Vec3> {
        let point = |index: usize| self.points[index.min(self.points.len() - 1)];
        let spans = (0..self.points.len().saturating_sub(1)).flat_map(|index| {
            let (from, to) = (point(index), point(index + 1));
            let length = from.distance(to);
            // A tangent is no longer than its span, or a short span between long ones would loop.
            let leaving = ((to - point(index.saturating_sub(1))) / 2.0).clamp_length_max(length);
            let arriving = ((point(index + 2) - from) / 2.0).clamp_length_max(length);
            let steps = (length / (self.width * 0.25).max(0.5))
                .ceil()
                .clamp(1.0, 32.0);
            (0..steps as u32).map(move |step| {
                let t = step as f32 / steps;
                from.lerp(to, smoothstep(t))
                    + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
            })
        });
        spans.chain(self.points.last().copied()).collect()
    }

    /// How far from its middle line it changes anything.
    pub(crate) fn reach(&self) -> f32 {
        self.width / 2.0 + self.verge
    }

    /// The ground that a run of its middle line can change.
    pub(crate) fn rect_around(&self, line: &[Vec3]) -> Rect {
        Rect::from_points(line.iter().map(|point| point.xy())).expanded(self.reach())
    }

    /// What it makes of the ground's height. A river builds no banks in still water.
    pub(crate) fn shape(&self, ground: f32, nearest: Nearest, setup: &Setup) -> f32 {
        let (own, edge) = match self.kind {
            SplineKind::Road => (nearest.height, self.width / 2.0),
            SplineKind::River { depth } => {
                let (rise, edge) = self.channel(depth, nearest.distance, setup.spacing);
                let is_flooded = setup.water.is_some_and(|level| ground < level);
                (
                    (nearest.height + rise).min(if is_flooded { ground } else { f32::MAX }),
                    edge,
                )
            }
        };
        own.lerp(
            ground,
            smoothstep((nearest.distance - edge) / (self.reach() - edge).max(1e-3)),
        )
    }

    /// How high a river's bed is over its water at a distance from its middle, and where its bank ends.
    ///
    /// The slope is even for a cell on each side of the waterline. Triangles follow an even slope exactly,
    /// and any bend there would show them as teeth.
    fn channel(&self, depth: f32, distance: f32, spacing: f32) -> (f32, f32) {
        let bank = (1.5 * spacing).min(self.verge / 2.0).max(1e-3);
        let waterline = self.width / 2.0 - (bank / 4.0).min(self.width / 8.0);
        let slope = (Self::BANK / bank).min(0.6 * depth / waterline);
        let hollow = (1.0 - (distance / waterline).powi(2)).max(0.0).powi(3);
        let rise = slope * (distance - waterline).min(bank) - (depth - slope * waterline) * hollow;
        (rise, waterline + bank)
    }

    /// How much of its layer it lays, from 0 to 1. `softness` is the width of the paint's edge.
    pub(crate) fn cover(&self, nearest: Nearest, softness: f32) -> f32 {
        let edge = match self.kind {
            SplineKind::Road => self.width / 2.0,
            SplineKind::River { .. } => self.width / 2.0 + self.verge * 0.3,
        };
        smoothstep((edge - nearest.distance) / softness + 0.5)
    }

    pub(crate) fn check(&self, layers: usize) -> Result<(), &'static str> {
        let depth = match self.kind {
            SplineKind::Road => 0.0,
            SplineKind::River { depth } => depth,
        };
        if !(2..=Self::MOST_POINTS).contains(&self.points.len()) {
            Err("a road or a river needs from 2 to 1,000 points")
        } else if !self
            .points
            .iter()
            .all(|point| point.abs().cmple(Vec3::splat(1e6)).all())
        {
            Err("the points of a road or a river must be within 1,000 km of its terrain's middle")
        } else if self.width < 0.1
            || ![self.width, self.verge, depth]
                .iter()
                .all(|it| (0.0..=500.0).contains(it))
        {
            Err(
                "a road or a river needs a width from 0.1 to 500 m, and a verge and a depth of at most 500 m",
            )
        } else if self.layer.is_some_and(|layer| layer >= layers) {
            Err("a road or a river paints a material that its terrain does not have")
        } else {
            Ok(())
        }
    }
}

impl Nearest {
    pub const NONE: Self = Self {
        distance: f32::INFINITY,
        height: 0.0,
    };

    /// The nearest point of a straight piece, as seen from above.
    pub fn on([from, to]: [Vec3; 2], at: Vec2) -> Self {
        let run = (to - from).xy();
        let point = from.lerp(
            to,
            ((at - from.xy()).dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0),
        );
        Self {
            distance: point.xy().distance(at),
            height: point.z,
        }
    }
}
