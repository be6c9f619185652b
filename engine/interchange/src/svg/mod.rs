//! SVG drawings.
//!
//! usvg resolves styles, units and references, and `import` turns its tree into nodes. usvg also
//! forgets where things were and drops what it does not draw, so `source` reads the XML beside it.

mod export;
mod import;
mod paint;
mod source;

use glam::{Mat2, Vec2};
use maquette_scene::PIXELS_PER_METRE;

pub use export::export;
pub use import::import;

/// Multiplies a point of a document into one of a drawing, where Y runs down.
const PIXELS_FROM_METRES: Vec2 = Vec2::new(PIXELS_PER_METRE, -PIXELS_PER_METRE);

/// The fields of the root that hold an imported page's size in pixels. It is centred on the origin.
const PAGE_FIELDS: [&str; 2] = ["page_width", "page_height"];

/// Marks a drawing whose own origin is the document's, so that it is not centred on its way back.
const ORIGIN_ATTRIBUTE: &str = "data-maquette-origin";

fn columns(matrix: Mat2) -> [Vec2; 2] {
    [matrix.x_axis, matrix.y_axis]
}

/// Whether a matrix scales alike in every direction, to within a fraction of that scale.
fn is_even(matrix: Mat2, tolerance: f32) -> bool {
    let [x_axis, y_axis] = columns(matrix);
    let is_square_to_x = |axis| x_axis.perp().abs_diff_eq(axis, x_axis.length() * tolerance);
    is_square_to_x(y_axis) || is_square_to_x(-y_axis)
}
