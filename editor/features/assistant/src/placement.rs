//! Finding sensible places on a floor: walkable, reachable, apart, and out of the doorways.
//!
//! Invariant: nothing here knows documents or sentences. The same request and seed give the same poses.

pub mod floor;
mod formations;
pub mod request;

pub use self::formations::arrange;
