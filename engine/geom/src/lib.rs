//! Space and the things in it: cameras, rays, bounding volumes, paths and triangle meshes.
//!
//! The world is right-handed, Z up, in metres. The screen is in physical pixels, Y down.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod aabb;
mod bitmap;
mod boolean;
mod bvh;
mod camera;
mod color;
mod extrusion;
mod frustum;
mod ik;
mod lattice;
mod mesh;
mod path;
mod path_geometry;
mod pattern;
mod ray;
mod rect;
mod silhouette;
mod solid;
mod sprite;
mod texture;
mod transform;
mod viewpoint;

pub use aabb::Aabb;
pub use bitmap::Bitmap;
pub use boolean::Boolean;
pub use bvh::Bvh;
pub use camera::{Camera, Projection};
pub use color::Color;
pub use frustum::Frustum;
pub use ik::{Bend, TwoBones};
pub use mesh::{Influence, MeshError, TriMesh};
pub use path::{Contour, Knot, Path, PathBuilder, Segment, distance_to_segment};
pub use path_geometry::{Cap, FillRule, Join, PathGeometry, Pen, Tessellation};
pub use pattern::{Ink, Pattern, Ramp, Stop};
pub use ray::Ray;
pub use rect::Rect;
pub use solid::Solid;
pub use sprite::{Flip, Frame, Sprite, Sprites};
pub use texture::{Alpha, Placement, Sampling, Texture, Wrap};
pub use transform::Transform;
pub use viewpoint::Viewpoint;
