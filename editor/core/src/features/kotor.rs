//! Modules of *Knights of the Old Republic*: editing, checking and building them.

pub mod building;
pub mod catalogue;
pub mod checks;
pub mod commands;
pub mod edits;
pub mod external_edit;
pub mod limits;
pub mod panels;
