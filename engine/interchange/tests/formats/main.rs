//! Files in, documents out, and back again.

mod corpus;
mod css;
mod far;
mod folder;
mod gltf;
mod gradients;
mod limits;
mod obj;
mod props;
mod robustness;
mod svg;
mod tiled;
