//! The selected joint's limits: arcs, a cone or a rail, with a square on each end to drag.

use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    ops::RangeInclusive,
};

use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_geom::Color;
use maquette_scene::{Joint, JointKind, Slot, Value};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    edits::fields::SetField,
    tool::{DragInput, Gesture, Hint, View},
    tools::handle::{Handle, HandleId, Shape},
    units::decimal,
    viewport::painter::Painter,
};

use super::active_joint;
use crate::state::RigState;

/// The radius at which limits are drawn, as a share of a gizmo's size. It keeps the arcs outside
/// the rotate tool's rings.
const RADIUS: f32 = 1.4;
const STEPS: usize = 48;
const SNAP_DEGREES: f32 = 5.0;

/// One range of a joint, laid out in the world.
#[derive(Clone, Copy)]
struct Span {
    /// The keys of the fields that hold the two ends. A cone has only an upper end.
    keys: [Option<&'static str>; 2],
    ends: [f32; 2],
    track: Track,
    color: Color,
}

#[derive(Clone, Copy)]
enum Track {
    /// A range of angles. `zero` reaches from the centre to the point at angle zero, and no end can
    /// pass `most`.
    Arc {
        centre: Vec3,
        axis: Vec3,
        zero: Vec3,
        most: f32,
    },
    /// A range of travel. `metre` is one unit of it, in the world.
    Rail { origin: Vec3, metre: Vec3 },
}

pub fn handles(view: &View, slot: Slot, joint: &Joint, out: &mut Vec<Handle>) {
    if view.tab.graph()[slot].locked {
        return;
    }
    for span in spans(view, slot, joint) {
        for (key, end) in span.keys.into_iter().zip(span.ends) {
            if let (Some(key), Some(at)) = (key, view.viewpoint.project(span.track.at(end))) {
                out.push(Handle {
                    priority: 1,
                    ..Handle::new(HandleId::Limit(key), Shape::Square(at), span.color)
                });
            }
        }
    }
}

pub fn grab(view: &View, key: &'static str) -> Option<Box<dyn Gesture>> {
    let (slot, joint) = active_joint(view)?;
    spans(view, slot, joint).into_iter().find_map(|span| {
        let end = span.keys.iter().position(|&known| known == Some(key))?;
        Some(Box::new(LimitDrag {
            key,
            span,
            end,
            value: span.ends[end],
        }) as Box<dyn Gesture>)
    })
}

pub fn paint(view: &View, slot: Slot, joint: &Joint, painter: &mut Painter) {
    let project = |point| view.viewpoint.project(point);
    for Span {
        keys,
        ends: [least, greatest],
        track,
        color,
    } in spans(view, slot, joint)
    {
        let Track::Arc { centre, zero, .. } = track else {
            painter.world_line(
                track.at(least),
                track.at(greatest),
                view.style.px(3.0),
                color,
            );
            continue;
        };
        let around = |step| step as f32 / STEPS as f32;
        let is_cone = keys[0].is_none();
        let rim = Vec::from_iter((0..=STEPS).map(|step| match is_cone {
            true => {
                centre
                    + Quat::from_axis_angle(zero.normalize(), TAU * around(step))
                        * (track.at(greatest) - centre)
            }
            false => track.at(least + (greatest - least) * around(step)),
        }));
        let outline = Vec::from_iter(rim.iter().copied().filter_map(project));
        if is_cone {
            rim.iter().step_by(STEPS / 8).for_each(|&point| {
                painter.world_line(centre, point, view.style.px(1.0), color.faded(0.3))
            });
        } else {
            painter.polygon(
                &Vec::from_iter(outline.iter().copied().chain(project(centre))),
                color.faded(0.14),
            );
            [rim[0], rim[STEPS]]
                .into_iter()
                .for_each(|end| painter.world_line(centre, end, view.style.px(1.0), color));
        }
        painter.polyline(&outline, view.style.px(2.0), color);
    }
}

/// The value in `range` whose point is nearest to a pixel. Where a curve passes the pixel twice, as
/// a circle seen edge-on does, the value nearer to `previous` wins.
pub fn nearest_on_screen(
    view: &View,
    pixel: Vec2,
    mut range: RangeInclusive<f32>,
    previous: f32,
    point: impl Fn(f32) -> Vec3,
) -> f32 {
    const SAMPLES: u16 = 180;
    let pull = view.style.px(12.0) / (range.end() - range.start()).max(f32::EPSILON);
    let mut best = previous;
    for pull in [pull, 0.0] {
        let step = (range.end() - range.start()) / f32::from(SAMPLES);
        let cost = |value: f32| {
            view.viewpoint.project(point(value)).map_or(f32::MAX, |at| {
                at.distance(pixel) + pull * (value - previous).abs()
            })
        };
        let values = (0..=SAMPLES).map(|sample| range.start() + step * f32::from(sample));
        best = values
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(best);
        range = (best - step).max(*range.start())..=(best + step).min(*range.end());
    }
    best
}

fn spans(view: &View, slot: Slot, joint: &Joint) -> Vec<Span> {
    let (graph, style) = (view.tab.graph(), view.style);
    if !view.tab.state::<RigState>().show_limits {
        return Vec::new();
    }
    let world_from_parent = graph[slot]
        .parent
        .map_or(Affine3A::IDENTITY, |parent| graph[parent].world_from_node);
    let world_from_rest = world_from_parent * joint.rest().to_affine();
    let centre = world_from_rest.translation.into();
    let in_world = |direction| {
        world_from_rest
            .transform_vector3(direction)
            .normalize_or(Vec3::X)
    };
    let radius = view.viewpoint.pixel_size(centre) * style.gizmo_size * RADIUS;
    // Under a mirror, angles run the other way.
    let handedness = world_from_rest.matrix3.determinant().signum();
    let arc = |axis: Vec3, towards: Vec3, share: f32, most| {
        let zero = towards
            .reject_from(axis)
            .try_normalize()
            .filter(|zero| zero.dot(axis.normalize()).abs() < 0.01);
        let zero = in_world(zero.unwrap_or(axis.normalize().any_orthonormal_vector()));
        Track::Arc {
            centre,
            axis: in_world(axis) * handedness,
            zero: zero * radius * share,
            most,
        }
    };
    let span = |[least, greatest]: [&'static str; 2], ends, track, color| Span {
        keys: [Some(least), Some(greatest)],
        ends,
        track,
        color,
    };
    let bone = bone_of(view, slot);

    match joint.kind {
        JointKind::Fixed | JointKind::Free => Vec::new(),
        JointKind::Hinge => vec![span(
            ["hinge.min", "hinge.max"],
            joint.hinge,
            arc(joint.axis, bone, 1.0, TAU),
            style.anchor,
        )],
        JointKind::Ball => {
            // The cone opens along the limb, and its handle goes on the side that is best seen.
            let along = in_world(
                joint.axis
                    * if joint.axis.dot(bone) < -0.5 {
                        -1.0
                    } else {
                        1.0
                    },
            );
            let axis = view
                .viewpoint
                .camera()
                .forward()
                .reject_from_normalized(along)
                .normalize_or(along.any_orthonormal_vector());
            let track = Track::Arc {
                centre,
                axis,
                zero: along * radius,
                most: PI,
            };
            vec![
                Span {
                    keys: [None, Some("swing")],
                    ends: [0.0, joint.swing],
                    track,
                    color: style.axes[1],
                },
                span(
                    ["twist.min", "twist.max"],
                    joint.twist,
                    arc(joint.axis, Vec3::Y, 0.85, TAU),
                    style.twist,
                ),
            ]
        }
        JointKind::Universal => {
            let secondary = joint.secondary_axis.reject_from(joint.axis);
            let across = joint.axis.cross(secondary);
            let towards = across * across.dot(bone).signum();
            vec![
                span(
                    ["primary.min", "primary.max"],
                    joint.primary,
                    arc(joint.axis, towards, 1.0, TAU),
                    style.anchor,
                ),
                span(
                    ["secondary.min", "secondary.max"],
                    joint.secondary,
                    arc(secondary, towards, 0.85, FRAC_PI_2),
                    style.twist,
                ),
            ]
        }
        JointKind::Prismatic => {
            let metre = world_from_rest.transform_vector3(joint.axis.normalize());
            vec![span(
                ["travel.min", "travel.max"],
                joint.travel,
                Track::Rail {
                    origin: centre,
                    metre,
                },
                style.selection,
            )]
        }
    }
}

/// The way that a joint's limb points, in its own space: to its next joint, or else to its part.
fn bone_of(view: &View, slot: Slot) -> Vec3 {
    let graph = view.tab.graph();
    let node_from_world = graph[slot].world_from_node.inverse();
    let next = graph
        .children(slot)
        .find(|&child| graph[child].node.joint().is_some());
    let towards = next.map_or_else(
        || graph.extent(slot, node_from_world).centre(),
        |next| graph[next].node.transform.translation,
    );
    towards.normalize_or(graph[slot].node.transform.translation.normalize_or_zero())
}

impl Track {
    fn at(self, value: f32) -> Vec3 {
        match self {
            Self::Arc {
                centre, axis, zero, ..
            } => centre + Quat::from_axis_angle(axis, value) * zero,
            Self::Rail { origin, metre } => origin + metre * value,
        }
    }
}

/// The gesture that drags one end of a range. It cannot pass the other end.
struct LimitDrag {
    key: &'static str,
    span: Span,
    end: usize,
    value: f32,
}

impl LimitDrag {
    fn allowed(&self, view: &View) -> RangeInclusive<f32> {
        let [least, greatest] = self.span.ends;
        let (most, widest) = match self.span.track {
            Track::Arc { most, .. } => (most, TAU),
            Track::Rail { origin, metre } => {
                let in_view = view.viewpoint.pixel_size(origin)
                    * view.viewpoint.rect().size().length()
                    / metre.length();
                (f32::MAX, in_view + greatest - least)
            }
        };
        let [from, to] = if self.end == 0 {
            [(greatest - widest).max(-most), greatest]
        } else {
            [least, (least + widest).min(most)]
        };
        from.min(to)..=to.max(from)
    }
}

impl Gesture for LimitDrag {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (allowed, track) = (self.allowed(view), self.span.track);
        let (shown_per_stored, increment) = match track {
            Track::Arc { .. } => (
                1.0_f32.to_degrees(),
                if input.snaps(view) { SNAP_DEGREES } else { 1.0 },
            ),
            Track::Rail { .. } => (
                1.0,
                if input.snaps(view) {
                    view.tab.tooling.grid.metres()
                } else {
                    0.001
                },
            ),
        };
        let shown = input.values().map_or_else(
            || {
                (nearest_on_screen(view, input.pointer, allowed.clone(), self.value, |value| {
                    track.at(value)
                }) * shown_per_stored
                    / increment)
                    .round()
                    * increment
            },
            |typed| typed[0],
        );
        // Stay just inside the range, since rounding in the conversion to degrees could otherwise
        // cross the other end.
        let margin = (allowed.end() - allowed.start()) * 1e-7;
        let shown = shown.clamp(
            (allowed.start() + margin) * shown_per_stored,
            (allowed.end() - margin) * shown_per_stored,
        );
        self.value = shown / shown_per_stored;
        Some(revise(SetField::new(self.key, Value::Number(shown.into()))))
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let name = if self.span.keys[0].is_none() {
            "Cone"
        } else {
            ["Min", "Max"][self.end]
        };
        Some(match self.span.track {
            Track::Arc { .. } => format!("{name} {}°", decimal(self.value.to_degrees(), 1)),
            Track::Rail { .. } => format!(
                "{name} {} {}",
                view.tab.units().number(self.value),
                view.tab.units().symbol
            ),
        })
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        &[("0–9", "Exact limit"), ("Ctrl", "Invert snap")]
    }
}
