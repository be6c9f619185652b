//! Bakes a level's light into lightmaps and probes, by tracing paths on the CPU.
//!
//! A [`Scene`] is what a document shows to the light. [`bake`] unwraps its meshes, finds the point
//! that each texel stands for, traces those here or on a [`Cluster`], and filters the result.
//!
//! Invariants: nothing here knows about windows, widgets or the GPU. The light of a point depends on
//! nothing but the world and that point, so any division of the work gives the same bytes.

mod atlas;
mod baking;
mod bvh;
mod cluster;
mod emitters;
mod error;
mod filter;
mod hash;
mod lamps;
mod overview;
mod parallel;
mod probes;
mod raster;
mod sampler;
mod scene;
mod seams;
mod sky;
mod solids;
mod survey;
mod texels;
mod tiles;
mod tracer;
mod unwrap;
mod world;

pub use self::{
    atlas::paginate,
    baking::{Baked, Options, Quality, Statistics, bake},
    cluster::{Cluster, run_local_cluster, run_task},
    error::BakeError,
    raster::covered_texels,
    scene::{Part, Scene, Settings},
};
