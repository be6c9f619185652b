//! A frame as plain data: what the editor hands to the renderer.
//!
//! The interface is a [`DisplayList`] in window pixels. Each viewport is a [`SceneView`] of a
//! retained [`Stage`], which the renderer keeps resident and follows through its journal.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod chart;
mod damage;
mod display_list;
mod frame;
mod lighting;
mod stage;
mod text;

pub use chart::{Chart, Dot, Facet};
pub use damage::Damage;
pub use display_list::{Clipped, DisplayList, Primitive};
pub use frame::{Crop, Frame, Grid, Motion, SceneView, Shading, ViewId};
pub use lighting::{Fog, Lamp, Lighting, Source};
pub use lucide_icons::Icon;
pub use stage::{Body, Change, Item, Stage, StageId};
pub use text::{Face, Font, Fonts, Overflow, SystemFonts, Text};
