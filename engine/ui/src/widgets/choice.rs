//! Check boxes and drop-downs.

use accesskit::Role;
use maquette_draw::Icon;
use maquette_geom::Color;

use crate::{Label, MenuItem, Response, Style, Ui, ui::Spec};

/// What a field shows when the things that it edits disagree.
pub(super) const MIXED: &str = "Mixed";

impl Ui<'_> {
    /// A box with its label beside it. `None` is mixed. Returns the new state after a click.
    pub fn check_box(&mut self, label: &str, checked: Option<bool>) -> Option<bool> {
        self.labelled_check_box(label, Some(label), checked)
    }

    /// A check box with no text, for a row that already names it.
    pub fn bare_check_box(&mut self, label: &str, checked: Option<bool>) -> Option<bool> {
        self.labelled_check_box(label, None, checked)
    }

    /// A field that fills the width and opens a list. `None` is mixed. Returns a new choice.
    pub fn drop_down(
        &mut self,
        label: &str,
        options: &[impl AsRef<str>],
        chosen: Option<usize>,
    ) -> Option<usize> {
        let id = self.id((Role::ComboBox, label));
        let response = self.response(id);
        let value = chosen
            .and_then(|index| options.get(index))
            .map(AsRef::as_ref);
        let spec = Spec::new(self.field_style(id).fill_width());
        self.node(
            id,
            spec.named(Role::ComboBox, label)
                .value(value.unwrap_or(MIXED))
                .clickable(),
            |ui| {
                value
                    .map_or(Label::caption(MIXED).muted(), Label::caption)
                    .fill_width()
                    .show(ui);
                ui.icon(Icon::ChevronDown, ui.theme.colors.text_muted);
            },
        );
        let mut picked = None;
        self.attach_menu(response, |ui| {
            for (index, option) in options.iter().enumerate() {
                if MenuItem::new(option.as_ref())
                    .checked(chosen == Some(index))
                    .show(ui)
                {
                    picked = Some(index);
                }
            }
        });
        picked.filter(|_| picked != chosen)
    }

    /// Flat text with a chevron, which opens a menu.
    pub fn menu_button(
        &mut self,
        label: &str,
        text: &str,
        items: impl FnOnce(&mut Self),
    ) -> Response {
        let theme = self.theme;
        let id = self.id((Role::ComboBox, label));
        let response = self.response(id);
        let style = Style::row()
            .height(theme.button_height())
            .padding_each(theme.sizes.padding, 0.0, theme.sizes.gap, 0.0)
            .gap(theme.sizes.gap)
            .radius(theme.sizes.radius)
            .background(self.reactive(id, Color::TRANSPARENT));
        self.node(
            id,
            Spec::new(style)
                .named(Role::ComboBox, label)
                .value(text)
                .clickable(),
            |ui| {
                Label::caption(text).show(ui);
                ui.icon(Icon::ChevronDown, theme.colors.text_muted);
            },
        );
        self.attach_menu(response, items);
        response
    }

    fn labelled_check_box(
        &mut self,
        label: &str,
        text: Option<&str>,
        checked: Option<bool>,
    ) -> Option<bool> {
        let (colors, sizes) = (&self.theme.colors, &self.theme.sizes);
        let id = self.id((Role::CheckBox, label));
        let response = self.response(id);
        let (fill, border) = match checked {
            Some(false) => (self.field_color(), colors.text_disabled),
            _ if self.disabled.is_some() => (colors.button, Color::TRANSPARENT),
            _ => (colors.accent, Color::TRANSPARENT),
        };
        let mark = Style::row()
            .centred()
            .square(sizes.icon)
            .radius(3.0)
            .border(border)
            .background(self.reactive(id, fill));
        let height = self.theme.row_height();
        let style = Style::row()
            .height(height)
            .min_width(height)
            .padding(2.0, 0.0)
            .gap(sizes.gap)
            .radius(sizes.radius);
        self.node(
            id,
            Spec::new(style)
                .named(Role::CheckBox, label)
                .selected(checked)
                .clickable(),
            |ui| {
                ui.part(mark, |ui| {
                    if checked != Some(false) {
                        let icon = if checked.is_some() {
                            Icon::Check
                        } else {
                            Icon::Minus
                        };
                        ui.sized_icon(icon, colors.text_on_accent, sizes.icon - 4.0);
                    }
                });
                if let Some(text) = text {
                    Label::caption(text).show(ui);
                }
            },
        );
        response.clicked().then_some(checked != Some(true))
    }
}
