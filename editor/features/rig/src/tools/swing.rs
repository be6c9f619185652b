//! Posing by dragging a limb itself.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};
use maquette_scene::{JointKind, Slot};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    edits::transform::Rotate,
    tool::{DragInput, Gesture, Hint, View},
    transform_target::rigid_frame,
    units::decimal,
    viewport::painter::Painter,
};

use super::{active_joint, limits::nearest_on_screen};

/// Turns one joint so that a point of its limb comes as near to the pointer as it can.
pub struct Swinging {
    pivot: Vec3,
    /// The vector from the pivot to the held point, at the press.
    arm: Vec3,
    /// The offset from the pointer to the held point on screen, at the press.
    offset: Vec2,
    hinge: Option<Vec3>,
    angle: f32,
}

impl Swinging {
    pub fn new(view: &View, slot: Slot, held: Vec3, pressed_at: Vec2) -> Option<Self> {
        let (frame, joint) = (
            rigid_frame(view.tab.graph(), slot),
            view.tab.graph()[slot].node.joint()?,
        );
        let pivot = frame.translation.into();
        Some(Self {
            pivot,
            arm: held - pivot,
            offset: view.viewpoint.project(held)? - pressed_at,
            hinge: (joint.kind == JointKind::Hinge)
                .then(|| frame.transform_vector3(joint.axis).normalize()),
            angle: 0.0,
        })
    }
}

impl Gesture for Swinging {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let target = input.pointer + self.offset;
        let rotation = match (self.hinge, input.values()) {
            (hinge, Some(degrees)) => Quat::from_axis_angle(
                hinge.unwrap_or(-view.viewpoint.camera().forward()),
                degrees[0].to_radians(),
            ),
            (Some(axis), None) => {
                let reached = |angle| self.pivot + Quat::from_axis_angle(axis, angle) * self.arm;
                self.angle = nearest_on_screen(
                    view,
                    target,
                    self.angle - PI..=self.angle + PI,
                    self.angle,
                    reached,
                );
                Quat::from_axis_angle(axis, self.angle)
            }
            (None, None) => {
                let wanted = view.viewpoint.unproject(target, self.pivot + self.arm) - self.pivot;
                Quat::from_rotation_arc(self.arm.try_normalize()?, wanted.try_normalize()?)
            }
        };
        Some(revise(Rotate {
            typed: None,
            rotation,
            pivot: self.pivot,
        }))
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let (slot, joint) = active_joint(view)?;
        let node = &view.tab.graph()[slot].node;
        let angle = joint.rest_rotation.angle_between(node.transform.rotation);
        Some(format!(
            "{}   {}° from rest",
            node.name,
            decimal(angle.to_degrees(), 0)
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("0–9", "Exact angle")]
    }
}
