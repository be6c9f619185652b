//! The editor: events in, frames out.
//!
//! Panels and tools read the workbench and emit commands. Only a command changes anything.
//!
//! Invariant: nothing here knows about windows or the GPU. The clock and the id seed are inputs.

mod features;
mod shell;
mod workbench;

pub use features::puzzle::checks::stairs::rebase_stairs;
pub use shell::{
    editor::{Config, Editor},
    headless::{DriverError, HeadlessDriver},
    macros::{HostRequest, Macro},
    reference::command_reference,
};
pub use workbench::{
    checks::{Problem, Severity, check},
    consent::{Consent, Embeds},
    files::Photographer,
    formats::{embedded_in, open, save},
    kiosk::Kiosk,
    samples::sample_names,
    scene_sync::{is_dark, render_scene_of},
    settings::{Settings, load_theme},
    tab::home_camera,
};
