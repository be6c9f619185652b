//! SVG drawings.
//!
//! `restyle` applies a drawing's `css`, usvg resolves its units and references, and `convert` turns
//! that tree into nodes. usvg forgets where things were and drops what it does not draw, so `source`
//! reads the XML beside it. An element that no node can stand for is `kept` as XML.
//!
//! One `writer` serves files, PNG exports and the `painting`s of the viewport, so they all agree.

mod convert;
mod css;
mod direction;
mod export;
mod import;
mod kept;
mod links;
mod measure;
mod painting;
mod pictures;
mod resolving;
mod restyle;
mod source;
mod syntax;
mod writer;
mod xml;

use std::{io, thread};

pub use export::{draft, drawing_page, export, losses};
use glam::{Affine2, Mat2, Vec2, vec2};
pub use import::{artwork_as_shapes, import};
pub use kept::{PREFIX, artwork_fonts};
use maquette_geom::Rect;
pub use painting::Painting;
pub use writer::{draw_artwork, draw_shapes};

/// The most levels of elements that a drawing may have. Other programs have this limit too.
const DEEPEST: usize = 256;

/// The most elements that usvg reads.
const MOST_ELEMENTS: usize = 1_000_000;

/// The fields of the root that hold an imported page's size in pixels. It is centred on the origin.
const PAGE_FIELDS: [&str; 2] = ["page_width", "page_height"];

/// Marks a drawing whose own origin is the document's, so that it is not centred on its way back.
const ORIGIN_ATTRIBUTE: &str = "data-maquette-origin";

/// Marks an empty group as an anchor, and holds its settings.
const ANCHOR_ATTRIBUTE: &str = "data-maquette-anchor";

/// Marks a group as holding a piece that is kept as it is.
const KEPT_ATTRIBUTE: &str = "data-maquette-kept";

/// What a text is set in when its own fonts are missing. A file has to say so, or browsers choose a serif.
const FALLBACK_FONT: &str = "sans-serif";

/// These go around a line that runs from right to left. SVG has no paragraphs to tell that by.
const RIGHT_TO_LEFT: [char; 2] = ['\u{202B}', '\u{202C}'];

/// Runs usvg or resvg, which recurse through groups and references. Gives `None` if they panic.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<Option<T>> {
    /// Only the part that is used costs memory.
    const STACK_BYTES: usize = 256 << 20;
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        Ok(worker.spawn_scoped(scope, work)?.join().ok())
    })
}

fn affine(matrix: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[
        matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty,
    ])
}

fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(vec2(rect.x(), rect.y()), vec2(rect.width(), rect.height()))
}

/// Whether a line's order depends on its being set from right to left, as its first letter is.
fn needs_direction(line: &str) -> bool {
    let first = line.chars().find(|it| it.is_alphabetic());
    matches!(first, Some('\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FEFC}'))
        && line.contains(|it: char| it.is_ascii_graphic())
}

fn columns(matrix: Mat2) -> [Vec2; 2] {
    [matrix.x_axis, matrix.y_axis]
}

/// Whether a matrix scales alike in every direction, to within a fraction of that scale.
fn is_even(matrix: Mat2, tolerance: f32) -> bool {
    let [x_axis, y_axis] = columns(matrix);
    let is_square_to_x = |axis| x_axis.perp().abs_diff_eq(axis, x_axis.length() * tolerance);
    is_square_to_x(y_axis) || is_square_to_x(-y_axis)
}
