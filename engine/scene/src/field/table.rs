//! The built-in fields, each with how to read it and how to write it.

use glam::{EulerRot, Quat, Vec2, Vec3};
use maquette_geom::{Cap, Color, FillRule, Join, Solid, Transform};

use super::{Field, FieldType, Unit, drawing};
use crate::{Anchor, Hands, Kind, Mesh, MeshSource, Node, Outline, PieceGrid, Role, Shape, Value};

const RULES: &[&str] = &["Non-zero", "Even-odd"];
const ROLES: &[&str] = &["Grip", "Socket", "Effect", "Hook"];
const HANDS: &[&str] = &["Both", "Left only", "Right only"];
const CAPS: &[&str] = &["Round", "Butt", "Square"];
const JOINS: &[&str] = &["Round", "Mitre", "Bevel"];
const SOLIDS: &[&str] = &[
    "Cube", "Sphere", "Cylinder", "Cone", "Torus", "Ramp", "Plane",
];

pub const NAME: Field = field(
    ["name", "", "Name"],
    FieldType::Text,
    |node, _| text(&node.name),
    |node, _, value| assign(&mut node.name, value.text()),
);

pub const PLACEMENT: &[Field] = &[
    CELL.along("cell.x", 0),
    CELL.along("cell.y", 1),
    POSITION.along("position.x", 0),
    POSITION.along("position.y", 1),
    POSITION.along("position.z", 2),
    ROTATION.along("rotation.x", 0),
    ROTATION.along("rotation.y", 1),
    ROTATION.along("rotation.z", 2),
    SCALE.along("scale.x", 0),
    SCALE.along("scale.y", 1),
    SCALE.along("scale.z", 2),
    CELL_SIZE.along("cell_size.x", 0),
    CELL_SIZE.along("cell_size.y", 1),
    field(
        ["layer_tint", "Tile layer", "Tint"],
        FieldType::Color,
        |node, _| Some(Value::Color(node.tiles()?.tint)),
        |node, _, value| {
            if let Kind::Tiles(layer) = &mut node.kind {
                assign(&mut layer.tint, value.color())
            } else {
                None
            }
        },
    ),
];

pub const SHAPE: &[Field] = &[
    SIZE.along("size.x", 0),
    SIZE.along("size.y", 1),
    field(
        ["corner_radius", "Shape", "Corners"],
        FieldType::Number(Unit::Length),
        |node, _| match node.as_shape()?.outline {
            Outline::Rectangle { corner_radius, .. } => number(corner_radius),
            _ => None,
        },
        |node, _, value| match &mut shape_mut(node)?.outline {
            Outline::Rectangle { corner_radius, .. } => assign(corner_radius, value.number()),
            _ => None,
        },
    ),
    field(
        ["fill", "Shape", "Fill"],
        FieldType::Paint(Shape::DEFAULT_FILL),
        |node, _| Some(node.as_shape()?.fill.map_or(Value::None, Value::Color)),
        |node, _, value| assign(&mut shape_mut(node)?.fill, value.paint()),
    ),
    drawing::FILL_STYLE,
    field(
        ["fill_rule", "Shape", "Fill rule"],
        FieldType::Choice(RULES),
        |node, _| {
            let shape = node
                .as_shape()
                .filter(|shape| matches!(shape.outline, Outline::Path(_)))?;
            text(RULES[shape.fill_rule as usize])
        },
        |node, _, value| {
            let rule = value.choice(RULES, &[FillRule::NonZero, FillRule::EvenOdd]);
            assign(&mut shape_mut(node)?.fill_rule, rule)
        },
    ),
    field(
        ["stroke", "Shape", "Stroke"],
        FieldType::Paint(Shape::DEFAULT_STROKE),
        |node, _| Some(node.as_shape()?.stroke.map_or(Value::None, Value::Color)),
        |node, _, value| assign(&mut shape_mut(node)?.stroke, value.paint()),
    ),
    drawing::STROKE_STYLE,
    field(
        ["stroke_width", "Shape", "Width"],
        FieldType::Number(Unit::Length),
        |node, _| number(node.as_shape()?.pen.width),
        |node, _, value| assign(&mut shape_mut(node)?.pen.width, value.number()),
    ),
    field(
        ["stroke_cap", "Shape", "Ends"],
        FieldType::Choice(CAPS),
        |node, _| text(CAPS[node.as_shape()?.pen.cap as usize]),
        |node, _, value| {
            let cap = value.choice(CAPS, &[Cap::Round, Cap::Butt, Cap::Square]);
            assign(&mut shape_mut(node)?.pen.cap, cap)
        },
    ),
    field(
        ["stroke_join", "Shape", "Joins"],
        FieldType::Choice(JOINS),
        |node, _| text(JOINS[node.as_shape()?.pen.join as usize]),
        |node, _, value| {
            let join = value.choice(JOINS, &[Join::Round, Join::Mitre, Join::Bevel]);
            assign(&mut shape_mut(node)?.pen.join, join)
        },
    ),
];

