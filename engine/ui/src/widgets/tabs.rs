//! Tabs for documents and for panels.

use std::hash::Hash;

use accesskit::Role;
use maquette_draw::Icon;
use maquette_geom::Color;

use crate::{
    Align, Label, Response, Style, Ui,
    node::{Focus, Sense},
    ui::Spec,
};

/// What has happened to a tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabEvent {
    /// It was chosen.
    Selected,
    /// The user wants it closed.
    Closed,
}

impl Ui<'_> {
    /// A strip for [`document_tab`](Self::document_tab)s that fills its row. They shrink to fit.
    pub fn tab_strip<R>(&mut self, label: &str, tabs: impl FnOnce(&mut Self) -> R) -> R {
        let strip = Style::row()
            .fill()
            .align(Align::Start, Align::End)
            .gap(2.0)
            .clipped();
        let spec = Spec::new(strip.min_width(0.0)).named(Role::TabList, label);
        self.node(self.id(label), spec, tabs)
    }

    /// A tab with a dot while it is dirty, and a button labelled "Close" and its title.
    pub fn document_tab(
        &mut self,
        key: impl Hash,
        title: &str,
        selected: bool,
        dirty: bool,
    ) -> (Response, Option<TabEvent>) {
        let theme = self.theme;
        let id = self.id(key);
        let response = self.response(id);
        let close = id.child("close");
        let is_closed = self.response(close).clicked() || response.middle_clicked();
        let is_hovered = self.is_hovered(id) || self.is_hovered(close);

        let resting = if selected {
            theme.colors.background
        } else {
            Color::TRANSPARENT
        };
        let background = if is_hovered && !selected {
            self.highlighted(resting, 0.04)
        } else {
            resting
        };
        // The lower corners hang out of the strip, so the tab joins what lies below.
        let radius = theme.sizes.radius;
        let slot = Style::row()
            .height(theme.button_height() + 2.0)
            .max_width(theme.fonts.body * 17.0);
        let tab = Style::row()
            .fill_width()
            .height(theme.button_height() + 2.0 + radius)
            .padding_each(theme.sizes.padding + 2.0, 0.0, 4.0, radius)
            .gap(2.0)
            .radius(radius)
            .background(background);
        let spec =
            Spec::new(tab)
                .named(Role::Tab, title)
                .value(if dirty { "modified" } else { "" });
        self.node(id.child("slot"), Spec::new(slot.clipped()), |ui| {
            ui.node(id, spec.selected(Some(selected)).clickable(), |ui| {
                let color = if selected {
                    theme.colors.text
                } else {
                    theme.colors.text_muted
                };
                Label::caption(title).color(color).show(ui);
                let label = format!("Close {title}");
                let button = Style::row()
                    .centred()
                    .square(theme.small_target())
                    .radius(radius);
                let spec = Spec::new(button.background(ui.reactive(close, Color::TRANSPARENT)));
                ui.node(
                    close,
                    spec.named(Role::Button, &label)
                        .senses(Sense::Click, Focus::Never),
                    |ui| {
                        if dirty && !is_hovered {
                            let side = (theme.sizes.icon * 0.5).round();
                            ui.part(
                                Style::row()
                                    .square(side)
                                    .radius(side * 0.5)
                                    .background(color),
                                |_| {},
                            );
                        } else if selected || is_hovered {
                            ui.sized_icon(Icon::X, theme.colors.text_muted, theme.sizes.icon - 2.0);
                        }
                    },
                );
            });
        });
        let event = if is_closed {
            Some(TabEvent::Closed)
        } else {
            response.clicked().then_some(TabEvent::Selected)
        };
        (response, event)
    }

    /// The plain headings of a panel with several pages. Returns the one that was clicked.
    pub fn panel_tabs(&mut self, titles: &[&str], selected: usize) -> Option<usize> {
        let mut clicked = None;
        let strip = Spec::new(Style::row()).named(Role::TabList, "");
        self.node(self.id(Role::TabList), strip, |ui| {
            for (index, title) in titles.iter().enumerate() {
                let id = ui.id(index);
                if ui.response(id).clicked() {
                    clicked = Some(index);
                }
                let spec = Spec::new(ui.heading_style(id))
                    .named(Role::Tab, title)
                    .selected(Some(index == selected));
                ui.node(id, spec.clickable(), |ui| {
                    ui.heading_text(title, index == selected)
                });
            }
        });
        clicked
    }
}
