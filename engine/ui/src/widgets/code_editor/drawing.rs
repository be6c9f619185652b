//! Where a code editor's characters are, and the primitives that show them.

use std::ops::Range;

use glam::{Vec2, vec2};
use maquette_draw::{Face, Font, Overflow, Primitive};
use maquette_geom::{Color, Rect};

use super::{CodeEditor, Span};
use crate::{TextBuffer, Ui};

/// The columns that are kept in view on both sides of the caret.
const MARGIN: f64 = 3.0;

/// The grid of a fixed-width font, in physical pixels from the top left of the editor.
pub struct Cells {
    font: Font,
    pub size: Vec2,
    /// The width of the column of line numbers.
    gutter: f32,
}

impl Cells {
    pub fn new(ui: &Ui, buffer: &TextBuffer) -> Self {
        let font = Font {
            face: Face::Code,
            size: ui.pixels(ui.theme.fonts.body) as u16,
        };
        let advance = ui.tree.fonts.shape("0", font, Overflow::Extend).size().x;
        let digits = buffer.line_count().ilog10().max(2) + 1;
        Self {
            font,
            size: vec2(advance, (font.line_height() * 1.1).round()),
            gutter: (advance * (digits + 3) as f32).round(),
        }
    }

    pub fn offset_at(&self, buffer: &TextBuffer, at: Vec2) -> usize {
        let cell = ((at - vec2(self.gutter, 0.0)) / self.size).as_dvec2();
        buffer.offset_at(
            (buffer.scroll[0] + cell.y) as usize,
            buffer.scroll[1] + cell.x,
        )
    }

    pub fn caret(&self, buffer: &TextBuffer, width: f32) -> Rect {
        let (line, column) = (
            buffer.line_at(buffer.caret()),
            buffer.column_at(buffer.caret()),
        );
        Rect::new(self.corner(buffer, line, column), vec2(width, self.size.y))
    }

    /// Brings a caret that has moved into view. After a long jump it is put in the middle.
    pub fn scroll(&self, buffer: &mut TextBuffer, rect: Rect) {
        let [lines, columns] = self.in_view(rect.size());
        if lines <= 0.0 {
            return;
        }
        if std::mem::take(&mut buffer.has_moved) {
            let line = buffer.line_at(buffer.caret()) as f64;
            let column = buffer.column_at(buffer.caret()) as f64;
            let [top, left] = buffer.scroll;
            let nearest = top.max(line + 1.0 - lines).min(line);
            buffer.scroll = [
                if (nearest - top).abs() > lines {
                    (line - lines / 2.0).floor()
                } else {
                    nearest
                },
                left.max(column + MARGIN - columns)
                    .min(column - MARGIN)
                    .max(0.0),
            ];
        }
        buffer.scroll[0] = buffer.scroll[0]
            .min(buffer.line_count() as f64 + 1.0 - lines)
            .max(0.0);
    }

    /// Draws all but the caret.
    pub fn draw(
        &self,
        ui: &Ui,
        editor: &CodeEditor,
        buffer: &TextBuffer,
        size: Vec2,
    ) -> Vec<Primitive> {
        let (colors, [line_count, column_count]) = (&ui.theme.colors, self.in_view(size));
        let [top, left] = buffer.scroll;
        let first = (top as usize).min(buffer.line_count() - 1);
        let lines = first..=((top + line_count) as usize).min(buffer.line_count() - 1);
        let columns = left.ceil() as usize..(left + column_count).ceil() as usize;
        let bytes = buffer.line(first).start..buffer.line(*lines.end()).end;
        let spans = (editor.colors)(buffer.text(), bytes.clone());
        let mut filled = found_in(
            buffer.text(),
            bytes,
            editor.highlighted,
            colors.warning.faded(0.3),
        );
        filled.push((buffer.selection(), colors.accent.faded(0.45)));

        let mut out = Vec::new();
        for line in lines {
            let (bytes, row) = (buffer.line(line), self.corner(buffer, line, 0).with_x(0.0));
            let is_current = buffer.line_at(buffer.caret()) == line;
            if is_current && buffer.selection().is_empty() {
                let tint = colors.background.mix(colors.text, 0.04);
                out.push(Primitive::rect(
                    Rect::new(row, vec2(size.x, self.size.y)),
                    tint,
                ));
            }
            let touches = |(span, _): &&Span| {
                span.start <= bytes.end && span.end.max(span.start + 1) > bytes.start
            };
            for (span, color) in filled
                .iter()
                .filter(touches)
                .filter(|(span, _)| !span.is_empty())
            {
                out.push(Primitive::rect(self.cover(buffer, line, span), *color));
            }
            let mut number_color = if is_current {
                colors.text_muted
            } else {
                colors.text_disabled
            };
            for (span, color) in editor.underlined.iter().filter(touches) {
                let mut under = self.cover(buffer, line, span);
                (under.min.y, number_color) = (under.max.y - ui.pixels(2.0), *color);
                out.push(Primitive::rect(under, *color));
            }
            let number = (line + 1).to_string();
            let right = self.gutter - self.size.x * (number.len() + 2) as f32;
            out.push(self.text(ui, &number, row.with_x(right.round()), number_color));
            for (column, text, color) in runs(buffer, line, &columns, &spans, colors.text) {
                out.push(self.text(ui, &text, self.corner(buffer, line, column), color));
            }
        }
        out
    }

