//! Light that has been worked out beforehand. As with lamps, 1 shows a white surface as white.

use std::sync::Arc;

use glam::Vec3;

use crate::{Bitmap, Rect};

/// The baked light of one copy of a mesh. Pictures are compared by address.
#[derive(Clone, Debug)]
pub enum BakedLight {
    /// All the light that falls on the front of each triangle, whether straight from a lamp or not.
    Map {
        /// A page of an atlas, in high dynamic range. Its sides are powers of two.
        page: Arc<Bitmap>,
        /// The whole texels that the mesh's lightmap coordinates, from 0 to 1, are stretched over.
        area: Rect,
    },
    /// The light from the sky and from other surfaces, around something that may move. That of lamps
    /// is added as it is drawn.
    Probe {
        /// The light on a surface, averaged over every way that it could face.
        mean: Vec3,
        /// What is added to that for each unit of the X, Y and Z of its normal.
        slopes: [Vec3; 3],
    },
}

impl PartialEq for BakedLight {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Map { page, area },
                Self::Map {
                    page: its_page,
                    area: its_area,
                },
            ) => Arc::ptr_eq(page, its_page) && area == its_area,
            (
                Self::Probe { mean, slopes },
                Self::Probe {
                    mean: its_mean,
                    slopes: its_slopes,
                },
            ) => (mean, slopes) == (its_mean, its_slopes),
            _ => false,
        }
    }
}
