//! The panels and the inspector's sections for levels.

pub mod groups;
pub mod kit;
pub mod material;
pub mod object_list;
pub mod objects;
pub mod statistics;
pub mod textures;
pub mod visibility;
