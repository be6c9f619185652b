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
    /// Nothing is drawn outside this.
    pub clip: Rect,
    /// What is drawn.
    pub primitive: Primitive,
}

/// One thing to draw. Lengths are physical pixels, and edges off the pixel grid are smoothed.
#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    /// A rectangle, rounded box or disc. The border lies inside `rect`, over the fill.
    Quad {
        /// Its outer edge.
        rect: Rect,
        /// Of its corners.
        radius: f32,
        /// The colour inside.
        fill: Color,
        /// Zero for no border.
        border_width: f32,
        /// The border's colour.
        border: Color,
    },
    /// A rectangle whose colour runs from `from` at the left, or the top, to `to`.
    Gradient {
        /// The area that it fills.
        rect: Rect,
        /// Whether it runs downwards.
        vertical: bool,
        /// The colour at the start.
        from: Color,
        /// The colour at the end.
        to: Color,
    },
    /// The shadow of a rounded box. It fades out within `blur` of the box, and the part under the
    /// box itself may be left undrawn.
    Shadow {
        /// The box that casts it.
        rect: Rect,
        /// Of that box's corners.
        radius: f32,
        /// How far it spreads.
        blur: f32,
        /// Its colour where it is darkest.
        color: Color,
    },
    /// A straight line with round ends.
    Line {
        /// One end.
        from: Vec2,
        /// The other end.
        to: Vec2,
        /// From side to side.
        width: f32,
        /// Its colour.
        color: Color,
    },
    /// A filled polygon, wound either way.
    Polygon {
        /// In order around it.
        corners: Arc<[Vec2]>,
        /// Its colour.
        color: Color,
    },
    /// Text or an icon, with the top left of its box at `at`.
    Text {
        /// The top left of its box.
        at: Vec2,
        /// The shaped glyphs.
        text: Text,
        /// Their colour.
        color: Color,
    },
    /// A picture.
    Image {
        /// The area that it is stretched over.
        rect: Rect,
        /// Its pixels.
        bitmap: Arc<Bitmap>,
    },
    /// The picture of the frame's [`SceneView`](crate::SceneView) with this id, whose viewpoint
    /// has the same `rect`. It replaces whatever is under it.
    View {
        /// Where the picture goes.
        rect: Rect,
        /// Which view it is.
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
    /// A plain rectangle.
    pub fn rect(rect: Rect, fill: Color) -> Self {
        Self::rounded(rect, 0.0, fill)
    }

    /// A rounded box with no border.
    pub fn rounded(rect: Rect, radius: f32, fill: Color) -> Self {
        Self::Quad {
            rect,
            radius,
            fill,
            border_width: 0.0,
            border: Color::TRANSPARENT,
        }
    }

    /// The same, moved by so many pixels.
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
