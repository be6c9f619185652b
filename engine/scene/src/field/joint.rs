//! The fields of a joint. Each kind shows only the limits that it obeys.

use glam::Vec3;

use super::{
    Field, FieldType, Unit,
    table::{assign, euler, field, number, set_euler, text},
};
use crate::{
    Joint, JointKind,
    JointKind::{Ball, Fixed, Free, Hinge, Prismatic, Universal},
    Kind, Node, Value,
};

const AXIS_NAMES: &[&str] = &["+X", "-X", "+Y", "-Y", "+Z", "-Z"];
const AXES: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
];
const AXIAL: &[JointKind] = &[Hinge, Ball, Universal, Prismatic];
const SPRUNG: &[JointKind] = &[Fixed, Hinge, Ball, Universal, Prismatic, Free];

/// A number of the joints of some kinds, with the functions that show it and store it.
macro_rules! scalar {
    ($names:expr, $unit:expr, $kinds:expr, |$joint:ident| $place:expr, $shown:expr, $stored:expr) => {
        field(
            $names,
            FieldType::Number($unit),
            |node, _| of(node, $kinds).and_then(|$joint| number($shown($place))),
            |node, _, value| {
                joint_mut(node).and_then(|$joint| assign(&mut $place, value.number().map($stored)))
            },
        )
    };
}

macro_rules! angle {
    ($key:literal, $label:literal, $unit:expr, $kind:expr, |$joint:ident| $place:expr) => {
        scalar!(
            [$key, "Limits", $label],
            $unit,
            &[$kind],
            |$joint| $place,
            f32::to_degrees,
            f32::to_radians
        )
    };
}

const TURN: Unit = Unit::Arc(-360, 360);
const TILT: Unit = Unit::Arc(-90, 90);

pub const FIELDS: &[Field] = &[
    field(
        ["joint", "Joint", "Kind"],
        FieldType::Choice(&JointKind::NAMES),
        |node, _| text(node.joint()?.kind.name()),
        |node, _, value| {
            let joint = joint_mut(node)?;
            joint.kind = value.choice(&JointKind::NAMES, &JointKind::ALL)?;
            part_axes(joint)
        },
    ),
    REST_POSITION.along("rest_position.x", 0),
    REST_POSITION.along("rest_position.y", 1),
    REST_POSITION.along("rest_position.z", 2),
    REST_ROTATION.along("rest_rotation.x", 0),
    REST_ROTATION.along("rest_rotation.y", 1),
    REST_ROTATION.along("rest_rotation.z", 2),
    field(
        ["axis", "Limits", "Axis"],
        FieldType::Choice(AXIS_NAMES),
        |node, _| axis_name(of(node, AXIAL)?.axis),
        |node, _, value| {
            let joint = joint_mut(node)?;
            joint.axis = value.choice(AXIS_NAMES, &AXES)?;
            part_axes(joint)
        },
    ),
    AXIS.along("axis.x", 0),
    AXIS.along("axis.y", 1),
    AXIS.along("axis.z", 2),
    angle!("hinge.min", "Min angle", TURN, Hinge, |joint| joint.hinge
        [0]),
    angle!("hinge.max", "Max angle", TURN, Hinge, |joint| joint.hinge
        [1]),
    angle!("swing", "Cone", Unit::Arc(0, 180), Ball, |joint| joint
        .swing),
    angle!("twist.min", "Min twist", TURN, Ball, |joint| joint.twist[0]),
    angle!("twist.max", "Max twist", TURN, Ball, |joint| joint.twist[1]),
    angle!("primary.min", "Min angle", TURN, Universal, |joint| joint
        .primary[0]),
    angle!("primary.max", "Max angle", TURN, Universal, |joint| joint
        .primary[1]),
    field(
        ["secondary_axis", "Limits", "Second axis"],
        FieldType::Choice(AXIS_NAMES),
        |node, _| axis_name(of(node, &[Universal])?.secondary_axis),
        |node, _, value| {
            assign(
                &mut joint_mut(node)?.secondary_axis,
                value.choice(AXIS_NAMES, &AXES),
            )
        },
    ),
    SECONDARY_AXIS.along("secondary_axis.x", 0),
    SECONDARY_AXIS.along("secondary_axis.y", 1),
    SECONDARY_AXIS.along("secondary_axis.z", 2),
    angle!("secondary.min", "Min second", TILT, Universal, |joint| {
        joint.secondary[0]
    }),
    angle!("secondary.max", "Max second", TILT, Universal, |joint| {
        joint.secondary[1]
    }),
    scalar!(
        ["travel.min", "Limits", "Min travel"],
        Unit::Position,
        &[Prismatic],
        |joint| joint.travel[0],
        f32::from,
        f32::from
    ),
    scalar!(
        ["travel.max", "Limits", "Max travel"],
        Unit::Position,
        &[Prismatic],
        |joint| joint.travel[1],
        f32::from,
        f32::from
    ),
    scalar!(
        ["stiffness", "Spring", "Stiffness"],
        Unit::Amount,
        SPRUNG,
        |joint| joint.stiffness,
        f32::from,
        f32::from
    ),
    scalar!(
        ["damping", "Spring", "Damping"],
        Unit::Amount,
        SPRUNG,
        |joint| joint.damping,
        f32::from,
        f32::from
    ),
];

