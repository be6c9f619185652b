//! The renderer, driven through frames and judged by its pixels and its counters.
//!
//! These need a graphics adapter. Mesa's lavapipe will do.

mod canvas;
mod cost;
mod damage;
mod lights;
mod materials;
mod patterns;
mod pictures;
