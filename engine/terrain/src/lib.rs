//! Terrain: a grid of heights with layers of paint, roads, rivers and water.
//!
//! A [`HeightField`] keeps its samples in chunks that its clones share, so an edit and its undo cost
//! what they touch. It is centred on its own origin, with Z up, in metres.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod brush;
mod changes;
mod erosion;
mod facets;
mod field;
mod generate;
mod landscape;
mod layer;
mod patch;
mod raster;
mod relief;
mod resample;
mod setup;
mod spline;
mod surface;
mod tiles;
mod water;

#[cfg(test)]
mod tests;

pub use brush::{Brush, Effect};
pub use changes::FieldChanges;
pub use facets::{Facet, Footing};
pub use field::HeightField;
pub use generate::{Landform, Recipe};
pub use landscape::{Landscape, Paint};
pub use layer::{Layer, MOST_LAYERS, Rule, Weights};
pub use patch::{BLENDED_LAYERS, Patch, PatchId, PatchPart};
pub use raster::{Area, CHUNK, Chunk, Raster};
pub use relief::Relief;
pub use setup::Setup;
pub use spline::{Spline, SplineKind};
