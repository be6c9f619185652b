//! The inspector's sections for tiles and puzzles, and the controls of a game.

pub mod layout;
pub mod play;
pub mod puzzle;
pub mod tile_set;
