//! Modal dialogs.

use accesskit::Role;

use crate::{
    Align, Label, Style, Tree, Ui, WidgetId,
    node::{Anchor, Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

/// Open for as long as it is declared. Of several, the last declared is on top.
///
/// It keeps the pointer and the keys from everything behind it. Enter presses its
/// [primary](crate::PushButton::primary) button, and the focus goes back when it closes.
#[must_use]
pub struct ModalWindow<'a> {
    title: &'a str,
    width: f32,
    height: Option<f32>,
    is_palette: bool,
}

impl<'a> ModalWindow<'a> {
    /// A dialog of the usual width, as high as its content.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            width: 440.0,
            height: None,
            is_palette: false,
        }
    }

    /// Near the top, with no heading and no dimming. A click outside dismisses it.
    pub fn palette(label: &'a str) -> Self {
        Self {
            is_palette: true,
            width: 560.0,
            ..Self::new(label)
        }
    }

    /// It is narrower where the window is.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// It fits its content otherwise, and scrolls where the window is too low.
    pub fn height(self, height: f32) -> Self {
        Self {
            height: Some(height),
            ..self
        }
    }

    /// Declares `content` in a column. Returns whether the user dismissed the dialog.
    pub fn show(self, ui: &mut Ui, content: impl FnOnce(&mut Ui)) -> bool {
        let theme = ui.theme;
        let root = ui.unique(WidgetId::ROOT.child((Role::Dialog, self.title)));
        let is_dismissed = match ui.signal(root) {
            Some(Signal::Dismiss) => true,
            Some(Signal::Press(_)) => self.is_palette,
            _ => false,
        };

        let margin = theme.sizes.padding * 2.0;
        let (backdrop, padding) = if self.is_palette {
            let top = (ui.window_height() * 0.1).min(96.0);
            let backdrop = Style::stack()
                .align(Align::Centre, Align::Start)
                .padding_each(margin, top, margin, margin);
            (backdrop, theme.sizes.gap + 2.0)
        } else {
            (
                Style::stack()
                    .centred()
                    .padding(margin, margin)
                    .background(theme.colors.backdrop),
                margin - 2.0,
            )
        };
        let mut panel = Style::column()
            .width(self.width)
            .min_width(0.0)
            .padding(padding, padding);
        if let Some(height) = self.height {
            panel = panel.height(height).min_height(0.0);
        }
        let panel = panel
            .gap(theme.sizes.padding.min(padding))
            .floating(theme)
            .scrolling();
        let backdrop = Spec::new(backdrop.fill()).senses(Sense::Pick, Focus::Never);
        ui.layer(root, LayerKind::Modal, Anchor::Window, backdrop, |ui| {
            let spec = Spec::new(panel)
                .named(Role::Dialog, self.title)
                .senses(Sense::Pick, Focus::Never);
            ui.node(root.child("panel"), spec, |ui| {
                if !self.is_palette {
                    Label::caption(self.title).title().wrap().show(ui);
                }
                content(ui);
            });
        });
        is_dismissed
    }
}

impl Tree {
    /// Whether any dialog is open.
    pub fn has_dialog(&self) -> bool {
        self.layers
            .iter()
            .any(|layer| layer.kind == LayerKind::Modal)
    }
}
