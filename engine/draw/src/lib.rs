//! A frame as plain data: what the editor hands to the renderer.
//!
//! The interface is a [`DisplayList`] in window pixels. Each viewport is a [`SceneView`] of a
//! retained [`RenderScene`], which the renderer keeps resident and follows through its journal.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod damage;
mod display_list;
mod edit_mesh;
mod frame;
mod lighting;
mod render_scene;
mod sky_light;
mod text;

pub use damage::Damage;
pub use display_list::{Clipped, DisplayList, Primitive};
pub use edit_mesh::{Dot, EditMeshBatch, Facet};
pub use frame::{Crop, Frame, Grid, Motion, SceneView, Shading, ViewId};
pub use lighting::{Fog, Lighting};
pub use lucide_icons::Icon;
pub use render_scene::{Body, Change, Item, RenderScene, RenderSceneId};
pub use sky_light::{CubeMap, SkyLight};
pub use text::{Face, Font, Fonts, Overflow, SystemFonts, Text};
