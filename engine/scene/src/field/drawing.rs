//! The fields of text, of pictures, of gradients and dashes, and of effects.

use maquette_geom::Dash;
use maquette_text::{Alignment, Flow, Text};

use super::{
    Field, FieldType,
    table::{assign, field, number, shape_mut, text},
};
use crate::{
    Blend, Compositing, GradientKind, Kind, Node, PIXELS_PER_METRE, Paint, Picture, Shadow, Unit,
    Value,
};

const STYLES: &[&str] = &["Flat", "Linear gradient", "Radial gradient"];
const ALIGNMENTS: &[&str] = &["Left", "Centre", "Right"];
const VERTICALS: &[&str] = &["Top", "Middle", "Bottom"];

/// The weights from 100 to 900.
#[rustfmt::skip]
const WEIGHTS: &[&str] = &[
    "Thin", "Extra light", "Light", "Regular", "Medium", "Semibold", "Bold", "Extra bold", "Black",
];

pub const TEXT: &[Field] = &[
    field(
        ["text", "Text", "Text"],
        FieldType::Text,
        // A field has one line, so a paragraph sign stands for each break.
        |node, _| text(&node.as_text()?.content.replace('\n', "¶")),
        |node, _, value| {
            reset(node, |it| {
                assign(&mut it.content, Some(value.text()?.replace('¶', "\n")))
            })
        },
    ),
    field(
        ["font", "Text", "Font"],
        FieldType::Text,
        |node, _| text(&node.as_text()?.font),
        |node, _, value| reset(node, |it| assign(&mut it.font, value.text())),
    ),
    field(
        ["font_size", "Text", "Size"],
        FieldType::Number(Unit::Length),
        |node, _| number(node.as_text()?.size),
        |node, _, value| {
            reset(node, |it| {
                assign(&mut it.size, Some(value.number()?.max(1e-4)))
            })
        },
    ),
    field(
        ["font_weight", "Text", "Weight"],
        FieldType::Choice(WEIGHTS),
        |node, _| text(WEIGHTS[usize::from((node.as_text()?.weight + 50) / 100).clamp(1, 9) - 1]),
        |node, _, value| {
            let named = value.choice(WEIGHTS, &[100, 200, 300, 400, 500, 600, 700, 800, 900]);
            reset(node, |it| {
                assign(&mut it.weight, named.or(value.number().map(|it| it as u16)))
            })
        },
    ),
    field(
        ["italic", "Text", "Italic"],
        FieldType::Bool,
        |node, _| Some(Value::Bool(node.as_text()?.italic)),
        |node, _, value| reset(node, |it| assign(&mut it.italic, value.flag())),
    ),
    field(
        ["text_align", "Text", "Align"],
        FieldType::Choice(ALIGNMENTS),
        |node, _| text(ALIGNMENTS[node.as_text()?.align as usize]),
        |node, _, value| {
            let align = value.choice(ALIGNMENTS, &Alignment::ALL)?;
            reset(node, |it| {
                if let Flow::Path { start, .. } = &mut it.flow
                    && *start == it.align.fraction()
                {
                    *start = align.fraction();
                }
                assign(&mut it.align, Some(align))
            })
        },
    ),
    field(
        ["letter_spacing", "Text", "Spacing"],
        FieldType::Number(Unit::Position),
        |node, _| number(node.as_text()?.letter_spacing),
        |node, _, value| reset(node, |it| assign(&mut it.letter_spacing, value.number())),
    ),
    field(
        ["line_height", "Text", "Line height"],
        FieldType::Number(Unit::Amount),
        |node, _| {
            number(
                node.as_text()
                    .filter(|it| !matches!(it.flow, Flow::Path { .. }))?
                    .line_height,
            )
        },
        |node, _, value| reset(node, |it| assign(&mut it.line_height, value.number())),
    ),
    field(
        ["path_start", "Text", "Along path"],
        FieldType::Number(Unit::Fraction),
        |node, _| match node.as_text()?.flow {
            Flow::Path { start, .. } => number(start),
            _ => None,
        },
        |node, _, value| {
            reset(node, |it| match &mut it.flow {
                Flow::Path { start, .. } => assign(start, value.number()),
                _ => None,
            })
        },
    ),
    BOX.along("text_box.x", 0),
    BOX.along("text_box.y", 1),
    field(
        ["text_wrap", "Text", "Wrap"],
        FieldType::Bool,
        |node, _| match node.as_text()?.flow {
            Flow::Box { wraps, .. } => Some(Value::Bool(wraps)),
            _ => None,
        },
        |node, _, value| {
            reset(node, |it| match &mut it.flow {
                Flow::Box { wraps, .. } => assign(wraps, value.flag()),
                _ => None,
            })
        },
    ),
    field(
        ["text_vertical", "Text", "Vertical"],
        FieldType::Choice(VERTICALS),
        |node, _| match node.as_text()?.flow {
            Flow::Box { vertical, .. } => text(VERTICALS[vertical as usize]),
            _ => None,
        },
        |node, _, value| {
            reset(node, |it| match &mut it.flow {
                Flow::Box { vertical, .. } => {
                    assign(vertical, value.choice(VERTICALS, &Alignment::ALL))
                }
                _ => None,
            })
        },
    ),
];

