//! The parts of a drawing that are not shapes.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use maquette_geom::Rect;

use crate::ResourceId;

/// A picture that is part of a drawing, centred in its node's XY plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    /// An [`Image`](crate::Resource::Image).
    pub image: ResourceId,
    /// Its width and height in metres.
    pub size: Vec2,
    /// Whether its pixels stay square when it is magnified.
    pub crisp: bool,
}

/// A piece of SVG that shapes cannot stand for, such as one with a filter or a mask.
#[derive(Clone, Debug, PartialEq)]
pub struct Artwork {
    /// An `svg` element, which holds the piece and all that it refers to.
    pub source: Arc<str>,
    /// From the units of the source to the node's.
    pub node_from_source: Affine2,
    /// Around its shapes, in the node's space. It is picked by this.
    pub bounds: Rect,
    /// Around all that it paints, filters included.
    pub reach: Rect,
}

impl Artwork {
    /// Bakes a change of space into it, unless that changes nothing.
    pub(crate) fn bake(&mut self, new_from_old: Affine2) {
        if !new_from_old.abs_diff_eq(Affine2::IDENTITY, 1e-6) {
            self.node_from_source = new_from_old * self.node_from_source;
            self.bounds = self.bounds.transformed(new_from_old);
            self.reach = self.reach.transformed(new_from_old);
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let corners = [self.bounds, self.reach].map(|it| [it.min, it.max]);
        let is_placed = self.node_from_source.is_finite()
            && corners.as_flattened().iter().all(|it| it.is_finite());
        is_placed
            .then_some(())
            .ok_or("its place and its bounds must be finite numbers")
    }
}
