//! The checks of a level's rooms, faces and references.

pub mod coplanar;
pub mod references;
pub mod rooms;
