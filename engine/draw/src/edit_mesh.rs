//! Flat-coloured triangles with their edges and corners marked, as a mesh is shown while it is edited.

use glam::Vec3;
use maquette_geom::{Aabb, Color};

/// It is unlit, hides what is behind it, and shows through a surface that it lies on.
#[derive(Debug)]
pub struct EditMeshBatch {
    /// Tells it from the other batches of its owner.
    pub order: i32,
    facets: Vec<Facet>,
    bounds: Aabb,
    has_rim: bool,
}

/// Edge N runs from corner N to the next. Each facet draws its own half of an edge or a dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    /// In the item's own space.
    pub corners: [Vec3; 3],
    /// The colour of its inside.
    pub fill: Color,
    /// The colour of each edge.
    pub edges: [Color; 3],
    /// Which edges are drawn wider.
    pub is_bold: [bool; 3],
    /// Which edges have no facet beyond them to draw the rest of their dots.
    pub is_rim: [bool; 3],
    /// The mark at each corner.
    pub dots: [Dot; 3],
    /// Whether it shows through everything that is not a batch.
    pub is_x_ray: bool,
}

/// The mark on a corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dot {
    /// An ordinary dot.
    Plain = 1,
    /// A dot in the item's highlight colour.
    Highlighted,
}

impl EditMeshBatch {
    /// The radius of the largest dot with its ring, in logical pixels.
    pub const DOT_RADIUS: f32 = 6.0;

    /// A batch of these triangles, known to its owner by `order`.
    pub fn new(order: i32, facets: Vec<Facet>) -> Self {
        let bounds = Aabb::from_points(facets.iter().flat_map(|facet| facet.corners));
        let has_rim = facets.iter().any(|facet| facet.is_rim.contains(&true));
        Self {
            order,
            facets,
            bounds,
            has_rim,
        }
    }

    /// Its triangles.
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    /// Whether any of it is on the rim, where dots are drawn whole, and so overhang its triangles.
    pub fn has_rim(&self) -> bool {
        self.has_rim
    }

    /// The box around its triangles.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// A box around the facets that are not the same in another.
    pub(crate) fn difference(&self, other: &Self) -> Aabb {
        let pairs = (0..self.facets.len().max(other.facets.len()))
            .map(|index| [self.facets.get(index), other.facets.get(index)]);
        let changed = pairs
            .filter(|[ours, theirs]| ours != theirs)
            .flatten()
            .flatten();
        Aabb::from_points(changed.flat_map(|facet| facet.corners))
    }
}
