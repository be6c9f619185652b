//! The mode that every editor has.

pub mod arrange;
