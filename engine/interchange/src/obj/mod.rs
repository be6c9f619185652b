//! Wavefront OBJ models, and the MTL files that hold their materials.
//!
//! `parse` reads a file into a model, `meshing` triangulates its parts, and `import` arranges them
//! as nodes. OBJ is Y-up: its (x, y, z) is our (x, -z, y).

mod export;
mod import;
mod materials;
mod meshing;
mod parse;
mod statements;

use glam::{Vec2, Vec3, vec2, vec3};

pub use export::export;
pub use import::import;

// Subtracting from zero, unlike negating, never makes a negative zero.
fn z_up(y_up: Vec3) -> Vec3 {
    vec3(y_up.x, 0.0 - y_up.z, y_up.y)
}

fn y_up(z_up: Vec3) -> Vec3 {
    vec3(z_up.x, z_up.z, 0.0 - z_up.y)
}

/// OBJ measures a texture from its bottom, and we from its top.
fn flip_v(uv: Vec2) -> Vec2 {
    vec2(uv.x, 1.0 - uv.y)
}
