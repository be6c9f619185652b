//! A terrain with the looks of its layers.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec4};
use maquette_geom::{Aabb, BakedLight, Bitmap, Color, TriMesh};

use crate::{field::HeightField, layer::Weights, patch::Lattice, raster::Area};

/// All that is needed to draw a terrain.
#[derive(Clone, Debug)]
pub struct Landscape {
    /// Its shape, and where its layers lie.
    pub field: Arc<HeightField>,
    /// One for each layer.
    pub paints: Vec<Paint>,
    /// The light that a bake has found on it.
    pub baked: Option<Arc<BakedLight>>,
    likeness: OnceLock<Arc<TriMesh>>,
}

/// What a layer looks like. Pictures are compared by address.
#[derive(Clone, Debug)]
pub struct Paint {
    /// Multiplies the picture.
    pub color: Color,
    /// It repeats in every direction.
    pub picture: Arc<Bitmap>,
    /// The metres that one copy of the picture covers.
    pub size: f32,
}

impl Landscape {
    /// It has no baked light.
    pub fn new(field: Arc<HeightField>, paints: Vec<Paint>) -> Self {
        Self {
            field,
            paints,
            baked: None,
            likeness: OnceLock::new(),
        }
    }

    /// The whole terrain as one mesh of at most 256 cells each way, with vertex colours in place of its pictures.
    pub fn likeness(&self) -> &Arc<TriMesh> {
        const CELLS: u32 = 256;
        self.likeness.get_or_init(|| {
            let stride = (self.field.area().end.max_element() as u32 - 1).div_ceil(CELLS);
            let lattice = Lattice::new(&self.field, IVec2::ZERO, stride as i32, CELLS as i32);
            let (vertices, weights) = lattice.vertices(&self.field);
            let means = Vec::from_iter(self.paints.iter().map(Paint::mean));
            let color = |weights: &Weights| {
                Color::from_linear(
                    means
                        .iter()
                        .zip(weights)
                        .map(|(mean, weight)| mean * weight)
                        .sum::<Vec4>()
                        .with_w(1.0),
                )
            };
            Arc::new(Lattice::finish(
                &vertices,
                lattice.triangles(&self.field, [0; 4]),
                weights.iter().map(color).collect(),
            ))
        })
    }

    /// The samples at which it may look different from another.
    pub fn difference(&self, other: &Self) -> Area {
        match (&self.paints, &self.baked) == (&other.paints, &other.baked) {
            true => self.field.difference(&other.field),
            false => self.field.area().union(other.field.area()),
        }
    }

    /// A box around the cells that differ from another's. It reaches from the lowest ground to the highest.
    pub fn changed_part(&self, other: &Self) -> Aabb {
        let area = self.difference(other).expanded(2);
        if area.is_empty() {
            return Aabb::EMPTY;
        }
        let (part, whole) = (
            self.field
                .bounds_of(area)
                .union(other.field.bounds_of(area)),
            self.field.bounds().union(other.field.bounds()),
        );
        Aabb {
            min: part.min.with_z(whole.min.z),
            max: part.max.with_z(whole.max.z),
        }
    }
}

impl Paint {
    /// Its colour from afar, in linear light.
    pub fn mean(&self) -> Vec4 {
        let texels = self.picture.rgba().as_chunks().0;
        let some = texels.iter().step_by((texels.len() / 1000) | 1);
        self.color.to_linear()
            * some
                .clone()
                .map(|&texel| Color(texel).to_linear())
                .sum::<Vec4>()
            / some.count() as f32
    }
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        (self.color, self.size) == (other.color, other.size)
            && Arc::ptr_eq(&self.picture, &other.picture)
    }
}

impl PartialEq for Landscape {
    fn eq(&self, other: &Self) -> bool {
        (&self.paints, &self.baked) == (&other.paints, &other.baked)
            && (Arc::ptr_eq(&self.field, &other.field) || self.field == other.field)
    }
}
