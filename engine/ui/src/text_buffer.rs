//! Many lines of text being edited, with their selection.
//!
//! Offsets are bytes. Columns are the cells of a fixed-width font. There is no undo here, since the
//! owner of a buffer keeps its text in a history of its own.

use std::ops::Range;

use crate::{Key, Modifiers};

const INDENT: &str = "    ";

/// The text that a [`CodeEditor`](crate::CodeEditor) shows and changes.
#[derive(Clone, Debug)]
pub struct TextBuffer {
    text: String,
    /// Where each line starts. There is always one.
    starts: Vec<usize>,
    anchor: usize,
    caret: usize,
    /// The column that moving up and down returns to, after a line that is too short.
    goal: Option<usize>,
    /// Counts the changes to the text.
    revision: u64,
    /// Whether the caret has moved since it was last scrolled into view.
    pub(crate) has_moved: bool,
    /// The first line and the first column in view.
    pub(crate) scroll: [f64; 2],
}

impl TextBuffer {
    /// Text whose lines end in `\n`, with the caret at its start.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            starts: [0].into_iter().chain(line_starts(text, 0)).collect(),
            anchor: 0,
            caret: 0,
            goal: None,
            revision: 0,
            has_moved: false,
            scroll: [0.0; 2],
        }
    }

    /// All of the text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A number that changes whenever the text does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Where typing goes.
    pub fn caret(&self) -> usize {
        self.caret
    }

    /// The selected bytes, which may be none.
    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    /// Selects some bytes, with the caret at their end, and scrolls to them.
    pub fn select(&mut self, bytes: Range<usize>) {
        self.move_caret(bytes.start, false);
        self.move_caret(bytes.end, true);
    }

    /// Replaces some bytes, and leaves the caret after the new ones.
    pub fn replace(&mut self, bytes: Range<usize>, text: &str) {
        let (first, last) = (self.line_at(bytes.start), self.line_at(bytes.end));
        for start in &mut self.starts[last + 1..] {
            *start = *start - bytes.len() + text.len();
        }
        self.starts
            .splice(first + 1..=last, line_starts(text, bytes.start));
        self.revision += u64::from(self.text[bytes.clone()] != *text);
        self.text.replace_range(bytes.clone(), text);
        self.move_caret(bytes.start + text.len(), false);
    }

    /// Takes other text, as after an undo, and puts the caret after the part that differs.
    pub fn set_text(&mut self, text: &str) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let start = text.floor_char_boundary(same);
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = text.ceil_char_boundary(new.len() - ends.take_while(|(a, b)| a == b).count());
        if old != new {
            self.replace(start..old.len() - (new.len() - end), &text[start..end]);
        }
    }

    /// The line and the character within it of an offset, both from 1.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let line = self.line_at(offset);
        (
            line + 1,
            self.text[self.starts[line]..offset].chars().count() + 1,
        )
    }

    /// The letters, digits and underscores on both sides of an offset.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let before = self.text[..offset].trim_end_matches(is_in_word);
        let after = self.text[offset..].trim_start_matches(is_in_word);
        before.len()..self.text.len() - after.len()
    }

    /// Puts a prefix on each selected line or, if they all have it, takes it off.
    pub fn toggle_prefix(&mut self, prefix: &str) {
        let mut lines = self.text[self.selected_lines()].split('\n');
        if lines.all(|line| line.trim_start().starts_with(prefix)) {
            self.rewrite_lines(|line| line.replacen(prefix, "", 1));
        } else {
            self.rewrite_lines(|line| format!("{prefix}{line}"));
        }
    }

    pub(crate) fn line_count(&self) -> usize {
        self.starts.len()
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its ending.
    pub(crate) fn line(&self, line: usize) -> Range<usize> {
        let next = self.starts.get(line + 1);
        self.starts[line]..next.map_or(self.text.len(), |next| next - 1)
    }

    /// Each character of a line, with its offset and the columns that it takes.
    pub(crate) fn cells(&self, line: usize) -> impl Iterator<Item = (usize, char, Range<usize>)> {
        let (bytes, mut column) = (self.line(line), 0);
        self.text[bytes.clone()]
            .char_indices()
            .map(move |(offset, letter)| {
                let start = column;
                column += match letter {
                    '\t' => INDENT.len() - column % INDENT.len(),
                    // East Asian scripts and emoji are twice as wide.
                    '\u{2E80}'.. => 2,
                    _ => 1,
                };
                (bytes.start + offset, letter, start..column)
            })
    }

    pub(crate) fn column_at(&self, offset: usize) -> usize {
        let before = self
            .cells(self.line_at(offset))
            .take_while(|cell| cell.0 < offset);
        before.last().map_or(0, |(.., columns)| columns.end)
    }

    /// The offset that is nearest to a place. Past the last line, that is the end of the text.
    pub(crate) fn offset_at(&self, line: usize, column: f64) -> usize {
        if line >= self.line_count() {
            return self.text.len();
        }
        let mut cells = self.cells(line);
        let under = cells.find(|(.., columns)| column * 2.0 < (columns.start + columns.end) as f64);
        under.map_or(self.line(line).end, |(offset, ..)| offset)
    }

    /// Puts the caret at an offset. If that `extends` the selection, its other end stays.
    pub fn move_caret(&mut self, to: usize, extends: bool) {
        (self.caret, self.goal, self.has_moved) = (self.text.floor_char_boundary(to), None, true);
        if !extends {
            self.anchor = self.caret;
        }
    }

    /// Types or pastes over the selection. A closing brace that starts its line moves out a level.
    pub(crate) fn insert(&mut self, text: &str) {
        let mut bytes = self.selection();
        let before = &self.text[self.starts[self.line_at(bytes.start)]..bytes.start];
        if text == "}" && before.trim().is_empty() && before.ends_with(INDENT) {
            bytes.start -= INDENT.len();
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.replace(
            bytes,
            &text.replace(
                |letter: char| letter.is_control() && !"\t\n".contains(letter),
                "",
            ),
        );
    }

    /// Moves the caret, if the key is one that does. `page` is the number of lines in view.
    pub fn navigate(&mut self, key: Key, modifiers: Modifiers, page: usize) -> bool {
        let (selection, line) = (self.selection(), self.line_at(self.caret));
        let collapses = !selection.is_empty() && !modifiers.shift;
        let goal = self.goal.unwrap_or_else(|| self.column_at(self.caret));
        let on_line =
            |line: Option<usize>| line.map_or(0, |line| self.offset_at(line, goal as f64));
        let to = match key {
            Key::Left if collapses => selection.start,
            Key::Right if collapses => selection.end,
            Key::Left => self.previous(modifiers.ctrl),
            Key::Right => self.next(modifiers.ctrl),
            Key::Up => on_line(line.checked_sub(1)),
            Key::Down => on_line(Some(line + 1)),
            Key::PageUp => on_line(line.checked_sub(page)),
            Key::PageDown => on_line(Some(line + page)),
            Key::Home if modifiers.ctrl => 0,
            Key::End if modifiers.ctrl => self.text.len(),
            Key::Home => match self.starts[line] + self.indent(line).len() {
                first if first == self.caret => self.starts[line],
                first => first,
            },
            Key::End => self.line(line).end,
            _ => return false,
        };
        self.move_caret(to, modifiers.shift);
        self.goal =
            matches!(key, Key::Up | Key::Down | Key::PageUp | Key::PageDown).then_some(goal);
        true
    }

    /// Changes the text, if the key is one that does.
    pub fn edit(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let selection = self.selection();
        match key {
            Key::Backspace | Key::Delete if !selection.is_empty() => self.replace(selection, ""),
            Key::Backspace => self.replace(self.previous(modifiers.ctrl)..self.caret, ""),
            Key::Delete => self.replace(self.caret..self.next(modifiers.ctrl), ""),
            Key::Enter => {
                let line = self.line_at(selection.start);
                let before = &self.text[self.starts[line]..selection.start];
                let kept = &before[..self.indent(line).len().min(before.len())];
                let added = if before.trim_end().ends_with('{') {
                    INDENT
                } else {
                    ""
                };
                self.replace(selection, &format!("\n{kept}{added}"));
            }
            Key::Tab if modifiers.shift => self.rewrite_lines(|line| {
                let spaces = line
                    .bytes()
                    .take(INDENT.len())
                    .take_while(|&byte| byte == b' ');
                line.strip_prefix('\t')
                    .unwrap_or(&line[spaces.count()..])
                    .to_owned()
            }),
            Key::Tab if self.text[selection.clone()].contains('\n') => {
                self.rewrite_lines(|line| format!("{INDENT}{line}"))
            }
            Key::Tab => self.insert(&INDENT[self.column_at(selection.start) % INDENT.len()..]),
            _ => return false,
        }
        true
    }

    fn indent(&self, line: usize) -> &str {
        let text = &self.text[self.line(line)];
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    /// The offset of the character before the caret, or of the start of the word before it.
    fn previous(&self, by_word: bool) -> usize {
        let mut before = &self.text[..self.caret];
        if by_word {
            before = before.trim_end_matches([' ', '\t']);
        }
        match by_word && before.ends_with(is_in_word) {
            true => before.trim_end_matches(is_in_word).len(),
            false => before.floor_char_boundary(before.len().saturating_sub(1)),
        }
    }

    /// The offset after the character at the caret, or after the next word.
    fn next(&self, by_word: bool) -> usize {
        let mut after = &self.text[self.caret..];
        if by_word {
            after = after.trim_start_matches([' ', '\t']);
        }
        let start = self.text.len() - after.len();
        match by_word && after.starts_with(is_in_word) {
            true => self.word_at(start).end,
            false => start + after.chars().next().map_or(0, char::len_utf8),
        }
    }

    /// The whole lines that the selection touches. One that it only reaches the start of is left out.
    fn selected_lines(&self) -> Range<usize> {
        let Range { start, end } = self.selection();
        let last = self.line_at(end.saturating_sub(1).max(start));
        self.starts[self.line_at(start)]..self.line(last).end
    }

    fn rewrite_lines(&mut self, rewrite: impl Fn(&str) -> String) {
        let (bytes, has_selection) = (self.selected_lines(), self.anchor != self.caret);
        let lines = Vec::from_iter(self.text[bytes.clone()].split('\n').map(rewrite));
        self.replace(bytes.clone(), &lines.join("\n"));
        if has_selection {
            self.anchor = bytes.start;
        }
    }
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The offset after each line ending of some text that itself starts at `offset`.
fn line_starts(text: &str, offset: usize) -> impl Iterator<Item = usize> {
    text.match_indices('\n')
        .map(move |(end, _)| offset + end + 1)
}
