//! Turns a [`Frame`](maquette_draw::Frame) into pixels, touching as few of them as it can.
//!
//! The renderer keeps one texture for the frame and one for each view. A frame first brings each
//! view's picture up to date (`scene`), then repaints the damaged parts of the frame texture from
//! the display list, copying from those pictures where they show (`flat`). The result is read
//! back, or presented on a [`Surface`].
//!
//! Invariants: only this crate names wgpu and glyphon, and it knows nothing of documents or
//! widgets. A damaged redraw of still views equals a full redraw, pixel for pixel.

#[cfg(not(target_vendor = "apple"))]
pub mod compositor;
mod error;
mod flat;
mod floor;
mod gpu;
mod pipelines;
mod pixels;
mod readback;
mod renderer;
mod scene;
mod stats;
mod stopwatch;
mod surface;
mod texture;
mod vertex_layouts;

pub use error::RenderError;
pub use floor::Floor;
pub use gpu::Backend;
pub use renderer::Renderer;
pub use stats::Stats;
pub use surface::{PresentMode, Presented, Surface};
