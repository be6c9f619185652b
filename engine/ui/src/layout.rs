//! Sizes and positions, in whole physical pixels.
//!
//! Each axis takes two walks. `measure` goes up the tree and finds what every node would like and
//! the least that it can take; `share` goes down and hands out what there is. Widths come first,
//! because the height of wrapped text depends on them. A last walk, `place`, sets the rectangles.

use std::mem;

use glam::{Vec2, vec2};
use maquette_draw::{Fonts, Overflow};
use maquette_geom::Rect;

use crate::{
    Size, Tree, WidgetId,
    node::{Anchor, Content, Layer, LayerKind, Node, Nodes},
    style::{Flow, LayoutStyle, snap},
};

struct Pass<'a> {
    nodes: &'a mut Nodes,
    fonts: &'a Fonts,
    scale: f32,
    /// A node that is declared from its own size has a new one.
    resized: bool,
    claims: Vec<Claim>,
}

/// One child's part in sharing out a length.
#[derive(Clone, Copy)]
struct Claim {
    least: f32,
    most: f32,
    weight: f32,
}

pub(crate) fn lay_out(tree: &mut Tree) {
    let window = tree.window();
    let above_keyboard = Rect::new(
        Vec2::ZERO,
        (window.max - Vec2::Y * tree.keyboard.height).max(Vec2::ZERO),
    );
    for index in 0..tree.layers.len() {
        let layer = tree.layers[index];
        let near = match layer.anchor {
            Anchor::Window => Vec2::ZERO,
            Anchor::Below(id) | Anchor::Beside(id) => {
                tree.nodes.get(id).map_or(Vec2::ZERO, |node| node.rect.min)
            }
            Anchor::Point(at) => at,
            Anchor::Over(rect) => rect.min,
        };
        let room = tree
            .side_window_at(near)
            .map_or(above_keyboard, |side| side.area);
        let mut pass = Pass {
            nodes: &mut tree.nodes,
            fonts: &tree.fonts,
            scale: tree.scale,
            resized: false,
            claims: Vec::new(),
        };
        match layer.kind {
            LayerKind::Keyboard => pass.layer(
                Layer {
                    anchor: Anchor::Point(Vec2::Y * window.max.y),
                    ..layer
                },
                window,
            ),
            _ => pass.layer(layer, room),
        }
        tree.stale.build |= pass.resized;
    }
}

