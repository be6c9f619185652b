//! What a tab remembers while a prop is being drawn.

use maquette_geom::Knot;
use maquette_workbench::elements::Elements;

use super::points::Points;

#[derive(Default)]
pub struct PropState {
    /// The axis, 0 or 1, along which Reshape mode repeats each edit on a shape's other side.
    pub mirror: Option<usize>,
    /// What the pen has drawn so far. It is not in the document until it is finished.
    pub draft: Vec<Knot>,
    /// The height of the horizontal plane that the pen draws on.
    pub draft_height: f32,
    /// Whether the user has chosen to save this prop away from its origin.
    pub may_be_off_origin: bool,
}

/// In Reshape mode, the selected points of the selected shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectedPoints(pub Points);

impl Elements for SelectedPoints {}
