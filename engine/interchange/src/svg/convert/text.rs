//! Text of one style, as a text node. It becomes one only if we set it just as usvg does.

use glam::{Affine2, Vec2, vec2};
use maquette_geom::{Aabb, Rect};
use maquette_scene::{Kind, Node, Outline};
use maquette_text::{Alignment, Flow, Text};
use usvg::{BaselineShift, FontStretch, FontStyle, TextAnchor, TextFlow, TextSpan, WritingMode};

use super::{Context, Converter, Stop, shape::outline, with_origin_at};
use crate::{
    svg::{
        FALLBACK_FONT, RIGHT_TO_LEFT, is_even, kept, needs_direction, resolving::family_list,
        source::Element, xml,
    },
    tree::Branch,
};

/// How far our glyphs may be from usvg's, in ems.
const TOLERANCE: f32 = 0.01;

/// Properties that usvg ignores and other programs do not, so a text that has one must be kept.
#[rustfmt::skip]
const UNREAD: [&str; 9] = [
    "direction", "unicode-bidi", "shape-inside", "inline-size", "font-feature-settings",
    "font-variant", "font-size-adjust", "text-transform", "text-shadow",
];

impl<'a> Converter<'a, '_> {
    pub(super) fn text(
        &mut self,
        source: &usvg::Text,
        own: Option<Element<'a>>,
        context: Context<'a>,
    ) -> Result<Branch, Stop> {
        let (transform, node_from_inner) = context.split();
        let mut node = match self.set_alike(source, node_from_inner, context) {
            Some((lettering, origin, painted)) => {
                let shape_from_inner = Affine2::from_translation(-origin) * node_from_inner;
                let shape = self.painted(lettering, painted, shape_from_inner, context)?;
                Node::new("", Kind::Shape(shape))
                    .with_transform(with_origin_at(transform, origin.extend(0.0)))
            }
            None => {
                self.unfit("Text of several styles or places became paths", context)?;
                let name = self.name(own);
                return Ok(Branch::group(
                    &name,
                    self.children(source.flattened(), context)?,
                    Aabb::centre,
                ));
            }
        };
        let bounds = node
            .as_shape()
            .map_or(Rect::EMPTY, |shape| shape.outline.path().bounds());
        (node.name, node.opacity) = (self.name(own), context.opacity);
        own.into_iter()
            .for_each(|own| kept::keep_extras(own, &mut node));
        Ok(Branch {
            node,
            bounds: Aabb::flat(bounds),
            children: Vec::new(),
        })
    }

    /// The text as we set it, its origin in its node's space, and a path that has its paint.
    fn set_alike<'t>(
        &self,
        source: &'t usvg::Text,
        node_from_inner: Affine2,
        context: Context,
    ) -> Option<(Outline, Vec2, &'t usvg::Path)> {
        if !is_even(node_from_inner.matrix2, 1e-4) || has_unread_style(context.element) {
            return None;
        }
        let (text, origin) = read(source, node_from_inner)?;
        text.check().ok()?;
        let path_of = |node: &'t usvg::Node| match node {
            usvg::Node::Path(path) => Some(&**path),
            _ => None,
        };
        let paths: Vec<_> = source
            .flattened()
            .children()
            .iter()
            .map(path_of)
            .collect::<Option<_>>()?;
        let theirs = paths
            .iter()
            .map(|path| outline(path.data()).transformed(node_from_inner).bounds());
        let theirs = theirs.fold(Rect::EMPTY, Rect::union);
        let slack = text.size * TOLERANCE;
        let lettering = Outline::from(text);
        let ours = lettering.path().bounds().translated(origin);
        let is_alike =
            ours.min.abs_diff_eq(theirs.min, slack) && ours.max.abs_diff_eq(theirs.max, slack);
        is_alike.then_some((lettering, origin, *paths.first()?))
    }
}

