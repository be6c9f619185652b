//! The tools that lay out rooms and pick faces.

pub mod faces;
pub mod rooms;
