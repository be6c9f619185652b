//! Paths, as shapes.

use glam::{Affine2, Vec2, vec2};
use maquette_geom::{Aabb, Cap, Dash, FillRule, Join, Path, PathBuilder, Pen};
use maquette_scene::{Kind, Node, Outline, PIXELS_PER_METRE, Shape};
use usvg::tiny_skia_path::PathSegment;

use super::{Context, Converter, Stop, paint, with_origin_at};
use crate::{
    svg::{columns, is_even, kept, restyle::NON_SCALING, source::Element, xml},
    tree::Branch,
};

/// A stroke that a transform stretches is made even if that moves its edges by less than this, in pixels.
const UNSEEN_STRETCH: f32 = 0.1;

impl Converter<'_, '_> {
    pub(super) fn shape(
        &mut self,
        path: &usvg::Path,
        own: Option<Element>,
        context: Context,
    ) -> Result<Branch, Stop> {
        let (transform, node_from_inner) = context.split();
        let outline = outline(path.data()).transformed(node_from_inner);
        let bounds = Some(outline.bounds()).filter(|bounds| bounds.centre().is_finite());
        let bounds = bounds.unwrap_or_default();
        let shape_from_node = Affine2::from_translation(-bounds.centre());
        let outline = outline.transformed(shape_from_node);

        let [x_axis, y_axis] = columns(node_from_inner.matrix2);
        let is_upright = x_axis.y.abs() + y_axis.x.abs() <= x_axis.x.abs() * 1e-5;
        let tag = own
            .and_then(|own| xml::tag(own.original))
            .filter(|_| is_upright);
        let outline = primitive(tag, &outline, bounds.size()).unwrap_or_else(|| outline.into());
        let shape = self.painted(outline, path, shape_from_node * node_from_inner, context)?;

        let mut node = Node::new(self.name(own), Kind::Shape(shape));
        node.transform = with_origin_at(transform, bounds.centre().extend(0.0));
        node.opacity = context.opacity;
        // usvg also calls a path invisible when it merely has no paint.
        node.visible = path.is_visible() || path.fill().is_none() && path.stroke().is_none();
        own.into_iter()
            .for_each(|own| kept::keep_extras(own, &mut node));
        let half = bounds.size().extend(0.0) * 0.5;
        let bounds = Aabb::from_points([-half, half]);
        let children = put_stroke_under_fill(&mut node, bounds);
        Ok(Branch {
            node,
            bounds,
            children,
        })
    }

    /// An outline with the fill and the stroke of a path.
    pub(super) fn painted(
        &mut self,
        outline: Outline,
        path: &usvg::Path,
        shape_from_inner: Affine2,
        context: Context,
    ) -> Result<Shape, Stop> {
        let (fill, stroke) = (path.fill(), path.stroke());
        let paints = fill
            .map(usvg::Fill::paint)
            .into_iter()
            .chain(stroke.map(usvg::Stroke::paint));
        for loss in paints
            .filter_map(paint::loss)
            .chain(loss_of_stroke(path, context))
        {
            self.unfit(loss, context)?;
        }
        let scale = match path.rendering_mode() {
            NON_SCALING => PIXELS_PER_METRE.recip(),
            _ => context.world_from_inner.determinant().abs().sqrt(),
        };
        let convert = |paint, opacity| paint::convert(paint, opacity, shape_from_inner);
        let (fill_color, gradient) = fill.map(|it| convert(it.paint(), it.opacity())).unzip();
        let (stroke_color, stroke_gradient) =
            stroke.map(|it| convert(it.paint(), it.opacity())).unzip();
        Ok(Shape {
            outline,
            fill: fill_color,
            gradient: gradient.flatten(),
            fill_rule: match fill.map(usvg::Fill::rule) {
                Some(usvg::FillRule::EvenOdd) => FillRule::EvenOdd,
                _ => FillRule::NonZero,
            },
            stroke: stroke_color,
            stroke_gradient: stroke_gradient.flatten(),
            dash: stroke.and_then(|stroke| dash(stroke, scale)),
            stroke_behind: path.paint_order() == usvg::PaintOrder::StrokeAndFill
                && fill.is_some()
                && stroke.is_some(),
            pen: stroke.map_or(Shape::DEFAULT_PEN, |stroke| pen(stroke, scale)),
            thickness: 0.0,
        })
    }
}

