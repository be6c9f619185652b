//! The editor's core, without its window. It owns the tabs and their undo steps, the selection,
//! tools, the viewport, jobs and files, and the [`Registry`](registry::Registry) through which
//! features extend them.
//!
//! Panels and tools read the [`Workbench`] and emit commands. Only a command changes anything.
//!
//! Invariant: nothing here knows the shell, any feature, native windows or the GPU. The clock and
//! the id seed are inputs.

#![allow(
    missing_docs,
    reason = "only the editor's own crates use this, and most names say it all"
)]

pub mod assets;
pub mod blueprints;
pub mod check;
pub mod checks;
pub mod command;
pub mod commands;
pub mod comparable;
pub mod composites;
pub mod config_file;
pub mod consent;
pub mod docking;
pub mod edit;
pub mod edits;
pub mod elements;
pub mod error;
pub mod extension_points;
pub mod files;
pub mod formats;
pub mod games;
pub mod ground;
pub mod hooks;
pub mod info;
pub mod interpreter;
pub mod jobs;
pub mod keys;
pub mod kiosk;
pub mod loopback;
pub mod menus;
pub mod modal;
pub mod mode;
pub mod modes;
pub mod node_index;
pub mod objects;
pub mod outline;
pub mod overlays;
pub mod panels;
pub mod panes;
pub mod preview;
pub mod properties;
pub mod registry;
mod remembered;
pub mod samples;
pub mod scene_sync;
mod schema;
pub mod settings;
mod standard;
pub mod states;
pub mod tab;
pub mod tab_file;
pub mod thumbnail;
pub mod tool;
pub mod tooling;
pub mod tools;
pub mod tour;
pub mod transform_target;
pub mod units;
pub mod viewport;
pub mod widgets;
pub mod workbench;

pub use self::workbench::Workbench;
