//! Levels that are assembled from rooms.
//!
//! A [`Plan`] is derived from a document: its rooms, their hooks and which of those are joined.
//! Nothing stores a join. Two hooks are joined while they coincide and face each other.
//!
//! [`Plan`]: crate::rooms::plan::Plan

pub mod commands;
pub mod contents;
pub mod display;
pub mod footprint;
pub mod generate;
pub mod generating;
pub mod index;
pub mod kit;
pub mod piece;
pub mod plan;
pub mod sight;
pub mod state;

/// The class of the door that is put where two rooms join.
pub const DOOR: &str = "room_door";
/// The class of the entry point.
pub const ENTRY: &str = "player_start";

/// Names a room that a level links to but lacks, if its id says which it is. An importer registers one.
pub type LostRoomName = fn(maquette_scene::NodeId) -> Option<String>;
