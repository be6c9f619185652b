//! Setting the fields that lead somewhere: references, points and files.

pub mod chooser;
pub mod controls;
pub mod edits;
pub mod picking;