    /// Draws what an input method is composing, over the text after the caret.
    pub fn draw_preedit(&self, ui: &Ui, preedit: &str, caret: Rect) -> Vec<Primitive> {
        if preedit.is_empty() {
            return Vec::new();
        }
        let (colors, shaped) = (
            &ui.theme.colors,
            ui.tree.fonts.shape(preedit, self.font, Overflow::Extend),
        );
        let rect = Rect::new(caret.min, vec2(shaped.size().x.ceil(), self.size.y));
        vec![
            Primitive::rect(rect, colors.background),
            Primitive::rect(
                Rect {
                    min: rect.min.with_y(rect.max.y - ui.pixels(1.0)),
                    ..rect
                },
                colors.text,
            ),
            self.text(ui, preedit, rect.min, colors.text),
        ]
    }

    /// How many lines and columns fit in an editor of some size.
    fn in_view(&self, size: Vec2) -> [f64; 2] {
        [size.y / self.size.y, (size.x - self.gutter) / self.size.x].map(f64::from)
    }

    fn corner(&self, buffer: &TextBuffer, line: usize, column: usize) -> Vec2 {
        let cell = vec2(
            (column as f64 - buffer.scroll[1]) as f32,
            (line as f64 - buffer.scroll[0]) as f32,
        );
        (cell * self.size + vec2(self.gutter, 0.0)).round()
    }

    /// The part of a line that a span covers. A span that goes on to the next line, or is empty, takes
    /// one more column.
    fn cover(&self, buffer: &TextBuffer, line: usize, span: &Range<usize>) -> Rect {
        let bytes = buffer.line(line);
        let [start, end] = [span.start, span.end]
            .map(|offset| buffer.column_at(offset.clamp(bytes.start, bytes.end)));
        let end = end + usize::from(span.end > bytes.end || span.is_empty());
        let [min, max] = [start, end].map(|column| {
            self.corner(buffer, line, column)
                .max(vec2(self.gutter, f32::MIN))
        });
        Rect {
            min,
            max: max + vec2(0.0, self.size.y),
        }
    }

    fn text(&self, ui: &Ui, text: &str, at: Vec2, color: Color) -> Primitive {
        Primitive::Text {
            at: at + vec2(0.0, ((self.size.y - self.font.line_height()) / 2.0).floor()),
            text: ui.tree.fonts.shape(text, self.font, Overflow::Extend),
            color,
        }
    }
}

/// The words of a line that are in view, each with its column and its colour. Shaping them one by one
/// means that nearly all come from the cache. A character outside ASCII is a word of its own, since it
/// may come from a font of another width.
fn runs(
    buffer: &TextBuffer,
    line: usize,
    columns: &Range<usize>,
    spans: &[Span],
    usual: Color,
) -> Vec<(usize, String, Color)> {
    let mut runs = Vec::<(usize, String, Color)>::new();
    let in_view = buffer
        .cells(line)
        .take_while(|(.., cell)| cell.start < columns.end)
        .filter(|(_, letter, cell)| cell.start >= columns.start && !letter.is_whitespace());
    for (offset, letter, cell) in in_view {
        let span = spans.get(spans.partition_point(|(span, _)| span.end <= offset));
        let color = span
            .filter(|(span, _)| span.start <= offset)
            .map_or(usual, |&(_, color)| color);
        match runs.last_mut() {
            Some((start, text, known))
                if (*start + text.len(), *known) == (cell.start, color)
                    && letter.is_ascii()
                    && text.is_ascii() =>
            {
                text.push(letter)
            }
            _ => runs.push((cell.start, letter.to_string(), color)),
        }
    }
    runs
}

fn found_in(text: &str, bytes: Range<usize>, wanted: &str, color: Color) -> Vec<Span> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let (lower, wanted) = (
        text[bytes.clone()].to_ascii_lowercase(),
        wanted.to_ascii_lowercase(),
    );
    let starts = lower
        .match_indices(&wanted)
        .map(|(start, _)| bytes.start + start);
    starts
        .map(|start| (start..start + wanted.len(), color))
        .collect()
}
