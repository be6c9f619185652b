//! What can go wrong between a frame and its pixels.

use glam::UVec2;

const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "Install a Vulkan driver. Mesa's works even without a graphics card: `mesa-vulkan-drivers` \
     and `libvulkan1` on Debian or Ubuntu, `mesa-vulkan-drivers` on Fedora, `vulkan-swrast` on \
     Arch. If WGPU_BACKEND is set, try without it"
} else {
    "Install the latest driver for your graphics card. If WGPU_BACKEND is set, try without it"
};

/// Why a picture could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// No graphics adapter can be used, for this reason.
    #[error("there is no usable graphics adapter ({0}). {DRIVER_ADVICE}")]
    NoAdapter(String),
    /// A frame or a view is empty, or too large.
    #[error("cannot draw {}x{} pixels: each side must be from 1 to {limit} on this graphics adapter", size.x, size.y)]
    Size {
        /// In physical pixels.
        size: UVec2,
        /// The longest side that the adapter allows.
        limit: u32,
    },
    /// The picture was asked for before any frame had been drawn.
    #[error("there is no picture yet: nothing has been rendered")]
    NothingRendered,
    /// The window cannot be drawn in, for this reason.
    #[error("cannot draw in the window: {0}")]
    Surface(String),
    /// The renderer can be used again, and its next frame is a full redraw.
    #[error("the graphics driver reported an error: {0}")]
    Driver(String),
    /// The renderer is of no more use, but a new one may work.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
}