fn loss_of_stroke(path: &usvg::Path, context: Context) -> Option<&'static str> {
    let stroke = path.stroke()?;
    let width = stroke.width().get() * context.world_from_inner.x_axis.length() * PIXELS_PER_METRE;
    let tolerance = if stroke.dasharray().is_some() {
        1e-3
    } else {
        (UNSEEN_STRETCH / width).max(0.01)
    };
    if stroke.linejoin() == usvg::LineJoin::MiterClip {
        Some("Mitres that are cut short became bevels")
    } else {
        (path.rendering_mode() != NON_SCALING && !is_even(context.world_from_inner, tolerance))
            .then_some("Stretched strokes became even in width")
    }
}

fn dash(stroke: &usvg::Stroke, scale: f32) -> Option<Dash> {
    let lengths = stroke.dasharray()?.iter().map(|length| length * scale);
    let dash = Dash {
        lengths: lengths.collect(),
        offset: stroke.dashoffset() * scale,
    };
    dash.lengths
        .iter()
        .any(|&length| length > 0.0)
        .then_some(dash)
}

/// Two shapes, one behind the other, are quicker to draw than one whose stroke is behind its fill.
/// So such a shape becomes a group, and this returns its children.
fn put_stroke_under_fill(node: &mut Node, bounds: Aabb) -> Vec<Branch> {
    let Some(shape) = node.as_shape().filter(|shape| shape.stroke_behind) else {
        return Vec::new();
    };
    let shape = Shape {
        stroke_behind: false,
        ..shape.clone()
    };
    let stroke = Shape {
        fill: None,
        gradient: None,
        ..shape.clone()
    };
    let fill = Shape {
        stroke: None,
        stroke_gradient: None,
        dash: None,
        ..shape
    };
    node.kind = Kind::Group;
    let child = |(part, shape)| Branch {
        node: Node::new(format!("{} {part}", node.name), Kind::Shape(shape)),
        bounds,
        children: Vec::new(),
    };
    [("stroke", stroke), ("fill", fill)].map(child).into()
}

pub fn outline(data: &usvg::tiny_skia_path::Path) -> Path {
    let point = |point: usvg::tiny_skia_path::Point| vec2(point.x, point.y);
    let mut builder = PathBuilder::default();
    for segment in data.segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(point(to)),
            PathSegment::LineTo(to) => builder.line_to(point(to)),
            PathSegment::QuadTo(control, to) => builder.quadratic_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => {
                builder.cubic_to(point(first), point(second), point(to));
            }
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}

/// The rectangle or ellipse that usvg made this centred path from, if it was one.
fn primitive(tag: Option<&str>, path: &Path, size: Vec2) -> Option<Outline> {
    match tag.filter(|_| size.min_element() > 0.0)? {
        "circle" | "ellipse" => Some(Outline::Ellipse { size }),
        "rect" => {
            // Each corner's arc starts and ends this far in from the two sides.
            let noise = size.max_element() * 1e-5;
            let insets = path.knots().map(|knot| size * 0.5 - knot.at.abs());
            let radii = insets.fold(Vec2::ZERO, Vec2::max);
            let corner_radius = if radii.x > noise { radii.x } else { 0.0 };
            ((radii.x - radii.y).abs() <= noise).then_some(Outline::Rectangle {
                size,
                corner_radius,
            })
        }
        _ => None,
    }
}

fn pen(stroke: &usvg::Stroke, scale: f32) -> Pen {
    Pen {
        width: stroke.width().get() * scale,
        cap: match stroke.linecap() {
            usvg::LineCap::Butt => Cap::Butt,
            usvg::LineCap::Round => Cap::Round,
            usvg::LineCap::Square => Cap::Square,
        },
        join: match stroke.linejoin() {
            usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Mitre,
            usvg::LineJoin::Round => Join::Round,
            usvg::LineJoin::Bevel => Join::Bevel,
        },
        mitre_limit: stroke.miterlimit().get(),
    }
}
