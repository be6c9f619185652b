//! Turns SVG's paints into colours and gradients.

use glam::{Affine2, Vec2, Vec4, vec2};
use maquette_geom::{Color, Ramp, Stop};
use maquette_scene::{Gradient, GradientKind};
use usvg::{BaseGradient, ColorInterpolation, Fill, Opacity, Paint, SpreadMethod};

use super::affine;

const PATTERN_LOSS: &str = "Patterns became their average colour";

/// A fill's colour, and its gradient if it has one. "Inner" is the space of the filled path.
pub fn fill(fill: &Fill, shape_from_inner: Affine2) -> (Color, Option<Gradient>) {
    let flat = color(fill.paint(), fill.opacity());
    let (kind, base, start, reach): (_, &BaseGradient, _, _) = match fill.paint() {
        Paint::LinearGradient(linear) => {
            let start = vec2(linear.x1(), linear.y1());
            (
                GradientKind::Linear,
                linear,
                start,
                vec2(linear.x2(), linear.y2()) - start,
            )
        }
        Paint::RadialGradient(radial) => {
            let centre = vec2(radial.cx(), radial.cy());
            (
                GradientKind::Radial,
                radial,
                centre,
                Vec2::X * radial.r().get(),
            )
        }
        Paint::Color(_) | Paint::Pattern(_) => return (flat, None),
    };
    let stops = base.stops().iter().map(|stop| Stop {
        offset: stop.offset().get(),
        color: color(&Paint::Color(stop.color()), stop.opacity() * fill.opacity()),
    });
    let Some(ramp) = Ramp::new(stops) else {
        return (flat, None);
    };
    let shape_from_gradient = shape_from_inner
        * affine(base.transform())
        * Affine2::from_cols(reach, -reach.perp(), start);
    if !(shape_from_gradient.is_finite() && shape_from_gradient.inverse().is_finite()) {
        // SVG paints a gradient that has no length in its last colour.
        return (ramp.color_at(1.0), None);
    }
    (flat, Some(Gradient::new(kind, ramp, shape_from_gradient)))
}

/// A paint's colour, or its average colour.
pub fn color(paint: &Paint, opacity: Opacity) -> Color {
    let average = premultiplied_average(paint);
    let straight = (average / average.w.max(f32::MIN_POSITIVE)).with_w(average.w);
    Color::from_unit(straight.with_w(straight.w * opacity.get()))
}

/// What [`fill`] cannot keep.
pub fn losses_of_fill(paint: &Paint) -> impl Iterator<Item = &'static str> {
    let (gradient, has_focus): (Option<&BaseGradient>, _) = match paint {
        Paint::LinearGradient(linear) => (Some(linear), false),
        Paint::RadialGradient(radial) => {
            let off_centre = vec2(radial.fx() - radial.cx(), radial.fy() - radial.cy()).length();
            (
                Some(radial),
                off_centre + radial.fr().get() > radial.r().get() * 1e-3,
            )
        }
        Paint::Color(_) | Paint::Pattern(_) => (None, false),
    };
    let repeats = gradient.is_some_and(|gradient| gradient.spread_method() != SpreadMethod::Pad);
    let is_linear_light = gradient
        .is_some_and(|gradient| gradient.color_interpolation() == ColorInterpolation::LinearRGB);
    [
        matches!(paint, Paint::Pattern(_)).then_some(PATTERN_LOSS),
        has_focus.then_some("Gradients' focal points were moved to their centres"),
        repeats.then_some("Gradients that reflect or repeat now keep their end colours"),
        is_linear_light.then_some("Gradients in linear RGB now mix in sRGB"),
    ]
    .into_iter()
    .flatten()
}

/// What is lost by taking only a stroke's [`color`].
pub fn loss_of_stroke(paint: &Paint) -> Option<&'static str> {
    match paint {
        Paint::Color(_) => None,
        Paint::LinearGradient(_) | Paint::RadialGradient(_) => {
            Some("Gradients on strokes became their average colour")
        }
        Paint::Pattern(_) => Some(PATTERN_LOSS),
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
