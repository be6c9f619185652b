//! The scale tool.

use glam::{Vec2, Vec3};

use super::{gizmo::Gizmo, handle::Shape};
use crate::{
    command::AnyCommand,
    commands::steps::revise,
    edits::transform::Scale,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        handle::{Handle, HandleId, Lock},
        translate::drag_or_box,
    },
    units::decimal,
    viewport::{overlay::selection_and_hover, painter::Painter},
};

const SNAP: f32 = 0.1;
/// The logical pixels that the middle handle must travel to double or halve the size.
const DOUBLING: f32 = 120.0;

pub struct ScaleTool;

impl Tool for ScaleTool {
    fn title(&self) -> &'static str {
        "Scale"
    }

    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        if let Some(gizmo) = Gizmo::of_selection(view) {
            gizmo.axis_handles(view, |from, to| Shape::Plunger { from, to }, out);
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
        let gizmo = Gizmo::of_selection(view)?;
        Some(Box::new(Scaling {
            gizmo,
            lock,
            pressed_at: press.at,
            factors: Vec3::ONE,
        }))
    }

    /// Scaling a rotated object along any axes but its own would skew it.
    fn has_own_axes(&self) -> bool {
        true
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
        &[
            ("Click", "Select"),
            ("Drag a handle", "Scale"),
            ("Drag the middle", "Scale evenly"),
        ]
    }
}

struct Scaling {
    gizmo: Gizmo,
    lock: Option<Lock>,
    pressed_at: Vec2,
    factors: Vec3,
}

impl Scaling {
    fn free_axes(&self, input: &DragInput) -> Vec<usize> {
        input
            .lock
            .or(self.lock)
            .map_or_else(|| vec![0, 1, 2], Lock::axes)
    }

    fn dragged_factor(&self, view: &View, input: &DragInput) -> Option<f32> {
        let travel = input.pointer - self.pressed_at;
        let factor = if self.lock.is_some() {
            let arm = self.pressed_at - view.viewpoint.project(self.gizmo.pivot)?;
            1.0 + travel.dot(arm) / arm.length_squared().max(1.0)
        } else {
            ((travel.x - travel.y) / view.style.px(DOUBLING)).exp2()
        };
        Some(if input.snaps(view) {
            (factor.abs() / SNAP).round().max(1.0).copysign(factor) * SNAP
        } else {
            factor
        })
    }
}

impl Gesture for Scaling {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let values = input
            .values()
            .or_else(|| Some(vec![self.dragged_factor(view, input)?]))?;
        self.factors = spread(&values, &self.free_axes(input));
        let Gizmo { pivot, axes } = self.gizmo;
        Some(revise(Scale {
            factors: self.factors,
            axes,
            pivot,
        }))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        self.gizmo
            .paint_guides(view, input.lock.or(self.lock), painter);
        Some(describe(self.factors, &self.free_axes(input)))
    }

    fn hints(&self) -> &'static [Hint] {
        &[
            ("X Y Z", "Lock axis"),
            ("0–9", "Exact factor"),
            ("Ctrl", "Invert snap"),
        ]
    }
}

/// Makes scale factors from one value for each axis, repeating the last value if there are too few.
/// The factors are clamped away from zero.
pub fn spread(values: &[f32], axes: &[usize]) -> Vec3 {
    let mut factors = Vec3::ONE;
    for (&axis, &value) in axes
        .iter()
        .zip(values.iter().chain(values.last().into_iter().cycle()))
    {
        factors[axis] = value.abs().clamp(1e-3, 1e4).copysign(value);
    }
    factors
}

/// The factors as text: "× 1.5", or one for each axis if they differ.
pub fn describe(factors: Vec3, axes: &[usize]) -> String {
    let mut parts = Vec::from_iter(
        axes.iter()
            .map(|&axis| format!("× {}", decimal(factors[axis], 3))),
    );
    if parts.iter().all(|part| *part == parts[0]) {
        parts.truncate(1);
    }
    parts.join("   ")
}
