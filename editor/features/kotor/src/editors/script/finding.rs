//! Finding and replacing text in a script, in any letter case.

use std::ops::Range;

use maquette_draw::Icon;
use maquette_ui::{Key, Label, PushButton, Style, TextBuffer, TextField, Ui};

use crate::editors::toolbar;

#[derive(Default)]
pub struct FindBar {
    wanted: String,
    replacement: String,
    takes_focus: bool,
    /// The places that have the text, with the revision of the buffer and the text that they are for.
    found: (u64, String, Vec<Range<usize>>),
}

impl FindBar {
    pub fn wanted(&self) -> &str {
        &self.wanted
    }

    /// Takes the focus, and looks for what was selected if that is within one line.
    pub fn start(&mut self, selected: &str) {
        self.takes_focus = true;
        if !selected.is_empty() && !selected.contains('\n') {
            selected.clone_into(&mut self.wanted);
        }
    }

    /// Selects the next place, or the previous one, going round at the ends.
    pub fn step(&self, buffer: &mut TextBuffer, goes_back: bool) {
        let selection = buffer.selection();
        self.select_from(
            buffer,
            if goes_back {
                selection.start
            } else {
                selection.end
            },
            goes_back,
        );
    }

    /// Returns whether it is still open.
    pub fn show(&mut self, ui: &mut Ui, buffer: &mut TextBuffer, is_read_only: bool) -> bool {
        let (width, mut is_open) = (ui.theme().fonts.body * 13.0, true);
        toolbar(ui, "find", |ui| {
            let field = TextField::new("Text to find", &self.wanted).placeholder("Find");
            let typed = field.width(width).navigates().show(ui);
            if std::mem::take(&mut self.takes_focus) {
                ui.focus(typed.id);
            }
            let has_changed = typed.changed.map(|text| self.wanted = text).is_some();
            self.search(buffer);
            if has_changed {
                self.select_from(buffer, buffer.selection().start, false);
            } else if typed.key == Some(Key::Enter) {
                self.step(buffer, ui.modifiers().shift);
            }
            let nothing = self.found.2.is_empty().then_some("Nothing is found");
            for (icon, title, keys, goes_back) in [
                (Icon::ArrowUp, "Find Previous", "Shift+F3", true),
                (Icon::ArrowDown, "Find Next", "F3", false),
            ] {
                if PushButton::icon_only(icon, title)
                    .shortcut(keys)
                    .disabled(nothing)
                    .show(ui)
                    .clicked()
                {
                    self.step(buffer, goes_back);
                }
            }
            if !is_read_only {
                self.replace_ui(ui, buffer, width, nothing);
            }
            is_open = !typed.cancelled
                && !PushButton::icon_only(Icon::X, "Close Find")
                    .show(ui)
                    .clicked();
            ui.group(
                "count",
                Style::row().min_height(ui.theme().button_height()),
                |ui| {
                    Label::new(&format!("{} found", self.found.2.len()))
                        .muted()
                        .show(ui);
                },
            );
        });
        is_open
    }

    fn replace_ui(
        &mut self,
        ui: &mut Ui,
        buffer: &mut TextBuffer,
        width: f32,
        nothing: Option<&str>,
    ) {
        let field = TextField::new("Replacement", &self.replacement).placeholder("Replace with");
        field
            .width(width)
            .show(ui)
            .changed
            .into_iter()
            .for_each(|text| self.replacement = text);
        if PushButton::new("Replace")
            .disabled(nothing)
            .show(ui)
            .clicked()
        {
            if self.found.2.contains(&buffer.selection()) {
                buffer.replace(buffer.selection(), &self.replacement);
                self.search(buffer);
            }
            self.step(buffer, false);
        }
        if PushButton::new("Replace All")
            .disabled(nothing)
            .show(ui)
            .clicked()
        {
            let (mut text, mut end) = (String::new(), 0);
            for place in &self.found.2 {
                text.extend([&buffer.text()[end..place.start], &self.replacement]);
                end = place.end;
            }
            buffer.replace(0..end, &text);
        }
    }

    fn search(&mut self, buffer: &TextBuffer) {
        if (self.found.0, &self.found.1) != (buffer.revision(), &self.wanted) {
            let (text, wanted) = (
                buffer.text().to_ascii_lowercase(),
                self.wanted.to_ascii_lowercase(),
            );
            let starts = text
                .match_indices(&wanted)
                .take_while(|_| !wanted.is_empty());
            let places = starts
                .map(|(start, _)| start..start + wanted.len())
                .collect();
            self.found = (buffer.revision(), self.wanted.clone(), places);
        }
    }

    fn select_from(&self, buffer: &mut TextBuffer, offset: usize, goes_back: bool) {
        let places = &self.found.2;
        let next = places.partition_point(|place| place.start < offset) + places.len();
        if let Some(index) = next
            .checked_sub(goes_back.into())
            .and_then(|index| index.checked_rem(places.len()))
        {
            buffer.select(places[index].clone());
        }
    }
}
