//! Turns SVG's paints into colours and gradients.

use glam::{Affine2, Vec2, Vec4, vec2};
use maquette_geom::{Color, Ramp, Stop};
use maquette_scene::{Gradient, GradientKind, Spread};
use usvg::{BaseGradient, ColorInterpolation, Opacity, Paint, SpreadMethod};

use crate::svg::affine;

/// A paint's colour, and its gradient if it has one. "Inner" is the space of the painted path.
pub fn convert(
    paint: &Paint,
    opacity: Opacity,
    shape_from_inner: Affine2,
) -> (Color, Option<Gradient>) {
    let flat = color(paint, opacity);
    let (kind, base, start, reach): (_, &BaseGradient, _, _) = match paint {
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
        color: color(&Paint::Color(stop.color()), stop.opacity() * opacity),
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
    let mut gradient = Gradient::new(kind, ramp, shape_from_gradient);
    gradient.spread = match base.spread_method() {
        SpreadMethod::Pad => Spread::Pad,
        SpreadMethod::Repeat => Spread::Repeat,
        SpreadMethod::Reflect => Spread::Reflect,
    };
    if let Paint::RadialGradient(radial) = paint {
        let focus = vec2(radial.fx() - start.x, start.y - radial.fy()) / reach.x;
        gradient.focus = if focus.length() > 1e-4 {
            focus
        } else {
            Vec2::ZERO
        };
        gradient.focus_radius = radial.fr().get() / reach.x;
    }
    (flat, Some(gradient))
}

/// A paint's colour, or its average colour.
fn color(paint: &Paint, opacity: Opacity) -> Color {
    let average = premultiplied_average(paint);
    let straight = (average / average.w.max(f32::MIN_POSITIVE)).with_w(average.w);
    Color::from_unit(straight.with_w(straight.w * opacity.get()))
}

/// What [`convert`] cannot keep.
pub fn loss(paint: &Paint) -> Option<&'static str> {
    let gradient: &BaseGradient = match paint {
        Paint::Color(_) => return None,
        Paint::Pattern(_) => return Some("Patterns became their average colour"),
        Paint::LinearGradient(linear) => linear,
        Paint::RadialGradient(radial) => radial,
    };
    (gradient.color_interpolation() == ColorInterpolation::LinearRGB)
        .then_some("Gradients in linear RGB now mix in sRGB")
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
