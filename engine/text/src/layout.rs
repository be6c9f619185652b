//! Shapes text, breaks it into lines, and places its glyphs and the carets between them.

use std::ops::Range;

use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Command, Family, FeatureTag, FontFeatures, LayoutGlyph,
    Metrics, Shaping, Style, SwashCache, Weight, Wrap,
};
use glam::{Affine2, Mat2, Vec2, vec2};
use maquette_geom::{Path, PathBuilder, Rect};

use crate::{
    Flow, Text,
    baseline::Baseline,
    fonts::{Library, Query},
};

/// Text is shaped at this size and then scaled, so that nothing is rounded to pixels.
const EM: f32 = 1024.0;

/// How far an upright face is sheared to stand in for an italic one.
const SLANT: f32 = 0.2;

/// A text that has been set.
#[derive(Debug, Default)]
pub struct Layout {
    /// The outlines of its glyphs, to be filled by the non-zero rule.
    pub glyphs: Path,
    /// How many glyphs are left out, since they are beyond the ends of its path. Spaces do not count.
    pub left_out: usize,
    /// From the top down. There is at least one.
    pub lines: Vec<Line>,
    /// Around its lines, as they would lie if they followed no path.
    pub bounds: Rect,
}

/// One line of a text.
#[derive(Debug)]
pub struct Line {
    /// The part of the content that it shows.
    pub bytes: Range<usize>,
    /// The point of its baseline that it is aligned to.
    pub anchor: Vec2,
    /// The places where a caret can stand, in the order of the content. There is at least one.
    pub carets: Vec<Caret>,
}

/// A place between two characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caret {
    /// The offset in the content.
    pub byte: usize,
    /// Its lower end, under the baseline.
    pub foot: Vec2,
    /// Its upper end.
    pub head: Vec2,
}

/// A line as the shaper gives it, with its glyphs' bytes counted from the start of the content.
struct Run {
    bytes: Range<usize>,
    glyphs: Vec<LayoutGlyph>,
    span: Range<f32>,
}

struct Shaped {
    runs: Vec<Run>,
    /// How far the font reaches over and under the baseline, in ems.
    ascent: f32,
    descent: f32,
    slant: f32,
}

impl Text {
    /// Sets the text. A font that is missing gives way to another, and so does one that lacks a
    /// character.
    pub fn layout(&self) -> Layout {
        let library = &mut *Library::lock();
        let mut shaped = self.shape(library);
        let mut glyphs = shaped.runs.iter().flat_map(|run| &run.glyphs);
        if glyphs.any(|glyph| glyph.glyph_id == 0) && library.add_installed_fonts() {
            shaped = self.shape(library);
        }
        let (scale, step) = (self.size / EM, self.size * self.line_height);
        let (ascent, descent) = (shaped.ascent * self.size, shaped.descent * self.size);
        let baseline = match &self.flow {
            Flow::Path { path, .. } => Some(Baseline::new(path)),
            Flow::Free | Flow::Box { .. } => None,
        };
        let first_anchor = match self.flow {
            Flow::Free => Vec2::ZERO,
            Flow::Path { start, .. } => {
                Vec2::X * start * baseline.as_ref().map_or(0.0, |it| it.length)
            }
            Flow::Box { size, vertical, .. } => {
                let spare = size.y - (ascent + descent + step * (shaped.runs.len() - 1) as f32);
                vec2(
                    size.x * (self.align.fraction() - 0.5),
                    size.y * 0.5 - spare * vertical.fraction() - ascent,
                )
            }
        };
        let frame_at = |at: Vec2| match &baseline {
            Some(baseline) => baseline.frame_at(at.x),
            None => Affine2::from_translation(at),
        };
        let text_from_glyph = Mat2::from_cols(Vec2::X, vec2(shaped.slant, 1.0)) * scale;

        let mut layout = Layout {
            bounds: Rect::EMPTY,
            ..Layout::default()
        };
        let mut outlines = SwashCache::new();
        for (row, run) in shaped.runs.iter().enumerate() {
            let anchor = first_anchor - Vec2::Y * step * row as f32;
            let aligned = run.span.start + (run.span.end - run.span.start) * self.align.fraction();
            let on_line = |x: f32| anchor + Vec2::X * (x - aligned) * scale;
            for glyph in &run.glyphs {
                let middle = on_line(glyph.x + glyph.w * 0.5);
                if baseline
                    .as_ref()
                    .is_some_and(|it| !(0.0..=it.length).contains(&middle.x))
                {
                    let letters = self.content.get(glyph.start..glyph.end).unwrap_or_default();
                    layout.left_out += usize::from(!letters.trim().is_empty());
                    continue;
                }
                let origin = vec2(
                    glyph.x_offset * EM - glyph.w * 0.5,
                    glyph.y_offset * EM - glyph.y,
                );
                let place = frame_at(middle)
                    * Affine2::from_mat2_translation(text_from_glyph, origin * scale);
                let outline = outline_of(library, &mut outlines, glyph).transformed(place);
                layout.glyphs.contours.extend(outline.contours);
            }
            let caret = |(byte, x)| {
                let [foot, head] =
                    [-descent, ascent].map(|y| frame_at(on_line(x)).transform_point2(Vec2::Y * y));
                Caret { byte, foot, head }
            };
            layout.bounds = layout.bounds.union(Rect {
                min: on_line(run.span.start) - Vec2::Y * descent,
                max: on_line(run.span.end) + Vec2::Y * ascent,
            });
            layout.lines.push(Line {
                bytes: run.bytes.clone(),
                anchor,
                carets: run.gaps(&self.content).into_iter().map(caret).collect(),
            });
        }
        layout
    }