impl Pass<'_> {
    fn layer(&mut self, Layer { root, anchor, .. }: Layer, window: Rect) {
        let rect_of = |id| {
            self.nodes
                .get(id)
                .map_or_else(Rect::default, |node| node.rect)
        };
        // A layer opens away from `beside` along `away`, and lines up with it on the other axis.
        let (beside, away) = match anchor {
            Anchor::Window => (Rect::default(), 0),
            Anchor::Below(id) => {
                let (rect, gap) = (rect_of(id), vec2(0.0, snap(3.0, self.scale)));
                (
                    Rect {
                        min: rect.min - gap,
                        max: rect.max + gap,
                    },
                    1,
                )
            }
            Anchor::Beside(id) => (rect_of(id).translated(vec2(0.0, -snap(4.0, self.scale))), 0),
            Anchor::Point(at) => (Rect::new(at.round(), Vec2::ZERO).expanded(1.0), 0),
            Anchor::Over(rect) => (Rect::new(rect.min.round(), Vec2::ZERO), 0),
        };
        let (beside, extent) = (beside.translated(-window.min), window.size());
        let mut at = beside.min;
        for axis in 0..2 {
            self.measure(root, axis);
            let (before, after) = (beside.min[axis], extent[axis] - beside.max[axis]);
            let room = if axis == 1 && away == 1 {
                before.max(after)
            } else {
                extent[axis]
            };
            let node = &mut self.nodes[root];
            let size = match node.style.layout.size[axis] {
                Size::Fill(_) => room,
                _ => node.size[axis].min(room),
            };
            node.size[axis] = size;
            if axis == away {
                at[axis] = if size <= after {
                    beside.max[axis]
                } else {
                    before - size
                };
            }
            at[axis] = at[axis].min(extent[axis] - size).max(0.0);
            self.share(root, axis);
        }
        self.place(root, window.min + at, window);
    }

    fn measure(&mut self, id: WidgetId, axis: usize) {
        let children = mem::take(&mut self.nodes[id].children);
        let layout = self.nodes[id].style.layout;
        let (mut wanted, mut least) = content_size(&self.nodes[id], axis);
        let in_line = layout.main_axis() == Some(axis);
        for (index, &child) in children.iter().enumerate() {
            self.measure(child, axis);
            let child = &self.nodes[child];
            let gap = if index == 0 {
                0.0
            } else {
                snap(layout.gap, self.scale)
            };
            let join =
                |all: f32, one: f32, adds: bool| if adds { all + gap + one } else { all.max(one) };
            wanted = join(
                wanted,
                child.size[axis],
                in_line || layout.flow == Flow::Wrap,
            );
            least = join(least, child.least[axis], in_line);
        }
        if layout.flow == Flow::Wrap && axis == 1 {
            let width = self.nodes[id].size.x - self.padding(&layout).x;
            let boxes = self.wrapped(&children, width, &layout);
            wanted = boxes
                .iter()
                .fold(0.0, |height, rect| rect.max.y.max(height));
            least = wanted;
        }
        let padding = self.padding(&layout)[axis];
        (wanted, least) = (wanted + padding, least + padding);

        let [min, max] =
            [layout.min[axis], layout.max[axis]].map(|limit| Some(snap(limit?, self.scale)));
        let node = &mut self.nodes[id];
        node.children = children;
        if layout.scrolls && axis == 1 {
            // It scrolls only once the children have shrunk, or a list inside would build every row.
            let unbuilt = node.scroll.unbuilt.iter().sum::<f64>();
            node.scroll.extent = f64::from(least) + unbuilt;
            (wanted, least) = (wanted + unbuilt as f32, 0.0);
        }
        if layout.is_rigid && axis == 0 {
            least = wanted;
        }
        if let Size::Fixed(length) = layout.size[axis] {
            wanted = snap(length, self.scale);
            least = min.unwrap_or(wanted);
        }
        let limited = |length: f32| length.min(max.unwrap_or(length)).max(min.unwrap_or(0.0));
        node.size[axis] = limited(wanted);
        node.least[axis] = limited(least).min(node.size[axis]);
    }

    fn share(&mut self, id: WidgetId, axis: usize) {
        let layout = self.nodes[id].style.layout;
        let padding = self.padding(&layout)[axis];
        let node = &mut self.nodes[id];
        let mut room = (node.size[axis] - padding).max(0.0);
        if axis == 0 {
            squeeze_text(self.fonts, room, &mut node.content);
        } else if layout.scrolls {
            room = room.max(node.scroll.extent as f32 - padding);
        }
        let children = mem::take(&mut node.children);
        if layout.main_axis() == Some(axis) {
            self.share_in_line(&children, axis, room - self.gaps(&layout, &children));
        } else if !(layout.flow == Flow::Wrap && axis == 1) {
            for &child in &children {
                let claim = self.claim(child, axis);
                self.nodes[child].size[axis] = room.min(claim.most).max(claim.least);
            }
        }
        for &child in &children {
            self.share(child, axis);
        }
        self.nodes[id].children = children;
    }

    /// Lets the children that fill grow into spare room or, failing that, shrinks the largest.
    fn share_in_line(&mut self, children: &[WidgetId], axis: usize, room: f32) {
        let mut claims = mem::take(&mut self.claims);
        claims.clear();
        claims.extend(children.iter().map(|&child| self.claim(child, axis)));
        let base = |claim: &Claim| {
            if claim.weight > 0.0 {
                claim.least
            } else {
                claim.most
            }
        };
        let has_spare = claims.iter().map(base).sum::<f32>() <= room;
        for claim in &mut claims {
            if has_spare {
                claim.least = base(claim);
            } else {
                (claim.most, claim.weight) = (base(claim), 1.0);
            }
        }
        let level = water_level(&claims, room);
        // Rounding the running total, and not each size, leaves no pixel over at the end.
        let mut end = 0.0_f32;
        for (&child, claim) in children.iter().zip(&claims) {
            let start = end.round();
            end += claim.at(level);
            self.nodes[child].size[axis] = end.round() - start;
        }
        self.claims = claims;
    }

    fn claim(&self, id: WidgetId, axis: usize) -> Claim {
        let node = &self.nodes[id];
        let layout = &node.style.layout;
        let (most, weight) = match layout.size[axis] {
            // A share of nothing.
            Size::Fill(0.0) => (node.least[axis], 0.0),
            Size::Fill(weight) => (
                layout.max[axis].map_or(f32::MAX, |max| snap(max, self.scale)),
                weight,
            ),
            _ => (node.size[axis], 0.0),
        };
        Claim {
            least: node.least[axis],
            most,
            weight,
        }
    }

    fn place(&mut self, id: WidgetId, at: Vec2, clip: Rect) {
        let node = &mut self.nodes[id];
        let rect = Rect::new(at, node.size);
        self.resized |= node.behaviour.measures && node.rect != rect;
        (node.rect, node.clip) = (rect, clip);
        if node.children.is_empty() {
            node.scroll.offset = 0.0;
            return;
        }
        node.scroll.offset = node.scroll.offset.min(node.overflow());
        let scrolled = (node.scroll.unbuilt[0] - node.scroll.offset.round()) as f32;
        let layout = node.style.layout;
        let children = mem::take(&mut node.children);

        let clip = if layout.clips {
            clip.intersection(rect)
        } else {
            clip
        };
        let room = rect.size() - self.padding(&layout);
        let mut next = at + self.snapped(layout.padding_before) + vec2(0.0, scrolled);
        if layout.flow == Flow::Wrap {
            for (&child, rect) in children
                .iter()
                .zip(self.wrapped(&children, room.x, &layout))
            {
                self.place(child, next + rect.min, clip);
            }
        } else {
            let used = children
                .iter()
                .map(|&child| self.nodes[child].size)
                .sum::<Vec2>()
                + self.gaps(&layout, &children);
            for &child in &children {
                let node = &self.nodes[child];
                let align = node
                    .style
                    .layout
                    .place
                    .filter(|_| layout.flow == Flow::Stack);
                let (mut spare, mut advance) = (room - node.size, Vec2::ZERO);
                if let Some(axis) = layout.main_axis() {
                    spare[axis] = room[axis] - used[axis];
                    advance[axis] = node.size[axis] + snap(layout.gap, self.scale);
                }
                let offset = (spare.max(Vec2::ZERO) * align.unwrap_or(layout.align)).floor();
                self.place(child, next + offset, clip);
                next += advance;
            }
        }
        self.nodes[id].children = children;
    }

    /// The children's boxes when they are broken into lines of this width.
    fn wrapped(&self, children: &[WidgetId], width: f32, layout: &LayoutStyle) -> Vec<Rect> {
        let gap = snap(layout.gap, self.scale);
        let mut boxes = Vec::with_capacity(children.len());
        let mut top = 0.0;
        while boxes.len() < children.len() {
            let first = boxes.len();
            let mut line = vec2(-gap, 0.0);
            for &child in &children[first..] {
                let size = self.nodes[child].size;
                if boxes.len() > first && line.x + gap + size.x > width {
                    break;
                }
                boxes.push(Rect::new(vec2(line.x + gap, top), size));
                line = vec2(line.x + gap + size.x, line.y.max(size.y));
            }
            // The last child of a line may ask for a place of its own in what is left of it.
            let last = self.nodes[children[boxes.len() - 1]].style.layout.place;
            if let Some((place, rect)) = last.zip(boxes.last_mut()) {
                *rect = rect.translated(Vec2::X * ((width - line.x).max(0.0) * place.x).floor());
            }
            for rect in &mut boxes[first..] {
                let spare = vec2(width - line.x, line.y - rect.size().y).max(Vec2::ZERO);
                *rect = rect.translated((spare * layout.align).floor());
            }
            top += line.y + gap;
        }
        boxes
    }

    fn gaps(&self, layout: &LayoutStyle, children: &[WidgetId]) -> f32 {
        snap(layout.gap, self.scale) * children.len().saturating_sub(1) as f32
    }

    fn padding(&self, layout: &LayoutStyle) -> Vec2 {
        self.snapped(layout.padding_before) + self.snapped(layout.padding_after)
    }

    fn snapped(&self, lengths: Vec2) -> Vec2 {
        lengths.map(|length| snap(length, self.scale))
    }
}

