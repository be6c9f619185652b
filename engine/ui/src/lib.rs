//! The retained widget tree: input events in, a display list and its damage out.
//!
//! Invariant: nothing here knows about documents, windows or the GPU.

mod effects;
mod input;

pub use effects::{Cursor, Effects};
pub use input::{Button, Event, Key, Modifiers, Scroll};
