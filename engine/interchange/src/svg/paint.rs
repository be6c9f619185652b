//! Reduces SVG's paints to plain colours.

use glam::Vec4;
use maquette_geom::Color;
use usvg::{Opacity, Paint};

/// A paint's colour, or its average colour.
pub fn color(paint: &Paint, opacity: Opacity) -> Color {
    let average = premultiplied_average(paint);
    let straight = (average / average.w.max(f32::MIN_POSITIVE)).with_w(average.w);
    Color::from_unit(straight.with_w(straight.w * opacity.get()))
}

/// What is lost by taking only a paint's [`color`].
pub fn loss(paint: &Paint) -> Option<&'static str> {
    match paint {
        Paint::Color(_) => None,
        Paint::LinearGradient(_) | Paint::RadialGradient(_) => {
            Some("Gradients became their average colour")
        }
        Paint::Pattern(_) => Some("Patterns became their average colour"),
    }
}

fn premultiplied_average(paint: &Paint) -> Vec4 {
    match paint {
        Paint::Color(color) => opaque(*color),
        Paint::LinearGradient(gradient) => average_of_stops(gradient.stops()),
        Paint::RadialGradient(gradient) => average_of_stops(gradient.stops()),
        Paint::Pattern(pattern) => {
            let total = weighted_sum(pattern.root());
            if total.w > 0.0 {
                total / total.w
            } else {
                Vec4::new(0.5, 0.5, 0.5, 1.0)
            }
        }
    }
}

fn opaque(color: usvg::Color) -> Vec4 {
    Color([color.red, color.green, color.blue, u8::MAX]).to_unit()
}

/// Each stop counts for the stretch of the gradient that is nearer to it than to any other.
fn average_of_stops(stops: &[usvg::Stop]) -> Vec4 {
    let halfway = |pair: &[usvg::Stop]| pair[0].offset().get().midpoint(pair[1].offset().get());
    let ends = stops.windows(2).map(halfway).chain([1.0]);
    let starts = [0.0].into_iter().chain(ends.clone());
    (stops.iter().zip(starts.zip(ends)))
        .map(|(stop, (start, end))| opaque(stop.color()) * stop.opacity().get() * (end - start))
        .sum()
}

/// The colours in a pattern's tile, each weighted by the size of its shape.
fn weighted_sum(group: &usvg::Group) -> Vec4 {
    let weighted = |node: &usvg::Node| match node {
        usvg::Node::Group(group) => weighted_sum(group),
        usvg::Node::Path(path) => {
            let paint = (path.fill().map(usvg::Fill::paint))
                .or(path.stroke().map(usvg::Stroke::paint))
                .filter(|paint| !matches!(paint, Paint::Pattern(_)));
            let area =
                (node.abs_stroke_bounding_box()).map_or(0.0, |rect| rect.width() * rect.height());
            paint.map_or(Vec4::ZERO, premultiplied_average) * area
        }
        _ => Vec4::ZERO,
    };
    group.children().iter().map(weighted).sum()
}
