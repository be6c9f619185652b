//! Cuts primitives into triangles.
//!
//! On a CPU adapter a pixel with a smooth edge costs ten times a plain one, so large boxes are
//! split into a plain middle and a thin rim, and lines are drawn as slanted quads.

use std::{f32::consts::FRAC_1_SQRT_2, sync::Arc};

use glam::{Vec2, vec2};
use maquette_draw::{Clipped, Primitive};
use maquette_geom::{Color, FillRule, Path, PathGeometry, Rect};

use super::batches::{Batches, Brush, QUAD, Vertex};
use crate::pixels;

/// A smaller middle is not worth the triangles that it takes to split it off.
const SMALLEST_MIDDLE_PIXELS: f32 = 1024.0;

/// Adds the part of a primitive that lies in `area`. Text and views are not made of triangles.
pub fn add(clipped: &Clipped, area: Rect, out: &mut Batches) {
    let area = area.intersection(clipped.clip.rounded_out());
    let bounds = clipped.primitive.bounds();
    let visible = bounds.intersection(area);
    match clipped.primitive {
        Primitive::Quad {
            rect,
            radius,
            fill,
            border_width,
            border,
        } => {
            let paint = Vertex {
                border: border.0,
                border_width: border_width.max(0.0),
                ..rounded_box(rect, radius, fill)
            };
            if !rect.is_empty() {
                add_box(bounds, rect, paint.border_width, paint, visible, out);
            }
        }
        Primitive::Shadow {
            rect,
            radius,
            blur,
            color,
        } => {
            let paint = Vertex {
                softness: blur.max(0.0),
                ..rounded_box(rect, radius, color)
            };
            add_box(bounds, rect, paint.softness, paint, visible, out);
        }
        Primitive::Gradient {
            rect,
            vertical,
            from,
            to,
        } => {
            let mut paint = Vertex {
                border: to.0,
                softness: -1.0,
                ..rounded_box(rect, 0.0, from)
            };
            if vertical {
                paint.x_axis = Vec2::Y;
                paint.half_size = vec2(paint.half_size.y, paint.half_size.x);
            }
            if !rect.is_empty() {
                out.add_rect(Brush::Shape, visible, paint);
            }
        }
        Primitive::Image { rect, ref bitmap } => {
            if !rect.is_empty() {
                let brush = Brush::Image(Arc::as_ptr(bitmap).addr());
                out.add_rect(brush, visible, rounded_box(rect, 0.0, Color::WHITE));
            }
        }
        Primitive::Line {
            from,
            to,
            width,
            color,
        } => {
            // Ends far off the screen would swamp the precision that the edges need.
            let near = clipped.clip.expanded(width + 2.0);
            if let Some(span) = pixels::span_inside(near, from, to) {
                let ends = span.map(|along| from.lerp(to, along));
                add_line(ends, width, color, bounds, area, out);
            }
        }
        Primitive::Polygon { ref corners, color } => add_polygon(corners, color, bounds, area, out),
        Primitive::Text { .. } | Primitive::View { .. } => {}
    }
}

/// Sets whole pixels to a colour, whatever they held.
pub fn replace(rect: Rect, color: Color, out: &mut Batches) {
    out.add_rect(Brush::Opaque, rect, rounded_box(rect, 0.0, color));
}

fn rounded_box(rect: Rect, radius: f32, fill: Color) -> Vertex {
    let half_size = rect.size() * 0.5;
    Vertex {
        fill: fill.0,
        centre: rect.centre(),
        x_axis: Vec2::X,
        half_size,
        radius: radius.min(half_size.min_element()).max(0.0),
        ..Vertex::default()
    }
}

