//! Polygon meshes: the shapes of a block-out, the operations that reshape them, and booleans.
//!
//! A document holds only triangles. [`Model::from_mesh`] finds the polygons in them, and
//! [`Model::to_mesh`] writes triangles in which it will find the same polygons again.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod bevel;
mod boolean;
mod corner;
mod cut;
mod error;
mod extrude;
mod face;
mod model;
mod moving;
mod polygons;
mod selection;
mod shapes;
mod texture;
mod triangles;

pub use error::ModelError;
pub use face::Face;
pub use maquette_geom::Element;
pub use model::{Edge, Model};
pub use selection::Elements;
pub use shapes::Shape;
pub use texture::Alignment;
