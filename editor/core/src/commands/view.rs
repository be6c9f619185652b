//! Changes to the camera. None of them dirties a document.

use std::f32::consts::FRAC_PI_2;

use glam::{IVec2, Vec2, Vec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::{Class, PIXELS_PER_METRE, Slot, Workspace};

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
        if self.tooling.workspace == Workspace::Puzzle && camera.is_plan() {
            let (graph, cell) = (self.graph(), Class::middle_of(IVec2::ZERO) * 2.0);
            // An empty level gets room for a small one.
            let room = graph
                .bounds()
                .is_empty()
                .then_some([Vec3::ZERO, cell * Vec3::new(16.0, 11.0, 0.0)]);
            camera.frame(
                graph.hull(self.level()).chain(room.into_iter().flatten()),
                view_size,
                0.92,
            );
            snap_zoom(&mut camera, view_size, 0.0);
        } else {
            camera.frame(self.graph().hull(Slot::ROOT), view_size, FILL);
        }
        self.camera = camera;
        self.needs_framing = false;
    }
}

/// Zooms out to a whole number of pixels to a texel, so that pixel art is even. The zoom stays at
/// least `least`, and a view that is magnified less than once is otherwise left as it is.
pub fn snap_zoom(camera: &mut Camera, view_size: Vec2, least: f32) {
    const MOST: f32 = 6.0;
    let zoom = (camera.pixel_size(view_size.y) * PIXELS_PER_METRE)
        .recip()
        .max(least);
    if zoom >= 1.0 {
        let pixel = (zoom.floor().min(MOST) * PIXELS_PER_METRE).recip();
        camera.set_pixel_size(pixel, view_size.y);
        // The middle of a view an odd number of pixels across is the middle of a pixel.
        let odd = (view_size * 0.5).fract().extend(0.0);
        camera.target = ((camera.target / pixel - odd).round() + odd) * pixel;
    }
}