const BOX: Field = field(
    ["", "Text", "Box"],
    FieldType::Number(Unit::Length),
    |node, axis| match node.as_text()?.flow {
        Flow::Box { size, .. } => number(size[axis]),
        _ => None,
    },
    |node, axis, value| {
        reset(node, |it| match &mut it.flow {
            Flow::Box { size, .. } => assign(&mut size[axis], value.number()),
            _ => None,
        })
    },
);

pub const FILL_STYLE: Field = field(
    ["fill_style", "Shape", "Fill style"],
    FieldType::Choice(STYLES),
    |node, _| node.as_shape()?.fill.and(style(node, Paint::Fill)),
    |node, _, value| set_style(node, Paint::Fill, value),
);

pub const STROKE_STYLE: Field = field(
    ["stroke_style", "Shape", "Stroke style"],
    FieldType::Choice(STYLES),
    |node, _| node.as_shape()?.stroke.and(style(node, Paint::Stroke)),
    |node, _, value| set_style(node, Paint::Stroke, value),
);

pub const STROKE: &[Field] = &[
    field(
        ["stroke_behind", "Shape", "Behind fill"],
        FieldType::Bool,
        |node, _| {
            node.as_shape()
                .filter(|it| it.fill.and(it.stroke).is_some())
                .map(|it| Value::Bool(it.stroke_behind))
        },
        |node, _, value| assign(&mut shape_mut(node)?.stroke_behind, value.flag()),
    ),
    field(
        ["dashes", "Shape", "Dashes (px)"],
        FieldType::Text,
        |node, _| {
            let shape = node.as_shape().filter(|shape| shape.stroke.is_some())?;
            let lengths = shape.dash.iter().flat_map(|dash| dash.lengths.iter());
            let in_pixels =
                |metres: f32| ((metres * PIXELS_PER_METRE * 1e3).round() / 1e3).to_string();
            text(&Vec::from_iter(lengths.copied().map(in_pixels)).join(" "))
        },
        |node, _, value| {
            let typed = value.text()?.replace(',', " ");
            let in_metres = |word: &str| Some(word.parse::<f32>().ok()? / PIXELS_PER_METRE);
            let lengths: Vec<f32> = typed
                .split_whitespace()
                .map(in_metres)
                .collect::<Option<_>>()?;
            let dash = &mut shape_mut(node)?.dash;
            let offset = dash.as_ref().map_or(0.0, |dash| dash.offset);
            *dash = lengths.iter().any(|&it| it != 0.0).then(|| Dash {
                lengths: lengths.into(),
                offset,
            });
            Some(())
        },
    ),
    field(
        ["dash_offset", "Shape", "Dash offset"],
        FieldType::Number(Unit::Position),
        |node, _| {
            number(
                node.as_shape()
                    .filter(|it| it.stroke.is_some())?
                    .dash
                    .as_ref()?
                    .offset,
            )
        },
        |node, _, value| assign(&mut shape_mut(node)?.dash.as_mut()?.offset, value.number()),
    ),
];

pub const PICTURE: &[Field] = &[
    PICTURE_SIZE.along("picture_size.x", 0),
    PICTURE_SIZE.along("picture_size.y", 1),
    field(
        ["crisp", "Picture", "Crisp pixels"],
        FieldType::Bool,
        |node, _| Some(Value::Bool(picture(node)?.crisp)),
        |node, _, value| assign(&mut picture_mut(node)?.crisp, value.flag()),
    ),
];

