//! A VR headset: where the head and hands are, and a frame for the eyes.
//!
//! Poses are on the *stage*, the real floor that the user stands on. It is in metres, with Z up.
//! An eye or a controller faces its own -Z and has +Y above it, as a camera does.
//!
//! Invariants: only this crate names OpenXR, and it knows nothing of documents or widgets.

#[cfg(not(target_vendor = "apple"))]
mod runtime;
mod synthetic;
mod tracking;

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2};
use maquette_draw::Frame;
use maquette_geom::Rect;
use maquette_render::RenderError;

pub use self::{
    synthetic::SyntheticHeadset,
    tracking::{Controller, Eye, Tracking, looking_at},
};

/// A headset with its controllers.
pub trait Headset: Send {
    /// The most pixels that are worth drawing for one eye.
    fn eye_size(&self) -> UVec2;

    /// Says what has happened, without waiting.
    fn poll(&mut self) -> Result<Status, HeadsetError>;

    /// Draws the frame that is [due](Status::Due), and shows its parts.
    fn show(&mut self, frame: &Frame, layers: &Layers) -> Result<(), HeadsetError>;
}

/// What a headset has to say.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    /// There is nothing new.
    #[default]
    Waiting,
    /// A frame is wanted, for these poses.
    Due(Box<Tracking>),
    /// It has been taken off, or cannot tell where it is. It may come back.
    Away,
    /// The user has left through the runtime's own menu.
    Ended,
}

/// Which parts of a frame go where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layers {
    /// Each eye as it was drawn, with its pixels.
    pub eyes: [(Eye, Rect); 2],
    /// A flat picture in front of all else. The runtime draws it, so its text stays sharp.
    pub panel: Option<Panel>,
}

/// A part of a frame that floats on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panel {
    /// Its middle. It is seen from its +Z.
    pub stage_from_panel: Affine3A,
    /// Its width and height.
    pub metres: Vec2,
    /// Its part of the frame.
    pub pixels: Rect,
}

/// Why there is no VR, or no more.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum HeadsetError {
    /// The platform has no OpenXR.
    #[error("VR needs Linux or Windows")]
    Unsupported,
    /// The library that finds a runtime is missing.
    #[error("OpenXR's loader is not installed. {LOADER_ADVICE}")]
    NoLoader,
    /// No runtime answers.
    #[error(
        "no OpenXR runtime is running. Start your headset's software, such as SteamVR or Monado, and make it the active runtime"
    )]
    NoRuntime,
    /// The runtime has no headset.
    #[error("the OpenXR runtime finds no headset. Connect one and switch it on")]
    NoHeadset,
    /// The headset or its runtime has gone.
    #[error("the headset was lost")]
    Lost,
    /// The runtime cannot do what is needed, for this reason.
    #[error("the OpenXR runtime refused: {0}")]
    Refused(String),
    /// The frame cannot be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
}

const LOADER_ADVICE: &str = if cfg!(windows) {
    "Put Khronos's `openxr_loader.dll` beside Maquette"
} else {
    "It is `libopenxr-loader1` on Debian or Ubuntu, and `openxr` on Arch or Fedora"
};

/// Asks for [`Headset::poll`] to be called. It is called on another thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Opens the headset of the active OpenXR runtime. That may take seconds, so call it on a worker.
pub fn connect(wake: Wake) -> Result<Box<dyn Headset>, HeadsetError> {
    #[cfg(not(target_vendor = "apple"))]
    return Ok(Box::new(runtime::OpenXr::connect(wake)?));
    #[cfg(target_vendor = "apple")]
    {
        drop(wake);
        Err(HeadsetError::Unsupported)
    }
}
