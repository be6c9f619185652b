//! Recognises blurs and drop shadows.
//!
//! Each program builds a shadow from other primitives in another order, so a filter is not matched
//! against patterns. It is run on descriptions of pictures, to see what comes out.

use glam::{Vec2, Vec4, vec2};
use maquette_geom::Color;
use maquette_scene::{Compositing, PIXELS_PER_METRE, Shadow};
use usvg::filtra_types::{
    self, ColorInterpolation, CompositeOperator, EdgeMode, Input, Primitive, Subregion,
};

use super::Context;
use crate::svg::{is_even, measure::LONGEST_FILTER, rect};

/// A filter's region cuts nothing that shows if it leaves this many standard deviations of room.
const CLEARANCE: f32 = 2.0;

/// What a step of a filter has made.
#[derive(Clone, Copy)]
enum Made {
    Flood(Color),
    Copy(Copied),
    /// The element with so much blur, over a shadow of that.
    Shadowed(f32, Shadow),
}

/// The element, changed in some ways.
#[derive(Clone, Copy, Default)]
struct Copied {
    blur: f32,
    offset: Vec2,
    /// The one colour that it has in place of its own.
    tint: Option<Color>,
    /// Whether its own colours have been blurred in linear light, which a node's blur never does.
    is_linear: bool,
}

/// A group's filter, if that is a round blur, a drop shadow, or the one and then the other.
pub fn blur_and_shadow(group: &usvg::Group, context: Context) -> Option<Compositing> {
    let [filter] = group.filters() else {
        return None;
    };
    let mut results = Vec::new();
    for step in filter.nodes() {
        let input = |input: &Input| match *input {
            Input::SourceGraphic => Made::Copy(Copied::default()),
            Input::SourceAlpha => Made::Copy(Copied {
                tint: Some(Color::BLACK),
                ..Copied::default()
            }),
            Input::Result(index) => results[index],
        };
        let inputs = Vec::from_iter(step.inputs.iter().map(input));
        results.push(run(step, &inputs).filter(|_| step.subregion == Subregion::default())?);
    }
    let (blur, shadow) = match *results.last()? {
        Made::Shadowed(blur, shadow) => (blur, Some(shadow)),
        Made::Copy(copy) => (copy.only_blur()?, None),
        Made::Flood(_) => return None,
    };

    let body = rect(group.stroke_bounding_box()?).expanded(blur * CLEARANCE);
    let painted = shadow.map_or(body, |it| {
        body.union(body.translated(it.offset).expanded(it.blur * CLEARANCE))
    });
    let (region, node_from_inner) = (
        rect(filter.rect().to_rect()),
        context.parent_from_outer.matrix2,
    );
    let side =
        region.size().max_element() * context.world_from_inner.x_axis.length() * PIXELS_PER_METRE;
    let is_faithful =
        region.union(painted) == region && is_even(node_from_inner, 1e-3) && side <= LONGEST_FILTER;
    let scale = node_from_inner.x_axis.length();
    let shadow = shadow.map(|it| Shadow {
        offset: node_from_inner * it.offset,
        blur: it.blur * scale,
        ..it
    });
    Some(Compositing {
        blur: blur * scale,
        shadow,
        ..Compositing::default()
    })
    .filter(|it| is_faithful && it.has_filter())
}

fn run(step: &filtra_types::Node<usvg::Group>, inputs: &[Made]) -> Option<Made> {
    Some(match (&step.primitive, inputs) {
        (Primitive::Flood(flood), []) => Made::Flood(color(flood.color, flood.opacity)),
        (Primitive::Offset(by), &[Made::Copy(copy)]) => Made::Copy(Copied {
            offset: copy.offset + vec2(by.dx, by.dy),
            ..copy
        }),
        (Primitive::GaussianBlur(blur), &[Made::Copy(copy)])
            if blur.std_dev_x == blur.std_dev_y && blur.edge_mode == EdgeMode::None =>
        {
            let is_linear = copy.is_linear || step.color_interpolation != ColorInterpolation::Srgb;
            Made::Copy(Copied {
                blur: copy.blur.hypot(blur.std_dev_x),
                is_linear,
                ..copy
            })
        }
        (Primitive::DropShadow(shadow), &[Made::Copy(body)])
            if shadow.std_dev_x == shadow.std_dev_y =>
        {
            let (color, offset) = (
                color(shadow.color, shadow.opacity),
                vec2(shadow.dx, shadow.dy),
            );
            Made::Shadowed(
                body.only_blur()?,
                Shadow {
                    color,
                    offset,
                    blur: shadow.std_dev_x,
                },
            )
        }
        (Primitive::Composite(how), &[Made::Flood(color), Made::Copy(copy)])
            if how.operator == CompositeOperator::In =>
        {
            Made::Copy(Copied {
                tint: Some(color.faded(copy.tint.map_or(1.0, |it| it.to_unit().w))),
                ..copy
            })
        }
        (Primitive::Composite(how), &[Made::Copy(body), Made::Copy(behind)])
            if how.operator == CompositeOperator::Over =>
        {
            body.over(behind)?
        }
        (Primitive::Merge(_), &[Made::Copy(behind), Made::Copy(body)]) => body.over(behind)?,
        _ => return None,
    })
}

impl Copied {
    fn only_blur(self) -> Option<f32> {
        (self.offset == Vec2::ZERO && self.tint.is_none() && !self.is_linear).then_some(self.blur)
    }

    fn over(self, behind: Self) -> Option<Made> {
        // Blurs add up as their squares do.
        let further = Some(behind.blur.powi(2) - self.blur.powi(2)).filter(|&it| it >= 0.0)?;
        Some(Made::Shadowed(
            self.only_blur()?,
            Shadow {
                color: behind.tint?,
                offset: behind.offset,
                blur: further.sqrt(),
            },
        ))
    }
}

fn color(color: filtra_types::Color, opacity: f32) -> Color {
    Color::from_unit(Vec4::new(color.r, color.g, color.b, color.a * opacity))
}
