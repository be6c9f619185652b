//! A headset that a program wears, for tests and benchmarks.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use glam::{Affine3A, UVec2, Vec3, vec2};
use maquette_draw::Frame;
use maquette_geom::{Bitmap, Rect};
use maquette_render::{RenderError, Renderer};

use crate::{Eye, Headset, HeadsetError, Layers, Status};

/// Reports what it is told to, and keeps what it is shown. A clone is the same headset.
#[derive(Clone)]
pub struct SyntheticHeadset(Arc<Mutex<State>>);

struct State {
    eye_size: UVec2,
    next: Result<Status, HeadsetError>,
    layers: Option<Layers>,
    renderer: Option<Renderer>,
}

impl SyntheticHeadset {
    /// With no renderer, it draws nothing.
    pub fn new(eye_size: UVec2, renderer: Option<Renderer>) -> Self {
        Self(Arc::new(Mutex::new(State {
            eye_size,
            next: Ok(Status::Waiting),
            layers: None,
            renderer,
        })))
    }

    /// Eyes for a head. They are 64 mm apart, and see further outwards and down than inwards and up.
    pub fn eyes(stage_from_head: Affine3A) -> [Eye; 2] {
        [-1.0, 1.0].map(|side| Eye {
            stage_from_eye: stage_from_head * Affine3A::from_translation(Vec3::X * 0.032 * side),
            slopes: Rect::centred(vec2(0.2 * side, -0.1), vec2(2.0, 2.0)),
        })
    }

    /// Sets the answer to the next [`poll`](Headset::poll).
    pub fn report(&self, next: Result<Status, HeadsetError>) {
        self.state().next = next;
    }

    /// The layers of the latest frame.
    pub fn layers(&self) -> Option<Layers> {
        self.state().layers
    }

    /// The latest frame.
    pub fn picture(&self) -> Result<Bitmap, RenderError> {
        self.state()
            .renderer
            .as_ref()
            .ok_or(RenderError::NothingRendered)?
            .read_pixels()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Headset for SyntheticHeadset {
    fn eye_size(&self) -> UVec2 {
        self.state().eye_size
    }

    fn poll(&mut self) -> Result<Status, HeadsetError> {
        std::mem::replace(&mut self.state().next, Ok(Status::Waiting))
    }

    fn show(&mut self, frame: &Frame, layers: &Layers) -> Result<(), HeadsetError> {
        let mut state = self.state();
        state.layers = Some(*layers);
        if let Some(renderer) = &mut state.renderer {
            renderer.render(frame)?;
            renderer.wait()?;
        }
        Ok(())
    }
}

impl PartialEq for SyntheticHeadset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for SyntheticHeadset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("SyntheticHeadset")
    }
}
