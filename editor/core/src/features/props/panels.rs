//! The inspector's sections for props, and the holding preview's pane.

pub mod anchors;
pub mod gradient;
pub mod holding;
pub mod points;
pub mod prop;
