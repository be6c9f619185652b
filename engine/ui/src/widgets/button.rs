//! Buttons.

use accesskit::Role;
use maquette_draw::Icon;
use maquette_geom::Color;

use crate::{Label, Response, Style, TextStyle, Ui, node::LayerKind, ui::Spec};

/// A button with a label, an icon or both.
#[must_use]
pub struct PushButton<'a> {
    label: &'a str,
    icon: Option<Icon>,
    shows_label: bool,
    emphasis: Emphasis,
    selected: Option<bool>,
    is_small: bool,
    fills_width: bool,
    color: Option<Color>,
    shortcut: &'a str,
    disabled: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    Flat,
    Normal,
    Primary,
}

impl<'a> PushButton<'a> {
    /// A plain button with a label.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            shows_label: true,
            emphasis: Emphasis::Normal,
            selected: None,
            is_small: false,
            fills_width: false,
            color: None,
            shortcut: "",
            disabled: None,
        }
    }

    /// A flat square whose label shows only in its tooltip.
    pub fn icon_only(icon: Icon, label: &'a str) -> Self {
        Self {
            shows_label: false,
            ..Self::new(label).icon(icon).flat()
        }
    }

    /// Puts an icon before the label.
    pub fn icon(self, icon: impl Into<Option<Icon>>) -> Self {
        Self {
            icon: icon.into(),
            ..self
        }
    }

    /// In the accent colour. In a dialog, Enter presses it.
    pub fn primary(self) -> Self {
        Self {
            emphasis: Emphasis::Primary,
            ..self
        }
    }

    /// With no background until it is hovered or selected.
    pub fn flat(self) -> Self {
        Self {
            emphasis: Emphasis::Flat,
            ..self
        }
    }

    /// Makes it a toggle. One with text turns the accent colour when selected.
    pub fn selected(self, selected: bool) -> Self {
        Self {
            selected: Some(selected),
            ..self
        }
    }

    /// Low enough to fit in a row of a list.
    pub fn small(self) -> Self {
        Self {
            is_small: true,
            ..self
        }
    }

    /// Takes the width that is left.
    pub fn fill_width(self) -> Self {
        Self {
            fills_width: true,
            ..self
        }
    }

    /// The colour of the icon and text while the pointer is elsewhere.
    pub fn color(self, color: Color) -> Self {
        Self {
            color: Some(color),
            ..self
        }
    }

    /// For the tooltip.
    pub fn shortcut(self, shortcut: &'a str) -> Self {
        Self { shortcut, ..self }
    }

    /// Given a reason, disables the button and shows it in the tooltip.
    pub fn disabled(self, reason: Option<&'a str>) -> Self {
        Self {
            disabled: reason,
            ..self
        }
    }

    /// Declares it, and says what has happened to it.
    pub fn show(self, ui: &mut Ui) -> Response {
        ui.disabled(self.disabled, |ui| self.declare(ui))
    }

    fn declare(&self, ui: &mut Ui) -> Response {
        let theme = ui.theme;
        let id = ui.id((Role::Button, self.label));
        let response = ui.response(id);
        let (background, mut foreground) = self.colors(ui);
        if !ui.is_hovered(id) {
            foreground = self.color.unwrap_or(foreground);
        } else if background == Color::TRANSPARENT {
            foreground = theme.colors.text;
        }

        let height = if self.is_small {
            theme.row_height()
        } else {
            theme.button_height()
        };
        let mut style = Style::row().centred().height(height).gap(theme.sizes.gap);
        style = if self.shows_label {
            style.padding(theme.sizes.padding, 0.0).min_width(height)
        } else {
            style.width(height)
        };
        if self.fills_width {
            style = style.fill_width();
        }
        let is_default = self.emphasis == Emphasis::Primary && ui.scope.layer == LayerKind::Modal;
        let spec = Spec::new(
            style
                .radius(theme.sizes.radius)
                .background(ui.reactive(id, background)),
        )
        .named(
            if is_default {
                Role::DefaultButton
            } else {
                Role::Button
            },
            self.label,
        )
        .selected(self.selected);
        ui.node(id, spec.clickable(), |ui| {
            if let Some(icon) = self.icon {
                ui.icon(icon, foreground);
            }
            if self.shows_label {
                Label::caption(self.label)
                    .style(TextStyle::Button)
                    .color(foreground)
                    .show(ui);
            }
        });
        if !self.shows_label || !self.shortcut.is_empty() {
            ui.tooltip(id, self.label, self.shortcut);
        }
        response
    }

    /// The resting background and foreground.
    fn colors(&self, ui: &Ui) -> (Color, Color) {
        let colors = &ui.theme.colors;
        let is_selected = self.selected == Some(true);
        match self.emphasis {
            Emphasis::Flat if !is_selected => {
                (Color::TRANSPARENT, colors.text_muted.mix(colors.text, 0.5))
            }
            _ if ui.disabled.is_some() => (colors.button.mix(ui.scope.backdrop, 0.5), colors.text),
            Emphasis::Flat if !self.shows_label => (colors.button, colors.text),
            Emphasis::Normal if !is_selected => (colors.button, colors.text),
            _ => (colors.accent, colors.text_on_accent),
        }
    }
}

impl Ui<'_> {
    /// A plain [`PushButton`].
    pub fn button(&mut self, label: &str) -> Response {
        PushButton::new(label).show(self)
    }
}
