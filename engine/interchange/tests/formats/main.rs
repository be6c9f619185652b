//! Files in, documents out, and back again.

mod artwork;
mod corpus;
mod css;
mod far;
mod folder;
mod game;
mod gltf;
mod godot;
mod gradients;
mod ldtk;
mod level_json;
mod limits;
mod obj;
mod obj_materials;
mod props;
mod robustness;
mod svg;
mod tiled;
