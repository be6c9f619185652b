//! Outlines and gradients, as a file holds them.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use maquette_geom::{Color, Contour, Knot, Path, Ramp, Stop};
use serde::{Deserialize, Serialize};

use super::{is_default, text::TextRecord, unless};
use crate::{Gradient, GradientKind, Outline, Spread};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline", deny_unknown_fields)]
pub enum OutlineRecord {
    Rectangle {
        size: [f32; 2],
        #[serde(default, skip_serializing_if = "is_default")]
        corner_radius: f32,
    },
    Ellipse {
        size: [f32; 2],
    },
    Path(Vec<ContourRecord>),
    Text(Box<TextRecord>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contour")]
pub enum ContourRecord {
    Open(Vec<KnotRecord>),
    Closed(Vec<KnotRecord>),
}

/// `[x, y]` for a corner. Otherwise the handle before, the point, and the handle after.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct KnotRecord(Knot);

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "GradientFields", into = "GradientFields")]
pub struct GradientRecord(pub Gradient);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Gradient", deny_unknown_fields)]
struct GradientFields {
    kind: GradientKind,
    start: Vec2,
    /// From the start to the end.
    along: Vec2,
    /// Absent if it is `along` turned a quarter to the left.
    #[serde(default, skip_serializing_if = "is_default")]
    across: Option<Vec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    spread: Spread,
    #[serde(default, skip_serializing_if = "is_default")]
    focus: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    focus_radius: f32,
    stops: Vec<(f32, Color)>,
}

impl From<GradientRecord> for GradientFields {
    fn from(GradientRecord(gradient): GradientRecord) -> Self {
        let frame = gradient.shape_from_gradient;
        Self {
            kind: gradient.kind,
            spread: gradient.spread,
            focus: gradient.focus,
            focus_radius: gradient.focus_radius,
            start: frame.translation,
            along: frame.x_axis,
            across: unless(frame.y_axis, frame.x_axis.perp()),
            stops: gradient
                .ramp
                .stops()
                .iter()
                .map(|stop| (stop.offset, stop.color))
                .collect(),
        }
    }
}

impl TryFrom<GradientFields> for GradientRecord {
    type Error = &'static str;

    fn try_from(fields: GradientFields) -> Result<Self, Self::Error> {
        let GradientFields {
            kind,
            start,
            along,
            across,
            spread,
            focus,
            focus_radius,
            stops,
        } = fields;
        let ramp = Ramp::new(
            stops
                .into_iter()
                .map(|(offset, color)| Stop { offset, color }),
        );
        Ok(Self(Gradient {
            kind,
            spread,
            focus,
            focus_radius,
            ramp: ramp.ok_or("a gradient needs two or more stops, at offsets from 0 to 1")?,
            shape_from_gradient: Affine2::from_cols(along, across.unwrap_or(along.perp()), start),
        }))
    }
}

impl From<&Outline> for OutlineRecord {
    fn from(outline: &Outline) -> Self {
        match *outline {
            Outline::Rectangle {
                size,
                corner_radius,
            } => Self::Rectangle {
                size: size.into(),
                corner_radius,
            },
            Outline::Ellipse { size } => Self::Ellipse { size: size.into() },
            Outline::Path(ref path) => Self::Path(contours_of(path)),
            Outline::Text(ref lettering) => Self::Text(Box::new(lettering.as_ref().into())),
        }
    }
}

impl From<OutlineRecord> for Outline {
    fn from(record: OutlineRecord) -> Self {
        match record {
            OutlineRecord::Rectangle {
                size,
                corner_radius,
            } => Self::Rectangle {
                size: size.into(),
                corner_radius,
            },
            OutlineRecord::Ellipse { size } => Self::Ellipse { size: size.into() },
            OutlineRecord::Path(contours) => path_of(contours).into(),
            OutlineRecord::Text(text) => Self::Text(Arc::new((*text).into())),
        }
    }
}

impl From<KnotRecord> for Vec<f32> {
    fn from(KnotRecord(knot): KnotRecord) -> Self {
        let points = if knot.is_corner() {
            &[knot.at][..]
        } else {
            &knot.points()
        };
        points.iter().flat_map(Vec2::to_array).collect()
    }
}

impl TryFrom<Vec<f32>> for KnotRecord {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        let point = |index: usize| Vec2::from_slice(&numbers[2 * index..]);
        match numbers.len() {
            2 => Ok(Self(Knot::corner(point(0)))),
            6 => Ok(Self(Knot {
                before: point(0),
                at: point(1),
                after: point(2),
            })),
            other => Err(format!(
                "a point has 2 numbers, or 6 with its handles, not {other}"
            )),
        }
    }
}

pub fn contours_of(path: &Path) -> Vec<ContourRecord> {
    let record = |contour: &Contour| {
        let knots = contour.knots.iter().copied().map(KnotRecord).collect();
        if contour.closed {
            ContourRecord::Closed(knots)
        } else {
            ContourRecord::Open(knots)
        }
    };
    path.contours.iter().map(record).collect()
}

pub fn path_of(contours: Vec<ContourRecord>) -> Path {
    let contour = |record| {
        let closed = matches!(record, ContourRecord::Closed(_));
        let (ContourRecord::Open(knots) | ContourRecord::Closed(knots)) = record;
        Contour {
            knots: knots.into_iter().map(|knot| knot.0).collect(),
            closed,
        }
    };
    Path {
        contours: contours.into_iter().map(contour).collect(),
    }
}
