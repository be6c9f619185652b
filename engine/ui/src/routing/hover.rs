//! Finds the widget under the pointer.

use glam::Vec2;

use super::Capture;
use crate::{
    Density, Tree, WidgetId,
    node::{LayerKind, Node, Sense},
    paint::scroll_bar,
    style::snap,
};

impl Tree {
    /// Finds what is under the pointer, after either has moved.
    pub(crate) fn update_hover(&mut self) {
        let over = self.pointer.at.and_then(|at| {
            (self.layers.iter().rev())
                .filter(|layer| layer.kind != LayerKind::Tooltip)
                // A dialog's backdrop covers only the main window.
                .filter(|layer| layer.kind != LayerKind::Base || !self.has_dialog())
                .find_map(|layer| self.hit(layer.root, at))
                .map(|over| self.reached_by_finger(over, at).unwrap_or(over))
        });
        self.pointer
            .lent
            .take_if(|(at, id)| Some(*at) != self.pointer.at || self.nodes.get(*id).is_none());
        let over = self
            .pointer
            .lent
            .map(|(_, id)| id)
            .filter(|_| !self.has_dialog() && self.menu.is_none())
            .or(over);
        let bar = over.filter(|&id| {
            self.pointer
                .at
                .is_some_and(|at| self.is_on_scroll_bar(id, at))
        });
        let control = over.filter(|_| bar.is_none()).and_then(|over| {
            let (id, _) = self
                .nodes
                .lineage(over)
                .find(|(_, node)| node.behaviour.sense != Sense::Nothing)?;
            Some(id)
        });
        let (hot, bar) = match self.pointer.capture {
            // A menu can be opened and an item chosen in one stroke.
            Some(Capture::Control { .. }) if self.menu.is_some() => (control, None),
            Some(Capture::Control {
                id, is_dragging, ..
            }) => ((is_dragging || control == Some(id)).then_some(id), None),
            Some(Capture::Thumb { id, .. }) => (None, Some(id)),
            Some(Capture::Canvas { .. }) => (None, None),
            None if self.menu.is_some() => {
                (control.filter(|&id| self.canvas_of(id).is_none()), bar)
            }
            None => (control, bar),
        };
        self.stale.build |= (over, hot) != (self.pointer.over, self.pointer.hot);
        self.stale.paint |= bar != self.pointer.scroll_bar;
        (self.pointer.over, self.pointer.hot, self.pointer.scroll_bar) = (over, hot, bar);
    }

    fn hit(&self, id: WidgetId, at: Vec2) -> Option<WidgetId> {
        let node = self
            .nodes
            .get(id)
            .filter(|node| node.visible_rect().contains(at))?;
        if self.is_on_scroll_bar(id, at) {
            return Some(id);
        }
        let reaching = node.children.iter().copied().find(|&child| {
            let child = &self.nodes[child];
            let reach = snap(child.behaviour.reach, self.scale);
            reach > 0.0 && child.rect.expanded(reach).contains(at)
        });
        let is_solid = node.behaviour.sense != Sense::Nothing
            || node.style.look.background.alpha() > 0
            || node.style.layout.scrolls;
        reaching
            .or_else(|| {
                node.children
                    .iter()
                    .rev()
                    .find_map(|&child| self.hit(child, at))
            })
            .or(is_solid.then_some(id))
    }

    /// A finger gets a whole target's width of a splitter, wherever no other control is in the way.
    fn reached_by_finger(&self, over: WidgetId, at: Vec2) -> Option<WidgetId> {
        let is_control = |(_, node): (_, &Node)| {
            !matches!(node.behaviour.sense, Sense::Nothing | Sense::Canvas(_))
        };
        if self.theme.density != Density::Touch
            || self.is_on_scroll_bar(over, at)
            || self.nodes.lineage(over).any(is_control)
        {
            return None;
        }
        let reach = snap(self.theme.row_height() / 2.0, self.scale);
        let mut near = self
            .nodes
            .lineage(over)
            .flat_map(|(_, node)| node.children.iter().copied());
        near.find(|&id| {
            self.nodes[id].behaviour.reach > 0.0 && self.nodes[id].rect.expanded(reach).contains(at)
        })
    }

    fn is_on_scroll_bar(&self, id: WidgetId, at: Vec2) -> bool {
        scroll_bar(&self.nodes[id], &self.theme, self.scale)
            .is_some_and(|(track, _)| track.contains(at))
    }
}