pub const OTHERS: &[Field] = &[
    field(
        ["thickness", "Shape", "Thickness"],
        FieldType::Number(Unit::Length),
        |node, _| number(node.as_shape()?.thickness),
        |node, _, value| assign(&mut shape_mut(node)?.thickness, value.number()),
    ),
    field(
        ["role", "Anchor", "Role"],
        FieldType::Choice(ROLES),
        |node, _| text(ROLES[anchor(node)?.role as usize]),
        |node, _, value| {
            assign(
                &mut anchor_mut(node)?.role,
                value.choice(ROLES, &[Role::Grip, Role::Socket, Role::Effect, Role::Hook]),
            )
        },
    ),
    field(
        ["hands", "Anchor", "Hands"],
        FieldType::Choice(HANDS),
        |node, _| {
            text(
                HANDS[anchor(node)
                    .filter(|anchor| anchor.role == Role::Grip)?
                    .hands as usize],
            )
        },
        |node, _, value| {
            assign(
                &mut anchor_mut(node)?.hands,
                value.choice(HANDS, &[Hands::Both, Hands::Left, Hands::Right]),
            )
        },
    ),
    field(
        ["z_offset", "Anchor", "Z offset"],
        FieldType::Number(Unit::Steps(Anchor::LARGEST_Z_OFFSET)),
        |node, _| number(anchor(node)?.z_offset.into()),
        |node, _, value| {
            assign(
                &mut anchor_mut(node)?.z_offset,
                value.number().map(|steps| steps.round() as i8),
            )
        },
    ),
    field(
        ["solid", "Mesh", "Solid"],
        FieldType::Choice(SOLIDS),
        |node, _| match mesh(node)?.source {
            MeshSource::Solid(solid) => text(solid.name()),
            MeshSource::Geometry(_) => None,
        },
        |node, _, value| {
            let solid = value.choice(SOLIDS, &Solid::ALL).map(MeshSource::Solid);
            assign(&mut mesh_mut(node)?.source, solid)
        },
    ),
    field(
        ["tint", "Mesh", "Tint"],
        FieldType::Color,
        |node, _| Some(Value::Color(mesh(node)?.tint)),
        |node, _, value| assign(&mut mesh_mut(node)?.tint, value.color()),
    ),
];

pub const DISPLAY: &[Field] = &[
    field(
        ["opacity", "Display", "Opacity"],
        FieldType::Number(Unit::Fraction),
        |node, _| number(node.opacity),
        |node, _, value| assign(&mut node.opacity, value.number()),
    ),
    field(
        ["visible", "Display", "Visible"],
        FieldType::Bool,
        |node, _| Some(Value::Bool(node.visible)),
        |node, _, value| assign(&mut node.visible, value.flag()),
    ),
    field(
        ["locked", "Display", "Locked"],
        FieldType::Bool,
        |node, _| Some(Value::Bool(node.locked)),
        |node, _, value| assign(&mut node.locked, value.flag()),
    ),
];

const CELL: Field = field(
    ["", "Transform", "Cell"],
    FieldType::Number(Unit::Whole),
    |node, axis| {
        node.piece().and(number(
            PieceGrid::of_piece(node).cell_at(node.transform.translation)[axis] as f32,
        ))
    },
    |node, axis, value| {
        let mut cell = PieceGrid::of_piece(node).cell_at(node.transform.translation);
        cell[axis] = value.number()?.round() as i32;
        node.transform = PieceGrid::of_piece(node).stand_in(cell);
        Some(())
    },
);

const CELL_SIZE: Field = field(
    ["", "Tile layer", "Cell size"],
    FieldType::Number(Unit::Whole),
    |node, axis| number(node.tiles()?.cell[axis] as f32),
    |node, axis, value| {
        if let Kind::Tiles(layer) = &mut node.kind {
            assign(
                &mut layer.cell[axis],
                value.number().map(|pixels| pixels.round() as u32),
            )
        } else {
            None
        }
    },
);

const POSITION: Field = field(
    ["", "Transform", "Position"],
    FieldType::Number(Unit::Position),
    |node, axis| number(free(node)?.translation[axis]),
    |node, axis, value| assign(&mut node.transform.translation[axis], value.number()),
);

