//! The document, its history, what is derived from it, and its file format.
//!
//! A [`Document`] changes only through a [`Transaction`]. The [`History`] keeps what each one
//! replaced, and tells the [`Graph`] which nodes to place again.
//!
//! Invariant: nothing here knows about windows, widgets or the GPU.

mod address;
mod anchor;
mod document;
mod field;
mod file;
mod fragment;
mod graph;
mod history;
mod id;
mod instance;
mod joint;
mod node;
mod patch;
mod placement;
mod progress;
mod resource;
mod selection;
mod shape;
mod substance;
mod transaction;

#[cfg(test)]
mod tests;

pub use address::Address;
pub use anchor::{Anchor, Hands, Role};
pub use document::{Document, Workspace};
pub use field::{Field, FieldType, Unit, Value};
pub use file::{
    FORMAT_VERSION, FileError, Loaded, Place, decode_text, from_text, load, load_image,
    load_prefab, read_text, save, to_text, write_atomically,
};
pub use graph::{Form, Graph, Hit, Placed, Slot};
pub use history::{History, Version};
pub use id::{Ids, NodeId, ResourceId};
pub use instance::Instance;
pub use joint::{Joint, JointKind};
pub use node::{Kind, Mesh, MeshSource, Node, Reference};
pub use patch::Changes;
pub use progress::{Cancelled, Progress};
pub use resource::{Linked, Material, Resource};
pub use selection::Selection;
pub use shape::{Gradient, GradientKind, Outline, PIXELS_PER_METRE, Shape};
pub use substance::Substance;
pub use transaction::{EditError, Position, Transaction};
