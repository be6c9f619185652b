//! The checks that every editor has, and the worker that runs the slow ones.

pub mod nodes;
pub mod review;
