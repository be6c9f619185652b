//! How a widget is sized, how it arranges its children, and what is drawn behind them.

use glam::{Vec2, vec2};
use maquette_draw::{Face, Font};
use maquette_geom::Color;

use crate::Theme;

/// The box of a widget. Lengths are logical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub(crate) layout: LayoutStyle,
    pub(crate) look: PaintStyle,
}

/// How long a widget is along one axis, in logical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Size {
    /// As large as the content, and smaller where there is no room.
    #[default]
    Fit,
    /// This large. It gives way only if it also has a minimum.
    Fixed(f32),
    /// A share, by this weight, of the room that its siblings leave.
    Fill(f32),
}

/// Where children go in the room that is left over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// At the left, or the top.
    Start,
    /// In the middle.
    Centre,
    /// At the right, or the bottom.
    End,
}

/// The ways in which a theme sets text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextStyle {
    /// Ordinary text.
    #[default]
    Body,
    /// Body text in the muted colour.
    Muted,
    /// Ordinary text in a heavier face.
    Strong,
    /// In the muted colour.
    Small,
    /// A heading.
    Title,
    /// The label of a button.
    Button,
    /// The character of an icon, as large as ordinary text.
    Icon,
}

/// Arrays and vectors are indexed by axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LayoutStyle {
    pub flow: Flow,
    pub size: [Size; 2],
    pub min: [Option<f32>; 2],
    pub max: [Option<f32>; 2],
    pub padding_before: Vec2,
    pub padding_after: Vec2,
    pub gap: f32,
    /// The share of spare room that goes before the children.
    pub align: Vec2,
    /// Overrides the `align` of a parent stack.
    pub place: Option<Vec2>,
    pub clips: bool,
    pub is_rigid: bool,
    pub scrolls: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Flow {
    Row,
    #[default]
    Column,
    Wrap,
    Stack,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PaintStyle {
    pub background: Color,
    pub border: Color,
    pub radius: f32,
    pub shadow: bool,
}

impl Style {
    /// Children run from left to right, centred vertically.
    pub fn row() -> Self {
        Self::flowing(Flow::Row).align(Align::Start, Align::Centre)
    }

    /// Children run from top to bottom.
    pub fn column() -> Self {
        Self::flowing(Flow::Column)
    }

    /// Children run from left to right, then on to the next line.
    pub fn wrap() -> Self {
        Self::flowing(Flow::Wrap)
    }

    /// Children lie over each other, the last on top.
    pub fn stack() -> Self {
        Self::flowing(Flow::Stack)
    }

    /// Sets the rule for each axis.
    pub fn sized(mut self, width: Size, height: Size) -> Self {
        self.layout.size = [width, height];
        self
    }

    /// Fixes the width.
    pub fn width(self, width: f32) -> Self {
        self.sized(Size::Fixed(width), self.layout.size[1])
    }

    /// Fixes the height.
    pub fn height(self, height: f32) -> Self {
        self.sized(self.layout.size[0], Size::Fixed(height))
    }

    /// Fixes both sides.
    pub fn square(self, side: f32) -> Self {
        self.width(side).height(side)
    }

    /// Takes the room that is left, both ways.
    pub fn fill(self) -> Self {
        self.fill_width().fill_height()
    }

    /// Takes the width that is left.
    pub fn fill_width(self) -> Self {
        self.sized(Size::Fill(1.0), self.layout.size[1])
    }

    /// Takes the height that is left.
    pub fn fill_height(self) -> Self {
        self.sized(self.layout.size[0], Size::Fill(1.0))
    }

    /// Keeps it at least this wide.
    pub fn min_width(mut self, width: f32) -> Self {
        self.layout.min[0] = Some(width);
        self
    }

    /// Keeps it at least this high.
    pub fn min_height(mut self, height: f32) -> Self {
        self.layout.min[1] = Some(height);
        self
    }

    /// Keeps it at most this wide.
    pub fn max_width(mut self, width: f32) -> Self {
        self.layout.max[0] = Some(width);
        self
    }

    /// Keeps it at most this high.
    pub fn max_height(mut self, height: f32) -> Self {
        self.layout.max[1] = Some(height);
        self
    }

    /// Room at the left and right, and at the top and bottom.
    pub fn padding(self, x: f32, y: f32) -> Self {
        self.padding_each(x, y, x, y)
    }

    /// Sets the room inside each edge.
    pub fn padding_each(mut self, left: f32, top: f32, right: f32, bottom: f32) -> Self {
        self.layout.padding_before = vec2(left, top);
        self.layout.padding_after = vec2(right, bottom);
        self
    }

    /// Sets the room between children.
    pub fn gap(mut self, gap: f32) -> Self {
        self.layout.gap = gap;
        self
    }

    /// Where the children go when there is room to spare.
    pub fn align(mut self, x: Align, y: Align) -> Self {
        self.layout.align = vec2(x.share(), y.share());
        self
    }

    /// Puts the children in the middle, both ways.
    pub fn centred(self) -> Self {
        self.align(Align::Centre, Align::Centre)
    }

    /// Where this widget goes in a stack or, if it is the last of a wrapped line, along that line.
    pub fn place(mut self, x: Align, y: Align) -> Self {
        self.layout.place = Some(vec2(x.share(), y.share()));
        self
    }

    /// Keeps the width that it would like, however little room its siblings then have.
    pub fn rigid(mut self) -> Self {
        self.layout.is_rigid = true;
        self
    }

    /// Hides whatever the children draw outside the box.
    pub fn clipped(mut self) -> Self {
        self.layout.clips = true;
        self
    }

    /// Scrolls the children up and down when they are taller than the box. A child that scrolls
    /// too first shrinks to its minimum height.
    pub fn scrolling(mut self) -> Self {
        self.layout.scrolls = true;
        self.clipped()
    }

    /// A box with a background also keeps the pointer from what lies under it.
    pub fn background(mut self, color: Color) -> Self {
        self.look.background = color;
        self
    }

    /// A line one logical pixel wide, just inside the box.
    pub fn border(mut self, color: Color) -> Self {
        self.look.border = color;
        self
    }

    /// Rounds the corners of what is drawn behind it.
    pub fn radius(mut self, radius: f32) -> Self {
        self.look.radius = radius;
        self
    }

    /// The look of anything that floats over the panels.
    pub(crate) fn floating(mut self, theme: &Theme) -> Self {
        self.look.shadow = true;
        self.background(theme.colors.popup)
            .border(theme.colors.border)
            .radius(theme.sizes.radius + 2.0)
    }

    fn flowing(flow: Flow) -> Self {
        let mut style = Self::default();
        style.layout.flow = flow;
        style
    }
}

impl LayoutStyle {
    /// The axis along which the children follow each other.
    pub fn main_axis(&self) -> Option<usize> {
        match self.flow {
            Flow::Row => Some(0),
            Flow::Column => Some(1),
            Flow::Wrap | Flow::Stack => None,
        }
    }
}

impl Align {
    fn share(self) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Centre => 0.5,
            Self::End => 1.0,
        }
    }
}

impl TextStyle {
    pub(crate) fn font(self, theme: &Theme, scale: f32) -> Font {
        let (face, size) = match self {
            Self::Body | Self::Muted => (Face::Regular, theme.fonts.body),
            Self::Strong => (Face::SemiBold, theme.fonts.body),
            Self::Small => (Face::Regular, theme.fonts.small),
            Self::Title => (Face::SemiBold, theme.fonts.title),
            Self::Icon => (Face::Icons, theme.fonts.body),
            Self::Button => (Face::Regular, theme.fonts.button),
        };
        Font {
            face,
            size: snap(size, scale) as u16,
        }
    }

    pub(crate) fn color(self, theme: &Theme) -> Color {
        match self {
            Self::Muted | Self::Small => theme.colors.text_muted,
            _ => theme.colors.text,
        }
    }
}

/// A logical length in whole physical pixels. A hairline stays visible at any scale.
pub(crate) fn snap(length: f32, scale: f32) -> f32 {
    if length > 0.0 {
        (length * scale).round().max(1.0)
    } else {
        0.0
    }
}
