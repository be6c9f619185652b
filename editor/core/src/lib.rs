//! The editor: events in, frames out.
//!
//! Panels and tools read the workbench and emit commands. Only a command changes anything.
//!
//! Invariant: nothing here knows about windows or the GPU. The clock and the id seed are inputs.

mod assets;
mod census;
mod checks;
mod commands;
mod consent;
mod dialogs;
mod docking;
mod editor;
mod edits;
mod files;
mod formats;
mod jobs;
mod kept;
mod keys;
mod kiosk;
mod kotor;
mod landmarks;
mod layout;
mod modes;
mod objects;
mod outline;
mod panels;
mod panes;
mod pilot;
mod points;
mod portrait;
mod previews;
mod properties;
mod reference;
mod rooms;
mod samples;
mod scenery;
mod script;
mod settings;
mod subject;
mod tab;
mod thumbnail;
mod tools;
mod units;
mod viewport;
mod walkmesh;
mod workbench;

pub use checks::{Problem, Severity, check, rebase_stairs};
pub use consent::{Consent, Embeds};
pub use editor::{Config, Editor};
pub use files::Photographer;
pub use formats::{embedded_in, open, save};
pub use kiosk::Kiosk;
pub use pilot::{Pilot, PilotError};
pub use reference::command_reference;
pub use samples::sample_names;
pub use scenery::{is_dark, stage_of};
pub use script::{Script, Wish};
pub use settings::{Settings, load_theme};
pub use tab::home_camera;