    /// The distance between baselines that the font itself asks for, in ems.
    pub fn natural_line_height(&self) -> f32 {
        let empty = Self {
            content: String::new(),
            ..self.clone()
        };
        let shaped = empty.shape(&mut Library::lock());
        shaped.ascent + shaped.descent
    }

    fn shape(&self, library: &mut Library) -> Shaped {
        let face = library.select(Query {
            font: &self.font,
            weight: self.weight,
            italic: self.italic,
            width: 4,
        });
        let font = library.system.get_font(face.id, face.weight);
        let metrics = font
            .as_ref()
            .map(|font| font.as_swash().metrics(&[]).scale(1.0));
        let is_variable = font.is_some_and(|font| font.as_swash().variations().next().is_some());
        // Letters that are set apart are not joined, as in a browser.
        let mut features = FontFeatures::new();
        if self.letter_spacing != 0.0 {
            features.disable(FeatureTag::STANDARD_LIGATURES);
        }
        let attributes = Attrs::new()
            .family(Family::Name(&face.families[0].0))
            .weight(if is_variable {
                Weight(self.weight)
            } else {
                face.weight
            })
            .style(face.style)
            .stretch(face.stretch)
            .font_features(features)
            .letter_spacing(self.letter_spacing / self.size);
        let width = match self.flow {
            Flow::Box {
                size, wraps: true, ..
            } => Some(size.x / self.size * EM),
            _ => None,
        };

        let (mut runs, mut start) = (Vec::new(), 0);
        for paragraph in self.printable().split('\n') {
            let mut buffer = Buffer::new_empty(Metrics::new(EM, EM));
            buffer.set_wrap(width.map_or(Wrap::None, |_| Wrap::WordOrGlyph));
            buffer.set_size(width, None);
            buffer.set_text(
                paragraph,
                &attributes,
                Shaping::Advanced,
                Some(cosmic_text::Align::Left),
            );
            buffer.shape_until_scroll(&mut library.system, false);
            let before = runs.len();
            runs.extend(
                buffer
                    .layout_runs()
                    .filter_map(|run| Run::new(run.glyphs, start)),
            );
            if runs.len() == before {
                runs.push(Run {
                    bytes: start..start,
                    glyphs: Vec::new(),
                    span: 0.0..0.0,
                });
            }
            start += paragraph.len() + 1;
        }
        // The spacing after a line's last letter is no part of its width.
        for run in runs.iter_mut().filter(|run| !run.glyphs.is_empty()) {
            run.span.end -= self.letter_spacing / self.size * EM;
        }
        Shaped {
            runs,
            ascent: metrics.map_or(0.8, |it| it.ascent),
            descent: metrics.map_or(0.2, |it| it.descent.abs()),
            slant: if self.italic && face.style == Style::Normal {
                SLANT
            } else {
                0.0
            },
        }
    }

    /// The content, with a space of as many bytes for each character that would upset the shaper.
    fn printable(&self) -> String {
        let printable = |character: char| match character {
            '\n' if !matches!(self.flow, Flow::Path { .. }) => character,
            '\u{2028}' | '\u{2029}' => '\u{2002}',
            _ if character.is_ascii_control() => ' ',
            _ if character.is_control() => '\u{A0}',
            _ => character,
        };
        self.content.chars().map(printable).collect()
    }
}

impl Layout {
    /// The caret at an offset of the content, or the last before that, with the index of its line.
    pub fn caret_at(&self, byte: usize) -> (usize, Caret) {
        let row = self
            .lines
            .partition_point(|line| line.bytes.start <= byte)
            .saturating_sub(1);
        let carets = &self.lines[row].carets;
        (
            row,
            carets[carets
                .partition_point(|it| it.byte <= byte)
                .saturating_sub(1)],
        )
    }

    /// The offset of the content that a click at a point means.
    pub fn byte_near(&self, point: Vec2) -> usize {
        let nearest = |line: &Line| line.caret_near(point);
        let off_line = |it: &Caret| {
            (point - it.foot.midpoint(it.head))
                .dot((it.head - it.foot).normalize_or_zero())
                .abs()
        };
        let carets = self.lines.iter().map(nearest);
        carets
            .min_by(|a, b| off_line(a).total_cmp(&off_line(b)))
            .map_or(0, |caret| caret.byte)
    }
}

