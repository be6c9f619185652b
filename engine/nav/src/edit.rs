//! The operations on a mesh. Each is a pure function, which gives a new mesh and what is selected
//! in it, or says why it cannot apply. Points and lengths are in the mesh's own space.
//!
//! The new selection is of the kind of element that suits the result, which may not be the kind
//! that was given. Vertices that an operation leaves unused are dropped, and the rest renumbered.

mod bevel;
mod bridge;
mod dissolve;
pub(crate) mod draft;
mod extrude;
mod fill;
pub(crate) mod merge;
pub(crate) mod paint;
pub(crate) mod split;

use maquette_scene::Walkmesh;

pub use self::{
    bevel::bevel,
    bridge::bridge,
    dissolve::{delete, dissolve, simplify},
    extrude::{extrude, extrusion_direction},
    fill::{Corner, draw_face, face_from_vertices, fill_holes},
    merge::{Merge, merge, weld},
    paint::{flip_normals, flood_fill, paint, set_transition},
    split::{flip_edges, split_edges, split_faces},
};
use crate::Selection;

/// The new mesh, and what is selected in it.
pub type Edited = Result<(Walkmesh, Selection), Refusal>;

/// Why something cannot be done, in a user's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

pub(crate) fn refuse<T>(reason: &str) -> Result<T, Refusal> {
    Err(Refusal(reason.to_owned()))
}
