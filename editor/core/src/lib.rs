//! The editor: events in, frames out.
//!
//! Panels and tools read the workbench and emit commands. Only a command changes anything.
//!
//! Invariant: nothing here knows about windows or the GPU. The clock and the id seed are inputs.

mod assets;
mod checks;
mod commands;
mod consent;
mod docking;
mod driver;
mod editor;
mod edits;
mod files;
mod formats;
mod inspector_thumbnail;
mod jobs;
mod kept;
mod keys;
mod kiosk;
mod kotor;
mod layout;
mod modals;
mod modes;
mod node_index;
mod objects;
mod outline;
mod panels;
mod panes;
mod points;
mod previews;
mod properties;
mod reference;
mod rooms;
mod samples;
mod scene_stats;
mod scene_sync;
mod script;
mod settings;
mod tab;
mod thumbnail;
mod tools;
mod transform_target;
mod units;
mod viewport;
mod walkmesh;
mod workbench;

pub use checks::{Problem, Severity, check, rebase_stairs};
pub use consent::{Consent, Embeds};
pub use driver::{DriverError, HeadlessDriver};
pub use editor::{Config, Editor};
pub use files::Photographer;
pub use formats::{embedded_in, open, save};
pub use kiosk::Kiosk;
pub use reference::command_reference;
pub use samples::sample_names;
pub use scene_sync::{is_dark, render_scene_of};
pub use script::{HostRequest, Macro};
pub use settings::{Settings, load_theme};
pub use tab::home_camera;