/// `rim` is how far inside its edge the box settles to its fill.
fn add_box(bounds: Rect, rect: Rect, rim: f32, paint: Vertex, visible: Rect, out: &mut Batches) {
    let inset = |by: Vec2| {
        pixels::rounded_in(Rect {
            min: rect.min + by,
            max: rect.max - by,
        })
    };
    let inner_radius = (paint.radius - rim).max(0.0);
    let between_corners = inset(vec2(rim, rim + inner_radius));
    let within_corners = inset(Vec2::splat(rim + inner_radius * (1.0 - FRAC_1_SQRT_2)));
    let mut middle = if between_corners.area() >= within_corners.area() {
        between_corners
    } else {
        within_corners
    };
    if middle != bounds && middle.area() < SMALLEST_MIDDLE_PIXELS {
        middle = Rect::EMPTY;
    }
    match Color(paint.fill).alpha() {
        0 if Color(paint.border).alpha() == 0 => return,
        0 => {}
        u8::MAX => out.add_rect(Brush::Opaque, middle.intersection(visible), paint),
        _ => out.add_rect(Brush::Tint, middle.intersection(visible), paint),
    }
    for edge in pixels::subtract(visible, middle) {
        out.add_rect(Brush::Shape, edge, paint);
    }
}

/// A line is a box with fully rounded ends, turned to lie along it.
fn add_line(
    [from, to]: [Vec2; 2],
    width: f32,
    color: Color,
    bounds: Rect,
    area: Rect,
    out: &mut Batches,
) {
    let radius = width.max(1.0) * 0.5;
    if pixels::span_inside(area.expanded(radius + 1.0), from, to).is_none() {
        return;
    }
    let paint = Vertex {
        fill: color.faded(width.clamp(0.0, 1.0)).0,
        centre: from.midpoint(to),
        x_axis: (to - from).normalize_or(Vec2::X),
        half_size: vec2(from.distance(to) * 0.5 + radius, radius),
        radius,
        ..Vertex::default()
    };
    let quad = Rect::centred(Vec2::ZERO, paint.half_size * 2.0).expanded(0.75);
    let corners = quad.corners().map(|corner| Vertex {
        position: paint.centre + paint.x_axis.rotate(corner),
        ..paint
    });
    out.add_triangles(Brush::Shape, bounds, area, corners, QUAD);
}

/// Fills the polygon half a pixel short of its edge, and fades out over the next pixel.
fn add_polygon(corners: &[Vec2], color: Color, bounds: Rect, area: Rect, out: &mut Batches) {
    let mut corners = corners.to_vec();
    corners.dedup();
    if corners.first() == corners.last() {
        corners.pop();
    }
    let count = corners.len();
    if count < 3 || !corners.iter().all(|corner| corner.is_finite()) {
        return;
    }
    let corner = |index: usize| corners[index % count];
    let from_first = |index| corner(index) - corner(0);
    let winding: f32 = (1..count)
        .map(|index| from_first(index).perp_dot(from_first(index + 1)))
        .sum();
    let outwards = |index: usize| {
        (corner(index) - corner(index + 1))
            .normalize_or_zero()
            .perp()
            * winding.signum()
    };
    let mitres = Vec::from_iter((0..count).map(|index| {
        let mean = outwards(index + count - 1).midpoint(outwards(index));
        (mean * 0.5 / mean.length_squared().max(1e-6)).clamp_length_max(1.0)
    }));

    let inner = (0..count).map(|index| corner(index) - mitres[index]);
    let outer = (0..count).map(|index| corner(index) + mitres[index]);
    let geometry = PathGeometry {
        path: Path::polygon(inner.clone()),
        fill: Some(FillRule::NonZero),
        stroke: None,
    };
    let fill = geometry.tessellate_fill(0.1);

    let paint = rounded_box(bounds.expanded(1.0), 0.0, color);
    let faded = |fade: f32| {
        move |position| Vertex {
            position,
            fade,
            ..paint
        }
    };
    let vertices = (inner.map(faded(0.0)))
        .chain(outer.map(faded(1.0)))
        .chain(fill.vertices.into_iter().map(faded(0.0)));
    let count = count as u32;
    let fringe = (0..count).flat_map(|index| {
        let next = (index + 1) % count;
        QUAD.map(|corner| [index, next, count + next, count + index][corner as usize])
    });
    let indices = fringe.chain(fill.indices.into_iter().map(|index| 2 * count + index));
    out.add_triangles(Brush::Shape, bounds, area, vertices, indices);
}
