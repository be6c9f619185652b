//! One line of text being edited: its selection, history and composition.
//!
//! The text and the two ends of the selection are plain data, which makes undo a matter of keeping
//! copies and lets a pre-edit be spliced in for display. cosmic-text's `Editor` supplies the
//! motions, which need to know graphemes, words and writing direction.

use std::{mem, ops::Range};

use cosmic_text::{Action, Cursor, Edit, Editor, Motion, Selection};
use glam::{Vec2, vec2};
use maquette_draw::{Font, Fonts, Overflow, Primitive, Text};
use maquette_geom::Rect;

use crate::{Colors, Effects, Key, Modifiers};

pub(crate) struct LineEditor {
    pub font: Font,
    pub is_secret: bool,
    line: Line,
    undo: Vec<Line>,
    redo: Vec<Line>,
    /// The last change typed part of a word, so the next one joins its undo step.
    is_mid_word: bool,
    /// Text that an input method is composing, and the byte offset of its caret.
    preedit: Option<(String, usize)>,
    /// How far the text has moved left to keep the caret in view.
    scroll: f32,
}

/// Offsets are bytes, on character boundaries.
#[derive(Clone, Default)]
struct Line {
    text: String,
    caret: usize,
    anchor: usize,
}

impl LineEditor {
    pub const MOST_BYTES: usize = 4096;
    const MOST_STEPS: usize = 200;

    /// Starts with everything selected.
    pub fn new(text: &str, font: Font) -> Self {
        let mut line = Line::default();
        line.replace_selection(text);
        line.anchor = 0;
        Self {
            font,
            line,
            is_secret: false,
            undo: Vec::new(),
            redo: Vec::new(),
            is_mid_word: false,
            preedit: None,
            scroll: 0.0,
        }
    }

    /// Whether a field keeps a key from the keymap.
    pub fn wants(key: Key, modifiers: Modifiers) -> bool {
        match key {
            Key::Char('a' | 'c' | 'v' | 'x' | 'y' | 'z') if modifiers.ctrl => true,
            Key::Char(_) | Key::Space => !modifiers.ctrl && !modifiers.alt,
            Key::Function(_) | Key::Tab | Key::Menu | Key::Other => false,
            _ => true,
        }
    }

    pub fn text(&self) -> &str {
        &self.line.text
    }

    pub fn is_composing(&self) -> bool {
        self.preedit.is_some()
    }

    /// Where the selection starts, and the caret.
    pub fn ends(&self) -> [usize; 2] {
        [self.line.anchor, self.line.caret]
    }

    pub fn select(&mut self, [anchor, caret]: [usize; 2]) {
        self.is_mid_word = false;
        self.move_caret(anchor, false);
        self.move_caret(caret, true);
    }

    pub fn select_all(&mut self) {
        self.select([0, self.line.text.len()]);
    }

    pub fn insert(&mut self, text: &str) {
        self.preedit = None;
        let is_letter = text.chars().count() == 1 && !text.starts_with(' ');
        if !(is_letter && self.is_mid_word && self.line.selection().is_empty()) {
            self.begin_step();
        }
        self.line
            .replace_selection(text.trim_end_matches(['\r', '\n']));
        self.is_mid_word = is_letter;
    }

    pub fn compose(&mut self, text: &str, cursor: Option<(usize, usize)>) {
        let text = printable(text, Self::MOST_BYTES);
        let caret = text.floor_char_boundary(cursor.map_or(usize::MAX, |(_, end)| end));
        self.preedit = (!text.is_empty()).then_some((text, caret));
    }

    pub fn key(&mut self, fonts: &Fonts, key: Key, modifiers: Modifiers, effects: &mut Effects) {
        self.is_mid_word = false;
        let by = |character, word| if modifiers.ctrl { word } else { character };
        match key {
            Key::Left => self.step(fonts, by(Motion::Left, Motion::LeftWord), modifiers),
            Key::Right => self.step(fonts, by(Motion::Right, Motion::RightWord), modifiers),
            Key::Home => self.move_caret(0, modifiers.shift),
            Key::End => self.move_caret(self.line.text.len(), modifiers.shift),
            Key::Backspace => self.delete(fonts, by(Motion::Previous, Motion::PreviousWord)),
            Key::Delete => self.delete(fonts, by(Motion::Next, Motion::NextWord)),
            _ if !modifiers.ctrl => {}
            Key::Char('a') => self.select_all(),
            Key::Char('c' | 'x') if !self.line.selection().is_empty() => {
                effects.copy = Some(self.line.text[self.line.selection()].to_owned());
                if key == Key::Char('x') {
                    self.insert("");
                }
            }
            Key::Char('v') => effects.request_paste = true,
            Key::Char('z') if !modifiers.shift => self.line.travel(&mut self.undo, &mut self.redo),
            Key::Char('y' | 'z') => self.line.travel(&mut self.redo, &mut self.undo),
            _ => {}
        }
    }

    /// Places the caret, or selects a word or everything. `x` is from the left of the field.
    pub fn press(&mut self, fonts: &Fonts, x: f32, count: u32, extends: bool) {
        self.is_mid_word = false;
        self.drag(fonts, x);
        match count {
            1 => self.move_caret(self.line.caret, extends),
            2 => {
                let mut editor = self.editor(fonts);
                editor.set_selection(Selection::Word(editor.cursor()));
                if let Some((start, end)) = editor.selection_bounds() {
                    self.select([start.index, end.index]);
                }
            }
            _ => self.select_all(),
        }
    }

