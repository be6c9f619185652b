//! Sound in and out. It is heavy to build, so the feature `devices` switches it on.
//!
//! Invariant: no device is opened until somebody asks, and dropping its handle closes it.

#[cfg(feature = "devices")]
mod devices;

#[cfg(feature = "devices")]
pub use self::devices::{Microphone, Speaker};

/// Why sound cannot be recorded or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AudioError {
    /// The computer has no such device.
    #[error("this computer has no {0}")]
    Missing(&'static str),
    /// The device is there, and cannot be used.
    #[error("the {0} cannot be used: {1}")]
    Failed(&'static str, String),
}
