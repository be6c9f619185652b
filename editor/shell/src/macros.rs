//! Scripts: RON lists of steps, which can be recorded and played.

pub mod commands;
pub mod recording;
pub mod script;
pub mod steps;
pub mod to_script;

use std::time::Duration;

use crate::macros::{recording::Recorder, script::Macro};

/// What is being recorded or played.
#[derive(Default)]
pub struct Macros {
    pub recorder: Option<Recorder>,
    pub replay: Option<Replay>,
    /// The text of the latest recording.
    pub recorded: Option<String>,
    /// The script that was last recorded or played.
    pub latest: Option<Macro>,
}

/// A script being played in the window.
pub struct Replay {
    pub script: Macro,
    pub length: usize,
    /// When the next step may be taken.
    pub due: Duration,
    pub clipboard: String,
}