    pub fn drag(&mut self, fonts: &Fonts, x: f32) {
        let text = self.shape(fonts, &self.line.text);
        let hit = text
            .buffer()
            .hit(x + self.scroll, self.font.line_height() * 0.5);
        self.move_caret(hit.map_or(0, |cursor| cursor.index), true);
    }

    /// Draws all but the caret into a box of this size, and returns where the caret is.
    pub fn draw(
        &mut self,
        fonts: &Fonts,
        colors: &Colors,
        size: Vec2,
        hairline: f32,
        out: &mut Vec<Primitive>,
    ) -> Rect {
        let mut shown = self.line.text.clone();
        let (mut marked, mut caret) = (self.line.selection(), self.line.caret);
        if let Some((preedit, offset)) = &self.preedit {
            shown.replace_range(marked.clone(), preedit);
            (caret, marked.end) = (marked.start + offset, marked.start + preedit.len());
        }
        let text = self.shape(fonts, &shown);
        let run = text.buffer().layout_runs().next();
        let caret_x = run
            .as_ref()
            .and_then(|run| run.cursor_position(&Cursor::new(0, caret)));
        let caret_x = caret_x.unwrap_or(text.size().x).round();
        let room = (size.x - hairline).max(0.0);
        self.scroll = self
            .scroll
            .min(text.size().x.ceil() - room)
            .max(caret_x - room)
            .min(caret_x)
            .max(0.0);

        let height = self.font.line_height();
        let at = vec2(-self.scroll, ((size.y - height) * 0.5).floor());
        if let Some(run) = run.filter(|_| !marked.is_empty()) {
            for (x, width) in
                run.highlight(Cursor::new(0, marked.start), Cursor::new(0, marked.end))
            {
                let mut rect = Rect::new(at + vec2(x, 0.0), vec2(width, height)).rounded_out();
                let mut color = colors.accent.faded(0.55);
                if self.is_composing() {
                    (rect.min.y, color) = (rect.max.y - hairline, colors.text);
                }
                out.push(Primitive::rect(rect, color));
            }
        }
        out.push(Primitive::Text {
            at,
            text: text.clone(),
            color: colors.text,
        });
        Rect::new(at + vec2(caret_x, 0.0), vec2(hairline, height))
    }

    fn step(&mut self, fonts: &Fonts, motion: Motion, modifiers: Modifiers) {
        let selection = self.line.selection();
        let collapses = !selection.is_empty() && !modifiers.shift;
        let to = match motion {
            Motion::Left if collapses => selection.start,
            Motion::Right if collapses => selection.end,
            _ => self.after(fonts, motion),
        };
        self.move_caret(to, modifiers.shift);
    }

    fn delete(&mut self, fonts: &Fonts, motion: Motion) {
        let mut line = self.line.clone();
        if line.selection().is_empty() {
            line.anchor = self.after(fonts, motion);
        }
        if !line.selection().is_empty() {
            self.begin_step();
            line.replace_selection("");
            self.line = line;
        }
    }

    fn move_caret(&mut self, to: usize, extends: bool) {
        self.line.caret = self.line.text.floor_char_boundary(to);
        if !extends {
            self.line.anchor = self.line.caret;
        }
    }

    /// Where a motion would take the caret.
    fn after(&self, fonts: &Fonts, motion: Motion) -> usize {
        let mut editor = self.editor(fonts);
        editor.action(&mut fonts.system(), Action::Motion(motion));
        self.line.text.floor_char_boundary(editor.cursor().index)
    }

    fn editor(&self, fonts: &Fonts) -> Editor<'static> {
        let mut editor = Editor::new(self.shape(fonts, &self.line.text).buffer().clone());
        editor.set_cursor(Cursor::new(0, self.line.caret));
        editor
    }

    fn shape(&self, fonts: &Fonts, text: &str) -> Text {
        // A star to a byte keeps every offset good.
        let stars = self.is_secret.then(|| "*".repeat(text.len()));
        fonts.shape(
            stars.as_deref().unwrap_or(text),
            self.font,
            Overflow::Extend,
        )
    }

    fn begin_step(&mut self) {
        if self.undo.len() == Self::MOST_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(self.line.clone());
        self.redo.clear();
    }
}

impl Line {
    fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    fn replace_selection(&mut self, text: &str) {
        let selection = self.selection();
        let text = printable(
            text,
            LineEditor::MOST_BYTES - (self.text.len() - selection.len()),
        );
        self.caret = selection.start + text.len();
        self.anchor = self.caret;
        self.text.replace_range(selection, &text);
    }

    fn travel(&mut self, from: &mut Vec<Self>, to: &mut Vec<Self>) {
        if let Some(line) = from.pop() {
            to.push(mem::replace(self, line));
        }
    }
}

/// The start of some text, with a space for whatever cannot be part of a line.
fn printable(text: &str, most_bytes: usize) -> String {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text[..text.floor_char_boundary(most_bytes)].replace(breaks_line, " ")
}
