//! The three axes on which the move, rotate and scale tools place their handles.

use glam::{Quat, Vec2, Vec3};
use maquette_geom::Viewpoint;

use super::handle::Shape;
use crate::{
    tool::View,
    tooling::Space,
    tools::handle::{Handle, HandleId, Lock},
    transform_target::TransformTarget,
    viewport::painter::Painter,
};

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub pivot: Vec3,
    pub axes: Quat,
}

impl Gizmo {
    /// Puts a gizmo on the selection, in the space that the user has chosen.
    pub fn on(view: &View, target: &TransformTarget) -> Self {
        let axes = match view.tab.tooling.space() {
            Space::World => Quat::IDENTITY,
            Space::Local => target.local_axes,
        };
        Self {
            pivot: target.pivot,
            axes,
        }
    }

    pub fn of_selection(view: &View) -> Option<Self> {
        Some(Self::on(view, view.tab.transform_target()?))
    }

    pub fn axis(&self, axis: usize) -> Vec3 {
        self.axes * Vec3::AXES[axis]
    }

    /// The length in metres that gives an axis its fixed length on screen.
    pub fn reach(&self, view: &View) -> f32 {
        view.viewpoint.pixel_size(self.pivot) * view.style.gizmo_size
    }

    /// The direction from the pivot to the viewer.
    pub fn towards_viewer(&self, viewpoint: &Viewpoint) -> Vec3 {
        let pixel = viewpoint
            .project(self.pivot)
            .unwrap_or(viewpoint.rect().centre());
        -viewpoint.ray(pixel).direction
    }

    /// The axis that points most nearly along a direction, either way.
    pub fn nearest_axis(&self, direction: Vec3) -> usize {
        (self.axes.inverse() * direction).abs().max_position()
    }

    /// Adds a patch for each plane and a line for each axis, then a dot in the middle. Any that is
    /// seen nearly edge-on or end-on is left out, since the pointer could not steer it.
    pub fn axis_handles(&self, view: &View, line: fn(Vec2, Vec2) -> Shape, out: &mut Vec<Handle>) {
        let Some(centre) = view.viewpoint.project(self.pivot) else {
            return;
        };
        let (reach, towards_viewer) = (self.reach(view), self.towards_viewer(&view.viewpoint));
        let project = |offset: Vec3| {
            view.viewpoint
                .project(self.pivot + offset * reach)
                .unwrap_or(centre)
        };
        let facing = |axis| self.axis(axis).dot(towards_viewer).abs();
        for normal in (0..3).filter(|&normal| facing(normal) > 0.25) {
            let (u, v) = (self.axis((normal + 1) % 3), self.axis((normal + 2) % 3));
            let corners = [(0.24, 0.24), (0.44, 0.24), (0.44, 0.44), (0.24, 0.44)];
            let patch = Shape::Patch(corners.map(|(a, b)| project(u * a + v * b)));
            out.push(Handle::new(
                HandleId::Along(Lock::Plane(normal)),
                patch,
                view.style.axes[normal],
            ));
        }
        for axis in (0..3).filter(|&axis| facing(axis) < 0.98) {
            let shape = line(centre, project(self.axis(axis)));
            out.push(Handle::new(
                HandleId::Along(Lock::Axis(axis)),
                shape,
                view.style.axes[axis],
            ));
        }
        out.push(Handle::new(
            HandleId::Free,
            Shape::Dot(centre),
            view.style.origin,
        ));
    }

    /// Draws a line across the whole view for each axis that a drag is constrained to.
    pub fn paint_guides(&self, view: &View, lock: Option<Lock>, painter: &mut Painter) {
        for axis in lock.into_iter().flat_map(Lock::axes) {
            let far = self.axis(axis) * self.reach(view) * 200.0;
            let color = view.style.axes[axis].faded(0.7);
            painter.world_line(
                self.pivot - far,
                self.pivot + far,
                view.style.px(1.0),
                color,
            );
        }
    }
}
