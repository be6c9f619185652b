//! The way by which a renderer's frames reach a window.

use std::{num::NonZero, sync::Arc};

use maquette_geom::Rect;
use maquette_render::{Presented, RenderError, Renderer, Surface};
use winit::window::Window;

use crate::Options;

pub enum Output {
    Swapchain(Surface),
    /// A software adapter's swapchain sends the whole window down a socket for every frame. This
    /// puts only what has changed into memory that is shared with the display.
    SharedMemory {
        surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
        /// What changed in the frame before, which the older of two buffers lacks as well.
        earlier: Rect,
    },
}

impl Output {
    pub fn open(window: &Arc<Window>, options: &Options) -> Result<(Self, Renderer), RenderError> {
        let (swapchain, mut renderer) =
            Surface::open(Arc::clone(window), options.backend, options.present_mode)?;
        renderer.refine_gradually();
        let share = || {
            softbuffer::Surface::new(
                &softbuffer::Context::new(Arc::clone(window))?,
                Arc::clone(window),
            )
        };
        let shared = (renderer.is_software() && cfg!(target_os = "linux"))
            .then(share)
            .and_then(|shared| shared.inspect_err(|error| log::info!("{error}")).ok());
        Ok((
            shared.map_or(Self::Swapchain(swapchain), |surface| Self::SharedMemory {
                surface,
                earlier: Rect::EMPTY,
            }),
            renderer,
        ))
    }

    /// `stale` is a box around all that the window lacks.
    pub fn present(
        &mut self,
        renderer: &mut Renderer,
        window: &Window,
        stale: Rect,
    ) -> Result<Presented, RenderError> {
        let (surface, earlier) = match self {
            Self::Swapchain(surface) => {
                return surface.present(renderer, || window.pre_present_notify());
            }
            Self::SharedMemory { surface, earlier } => (surface, earlier),
        };
        let failure = |error: softbuffer::SoftBufferError| RenderError::Surface(error.to_string());
        let (whole, size) = (renderer.area()?, |length: f32| {
            NonZero::new(length as u32).unwrap_or(NonZero::<u32>::MIN)
        });
        surface
            .resize(size(whole.max.x), size(whole.max.y))
            .map_err(failure)?;
        let mut buffer = surface.buffer_mut().map_err(failure)?;
        let stale = if buffer.age() == 0 {
            whole
        } else {
            stale.intersection(whole)
        };
        let lacking = match buffer.age() {
            1 => stale,
            2 => stale.union(*earlier).intersection(whole),
            _ => whole,
        };
        *earlier = stale;
        renderer.read_area(lacking, &mut buffer)?;
        window.pre_present_notify();
        // One rectangle, so that the display never shows part of a frame.
        let damage = softbuffer::Rect {
            x: stale.min.x as u32,
            y: stale.min.y as u32,
            width: size(stale.size().x),
            height: size(stale.size().y),
        };
        buffer.present_with_damage(&[damage]).map_err(failure)?;
        Ok(Presented::Shown)
    }
}
