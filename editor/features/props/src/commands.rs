//! The commands for props, apart from plain edits.

pub mod anchors;
pub mod artwork;
pub mod pen;
pub mod points;
