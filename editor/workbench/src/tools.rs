//! The tools that every editor has, and the pieces that features build their own from.

pub mod faces;
pub mod gizmo;
pub mod handle;
pub mod marquee;
pub mod rotate;
pub mod ruler;
pub mod scale;
pub mod select;
pub mod translate;
pub mod watch;
