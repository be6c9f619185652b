//! The tools that lay out rooms and pick faces.

pub mod rooms;
