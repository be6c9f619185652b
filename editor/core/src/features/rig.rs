//! Jointed characters: building skeletons, posing them and playing their clips.

pub mod commands;
pub mod edits;
pub mod panels;
pub mod preview;
pub mod tools;
