//! Windows beside the main one.
//!
//! Each shows a part of the tree's one plane, far to the right of the last. So focus, menus, drags
//! and canvases work across windows as they do within one, and only the platform tells them apart.

use accesskit::Role;
use glam::{IVec2, Vec2};
use maquette_geom::Rect;

use crate::{
    SideWindow, Style, Tree, Ui,
    node::{Anchor, LayerKind, root_of},
    ui::Spec,
};

/// Wider than any window, and narrow enough that `f32` still has fractions of a pixel.
const STRIDE: f32 = 16_384.0;

impl Ui<'_> {
    /// Open for as long as it is declared. `size` is in logical pixels.
    pub fn side_window(
        &mut self,
        number: u8,
        title: &str,
        size: Vec2,
        place: Option<IVec2>,
        content: impl FnOnce(&mut Self),
    ) {
        let size = (size * self.tree.scale)
            .round()
            .clamp(Vec2::ONE, Vec2::splat(STRIDE));
        let area = Rect::new(Vec2::X * STRIDE * (f32::from(number) + 1.0), size);
        self.tree.effects.windows.push(SideWindow {
            number,
            title: title.to_owned(),
            area,
            place,
        });
        let style = Style::column()
            .fill()
            .background(self.theme.colors.background);
        self.layer(
            root_of(Some(number)),
            LayerKind::Base,
            Anchor::Over(area),
            Spec::new(style).named(Role::Window, title),
            content,
        );
    }
}

impl Tree {
    /// The side window that a point of the plane belongs to, if it is not the main one's.
    pub(crate) fn side_window_at(&self, at: Vec2) -> Option<&SideWindow> {
        self.effects
            .windows
            .iter()
            .find(|window| (-STRIDE / 8.0..STRIDE * 0.875).contains(&(at.x - window.area.min.x)))
    }

    /// Brings the focus along when the user turns to another window.
    pub(crate) fn enter_window(&mut self, number: Option<u8>) {
        let (scope, root) = (self.focus_scope(), root_of(number));
        if scope.kind == LayerKind::Base && scope.root != root && self.nodes.get(root).is_some() {
            self.focus.window = number;
            self.set_focus(self.main_stop(root));
        }
    }
}