const PICTURE_SIZE: Field = field(
    ["", "Picture", "Size"],
    FieldType::Number(Unit::Length),
    |node, axis| number(picture(node)?.size[axis]),
    |node, axis, value| assign(&mut picture_mut(node)?.size[axis], value.number()),
);

pub const EFFECTS: &[Field] = &[
    field(
        ["blend", "Effects", "Blend"],
        FieldType::Choice(&Blend::TITLES),
        |node, _| text(Blend::TITLES[compositing(node)?.blend as usize]),
        |node, _, value| {
            assign(
                &mut node.compositing.blend,
                value.choice(&Blend::TITLES, &Blend::ALL),
            )
        },
    ),
    field(
        ["blur", "Effects", "Blur"],
        FieldType::Number(Unit::Length),
        |node, _| number(compositing(node)?.blur),
        |node, _, value| assign(&mut node.compositing.blur, value.number()),
    ),
    field(
        ["shadow", "Effects", "Shadow"],
        FieldType::Paint(Shadow::USUAL.color),
        |node, _| {
            Some(
                compositing(node)?
                    .shadow
                    .map_or(Value::None, |it| Value::Color(it.color)),
            )
        },
        |node, _, value| {
            let shadow = &mut node.compositing.shadow;
            *shadow = value.paint()?.map(|color| Shadow {
                color,
                ..shadow.unwrap_or(Shadow::USUAL)
            });
            Some(())
        },
    ),
    SHADOW_OFFSET.along("shadow_offset.x", 0),
    SHADOW_OFFSET.along("shadow_offset.y", 1),
    field(
        ["shadow_blur", "Effects", "Softness"],
        FieldType::Number(Unit::Length),
        |node, _| number(compositing(node)?.shadow?.blur),
        |node, _, value| assign(&mut node.compositing.shadow.as_mut()?.blur, value.number()),
    ),
    field(
        ["isolate", "Effects", "Isolate"],
        FieldType::Bool,
        |node, _| {
            matches!(node.kind, Kind::Group)
                .then(|| Some(Value::Bool(compositing(node)?.isolates)))?
        },
        |node, _, value| assign(&mut node.compositing.isolates, value.flag()),
    ),
];

const SHADOW_OFFSET: Field = field(
    ["", "Effects", "Offset"],
    FieldType::Number(Unit::Position),
    |node, axis| number(compositing(node)?.shadow?.offset[axis]),
    |node, axis, value| {
        assign(
            &mut node.compositing.shadow.as_mut()?.offset[axis],
            value.number(),
        )
    },
);

/// Changes a node's text, and sets it again if that made a difference.
fn reset(node: &mut Node, change: impl FnOnce(&mut Text) -> Option<()>) -> Option<()> {
    let mut text = node.as_text()?.clone();
    change(&mut text)?;
    if Some(&text) != node.as_text() {
        shape_mut(node)?.outline = text.into();
    }
    Some(())
}

fn style(node: &Node, paint: Paint) -> Option<Value> {
    text(
        STYLES[node
            .as_shape()?
            .gradient_of(paint)
            .map_or(0, |it| it.kind as usize + 1)],
    )
}

fn set_style(node: &mut Node, paint: Paint, value: &Value) -> Option<()> {
    let kinds = [None, Some(GradientKind::Linear), Some(GradientKind::Radial)];
    shape_mut(node)?.set_gradient_kind(paint, value.choice(STYLES, &kinds)?);
    Some(())
}

fn picture(node: &Node) -> Option<&Picture> {
    if let Kind::Picture(picture) = &node.kind {
        Some(picture)
    } else {
        None
    }
}

fn picture_mut(node: &mut Node) -> Option<&mut Picture> {
    if let Kind::Picture(picture) = &mut node.kind {
        Some(picture)
    } else {
        None
    }
}

/// The effects of a node that can show any. A solid and a clip cannot.
fn compositing(node: &Node) -> Option<&Compositing> {
    let is_flat = match &node.kind {
        Kind::Shape(shape) => shape.thickness == 0.0 && !node.compositing.clips,
        Kind::Group | Kind::Instance(_) | Kind::Picture(_) | Kind::Artwork(_) => true,
        _ => false,
    };
    is_flat.then_some(&node.compositing)
}
