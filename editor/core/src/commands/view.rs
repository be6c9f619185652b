//! Changes to the camera. None of them dirties a document.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::Slot;

use crate::{
    subject::tops,
    tab::{Tab, home_camera},
    workbench::Workbench,
};

/// How much of the view a framed thing takes up.
const FILL: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewCommand {
    /// One moment of a pan, an orbit or a flight.
    Camera(Camera),
    Zoom(f32),
    FrameSelection,
    FrameAll,
    /// The workspace's own direction, with everything in view.
    Reset,
    /// Squarely, from the end of an axis.
    LookFrom(Vec3),
    Projection(Projection),
}

impl Workbench {
    pub(super) fn run_view_command(&mut self, command: ViewCommand) {
        if matches!(command, ViewCommand::Camera(_) | ViewCommand::Zoom(_)) {
            self.keep_moving();
        }
        let size = self.viewport_rect.size();
        let Some(tab) = self.tab_mut() else { return };
        match command {
            ViewCommand::Camera(camera) => {
                let turned = camera.forward() != tab.camera.forward();
                tab.camera = camera;
                if turned && std::mem::take(&mut tab.orbit_restores_perspective) {
                    tab.camera.projection = Projection::Perspective;
                }
            }
            ViewCommand::Zoom(factor) => tab.camera.zoom(tab.camera.target, factor),
            ViewCommand::FrameSelection => {
                let tops = tops(tab.graph(), tab.selection()).into_iter();
                let mut camera = tab.camera;
                camera.frame(
                    tops.flat_map(|slot| tab.graph().hull(slot)),
                    size,
                    FILL * 0.75,
                );
                tab.camera = camera;
            }
            ViewCommand::FrameAll => tab.frame_all(size),
            ViewCommand::Reset => {
                tab.camera = home_camera(tab.document());
                tab.orbit_restores_perspective = false;
                tab.frame_all(size);
            }
            ViewCommand::LookFrom(side) => {
                tab.orbit_restores_perspective |= tab.camera.projection == Projection::Perspective;
                let yaw = if side.z == 0.0 {
                    side.x.atan2(-side.y)
                } else {
                    0.0
                };
                tab.camera = Camera {
                    yaw,
                    pitch: side.z * FRAC_PI_2,
                    projection: Projection::Orthographic,
                    ..tab.camera
                };
            }
            ViewCommand::Projection(projection) => {
                tab.camera.projection = projection;
                tab.orbit_restores_perspective = false;
            }
        }
    }
}

impl Tab {
    pub fn frame_all(&mut self, view_size: Vec2) {
        let mut camera = self.camera;
        camera.frame(self.graph().hull(Slot::ROOT), view_size, FILL);
        self.camera = camera;
        self.needs_framing = false;
    }
}
