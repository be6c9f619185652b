//! Walkmeshes: their topology, the operations that edit them, checks, generation and paths.
//!
//! One mesh is edited in its own space, through a [`MeshIndex`], a [`Selection`] and the functions
//! of [`edit`]. A [`Level`] is all of a document's meshes in world space, and answers questions.
//!
//! Invariant: nothing here changes a document, or knows about windows, widgets or the GPU.

pub mod edit;
mod generate;
mod index;
mod level;
mod polygon;
mod seam;
mod selection;
mod sets;
mod topology;
mod triangle;

#[cfg(test)]
mod tests;

pub use edit::Refusal;
pub use generate::{GenerateError, Generated, Generation, Generator, Settings, generate};
pub use index::MeshIndex;
pub use level::{
    DenseRegion, FaceId, Fault, Fix, GroundTriangle, Island, Level, Link, LinkKind, Obstacle, Part,
    Path, Place, Stray,
};
pub use maquette_geom::Element;
pub use seam::VertexMove;
pub use selection::{InMesh, Selection};
pub use topology::{Edge, Side, Topology};
pub use triangle::{area, normal};
