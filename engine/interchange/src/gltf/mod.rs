//! glTF 2.0 models, as JSON (`.gltf`) or in a binary container (`.glb`).
//!
//! `container` turns bytes into the records of `schema` and back, `space` converts their numbers,
//! `material` and `texture` their surfaces, and `optics` and `units` their lights and cameras.
//! `extras` carries what glTF has no place for, and `kept` what a document has no place for.
//!
//! The records are our own rather than the `gltf` crate's, whose readers and validation panic on
//! some damaged files, and which refuses some files of which most could be shown.

mod animation;
mod container;
mod export;
mod extras;
mod import;
mod kept;
mod material;
mod optics;
mod schema;
mod space;
mod texture;
mod units;

pub use container::Packing;
pub use export::{export, scenery};
pub use extras::json_of;
pub use import::import;
pub use kept::{PREFIX, has_undrawn_parts, is_bookkeeping};
pub use space::Axes;
