//! The display list, and where it differs from the previous one.
//!
//! The whole list is written again, which is cheap beside drawing any of it. As each primitive is
//! added, its twin is sought in the old list, always further on than the last twin found. Whatever
//! has no twin, in either list, is damage. An undamaged pixel is therefore touched by the same
//! primitives in the same order as before, however widgets were moved, added or dropped.

use std::{mem, ops::Range};

use glam::{Vec2, vec2};
use maquette_draw::{Clipped, Damage, DisplayList, Primitive};
use maquette_geom::{Color, Rect};

use crate::{
    Theme, Tree, WidgetId,
    node::{Content, Node, Nodes, Sense},
    style::snap,
};

#[derive(Default)]
pub(crate) struct Picture {
    pub list: DisplayList,
    pub damage: Damage,
    previous: DisplayList,
    /// Everything in `previous` before this index has a twin or has been added to the damage.
    compared: usize,
}

struct Painter<'a> {
    picture: &'a mut Picture,
    theme: &'a Theme,
    scale: f32,
    ringed: Option<WidgetId>,
    active_scroll_bar: Option<WidgetId>,
}

impl Tree {
    pub(crate) fn repaint(&mut self) {
        let active_scroll_bar = self.pointer.scroll_bar;
        let picture = &mut self.picture;
        mem::swap(&mut picture.list, &mut picture.previous);
        picture.list.clear();
        picture.compared = 0;
        let mut painter = Painter {
            picture,
            theme: &self.theme,
            scale: self.scale,
            ringed: self.focus.current.filter(|_| self.focus.is_visible),
            active_scroll_bar,
        };
        for layer in &self.layers {
            painter.subtree(&mut self.nodes, layer.root, Color::TRANSPARENT);
        }
        self.picture.skip_to(self.picture.previous.len());
    }
}

/// The track and the thumb of a node that has something to scroll.
pub(crate) fn scroll_bar(node: &Node, theme: &Theme, scale: f32) -> Option<(Rect, Rect)> {
    let overflow = node.overflow();
    if overflow <= 0.0 {
        return None;
    }
    let width = snap(theme.sizes.scroll_bar, scale);
    let track = Rect {
        min: node.rect.min.with_x(node.rect.max.x - width),
        max: node.rect.max,
    };
    let height = track.size().y;
    let length = (height * height / node.scroll.extent as f32)
        .max(width * 3.0)
        .min(height)
        .round();
    let top = ((height - length) * (node.scroll.offset / overflow) as f32).round();
    Some((
        track,
        Rect::new(track.min + vec2(0.0, top), vec2(width, length)),
    ))
}

