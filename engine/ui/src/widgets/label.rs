//! Widgets that only show something.

use std::sync::Arc;

use accesskit::Role;
use maquette_draw::{Face, Font, Icon};
use maquette_geom::{Bitmap, Color};

use crate::{Align, Size, Style, TextStyle, Ui, WidgetId, node::Content, ui::Spec};

/// Text that ends in an ellipsis, or wraps, where it has too little room.
#[must_use]
pub struct Label<'a> {
    text: &'a str,
    text_style: TextStyle,
    color: Option<Color>,
    wraps: bool,
    style: Style,
    role: Role,
}

impl<'a> Label<'a> {
    /// One line of ordinary text.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            text_style: TextStyle::Body,
            color: None,
            wraps: false,
            style: Style::row(),
            role: Role::Label,
        }
    }

    /// Sets it in one of the theme's styles.
    pub fn style(self, text_style: TextStyle) -> Self {
        Self { text_style, ..self }
    }

    /// Makes it fainter.
    pub fn muted(self) -> Self {
        self.style(TextStyle::Muted)
    }

    /// Makes it heavier.
    pub fn strong(self) -> Self {
        self.style(TextStyle::Strong)
    }

    /// Makes it smaller and fainter.
    pub fn small(self) -> Self {
        self.style(TextStyle::Small)
    }

    /// Makes it a heading.
    pub fn title(self) -> Self {
        self.style(TextStyle::Title)
    }

    /// Gives it a colour in place of its style's.
    pub fn color(self, color: Color) -> Self {
        Self {
            color: Some(color),
            ..self
        }
    }

    /// Breaks at spaces and at `\n`.
    pub fn wrap(self) -> Self {
        Self {
            wraps: true,
            ..self
        }
    }

    /// Fixes its width.
    pub fn width(self, width: f32) -> Self {
        Self {
            style: self.style.width(width),
            ..self
        }
    }

    /// Takes the width that is left.
    pub fn fill_width(self) -> Self {
        Self {
            style: self.style.fill_width(),
            ..self
        }
    }

    /// Where the text goes in a label that is wider than it.
    pub fn align(self, x: Align) -> Self {
        Self {
            style: self.style.align(x, Align::Centre),
            ..self
        }
    }

    /// Declares it.
    pub fn show(self, ui: &mut Ui) -> WidgetId {
        let id = ui.unkeyed_id();
        let label = if self.role == Role::Label {
            self.text
        } else {
            ""
        };
        ui.leaf(id, Spec::new(self.style).named(self.role, label));
        let font = self.text_style.font(ui.theme, ui.tree.scale);
        let color = self.color.unwrap_or(self.text_style.color(ui.theme));
        ui.set_text(id, self.text, font, color, self.wraps);
        if !self.wraps
            && matches!(&ui.tree.nodes[id].content, Content::Text(text) if text.squeezed.is_some())
        {
            ui.tooltip(id, self.text, "");
        }
        id
    }

    /// The text on a control, which has a label of its own.
    pub(crate) fn caption(text: &'a str) -> Self {
        Self {
            role: Role::GenericContainer,
            ..Self::new(text)
        }
    }
}

impl Ui<'_> {
    /// A plain [`Label`].
    pub fn label(&mut self, text: &str) -> WidgetId {
        Label::new(text).show(self)
    }

    /// An icon of the theme's usual size.
    pub fn icon(&mut self, icon: Icon, color: Color) -> WidgetId {
        self.sized_icon(icon, color, self.theme.sizes.icon)
    }

    /// An icon that is this many logical pixels across.
    pub fn sized_icon(&mut self, icon: Icon, color: Color, size: f32) -> WidgetId {
        let id = self.unkeyed_id();
        self.leaf(id, Spec::new(Style::row().square(size)));
        let font = Font {
            face: Face::Icons,
            size: self.pixels(size) as u16,
        };
        self.set_text(
            id,
            char::from(icon).encode_utf8(&mut [0; 4]),
            font,
            color,
            false,
        );
        id
    }

    /// A picture, as large as fits the box that `style` gives it.
    pub fn image(&mut self, label: &str, bitmap: &Arc<Bitmap>, style: Style) -> WidgetId {
        let id = self.id((Role::Image, label));
        self.leaf(id, Spec::new(style).named(Role::Image, label));
        if !matches!(&self.tree.nodes[id].content, Content::Image(old) if Arc::ptr_eq(old, bitmap))
        {
            self.set_content(id, Content::Image(Arc::clone(bitmap)));
        }
        id
    }

    /// The name of a key or a gesture, on a chip.
    pub fn key_cap(&mut self, keys: &str) {
        let colors = &self.theme.colors;
        let chip = Style::row()
            .padding(5.0, 0.0)
            .radius(3.0)
            .background(colors.button.mix(self.scope.backdrop, 0.25));
        self.part(chip, |ui| {
            Label::new(keys).small().color(colors.text).show(ui)
        });
    }

    /// A bar that fills the width. `done` runs from 0 to 1.
    pub fn progress_bar(&mut self, label: &str, done: f32) {
        let colors = &self.theme.colors;
        let done = if done.is_nan() {
            0.0
        } else {
            done.clamp(0.0, 1.0)
        };
        let bar = Style::row().height(6.0).radius(3.0);
        let track = bar.fill_width().min_width(48.0).background(colors.button);
        let percent = format!("{:.0}%", done * 100.0);
        let spec = Spec::new(track)
            .named(Role::ProgressIndicator, label)
            .value(&percent);
        self.node(self.id(label), spec, |ui| {
            ui.part(
                bar.sized(Size::Fill(done), Size::Fill(1.0))
                    .background(colors.accent),
                |_| {},
            );
            ui.part(bar.sized(Size::Fill(1.0 - done), Size::Fit), |_| {});
        });
    }
}
