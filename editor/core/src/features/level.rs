//! 3D levels: rooms, objects, materials and layers.

pub mod checks;
pub mod edits;
pub mod objects;
pub mod panels;
pub mod rooms;
pub mod scene_stats;
pub mod tools;
