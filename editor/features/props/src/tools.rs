//! The pen, and the tools of Reshape and Attach modes.

pub mod attach;
pub mod pen;
pub mod reshape;