const REST_POSITION: Field = field(
    ["", "Joint", "Rest position"],
    FieldType::Number(Unit::Position),
    |node, axis| number(node.joint()?.rest_position[axis]),
    |node, axis, value| assign(&mut joint_mut(node)?.rest_position[axis], value.number()),
);

const REST_ROTATION: Field = field(
    ["", "Joint", "Rest rotation"],
    FieldType::Number(Unit::Degrees),
    |node, axis| number(euler(node.joint()?.rest_rotation)[axis].to_degrees()),
    |node, axis, value| set_euler(&mut joint_mut(node)?.rest_rotation, axis, value),
);

const AXIS: Field = field(
    ["", "Limits", "Direction"],
    FieldType::Number(Unit::Factor),
    |node, axis| number(of(node, AXIAL)?.axis[axis]),
    |node, axis, value| aim(&mut joint_mut(node)?.axis, axis, value),
);

const SECONDARY_AXIS: Field = field(
    ["", "Limits", "Its direction"],
    FieldType::Number(Unit::Factor),
    |node, axis| number(of(node, &[Universal])?.secondary_axis[axis]),
    |node, axis, value| aim(&mut joint_mut(node)?.secondary_axis, axis, value),
);

fn of<'a>(node: &'a Node, kinds: &[JointKind]) -> Option<&'a Joint> {
    node.joint().filter(|joint| kinds.contains(&joint.kind))
}

fn joint_mut(node: &mut Node) -> Option<&mut Joint> {
    if let Kind::Joint(joint) = &mut node.kind {
        Some(joint)
    } else {
        None
    }
}

/// An axis that has no name is none of the choices.
fn axis_name(axis: Vec3) -> Option<Value> {
    let index = AXES
        .iter()
        .position(|known| known.abs_diff_eq(axis.normalize_or_zero(), 1e-5));
    text(index.map_or("Custom", |index| AXIS_NAMES[index]))
}

/// A direction of no length is left as it is, for the joint's own check to refuse.
fn aim(direction: &mut Vec3, axis: usize, value: &Value) -> Option<()> {
    direction[axis] = value.number()?;
    assign(direction, Some(direction.normalize_or(*direction)))
}

/// Moves a second axis that is in the way of the first, since the user has not chosen it yet.
fn part_axes(joint: &mut Joint) -> Option<()> {
    joint.axis = joint.axis.normalize_or(Vec3::Y);
    if joint.axis.cross(joint.secondary_axis).length() < 1e-3 {
        joint.secondary_axis = Vec3::AXES[joint.axis.abs().min_position()];
    }
    Some(())
}
