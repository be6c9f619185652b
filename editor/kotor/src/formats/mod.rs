//! The game's files, from bytes to plain data and back.
//!
//! Invariants: every offset and count is checked before anything is allocated for it, and no input
//! causes a panic. Nothing here knows about documents.

mod archive;
mod bwm;
mod bytes;
mod gff;
mod key;
mod lyt;
mod mdl;
mod name;
mod tga;
mod tlk;
mod tpc;
mod tree;
mod two_da;
mod txi;
mod vis;

pub(crate) use archive::read_contents;
pub use archive::{Archive, ArchiveKind, Entry};
pub use bwm::{Bwm, BwmFace};
pub use bytes::{Blob, Fault, encode, is_storable};
pub use gff::{Datum, Gff, Localised, Struct};
pub use key::Key;
pub(crate) use key::read_range;
pub use lyt::{DoorHook, Lyt, Placement};
pub use mdl::{Animation, Channel, Game, Model, ModelMesh, Part, Vertices};
pub use name::{ResName, ResType};
pub use tga::{read_tga, write_tga};
pub use tlk::{Tlk, TlkEntry};
pub use tpc::Tpc;
pub use two_da::{TwoDa, UNSET};
pub use txi::Txi;
pub use vis::Vis;
