//! Flat drawings.

use std::{borrow::Cow, sync::Arc};

use glam::{Affine2, Mat2, Vec2};
use maquette_geom::{Color, FillRule, Knot, Path, PathGeometry, Pen, Ramp};
use serde::{Deserialize, Serialize};

use crate::limits::{LARGEST, check_size};

/// The scale between documents and anything measured in pixels: SVG files and the Prop workspace.
pub const PIXELS_PER_METRE: f32 = 200.0;

/// An outline in its node's XY plane, filled and stroked.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The line around it.
    pub outline: Outline,
    /// The colour of its inside, if it is filled.
    pub fill: Option<Color>,
    /// Takes the place of the fill's colour, while there is a fill.
    pub gradient: Option<Gradient>,
    /// What counts as inside.
    pub fill_rule: FillRule,
    /// The colour of its outline, if it is stroked.
    pub stroke: Option<Color>,
    /// Its width is in the world's metres: scaling a node does not thicken its stroke.
    pub pen: Pen,
    /// Above zero, the shape is the top of a solid that rises this far along its node's Z.
    pub thickness: f32,
}

/// A fill that runs through colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// The way that it spreads.
    pub kind: GradientKind,
    /// Its colours.
    pub ramp: Ramp,
    /// Its origin is where the ramp starts, and its X axis reaches to where the ramp ends.
    pub shape_from_gradient: Affine2,
}

/// The ways in which a gradient spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GradientKind {
    /// Along a line.
    Linear,
    /// Outwards from a point.
    Radial,
}

/// The primitives are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// A box, which may have round corners.
    Rectangle {
        /// Its width and height.
        size: Vec2,
        /// It counts as at most half the shorter side.
        corner_radius: f32,
    },
    /// An ellipse or a circle.
    Ellipse {
        /// Its width and height.
        size: Vec2,
    },
    /// Any other outline.
    Path(Arc<Path>),
}

impl Shape {
    /// The fill of a new shape.
    pub const DEFAULT_FILL: Color = Color::rgb(0xC8A165);
    /// The colour of a new stroke.
    pub const DEFAULT_STROKE: Color = Color::rgb(0x202020);
    /// The form of a new stroke.
    pub const DEFAULT_PEN: Pen = Pen::round(2.0 / PIXELS_PER_METRE);

    /// A shape in the default colours.
    pub fn new(outline: Outline) -> Self {
        Self {
            outline,
            fill: Some(Self::DEFAULT_FILL),
            fill_rule: FillRule::NonZero,
            stroke: Some(Self::DEFAULT_STROKE),
            pen: Self::DEFAULT_PEN,
            gradient: None,
            thickness: 0.0,
        }
    }

    /// The fill, for where there can be only one colour.
    pub fn flat_fill(&self) -> Option<Color> {
        self.fill.map(|flat| {
            self.gradient
                .as_ref()
                .map_or(flat, |gradient| gradient.ramp.average())
        })
    }

    /// Bakes a change of space into the outline and the gradient. A primitive becomes a path.
    pub fn bake(&mut self, new_from_old: Affine2) {
        self.outline = self.outline.path().transformed(new_from_old).into();
        if let Some(gradient) = &mut self.gradient {
            gradient.shape_from_gradient = new_from_old * gradient.shape_from_gradient;
        }
    }

    /// Switches between a flat fill and a gradient, which starts out spanning the outline.
    pub(crate) fn set_gradient_kind(&mut self, kind: Option<GradientKind>) {
        if kind == self.gradient.as_ref().map(|gradient| gradient.kind) {
            return;
        }
        let flat = *self.fill.get_or_insert(Self::DEFAULT_FILL);
        let shaded = || Ramp::between(flat.mix(Color::WHITE, 0.35), flat.mix(Color::BLACK, 0.35));
        let ramp = self.gradient.take().map_or_else(shaded, |old| old.ramp);
        let bounds = self.outline.path().bounds();
        let (centre, half) = (
            bounds.centre(),
            (bounds.size() * 0.5).max(Vec2::splat(1e-3)),
        );
        self.gradient = kind.map(|kind| {
            let (start, reach) = match kind {
                GradientKind::Linear => (centre + Vec2::Y * half.y, Vec2::NEG_Y * 2.0 * half.y),
                GradientKind::Radial => (centre, Vec2::X * half.max_element()),
            };
            Gradient {
                kind,
                ramp,
                shape_from_gradient: Affine2::from_cols(reach, reach.perp(), start),
            }
        });
    }

    /// What the shape covers once its outline has been stretched to its size in the world.
    pub(crate) fn geometry(&self, stretch: Mat2) -> PathGeometry {
        PathGeometry {
            path: self.outline.path().transformed(Affine2::from_mat2(stretch)),
            fill: self.fill.map(|_| self.fill_rule),
            stroke: (self.stroke.is_some() && self.pen.width > 0.0).then_some(self.pen),
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_length = |length: f32| (0.0..=LARGEST).contains(&length);
        if let Outline::Rectangle { size, .. } | Outline::Ellipse { size } = self.outline {
            check_size(size)?;
        }
        let is_placed = |gradient: &Gradient| {
            gradient.shape_from_gradient.is_finite()
                && gradient.shape_from_gradient.inverse().is_finite()
        };
        match &self.outline {
            _ if !self.gradient.as_ref().is_none_or(is_placed) => {
                Err("its gradient must have a length")
            }
            _ if !is_length(self.thickness) => Err("its thickness must be a number, zero or more"),
            Outline::Rectangle { corner_radius, .. } if !is_length(*corner_radius) => {
                Err("its corner radius must be a number, zero or more")
            }
            Outline::Path(path) if !path.is_finite() => Err("its points must be finite numbers"),
            _ if !is_length(self.pen.width) => {
                Err("its stroke width must be a number, zero or more")
            }
            _ if !is_length(self.pen.mitre_limit) => {
                Err("its mitre limit must be a number, zero or more")
            }
            _ => Ok(()),
        }
    }
}

impl Outline {
    /// The outline as a path.
    pub fn path(&self) -> Cow<'_, Path> {
        match self {
            Self::Rectangle {
                size,
                corner_radius,
            } => {
                let radius = corner_radius.min(size.min_element() * 0.5);
                Cow::Owned(Path::rounded_rectangle(*size, Vec2::splat(radius)))
            }
            Self::Ellipse { size } => Cow::Owned(Path::ellipse(*size)),
            Self::Path(path) => Cow::Borrowed(path),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Self::Path(path) = self else { return 0 };
        path.contours
            .iter()
            .map(|contour| contour.knots.len() * size_of::<Knot>())
            .sum()
    }
}

impl From<Path> for Outline {
    fn from(path: Path) -> Self {
        Self::Path(Arc::new(path))
    }
}
