//! What can be asked for in a prop, apart from plain edits.

pub mod anchors;
pub mod pen;
pub mod points;
