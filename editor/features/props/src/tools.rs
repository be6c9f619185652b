//! The pen, the pencil, and the tools of Reshape and Attach modes.

pub mod attach;
pub mod pen;
pub mod pencil;
pub mod reshape;
