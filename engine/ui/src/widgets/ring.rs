//! A ring that draws the eye to a part of the window.

use accesskit::Role;
use glam::Vec2;
use maquette_draw::Primitive;
use maquette_geom::{Color, Rect};

use crate::{
    Style, Ui, WidgetId,
    node::{Anchor, LayerKind},
    ui::Spec,
};

impl Ui<'_> {
    /// Draws a ring round a rectangle, over everything else. The pointer passes through it.
    pub fn ring(&mut self, label: &str, rect: Rect, color: Color) {
        let rect = rect
            .expanded(self.pixels(3.0))
            .intersection(self.tree.window());
        let (root, size) = (
            WidgetId::ROOT.child(("ring", label)),
            rect.size() / self.tree.scale,
        );
        let spec = Spec::new(Style::stack().width(size.x).height(size.y)).named(Role::Image, label);
        self.layer(root, LayerKind::Tooltip, Anchor::Over(rect), spec, |ui| {
            let ring = Primitive::Quad {
                rect: Rect::new(Vec2::ZERO, rect.size()),
                radius: (0.5 * rect.size().min_element()).min(ui.pixels(16.0)),
                fill: color.faded(0.15),
                border_width: ui.pixels(3.0),
                border: color,
            };
            ui.set_drawing(root, vec![ring]);
        });
    }
}
