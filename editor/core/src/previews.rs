//! Views of a document in use. They read it and never change it.

mod gait;
mod holding;
mod stickman;

pub use self::{
    gait::{Hand, Motion},
    holding::{HOLDING, Holding, PreviewCommand},
};
