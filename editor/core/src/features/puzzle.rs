//! Tile maps and grid puzzles: painting them, wiring them, and playing them.

pub mod checks;
pub mod commands;
pub mod edits;
pub mod ghost;
pub mod lifting;
pub mod palette;
pub mod panels;
pub mod preview;
pub mod stamp;
pub mod state;
pub mod tools;
