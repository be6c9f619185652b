//! Files in, documents out, and back again.

mod corpus;
mod folder;
mod obj;
mod robustness;
mod svg;
