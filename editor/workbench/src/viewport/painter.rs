//! Collects what is drawn over a viewport's scene.

use glam::{Vec2, Vec3};
use maquette_draw::{Icon, Primitive, Text};
use maquette_geom::{Color, Rect, Viewpoint};
use maquette_ui::TextStyle;

use crate::viewport::style::ViewportStyle;

pub struct Painter<'a> {
    viewpoint: Viewpoint,
    style: &'a ViewportStyle,
    shape_text: &'a mut dyn FnMut(&str, TextStyle) -> Text,
    out: &'a mut Vec<Primitive>,
}

pub enum Label {
    Letter {
        centre: Vec2,
        text: &'static str,
        color: Color,
    },
    /// A name, positioned by the middle of its left edge.
    Name {
        left: Vec2,
        text: String,
        color: Color,
    },
    /// Text on a plate beside a point, kept inside the view.
    Readout { near: Vec2, text: String },
}

impl<'a> Painter<'a> {
    pub fn new(
        viewpoint: Viewpoint,
        style: &'a ViewportStyle,
        shape_text: &'a mut dyn FnMut(&str, TextStyle) -> Text,
        out: &'a mut Vec<Primitive>,
    ) -> Self {
        Self {
            viewpoint,
            style,
            shape_text,
            out,
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        if let Some([from, to]) = clip(from, to, self.viewpoint.rect().expanded(width)) {
            self.out.push(Primitive::Line {
                from,
                to,
                width,
                color,
            });
        }
    }

    pub fn world_line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        if let Some([from, to]) = self.viewpoint.project_segment(from, to) {
            self.line(from, to, width, color);
        }
    }

    pub fn polyline(&mut self, points: &[Vec2], width: f32, color: Color) {
        points
            .windows(2)
            .for_each(|edge| self.line(edge[0], edge[1], width, color));
    }

    /// Draws a closed polyline.
    pub fn outline(&mut self, corners: &[Vec2], width: f32, color: Color) {
        self.polyline(&[corners, &corners[..1]].concat(), width, color);
    }

    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        if corners.iter().all(|corner| corner.is_finite()) {
            self.out.push(Primitive::Polygon {
                corners: corners.into(),
                color,
            });
        }
    }

    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.out.push(Primitive::rect(rect, color));
    }

    /// Draws a square with a rim, or a disc if `corner_radius` is as much as `half_size`.
    pub fn marker(
        &mut self,
        centre: Vec2,
        half_size: f32,
        corner_radius: f32,
        fill: Color,
        rim: Color,
    ) {
        let rect = Rect::centred(centre, Vec2::splat(2.0 * half_size));
        if centre.is_finite() && rect.intersects(self.viewpoint.rect()) {
            let (radius, border_width) = (corner_radius.min(half_size), self.style.line_width);
            self.out.push(Primitive::Quad {
                rect,
                radius,
                fill,
                border_width,
                border: rim,
            });
        }
    }

    /// Draws a ring. `radius` is to its outer edge.
    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, color: Color) {
        let rect = Rect::centred(centre, Vec2::splat(2.0 * radius));
        if rect.intersects(self.viewpoint.rect()) {
            self.out.push(Primitive::Quad {
                rect,
                radius,
                fill: Color::TRANSPARENT,
                border_width: width,
                border: color,
            });
        }
    }

    pub fn icon(&mut self, centre: Vec2, icon: Icon, color: Color) {
        let text = (self.shape_text)(char::from(icon).encode_utf8(&mut [0; 4]), TextStyle::Icon);
        let at = (centre - text.size() * 0.5).round();
        self.out.push(Primitive::Text { at, text, color });
    }

    /// Draws small text by the middle of its left edge, and ends it with an ellipsis if it is wider than `room`.
    pub fn text(&mut self, left: Vec2, text: &str, room: f32, color: Color) {
        let mut shaped = (self.shape_text)(text, TextStyle::Small);
        let mut kept = (text.chars().count() as f32 * room / shaped.size().x) as usize;
        while shaped.size().x > room && kept > 0 {
            kept -= 1;
            shaped = (self.shape_text)(
                &String::from_iter(text.chars().take(kept).chain(['…'])),
                TextStyle::Small,
            );
        }
        if shaped.size().x <= room {
            let at = (left - Vec2::Y * shaped.size().y * 0.5).round();
            self.out.push(Primitive::Text {
                at,
                text: shaped,
                color,
            });
        }
    }

    pub fn label(&mut self, label: Label) {
        let (text, at, color) = match label {
            Label::Letter {
                centre,
                text,
                color,
            } => {
                let text = (self.shape_text)(text, TextStyle::Small);
                let at = centre - text.size() * 0.5;
                (text, at, color)
            }
            Label::Name { left, text, color } => {
                let text = (self.shape_text)(&text, TextStyle::Small);
                let at = (left - Vec2::Y * text.size().y * 0.5).round();
                let plate = Rect::new(at, text.size().ceil()).expanded(self.style.px(2.0).round());
                self.out.push(Primitive::rounded(
                    plate,
                    self.style.px(4.0),
                    self.style.background.faded(0.75),
                ));
                (text, at, color)
            }
            Label::Readout { near, text } => {
                let text = (self.shape_text)(&text, TextStyle::Small);
                let padding = Vec2::new(self.style.px(8.0), self.style.px(4.0));
                let (size, room) = ((text.size() + 2.0 * padding).ceil(), self.viewpoint.rect());
                let corner = (near + self.style.px(18.0))
                    .min(room.max - size)
                    .max(room.min)
                    .round();
                let plate = Rect::new(corner, size);
                self.out.push(Primitive::rounded(
                    plate,
                    self.style.px(5.0),
                    self.style.handle_fill,
                ));
                (text, corner + padding, self.style.origin)
            }
        };
        self.out.push(Primitive::Text {
            at: at.round(),
            text,
            color,
        });
    }
}

/// Clips a line to a rectangle. When zoomed far in, the whole line could be millions of pixels
/// long.
fn clip(from: Vec2, to: Vec2, rect: Rect) -> Option<[Vec2; 2]> {
    let (start, span) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
    let (low, high) = (
        (rect.min.as_dvec2() - start) / span,
        (rect.max.as_dvec2() - start) / span,
    );
    let enter = low.min(high).max_element().max(0.0);
    let leave = low.max(high).min_element().min(1.0);
    let ends = [enter, leave].map(|along| (start + span * along).as_vec2());
    (enter <= leave && ends[0].is_finite() && ends[1].is_finite()).then_some(ends)
}
