//! The panels, pickers and settings for the game's resources.

pub mod blueprint;
pub mod module;
pub mod picker;
pub mod settings;
