//! Why a bake was not made.

use maquette_scene::Cancelled;

/// Why a bake was not made. Each message is for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    /// Nothing gives any light.
    #[error(
        "there is no light to bake: add a sun, a lamp, a sky or a glowing material, or set an ambient colour, since the default one does not count"
    )]
    NoLights,
    /// No mesh can have a lightmap.
    #[error(
        "there is nothing to bake: no mesh that stands still is shown, apart from any that keep their own lightmaps"
    )]
    NoSurfaces,
    /// There are meshes, and none has any area.
    #[error("there is nothing to bake: every triangle is degenerate, and has no area")]
    Degenerate,
    /// There are more triangles than can be traced.
    #[error("the level has {found} triangles, and a bake can have {most}")]
    TooManyTriangles {
        /// How many there are.
        found: usize,
        /// How many there may be.
        most: usize,
    },
    /// The lightmaps need more texels than an atlas has.
    #[error("the atlas is too large: it needs about {:.0} million texels and can have {:.0} million, so lower the density to {density} texels to the metre or less", .texels / 1e6, .most / 1e6)]
    AtlasTooLarge {
        /// How many texels they need.
        texels: f64,
        /// How many there may be.
        most: f64,
        /// A density at which they should fit.
        density: f32,
    },
    /// The mesh of this name has more flat pieces than a page has room for.
    #[error(
        "the atlas is too large: “{0}” has too many separate faces for one page, so split it or set its lightmap scale to 0"
    )]
    TooManyCharts(String),
    /// A cluster could not be reached, or could not do the work.
    #[error("{0}")]
    Cluster(String),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
