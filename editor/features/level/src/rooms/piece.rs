//! One room of a kit.

use maquette_scene::{Document, Drawable, Linked};
use maquette_workbench::assets::listing::Asset;

use crate::rooms::footprint::Footprint;

#[derive(Debug)]
pub struct Piece {
    pub asset: Asset,
    pub file: Linked<Document>,
    pub footprint: Footprint,
    pub drawables: Vec<Drawable>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
