//! Why a mesh cannot be modelled in some way.

use glam::Vec3;
use maquette_geom::MeshError;

/// Why an operation was refused. Its text follows the name of the mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The mesh has this many triangles, and that is the limit.
    #[error("it has {0} triangles, and the limit for this is {1}")]
    TooLarge(usize, usize),
    /// The mesh has data that new faces could not be given.
    #[error("it has {0}, which modelling would lose")]
    Unsupported(&'static str),
    /// Some edges lack a face on one side, or have two that disagree on which side is out.
    #[error("it is not closed: {edges} of its edges are open, such as the one at ({:.3}, {:.3}, {:.3})", at.x, at.y, at.z)]
    Open {
        /// How many there are.
        edges: usize,
        /// The middle of one of them.
        at: Vec3,
    },
    /// It encloses nothing, or all but itself.
    #[error("it is flat, or inside out")]
    NoVolume,
    /// No face would remain.
    #[error("nothing would be left of it")]
    NothingLeft,
    /// A face would turn over.
    #[error("its faces are too small for that distance")]
    TooFar,
    /// The operation does not apply, for this reason.
    #[error("{0}")]
    Unsuitable(&'static str),
    /// The library of booleans gave up, for this reason.
    #[error("the solids could not be combined: {0}")]
    Library(String),
    /// The caller stopped it.
    #[error("it was stopped")]
    Cancelled,
    /// The result is no mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}
