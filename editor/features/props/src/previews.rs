//! The holding preview, and the stick figure that it shows.

pub mod canvas;
pub mod gait;
pub mod holding;
pub mod stickman;