const ROTATION: Field = field(
    ["", "Transform", "Rotation"],
    FieldType::Number(Unit::Degrees),
    |node, axis| number(euler(free(node)?.rotation)[axis].to_degrees()),
    |node, axis, value| set_euler(&mut node.transform.rotation, axis, value),
);

const SCALE: Field = field(
    ["", "Transform", "Scale"],
    FieldType::Number(Unit::Factor),
    |node, axis| number(free(node)?.scale[axis]),
    |node, axis, value| assign(&mut node.transform.scale[axis], value.number()),
);

const SIZE: Field = field(
    ["", "Shape", "Size"],
    FieldType::Number(Unit::Length),
    |node, axis| number(size(&mut node.as_shape()?.outline.clone())?[axis]),
    |node, axis, value| {
        assign(
            &mut size(&mut shape_mut(node)?.outline)?[axis],
            value.number(),
        )
    },
);

pub(super) const fn field(
    [key, section, label]: [&'static str; 3],
    of_type: FieldType,
    get: fn(&Node, usize) -> Option<Value>,
    set: fn(&mut Node, usize, &Value) -> Option<()>,
) -> Field {
    Field {
        key,
        section,
        label,
        axis: None,
        of_type,
        get,
        set,
    }
}

/// Turns about the fixed X, then Y, then Z axis.
pub(super) fn euler(rotation: Quat) -> Vec3 {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    // Adding zero turns the negative zeros into ones that compare and print as plain zero.
    Vec3::new(x, y, z) + 0.0
}

pub(super) fn set_euler(rotation: &mut Quat, axis: usize, degrees: &Value) -> Option<()> {
    let mut angles = euler(*rotation);
    angles[axis] = degrees.number()?.to_radians();
    assign(
        rotation,
        Some(Quat::from_euler(
            EulerRot::ZYX,
            angles.z,
            angles.y,
            angles.x,
        )),
    )
}

pub(super) fn assign<T>(place: &mut T, value: Option<T>) -> Option<()> {
    *place = value?;
    Some(())
}

pub(super) fn number(number: f32) -> Option<Value> {
    Some(Value::Number(number.into()))
}

pub(super) fn text(text: &str) -> Option<Value> {
    Some(Value::Text(text.to_owned()))
}

/// The transform of a node that is not held to a cell.
fn free(node: &Node) -> Option<Transform> {
    node.piece().is_none().then_some(node.transform)
}

fn size(outline: &mut Outline) -> Option<&mut Vec2> {
    match outline {
        Outline::Rectangle { size, .. } | Outline::Ellipse { size } => Some(size),
        Outline::Path(_) | Outline::Text(_) => None,
    }
}

pub(super) fn shape_mut(node: &mut Node) -> Option<&mut Shape> {
    if let Kind::Shape(shape) = &mut node.kind {
        Some(shape)
    } else {
        None
    }
}

fn mesh(node: &Node) -> Option<&Mesh> {
    if let Kind::Mesh(mesh) = &node.kind {
        Some(mesh)
    } else {
        None
    }
}

fn mesh_mut(node: &mut Node) -> Option<&mut Mesh> {
    if let Kind::Mesh(mesh) = &mut node.kind {
        Some(mesh)
    } else {
        None
    }
}

fn anchor(node: &Node) -> Option<&Anchor> {
    if let Kind::Anchor(anchor) = &node.kind {
        Some(anchor)
    } else {
        None
    }
}

fn anchor_mut(node: &mut Node) -> Option<&mut Anchor> {
    if let Kind::Anchor(anchor) = &mut node.kind {
        Some(anchor)
    } else {
        None
    }
}

impl Field {
    pub(super) const fn along(self, key: &'static str, axis: usize) -> Self {
        Self {
            key,
            axis: Some(axis),
            ..self
        }
    }
}

impl Value {
    pub(super) fn number(&self) -> Option<f32> {
        if let Self::Number(number) = self {
            Some(*number as f32)
        } else {
            None
        }
    }

    pub(super) fn flag(&self) -> Option<bool> {
        if let Self::Bool(flag) = self {
            Some(*flag)
        } else {
            None
        }
    }

    pub(super) fn text(&self) -> Option<String> {
        if let Self::Text(text) = self {
            Some(text.clone())
        } else {
            None
        }
    }

    fn color(&self) -> Option<Color> {
        if let Self::Color(color) = self {
            Some(*color)
        } else {
            None
        }
    }

    pub(super) fn paint(&self) -> Option<Option<Color>> {
        if *self == Self::None {
            Some(None)
        } else {
            self.color().map(Some)
        }
    }

    pub(super) fn choice<T: Copy>(&self, names: &[&str], options: &[T]) -> Option<T> {
        let text = self.text()?;
        Some(
            options[names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(&text))?],
        )
    }
}
