//! The dialogs that name, choose and find a module's resources.

pub mod naming;
pub mod picker;
pub mod uses;
