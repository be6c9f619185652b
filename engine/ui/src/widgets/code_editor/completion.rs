//! The list of words that a code editor offers while one is being typed.

use accesskit::Role;
use glam::Vec2;
use maquette_geom::Color;

use super::completion_id;
use crate::{
    Key, Label, Style, TextBuffer, Ui, WidgetId,
    node::{Anchor, Focus, LayerKind, Sense},
    ui::Spec,
};

const ROWS: usize = 8;

/// A word that can take the place of the one at the caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The word.
    pub text: String,
    /// A few words that are shown after it, such as its type.
    pub detail: String,
}

/// The list is open while it has any items.
#[derive(Default)]
pub struct Completions {
    items: Vec<Completion>,
    chosen: usize,
}

impl Completions {
    /// A word that has been typed in full opens no list, so that Enter still starts a new line.
    pub fn open(&mut self, items: Vec<Completion>, buffer: &TextBuffer) {
        let typed = &buffer.text()[buffer.word_at(buffer.caret())];
        *self = Self { items, chosen: 0 };
        if self.items.iter().any(|item| item.text == typed) {
            self.close();
        }
    }

    pub fn close(&mut self) {
        self.items.clear();
    }

    /// Returns whether the key was for the list.
    pub fn take_key(&mut self, key: Key, buffer: &mut TextBuffer) -> bool {
        let count = self.items.len();
        match key {
            _ if count == 0 => return false,
            Key::Down => self.chosen = (self.chosen + 1) % count,
            Key::Up => self.chosen = (self.chosen + count - 1) % count,
            Key::Enter | Key::Tab => self.accept(self.chosen, buffer),
            Key::Escape => self.close(),
            _ => return false,
        }
        true
    }

    /// Returns whether a row has been pressed, which took the focus from the editor.
    pub fn take_click(&mut self, ui: &mut Ui, editor: WidgetId, buffer: &mut TextBuffer) -> bool {
        let pressed = self
            .shown()
            .find(|&index| ui.signal(completion_id(editor, index)).is_some());
        pressed
            .inspect(|&index| self.accept(index, buffer))
            .is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, editor: WidgetId, at: Vec2) {
        let is_pressed = |index| ui.tree.pointer.pressed() == Some(completion_id(editor, index));
        if ui.tree.focus.current != Some(editor) && !self.shown().any(is_pressed) {
            self.close();
        }
        if self.items.is_empty() {
            return;
        }
        let (theme, root) = (ui.theme, editor.child("completions"));
        let style = Style::column()
            .padding(3.0, 3.0)
            .width(theme.fonts.body * 28.0);
        let spec = Spec::new(style.floating(theme)).named(Role::ListBox, "Completions");
        ui.layer(root, LayerKind::Toasts, Anchor::Point(at), spec, |ui| {
            for index in self.shown() {
                let (id, item) = (completion_id(editor, index), &self.items[index]);
                let resting = if index == self.chosen {
                    theme.colors.selected
                } else {
                    Color::TRANSPARENT
                };
                let row = Style::row()
                    .fill_width()
                    .height(theme.row_height())
                    .padding(theme.sizes.gap, 0.0)
                    .gap(theme.sizes.padding)
                    .background(ui.reactive(id, resting));
                let spec = Spec::new(row)
                    .named(Role::ListBoxOption, &item.text)
                    .selected(Some(index == self.chosen))
                    .senses(Sense::Pick, Focus::Never);
                ui.node(id, spec, |ui| {
                    Label::caption(&item.text).fill_width().show(ui);
                    Label::caption(&item.detail).small().show(ui);
                });
            }
        });
    }

    /// The items in view, which end with the chosen one once that is past the first few.
    fn shown(&self) -> std::ops::Range<usize> {
        let first = (self.chosen + 1).saturating_sub(ROWS);
        first..(first + ROWS).min(self.items.len())
    }

    fn accept(&mut self, index: usize, buffer: &mut TextBuffer) {
        let word = buffer.word_at(buffer.caret());
        buffer.replace(word.start..buffer.caret(), &self.items[index].text);
        self.close();
    }
}
