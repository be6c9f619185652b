//! Block-out modelling. It owns the tools that drag out blocks, Reshape mode for meshes, and the
//! booleans of solids.
//!
//! Every result is an ordinary mesh, so nothing else in the editor needs to know of this.
//!
//! Invariant: it knows the workbench, but neither the shell nor any other feature.

mod blocks;
mod cutters;
mod geometry;
mod panels;
mod reshape;
mod texture_scale;

use maquette_workbench::registry::Registry;

/// Registers everything that block-out adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.private_fields("block.");
    blocks::register(registry);
    cutters::register(registry);
    // A cut must see the textures as they are once a solid has been scaled, so its hook goes first.
    registry.edit_hook(&texture_scale::TextureScaleHook);
    reshape::register(registry);
    panels::register(registry);
}
