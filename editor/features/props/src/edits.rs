//! Edits to shapes and anchors.

pub mod anchors;
pub mod shapes;
