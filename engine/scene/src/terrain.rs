//! What a terrain node holds.

use std::sync::Arc;

use maquette_geom::{Color, Factors};
use maquette_terrain::{Facet, Footing, HeightField};

use crate::ResourceId;

/// Ground made of a grid of heights. The nodes directly under it stand on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// Its shape, and where its layers lie.
    pub field: Arc<HeightField>,
    /// The [`Material`](crate::Resource::Material) of each layer. The scale of its texture is in metres.
    pub materials: Vec<ResourceId>,
}

impl Terrain {
    /// Marks each group that [`with_terrain_as_meshes`](crate::Document::with_terrain_as_meshes) makes of one square of ground.
    pub const TILE_FIELD: &str = "terrain_tile";
    /// Marks the mesh that it makes of the water.
    pub const WATER_FIELD: &str = "terrain_water";
    /// The colour of water, which is partly clear.
    pub const WATER_COLOR: Color = Color([0x2C, 0x6E, 0x8C, 0xC4]);
    /// The rows of the standard surface table for water that can be waded, and for deeper water.
    pub const WATER_SURFACES: [u32; 2] = [6, 17];
    /// How water mirrors light.
    pub const WATER_FACTORS: Factors = Factors {
        roughness: 0.12,
        specular: 1.0,
        ..Factors::MATTE
    };

    /// How many samples wide its cells must be for it to have at most about so many triangles.
    pub fn stride_for(&self, triangles: u32) -> i32 {
        (2.0 * (self.field.area().end - 1).as_vec2().element_product() / triangles as f32)
            .sqrt()
            .ceil()
            .max(1.0) as i32
    }

    /// The row of the standard surface table that a walkmesh has on a triangle of the ground.
    pub fn surface_of(facet: &Facet) -> u32 {
        let [shallow, deep] = Self::WATER_SURFACES;
        match facet.footing {
            Footing::Dry(surface) => surface,
            Footing::Shallows => shallow,
            Footing::Depths => deep,
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        (self.materials.len() == self.field.setup().layers.len())
            .then_some(())
            .ok_or("a terrain needs one material for each layer")
    }
}
