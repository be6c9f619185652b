//! Widgets that hold other widgets, and the space between them.

use std::hash::Hash;

use accesskit::Role;
use maquette_draw::Icon;
use maquette_geom::Color;

use crate::{Label, Response, Style, Ui, WidgetId, node::LayerKind, ui::Spec};

impl Ui<'_> {
    /// A box in any style.
    pub fn group<R>(
        &mut self,
        key: impl Hash,
        style: Style,
        content: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.node(self.id(key), Spec::new(style), content)
    }

    /// A row that fills the width, with the theme's gap.
    pub fn row<R>(&mut self, key: impl Hash, content: impl FnOnce(&mut Self) -> R) -> R {
        self.group(
            key,
            Style::row().fill_width().gap(self.theme.sizes.gap),
            content,
        )
    }

    /// A column that fills the width, with the theme's row margin.
    pub fn column<R>(&mut self, key: impl Hash, content: impl FnOnce(&mut Self) -> R) -> R {
        self.group(
            key,
            Style::column()
                .fill_width()
                .gap(self.theme.sizes.row_margin),
            content,
        )
    }

    /// A panel that [`Tree::focus_next_region`](crate::Tree::focus_next_region) stops at.
    pub fn region<R>(
        &mut self,
        label: &str,
        style: Style,
        content: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.node(
            self.id(label),
            Spec::new(style).named(Role::Region, label),
            content,
        )
    }

    /// A box that acts as a button: a card, or a row of a short list.
    pub fn clickable(
        &mut self,
        key: impl Hash,
        label: &str,
        style: Style,
        selected: bool,
        content: impl FnOnce(&mut Self),
    ) -> Response {
        let id = self.id(key);
        let response = self.response(id);
        let resting = if selected {
            self.theme.colors.selected
        } else {
            style.look.background
        };
        let spec = Spec::new(style.background(self.reactive(id, resting)));
        self.node(
            id,
            spec.named(Role::Button, label)
                .selected(Some(selected))
                .clickable(),
            content,
        );
        response
    }

    /// A sign or two in a box. The label says what they stand for.
    pub fn badge(&mut self, label: &str, style: Style, text: &str, color: Color) {
        self.node(
            self.id(label),
            Spec::new(style).named(Role::Image, label),
            |ui| Label::caption(text).small().color(color).show(ui),
        );
    }

    /// Given a list of titles, leaves out the other [sections](Self::section) inside.
    pub fn only_sections(&mut self, titles: Option<&[String]>, content: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.only_sections, titles.map(Into::into));
        content(self);
        self.only_sections = outer;
    }

    /// A heading, and under it a padded column that a click on the heading folds away.
    pub fn section(&mut self, title: &str, content: impl FnOnce(&mut Self)) {
        if self
            .only_sections
            .as_ref()
            .is_some_and(|titles| titles.iter().all(|shown| shown != title))
        {
            return;
        }
        let (colors, sizes) = (&self.theme.colors, &self.theme.sizes);
        let id = self.id((Role::DisclosureTriangle, title));
        let memory = WidgetId::ROOT.child(title);
        if self.response(id).clicked() && !self.tree.collapsed_sections.remove(&memory) {
            self.tree.collapsed_sections.insert(memory);
        }
        let is_open = !self.tree.collapsed_sections.contains(&memory);

        self.separator();
        let heading = Style::row()
            .fill_width()
            .min_height(self.theme.row_height() + 2.0 * sizes.row_margin)
            .padding(sizes.padding - 2.0, 0.0)
            .gap(sizes.row_margin)
            .background(self.reactive(id, Color::TRANSPARENT));
        let spec = Spec::new(heading)
            .named(Role::DisclosureTriangle, title)
            .selected(Some(is_open));
        self.node(id, spec.clickable(), |ui| {
            ui.icon(
                if is_open {
                    Icon::ChevronDown
                } else {
                    Icon::ChevronRight
                },
                colors.text_muted,
            );
            Label::caption(title).strong().show(ui);
        });
        if is_open {
            let side = sizes.padding + 2.0;
            let body = Style::column()
                .fill_width()
                .gap(sizes.row_margin)
                .padding_each(side, 0.0, side, sizes.padding);
            self.node(id.child("body"), Spec::new(body), content);
        }
    }

    /// Takes up the spare room of a row or column.
    pub fn spacer(&mut self) {
        let style = if self.is_in_row() {
            Style::row().fill_width()
        } else {
            Style::row().fill_height()
        };
        self.part(style, |_| {});
    }

    /// A fixed length of nothing along a row or column.
    pub fn space(&mut self, length: f32) {
        let style = if self.is_in_row() {
            Style::row().width(length)
        } else {
            Style::row().height(length)
        };
        self.part(style, |_| {});
    }

    /// A line across a row, column or menu.
    pub fn separator(&mut self) {
        let margin = if self.scope.layer == LayerKind::Menu {
            self.theme.sizes.row_margin
        } else {
            0.0
        };
        let line = if self.is_in_row() {
            Style::row().width(1.0).height(self.theme.sizes.icon)
        } else {
            Style::row().fill_width().height(1.0)
        };
        if margin > 0.0 {
            self.space(margin);
        }
        self.part(line.background(self.theme.colors.border), |_| {});
        if margin > 0.0 {
            self.space(margin);
        }
    }

    fn is_in_row(&self) -> bool {
        self.tree.nodes[self.scope.parent].style.layout.main_axis() != Some(1)
    }
}