impl Painter<'_> {
    fn subtree(&mut self, nodes: &mut Nodes, id: WidgetId, backdrop: Color) {
        let node = &mut nodes[id];
        let start = self.picture.list.len();
        self.frame(node, backdrop);
        self.content(node);
        node.painted[0] = self.picture.compare(start, node.painted[0].clone());

        // In a stack, or over content, what lies behind a child is not known.
        let background = node.style.look.background;
        let is_plain =
            node.style.layout.main_axis().is_some() && matches!(node.content, Content::Empty);
        let backdrop = match background.alpha() {
            0 if is_plain => backdrop,
            u8::MAX if is_plain && node.style.look.border.alpha() == 0 => background,
            _ => Color::TRANSPARENT,
        };
        let children = mem::take(&mut node.children);
        for &child in &children {
            self.subtree(nodes, child, backdrop);
        }

        let node = &mut nodes[id];
        node.children = children;
        let start = self.picture.list.len();
        self.overlay(id, node);
        node.painted[1] = self.picture.compare(start, node.painted[1].clone());
    }

    fn frame(&mut self, node: &Node, backdrop: Color) {
        let look = node.style.look;
        let (rect, radius) = (node.rect, snap(look.radius, self.scale));
        if look.shadow {
            let (blur, color) = (snap(12.0, self.scale), self.theme.colors.shadow);
            self.push(
                node.clip,
                Primitive::Shadow {
                    rect,
                    radius,
                    blur,
                    color,
                },
            );
        }
        let has_fill = look.background.alpha() > 0 && look.background != backdrop;
        if look.border.alpha() > 0 {
            let border_width = snap(1.0, self.scale);
            let quad = Primitive::Quad {
                rect,
                radius,
                fill: look.background,
                border_width,
                border: look.border,
            };
            self.push(node.clip, quad);
        } else if has_fill {
            self.push(node.clip, Primitive::rounded(rect, radius, look.background));
        }
    }

    fn content(&mut self, node: &Node) {
        match &node.content {
            Content::Empty => {}
            Content::Text(content) => {
                let text = content.shown().clone();
                let spare = (node.rect.size() - text.size()).max(Vec2::ZERO);
                let at = node.rect.min + (spare * node.style.layout.align).floor();
                self.push(
                    node.clip,
                    Primitive::Text {
                        at,
                        text,
                        color: content.color,
                    },
                );
            }
            Content::Image(bitmap) => {
                let natural = bitmap.size().as_vec2();
                let size = (natural * (node.rect.size() / natural).min_element()).round();
                let rect = Rect::new(
                    node.rect.min + ((node.rect.size() - size) * 0.5).floor(),
                    size,
                );
                self.push(
                    node.clip,
                    Primitive::Image {
                        rect,
                        bitmap: bitmap.clone(),
                    },
                );
            }
            Content::Drawing(primitives) => {
                for primitive in primitives {
                    self.push(
                        node.visible_rect(),
                        primitive.clone().translated(node.rect.min),
                    );
                }
            }
            Content::Canvas(primitives) => {
                for primitive in primitives {
                    self.push(node.visible_rect(), primitive.clone());
                }
            }
        }
    }

    fn overlay(&mut self, id: WidgetId, node: &Node) {
        let colors = &self.theme.colors;
        if let Some((_, thumb)) = scroll_bar(node, self.theme, self.scale) {
            let is_active = self.active_scroll_bar == Some(id);
            let thumb =
                thumb.expanded(-(thumb.size().x * if is_active { 0.2 } else { 0.3 }).round());
            let color = if is_active {
                colors.text_muted
            } else {
                colors.text_disabled
            };
            self.push(
                node.clip,
                Primitive::rounded(thumb, thumb.size().x * 0.5, color),
            );
        }
        // A field shows its focus by its border and caret.
        if self.ringed != Some(id) || node.behaviour.types {
            return;
        }
        let (rect, border) = (node.rect, colors.focus);
        if node.style.look.radius > 0.0 {
            let (radius, border_width) = (
                snap(node.style.look.radius, self.scale),
                snap(2.0, self.scale),
            );
            self.push(
                node.clip,
                Primitive::Quad {
                    rect,
                    radius,
                    fill: Color::TRANSPARENT,
                    border_width,
                    border,
                },
            );
        } else {
            // Four strips, so that a ring does not damage or blend a whole panel.
            let is_canvas = matches!(node.behaviour.sense, Sense::Canvas(_));
            let inner = rect.expanded(-snap(if is_canvas { 1.0 } else { 2.0 }, self.scale));
            for strip in [
                Rect {
                    max: rect.max.with_y(inner.min.y),
                    ..rect
                },
                Rect {
                    min: rect.min.with_y(inner.max.y),
                    ..rect
                },
                Rect {
                    min: rect.min.with_y(inner.min.y),
                    max: inner.max.with_x(inner.min.x),
                },
                Rect {
                    min: inner.min.with_x(inner.max.x),
                    max: rect.max.with_y(inner.max.y),
                },
            ] {
                self.push(node.clip, Primitive::rect(strip, border));
            }
        }
    }

    fn push(&mut self, clip: Rect, primitive: Primitive) {
        let clipped = Clipped { clip, primitive };
        if !clipped.bounds().is_empty() {
            self.picture.list.push(clipped);
        }
    }
}

impl Picture {
    /// Seeks twins in `old` for the primitives from `start` on, and returns the range of those.
    fn compare(&mut self, start: usize, old: Range<usize>) -> Range<usize> {
        const LOOK_AHEAD: usize = 4;

        let end = self.list.len();
        for index in start..end {
            let open = old.start.max(self.compared)..old.end.min(self.previous.len());
            let same_from_start = old.start + (index - start);
            let same_from_end = old.end.saturating_sub(end - index);
            let twin = (open.clone().take(LOOK_AHEAD))
                .chain([same_from_start, same_from_end])
                .find(|twin| open.contains(twin) && self.previous[*twin] == self.list[index]);
            match twin {
                Some(twin) => {
                    self.skip_to(twin);
                    self.compared += 1;
                }
                None => self.damage.add(self.list[index].bounds()),
            }
        }
        start..end
    }

    fn skip_to(&mut self, index: usize) {
        for gone in &self.previous[self.compared..index] {
            self.damage.add(gone.bounds());
        }
        self.compared = index;
    }
}
