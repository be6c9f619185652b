//! Walkmeshes: editing and generating them, and walking on them.

pub mod cache;
pub mod checks;
pub mod commands;
pub mod edits;
pub mod operations;
pub mod panels;
pub mod picking;
pub mod preview;
pub mod state;
pub mod tools;
