//! Commands and viewport marks for the objects of 3D levels.

pub mod commands;
pub mod marks;

pub use self::commands::ObjectCommand;
