//! The CSS that browsers apply to a drawing, and usvg does not.
//!
//! `sheet` reads the rules, `selector` finds their elements, and `cascade` gives each element plain
//! attributes, with the help of a module for each kind of value. The drawing is taken to be on a
//! screen of its own size, in a light theme, with nothing hovered or focused.

mod cascade;
mod color;
mod condition;
mod number;
mod selector;
mod sheet;
mod syntax;
mod transform;
mod variables;

pub use self::{
    cascade::{Attributes, Cascade, Inherited},
    number::DEFAULT_FONT_SIZE,
    transform::{ReferenceBox, apply as apply_transform},
};

/// The note for a rule or a value that has no effect here.
const UNREAD: &str = "Styles that could not be read were left out";
