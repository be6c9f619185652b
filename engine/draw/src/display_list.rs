//! Flat drawing in window pixels.

use std::sync::Arc;

use glam::Vec2;
use maquette_geom::{Bitmap, Color, Rect};

use crate::{Text, ViewId};

/// Primitives from back to front.
pub type DisplayList = Vec<Clipped>;

/// A primitive, and the whole pixels that it may touch.
#[derive(Clone, Debug, PartialEq)]
pub struct Clipped {
    pub clip: Rect,
    pub primitive: Primitive,
}

/// One thing to draw. Lengths are physical pixels, and edges off the pixel grid are smoothed.
#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    /// A rectangle, rounded box or disc. The border lies inside `rect`, over the fill.
    Quad {
        rect: Rect,
        radius: f32,
        fill: Color,
        border_width: f32,
        border: Color,
    },
    /// A rectangle whose colour runs from `from` at the left, or the top, to `to`.
    Gradient {
        rect: Rect,
        vertical: bool,
        from: Color,
        to: Color,
    },
    /// The shadow of a rounded box. It fades out within `blur` of the box, and the part under the
    /// box itself may be left undrawn.
    Shadow {
        rect: Rect,
        radius: f32,
        blur: f32,
        color: Color,
    },
    /// A straight line with round ends.
    Line {
        from: Vec2,
        to: Vec2,
        width: f32,
        color: Color,
    },
    /// A filled polygon, wound either way.
    Polygon {
        corners: Arc<[Vec2]>,
        color: Color,
    },
    /// Text or an icon, with the top left of its box at `at`.
    Text {
        at: Vec2,
        text: Text,
        color: Color,
    },
    Image {
        rect: Rect,
        bitmap: Arc<Bitmap>,
    },
    /// The picture of the frame's [`SceneView`](crate::SceneView) with this id, whose viewpoint
    /// has the same `rect`. It replaces whatever is under it.
    View {
        rect: Rect,
        id: ViewId,
    },
}

impl Clipped {
    /// Every pixel that drawing this can change.
    pub fn bounds(&self) -> Rect {
        self.primitive.bounds().intersection(self.clip)
    }
}

impl Primitive {
    pub fn rect(rect: Rect, fill: Color) -> Self {
        Self::rounded(rect, 0.0, fill)
    }

    pub fn rounded(rect: Rect, radius: f32, fill: Color) -> Self {
        Self::Quad {
            rect,
            radius,
            fill,
            border_width: 0.0,
            border: Color::TRANSPARENT,
        }
    }

    pub fn translated(mut self, offset: Vec2) -> Self {
        match &mut self {
            Self::Quad { rect, .. }
            | Self::Gradient { rect, .. }
            | Self::Shadow { rect, .. }
            | Self::Image { rect, .. }
            | Self::View { rect, .. } => *rect = rect.translated(offset),
            Self::Line { from, to, .. } => (*from, *to) = (*from + offset, *to + offset),
            Self::Polygon { corners, .. } => {
                *corners = corners.iter().map(|corner| corner + offset).collect()
            }
            Self::Text { at, .. } => *at += offset,
        }
        self
    }

    /// Every pixel that drawing this can change.
    pub fn bounds(&self) -> Rect {
        let bounds = match self {
            Self::Quad { rect, .. }
            | Self::Gradient { rect, .. }
            | Self::Image { rect, .. }
            | Self::View { rect, .. } => *rect,
            Self::Shadow { rect, blur, .. } => rect.expanded(*blur),
            Self::Line {
                from, to, width, ..
            } => Rect::from_points([*from, *to]).expanded(width * 0.5 + 1.0),
            Self::Polygon { corners, .. } => {
                Rect::from_points(corners.iter().copied()).expanded(1.5)
            }
            Self::Text { at, text, .. } => text.ink().translated(*at),
        };
        bounds.rounded_out()
    }
}
