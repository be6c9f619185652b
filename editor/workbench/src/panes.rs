//! The cameras that a document is seen through: one, two or four at once.

use std::{f32::consts::FRAC_PI_2, time::Duration};

use maquette_draw::{Shading, ViewId};
use maquette_geom::{Camera, Projection};
use maquette_scene::{Document, Resource, Workspace};
use serde::{Deserialize, Serialize};

pub const MOST_PANES: usize = 4;
/// The canvas of each pane.
pub const PANE_VIEWS: [ViewId; MOST_PANES] = [ViewId(0), ViewId(11), ViewId(12), ViewId(13)];

/// How long the camera must be still before its position goes into the view history.
const SETTLED: Duration = Duration::from_millis(500);
const MOST_REMEMBERED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arrangement {
    One = 1,
    /// The first pane, and a view from above.
    Two = 2,
    /// The first pane, a plan, and views from the front and the side.
    Four = 4,
}

pub struct Panes {
    pub arrangement: Arrangement,
    /// Whether the active pane fills the viewport.
    pub is_maximised: bool,
    active: usize,
    all: [Pane; MOST_PANES],
}

pub struct Pane {
    pub camera: Camera,
    pub shading: Shading,
    /// Whether the camera has yet to be fitted, since the pane's size is known only after layout.
    pub needs_framing: bool,
    /// Whether an axis view made the camera orthographic, so that orbiting away should undo that.
    pub orbit_restores_perspective: bool,
    past: Vec<Camera>,
    future: Vec<Camera>,
    /// When a pan, a zoom or an orbit last moved the camera.
    steered_at: Option<Duration>,
}

impl Panes {
    pub fn new(home: Camera) -> Self {
        let side = |yaw| Camera {
            yaw,
            pitch: 0.0,
            projection: Projection::Orthographic,
            ..home
        };
        let cameras = [home, Camera::PLAN, side(0.0), side(FRAC_PI_2)];
        let mut all = cameras.map(Pane::new);
        // From the side, the outer walls of a level would hide all that is in it.
        all[2..]
            .iter_mut()
            .for_each(|pane| pane.shading = Shading::Wireframe);
        Self {
            arrangement: Arrangement::One,
            is_maximised: false,
            active: 0,
            all,
        }
    }

    /// The pane that the pointer was last in, which commands act on.
    pub fn active(&self) -> usize {
        self.active
    }

    pub fn activate(&mut self, pane: usize) {
        if self.shown().contains(&pane) {
            self.active = pane;
        }
    }

    pub fn arrange(&mut self, arrangement: Arrangement) {
        (self.arrangement, self.is_maximised) = (arrangement, false);
        if !self.shown().contains(&self.active) {
            self.active = 0;
        }
    }

    pub fn shown(&self) -> std::ops::Range<usize> {
        if self.is_maximised {
            self.active..self.active + 1
        } else {
            0..self.arrangement as usize
        }
    }

    pub fn get(&self, pane: usize) -> &Pane {
        &self.all[pane]
    }

    pub fn get_mut(&mut self, pane: usize) -> &mut Pane {
        &mut self.all[pane]
    }

    pub fn current(&self) -> &Pane {
        self.get(self.active)
    }

    pub fn current_mut(&mut self) -> &mut Pane {
        self.get_mut(self.active)
    }
}

impl Pane {
    fn new(camera: Camera) -> Self {
        Self {
            camera,
            shading: Shading::Textured,
            needs_framing: true,
            orbit_restores_perspective: false,
            past: Vec::new(),
            future: Vec::new(),
            steered_at: None,
        }
    }

    /// Moves the camera at once, and remembers where it was.
    pub fn jump(&mut self, to: Camera) {
        self.steered_at = None;
        if to != self.camera {
            self.remember();
            self.camera = to;
        }
    }

    /// Moves the camera as part of a continuous motion, of which only the start is remembered.
    pub fn steer(&mut self, to: Camera, now: Duration) {
        if self
            .steered_at
            .replace(now)
            .is_none_or(|then| now > then + SETTLED)
        {
            self.remember();
        }
        self.camera = to;
    }

    pub fn can_retrace(&self, backwards: bool) -> bool {
        !if backwards { &self.past } else { &self.future }.is_empty()
    }

    pub fn retrace(&mut self, backwards: bool) {
        let (from, onto) = if backwards {
            (&mut self.past, &mut self.future)
        } else {
            (&mut self.future, &mut self.past)
        };
        if let Some(camera) = from.pop() {
            onto.push(std::mem::replace(&mut self.camera, camera));
            self.steered_at = None;
        }
    }

    fn remember(&mut self) {
        self.future.clear();
        self.past
            .drain(..self.past.len().saturating_sub(MOST_REMEMBERED));
        self.past.push(self.camera);
    }
}

/// The camera with which a document is first shown.
pub fn home_camera(document: &Document) -> Camera {
    match document.workspace() {
        Workspace::Prop | Workspace::TileMap => Camera::PLAN,
        Workspace::Character => {
            // Native characters face +Y. One that has a skin came from glTF, where they face the
            // other way.
            let has_skin = document
                .resources()
                .any(|(_, resource)| matches!(resource, Resource::Skin(_)));
            Camera {
                yaw: if has_skin { 0.6 } else { 2.7 },
                pitch: 0.4,
                ..Camera::THREE_QUARTER
            }
        }
        Workspace::Level => Camera::THREE_QUARTER,
    }
}
