//! glTF and GLB.

mod documents;
mod export;
mod file;
mod import;
mod peers;
mod refusals;
mod rigs;
