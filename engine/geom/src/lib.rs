//! Space and the things in it: cameras, rays, bounding volumes, paths, triangle meshes and lights.
//!
//! The world is right-handed, Z up, in metres. The screen is in physical pixels, Y down.
//!
//! Invariant: nothing here knows about documents, widgets or the GPU.

mod aabb;
mod baked;
mod bitmap;
mod boolean;
mod bvh;
mod camera;
mod color;
mod elements;
mod extrusion;
mod fitting;
mod frustum;
mod ik;
mod lamp;
mod lattice;
mod mesh;
mod outlining;
mod path;
mod path_geometry;
mod pattern;
mod physical;
mod ray;
mod rect;
mod silhouette;
mod sky;
mod solid;
mod sprite;
mod texture;
mod tone;
mod transform;
mod viewpoint;

pub use aabb::Aabb;
pub use baked::BakedLight;
pub use bitmap::Bitmap;
pub use boolean::Boolean;
pub use bvh::Bvh;
pub use camera::{Camera, Lens, Projection};
pub use color::Color;
pub use elements::{Element, Elements};
pub use frustum::Frustum;
pub use ik::{Bend, TwoBones};
pub use lamp::{Cone, Falloff, Lamp, Source};
pub use mesh::{Deformation, Influence, Mapping, MeshError, Morph, TriMesh};
pub use outlining::Dash;
pub use path::{Contour, Knot, Path, PathBuilder, Segment, distance_to_segment};
pub use path_geometry::{Cap, FillRule, Join, PathGeometry, Pen, Tessellation};
pub use pattern::{Ink, Pattern, Ramp, Stop};
pub use physical::{Factors, MapKind, Physical, SampledMap};
pub use ray::Ray;
pub use rect::Rect;
pub use sky::{BuiltInSky, Sky};
pub use solid::Solid;
pub use sprite::{Flip, Frame, Sprite, Sprites};
pub use texture::{Alpha, Minify, Placement, Sampling, Texture, Wrap};
pub use tone::{Tone, ToneCurve};
pub use transform::Transform;
pub use viewpoint::Viewpoint;
