//! The tool that lays out rooms.

pub mod rooms;
