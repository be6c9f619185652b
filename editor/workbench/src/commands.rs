//! The commands that every editor has. Those that are edits are in [`edits`](crate::edits).

pub mod add;
pub mod camera;
pub mod clipboard;
pub mod fixes;
pub mod hierarchy;
pub mod history;
pub mod modes;
pub mod panes;
pub mod select;
pub mod settings;
pub mod snapping;
pub mod steps;
pub mod transform;
pub mod window;
