//! Controls that the panels of the shell and of several features share.

pub mod controls;
pub mod custom;
pub mod fields;
pub mod menus;
pub mod modal;
pub mod node_rows;
pub mod picking;
pub mod values;
