//! The text field, and the editing that number and colour fields share with it.

use std::time::Duration;

use accesskit::Role;
use maquette_draw::{Icon, Overflow, Primitive};
use maquette_geom::{Color, Rect};

use crate::{
    Cursor, Key, Size, Style, TextStyle, Tree, Ui, WidgetId,
    line_editor::LineEditor,
    node::{Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

/// One line of text. It shows the caller's value until it has the focus, and then the user's.
#[must_use]
pub struct TextField<'a> {
    label: &'a str,
    value: &'a str,
    placeholder: &'a str,
    icon: Option<Icon>,
    width: Size,
    autofocus: bool,
    navigates: bool,
    is_secret: bool,
}

/// What has happened to a text field.
#[derive(Clone, Debug)]
pub struct TextResponse {
    /// The field.
    pub id: WidgetId,
    /// The text after a keystroke that changed it, or after Escape put the old text back.
    pub changed: Option<String>,
    /// The text after Enter or a loss of focus, if it differs from what it was.
    pub committed: Option<String>,
    /// Escape was pressed.
    pub cancelled: bool,
    /// The edit is over, by Enter, Escape or a loss of focus, whether or not anything changed.
    pub finished: bool,
    /// Enter, Up, Down, PageUp or PageDown.
    pub key: Option<Key>,
}

/// The state of a field from when it gets the focus to when it has reported losing it.
pub(super) struct Typing {
    pub editor: LineEditor,
    /// The text to compare with on a commit.
    pub original: String,
    /// Why the text was refused, until it is changed.
    pub error: Option<String>,
    /// The caller's value in the last build.
    given: String,
    last_input: Duration,
}

const BLINK: Duration = Duration::from_millis(500);
/// The caret then stays on, so that an idle window draws nothing. It must be even.
const BLINKS: u32 = 10;

impl<'a> TextField<'a> {
    /// The longest text that a field can edit. More than that is cut off.
    pub const MOST_BYTES: usize = LineEditor::MOST_BYTES;

    /// A field that shows this value until the user types.
    pub fn new(label: &'a str, value: &'a str) -> Self {
        Self {
            label,
            value,
            placeholder: "",
            icon: None,
            width: Size::Fill(1.0),
            autofocus: false,
            navigates: false,
            is_secret: false,
        }
    }

    /// Sets the hint that shows while it is empty.
    pub fn placeholder(self, placeholder: &'a str) -> Self {
        Self {
            placeholder,
            ..self
        }
    }

    /// Puts an icon before the text.
    pub fn icon(self, icon: Icon) -> Self {
        Self {
            icon: Some(icon),
            ..self
        }
    }

    /// It fills the width otherwise.
    pub fn width(self, width: f32) -> Self {
        Self {
            width: Size::Fixed(width),
            ..self
        }
    }

    /// Takes the focus, with everything selected, when it first appears.
    pub fn autofocus(self) -> Self {
        Self {
            autofocus: true,
            ..self
        }
    }

    /// Makes Enter the caller's alone: the field keeps the focus and presses no default button.
    pub fn navigates(self) -> Self {
        Self {
            navigates: true,
            ..self
        }
    }

    /// Shows stars in place of what is typed.
    pub fn secret(self) -> Self {
        Self {
            is_secret: true,
            ..self
        }
    }

    /// Declares it, and says what has happened to it.
    pub fn show(self, ui: &mut Ui) -> TextResponse {
        let id = ui.id((Role::TextInput, self.label));
        if self.autofocus && ui.tree.nodes.get(id).is_none() {
            ui.focus(id);
        }
        ui.explain_if_disabled(id);
        let mut response = TextResponse {
            id,
            changed: None,
            committed: None,
            cancelled: false,
            finished: false,
            key: None,
        };
        let mut typing = ui.typing(id, self.value);
        typing
            .iter_mut()
            .for_each(|typing| typing.editor.is_secret = self.is_secret);
        if let Some(signal) = ui.signal(id)
            && let Some(state) = &mut typing
        {
            let before = state.editor.text().to_owned();
            let rest = ui.edit(id, state, signal);
            if let Some(signal) = &rest {
                self.conclude(ui, state, signal, &mut response);
            }
            response.changed =
                (state.editor.text() != before).then(|| state.editor.text().to_owned());
            typing.take_if(|_| rest == Some(Signal::Blur));
        }

        let shown = typing
            .as_ref()
            .map_or(self.value, |typing| typing.editor.text());
        let shown = if self.is_secret {
            "*".repeat(shown.len())
        } else {
            shown.to_owned()
        };
        let mut spec = ui
            .field_spec(id, self.width, typing.as_deref())
            .named(Role::TextInput, self.label);
        spec = spec.senses(Sense::Slide, Focus::Always).value(&shown);
        ui.node(id, spec, |ui| {
            if let Some(icon) = self.icon {
                ui.icon(icon, ui.theme.colors.text_muted);
            }
            ui.field_text(id, typing.as_deref_mut(), &shown, self.placeholder);
        });
        ui.keep_state(id, typing);
        response
    }

    fn conclude(
        &self,
        ui: &mut Ui,
        typing: &mut Typing,
        signal: &Signal,
        response: &mut TextResponse,
    ) {
        match *signal {
            Signal::Commit => response.committed = typing.commit(),
            Signal::Blur => {
                response.committed = typing.commit();
                response.finished = true;
            }
            Signal::Key(Key::Escape, _) => {
                typing.revert();
                response.cancelled = true;
                response.finished = true;
                ui.leave_field(Key::Escape);
            }
            Signal::Key(Key::Enter, _) => {
                response.committed = typing.commit();
                response.finished = true;
                response.key = Some(Key::Enter);
                if !self.navigates {
                    ui.leave_field(Key::Enter);
                }
            }
            Signal::Key(key, _) => response.key = Some(key),
            _ => {}
        }
    }
}

impl Typing {
    pub fn is_changed(&self) -> bool {
        self.editor.text() != self.original
    }

    /// The text, if it has changed since the last commit.
    pub fn commit(&mut self) -> Option<String> {
        self.is_changed().then(|| {
            self.original = self.editor.text().to_owned();
            self.original.clone()
        })
    }

    pub fn revert(&mut self) {
        self.editor = LineEditor::new(&self.original, self.editor.font);
        self.error = None;
    }

    /// Starts again from some text, all selected.
    pub fn restart(&mut self, text: &str) {
        self.editor = LineEditor::new(text, self.editor.font);
        self.original = self.editor.text().to_owned();
        self.error = None;
    }
}

impl Tree {
    /// Where the selection starts, and the caret, if the field is being edited.
    pub(crate) fn selection_in(&self, field: WidgetId) -> Option<[usize; 2]> {
        let typing: &Typing = self.states.get(&field)?.downcast_ref()?;
        Some(typing.editor.ends())
    }
}

impl Ui<'_> {
    /// A colour for a field that stands out from what is behind it.
    pub(super) fn field_color(&self) -> Color {
        let colors = &self.theme.colors;
        match self.scope.backdrop {
            backdrop if backdrop == colors.field => colors.background,
            backdrop if backdrop == colors.inspector_background => colors.field.mix(backdrop, 0.4),
            _ => colors.field,
        }
    }

    /// The box of a field, whose border answers the pointer.
    pub(super) fn field_style(&self, id: WidgetId) -> Style {
        let (colors, sizes) = (&self.theme.colors, &self.theme.sizes);
        let border = if self.tree.pointer.pressed() == Some(id) {
            colors.accent
        } else if self.is_hovered(id) {
            colors.border.mix(colors.text, 0.15)
        } else if self.scope.layer != LayerKind::Base {
            colors.border
        } else {
            Color::TRANSPARENT
        };
        Style::row()
            .height(self.theme.row_height())
            .padding(sizes.gap + 1.0, 0.0)
            .gap(sizes.gap)
            .radius(sizes.radius - 1.0)
            .background(self.field_color())
            .border(border)
    }

    pub(super) fn field_spec(
        &self,
        id: WidgetId,
        width: Size,
        typing: Option<&Typing>,
    ) -> Spec<'static> {
        let colors = &self.theme.colors;
        let mut style = self.field_style(id);
        if let Some(typing) = typing {
            style = style.border(if typing.error.is_some() {
                colors.danger
            } else {
                colors.accent
            });
        }
        style.layout.size[0] = width;
        let mut spec = Spec::new(style).keys(LineEditor::wants);
        spec.behaviour.types = true;
        spec.behaviour.cursor = Cursor::Text;
        spec
    }

    /// The editing state for some text, all of which is selected.
    pub(super) fn start_typing(&self, value: &str) -> Box<Typing> {
        let editor = LineEditor::new(value, TextStyle::Body.font(self.theme, self.tree.scale));
        Box::new(Typing {
            original: editor.text().to_owned(),
            editor,
            error: None,
            given: value.to_owned(),
            last_input: self.now,
        })
    }

    /// A caret, unless it is between blinks.
    pub(super) fn blinking_caret(
        &mut self,
        caret: Rect,
        last_input: Duration,
    ) -> Option<Primitive> {
        let idle = self.now.saturating_sub(last_input);
        let blinks = (idle.as_nanos() / BLINK.as_nanos()).min(BLINKS.into()) as u32;
        if blinks < BLINKS {
            self.wake_at(last_input + BLINK * (blinks + 1));
        }
        blinks
            .is_multiple_of(2)
            .then(|| Primitive::rect(caret, self.theme.colors.text))
    }

    /// Takes a field's editing state, and starts one if the field has just got the focus.
    pub(super) fn typing(&mut self, id: WidgetId, value: &str) -> Option<Box<Typing>> {
        let font = TextStyle::Body.font(self.theme, self.tree.scale);
        let Some(mut typing) = self
            .take_state::<Typing>(id)
            .filter(|_| self.disabled.is_none())
        else {
            let is_focused = self.tree.focus.current == Some(id) && self.disabled.is_none();
            return is_focused.then(|| self.start_typing(value));
        };
        typing.editor.font = font;
        if typing.given != value {
            value.clone_into(&mut typing.given);
            if typing.editor.text() != value {
                typing.restart(value);
            }
        }
        Some(typing)
    }

    /// Applies a signal to the text, or hands it back if its meaning is up to the field.
    pub(super) fn edit(
        &mut self,
        id: WidgetId,
        typing: &mut Typing,
        signal: Signal,
    ) -> Option<Signal> {
        let left = self.rect(id.child("text")).min.x;
        let (fonts, editor) = (&self.tree.fonts, &mut typing.editor);
        typing.last_input = self.now;
        match signal {
            Signal::Press(press) => {
                editor.press(fonts, press.at.x - left, press.count, press.modifiers.shift)
            }
            // A tremor during a double click should not undo its selection.
            Signal::Drag { from, to } if from.distance(to) > 2.0 => editor.drag(fonts, to.x - left),
            Signal::Insert(text) => editor.insert(&text),
            Signal::Select(ends) => editor.select(ends),
            Signal::Preedit(text, cursor) => editor.compose(&text, cursor),
            Signal::Key(..) if editor.is_composing() => {}
            Signal::Key(
                Key::Enter | Key::Escape | Key::Up | Key::Down | Key::PageUp | Key::PageDown,
                _,
            )
            | Signal::Commit
            | Signal::Blur => return Some(signal),
            Signal::Key(key, modifiers) => {
                editor.key(fonts, key, modifiers, &mut self.tree.effects)
            }
            _ => return None,
        }
        typing.error = None;
        None
    }

    /// After Enter or Escape, passes the key to the dialog or else gives the focus back.
    pub(super) fn leave_field(&mut self, key: Key) {
        if self.scope.layer == LayerKind::Modal {
            self.tree.offer_to_scope(key);
        } else {
            self.tree.release_focus();
        }
    }

    /// The part of a field that shows its value, or the text being typed.
    pub(super) fn field_text(
        &mut self,
        field: WidgetId,
        typing: Option<&mut Typing>,
        value: &str,
        placeholder: &str,
    ) {
        let id = field.child("text");
        let style = Style::row().fill().min_width(self.theme.fonts.body);
        let colors = &self.theme.colors;
        let Some(typing) = typing else {
            self.leaf(id, Spec::new(style));
            let (text, color) = if value.is_empty() {
                (placeholder, colors.text_muted)
            } else {
                (value, colors.text)
            };
            return self.set_text(
                id,
                text,
                TextStyle::Body.font(self.theme, self.tree.scale),
                color,
                false,
            );
        };
        self.leaf(id, Spec::new(style).measuring());
        let (rect, hairline) = (self.rect(id), self.pixels(1.0));
        let mut drawing = Vec::new();
        let editor = &mut typing.editor;
        let caret = editor.draw(
            &self.tree.fonts,
            colors,
            rect.size(),
            hairline,
            &mut drawing,
        );
        if editor.text().is_empty() && !editor.is_composing() {
            let text = self.tree.fonts.shape(
                placeholder,
                editor.font,
                Overflow::Ellipsis(rect.size().x as u32),
            );
            drawing.push(Primitive::Text {
                at: caret.min,
                text,
                color: colors.text_muted,
            });
        }
        drawing.extend(self.blinking_caret(caret, typing.last_input));
        self.set_drawing(id, drawing);
        self.tree.effects.caret = Some(caret.translated(rect.min));
        if let Some(error) = &typing.error {
            self.show_error(field, error);
        }
    }
}
