//! glTF and GLB.

mod compression;
mod documents;
mod entities;
mod export;
pub mod file;
mod import;
mod instances;
mod lights;
mod lossless;
mod materials;
mod mending;
mod morphs;
mod peers;
mod refusals;
mod rigs;
mod traits;
