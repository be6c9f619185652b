//! Views of a document in use. They read it and never change it.

mod clips;
mod gait;
mod holding;
mod stickman;

pub use self::{
    clips::{ClipCommand, ClipPlayer},
    gait::{Hand, Motion},
    holding::{HOLDING, Holding, PreviewCommand},
};
