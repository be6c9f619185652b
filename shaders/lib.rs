//! The renderer's WGSL sources.
//!
//! Every shader writes sRGB-encoded colour, multiplied by its alpha, to a target that does no
//! conversion of its own.

/// The display list's boxes, lines, polygons and images.
pub const FLAT: &str = include_str!("flat.wgsl");
/// A view's background, grid, meshes and figures.
pub const SCENE: &str = concat!(include_str!("stage.wgsl"), include_str!("scene.wgsl"));

/// The sky, and meshes that are shaded pixel by pixel.
pub const LIT: &str = concat!(
    include_str!("stage.wgsl"),
    include_str!("lights.wgsl"),
    include_str!("lit.wgsl")
);

/// Shadow maps.
pub const SHADOW: &str = concat!(include_str!("stage.wgsl"), include_str!("shadow.wgsl"));
/// Averages a multisampled picture, or changes the size of one.
pub const RESOLVE: &str = include_str!("resolve.wgsl");

/// What benchmarks compare the scene shader with.
pub const FLOOR: &str = include_str!("floor.wgsl");

/// Bends the vertices of a skinned mesh.
pub const SKIN: &str = include_str!("skin.wgsl");
