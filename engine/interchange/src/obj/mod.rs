//! Wavefront OBJ models, and the MTL files that hold their materials.
//!
//! `parse` reads a file into a model, `meshing` triangulates its parts, and `import` arranges them
//! as nodes. OBJ is Y-up: its (x, y, z) is our (x, -z, y).

mod entry;
mod export;
mod import;
mod materials;
mod meshing;
mod parse;
mod pictures;
mod statements;
mod texture;
mod walkmesh;

pub use export::export;
use glam::{Vec2, vec2};
pub use import::import;

/// OBJ measures a texture from its bottom, and we from its top.
fn flip_v(uv: Vec2) -> Vec2 {
    vec2(uv.x, 1.0 - uv.y)
}
