//! Edits to rooms, objects, materials and layers.

pub mod joins;
pub mod layers;
pub mod material;
pub mod rooms;
pub mod sky;
pub mod visibility;
