//! Sound in and out. It is heavy to build, so features switch it on: `devices`, and `voice` for a chat.
//!
//! Invariant: no device is opened until somebody asks, and dropping its handle closes it.

#[cfg_attr(not(feature = "voice"), path = "no_chat.rs")]
mod chat;
#[cfg(feature = "devices")]
mod devices;
#[cfg(feature = "voice")]
mod mixer;
#[cfg(feature = "voice")]
mod transmitter;

pub use self::chat::Chat;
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