/// The text and its origin, if it is evenly spaced lines of one style, or one line along a path.
fn read(source: &usvg::Text, node_from_inner: Affine2) -> Option<(Text, Vec2)> {
    let chunks = source.chunks();
    let (first, span) = (chunks.first()?, chunks.first()?.spans().first()?);
    let is_uniform = source.writing_mode() == WritingMode::LeftToRight
        && [source.dx(), source.dy(), source.rotate()]
            .concat()
            .iter()
            .all(|&it| it == 0.0)
        && chunks.iter().all(|chunk| {
            chunk.anchor() == first.anchor()
                && (chunks.len() == 1
                    || matches!(chunk.text_flow(), TextFlow::Linear) && chunk.x() == first.x())
                && chunk
                    .spans()
                    .iter()
                    .all(|it| is_plain(it) && is_styled_alike(it, span))
        });
    if !is_uniform {
        return None;
    }
    let size = span.font_size().get();
    let start = vec2(first.x().unwrap_or(0.0), first.y().unwrap_or(0.0));
    let drops = chunks[1..].iter().map(|chunk| Some(chunk.y()? - start.y));
    let drops: Vec<f32> = [Some(0.0)]
        .into_iter()
        .chain(drops)
        .collect::<Option<_>>()?;
    let step = drops
        .windows(2)
        .map(|it| it[1] - it[0])
        .reduce(f32::min)
        .unwrap_or(size * Text::LINE_HEIGHT);
    let mut lines = Vec::new();
    for (chunk, drop) in chunks.iter().zip(drops) {
        let row = (drop / step).round();
        let is_in_step =
            step > 0.0 && row < 1000.0 && (drop - row * step).abs() <= size * TOLERANCE;
        if !is_in_step
            || needs_direction(chunk.text()) && !chunk.text().starts_with(RIGHT_TO_LEFT[0])
        {
            return None;
        }
        lines.resize(row as usize, "");
        lines.push(chunk.text().trim_matches(RIGHT_TO_LEFT));
    }

    let scale = node_from_inner.x_axis.length();
    let (flow, origin) = match first.text_flow() {
        TextFlow::Linear => (Flow::Free, node_from_inner.transform_point2(start)),
        TextFlow::Path(along) => {
            let path = outline(along.path()).transformed(node_from_inner);
            let bounds = path.bounds();
            let start = (along.start_offset() + start.x) * scale
                / path.length(bounds.size().max_element() * 1e-5);
            let path = path.transformed(Affine2::from_translation(-bounds.centre()));
            (Flow::Path { path, start }, bounds.centre())
        }
    };
    let families = family_list(span.font());
    let text = Text {
        content: lines.join("\n"),
        font: families
            .strip_suffix(&format!(", {FALLBACK_FONT}"))
            .unwrap_or(&families)
            .to_owned(),
        size: size * scale,
        weight: span.font().weight(),
        italic: span.font().style() != FontStyle::Normal,
        align: match first.anchor() {
            TextAnchor::Start => Alignment::Start,
            TextAnchor::Middle => Alignment::Middle,
            TextAnchor::End => Alignment::End,
        },
        letter_spacing: span.letter_spacing() * scale,
        line_height: (step / size * 1e4).round() / 1e4,
        flow,
    };
    Some((text, origin))
}

fn is_plain(span: &TextSpan) -> bool {
    let decoration = span.decoration();
    [
        decoration.underline(),
        decoration.overline(),
        decoration.line_through(),
    ]
    .iter()
    .all(Option::is_none)
        && span.is_visible()
        && span.apply_kerning()
        && !span.small_caps()
        && span.word_spacing() == 0.0
        && span.text_length().is_none()
        && span.dominant_baseline() == usvg::DominantBaseline::Auto
        && span.alignment_baseline() == usvg::AlignmentBaseline::Auto
        && span
            .baseline_shift()
            .iter()
            .all(|it| *it == BaselineShift::Baseline)
        && span.font().stretch() == FontStretch::Normal
        && span
            .font()
            .variations()
            .iter()
            .all(|it| [b"wght", b"ital"].contains(&&it.tag))
}

fn is_styled_alike(a: &TextSpan, b: &TextSpan) -> bool {
    let fill = |span: &TextSpan| span.fill().map(|it| (it.paint().clone(), it.opacity()));
    let stroke = |span: &TextSpan| {
        span.stroke()
            .map(|it| (it.paint().clone(), it.opacity(), it.width()))
    };
    std::ptr::eq(a, b)
        || (a.font(), a.font_size(), a.letter_spacing())
            == (b.font(), b.font_size(), b.letter_spacing())
            && (fill(a), stroke(a), a.paint_order()) == (fill(b), stroke(b), b.paint_order())
}

fn has_unread_style(element: Element) -> bool {
    let is_set = |(name, value): (&str, &str)| {
        UNREAD.iter().any(|it| name.starts_with(it))
            && !["normal", "none", "ltr", "auto", "0"].contains(&value.trim())
    };
    element
        .plain
        .ancestors()
        .chain(element.plain.descendants())
        .any(|it| {
            let declarations = it.attribute("style").unwrap_or_default().split(';');
            let attributes = it.attributes().map(|it| (it.name(), it.value()));
            let is_inside =
                it != element.plain && it.ancestors().any(|above| above == element.plain);
            attributes
                .chain(declarations.filter_map(|it| it.split_once(':')))
                .any(is_set)
                || is_inside
                    && (xml::tag(it) == Some("a")
                        || ["opacity", "filter", "mask", "clip-path"]
                            .iter()
                            .any(|name| it.has_attribute(*name)))
        })
}
