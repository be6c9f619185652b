//! The rotate tool, and the drag that turns the selection.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use maquette_scene::Workspace;

use super::{gizmo::Gizmo, handle::Shape};
use crate::{
    command::AnyCommand,
    commands::steps::revise,
    edits::transform::Rotate,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        handle::{Handle, HandleId, Lock},
        translate::drag_or_box,
    },
    units::decimal,
    viewport::{overlay::selection_and_hover, painter::Painter},
};

const RING_STEPS: usize = 64;
/// The radius of a ring, as a share of the gizmo's reach.
const RING_RADIUS: f32 = 0.85;

pub struct RotateTool;

impl Tool for RotateTool {
    fn title(&self) -> &'static str {
        "Rotate"
    }

    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let Some(gizmo) = Gizmo::of_selection(view) else {
            return;
        };
        let towards_viewer = gizmo.towards_viewer(&view.viewpoint);
        let facing = |axis| gizmo.axis(axis).dot(towards_viewer).abs();
        let mut ring = |handle_id, color, points: Vec<Vec2>| {
            if points.len() > 1 {
                out.push(Handle::new(handle_id, Shape::Curve(points), color));
            }
        };
        let full = |axis: Vec3, radius| {
            arc(
                view,
                &gizmo,
                axis,
                axis.any_orthonormal_vector() * radius,
                TAU,
            )
        };

        // Looking along an axis, as in 2D, the other two rings are lines that only get in the way.
        if let Some(axis) = (0..3).find(|&axis| facing(axis) > 0.999) {
            let points = full(gizmo.axis(axis), RING_RADIUS);
            return ring(
                HandleId::Along(Lock::Axis(axis)),
                view.style.axes[axis],
                points,
            );
        }
        ring(
            HandleId::Free,
            view.style.origin.faded(0.5),
            full(towards_viewer, 1.05),
        );
        for axis in 0..3 {
            // Show only the front half of the ring, so that it is clear which way a drag turns it.
            let start = towards_viewer.cross(gizmo.axis(axis)).normalize() * RING_RADIUS;
            let points = arc(view, &gizmo, gizmo.axis(axis), start, TAU / 2.0);
            ring(
                HandleId::Along(Lock::Axis(axis)),
                view.style.axes[axis],
                points,
            );
        }
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let lock = handle_id.lock();
        begin(view, Gizmo::of_selection(view)?, press, lock, 0.0)
    }

    fn is_first_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Character
    }

    fn drags_objects(&self) -> bool {
        true
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        Some(drag_or_box(view, press, out))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        selection_and_hover(view, pointer, painter);
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Click", "Select"), ("Drag a ring", "Rotate")]
    }
}

/// Starts a turn. With no lock, it is about the line of sight. `from` is the angle so far, which
/// snaps as a whole.
pub fn begin(
    view: &View,
    gizmo: Gizmo,
    press: &Press,
    lock: Option<Lock>,
    from: f32,
) -> Option<Box<dyn Gesture>> {
    let first_arm = press.at - view.viewpoint.project(gizmo.pivot)?;
    Some(Box::new(Rotating {
        gizmo,
        lock,
        first_arm,
        arm: first_arm,
        from,
        swept: 0.0,
        angle: 0.0,
    }))
}

struct Rotating {
    gizmo: Gizmo,
    lock: Option<Lock>,
    /// The vector from the pivot to the pointer on screen, at the press.
    first_arm: Vec2,
    /// The vector from the pivot to the pointer on screen, now.
    arm: Vec2,
    /// The angle that the pointer has swept anticlockwise on screen. It keeps counting past a full
    /// turn.
    swept: f32,
    /// The angle of the rotation, anticlockwise about the axis.
    angle: f32,
    from: f32,
}

impl Rotating {
    fn axis(&self, view: &View, input: &DragInput) -> Vec3 {
        match input.lock.or(self.lock) {
            Some(Lock::Axis(axis) | Lock::Plane(axis)) => self.gizmo.axis(axis),
            None => self.gizmo.towards_viewer(&view.viewpoint),
        }
    }
}

impl Gesture for Rotating {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let arm = input.pointer - view.viewpoint.project(self.gizmo.pivot)?;
        if arm != Vec2::ZERO {
            // The screen's Y points down, which turns its angles the other way.
            self.swept -= self.arm.perp_dot(arm).atan2(self.arm.dot(arm));
            self.arm = arm;
        }
        let axis = self.axis(view, input);
        let dragged = self.swept
            * axis
                .dot(self.gizmo.towards_viewer(&view.viewpoint))
                .signum();
        self.angle = match input.values() {
            Some(degrees) => degrees[0].to_radians(),
            None if input.snaps(view) => {
                let step = f32::from(view.tab.tooling.rotation_step).to_radians();
                ((self.from + dragged) / step).round() * step - self.from
            }
            None => dragged,
        };
        let rotation = Quat::from_axis_angle(axis, self.angle);
        Some(revise(Rotate {
            rotation,
            pivot: self.gizmo.pivot,
            typed: input.values().map(|_| axis * self.angle),
        }))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let (axis, centre) = (
            self.axis(view, input),
            view.viewpoint.project(self.gizmo.pivot)?,
        );
        let color = match input.lock.or(self.lock) {
            Some(Lock::Axis(axis) | Lock::Plane(axis)) => view.style.axes[axis],
            None => view.style.selection,
        };
        let pressed = view.viewpoint.ray(centre + self.first_arm);
        let start = pressed
            .hit_plane(self.gizmo.pivot, axis)
            .map(|distance| pressed.at(distance) - self.gizmo.pivot);
        let start = start
            .and_then(Vec3::try_normalize)
            .unwrap_or(axis.any_orthonormal_vector())
            * RING_RADIUS;
        painter.polyline(
            &arc(view, &self.gizmo, axis, start, TAU),
            view.style.line_width,
            color,
        );
        let mut sector = arc(view, &self.gizmo, axis, start, self.angle % TAU);
        sector.push(centre);
        painter.polygon(&sector, color.faded(0.25));
        painter.outline(&sector, view.style.px(1.0), color);
        Some(format!("{}°", decimal(self.angle.to_degrees(), 1)))
    }

    fn hints(&self) -> &'static [Hint] {
        &[
            ("X Y Z", "Choose axis"),
            ("0–9", "Exact angle"),
            ("Ctrl", "Invert snap"),
        ]
    }
}

/// The screen points that `start` passes through as it turns about an axis. `start` is in units of
/// the gizmo's reach.
fn arc(view: &View, gizmo: &Gizmo, axis: Vec3, start: Vec3, angle: f32) -> Vec<Vec2> {
    let steps = ((angle.abs() / TAU * RING_STEPS as f32).ceil() as usize).max(1);
    let start = start * gizmo.reach(view);
    (0..=steps)
        .map(|step| Quat::from_axis_angle(axis, angle * step as f32 / steps as f32) * start)
        .filter_map(|offset| view.viewpoint.project(gizmo.pivot + offset))
        .collect()
}