impl Line {
    /// The caret of this line that is nearest to a point.
    pub fn caret_near(&self, point: Vec2) -> Caret {
        let distance = |it: &Caret| point.distance_squared(it.foot.midpoint(it.head));
        let carets = self.carets.iter().copied();
        carets
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("a line has a caret")
    }
}

impl Run {
    /// `start` is where the glyphs' paragraph is in the content.
    fn new(glyphs: &[LayoutGlyph], start: usize) -> Option<Self> {
        let mut glyphs = glyphs.to_vec();
        for glyph in &mut glyphs {
            (glyph.start, glyph.end) = (glyph.start + start, glyph.end + start);
        }
        let all = || glyphs.iter();
        Some(Self {
            bytes: all().map(|it| it.start).min()?..all().map(|it| it.end).max()?,
            span: all().map(|it| it.x).reduce(f32::min)?
                ..all().map(|it| it.x + it.w).reduce(f32::max)?,
            glyphs,
        })
    }

    /// The offset and the X of each place between its clusters, and between a ligature's letters.
    fn gaps(&self, content: &str) -> Vec<(usize, f32)> {
        let (mut gaps, mut end) = (Vec::new(), (self.bytes.end, self.span.end));
        for cluster in self.glyphs.chunk_by(|a, b| a.start == b.start) {
            let first = &cluster[0];
            let left = cluster.iter().map(|it| it.x).fold(f32::INFINITY, f32::min);
            let width: f32 = cluster.iter().map(|it| it.w).sum();
            let x_at = |part: f32| {
                left + width
                    * if first.level.is_rtl() {
                        1.0 - part
                    } else {
                        part
                    }
            };
            let letters = content
                .get(first.start..first.end)
                .filter(|it| it.is_ascii());
            let count = letters.map_or(1, str::len);
            gaps.extend((0..count).map(|it| (first.start + it, x_at(it as f32 / count as f32))));
            if first.end == self.bytes.end {
                end.1 = x_at(1.0);
            }
        }
        gaps.push(end);
        gaps.sort_by_key(|&(byte, _)| byte);
        gaps
    }
}

fn outline_of(library: &mut Library, outlines: &mut SwashCache, glyph: &LayoutGlyph) -> Path {
    let flags = CacheKeyFlags::DISABLE_HINTING;
    let (key, ..) = CacheKey::new(
        glyph.font_id,
        glyph.glyph_id,
        EM,
        (0.0, 0.0),
        glyph.font_weight,
        flags,
    );
    let mut builder = PathBuilder::default();
    for command in outlines
        .get_outline_commands(&mut library.system, key)
        .unwrap_or_default()
    {
        match *command {
            Command::MoveTo(to) => builder.move_to(vec2(to.x, to.y)),
            Command::LineTo(to) => builder.line_to(vec2(to.x, to.y)),
            Command::QuadTo(by, to) => builder.quadratic_to(vec2(by.x, by.y), vec2(to.x, to.y)),
            Command::CurveTo(a, b, to) => {
                builder.cubic_to(vec2(a.x, a.y), vec2(b.x, b.y), vec2(to.x, to.y))
            }
            Command::Close => builder.close(),
        }
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Alignment;

    #[test]
    fn lines_are_aligned_to_the_origin_and_a_line_apart() {
        let layout = Text {
            align: Alignment::End,
            ..Text::new("HHH\n\nH", 10.0)
        }
        .layout();
        let ink = layout.glyphs.bounds();
        // Inter's capitals are 0.727 of an em high.
        assert!(
            (ink.max.y - 7.27).abs() < 0.01 && (ink.min.y + 25.0).abs() < 1e-3,
            "{ink:?}"
        );
        assert!((-1.5..0.0).contains(&ink.max.x));
        assert_eq!(
            Vec::from_iter(layout.lines.iter().map(|it| it.bytes.clone())),
            [0..3, 4..4, 5..6]
        );
        assert_eq!(layout.byte_near(vec2(-50.0, -22.0)), 5);
    }

    #[test]
    fn a_box_wraps_its_text() {
        let flow = Flow::Box {
            size: vec2(30.0, 100.0),
            wraps: true,
            vertical: Alignment::Start,
        };
        let layout = Text {
            flow,
            ..Text::new("one two three", 10.0)
        }
        .layout();
        assert_eq!(layout.lines.len(), 3);
        let ink = layout.glyphs.bounds();
        assert!(ink.min.x >= -15.0 && ink.max.x <= 15.0 && ink.max.y <= 50.0 && ink.max.y > 40.0);
    }

    #[test]
    fn letters_turn_with_their_path() {
        let flat = Text::new("Hill", 10.0);
        let path = Path::polyline([Vec2::ZERO, Vec2::Y * 100.0]);
        let upright = Text {
            flow: Flow::Path { path, start: 0.0 },
            ..flat.clone()
        };
        let [flat, upright] = [flat, upright].map(|text| text.layout().glyphs.bounds().size());
        assert!(upright.abs_diff_eq(vec2(flat.y, flat.x), 1e-3));
    }
}
