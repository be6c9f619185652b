//! An editor for source code of any length, of which only the lines in view are shaped and drawn.

mod completion;
mod drawing;

use std::{ops::Range, time::Duration};

use accesskit::Role;
use glam::{Vec2, vec2};
use maquette_geom::{Color, Rect};

pub use self::completion::Completion;
use self::{completion::Completions, drawing::Cells};
use crate::{
    Cursor, Key, Modifiers, Style, TextBuffer, Ui, WidgetId,
    node::{Focus, Sense},
    signal::Signal,
    text_buffer::is_in_word,
    ui::Spec,
};

/// Some bytes of the text, and a colour for them.
pub type Span = (Range<usize>, Color);

/// Fills its parent with the text of a [`TextBuffer`], and changes that as the user types.
#[must_use]
pub struct CodeEditor<'a> {
    label: &'a str,
    is_read_only: bool,
    takes_focus: bool,
    underlined: &'a [Span],
    highlighted: &'a str,
    colors: &'a dyn Fn(&str, Range<usize>) -> Vec<Span>,
    complete: &'a dyn Fn(&TextBuffer) -> Vec<Completion>,
}

/// What has happened in a code editor that its caller may act on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CodeEvent {
    /// The text has changed.
    Edited {
        /// Whether this goes on with the word that the last edit typed or erased, so that the two
        /// should be undone together.
        continues: bool,
    },
    /// A click with Ctrl held, which has moved the caret.
    FollowedLink,
    /// F3, F12, Escape, or Ctrl with F, H or `/`.
    Key(Key, Modifiers),
}

#[derive(Default)]
struct State {
    /// Text that an input method is composing.
    preedit: String,
    completions: Completions,
    /// The caret after the last edit, if that typed or erased a single letter.
    run_end: Option<usize>,
    last_input: Duration,
}

