//! glTF 2.0 models, as JSON (`.gltf`) or in a binary container (`.glb`).
//!
//! `container` turns bytes into the records of `schema` and back, `space` converts their numbers,
//! `optics` its lights and cameras, and `extras` carries what glTF has no place for.
//!
//! The records are our own rather than the `gltf` crate's, whose readers and validation panic on
//! some damaged files, and which refuses some files of which most could be shown.

mod container;
mod export;
mod extras;
mod import;
mod optics;
mod schema;
mod space;

pub use container::Packing;
pub use export::{export, scenery};
pub use extras::json_of;
pub use import::import;
pub use space::Axes;