impl Claim {
    fn at(&self, level: f32) -> f32 {
        (level * self.weight).min(self.most).max(self.least)
    }
}

/// The level at which the claims add up to `room`, or come as near as their limits allow.
fn water_level(claims: &[Claim], room: f32) -> f32 {
    let total = |level: f32| claims.iter().map(|claim| claim.at(level)).sum::<f32>();
    // The total is linear between the levels at which some claim meets a limit.
    let (mut low, mut high) = (0.0_f32, f32::INFINITY);
    for claim in claims.iter().filter(|claim| claim.weight > 0.0) {
        for corner in [claim.least, claim.most.min(room)].map(|limit| limit / claim.weight) {
            if total(corner) <= room {
                low = low.max(corner);
            } else {
                high = high.min(corner);
            }
        }
    }
    if high.is_infinite() || high <= low || total(low) >= room {
        return low;
    }
    low + (high - low) * (room - total(low)) / (total(high) - total(low))
}

/// What a node's own content would like along an axis, and the least that it can take.
fn content_size(node: &Node, axis: usize) -> (f32, f32) {
    match &node.content {
        Content::Text(text) if axis == 0 => {
            let width = text.natural.size().x.ceil();
            (width, width.min(f32::from(text.font.size)))
        }
        Content::Text(text) => {
            let height = text.shown().size().y.max(text.font.line_height());
            (height, height)
        }
        _ => (0.0, 0.0),
    }
}

fn squeeze_text(fonts: &Fonts, width: f32, content: &mut Content) {
    let Content::Text(text) = content else {
        return;
    };
    if text.natural.size().x.ceil() <= width {
        text.squeezed = None;
    } else if text
        .squeezed
        .as_ref()
        .is_none_or(|(shaped_for, _)| *shaped_for != width)
    {
        let overflow = if text.wraps {
            Overflow::Wrap
        } else {
            Overflow::Ellipsis
        };
        text.squeezed = Some((
            width,
            fonts.shape(&text.string, text.font, overflow(width as u32)),
        ));
    }
}
