//! What the pointer does in Terrain mode.

mod brush;
mod splines;

pub use self::{
    brush::BrushTool,
    splines::{SplineTool, delete_point, selected_spline},
};
