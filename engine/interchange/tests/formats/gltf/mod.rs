//! glTF and GLB.

mod documents;
mod entities;
mod export;
pub mod file;
mod import;
mod instances;
mod mending;
mod peers;
mod refusals;
mod rigs;
