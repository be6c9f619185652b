//! The edits that every editor has.

pub mod add;
pub mod anchoring;
pub mod fields;
pub mod naming;
pub mod objects;
pub mod prefabs;
pub mod structure;
pub mod transform;
