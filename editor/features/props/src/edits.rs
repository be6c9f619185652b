//! Edits to shapes and anchors.

pub mod anchors;
pub mod clipping;
pub mod paths;
pub mod shapes;
