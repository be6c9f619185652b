//! Flat drawings.

use std::{borrow::Cow, sync::Arc};

use glam::{Affine2, Mat2, Vec2};
use maquette_geom::{Color, Dash, FillRule, Knot, Path, PathGeometry, Pen, Ramp};
use maquette_text::Text;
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
    /// Takes the place of the stroke's colour, while there is a stroke.
    pub stroke_gradient: Option<Gradient>,
    /// Breaks the stroke. Its lengths are in the world's metres, as the stroke's width is.
    pub dash: Option<Dash>,
    /// Whether the fill is painted over the stroke, as it is in outlined lettering.
    pub stroke_behind: bool,
    /// Its width is in the world's metres: scaling a node does not thicken its stroke.
    pub pen: Pen,
    /// Above zero, the shape is the top of a solid that rises this far along its node's Z.
    pub thickness: f32,
}

/// One of the two things that a shape is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// Its inside.
    Fill,
    /// Its outline.
    Stroke,
}

/// A paint that runs through colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// The way that it spreads.
    pub kind: GradientKind,
    /// Its colours.
    pub ramp: Ramp,
    /// Its origin is where the ramp starts, and its X axis reaches to where the ramp ends.
    pub shape_from_gradient: Affine2,
    /// What it does beyond its ends.
    pub spread: Spread,
    /// Where a radial ramp starts, in the gradient's own space.
    pub focus: Vec2,
    /// The radius of the circle around the focus that has the first colour.
    pub focus_radius: f32,
}

/// What a gradient does beyond its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spread {
    /// It keeps the colour that it has there.
    #[default]
    Pad,
    /// It starts again.
    Repeat,
    /// It runs back and forth.
    Reflect,
}

