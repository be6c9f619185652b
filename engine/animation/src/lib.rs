//! Editing clips and skins. The clips themselves, and how they play, are in `maquette-scene`.
//!
//! Invariant: nothing here knows about windows, widgets or the GPU.

pub mod editing;
mod ik;
mod key_set;
mod motion;
pub mod names;
mod retarget;
mod sampler;
pub mod weights;

pub use self::{
    ik::{limb_of, reach},
    key_set::KeySet,
    motion::{Cause, adjust_clips, carry_keys, move_keys_to_parent},
    retarget::{PortableClip, mirrored},
    sampler::Sampler,
};
