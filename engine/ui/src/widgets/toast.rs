//! Messages that appear in a corner and go by themselves.

use std::{mem, time::Duration};

use accesskit::Role;
use glam::vec2;
use maquette_draw::Icon;

use crate::{
    Align, Label, PushButton, Style, Tree, Ui, WidgetId,
    node::{Anchor, LayerKind},
    toasts::{Severity, Toast},
    ui::Spec,
};

const MOST_TOASTS: usize = 4;

impl Tree {
    /// Shows a message. Repeating one that is showing only keeps it there for longer.
    pub fn toast(&mut self, severity: Severity, message: impl Into<String>) {
        let (toasts, message) = (&mut self.toasts.shown, message.into());
        toasts.retain(|toast| toast.message != message);
        if toasts.len() == MOST_TOASTS {
            let least_grave = (0..toasts.len()).min_by_key(|&index| toasts[index].severity as u8);
            toasts.remove(least_grave.unwrap_or(0));
        }
        toasts.push(Toast {
            severity,
            message,
            expires: None,
        });
        self.stale.build = true;
    }
}

impl Ui<'_> {
    /// Fills its parent with room that has no controls, in whose corner toasts are shown. Where
    /// there is no such room, or too little, they go in the corner of the window.
    pub fn toast_room(&mut self) {
        let least = vec2(16.0, 8.0) * self.pixels(self.theme.fonts.body);
        let room = self.group("toasts", Style::column().fill(), Self::measured_parent);
        self.tree.toasts.room = room.size().cmpge(least).all().then_some(room);
    }

    pub(crate) fn show_toasts(&mut self) {
        let room = self.tree.toasts.room.take();
        let mut toasts = mem::take(&mut self.tree.toasts.shown);
        toasts.retain(|toast| toast.expires.is_none_or(|expires| self.now < expires));
        if !toasts.is_empty() {
            let margin = self.theme.sizes.padding + 4.0;
            let style = Style::column()
                .align(Align::End, Align::End)
                .gap(self.theme.sizes.gap);
            let (anchor, style) = match room {
                Some(room) => {
                    let size = room.size() / self.tree.scale;
                    (
                        Anchor::Over(room),
                        style.width(size.x).height(size.y).padding(margin, margin),
                    )
                }
                None => (
                    Anchor::Window,
                    style
                        .fill()
                        .padding(margin, margin + self.theme.button_height()),
                ),
            };
            let root = WidgetId::ROOT.child((Role::Alert, "layer"));
            self.layer(root, LayerKind::Toasts, anchor, Spec::new(style), |ui| {
                toasts.retain_mut(|toast| toast.show(ui));
            });
        }
        self.tree.toasts.shown = toasts;
    }
}

impl Toast {
    /// Returns whether it stays.
    fn show(&mut self, ui: &mut Ui) -> bool {
        let theme = ui.theme;
        let (icon, color, seconds) = match self.severity {
            Severity::Info => (Icon::Info, theme.colors.focus, 4),
            Severity::Warning => (Icon::TriangleAlert, theme.colors.warning, 10),
            Severity::Error => (Icon::CircleX, theme.colors.danger, 20),
        };
        let id = ui.id(&self.message);
        if ui
            .tree
            .pointer
            .over
            .is_some_and(|over| ui.tree.nodes.is_within(over, id))
        {
            self.expires = None;
        } else {
            ui.wake_at(
                *self
                    .expires
                    .get_or_insert(ui.now + Duration::from_secs(seconds)),
            );
        }

        let (padding, gap) = (theme.sizes.padding, theme.sizes.gap);
        let style = Style::row()
            .max_width(theme.fonts.body * 40.0)
            .padding_each(padding + 2.0, gap, gap, gap)
            .gap(padding)
            .floating(theme);
        let role = if self.severity == Severity::Info {
            Role::Status
        } else {
            Role::Alert
        };
        ui.node(id, Spec::new(style).named(role, &self.message), |ui| {
            ui.icon(icon, color);
            Label::caption(&self.message).wrap().show(ui);
            !PushButton::icon_only(Icon::X, "Dismiss")
                .small()
                .show(ui)
                .clicked()
        })
    }
}