/// A text with its glyphs. They are saved with it, so it keeps its look where its font is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Lettering {
    /// The words, and how they are set.
    pub text: Text,
    /// Their outlines, as they were last set.
    pub glyphs: Path,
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
    /// The letters of a text.
    Text(Arc<Lettering>),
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
            stroke_gradient: None,
            dash: None,
            stroke_behind: false,
            thickness: 0.0,
        }
    }

    /// The fill, for where there can be only one colour.
    pub fn flat_fill(&self) -> Option<Color> {
        self.gradient_of(Paint::Fill)
            .map(|it| it.ramp.average())
            .or(self.fill)
    }

    /// The stroke, for where there can be only one colour.
    pub fn flat_stroke(&self) -> Option<Color> {
        self.gradient_of(Paint::Stroke)
            .map(|it| it.ramp.average())
            .or(self.stroke)
    }

    /// The gradient that the fill or the stroke shows.
    pub fn gradient_of(&self, paint: Paint) -> Option<&Gradient> {
        match paint {
            Paint::Fill => self.fill.and(self.gradient.as_ref()),
            Paint::Stroke => self.stroke.and(self.stroke_gradient.as_ref()),
        }
    }

    /// Where the gradient of the fill or the stroke is kept.
    pub fn gradient_mut(&mut self, paint: Paint) -> &mut Option<Gradient> {
        match paint {
            Paint::Fill => &mut self.gradient,
            Paint::Stroke => &mut self.stroke_gradient,
        }
    }

    /// Whether it has only a solid stroke of one colour, over a fill of one colour or a plain gradient.
    pub fn has_plain_paint(&self) -> bool {
        self.gradient_of(Paint::Fill).is_none_or(Gradient::is_plain)
            && (self.stroke.is_none()
                || self.stroke_gradient.is_none() && self.dash.is_none() && !self.stroke_behind)
    }

    /// Bakes a change of space into the outline and the gradient. A primitive becomes a path.
    pub fn bake(&mut self, new_from_old: Affine2) {
        self.outline = self.outline.path().transformed(new_from_old).into();
        for gradient in self.gradient.iter_mut().chain(&mut self.stroke_gradient) {
            gradient.shape_from_gradient = new_from_old * gradient.shape_from_gradient;
        }
    }

    /// Switches between a flat paint and a gradient, which starts out spanning the outline.
    pub(crate) fn set_gradient_kind(&mut self, paint: Paint, kind: Option<GradientKind>) {
        if kind
            == self
                .gradient_mut(paint)
                .as_ref()
                .map(|gradient| gradient.kind)
        {
            return;
        }
        let flat = *match paint {
            Paint::Fill => self.fill.get_or_insert(Self::DEFAULT_FILL),
            Paint::Stroke => self.stroke.get_or_insert(Self::DEFAULT_STROKE),
        };
        let shaded = || Ramp::between(flat.mix(Color::WHITE, 0.35), flat.mix(Color::BLACK, 0.35));
        let ramp = self
            .gradient_mut(paint)
            .take()
            .map_or_else(shaded, |old| old.ramp);
        let bounds = self.outline.path().bounds();
        let (centre, half) = (
            bounds.centre(),
            (bounds.size() * 0.5).max(Vec2::splat(1e-3)),
        );
        *self.gradient_mut(paint) = kind.map(|kind| {
            let (start, reach) = match kind {
                // A level line has no height for a ramp to run down.
                GradientKind::Linear if bounds.size().y == 0.0 => {
                    (centre - Vec2::X * half.x, Vec2::X * 2.0 * half.x)
                }
                GradientKind::Linear => (centre + Vec2::Y * half.y, Vec2::NEG_Y * 2.0 * half.y),
                GradientKind::Radial => (centre, Vec2::X * half.max_element()),
            };
            Gradient::new(kind, ramp, Affine2::from_cols(reach, reach.perp(), start))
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
                && gradient.focus.is_finite()
                && is_length(gradient.focus_radius)
        };
        let is_pattern = |dash: &Dash| {
            dash.lengths.iter().all(|&it| is_length(it))
                && dash.lengths.iter().any(|&it| it > 0.0)
                && dash.offset.is_finite()
        };
        self.outline.text().map_or(Ok(()), Text::check)?;
        match &self.outline {
            _ if !self.dash.as_ref().is_none_or(is_pattern) => {
                Err("its dashes must be numbers, zero or more, and not all zero")
            }
            Outline::Text(lettering) if !lettering.glyphs.is_finite() => {
                Err("its points must be finite numbers")
            }
            _ if !self
                .gradient
                .iter()
                .chain(&self.stroke_gradient)
                .all(is_placed) =>
            {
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

impl Gradient {
    /// One that starts at its origin, and keeps its end colours.
    pub fn new(kind: GradientKind, ramp: Ramp, shape_from_gradient: Affine2) -> Self {
        Self {
            kind,
            ramp,
            shape_from_gradient,
            spread: Spread::Pad,
            focus: Vec2::ZERO,
            focus_radius: 0.0,
        }
    }

    /// Whether it neither repeats nor has a focus.
    pub fn is_plain(&self) -> bool {
        self.spread == Spread::Pad && self.focus == Vec2::ZERO && self.focus_radius == 0.0
    }
}

impl Outline {
    /// Its text, if it is one.
    pub fn text(&self) -> Option<&Text> {
        if let Self::Text(lettering) = self {
            Some(&lettering.text)
        } else {
            None
        }
    }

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
            Self::Text(lettering) => Cow::Borrowed(&lettering.glyphs),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let path = match self {
            Self::Path(path) => path,
            Self::Text(lettering) => &lettering.glyphs,
            Self::Rectangle { .. } | Self::Ellipse { .. } => return 0,
        };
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

impl From<Text> for Outline {
    fn from(text: Text) -> Self {
        Self::Text(Arc::new(Lettering::new(text)))
    }
}

impl Lettering {
    /// Sets a text. One that [cannot be set](Text::check) has no glyphs, and no document takes it.
    pub fn new(text: Text) -> Self {
        let glyphs = text
            .check()
            .map(|()| text.layout().glyphs)
            .unwrap_or_default();
        Self { text, glyphs }
    }
}