impl<'a> CodeEditor<'a> {
    /// An editor for plain text.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            is_read_only: false,
            takes_focus: false,
            underlined: &[],
            highlighted: "",
            colors: &|_, _| Vec::new(),
            complete: &|_| Vec::new(),
        }
    }

    /// Lets the text be selected and copied, but not changed.
    pub fn read_only(self, is_read_only: bool) -> Self {
        Self {
            is_read_only,
            ..self
        }
    }

    /// Moves the focus to it in this build.
    pub fn takes_focus(self, takes_focus: bool) -> Self {
        Self {
            takes_focus,
            ..self
        }
    }

    /// Underlines some spans, and colours the numbers of their lines.
    pub fn underlined(self, underlined: &'a [Span]) -> Self {
        Self { underlined, ..self }
    }

    /// Marks each place in view that has this text, in any letter case.
    pub fn highlighted(self, highlighted: &'a str) -> Self {
        Self {
            highlighted,
            ..self
        }
    }

    /// Colours the text. The function is given all of it and the bytes in view, and returns spans in order.
    pub fn colors(self, colors: &'a dyn Fn(&str, Range<usize>) -> Vec<Span>) -> Self {
        Self { colors, ..self }
    }

    /// Offers what a function returns in place of the word at the caret, as that is typed.
    pub fn completing(self, complete: &'a dyn Fn(&TextBuffer) -> Vec<Completion>) -> Self {
        Self { complete, ..self }
    }

    /// Declares it, and says what has happened.
    pub fn show(self, ui: &mut Ui, buffer: &mut TextBuffer) -> Option<CodeEvent> {
        let id = ui.id((Role::MultilineTextInput, self.label));
        let known = ui.take_state::<State>(id);
        let (cells, rect) = (Cells::new(ui, buffer), ui.rect(id));
        if known.is_some() {
            buffer.scroll[0] = ui.tree.nodes[id].scroll.offset / f64::from(cells.size.y);
        }
        let (mut state, before) = (
            known.unwrap_or_default(),
            (buffer.revision(), buffer.caret()),
        );
        if state.completions.take_click(ui, id, buffer) || self.takes_focus {
            ui.focus(id);
        }

        let signal = ui.signal(id);
        let is_letter = signal.as_ref().is_some_and(types_or_erases_a_letter);
        let mut event =
            signal.and_then(|signal| self.react(ui, signal, (&cells, rect), buffer, &mut state));
        if buffer.revision() != before.0 {
            let run_end =
                std::mem::replace(&mut state.run_end, is_letter.then_some(buffer.caret()));
            event = Some(CodeEvent::Edited {
                continues: is_letter && run_end == Some(before.1),
            });
        }
        cells.scroll(buffer, rect);

        let line = &buffer.text()[buffer.line(buffer.line_at(buffer.caret()))];
        let style = Style::column()
            .fill()
            .scrolling()
            .background(ui.theme.colors.background);
        let mut spec = Spec::new(style)
            .named(Role::MultilineTextInput, self.label)
            .value(line)
            .senses(Sense::Slide, Focus::Always)
            .keys(wants_key)
            .measuring();
        (spec.behaviour.types, spec.behaviour.pans) = (true, true);
        spec.behaviour.cursor = Cursor::Text;
        // A node is measured for scrolling only if it has something in it.
        ui.node(id, spec, |ui| ui.space(0.0));
        let scroll = &mut ui.tree.nodes[id].scroll;
        let old = *scroll;
        scroll.offset = buffer.scroll[0] * f64::from(cells.size.y);
        scroll.unbuilt = [
            0.0,
            (buffer.line_count() + 1) as f64 * f64::from(cells.size.y),
        ];
        ui.tree.stale.layout |= *scroll != old;

        let has_focus = ui.tree.focus.current == Some(id);
        let mut drawing = cells.draw(ui, &self, buffer, rect.size());
        let caret = cells.caret(buffer, ui.pixels(1.0));
        if has_focus {
            drawing.extend(cells.draw_preedit(ui, &state.preedit, caret));
            drawing.extend(ui.blinking_caret(caret, state.last_input));
            ui.tree.effects.caret = Some(caret.translated(rect.min));
        }
        ui.set_drawing(id, drawing);
        state
            .completions
            .show(ui, id, rect.min + vec2(caret.min.x, caret.max.y));
        ui.keep_state(id, Some(state));
        event
    }

    fn react(
        &self,
        ui: &mut Ui,
        signal: Signal,
        (cells, rect): (&Cells, Rect),
        buffer: &mut TextBuffer,
        state: &mut State,
    ) -> Option<CodeEvent> {
        let offset_at = |buffer: &TextBuffer, at: Vec2| cells.offset_at(buffer, at - rect.min);
        state.last_input = ui.now;
        match signal {
            Signal::Press(press) => {
                let offset = offset_at(buffer, press.at);
                state.completions.close();
                match press.count {
                    1 => buffer.move_caret(offset, press.modifiers.shift),
                    2 => buffer.select(buffer.word_at(offset)),
                    _ => buffer.select(buffer.line(buffer.line_at(offset))),
                }
                return press.modifiers.ctrl.then_some(CodeEvent::FollowedLink);
            }
            // A tremor during a double click should not undo its selection.
            Signal::Drag { from, to } if from.distance(to) > 2.0 => {
                buffer.move_caret(offset_at(buffer, to), true)
            }
            Signal::Pan(pixels) => {
                buffer.scroll[1] = (buffer.scroll[1] - f64::from(pixels / cells.size.x)).max(0.0)
            }
            Signal::Preedit(text, _) if !self.is_read_only => state.preedit = text,
            Signal::Insert(text) if !self.is_read_only => {
                state.preedit.clear();
                buffer.insert(&text);
                let typed = buffer.caret() - buffer.word_at(buffer.caret()).start;
                match text.chars().count() == 1 && typed >= 2 {
                    true => state.completions.open((self.complete)(buffer), buffer),
                    false => state.completions.close(),
                }
            }
            Signal::Key(key, modifiers) if state.preedit.is_empty() => {
                let page = (rect.size().y / cells.size.y).max(2.0) as usize - 1;
                return self.press_key(ui, (key, modifiers), page, buffer, &mut state.completions);
            }
            Signal::Blur => state.preedit.clear(),
            _ => {}
        }
        None
    }

    fn press_key(
        &self,
        ui: &mut Ui,
        (key, modifiers): (Key, Modifiers),
        page: usize,
        buffer: &mut TextBuffer,
        completions: &mut Completions,
    ) -> Option<CodeEvent> {
        if completions.take_key(key, buffer) {
            return None;
        }
        completions.close();
        if buffer.navigate(key, modifiers, page)
            || !self.is_read_only && buffer.edit(key, modifiers)
        {
            return None;
        }
        match key {
            Key::Function(_) | Key::Escape => return Some(CodeEvent::Key(key, modifiers)),
            _ if !modifiers.ctrl => {}
            Key::Char('a') => buffer.select(0..buffer.text().len()),
            Key::Char('c' | 'x') if !buffer.selection().is_empty() => {
                ui.tree.effects.copy = Some(buffer.text()[buffer.selection()].to_owned());
                if key == Key::Char('x') && !self.is_read_only {
                    buffer.insert("");
                }
            }
            Key::Char('v') => ui.tree.effects.request_paste = true,
            Key::Space if !self.is_read_only => completions.open((self.complete)(buffer), buffer),
            Key::Char('f' | 'h' | '/') => return Some(CodeEvent::Key(key, modifiers)),
            _ => {}
        }
        None
    }
}

fn types_or_erases_a_letter(signal: &Signal) -> bool {
    match signal {
        Signal::Insert(text) => text.chars().count() == 1 && text.starts_with(is_in_word),
        Signal::Key(key, _) => matches!(key, Key::Backspace | Key::Delete),
        _ => false,
    }
}

/// Undo and redo are left for the keymap, since the history is the caller's.
fn wants_key(key: Key, modifiers: Modifiers) -> bool {
    let is_plain = !modifiers.ctrl && !modifiers.alt;
    match key {
        Key::Char('a' | 'c' | 'f' | 'h' | 'v' | 'x' | '/') | Key::Space => !modifiers.alt,
        Key::Char(_) | Key::Tab | Key::PageUp | Key::PageDown => is_plain,
        Key::Function(number) => matches!(number, 3 | 12),
        Key::Menu | Key::Other => false,
        _ => true,
    }
}

/// The id of the row of the completion list at an index.
fn completion_id(editor: WidgetId, index: usize) -> WidgetId {
    editor.child(("completion", index))
}
