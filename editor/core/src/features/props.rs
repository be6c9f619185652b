//! Flat props: drawing and reshaping them, their anchors, and the holding preview.

pub mod commands;
pub mod edits;
pub mod panels;
pub mod points;
pub mod previews;
pub mod tools;
