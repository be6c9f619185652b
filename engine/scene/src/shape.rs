//! Flat drawings.

use std::{borrow::Cow, sync::Arc};

use glam::{Affine2, Mat2, Vec2};
use maquette_geom::{Color, Figure, FillRule, Knot, Path, Pen};

use crate::node::LARGEST;

/// The scale between documents and anything measured in pixels: SVG files and the Prop workspace.
pub const PIXELS_PER_METRE: f32 = 200.0;

/// An outline in its node's XY plane, filled and stroked.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub outline: Outline,
    pub fill: Option<Color>,
    pub fill_rule: FillRule,
    pub stroke: Option<Color>,
    /// Its width is in the world's metres: scaling a node does not thicken its stroke.
    pub pen: Pen,
}

/// The primitives are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Rectangle { size: Vec2, corner_radius: f32 },
    Ellipse { size: Vec2 },
    Path(Arc<Path>),
}

impl Shape {
    pub const DEFAULT_FILL: Color = Color::rgb(0xC8A165);
    pub const DEFAULT_STROKE: Color = Color::rgb(0x202020);
    pub const DEFAULT_PEN: Pen = Pen::round(2.0 / PIXELS_PER_METRE);

    /// A shape in the default colours.
    pub fn new(outline: Outline) -> Self {
        Self {
            outline,
            fill: Some(Self::DEFAULT_FILL),
            fill_rule: FillRule::NonZero,
            stroke: Some(Self::DEFAULT_STROKE),
            pen: Self::DEFAULT_PEN,
        }
    }

    /// What the shape covers once its outline has been stretched to its size in the world.
    pub(crate) fn figure(&self, stretch: Mat2) -> Figure {
        Figure {
            path: self.outline.path().transformed(Affine2::from_mat2(stretch)),
            fill: self.fill.map(|_| self.fill_rule),
            stroke: (self.stroke.is_some() && self.pen.width > 0.0).then_some(self.pen),
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_length = |length: f32| (0.0..=LARGEST).contains(&length);
        let is_size = |size: &Vec2| {
            size.to_array()
                .into_iter()
                .all(|side| side > 0.0 && is_length(side))
        };
        match &self.outline {
            Outline::Rectangle { size, .. } | Outline::Ellipse { size } if !is_size(size) => {
                Err("its width and height must be numbers above zero")
            }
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
