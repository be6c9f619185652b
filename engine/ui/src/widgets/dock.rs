//! Tabs that can be carried from one group of panels to another, and the places that take them.

use std::hash::Hash;

use accesskit::Role;
use glam::Vec2;
use maquette_draw::Primitive;
use maquette_geom::{Color, Rect};

use crate::{
    Button, Cursor, Key, Label, Style, Ui, WidgetId,
    node::{Anchor, Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

/// What has happened to a panel's tab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DockTabEvent {
    /// It was chosen.
    Selected,
    /// A menu was asked for at this point.
    ContextMenu(Vec2),
    /// It is being dragged, and the pointer is here. `Dropped` or `Cancelled` follows.
    Carried(Vec2),
    /// It was carried and let go.
    Dropped,
    /// Carrying it was given up.
    Cancelled,
}

impl Ui<'_> {
    /// Holds [`dock_tab`](Self::dock_tab)s, on as many lines as they need.
    pub fn dock_strip(&mut self, tabs: impl FnOnce(&mut Self)) {
        let strip = Style::wrap().fill_width().padding(4.0, 2.0);
        self.node(
            self.id(Role::TabList),
            Spec::new(strip).named(Role::TabList, "Panels"),
            tabs,
        );
    }

    /// Declares a panel's tab, and says what has happened to it.
    pub fn dock_tab(
        &mut self,
        key: impl Hash,
        title: &str,
        selected: bool,
    ) -> (WidgetId, Option<DockTabEvent>) {
        let id = self.id(key);
        let event = self.signal(id).and_then(|signal| match signal {
            Signal::Click(click) if click.button == Button::Right => {
                Some(DockTabEvent::ContextMenu(click.at))
            }
            Signal::Key(Key::Menu, _) => Some(DockTabEvent::ContextMenu(self.rect(id).centre())),
            Signal::Click(_) | Signal::Key(..) => Some(DockTabEvent::Selected),
            Signal::Drag { to, .. } => Some(DockTabEvent::Carried(to)),
            Signal::DragEnd => Some(DockTabEvent::Dropped),
            Signal::DragCancel => Some(DockTabEvent::Cancelled),
            _ => None,
        });
        let mut spec = Spec::new(self.heading_style(id))
            .named(Role::Tab, title)
            .selected(Some(selected))
            .senses(Sense::Drag, Focus::Keyboard)
            .keys(|key, modifiers| {
                matches!(key, Key::Enter | Key::Space | Key::Menu) && !modifiers.ctrl
            });
        spec.behaviour.is_carried = true;
        if self.tree.is_dragging() {
            spec.behaviour.cursor = Cursor::Grabbing;
        }
        self.node(id, spec, |ui| ui.heading_text(title, selected));
        (id, event)
    }

    /// Tints the place where something would land, and says what would happen.
    pub fn landing_mark(&mut self, rect: Rect, caption: &str) {
        let (theme, scale) = (self.theme, self.tree.scale);
        let root = WidgetId::ROOT.child("landing mark");
        let style = Style::stack()
            .centred()
            .width(rect.size().x / scale)
            .height(rect.size().y / scale);
        self.layer(
            root,
            LayerKind::Tooltip,
            Anchor::Over(rect),
            Spec::new(style),
            |ui| {
                let tint = Primitive::Quad {
                    rect: Rect::new(Vec2::ZERO, rect.size()),
                    radius: ui.pixels(theme.sizes.radius),
                    fill: theme.colors.accent.faded(0.3),
                    border_width: ui.pixels(2.0),
                    border: theme.colors.focus,
                };
                ui.set_drawing(root, vec![tint]);
                if !caption.is_empty() {
                    ui.part(Style::row().padding(10.0, 6.0).floating(theme), |ui| {
                        _ = Label::new(caption).show(ui)
                    });
                }
            },
        );
    }

    pub(super) fn heading_style(&self, id: WidgetId) -> Style {
        let theme = self.theme;
        Style::row()
            .centred()
            .height(theme.button_height())
            .min_width(theme.button_height())
            .padding(theme.sizes.padding - 2.0, 0.0)
            .radius(theme.sizes.radius)
            .background(self.reactive(id, Color::TRANSPARENT))
    }

    pub(super) fn heading_text(&mut self, title: &str, selected: bool) {
        let caption = Label::caption(title);
        if selected {
            caption.strong()
        } else {
            caption.muted()
        }
        .show(self);
    }
}
